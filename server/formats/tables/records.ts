// JSON and JSON Lines as a table: a row for each record, and a column for each key.
import { InputError } from '../../core/errors.js';
import { listed } from '../../core/text.js';
import {
  atLocations,
  isObject,
  isTooDeep,
  parseJson,
  readJsonParts,
  readJsonRecords,
  TOO_DEEP,
  type JsonRecord,
  type Skipped,
} from '../json.js';
import { excerpt, type Expects, type Row, type TableStream } from '../table.js';
import { TABLE_LIMITS, tooMany } from './limits.js';
import { recordsWithin } from './one-object.js';

type TableRecord = { where: string; value: Record<string, unknown> } | Skipped;

/** Reads the file once for its columns, which any record may add to. */
export async function openRecords(path: string, expects: Expects, lists: string[]): Promise<TableStream> {
  const records = (): AsyncIterable<TableRecord> =>
    tableRecords(lists.length > 0 ? recordsAt(path, lists) : unwrappedRecords(path, expects));
  const [keys, nested] = [new Set<string>(), new Set<string>()];
  const unread: Skipped[] = [];
  let size = 0;
  for await (const record of records()) {
    if ('reason' in record) {
      if (unread.push(record) > 1000)
        throw new InputError({ where: unread[0].where, problem: unread[0].reason });
      continue;
    }
    for (const [key, value] of Object.entries(record.value)) {
      keys.add(key);
      if (typeof value === 'object' && value !== null) nested.add(key.trim());
    }
    const fix = 'Each key of a record is a column, so give the records the same keys.';
    if (keys.size > TABLE_LIMITS.columns) throw tooMany(path, TABLE_LIMITS.columns, 'column', fix);
    if (keys.size * ++size > TABLE_LIMITS.jsonCells) throw tooMany(path, TABLE_LIMITS.jsonCells, 'cell', fix);
  }
  if (size === 0 && unread.length > 0)
    throw new InputError({ where: unread[0].where, problem: unread[0].reason });

  const columns = [...keys];
  async function* rows(): AsyncGenerator<Row> {
    for await (const record of records()) {
      if ('reason' in record) continue;
      const { where, value } = record;
      yield { where, cells: columns.map((key) => (Object.hasOwn(value, key) ? asCell(value[key]) : '')) };
    }
  }
  return {
    path,
    file: path,
    columns: columns.map((key) => key.trim()),
    size,
    rows,
    nested: [...nested],
    unread,
  };
}

export function asCell(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value).trim();
}

/** The list or object that a cell holds as JSON, or else its text. */
export function cellValue(cell: string): unknown {
  // No more brackets are parsed than a real record has: millions of them would exhaust memory.
  if (!/^[[{]/.test(cell) || cell.split(/[[{]/, 100_001).length > 100_000) return cell;
  try {
    const value = parseJson(cell);
    return isTooDeep(value) ? cell : value;
  } catch {
    return cell;
  }
}

async function* tableRecords(records: AsyncIterable<JsonRecord>): AsyncGenerator<TableRecord> {
  // Where the records are lists, the first is the header.
  let header: string[] | undefined;
  let isFirst = true;
  for await (const record of records) {
    if (isFirst && 'value' in record && Array.isArray(record.value)) header = record.value.map(asCell);
    else yield 'reason' in record ? record : checked(record.where, record.value, header);
    isFirst = false;
  }
}

function checked(where: string, value: unknown, header: string[] | undefined): TableRecord {
  if (isTooDeep(value)) return { where, reason: TOO_DEEP };
  if (isObject(value)) return { where, value };
  if (Array.isArray(value) && value.length === header?.length && new Set(header).size === header.length)
    return { where, value: Object.fromEntries(header.map((name, index) => [name, value[index]])) };
  return { where, reason: 'each record should be an object with a key for each column.' };
}

async function* unwrappedRecords(path: string, expects: Expects): AsyncGenerator<JsonRecord> {
  // The first record waits, as it may hold the whole table if it is the only one.
  let only: JsonRecord | undefined;
  let seen = 0;
  for await (const record of readJsonRecords(path)) {
    if (only) yield only;
    only = ++seen === 1 ? record : undefined;
    if (!only) yield record;
  }
  if (!only) return;
  const whole = 'value' in only && !/\.(jsonl|ndjson)$/i.test(path) ? only.value : undefined;
  yield* (isObject(whole) ? recordsWithin(path, whole, expects) : undefined) ?? [only];
}

/** The entries of these lists, in one document or in each record of the file. */
async function* recordsAt(path: string, lists: string[]): AsyncGenerator<JsonRecord> {
  const locations = lists.map((list) => `/${list.toLowerCase().replaceAll('.', '/')}/*`);
  const choose = atLocations(...locations, ...locations.map((location) => `/*${location}`));
  const met = new Set<string>();
  let isEmpty = true;

  for await (const record of readJsonParts(path, 'record', (location, isList) => {
    if (isList && location !== '' && met.size < 20)
      met.add(location.replace(/^(\/\*)?\//, '').replaceAll('/', '.'));
    const choice = choose(location.toLowerCase(), isList);
    // Objects beside the path are entered too, for a message to name the lists in them.
    return choice === 'skip' && !isList && location.split('/').length <= 3 ? 'enter' : choice;
  })) {
    isEmpty = false;
    yield record;
  }
  if (isEmpty)
    throw new InputError({
      where: path,
      problem: `there is no list of records at "${lists[0]}".`,
      fix: `Its lists are ${listed([...met].map(excerpt), 20) || 'none'}.`,
    });
}
