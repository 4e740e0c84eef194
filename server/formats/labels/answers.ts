import { InputError } from '../../core/errors.js';
import { findName, fold } from '../../core/text.js';
import { columnIndex, isMissing } from '../table.js';
import { noSuchColumn, type ColumnFlags, type Layout } from './columns.js';

/** One cell of a label table: who said what of which item. */
export interface TableAnswer {
  where: string;
  item: string;
  kind: 'person' | 'judge' | 'reference' | 'field';
  /** The annotator, judge or field. */
  by: string;
  text: string;
}

export interface AnswerFlags extends ColumnFlags {
  /** The part of the id on which files join: its first group, or else the whole match. */
  idPattern?: RegExp;
}

/** Every cell that the layouts name, missing answers included, so that every item and judge is known. */
export function answersIn(layouts: Layout[], flags: AnswerFlags): TableAnswer[] {
  const judgeNames = flags.judge ?? [];
  const answers = layouts.flatMap(({ table, id, ratings, judges, reference, status, fields }) => {
    return table.rows.flatMap(({ where, cells }, index): TableAnswer[] => {
      const given = ratings.some(({ column }) => !isMissing(cells[column]));
      if (id >= 0 && cells[id] === '' && !given) return [];
      // `export labels` marks the labels that don't count among people.
      if (['late', 'excluded', 'tiebreak', 'mined'].includes(fold(cells[status] ?? ''))) return [];
      const item = id < 0 ? `row ${index + 1}` : itemOf(where, cells[id], flags.idPattern);
      const answer = (kind: TableAnswer['kind'], by: string, column: number): TableAnswer => ({
        where,
        item,
        kind,
        by: by.normalize(),
        text: cells[column],
      });
      return [
        ...ratings.flatMap(({ column, annotator }) => {
          const name = typeof annotator === 'string' ? annotator : cells[annotator];
          if (name === '' && given) throw new InputError({ where, problem: 'this label has no annotator.' });
          // In a long table a judge can be one of the raters.
          return name === ''
            ? []
            : answer(findName(judgeNames, name) === undefined ? 'person' : 'judge', name, column);
        }),
        ...judges.map(({ column, name }) => answer('judge', name, column)),
        ...(reference < 0 ? [] : [answer('reference', 'the reference', reference)]),
        ...fields.map(({ column, name }) => answer('field', name, column)),
      ];
    });
  });
  const asRows = new Set(answers.flatMap(({ kind, by }) => (kind === 'judge' ? fold(by) : [])));
  const absent = judgeNames.find(
    (name) => !asRows.has(fold(name)) && layouts.every(({ table }) => columnIndex(table, name) < 0),
  );
  if (absent !== undefined) throw noSuchColumn(layouts[0].table, absent);
  return answers;
}

export function itemOf(where: string, id: string, pattern?: RegExp): string {
  if (id === '') throw new InputError({ where, problem: 'this row has labels but no item id.' });
  if (!pattern) return id.normalize().replace(/^(\d+)\.0$/, '$1');
  const match = pattern.exec(id);
  if (!match) throw new InputError({ where, problem: `the id "${id}" doesn't match --id-pattern.` });
  return match[1] ?? match[0];
}

export function twoAnswers(
  who: string,
  item: string,
  first: { where: string; text: string },
  second: { where: string; text: string },
): InputError {
  return new InputError({
    where: second.where,
    problem: `${who} gives item "${item}" the answer "${second.text}" here, but "${first.text}" at ${first.where}.`,
    fix: 'Keep one of the two. If they are different items, name the column that tells them apart with --id.',
  });
}
