// What switching judges would do to the evaluation's own result.
import { groupBy, allPairs, sumBy } from '../../core/collections.js';
import type { Where } from '../../core/fields.js';
import type { Figure } from '../../core/figure.js';
import { knownDesign, type LabelTable, type VerdictCount } from '../../core/label-table.js';
import { FAILED } from '../../core/task.js';
import { byName } from '../../core/text.js';
import { meanWithin } from '../../stats/means.js';
import { conversationMeans } from '../figures/conversation-means.js';
import { correctedLevel } from '../figures/rates.js';
import { modelGaps } from '../models-differ.js';
import { scaleFor } from '../scales/scale-for.js';
import { narrow, wholeRun, withItems, withoutSlices, type Part } from '../part.js';

export interface HeadlineRow {
  model: string;
  /** Null in the row for all categories together. */
  category: string | null;
  /** The number of items behind the two rates; the smaller, if they differ. */
  n: number;
  /** The share of the positive label, or the mean score, under each judge. */
  first: number;
  second: number;
  /** The same with their intervals, which have no width where a judge was asked about every item. */
  firstRate: Figure;
  secondRate: Figure;
}

export interface HeadlineChange {
  /** `run`: both judged everything, so the rates are counts. `sample`: at least one is estimated from the drawn items. */
  basis: 'run' | 'sample';
  rows: HeadlineRow[];
  /** One model is clearly above another under the first judge, and clearly below it under the second. */
  orderChanges: boolean;
  /** Every two models clearly differ, under both judges. */
  orderIsSure: boolean;
}

export function headlineChange(
  table: LabelTable,
  judges: [string, string],
  counts: VerdictCount[],
): HeadlineChange {
  const parts = judges.map((judge) => judgedAsReference(table, judge));
  const rowFor = (own: VerdictCount[], model: string, category: string | null): HeadlineRow[] => {
    const where: Where = category === null ? { model: [model] } : { model: [model], category: [category] };
    const [firstRate, secondRate] = parts.map(
      (part, judge) => countedRate(table, own, judge) ?? estimatedRate(narrow(part, where)),
    );
    const [first, second] = [firstRate.value, secondRate.value];
    if (first === null || second === null) return [];
    return [
      { model, category, n: Math.min(firstRate.n, secondRate.n), first, second, firstRate, secondRate },
    ];
  };
  const rows = sortedGroups(counts, 'model').flatMap(([model, own]) => [
    ...rowFor(own, model, null),
    ...sortedGroups(own, 'category').flatMap(([category, some]) => rowFor(some, model, category)),
  ]);

  const models = rows.filter(({ category }) => category === null);
  const [before, after] = judges.map((name, judge) => {
    const levels = models.map((row) => ({
      model: row.model,
      level: judge === 0 ? row.firstRate : row.secondRate,
    }));
    return modelGaps(
      levels,
      conversationMeans(withoutLabels(wholeRun(table)), name),
      scaleFor(table).bounds,
    ).filter(({ isClear }) => isClear);
  });
  const pairs = allPairs(models).length;
  return {
    basis: counts.every(({ verdicts }) => !verdicts.includes(undefined)) ? 'run' : 'sample',
    rows,
    orderChanges: before.some((was) =>
      after.some(({ higher, lower }) => higher === was.lower && lower === was.higher),
    ),
    orderIsSure: before.length === pairs && after.length === pairs,
  };
}

function withoutLabels(part: Part): Part {
  return withItems(part, (items) => items.map((item) => ({ ...item, reference: null })));
}

function sortedGroups(counts: VerdictCount[], field: 'model' | 'category'): [string, VerdictCount[]][] {
  return [...groupBy(counts, (count) => count[field])].sort(([a], [b]) => byName(a, b));
}

/** The exact rate of a judge that was asked about all of these items. It is the one that its report gives. */
function countedRate(table: LabelTable, counts: VerdictCount[], judge: number): Figure | undefined {
  if (counts.some(({ verdicts }) => verdicts[judge] === undefined)) return undefined;
  const readable = counts.filter(({ verdicts }) => verdicts[judge] !== null);
  const scale = scaleFor(table);
  const sum = sumBy(readable, ({ verdicts, n }) => n * scale.value(verdicts[judge] ?? ''));
  const n = sumBy(readable, (count) => count.n);
  const value = n > 0 ? sum / n : null;
  return { value, low: value, high: value, n };
}

/** The run with a judge's verdicts as its references, so that the judge's rate is estimated as the corrected one is. */
function judgedAsReference(table: LabelTable, judge: string): Part {
  const items = table.items.map((item) => ({
    ...item,
    ratings: new Map(),
    split: undefined,
    reference: item.verdicts.get(judge) ?? null,
  }));
  return withoutSlices(
    wholeRun({ ...table, items }),
    ({ group, verdict }) => group === FAILED && verdict === null,
  );
}

function estimatedRate(part: Part): Figure {
  if (knownDesign(part.table)) return correctedLevel(part);
  const labels = part.items.flatMap(({ reference }) => reference ?? []);
  const { value, bounds } = scaleFor(part.table);
  return meanWithin(labels.map(value), bounds);
}
