// A table of any format, and the finding of its columns.
import { InputError } from '../core/errors.js';
import { fold } from '../core/text.js';
import type { Skipped } from './json.js';

export interface Row {
  where: string;
  /** One for each column. A nested value is held as JSON. */
  cells: string[];
}

export interface Columns {
  /** The file, and the sheet in a workbook that has several. */
  path: string;
  file: string;
  sheet?: string;
  columns: string[];
  /** Where the header is, if rows above it were passed over. */
  headerAt?: string;
  /** The file's own columns, and the paths into nested ones, each with a value. */
  samples?: [name: string, value: string][];
}

export interface TableStream extends Columns {
  size: number;
  /** Reads the rows from the start. */
  rows(): AsyncIterable<Row>;
  /** The columns in which a JSON file has lists or objects. */
  nested: string[];
  /** The records of a JSON file that are no rows. */
  unread: Skipped[];
}

export interface Table extends Columns {
  rows: Row[];
}

/** Whether a name is likely that of a column, to tell the header from a title. */
export type Expects = (column: string) => boolean;

/** Column names match whatever their case, and with spaces, hyphens and underscores alike. */
export function columnKey(name: string): string {
  return fold(name).replace(/[\s_-]+/g, '_');
}

/** The index of a column, or -1. Two columns of that name are an error, as either could be meant. */
export function columnIndex({ path, columns }: Columns, name: string): number {
  const exact = columns.filter((column) => column === name);
  const key = columnKey(name);
  const found = exact.length > 0 ? exact : columns.filter((column) => columnKey(column) === key);
  if (found.length > 1)
    throw new InputError({
      where: path,
      problem: `${found.length} columns are named "${name}".`,
      fix: 'Rename all but one.',
    });
  return found.length === 1 ? columns.indexOf(found[0]) : -1;
}

/** The index of the first of these columns that the table has, or -1. */
export function firstColumn(table: Columns, names: readonly string[]): number {
  for (const name of names) {
    const index = columnIndex(table, name);
    if (index >= 0) return index;
  }
  return -1;
}

/** Text from a file, cut to fit in a message. */
export function excerpt(text: string): string {
  const start = text.slice(0, 40).replace(/\s+/g, ' ');
  return text.length > 40 ? `${start}…` : start;
}

const MOST_SAMPLES = 40;

/** For a message that leaves it to the user to say what the columns hold. */
export function describeColumns({ columns, samples = [] }: Columns): string {
  if (columns.length === 1 && /\s/.test(columns[0]))
    return `It has one column, "${excerpt(columns[0])}". Spaces don't separate cells: commas, semicolons, tabs or bars do.`;
  const lines = samples
    .slice(0, MOST_SAMPLES)
    .map(([name, value]) => `  ${name.slice(0, 60)}: ${value || '(empty)'}`);
  const more = samples.length > MOST_SAMPLES ? [`  …and ${samples.length - MOST_SAMPLES} more`] : [];
  return ['Its columns, each with a value:', ...lines, ...more].join('\n');
}

export function noSuchColumn(table: Columns, name: string): InputError {
  return new InputError({
    where: table.path,
    problem: `there is no column "${name}".`,
    fix: describeColumns(table),
  });
}

export function isMissing(cell: string): boolean {
  return cell.length < 10 && ['', 'na', 'n/a', '#n/a', '<na>', 'nan', 'null'].includes(fold(cell));
}
