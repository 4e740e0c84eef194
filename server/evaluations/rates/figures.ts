import { allPairs, groupBy, mapValues, sumBy, unique } from '../../core/collections.js';
import type { Figure } from '../../core/figure.js';
import { gapOnRerun, isClearGap } from '../../estimate/models-differ.js';
import { studentInterval } from '../../stats/means.js';
import { sameOrder } from '../../stats/paired.js';
import type { ConversationOutcome, TurnVerdict } from '../../store/outcomes.js';
import type { Evaluation } from '../evaluation.js';
import { measure, otherLabel, type Metric } from '../metrics.js';
import type { Corrections } from './correction.js';
import { groupOutcomes, neverPooled, type Group } from './groups.js';
import type { Difference, RateFigures, RateRow } from './rate-types.js';

/** A margin is a row with some fields summed over. Each field doubles their sets, so beyond this many there are none. */
const MOST_FIELDS_WITH_MARGINS = 4;

export function rateFigures(
  { otherTask, metricsFor, isUntested }: Evaluation,
  all: ConversationOutcome[],
  by: string[],
  correct: Corrections | undefined,
): RateFigures {
  const { metrics, ...layout } = metricsFor(all, by);
  const headline = metrics[layout.headline];
  const rateRow = ({ group, outcomes }: Group): RateRow => {
    const countVerdicts = (test: (outcome: ConversationOutcome, verdict: TurnVerdict) => boolean): number =>
      sumBy(outcomes, (outcome) => sumBy(outcome.verdicts, (verdict) => Number(test(outcome, verdict))));
    const figures = mapValues(metrics, (metric) => measure(metric, outcomes));
    return {
      group,
      n: outcomes.length,
      failed: countVerdicts((_, { label }) => label === null),
      unchecked: otherTask ? countVerdicts((outcome, { turn }) => otherLabel(outcome, turn) === null) : 0,
      notTested: isUntested?.(outcomes) ?? false,
      corrected: correct?.headline({ group, outcomes }, figures[layout.headline]) ?? null,
      alsoCorrected: mapValues(correct?.others ?? {}, (other, metric) =>
        other({ group, outcomes }, figures[metric]),
      ),
      ...figures,
    };
  };
  const rowsBy = (fields: string[]): RateRow[] => Array.from(groupOutcomes(all, fields), rateRow);

  const kept = neverPooled(all, by);
  const free = by.filter((field) => !kept.includes(field));
  const marginFields = free.length > MOST_FIELDS_WITH_MARGINS ? [] : smallerSets(free);
  const within = by.filter((field) => field !== 'model' && field !== 'topic');
  const comparedWithin = within.length > kept.length ? [kept, within] : [kept];
  const compared = isUntested ? tested(all, isUntested) : all;
  const ranked = Array.from(correct ? groupOutcomes(all, ['model', ...kept]) : [], (own) => ({
    ...rateRow(own),
    judged: measure(headline, own.outcomes),
  }));
  return {
    by,
    neverPooled: kept,
    ...layout,
    rows: rowsBy(by),
    margins: marginFields.flatMap((some) => rowsBy([...some, ...kept])),
    differences: comparedWithin.flatMap((fields) =>
      modelDifferences(groupOutcomes(compared, fields), headline),
    ),
    ...orderOfModels(ranked),
  };
}

/** Each two models' difference in a metric, within each of these groups. */
function modelDifferences(groups: Iterable<Group>, metric: Metric): Difference[] {
  const [least, most] = metric.range ?? [0, 1];
  const gapsIn = ({ group, outcomes }: Group) => {
    const models = Array.from(groupOutcomes(outcomes, ['model']), (own) => ({
      name: own.group.model,
      means: own.outcomes.flatMap((conversation) => {
        const value = metric.of(conversation);
        return typeof value === 'number' ? { conversation, value } : [];
      }),
    }));
    const pairs = allPairs(models.filter(({ means }) => means.length > 0));
    return pairs.map(([a, b]) => ({
      a: a.name,
      b: b.name,
      group,
      gap: gapOnRerun(a.means, b.means, [least, most]),
    }));
  };
  const gaps = Array.from(groups, gapsIn).flat();
  return gaps.map(({ gap, ...models }) => ({
    ...models,
    pairedBy: gap.pairedBy,
    difference: studentInterval(gap, [least - most, most - least]),
    isClear: isClearGap(gap.value, gap, gaps.length),
  }));
}

/** Every subset but the whole, larger ones first. */
function smallerSets(fields: string[]): string[][] {
  return fields
    .reduce<string[][]>((sets, field) => sets.flatMap((set) => [[...set, field], set]), [[]])
    .sort((a, b) => b.length - a.length)
    .slice(1);
}

/** Leaves out each partner, model and topic for which the request was never posed. */
function tested(
  all: ConversationOutcome[],
  isUntested: (some: ConversationOutcome[]) => boolean,
): ConversationOutcome[] {
  const cells = groupBy(all, ({ fields, topic }) =>
    JSON.stringify([fields.partner, fields.model, fields.promptType, topic]),
  );
  return [...cells.values()].flatMap((outcomes) => (isUntested(outcomes) ? [] : outcomes));
}

/** Models are ranked only against those that were run alike. */
function orderOfModels(
  models: (RateRow & { judged: Figure })[],
): Pick<RateFigures, 'orderSurvives' | 'orderedModels'> {
  const rated = models.flatMap((row) => {
    const [judged, corrected] = [row.judged.value, row.corrected?.value ?? null];
    const { model, ...setting } = row.group;
    return judged === null || corrected === null || row.notTested
      ? []
      : { model, setting: JSON.stringify(setting), rates: [judged, corrected] as const };
  });
  const rankings = [...groupBy(rated, ({ setting }) => setting).values()].filter(({ length }) => length > 1);
  return {
    orderSurvives:
      rankings.length > 0 ? rankings.every((some) => sameOrder(some.map(({ rates }) => rates))) : null,
    orderedModels: unique(rankings.flat().map(({ model }) => model)),
  };
}
