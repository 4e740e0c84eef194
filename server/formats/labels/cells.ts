// What a cell says as a label, or as an item's id.
import { InputError } from '../../core/errors.js';
import { mapped } from '../../core/spelling.js';
import { byName, labelKey } from '../../core/text.js';
import { excerpt, isMissing, type Table } from '../table.js';
import { asCell, cellValue } from '../tables/records.js';
import type { LabelFlags } from './flags.js';

/** The entries of a list, written as JSON or as Python prints a list of words. */
export function listIn(cell: string): string[] | undefined {
  if (!cell.startsWith('[')) return undefined;
  const value = cellValue(/^\['[^"]*'\]$/.test(cell) ? cell.replaceAll("'", '"') : cell);
  return Array.isArray(value) ? value.map(asCell) : undefined;
}

/** Whether a cell is an object or a list of them, as JSON or as Python prints it. */
export function holdsObject(cell: string): boolean {
  return /^(\[\s*)*\{\s*["']/.test(cell) && /[}\]]$/.test(cell);
}

/** Whether most of a column's filled cells are objects. */
export function isOfObjects({ rows }: Table, column: number): boolean {
  const cells = rows.map((row) => row.cells[column]).filter(Boolean);
  return cells.filter(holdsObject).length > cells.length / 2;
}

/** A cell as one answer. A list is a set of labels, so its order is no part of it and an empty one is no answer. */
export function answerText(cell: string, map?: [string, string][]): string {
  if (cell === '{}') return '';
  const entries = holdsObject(cell) ? undefined : listIn(cell);
  if (!entries) return cell;
  const members = entries.length > 1 ? entries.map((entry) => mapped(entry, map)) : entries;
  const byKey = new Map(members.filter((text) => !isMissing(text)).map((text) => [labelKey(text), text]));
  return [...byKey]
    .sort(([a], [b]) => byName(a, b))
    .map(([, text]) => text)
    .join(' + ');
}

/** A spreadsheet or data frame may write the id 7 as 7.0. */
export function plainId(id: string): string {
  return id.normalize().replace(/^(\d+)\.0$/, '$1');
}

/** The id that these columns give a row, such as "doc1 / system2"; empty if they all are. */
export function rowId(cells: string[], columns: number[]): string {
  if (columns.length === 1) return cells[columns[0]];
  const parts = columns.map((column) => plainId(cells[column]));
  const kept = (part: string): string => (/(^| )\/( |$)|^"/.test(part) ? JSON.stringify(part) : part);
  return parts.some(Boolean) ? parts.map(kept).join(' / ') : '';
}

export function itemName(where: string, id: string, pattern?: RegExp): string {
  // What a data frame or a failed formula writes for a missing id would join unrelated rows.
  if (/^(|NaN|nan|<NA>|#N\/A|#[A-Z/0]+!)$/.test(id))
    throw new InputError({ where, problem: 'this row has labels but no item id.' });
  if (!pattern) return plainId(id);
  const match = pattern.exec(id);
  if (!match) throw new InputError({ where, problem: `the id "${excerpt(id)}" doesn't match --id-pattern.` });
  return match[1] ?? match[0];
}

export interface Source {
  table: Table;
  /** The annotator, if the table is one person's. */
  owner: string;
  /** The layout and columns that are already known because the table was reshaped. They override the flags. */
  known?: Pick<LabelFlags, 'layout' | 'id' | 'rater' | 'label'>;
  /** Where the items and people's labels come from, if the columns are no longer the file's. */
  reading?: string;
  /** Another name under which a study may already have each annotator. */
  aliases?: Map<string, string>;
}

/** One cell of a label table: who said what of which item. */
export interface TableAnswer {
  where: string;
  item: string;
  kind: 'person' | 'judge' | 'reference' | 'field' | 'score';
  /** The annotator, judge or field. */
  by: string;
  text: string;
}
