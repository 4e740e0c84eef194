// Any table, whatever its file's format: opening it, and finding its columns.
import { InputError } from '../core/errors.js';
import { readHead, requireFile } from '../core/text-file.js';
import { findName, fold, listed } from '../core/text.js';
import { isZip, refuseOtherKind } from './files.js';
import type { Skipped } from './json.js';
import { openDelimited } from './tables/delimited.js';
import { firstRows, withHeader } from './tables/header.js';
import { TABLE_LIMITS, tooMany } from './tables/limits.js';
import { leaves } from './tables/paths.js';
import { cellValue, openRecords } from './tables/records.js';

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

async function withSamples(table: TableStream): Promise<TableStream> {
  const top = await firstRows(table.rows, 10);
  const samples = table.columns.flatMap((name, column) => {
    const cell = top.map(({ cells }) => cells[column]).find((text) => !/^(|\[\]|\{\})$/.test(text)) ?? '';
    return name === '' ? [] : leaves(name, cellValue(cell)).slice(0, 8);
  });
  // A copy, as an excerpt keeps in memory the whole text that it was cut from.
  return { ...table, samples: structuredClone(samples.map(({ name, text }) => [name, excerpt(text)])) };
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

/** Where in its file a table lies. */
export interface Within {
  sheet?: string;
  /** Dotted paths, any of which may lead to the list of records in a JSON document. */
  rows?: string | string[];
}

/** Opens CSV, TSV, JSON, JSON Lines or Parquet as one table, and a workbook as one for each sheet with rows. */
export async function openTables(
  path: string,
  expects: Expects,
  within: Within = {},
): Promise<TableStream[]> {
  requireFile(path);
  const filled = (await openByKind(path, expects, within)).filter(({ size }) => size > 0);
  if (filled.length === 0) throw new InputError({ where: path, problem: 'this table has no rows.' });
  return Promise.all(filled.map(withSamples));
}

async function openByKind(path: string, expects: Expects, { sheet, rows }: Within): Promise<TableStream[]> {
  const head = await readHead(path);
  if (isZip(head)) return openSheets(path, expects, sheet);
  if (head.startsWith('PAR1')) return [await (await import('./tables/parquet.js')).openParquet(path)];
  refuseOtherKind(path, head);
  if (isJson(path, head)) return [await openRecords(path, expects, [rows ?? []].flat())];
  return [await openDelimited(path, head, expects)];
}

function isJson(path: string, head: string): boolean {
  // One that is named so but starts with a comment gets the JSON reader's message, which names that line.
  if (/\.(jsonl?|ndjson)$/i.test(path)) return /^\s*[{[]/m.test(head);
  return /^\s*(```\w*\s*)?(\{\s*"|\[\s*[{[\]])/.test(head);
}

async function openSheets(file: string, expects: Expects, wanted?: string): Promise<TableStream[]> {
  const { readSheets } = await import('./tables/xlsx.js');
  const all = await readSheets(file);
  const names = all.map(({ name }) => name);
  const sheets = wanted === undefined ? all : all.filter(({ name }) => name === findName(names, wanted));
  if (wanted !== undefined && sheets.length === 0)
    throw new InputError({
      where: file,
      problem: `there is no sheet "${wanted}".`,
      fix: `Its sheets are ${listed(names)}.`,
    });
  return Promise.all(
    sheets.map(async ({ name, rows }) => {
      const table = await withHeader(file, () => rows, expects);
      return all.length > 1 ? { ...table, path: `${file}, ${name}`, sheet: name } : table;
    }),
  );
}

/** A table in memory. `keep` can put something smaller in a cell's place. */
export async function holdTable(
  table: TableStream,
  keep: (cell: string, column: number) => string = (cell) => cell,
): Promise<Table> {
  const { path, file, sheet, columns, headerAt, samples, size, unread } = table;
  if (unread.length > 0) throw new InputError({ where: unread[0].where, problem: unread[0].reason });
  if (size > TABLE_LIMITS.heldRows) throw tooMany(path, TABLE_LIMITS.heldRows, 'row');
  if (size * columns.length > TABLE_LIMITS.heldCells)
    throw tooMany(path, TABLE_LIMITS.heldCells, 'cell', 'Leave out the columns that are not needed.');
  const rows: Row[] = [];
  // The same few labels fill most cells, and are held once.
  const shared = new Map<string, string>();
  const hold = (cell: string, column: number): string => {
    const kept = keep(cell, column);
    if (kept.length > 20) return kept;
    if (!shared.has(kept) && shared.size < 50_000) shared.set(kept, kept);
    return shared.get(kept) ?? kept;
  };
  for await (const { where, cells } of table.rows()) rows.push({ where, cells: cells.map(hold) });
  return { path, file, sheet, columns, headerAt, samples, rows };
}

/** The one table of a file: in a workbook, the first sheet with an expected column. */
export async function readTable(path: string, expects: Expects): Promise<Table> {
  const tables = await openTables(path, expects);
  return holdTable(tables.find(({ columns }) => columns.some(expects)) ?? tables[0]);
}
