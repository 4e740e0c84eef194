import { randomGamma, randomLcg } from 'd3-random';
import { groupBy, mapValues, sumBy } from '../core/collections.js';
import { noFigure, type Estimate, type Figure } from '../core/figure.js';

export type Random = () => number;
export type Codes = readonly number[];

/** One labelled item, as a statistic sees it. */
export interface Observation {
  codes: Codes;
  group: string;
  /** How many items of the run it stands for; 1 in the sample. */
  weight: number;
  /** It stands in for items of this part of the run without being one of them. */
  borrowed?: boolean;
}

export interface Statistic<Name extends string> {
  measure(items: readonly Codes[], weights: ArrayLike<number>): Record<Name, Estimate>;
  /** Makes up an item that the sample might have missed, after a real one of the same group. */
  imagine(donor: Codes, random: Random): Codes;
  /** Whether an item counts toward n. */
  counts(codes: Codes): boolean;
}

export interface Resampling {
  scope: 'sample' | 'population';
  replicates?: number;
}

export const REPLICATES = 2000;
/** Fixed, so that the same labels always give the same intervals. */
const SEED = 20_250_602;

/** Items that look alike. A sum of gamma draws is a gamma draw, so they share one. */
interface Pattern {
  index: number;
  codes: Codes;
  /** The weight that is certain: in the whole run, that of the labelled items themselves. */
  known: number;
  /** The weight that is resampled, and the pattern's chance of being the donor. */
  unknown: number;
  drawAll: Random;
  drawOne: Random;
}

/**
 * Estimates with 95% intervals from a Bayesian bootstrap. Each group gets one imagined item in each
 * replicate, because plain resampling can't produce an error that the sample happens not to show.
 * For the whole run, only the unlabelled items' weight is redrawn. docs/statistics.md has the method.
 */
export function bootstrap<Name extends string>(
  observations: readonly Observation[],
  statistic: Statistic<Name>,
  { scope, replicates = REPLICATES }: Resampling,
): Record<Name, Figure> {
  const random = randomLcg(SEED);
  const { groups, items, weights } = patternsOf(observations, scope, random);
  const estimates = statistic.measure(items, weights);
  const names = (Object.keys(estimates) as Name[]).filter((name) => estimates[name].value !== null);
  const draws = names.map(() => new Float64Array(replicates).fill(NaN));

  const uncertain = groups
    .map((patterns) => ({ patterns, unknown: sumBy(patterns, ({ unknown }) => unknown) }))
    .filter(({ unknown }) => unknown >= 1e-9);
  const firstPhantom = items.length;
  for (let replicate = 0; names.length > 0 && replicate < replicates; replicate++) {
    uncertain.forEach(({ patterns, unknown }, group) => {
      const donor = pickDonor(patterns, unknown * random());
      const phantom = donor.drawOne();
      let total = phantom;
      for (const { index, drawAll } of patterns) total += weights[index] = drawAll();
      const scale = scope === 'sample' ? 1 : unknown / total;
      for (const pattern of patterns) {
        weights[pattern.index] =
          pattern.known + (total > 0 ? weights[pattern.index] * scale : pattern.unknown);
      }
      items[firstPhantom + group] = statistic.imagine(donor.codes, random);
      weights[firstPhantom + group] = total > 0 ? phantom * scale : 0;
    });
    const measured = statistic.measure(items, weights);
    names.forEach((name, index) => (draws[index][replicate] = measured[name].value ?? NaN));
  }

  const n = observations.filter(({ codes, borrowed }) => !borrowed && statistic.counts(codes)).length;
  return mapValues(estimates, (estimate, name) =>
    estimate.value === null
      ? noFigure(estimate.reason, n)
      : withInterval(estimate.value, draws[names.indexOf(name)], n),
  );
}

function patternsOf(
  observations: readonly Observation[],
  scope: Resampling['scope'],
  random: Random,
): { groups: Pattern[][]; items: Codes[]; weights: number[] } {
  const gamma = randomGamma.source(random);
  const alike = groupBy(
    observations,
    (item) => `${item.group}|${item.codes.join()}|${item.weight}|${+!item.borrowed}`,
  );
  // Sorted, so that the order of the items has no effect on the draws.
  const sorted = [...alike].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, same]) => same);
  const patterns = sorted.map((same, index) => {
    const { group, codes, weight, borrowed } = same[0];
    const known = scope === 'sample' || borrowed ? 0 : Math.min(1, weight);
    const shape = 1 - known / weight;
    return {
      group,
      index,
      codes,
      known: known * same.length,
      unknown: (weight - known) * same.length,
      drawAll: gamma(shape * same.length, weight),
      drawOne: gamma(shape, weight),
    };
  });
  return {
    groups: [...groupBy(patterns, ({ group }) => group).values()],
    items: patterns.map(({ codes }) => codes),
    weights: patterns.map(({ known, unknown }) => known + unknown),
  };
}

function pickDonor(patterns: Pattern[], point: number): Pattern {
  let passed = 0;
  return patterns.find(({ unknown }) => (passed += unknown) > point) ?? patterns[patterns.length - 1];
}

/** The middle 95% of the draws, widened to hold the estimate. Undefined draws are NaN, which sorts last. */
function withInterval(value: number, draws: Float64Array, n: number): Figure {
  let defined = draws.sort().length;
  while (defined > 0 && Number.isNaN(draws[defined - 1])) defined--;
  const quantile = (share: number): number => {
    if (defined === 0) return value;
    const position = (defined - 1) * share;
    const below = Math.floor(position);
    return draws[below] + (position - below) * (draws[Math.ceil(position)] - draws[below]);
  };
  return { value, low: Math.min(value, quantile(0.025)), high: Math.max(value, quantile(0.975)), n };
}
