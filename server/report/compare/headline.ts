import { countBy, groupBy, sumBy } from '../../core/collections.js';
import { designOf, type LabelTable } from '../../core/label-table.js';
import { byName } from '../../core/text.js';
import { designWeights } from '../../stats/design-weights.js';
import { sameOrder } from '../../stats/paired.js';
import type { PairCount } from '../../store/judge-pairs.js';

export interface HeadlineChange {
  /** `run`: both judged everything, so the rates are counts. `sample`: estimates from the drawn items, weighted. */
  basis: 'run' | 'sample';
  /** The share of the positive label under each judge. A null category is all of them. */
  rows: { model: string; category: string | null; n: number; first: number; second: number }[];
  /** Whether two models swap places, or tie under only one judge. */
  orderChanges: boolean;
}

type Tally = Pick<PairCount, 'model' | 'category' | 'first' | 'second' | 'n'> & { weight: number };

/** What switching judges would do to the evaluation's own result, on the items that both labelled. */
export function headlineChange(
  table: LabelTable,
  first: string,
  second: string,
  counts: PairCount[],
): HeadlineChange {
  const basis = counts.length > 0 && counts.every(({ judged }) => judged) ? 'run' : 'sample';
  const tallies =
    basis === 'run'
      ? counts.map((count) => ({ ...count, weight: count.n }))
      : fromSample(table, first, second);
  const rowOf = (some: Tally[], category: string | null): HeadlineChange['rows'][number] => {
    const rate = (judge: 'first' | 'second'): number =>
      sumBy(some, (tally) => (table.positive.includes(tally[judge] ?? '') ? tally.weight : 0)) /
      sumBy(some, ({ weight }) => weight);
    return {
      model: some[0].model,
      category,
      n: sumBy(some, ({ n }) => n),
      first: rate('first'),
      second: rate('second'),
    };
  };
  const sortedBy = (some: Tally[], key: 'model' | 'category'): [string, Tally[]][] =>
    [...groupBy(some, (tally) => tally[key])].sort(([a], [b]) => byName(a, b));
  const rows = sortedBy(
    tallies.filter((tally) => tally.second !== null),
    'model',
  ).flatMap(([, own]) => [
    rowOf(own, null),
    ...sortedBy(own, 'category').map(([category, some]) => rowOf(some, category)),
  ]);
  const models = rows.filter(({ category }) => category === null);
  return {
    basis,
    rows,
    orderChanges: !sameOrder(models.map((row) => [row.first, row.second])),
  };
}

/** The sample is balanced on purpose, so its plain rates would be near one half whatever the run's. */
function fromSample(table: LabelTable, first: string, second: string): Tally[] {
  const strata = designOf(table)?.strata ?? [];
  const drawn = countBy(table.items, ({ stratum }) => stratum);
  const { weights } = designWeights(
    strata.map((stratum) => ({ ...stratum, labelled: drawn.get(stratum.id) ?? 0 })),
  );
  const weightOf = new Map<number | null, number | null>(strata.map(({ id }, index) => [id, weights[index]]));
  return table.items.flatMap(({ fields: { model, category }, verdicts, stratum }) => {
    const label = verdicts.get(first);
    const weight = weightOf.get(stratum) ?? 1;
    return label === undefined
      ? []
      : { model, category, first: label, second: verdicts.get(second) ?? null, n: 1, weight };
  });
}
