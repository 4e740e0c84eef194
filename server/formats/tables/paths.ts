// Dotted paths, which name a value inside a cell as if it were a column: response.output, choices.0.text.
import { remembered } from '../../core/collections.js';
import { isObject } from '../json.js';
import { columnIndex, columnKey, type Columns, type Row, type TableStream } from '../table.js';
import { asCell, cellValue } from './records.js';

interface Path {
  column: number;
  steps: string[];
}

/** A column's own name may hold dots, so the longest one that fits is taken. */
function findPath(table: Columns, name: string): Path | undefined {
  const parts = name.split('.');
  for (let length = parts.length; length > 0; length--) {
    const column = columnIndex(table, parts.slice(0, length).join('.'));
    if (column >= 0) return { column, steps: parts.slice(length) };
  }
  return undefined;
}

function valueAt(cells: string[], { column, steps }: Path): unknown {
  return steps.reduce(stepInto, cellValue(cells[column]));
}

/** In a list, a number picks one entry, and a key gives the list of each entry's value. */
export function stepInto(value: unknown, step: string): unknown {
  if (Array.isArray(value)) {
    if (/^-?\d+$/.test(step)) return value.at(Number(step));
    const values = value.map((entry) => stepInto(entry, step));
    return values.some((inner) => inner !== undefined) ? values : undefined;
  }
  if (!isObject(value)) return undefined;
  if (Object.hasOwn(value, step)) return value[step];
  return Object.entries(value).find(([key]) => columnKey(key) === columnKey(step))?.[1];
}

/** Adds a column for each of these names that is a path to something in some row. */
export async function withPaths(table: TableStream, names: readonly string[]): Promise<TableStream> {
  const added = new Map<string, Path>();
  for (const name of names) {
    const path = findPath(table, name);
    if (!path || path.steps.length === 0) continue;
    for await (const { cells } of table.rows()) {
      if (valueAt(cells, path) === undefined) continue;
      added.set(name, path);
      break;
    }
  }
  const paths = [...added.values()];
  return withColumns(table, [...added.keys()], (cells) => paths.map((path) => valueAt(cells, path)));
}

/** Adds columns whose values are worked out from each row. */
export function withColumns(
  table: TableStream,
  names: string[],
  valuesOf: (cells: string[]) => unknown[],
): TableStream {
  if (names.length === 0) return table;
  async function* rows(): AsyncGenerator<Row> {
    for await (const { where, cells } of table.rows())
      yield { where, cells: [...cells, ...valuesOf(cells).map(asCell)] };
  }
  return { ...table, columns: [...table.columns, ...names], rows };
}

/** Gives the value at a dotted path in one row, and for an empty path the whole row. */
export type Lookup = (path: string) => unknown;

export function lookUpIn(table: Columns): (cells: string[]) => Lookup {
  const pathTo = remembered((name: string) => findPath(table, name));
  return (cells) => (name) => {
    if (name === '') return Object.fromEntries(table.columns.map((column, at) => [column, cells[at]]));
    const path = pathTo(name);
    return path && valueAt(cells, path);
  };
}

/** The paths to the plain values within a value, for a message to offer. */
export function leaves(name: string, value: unknown): { name: string; text: string }[] {
  if (typeof value !== 'object' || value === null) return [{ name, text: asCell(value) }];
  return Object.entries(value)
    .slice(0, Array.isArray(value) ? 2 : 40)
    .flatMap(([key, inner]) => leaves(`${name}.${key}`, inner));
}
