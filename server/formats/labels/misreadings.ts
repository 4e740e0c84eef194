// What a table's cells say against the way in which its columns were read.
import { unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { fold, labelKey } from '../../core/text.js';
import { columnKey, describeColumns, excerpt, isMissing } from '../table.js';
import { answerText, holdsObject, isOfObjects, listIn } from './cells.js';
import { answersAtTop, type Layout } from './columns.js';
import type { LabelFlags } from './flags.js';
import { LABELS } from './names.js';

export function refuseObjects({
  table,
  ratings,
  judges,
  reference,
}: Pick<Layout, 'table' | 'ratings' | 'judges' | 'reference'>): void {
  // One object among a judge's answers is only a reply that it garbled.
  const ofObjects = judges.filter(({ column }) => isOfObjects(table, column));
  const columns = [...ratings, ...ofObjects].map(({ column }) => column);
  for (const column of reference < 0 ? columns : [...columns, reference]) {
    const row = table.rows.find(({ cells }) => holdsObject(cells[column]));
    const name = table.columns[column];
    if (row)
      throw new InputError({
        where: row.where,
        problem: `${name} holds an object, which is never a label. ${describeColumns(table)}`,
        fix: `Name the value inside it with a path: ${name}.KEY.`,
      });
  }
}

/** A list in which a label comes twice is several people's answers, not a set. */
export function refuseVoteLists({ table, ratings }: Layout): void {
  for (const { column } of ratings) {
    const row = table.rows.find(({ cells }) => {
      const entries = listIn(cells[column]) ?? [];
      return unique(entries).length < entries.length;
    });
    if (row)
      throw new InputError({
        where: row.where,
        problem: `${table.columns[column]} holds a list in which a label comes twice, so it is no set of labels.`,
        fix: "If each entry is another person's label, pass --layout long. If it is one person's label of another item, pass --layout people.",
      });
  }
}

/** In Prodigy's exports and their like, "label" is the question that was put, and the answer is elsewhere. */
export function refuseQuestionAsLabel(layouts: Layout[], flags: LabelFlags): void {
  const [{ table, ratings, known }] = layouts;
  if (flags.label || flags.raters || known || ratings.length !== 1) return;
  const answers = unique(
    layouts.flatMap((own) => own.ratings.flatMap(({ column }) => answersAtTop(own.table, column))),
  );
  const isConstant = answers.length === 1 && table.rows.length > 2;
  const rival = table.columns.find((name, column) => {
    if (column === ratings[0].column || ![...LABELS, 'accept'].includes(columnKey(name))) return false;
    const own = answersAtTop(table, column);
    const isDecision = own.every((text) => ['accept', 'reject', 'ignore'].includes(fold(text)));
    return own.length > 1 && own.length < table.rows.length && (isConstant || isDecision);
  });
  if (rival === undefined) return;

  const taken = table.columns[ratings[0].column];
  const cause = isConstant
    ? `${taken} is "${excerpt(answers[0])}" in every row, while ${rival} varies`
    : `both ${taken} and ${rival} could`;
  throw new InputError({
    where: table.path,
    problem: `it isn't clear which column holds the labels: ${cause}.`,
    fix: 'Name it with --label COL.',
  });
}

/** Lists that all have the same entries can differ only in their order, so they are rankings and not sets. */
export function keepRankings(layouts: Layout[], notices: string[]): void {
  const members = new Set<string>();
  for (const { table, ratings } of layouts)
    for (const { cells } of table.rows)
      for (const { column } of ratings.filter((rating) => !isMissing(answerText(cells[rating.column])))) {
        const isRanking = !holdsObject(cells[column]) && (listIn(cells[column])?.length ?? 0) > 1;
        if (!isRanking || members.add(labelKey(answerText(cells[column]))).size > 1) return;
      }
  if (members.size === 0) return;

  for (const { table, ratings, judges, reference } of layouts)
    for (const { cells } of table.rows)
      for (const column of [...[...ratings, ...judges].map((one) => one.column), reference].filter(
        (at) => at >= 0,
      ))
        cells[column] = listIn(cells[column])?.join(' > ') ?? cells[column];
  notices.push(`${layouts[0].table.path}: every list has the same entries, so each is read as a ranking.`);
}
