import { median } from 'simple-statistics';
import { countBy, unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Expects, Row, TableStream } from '../table.js';

/** How many rows from the top are examined for the separator and the header. */
export const TOP_ROWS = 50;

type Grid = () => AsyncIterable<Row> | Iterable<Row>;

export async function firstRows(grid: Grid, most = TOP_ROWS): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of grid()) if (rows.push(row) === most) break;
  return rows;
}

/** Finds the header of a grid of cells, and checks every row against it before any is used. */
export async function withHeader(path: string, grid: Grid, expects: Expects): Promise<TableStream> {
  const top = await firstRows(grid);
  if (top.length === 0) throw new InputError({ where: path, problem: 'this file is empty.' });
  // Qualtrics puts the questions' wording and their ids under the header.
  const qualtricsIds = top.findIndex(({ cells }) => cells[0].startsWith('{"ImportId"'));
  const header = qualtricsIds < 0 ? headerAmong(top, expects) : top[Math.max(0, qualtricsIds - 2)];
  const columns = header.cells;
  const rowsAbove = Math.max(top.indexOf(header), qualtricsIds) + 1;
  refuseDataAsHeader(header, top.slice(rowsAbove));

  async function* rows(): AsyncGenerator<Row> {
    let seen = 0;
    for await (const { where, cells } of grid()) {
      const isHeaderAgain = columns.every((column, index) => cells[index] === column);
      if (++seen <= rowsAbove || isHeaderAgain || isRule(cells)) continue;
      if (cells.slice(columns.length).some(Boolean)) {
        throw new InputError({
          where,
          problem: `this row has ${cells.length} cells, but the header (${header.where}) has ${columns.length}.`,
          fix: 'Put quotes around a cell that holds the separator, or give every column a name.',
        });
      }
      yield {
        where,
        cells: cells.length === columns.length ? cells : columns.map((_, at) => cells[at] ?? ''),
      };
    }
  }
  let size = 0;
  for (const check = rows(); !(await check.next()).done;) size++;
  const headerAt = header === top[0] ? undefined : header.where;
  return { path, file: path, columns, headerAt, size, rows, nested: [], unread: [] };
}

/** The line under the header of a Markdown table. */
function isRule(cells: string[]): boolean {
  return cells.every((cell) => /^(:?-{3,}:?|:-+:?|-+:)?$/.test(cell));
}

/** The columns in which another row has the same cell. A header that is repeated is no other row. */
function sharedColumns({ cells }: Row, rows: Row[]): number[] {
  const others = rows.filter((other) => cells.some((cell, index) => cell !== other.cells[index]));
  return cells.flatMap((cell, index) =>
    cell !== '' && others.some((other) => other.cells[index] === cell) ? index : [],
  );
}

/** The full row with the most expected names, or else the first full row. */
function headerAmong(top: Row[], expects: Expects): Row {
  const filled = ({ cells }: Row): number => cells.filter(Boolean).length;
  const usual = median(top.map(filled));
  // A data frame's index column has no name.
  const full = top.filter((row) => filled(row) + Number(row.cells[0] === '' && filled(row) > 1) >= usual);
  // Data can hold expected words too ("gpt-4", "rater_2"), but then its column has them again.
  const expectedInColumn = countBy(
    full.flatMap(({ cells }) => cells.flatMap((cell, index) => (expects(cell) ? index : []))),
    (index) => index,
  );
  const likeness = full.map((row, position) => {
    const isName = (cell: string, index: number): boolean =>
      expects(cell) && (position === 0 || (expectedInColumn.get(index) ?? 0) <= 2);
    return unique(row.cells.filter(isName)).length;
  });
  const best = full[likeness.indexOf(Math.max(...likeness))];
  // R leaves out the name of its column of row names, so its header is one cell short.
  const above = top.slice(0, top.indexOf(full[0])).at(-1);
  const isShortHeader =
    above?.cells.length === full[0].cells.length - 1 && above.cells.filter(expects).length > 1;
  if (isShortHeader && Math.max(...likeness) === 0) return above;
  const isLikeData = (row: Row): boolean => sharedColumns(row, full.slice(1)).length > 0;
  return isLikeData(best) && !isLikeData(full[0]) ? full[0] : best;
}

function refuseDataAsHeader(header: Row, below: Row[]): void {
  // Only words count, as a header of item numbers can match numeric labels below it by chance.
  const words = sharedColumns(header, below).filter((index) => /\p{L}/u.test(header.cells[index]));
  if (words.length < Math.max(2, header.cells.length / 2)) return;
  throw new InputError({
    where: header.where,
    problem: 'this table seems to have no header, as its first full row is like those below.',
    fix: 'Put a row on top that has a name for every column.',
  });
}
