// What the bootstrap resamples: each statistic says how to measure coded items and how to imagine one.
import { sumSimple } from 'simple-statistics';
import type { Estimate } from '../core/figure.js';
import type { Codes, Random, Statistic } from './bootstrap.js';
import { pairAgreement } from './cohen-kappa.js';
import { MISSING, tabulate, type Shape } from './confusion.js';
import { groupAgreement, type GroupAgreement } from './group-agreement.js';
import { detectionScores, judgeScores, type JudgeScores } from './judge-scores.js';
import { difference, ratio } from './ratio.js';

export interface Scoring extends Shape {
  positive: readonly number[];
}

/** The judge whose labels defined the groups, or any other. */
export type JudgeKind = 'sampling' | 'other';

const isComplete = (codes: Codes): boolean => !codes.includes(MISSING);
const anyLabel = (labels: number, random: Random): number => Math.floor(random() * labels);

/** Half of the imagined items are unanimous; on the others each rater guesses. */
function imagineRatings(raters: number, labels: number, majority: number, random: Random): number[] {
  const unanimous = random() < 0.5;
  const ratings: number[] = [];
  while (ratings.length < raters) ratings.push(unanimous ? majority : anyLabel(labels, random));
  return ratings;
}

function imagineVerdict(kind: JudgeKind, donors: number, labels: number, random: Random): number {
  return kind === 'sampling' ? donors : anyLabel(labels, random);
}

/** Items are counts of each label. */
export function amongPeople(labels: number, raters: number): Statistic<keyof GroupAgreement> {
  return {
    measure: groupAgreement,
    imagine(_donor, random) {
      const counts = new Array<number>(labels).fill(0);
      for (const label of imagineRatings(raters, labels, anyLabel(labels, random), random)) counts[label]++;
      return counts;
    },
    counts: (counts) => sumSimple([...counts]) > 1,
  };
}

/** Items are two raters' labels. */
export function betweenTwo(shape: Shape): Statistic<'agreement' | 'cohenKappa'> {
  return {
    measure: (items, weights) => pairAgreement(tabulate(items, weights, shape)),
    imagine: (_donor, random) => imagineRatings(2, shape.labels, anyLabel(shape.labels, random), random),
    counts: isComplete,
  };
}

/** Items are `[reference, verdict, …]`, with one verdict for each of `kinds`. */
function ofVerdicts<Name extends string>(
  { labels }: Scoring,
  kinds: JudgeKind[],
  measure: Statistic<Name>['measure'],
): Statistic<Name> {
  return {
    measure,
    imagine: (donor, random) => [
      anyLabel(labels, random),
      ...kinds.map((kind, index) => imagineVerdict(kind, donor[index + 1], labels, random)),
    ],
    counts: isComplete,
  };
}

export function judgeAgainstPeople(scoring: Scoring, kind: JudgeKind): Statistic<keyof JudgeScores> {
  return ofVerdicts(scoring, [kind], (items, weights) =>
    judgeScores(tabulate(items, weights, scoring), scoring.positive),
  );
}

export function judgeOnLabel(
  scoring: Scoring,
  kind: JudgeKind,
  label: number,
): Statistic<'precision' | 'recall' | 'f1'> {
  return ofVerdicts(scoring, [kind], (items, weights) => {
    const { precision, recall, f1 } = detectionScores(tabulate(items, weights, scoring), [label]);
    return { precision, recall, f1 };
  });
}

/** The second judge's scores minus the first's, within each replicate, on the items that both labelled. */
export function judgeDifference(
  scoring: Scoring,
  kinds: [JudgeKind, JudgeKind],
): Statistic<keyof JudgeScores> {
  return ofVerdicts(scoring, kinds, (items, weights) => {
    const [first, second] = [1, 2].map((column) =>
      judgeScores(tabulate(items, weights, scoring, column), scoring.positive),
    );
    for (const name of Object.keys(first) as (keyof JudgeScores)[])
      second[name] = difference(first[name], second[name]);
    return second;
  });
}

/** Items are `[reference]`. */
export function positiveRate(scoring: Scoring): Statistic<'rate'> {
  return ofVerdicts(scoring, [], (items, weights): { rate: Estimate } => {
    if (scoring.positive.length === 0)
      return { rate: { value: null, reason: 'no label is named as positive' } };
    let [positive, total] = [0, 0];
    items.forEach(([reference], index) => {
      if (reference !== MISSING) total += weights[index];
      if (scoring.positive.includes(reference)) positive += weights[index];
    });
    return { rate: ratio(positive, total, 'no item has a reference') };
  });
}

/** Items are `[the other raters' majority, one rater's label]`. */
export function raterAgainstOthers(scoring: Scoring): Statistic<keyof JudgeScores> {
  return {
    ...judgeAgainstPeople(scoring, 'other'),
    imagine(_donor, random) {
      const majority = anyLabel(scoring.labels, random);
      return [majority, ...imagineRatings(1, scoring.labels, majority, random)];
    },
  };
}
