// CSV and its kin, streamed.
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseWhole } from 'csv-parse/sync';
import { countBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { readTextPieces } from '../../core/text-file.js';
import type { Expects, Row, TableStream } from '../table.js';
import { TOP_ROWS, withHeader } from './header.js';
import { TABLE_LIMITS, tooMany } from './limits.js';

const SEPARATORS = [',', ';', '\t', '|'];

const AS_PEOPLE_TYPE: Options = {
  record_delimiter: '\n',
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
};

export async function openDelimited(path: string, head: string, expects: Expects): Promise<TableStream> {
  const delimiter = findSeparator(withUnixLineEnds(head));
  // Many tools write tabs with no quoting, so that a cell can start with a quote that is only text.
  const quote = delimiter === '\t' && (await hasBareQuotes(path)) ? false : '"';
  return withHeader(path, () => delimitedRows(path, { delimiter, quote }), expects);
}

const withUnixLineEnds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** The separator that gives most rows the same number of cells. Title rows may have any number. */
function findSeparator(head: string): string {
  const fits = SEPARATORS.flatMap((delimiter) =>
    (delimiter === '\t' ? ['"', false] : ['"']).map((quote) => {
      const rows = parseWhole(head, {
        ...AS_PEOPLE_TYPE,
        delimiter,
        quote,
        to: TOP_ROWS,
        skip_empty_lines: true,
        skip_records_with_error: true,
      });
      const widths = [...countBy(rows, ({ length }) => length)].filter(([width]) => width > 1);
      // Read with no quoting, tabs inside another separator's quoted cells would count too.
      const candidates = quote || widths.some(([, n]) => n > rows.length * 0.75) ? widths : [];
      const fit = Math.max(0, ...candidates.map(([width, n]) => n + Math.min(width, 999) / 1000));
      return { delimiter, fit };
    }),
  );
  return fits.reduce((best, next) => (next.fit > best.fit ? next : best)).delimiter;
}

/** Whether each line is a full row as it stands, and some cell opens a quote that doesn't end with the cell. */
async function hasBareQuotes(path: string): Promise<boolean> {
  let [width, bare] = [0, false];
  for await (const { cells } of delimitedRows(path, { delimiter: '\t', quote: false })) {
    const opensQuote = cells.some(
      (cell) => cell.startsWith('"') && !/^"[^"]*"$/.test(cell.replaceAll('""', "'")) && cell !== '""',
    );
    // Until the first quote, a row of another width may be a title or the header.
    if ((bare || opensQuote) && cells.length !== width) return false;
    width = Math.max(width, cells.length);
    bare ||= opensQuote;
  }
  return bare;
}

async function* delimitedRows(path: string, dialect: Options): AsyncGenerator<Row> {
  const ready: Row[] = [];
  let [line, rowCharacters] = [1, 0];
  const parser = parse({
    ...AS_PEOPLE_TYPE,
    ...dialect,
    on_record(cells: string[], { lines }) {
      const where = `${path}:${line}`;
      if (cells.length > TABLE_LIMITS.columns) throw tooMany(where, TABLE_LIMITS.columns, 'column');
      const isFence = cells.length === 1 && /^```\w*$/.test(cells[0]);
      if (cells.some(Boolean) && !isFence) ready.push({ where, cells: cells.map(cleanCell) });
      [line, rowCharacters] = [lines + 1, 0];
      return null;
    },
  });
  // An error comes back through the callback of the write that caused it.
  parser.on('error', () => {});
  const feed = (text?: string): Promise<void> =>
    new Promise((resolve, reject) => {
      const done = (error?: Error | null): void => (error ? reject(error) : resolve());
      if (text === undefined) parser.end(done);
      else parser.write(text, done);
    });

  try {
    for await (const text of textPieces(path)) {
      rowCharacters += text.length;
      await feed(text);
      yield* ready.splice(0);
      if (rowCharacters > TABLE_LIMITS.rowCharacters) {
        const fix = 'That is for one row. Look there for a quote that is never closed.';
        throw tooMany(`${path}:${line}`, TABLE_LIMITS.rowCharacters, 'character', fix);
      }
    }
    await feed();
    yield* ready;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new InputError({
      where: `${path}:${line}`,
      problem: 'a quoted cell is never closed, or has text after its closing quote.',
      fix: 'Write a quote inside a cell as "".',
    });
  }
}

async function* textPieces(path: string): AsyncGenerator<string> {
  let endedInReturn = false;
  for await (const text of readTextPieces(path)) {
    // A Windows line end can lie across two pieces.
    yield withUnixLineEnds(endedInReturn && text.startsWith('\n') ? text.slice(1) : text);
    endedInReturn = text.endsWith('\r');
  }
}

/** Trims a cell, and takes off the apostrophe that keeps a spreadsheet from running it as a formula. */
function cleanCell(cell: string): string {
  return cell.trim().replace(/^'(?=[=+\-@])/, '');
}
