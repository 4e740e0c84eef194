import { CsvError, parse, type Options } from 'csv-parse/sync';
import { median } from 'simple-statistics';
import { countBy, unique } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { fold, listed } from '../core/text.js';
import { isZip, LIMITS, readHead, readText, requireFile, tooLarge } from './files.js';
import { isObject, isTooDeep, readJsonRecords } from './json.js';

export interface Row {
  where: string;
  cells: string[];
}

export interface Table {
  path: string;
  columns: string[];
  rows: Row[];
}

const SEPARATORS = [',', ';', '\t', '|'];
/** How many rows from the top are examined for the separator and the header. */
const TOP_ROWS = 50;

/** Column names match whatever their case, and with spaces, hyphens and underscores alike. */
export function columnKey(name: string): string {
  return fold(name).replace(/[\s_-]+/g, '_');
}

/** The index of a column, or -1. Two columns of that name are an error, as either could be meant. */
export function columnIndex({ path, columns }: Table, name: string): number {
  const exact = columns.filter((column) => column === name);
  const found = exact.length > 0 ? exact : columns.filter((column) => columnKey(column) === columnKey(name));
  if (found.length > 1)
    throw new InputError({
      where: path,
      problem: `${found.length} columns are named "${name}".`,
      fix: 'Rename all but one.',
    });
  return found.length === 1 ? columns.indexOf(found[0]) : -1;
}

/** The index of the first of these columns that the table has, or -1. */
export function firstColumn(table: Table, names: readonly string[]): number {
  for (const name of names) {
    const index = columnIndex(table, name);
    if (index >= 0) return index;
  }
  return -1;
}

export function describeColumns({ columns }: Table): string {
  return `Its columns are ${listed(columns.filter(Boolean), 40)}.`;
}

export function isMissing(cell: string): boolean {
  return ['', 'na', 'n/a', '#n/a', '<na>', 'nan', 'null'].includes(fold(cell));
}

/** Reads CSV, TSV, xlsx, JSON or JSON Lines. `expects` says which column names are likely, to tell the header from a title. */
export async function readTable(path: string, expects: (column: string) => boolean): Promise<Table> {
  if (requireFile(path) > LIMITS.wholeFileBytes) throw tooLarge(path, 'this table', LIMITS.wholeFileBytes);
  const head = await readHead(path);
  const table = /^\s*(```\w*\s*)?(\{\s*"|\[\s*[{\]])/.test(head)
    ? await readJsonTable(path)
    : withHeader(
        path,
        isZip(head) ? await (await import('./xlsx.js')).readSheetRows(path) : readDelimited(path),
        expects,
      );
  if (table.rows.length === 0) throw new InputError({ where: path, problem: 'this table has no rows.' });
  return table;
}

const AS_PEOPLE_TYPE: Options = {
  record_delimiter: '\n',
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
};

function readDelimited(path: string): Row[] {
  const text = readText(path).replace(/\r\n?/g, '\n');
  const rows: Row[] = [];
  let line = 1;
  try {
    parse(text, {
      ...AS_PEOPLE_TYPE,
      delimiter: separatorOf(text),
      on_record(cells, { lines }) {
        const isFence = cells.length === 1 && /^```\w*$/.test(cells[0]);
        if (cells.some(Boolean) && !isFence)
          rows.push({ where: `${path}:${line}`, cells: cells.map(cleanCell) });
        line = lines + 1;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new InputError({
      where: `${path}:${line}`,
      problem: 'a quoted cell is never closed, or has text after its closing quote.',
      fix: 'Write a quote inside a cell as "".',
    });
  }
  return rows;
}

/** Trims a cell, and takes off the apostrophe that keeps a spreadsheet from running it as a formula. */
function cleanCell(cell: string): string {
  return cell.trim().replace(/^'(?=[=+\-@])/, '');
}

/** The one that gives most rows the same number of cells. Title rows may have any number. */
function separatorOf(text: string): string {
  const fits = SEPARATORS.map((delimiter) => {
    const data = parse(text.slice(0, 200_000), {
      ...AS_PEOPLE_TYPE,
      delimiter,
      to: TOP_ROWS,
      skip_empty_lines: true,
      skip_records_with_error: true,
    });
    const widths = [...countBy(data, ({ length }) => length)].filter(([width]) => width > 1);
    return Math.max(0, ...widths.map(([width, rows]) => rows + Math.min(width, 999) / 1000));
  });
  return SEPARATORS[fits.indexOf(Math.max(...fits))];
}

/** The header is the full row near the top with the most expected names, or else the first full row. */
function withHeader(path: string, rows: Row[], expects: (column: string) => boolean): Table {
  if (rows.length === 0) throw new InputError({ where: path, problem: 'this file is empty.' });
  const top = rows.slice(0, TOP_ROWS);
  const filled = ({ cells }: Row): number => cells.filter(Boolean).length;
  const usual = median(top.map(filled));
  // A data frame's index column has no name.
  const full = top.filter((row) => filled(row) + Number(row.cells[0] === '' && filled(row) > 1) >= usual);
  const likeness = full.map(({ cells }) => unique(cells).filter(expects).length);
  const header = full[likeness.indexOf(Math.max(...likeness))];
  const columns = header.cells;

  const isHeaderAgain = ({ cells }: Row): boolean =>
    columns.every((column, index) => cells[index] === column);
  const body = rows.slice(rows.indexOf(header) + 1).filter((row) => !isHeaderAgain(row));
  for (const { where, cells } of body) {
    if (cells.slice(columns.length).some(Boolean)) {
      throw new InputError({
        where,
        problem: `this row has ${cells.length} cells, but the header (${header.where}) has ${columns.length}.`,
        fix: 'Put quotes around a cell that holds the separator.',
      });
    }
    while (cells.length < columns.length) cells.push('');
  }
  return { path, columns, rows: body };
}

async function readJsonTable(path: string): Promise<Table> {
  const records: { where: string; value: Record<string, unknown> }[] = [];
  for await (const record of readJsonRecords(path)) {
    if ('reason' in record) throw new InputError({ where: record.where, problem: record.reason });
    const { where, value } = record;
    if (!isObject(value) || isTooDeep(value))
      throw new InputError({ where, problem: 'each record should be an object with a key for each column.' });
    records.push({ where, value });
  }
  return tableOfRecords(path, records);
}

export function tableOfRecords(
  path: string,
  records: { where: string; value: Record<string, unknown> }[],
): Table {
  const keys = unique(records.flatMap(({ value }) => Object.keys(value)));
  const cellOf = (value: unknown): string =>
    typeof value === 'object' ? JSON.stringify(value) : String(value).trim();
  return {
    path,
    columns: keys.map((key) => key.trim()),
    rows: records.map(({ where, value }) => ({
      where,
      cells: keys.map((key) => (Object.hasOwn(value, key) ? cellOf(value[key] ?? '') : '')),
    })),
  };
}
