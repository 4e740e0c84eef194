import { InputError } from '../../core/errors.js';
import { findName, fold, labelKey, plainName } from '../../core/text.js';
import { columnIndex, excerpt, isMissing, noSuchColumn, type Row } from '../table.js';
import { TABLE_LIMITS, tooMany } from '../tables/limits.js';
import { answerText, itemName, rowId, type TableAnswer } from './cells.js';
import { isByMachine, type Layout, type Rating } from './columns.js';
import type { LabelFlags } from './flags.js';

export function isNameless({ ratings }: Layout): boolean {
  return ratings.some(({ kind }) => kind === 'nameless' || kind === 'votes');
}

/** Every cell that the layouts name. */
export function answersIn(layouts: Layout[], flags: LabelFlags): TableAnswer[] {
  const answers: TableAnswer[] = [];
  const namelessSoFar = new Map<string, number>();

  for (const layout of layouts) {
    const { table, id, ratings, status } = layout;
    let [rowNumber, lastLocation] = [0, ''];
    for (const row of table.rows) {
      const { where, cells } = row;
      // Rows that were spread from one record's list share its location, and so get the same row number.
      rowNumber += Number(where !== lastLocation);
      lastLocation = where;
      const given = ratings.some(({ column }) => !isMissing(answerText(cells[column])));
      if (id.length > 0 && rowId(cells, id) === '' && !given) continue;
      // `export labels` marks the labels that don't count among people.
      if (['late', 'excluded', 'tiebreak', 'mined'].includes(fold(cells[status] ?? ''))) continue;

      const item = id.length === 0 ? `row ${rowNumber}` : itemName(where, rowId(cells, id), flags.idPattern);
      for (const answer of answersInRow(layout, row, item, flags, namelessSoFar))
        if (answers.push(answer) > TABLE_LIMITS.answers)
          throw tooMany(table.path, TABLE_LIMITS.answers, 'answer');
    }
  }
  requireJudges(layouts, answers, flags.judge ?? []);
  return answers;
}

/** A row keeps one answer even if all are empty, so that every item and judge is known. */
export function answersInRow(
  layout: Layout,
  row: Row,
  item: string,
  flags: LabelFlags,
  namelessSoFar = new Map<string, number>(),
): TableAnswer[] {
  const { table, ratings, judges, reference, score, fields } = layout;
  const { where, cells } = row;
  const answers: TableAnswer[] = [];
  const add = (kind: TableAnswer['kind'], by: string, text: string): void => {
    answers.push({ where, item, kind, by: plainName(by), text });
  };
  const nextName = (): string => {
    namelessSoFar.set(item, (namelessSoFar.get(item) ?? 0) + 1);
    return `annotator ${namelessSoFar.get(item)}`;
  };

  for (const rating of ratings) {
    for (const text of labelsIn(row, rating, flags)) {
      const name = annotatorName(row, rating) ?? (isMissing(text) ? '' : nextName());
      if (name === '' && !isMissing(text))
        throw new InputError({ where, problem: 'this label has no annotator.' });
      if (name === '' || (text === '' && rating.kind === 'named')) continue;
      // In a long table a judge can be one of the raters.
      const isJudge = isByMachine(layout, row) || findName(flags.judge ?? [], name) !== undefined;
      add(isJudge ? 'judge' : 'person', name, text);
    }
  }
  for (const { column, name } of judges) add('judge', name, answerText(cells[column], flags.map));
  if (reference >= 0) add('reference', 'the reference', answerText(cells[reference], flags.map));
  if (score >= 0) add('score', table.columns[score], cells[score]);
  for (const { column, name } of fields) add('field', name, cells[column]);
  if (answers.length === 0) add('reference', 'the reference', '');
  return answers;
}

/** Undefined where the table doesn't say who gave the label. */
export function annotatorName({ cells }: Row, rating: Rating): string | undefined {
  if (rating.kind === 'named') return rating.annotator;
  return rating.kind === 'by column' ? cells[rating.annotatorColumn] : undefined;
}

function labelsIn({ where, cells }: Row, rating: Rating, { map }: LabelFlags): string[] {
  const cell = cells[rating.column];
  if (rating.kind !== 'votes') return [answerText(cell, map)];
  if (isMissing(cell)) return [];
  if (!/^\d{1,5}$/.test(labelKey(cell)))
    throw new InputError({
      where,
      problem: `${rating.label} is "${excerpt(cell)}", but a count of votes is a whole number below 100,000.`,
    });
  return Array.from({ length: Number(labelKey(cell)) }, () => rating.label);
}

export function requireJudges(layouts: Layout[], answers: TableAnswer[], names: string[]): void {
  const asRows = new Set(answers.flatMap(({ kind, by }) => (kind === 'judge' ? fold(by) : [])));
  const absent = names.find(
    (name) => !asRows.has(fold(name)) && layouts.every(({ table }) => columnIndex(table, name) < 0),
  );
  if (absent !== undefined) throw noSuchColumn(layouts[0].table, absent);
}

export function twoAnswers(
  who: string,
  item: string,
  first: { where: string; text: string },
  second: { where: string; text: string },
): InputError {
  return new InputError({
    where: second.where,
    problem: `${who} gives item "${excerpt(item)}" the answer "${excerpt(second.text)}" here, but "${excerpt(first.text)}" at ${first.where}.`,
    fix: 'Keep one of the two. If they are different items, name the columns that tell them apart with --id.',
  });
}
