// The ways in which a JSON file's one object holds a whole table.
import { unique } from '../../core/collections.js';
import { isObject } from '../json.js';
import type { Expects } from '../table.js';

/** Columns made up for an object keyed by item or person: one for each key, and one for a value that is no record. */
export const KEY_COLUMN = '(key)';
export const VALUE_COLUMN = '(value)';

/** Keys under which the object may hold its list of records. */
const WRAPPERS = ['data', 'rows', 'records', 'items', 'examples', 'instances', 'results'];

interface Found {
  where: string;
  value: unknown;
}

const isListOfRecords = (value: unknown): value is unknown[] => Array.isArray(value) && value.some(isObject);
const isPlain = (value: unknown): boolean => typeof value !== 'object' || value === null;

/** The records in an object, or undefined if it is itself one record. */
export function recordsWithin(
  path: string,
  whole: Record<string, unknown>,
  expects: Expects,
): Found[] | undefined {
  const numbered = (records: unknown[]): Found[] =>
    records.map((value, index) => ({ where: `${path}, record ${index + 1}`, value }));
  const underKey = (key: string, value: unknown): Found => ({
    where: `${path}, key "${key.slice(0, 60)}"`,
    value: { [KEY_COLUMN]: key, ...(isObject(value) ? value : { [VALUE_COLUMN]: value }) },
  });
  const [keys, values] = [Object.keys(whole), Object.values(whole)];

  // pandas' "split" form: the header, and each row as a list.
  if (Array.isArray(whole.columns) && Array.isArray(whole.data) && whole.data.every(Array.isArray))
    return [{ where: `${path}, columns`, value: whole.columns }, ...numbered(whole.data)];
  if (values.length > 1 && values.every(isListOfRecords))
    return values.flatMap((list, at) =>
      list.map((value, index) => ({
        where: `${underKey(keys[at], value).where}, record ${index + 1}`,
        value: underKey(keys[at], value).value,
      })),
    );
  const wrapped = WRAPPERS.map((key) => whole[key]).find(isListOfRecords);
  if (wrapped) return numbered(wrapped);
  const lists = values.filter(isListOfRecords);
  if (lists.length === 1 && !keys.some(expects)) return numbered(lists[0]);

  if (values.every(isObject) || values.every(Array.isArray)) {
    const rows = byColumn(whole, expects) ?? Object.entries(whole);
    return rows.map(([key, value]) => underKey(key, value));
  }
  const areNumbered = keys.length > 2 && unique(keys.map((key) => key.replace(/\d+/g, ''))).length === 1;
  if (values.every(isPlain) && (areNumbered || !keys.some(expects)))
    return keys.map((key) => underKey(key, whole[key]));
  return undefined;
}

/** The rows of an object whose keys are the names of columns, as pandas and R write one. */
function byColumn(whole: Record<string, unknown>, expects: Expects): [string, unknown][] | undefined {
  const columns = Object.keys(whole);
  if (!columns.some(expects)) return undefined;
  const rows = new Map<string, [string, unknown][]>();
  for (const [column, cells] of Object.entries(whole)) {
    for (const [key, cell] of isObject(cells) || Array.isArray(cells) ? Object.entries(cells) : []) {
      const row = rows.get(key) ?? [];
      row.push([column, cell]);
      rows.set(key, row);
    }
  }
  // Items can be named like columns too: r1, r2, r3.
  const areItems = columns.every(expects) && columns.length > Math.max(rows.size, 3);
  if (areItems || [...rows.keys()].some(expects)) return undefined;
  return [...rows].map(([key, cells]) => [key, Object.fromEntries(cells)]);
}
