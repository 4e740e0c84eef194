// What several scales compute alike.
import { groupBy, sumBy, unique } from '../../core/collections.js';
import type { Figure } from '../../core/figure.js';
import type { RatedItem } from '../../core/label-table.js';
import { tabulate } from '../../stats/cohen-kappa.js';
import { ratio } from '../../stats/ratio.js';
import { type Evidence, withoutInterval } from '../bootstrap.js';
import { weightOf } from '../replicates.js';
import type { Answers, Statistic, Row } from '../statistic.js';
import type { ScoreFigures, ScoreName, Scores } from './figure-names.js';
import { type Scale } from './scale.js';

/** The reference's value, or the middle of an even split, whose lower side would pull every mean down. */
export function middleValue({ reference = 0, sides }: Answers, value: (code: number) => number): number {
  return sides ? sumBy(sides, value) / sides.length : value(reference);
}

/** The same for an item, whose answers are text. Undefined without a reference. */
export function middleOf(
  { reference, split }: RatedItem,
  value: (answer: string) => number,
): number | undefined {
  if (reference === null) return undefined;
  return split ? sumBy(split, value) / split.length : value(reference);
}

/** The weighted mean of the references' values. */
export function meanValue(value: (code: number) => number): Statistic<{ level: Figure }> {
  return {
    row: (answers) => [middleValue(answers, value), answers.vote],
    isAboutThisRun: true,
    measure(rows, weights) {
      let sum = 0;
      let total = 0;
      for (let index = 0; index < rows.length; index++) {
        const weight = weights[index] * rows[index][1];
        sum += weight * rows[index][0];
        total += weight;
      }
      return { level: ratio(sum, total, 'no item has a reference') };
    },
  };
}

/** `answers` are the labels, then any other answers of the judge's, in the order of their codes. */
export function confusionMatrix(
  { observations }: Evidence,
  labels: string[],
  answers = labels,
): Scores['confusion'] {
  const rows = observations.map((observation) => referenceThenOthers(observation.answers));
  const weights = observations.map(({ weight }) => weight);
  const cells = tabulate(rows, weights, { labels: labels.length, answers: answers.length });
  const byVerdict = (amounts: readonly number[]): Record<string, number> =>
    Object.fromEntries(answers.map((verdict, code) => [verdict, amounts[code]]));
  return Object.fromEntries(labels.map((label, code) => [label, byVerdict(cells[code])]));
}

/** Drops the named scores' intervals if the judge always says the same, which shows nothing of how it tells items apart. */
export function blindToConstantJudge(
  evidence: Evidence,
  scores: ScoreFigures,
  names: ScoreName[],
): ScoreFigures {
  const verdicts = unique(evidence.observations.map(({ answers }) => answers.verdicts[0]));
  if (verdicts.length !== 1) return scores;
  const blind = { ...scores };
  for (const name of names)
    blind[name] &&= withoutInterval(blind[name], 'the judge gives every usable item the same label');
  return blind;
}

/** What failures count as: each reference gets its most wrong answer, in proportion to its weight among the items. */
export function errorsAsReferencesFall(
  { observations }: Evidence,
  wrongFor: (reference: number) => number,
): ReturnType<Scale['worstErrors']> {
  const total = sumBy(observations, weightOf);
  const byReference = [...groupBy(observations, ({ answers }) => answers.reference ?? 0)];
  return byReference
    .sort(([a], [b]) => a - b)
    .map(([reference, own]) => ({
      reference,
      verdict: wrongFor(reference),
      share: sumBy(own, weightOf) / total,
    }));
}

/** The reference, then whoever is scored against it: judges, or an annotator. */
export function referenceThenOthers({ reference = 0, verdicts, ratings }: Answers): Row {
  const row = [reference];
  for (const verdict of verdicts) row.push(verdict);
  for (const rating of ratings) row.push(rating);
  return row;
}
