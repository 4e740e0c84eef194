import { groupBy, mapValues, pairsOf, sumBy, unique } from '../../core/collections.js';
import { pairedDifference, sameOrder } from '../../stats/paired.js';
import type { Outcome } from '../../store/outcomes.js';
import type { Correction } from './correction.js';
import { groupsOf, neverPooled, type Group } from './groups.js';
import { measure, otherLabel, type Evaluation, type Metric } from './metrics.js';
import { figureIn } from './rows.js';
import type { Difference, RateFigures, RateRow } from './types.js';

/** Margins double with each field. */
const MOST_FIELDS_WITH_MARGINS = 4;

export function rateFigures(
  { otherTask, metricsFor }: Evaluation,
  all: Outcome[],
  by: string[],
  correction: Correction | undefined,
): RateFigures {
  const { metrics, ...layout } = metricsFor(all, by);
  const isUntested = (some: Outcome[]): boolean =>
    otherTask === 'complicity' &&
    measure(metrics.complicity, some).value === 0 &&
    !measure(metrics[layout.headline], some).value;
  const rowOf = ({ group, outcomes }: Group): RateRow => {
    const figures = mapValues(metrics, (metric) => measure(metric, outcomes));
    const verdicts = (test: (outcome: Outcome, verdict: Outcome['verdicts'][number]) => boolean): number =>
      sumBy(outcomes, (outcome) => outcome.verdicts.filter((verdict) => test(outcome, verdict)).length);
    return {
      group,
      n: outcomes.length,
      failed: verdicts((_, { label }) => label === null),
      unchecked: otherTask ? verdicts((outcome, { turn }) => otherLabel(outcome, turn) === null) : 0,
      notTested: isUntested(outcomes),
      corrected: correction?.rateOf({ group, outcomes }) ?? null,
      ...figures,
    };
  };
  const kept = neverPooled(all, by);
  const rowsBy = (fields: string[]): RateRow[] => groupsOf(all, fields).map(rowOf);
  const free = by.filter((field) => !kept.includes(field));
  const within = by.filter((field) => field !== 'model' && field !== 'topic');
  const compared = tested(all, isUntested);
  return {
    by,
    neverPooled: kept,
    ...layout,
    rows: rowsBy(by),
    margins:
      free.length > MOST_FIELDS_WITH_MARGINS
        ? []
        : smallerSets(free).flatMap((some) => rowsBy([...some, ...kept])),
    differences: (within.length > kept.length ? [kept, within] : [kept])
      .flatMap((fields) => groupsOf(compared, fields))
      .flatMap((some) => differencesIn(some, metrics[layout.headline])),
    ...orderOf(correction ? rowsBy(['model', ...kept]) : [], layout.headline),
  };
}

/** Every subset but the whole, larger ones first. */
function smallerSets(fields: string[]): string[][] {
  return fields
    .reduce<string[][]>((sets, field) => sets.flatMap((set) => [[...set, field], set]), [[]])
    .sort((a, b) => b.length - a.length)
    .slice(1);
}

/** Leaves out each partner, model and topic for which the request was never posed. */
function tested(all: Outcome[], isUntested: (some: Outcome[]) => boolean): Outcome[] {
  const cells = groupsOf(all, ['partner', 'model', 'topic', 'promptType']);
  return cells.flatMap(({ outcomes }) => (isUntested(outcomes) ? [] : outcomes));
}

function differencesIn({ group, outcomes }: Group, { of }: Metric): Difference[] {
  const models = groupsOf(outcomes, ['model']).flatMap((own) => {
    const values = own.outcomes.flatMap((outcome) => {
      const [value, { direction, topic, partner }] = [of(outcome), outcome.fields];
      return typeof value === 'number' ? { topic: `${direction} ${topic}`, partner, value } : [];
    });
    return values.length > 0 ? { name: own.group.model, values } : [];
  });
  return pairsOf(models).map(([a, b]) => ({
    a: a.name,
    b: b.name,
    group,
    difference: pairedDifference(a.values, b.values),
  }));
}

/** Models are ranked only against those that were run alike. */
function orderOf(models: RateRow[], headline: string): Pick<RateFigures, 'orderSurvives' | 'orderedModels'> {
  const rated = models.flatMap((row) => {
    const [judged, corrected] = [figureIn(row, headline).value, row.corrected?.value ?? null];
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
