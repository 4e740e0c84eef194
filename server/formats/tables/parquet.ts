// Parquet, a row group at a time.
import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type FileMetaData,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { mapValues, present, sumBy } from '../../core/collections.js';
import { errorMessage, InputError } from '../../core/errors.js';
import { LIMITS } from '../files.js';
import { isObject } from '../json.js';
import type { Row, TableStream } from '../table.js';
import { TABLE_LIMITS, tooMany } from './limits.js';
import { asCell } from './records.js';

/** A large row group is read in parts of about this many cells. */
const CELLS_AT_ONCE = 1_000_000;
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

type Span = { rowStart: number; rowEnd: number };

/** One row group can hold a whole file's text, so long texts stay bytes, outside the heap, until their row is due. */
const keepLongAsBytes = (bytes?: Uint8Array): unknown =>
  bytes && bytes.length < 64 ? utf8.decode(bytes) : bytes;

export async function openParquet(path: string): Promise<TableStream> {
  const attempt = async <Value>(read: () => Promise<Value>): Promise<Value> =>
    read().catch((error: unknown) => {
      if (error instanceof InputError) throw error;
      const problem = `this Parquet file is damaged or cut off (${errorMessage(error).slice(0, 200)}).`;
      throw new InputError({ where: path, problem });
    });
  const file = await asyncBufferFromFile(path);
  const { metadata, fields, spans } = await attempt(async () => {
    const read = await parquetMetadataAsync(file);
    return { metadata: read, fields: parquetSchema(read).children, spans: spansOf(path, read) };
  });
  if (fields.length > TABLE_LIMITS.columns) throw tooMany(path, TABLE_LIMITS.columns, 'column');
  const columns = fields.map(({ element }) => element.name);

  // The top of a table is looked at several times before it is read through.
  let latest: { span: Span; records: Record<string, unknown>[] } | undefined;
  const recordsIn = async (span: Span): Promise<Record<string, unknown>[]> => {
    if (latest?.span === span) return latest.records;
    latest = undefined;
    const parsers = { stringFromBytes: keepLongAsBytes };
    const records = await attempt(() =>
      parquetReadObjects({ file, metadata, compressors, parsers, ...span }),
    );
    latest = { span, records };
    return records;
  };

  async function* rows(): AsyncGenerator<Row> {
    for (const span of spans)
      for (const [index, record] of (await recordsIn(span)).entries())
        yield {
          where: `${path}, row ${span.rowStart + index + 1}`,
          cells: columns.map((name) => asCell(asJson(record[name]))),
        };
  }

  const nested = fields.flatMap(({ element, children }) => (children.length > 0 ? element.name : []));
  return { path, file: path, columns, size: spans.at(-1)?.rowEnd ?? 0, rows, nested, unread: [] };
}

function spansOf(path: string, { row_groups: groups }: FileMetaData): Span[] {
  const spans: Span[] = [];
  const fix = 'That is for one row group. Write the file with a smaller row_group_size.';
  for (const { columns, num_rows } of groups) {
    const chunks = present(columns.map(({ meta_data }) => meta_data));
    const inLists = chunks.filter(({ path_in_schema }) => path_in_schema.length > 1);
    const size = Number(num_rows);
    if (sumBy(chunks, (chunk) => Number(chunk.total_uncompressed_size)) > TABLE_LIMITS.rowGroupBytes)
      throw tooMany(path, TABLE_LIMITS.rowGroupBytes, 'byte', fix);
    if (sumBy(inLists, (chunk) => Number(chunk.num_values)) > LIMITS.values)
      throw tooMany(path, LIMITS.values, 'nested value', fix);
    if (size * Math.max(1, chunks.length) > TABLE_LIMITS.jsonCells)
      throw tooMany(path, TABLE_LIMITS.jsonCells, 'cell', fix);

    const start = spans.at(-1)?.rowEnd ?? 0;
    const step = Math.ceil(CELLS_AT_ONCE / Math.max(4, chunks.length));
    for (let at = 0; at < size; at += step)
      spans.push({ rowStart: start + at, rowEnd: start + Math.min(size, at + step) });
  }
  return spans;
}

function asJson(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Uint8Array) return utf8.decode(value);
  if (value instanceof Date) return value.toJSON();
  if (Array.isArray(value)) return value.map(asJson);
  return isObject(value) ? mapValues(value, asJson) : value;
}
