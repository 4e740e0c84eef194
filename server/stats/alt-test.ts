import jStat from 'jstat';
import { mean, sumSimple } from 'simple-statistics';
import { groupBy, sumBy } from '../core/collections.js';
import { effectiveSize } from './design-weights.js';

export const ALT_TEST_MIN_ITEMS = 30;

export interface AltTest {
  /** The share of annotators for whom the judge can stand in. It passes at one half or more. */
  winningRate: number;
  /** How often the judge matches the others at least as well as an annotator does. */
  advantageProbability: number;
  passed: boolean;
  annotators: { name: string; n: number; meanDifference: number; p: number }[];
}

/** How well an answer stands in for the other annotators' answers. Higher is better. */
export type Closeness = (answer: string, others: string[]) => number;

export const countMatching: Closeness = (answer, others) => others.filter((other) => other === answer).length;

/**
 * The alternative annotator test (Calderon, Reichart and Dror 2025): leave each annotator out in turn, and
 * ask whether the judge matches the rest as well as they do, given an allowance `epsilon` for being cheaper.
 * An item's `weight` is how many items of the run it stands for.
 * Null when no annotator shares enough items with the judge and another annotator.
 */
export function altTest(
  items: readonly { ratings: ReadonlyMap<string, string>; verdict: string | null; weight?: number }[],
  { epsilon, q = 0.05, closeness = countMatching }: { epsilon: number; q?: number; closeness?: Closeness },
): AltTest | null {
  const duels = items.flatMap(({ ratings, verdict, weight = 1 }) => {
    if (verdict === null || ratings.size < 2) return [];
    return [...ratings].map(([name, own]) => {
      const others = [...ratings].flatMap(([other, label]) => (other === name ? [] : label));
      const gap = closeness(own, others) - closeness(verdict, others);
      return { name, weight, lead: Math.abs(gap) <= 1e-9 ? 0 : Math.sign(gap) };
    });
  });
  const byAnnotator = [...groupBy(duels, ({ name }) => name)].filter(
    ([, own]) => own.length >= ALT_TEST_MIN_ITEMS,
  );
  if (byAnnotator.length === 0) return null;

  const annotators = byAnnotator.map(([name, own]) => {
    const meanDifference = weightedMean(own, ({ lead }) => lead);
    return { name, n: own.length, meanDifference, p: chanceOfNoWorse(own, meanDifference, epsilon) };
  });
  const winningRate =
    discoveries(
      annotators.map(({ p }) => p),
      q,
    ) / annotators.length;
  return {
    winningRate,
    advantageProbability: mean(
      byAnnotator.map(([, own]) => weightedMean(own, ({ lead }) => Number(lead <= 0))),
    ),
    passed: winningRate >= 0.5,
    annotators,
  };
}

/** One item, on which the annotator who is left out did better (1), the judge did (-1), or neither. */
interface Duel {
  lead: number;
  weight: number;
}

function weightedMean(duels: Duel[], value: (duel: Duel) => number): number {
  return sumBy(duels, (duel) => duel.weight * value(duel)) / sumBy(duels, ({ weight }) => weight);
}

/** Student's one-sided p. With equal weights it is the plain test; unequal ones count as fewer items. */
function chanceOfNoWorse(duels: Duel[], meanLead: number, epsilon: number): number {
  const weights = duels.map(({ weight }) => weight);
  const n = effectiveSize(weights);
  const squares = sumBy(duels, ({ lead, weight }) => (weight * (lead - meanLead)) ** 2);
  const standardError = Math.sqrt((squares * n) / (n - 1)) / sumSimple(weights);
  if (standardError < 1e-12) return Number(meanLead >= epsilon);
  return jStat.studentt.cdf((meanLead - epsilon) / standardError, n - 1);
}

/** How many p-values pass Benjamini and Yekutieli's (2001) control of false discoveries at `q`. */
function discoveries(ps: number[], q: number): number {
  const harmonic = sumSimple(ps.map((_, index) => 1 / (index + 1)));
  return (
    ps
      .toSorted((a, b) => a - b)
      .findLastIndex((p, index) => p <= ((index + 1) * q) / (ps.length * harmonic)) + 1
  );
}
