import { shuffled } from '../core/hash.js';
import type { LabelTable } from '../core/label-table.js';
import { byName } from '../core/text.js';
import { toCsv } from '../formats/csv.js';
import type { Figures } from './types.js';

/** "Annotator 1", "Annotator 2", … in an order that their labels fix, so that it says nothing of their names. */
function pseudonymsOf({ annotators, items, facts }: LabelTable): (name: string) => string {
  const order = shuffled(annotators, 'pseudonyms', (name) => items.map(({ ratings }) => ratings.get(name)));
  return (name) => {
    if (!order.includes(name)) order.push(name);
    return `${facts?.simulated.includes(name) ? 'Simulated annotator' : 'Annotator'} ${order.indexOf(name) + 1}`;
  };
}

/** The labels behind a report, with no name, note or text. Its hash is in the report. */
export function pseudonymousLabels(table: LabelTable): string {
  const pseudonym = pseudonymsOf(table);
  const people = table.annotators
    .map((name) => ({ name, as: pseudonym(name) }))
    .sort((a, b) => byName(a.as, b.as));
  return toCsv(
    ['item', 'annotator', 'label'],
    table.items.flatMap(({ id, ratings }) =>
      people.flatMap(({ name, as }) => (ratings.has(name) ? [[id, as, ratings.get(name)]] : [])),
    ),
  );
}

/** The same figures with nobody's name in them, file names included. */
export function pseudonymised(figures: Figures, table: LabelTable): Figures {
  const pseudonym = pseudonymsOf(table);
  const renamed = <Row extends { annotator: string }>(rows: Row[]): Row[] =>
    rows
      .map((row) => ({ ...row, annotator: pseudonym(row.annotator) }))
      .sort((a, b) => byName(a.annotator, b.annotator));
  const { humans, labelShares, method } = figures;
  const pairs = humans.pairs.map((pair) => {
    const [a, b] = [pseudonym(pair.a), pseudonym(pair.b)].sort(byName);
    return { ...pair, a, b };
  });
  const people = labelShares
    .filter(({ kind }) => kind === 'annotator')
    .map((row) => ({ ...row, name: pseudonym(row.name) }));
  return {
    ...figures,
    annotators: figures.annotators.map(pseudonym).sort(byName),
    humans: { ...humans, pairs: pairs.sort((x, y) => byName(x.a, y.a) || byName(x.b, y.b)) },
    labelShares: [
      ...people.sort((a, b) => byName(a.name, b.name)),
      ...labelShares.filter(({ kind }) => kind === 'judge'),
    ],
    judges: figures.judges.map((judge) => ({ ...judge, ceiling: renamed(judge.ceiling) })),
    method: {
      ...method,
      study: method.study && {
        ...method.study,
        simulated: method.study.simulated.map(pseudonym),
        calibration: renamed(method.study.calibration),
        excluded: renamed(method.study.excluded),
      },
      hashes: {
        ...method.hashes,
        sources: method.hashes.sources.map(({ sha256 }, index) => ({ name: `file ${index + 1}`, sha256 })),
      },
    },
  };
}
