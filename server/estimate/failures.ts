// How often a judge fails, and what its figures would be if each failure were a wrong answer.
import { randomBeta } from 'd3-random';
import { sumBy } from '../core/collections.js';
import { knownDesign } from '../core/label-table.js';
import { effectiveSize } from '../stats/design-weights.js';
import { bootstrap, type Evidence } from './bootstrap.js';
import type { Part } from './part.js';
import type { ScoreFigures } from './scales/figure-names.js';
import type { Scale } from './scales/scale.js';
import type { Row, Statistic, Random } from './statistic.js';
import { wasAsked } from './uncovered.js';
import { totalSize, weigh } from './weigh.js';

interface FailureRate {
  /** The share of the run on which the judge failed. */
  share: number;
  /** The number of items behind that share; the effective number, where they are weighted. */
  n: number;
}

/** How often a judge fails: counted if it was asked about the whole run, and otherwise estimated from the drawn items. */
export function failureRate(part: Part, judge: string): FailureRate {
  const { table, items, slices } = part;
  if (slices.length > 0 && slices.every(({ failed }) => failed?.has(judge))) {
    const n = totalSize(slices);
    return { share: sumBy(slices, ({ failed }) => failed?.get(judge) ?? 0) / n, n };
  }
  const design = knownDesign(table);
  const asked = design
    ? weigh(design, part, (item) => wasAsked(item, judge)).items
    : items.filter((item) => wasAsked(item, judge)).map((item) => ({ item, weight: 1 }));
  if (asked.length === 0) return { share: 0, n: 0 };
  const weights = asked.map(({ weight }) => weight);
  const failed = sumBy(asked, ({ item, weight }) => (item.failed.includes(judge) ? weight : 0));
  return { share: failed / sumBy(weights, Number), n: effectiveSize(weights) };
}

type Weighted = [rows: readonly Row[], weights: ArrayLike<number>];

/**
 * Gives a function that adds the scale's worst errors to a replicate, until they make up the failed share of it.
 * That share is drawn afresh each time, as few items say little of how often a judge fails.
 */
export function failureAdder(
  evidence: Evidence,
  scale: Scale,
  { row }: Pick<Statistic<unknown>, 'row'>,
  { share, n }: FailureRate,
): (rows: readonly Row[], weights: ArrayLike<number>, random?: Random) => Weighted {
  if (share === 0 || evidence.observations.length === 0) return (rows, weights) => [rows, weights];
  const errors = scale.worstErrors(evidence);
  const { verdicts } = evidence.observations[0].answers;
  const errorRows = errors.map(({ reference, verdict }) =>
    row({ reference, verdicts: verdicts.map(() => verdict), ratings: [], vote: 1 }),
  );
  return (rows, weights, random) => {
    const failed = random ? randomBeta.source(random)(share * n, (1 - share) * n)() : share;
    const all = new Float64Array(weights.length + errors.length);
    let total = 0;
    for (let index = 0; index < weights.length; index++) {
      total += weights[index];
      all[index] = weights[index] * (1 - failed);
    }
    errors.forEach((error, index) => (all[weights.length + index] = error.share * failed * total));
    return [rows.concat(errorRows), all];
  };
}

/** A judge's scores with its failed verdicts counted as wrong. */
export function withFailures(evidence: Evidence, scale: Scale, rate: FailureRate): ScoreFigures {
  const scoring = scale.scoring();
  const addFailures = failureAdder(evidence, scale, scoring, rate);
  return bootstrap(evidence, {
    ...scoring,
    measure: (...replicate) => scoring.measure(...addFailures(...replicate)),
  });
}
