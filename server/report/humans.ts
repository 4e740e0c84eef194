import { mapValues } from '../core/collections.js';
import { noLowerThan } from '../core/figure.js';
import type { LabelTable } from '../core/label-table.js';
import { bootstrap } from '../stats/bootstrap.js';
import { amongPeople, betweenTwo } from '../stats/statistics.js';
import { wilson } from '../stats/wilson.js';
import { codingOf } from './scores.js';
import type { Figures, Humans } from './types.js';
import { observe, type WeightedItem } from './weighting.js';

export function agreementAmong(table: LabelTable, items: WeightedItem[]): Omit<Humans, 'pairs'> {
  const counts = observe(
    items.filter(({ item }) => item.ratings.size > 0),
    ({ ratings }) => {
      const given = [...ratings.values()];
      return table.labels.map((label) => given.filter((other) => other === label).length);
    },
  );
  const figures = bootstrap(counts, amongPeople(table.labels.length, table.annotators.length), {
    scope: 'sample',
  });
  return mapValues(figures, (figure) => noLowerThan(-1, figure));
}

export function humansOf(table: LabelTable, items: WeightedItem[]): Humans {
  const coding = codingOf(table);
  const pairs = table.annotators.flatMap((a, index) => {
    const own = items.filter(({ item }) => item.ratings.has(a));
    return table.annotators.slice(index + 1).map((b) => {
      const shared = observe(
        own.filter(({ item }) => item.ratings.has(b)),
        ({ ratings }) => [coding.code(ratings.get(a)), coding.code(ratings.get(b))],
      );
      return { a, b, ...bootstrap(shared, betweenTwo(coding), { scope: 'sample' }) };
    });
  });
  return { ...agreementAmong(table, items), pairs };
}

/** How often each annotator and judge gives each label, on the labelled items. */
export function labelSharesOf(
  { labels, annotators, judges }: LabelTable,
  items: WeightedItem[],
): Figures['labelShares'] {
  const row = (name: string, kind: 'annotator' | 'judge'): Figures['labelShares'][number] => {
    const given = items.flatMap(
      ({ item }) => (kind === 'judge' ? item.verdicts : item.ratings).get(name) ?? [],
    );
    const shares = labels.map(
      (label) => [label, wilson(given.filter((other) => other === label).length, given.length)] as const,
    );
    return { name, kind, shares: Object.fromEntries(shares) };
  };
  return [...annotators.map((name) => row(name, 'annotator')), ...judges.map((name) => row(name, 'judge'))];
}
