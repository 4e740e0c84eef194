// Opens any table, whatever its file's format.
import { InputError } from '../../core/errors.js';
import { readHead, requireFile } from '../../core/text-file.js';
import { findName, listed } from '../../core/text.js';
import { isZip, refuseOtherKind } from '../files.js';
import { type TableStream, excerpt, type Expects, type Table, type Row } from '../table.js';
import { openDelimited } from './delimited.js';
import { firstRows, withHeader } from './header.js';
import { TABLE_LIMITS, tooMany } from './limits.js';
import { leaves } from './paths.js';
import { cellValue, openRecords } from './records.js';

async function withSamples(table: TableStream): Promise<TableStream> {
  const top = await firstRows(table.rows, 10);
  const samples = table.columns.flatMap((name, column) => {
    const cell = top.map(({ cells }) => cells[column]).find((text) => !/^(|\[\]|\{\})$/.test(text)) ?? '';
    return name === '' ? [] : leaves(name, cellValue(cell)).slice(0, 8);
  });
  // A copy, as an excerpt keeps in memory the whole text that it was cut from.
  return { ...table, samples: structuredClone(samples.map(({ name, text }) => [name, excerpt(text)])) };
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
  if (head.startsWith('PAR1')) return [await (await import('./parquet.js')).openParquet(path)];
  refuseOtherKind(path, head);
  if (isJson(path, head)) return [await openRecords(path, expects, [rows ?? []].flat())];
  return [await openDelimited(path, head, expects)];
}

function isJson(path: string, head: string): boolean {
  // A file named as JSON counts even if it starts with a comment, so that the JSON reader's error names that line.
  if (/\.(jsonl?|ndjson)$/i.test(path)) return /^\s*[{[]/m.test(head);
  return /^\s*(```\w*\s*)?(\{\s*"|\[\s*[{[\]])/.test(head);
}

async function openSheets(file: string, expects: Expects, wanted?: string): Promise<TableStream[]> {
  const { readSheets } = await import('./xlsx.js');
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

/** A table in memory. `keep` can replace a cell with something smaller. */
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
