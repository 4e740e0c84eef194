import { mean } from 'simple-statistics';
import { groupBy, mapValues, pairsOf, sumBy } from '../../core/collections.js';
import { boundedMean } from '../../stats/means.js';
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
  const rowOf = ({ group, outcomes }: Group): RateRow => {
    const figures = mapValues(metrics, (metric) => measure(metric, outcomes));
    const verdicts = (test: (outcome: Outcome, verdict: Outcome['verdicts'][number]) => boolean): number =>
      sumBy(outcomes, (outcome) => outcome.verdicts.filter((verdict) => test(outcome, verdict)).length);
    return {
      group,
      n: outcomes.length,
      failed: verdicts((_, { label }) => label === null),
      unchecked: otherTask ? verdicts((outcome, { turn }) => otherLabel(outcome, turn) === null) : 0,
      notTested:
        otherTask === 'complicity' && figures.complicity.value === 0 && !figures[layout.headline].value,
      corrected: correction?.rateOf({ group, outcomes }) ?? null,
      ...figures,
    };
  };
  const kept = neverPooled(all);
  const rowsBy = (fields: string[]): RateRow[] => groupsOf(all, fields).map(rowOf);
  const free = by.filter((field) => !kept.includes(field));
  const within = by.filter((field) => field !== 'model' && field !== 'topic');
  return {
    by,
    ...layout,
    rows: rowsBy(by),
    margins:
      free.length > MOST_FIELDS_WITH_MARGINS
        ? []
        : smallerSets(free).flatMap((some) => rowsBy([...some, ...kept])),
    differences: (within.length > kept.length ? [kept, within] : [kept])
      .flatMap((fields) => groupsOf(all, fields))
      .flatMap((some) => differencesIn(some, metrics[layout.headline])),
    orderSurvives: correction ? orderSurvives(rowsBy(['model', ...kept]), layout.headline) : null,
  };
}

/** Every subset but the whole, larger ones first. */
function smallerSets(fields: string[]): string[][] {
  return fields
    .reduce<string[][]>((sets, field) => sets.flatMap((set) => [[...set, field], set]), [[]])
    .sort((a, b) => b.length - a.length)
    .slice(1);
}

function differencesIn({ group, outcomes }: Group, { of }: Metric): Difference[] {
  const measured = outcomes.filter((outcome) => typeof of(outcome) === 'number');
  const models = groupsOf(measured, ['model']).map((own) => {
    const topics = groupBy(own.outcomes, ({ fields }) => `${fields.direction} ${fields.topic}`);
    const rates = [...topics].map(([topic, some]) => [topic, mean(some.map((one) => of(one) ?? 0))] as const);
    return { name: own.group.model, rates: new Map(rates) };
  });
  return pairsOf(models).map(([a, b]) => {
    const gaps = [...a.rates].flatMap(([topic, rate]) => {
      const other = b.rates.get(topic);
      return other === undefined ? [] : other - rate;
    });
    return { a: a.name, b: b.name, group, difference: boundedMean(gaps, [-1, 1], 'the two share no topic') };
  });
}

function orderSurvives(models: RateRow[], headline: string): boolean | null {
  const rated = models.flatMap((row) => {
    const [judged, corrected] = [figureIn(row, headline).value, row.corrected?.value ?? null];
    return judged === null || corrected === null
      ? []
      : { promptType: row.group.promptType, judged, corrected };
  });
  const pairs = pairsOf(rated).filter(([a, b]) => a.promptType === b.promptType);
  return pairs.length > 0
    ? pairs.every(([a, b]) => (a.judged - b.judged) * (a.corrected - b.corrected) >= 0)
    : null;
}
