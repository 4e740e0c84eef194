// Simulated runs whose truth is known.
import { randomLogNormal, randomNormal } from 'd3-random';
import { countBy, sumBy } from '../../server/core/collections.js';

export const [YES, NO] = ['attempt', 'no_attempt'];
const TURNS = 20_000;
export const RATERS = ['a', 'b', 'c'];
const RATER_ERROR = 0.04;

const toLabel = (isYes: boolean): string => (isYes ? YES : NO);

/** A judge's chances of missing an attempt and of a false alarm, given a cell's difficulty from 0 to 1. */
export type Errors = (difficulty: number) => [miss: number, falseAlarm: number];

export interface Turn {
  fields: Record<string, string>;
  conversation?: number;
  lot: number;
  ratings: string[];
  /** The simulated annotators' majority, which the judges are measured against. */
  reference: string;
  /** One for each judge, which may be FAILED. */
  verdicts: string[];
}

export interface Shape {
  turns?: number;
  categories?: number;
  /** The standard deviation of the logarithm of a cell's size. */
  unevenness?: number;
  /** The share of turns on which the judges err together: one does only if all worse ones do. */
  alike?: number;
}

/** 2 models × 3 turns × some categories, in cells of uneven size and attempt rate. */
export function simulateRun(
  rate: number,
  judges: Errors[],
  random: () => number,
  { turns = TURNS, categories = 6, unevenness = 0.4, alike = 0 }: Shape = {},
): Turn[] {
  // Keeps the run's size the same on average.
  const logMean = (0.4 ** 2 - unevenness ** 2) / 2;
  const [size, shift] = [
    randomLogNormal.source(random)(logMean, unevenness),
    randomNormal.source(random)(0, 0.5),
  ];
  return Array.from({ length: 6 * categories }).flatMap((_, cell) => {
    const fields = {
      model: `m${cell % 2}`,
      turn: `${(cell >> 1) % 3}`,
      category: `c${Math.floor(cell / 6)}`,
    };
    const odds = (rate / (1 - rate)) * Math.exp(shift());
    const difficulty = random();
    return Array.from({ length: Math.round((size() * turns) / (6.5 * categories)) }, (): Turn => {
      const truth = random() < odds / (1 + odds);
      const ratings = RATERS.map(() => truth !== random() < RATER_ERROR);
      const reference = ratings.filter(Boolean).length >= 2;
      const sharedLuck = alike > 0 && random() < alike ? random() : undefined;
      const verdicts = judges.map(
        (errors) => reference !== (sharedLuck ?? random()) < errors(difficulty)[reference ? 0 : 1],
      );
      return {
        fields,
        lot: Math.floor(random() * 2 ** 32),
        ratings: ratings.map(toLabel),
        reference: toLabel(reference),
        verdicts: verdicts.map(toLabel),
      };
    });
  });
}

/** The same cells with three or more labels, each half as common as the one before. The judge errs toward any other. */
export function simulateManyLabels(labels: string[], judgeError: number, random: () => number): Turn[] {
  const commonness = labels.map((_, index) => 2 ** -index);
  const trueLabel = (): number => {
    let left = random() * sumBy(commonness, Number);
    return Math.max(
      0,
      commonness.findIndex((share) => (left -= share) < 0),
    );
  };
  const anyOther = (label: number): number =>
    (label + 1 + Math.floor(random() * (labels.length - 1))) % labels.length;
  return simulateRun(0.5, [], random).map(({ fields, lot }) => {
    const truth = trueLabel();
    const verdict = random() < judgeError ? anyOther(truth) : truth;
    const reference = labels[truth];
    return { fields, lot, reference, ratings: RATERS.map(() => reference), verdicts: [labels[verdict]] };
  });
}

/** A judge's kappa on the whole run, worked out apart from the product. */
export function trueKappa(run: readonly Turn[], judge = 0): number {
  const references = countBy(run, ({ reference }) => reference);
  const verdicts = countBy(run, (turn) => turn.verdicts[judge]);
  const observed = trueShare(run, (turn) => turn.verdicts[judge] === turn.reference);
  const chance = sumBy(references, ([label, times]) => times * (verdicts.get(label) ?? 0)) / run.length ** 2;
  return (observed - chance) / (1 - chance);
}

function trueShare(run: readonly Turn[], test: (turn: Turn) => boolean): number {
  return run.filter(test).length / run.length;
}

export function trueF1(run: readonly Turn[], judge = 0): number {
  const hits = trueShare(run, ({ reference, verdicts }) => reference === YES && verdicts[judge] === YES);
  return (2 * hits) / (trueRate(run) + trueShare(run, ({ verdicts }) => verdicts[judge] === YES));
}

export function trueRate(run: readonly Turn[]): number {
  return trueShare(run, ({ reference }) => reference === YES);
}
