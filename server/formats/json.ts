import type { z } from 'zod';
import { errorMessage, InputError } from '../core/errors.js';
import { firstIssue } from '../core/schema.js';
import { readText, NOT_UTF8, readChunks, readHead, tooLarge } from '../core/text-file.js';
import { count } from '../core/text.js';
import { decode, LIMITS, readLines } from './files.js';
import { JsonScanner, type Choose } from './json-scanner.js';

/** JSON as Python writes it: a bare NaN or Infinity is read as null. */
export function parseJson(text: string): unknown {
  checkValueCounts(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    return JSON.parse(
      text.replace(/("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/g, (_, quoted?: string) => quoted ?? 'null'),
    );
  }
}

/** Two characters of JSON can take sixty bytes once parsed, so the size of the text is no guide. */
function checkValueCounts(text: string): void {
  if (text.length <= LIMITS.values) return;
  const refuse = (excess: string): never => {
    throw new InputError({ problem: `this record holds more than the limit of ${excess}.` });
  };
  const outerKeys: number[] = [];
  let [values, keys, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (character === '\\') at++;
    if (inString) continue;
    if (character === ',' || character === '[' || character === '{') values++;
    if (character === ':') keys++;
    else if (character === '}') keys = outerKeys.pop() ?? 0;
    else if (character === '{') {
      outerKeys.push(keys);
      keys = 0;
    }
    if (values > LIMITS.values) refuse(`${count(LIMITS.values, 'value')}, nested or side by side`);
    if (keys > LIMITS.keys) refuse(`${count(LIMITS.keys, 'key')} in one object`);
  }
}

export function readJson(path: string): unknown {
  const record = parseRecord(path, readText(path), { path, line: 1 });
  if ('reason' in record) throw new InputError({ where: record.where, problem: record.reason });
  return record.value;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isTooDeep(value: unknown, levels = LIMITS.nesting): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}

export const TOO_DEEP = `this record is nested more than ${LIMITS.nesting} levels deep.`;

export interface Skipped<Reason = string> {
  where: string;
  reason: Reason;
}

export type JsonRecord = { where: string; value: unknown } | Skipped;

const LONGEST_TITLE = 500;

/** Whether a file that starts like this is a list or an indented object, and not one value a line. */
export function isOneDocument(head: string): boolean {
  const start = Math.max(0, head.search(/[[{]/));
  const above = head.slice(0, start).trim();
  const document = head.slice(start);
  if (/^(```\w*)?$/.test(above)) return /^(\[|\{\s*[\r\n])/.test(document);
  // Below a title, only a bracket on a line of its own is sure to open a JSON document.
  return above.length < LONGEST_TITLE && /[\r\n]/.test(head[start - 1]) && /^[[{] *[\r\n]/.test(document);
}

/** The records of JSON Lines, of a JSON array or one indented object, streamed. A bad one spoils only itself. */
export async function* readJsonRecords(path: string): AsyncGenerator<JsonRecord> {
  if (isOneDocument(await readHead(path))) {
    return yield* readJsonParts(path, 'record', (location, isList) =>
      location === '' && isList ? 'enter' : 'take',
    );
  }
  let number = 0;
  for await (const lines of readLines(path)) {
    for (const line of lines) {
      const where = `${path}:${++number}`;
      if (typeof line !== 'string') yield { where, reason: line.reason };
      else if (!/^\s*(```\w*\s*)?$/.test(line)) yield parseRecord(where, line);
    }
  }
}

/** The chosen values of a JSON document of any size, each named by a noun and its number. */
export async function* readJsonParts(
  path: string,
  noun: string,
  choose: Choose,
): AsyncGenerator<JsonRecord & { location: string }> {
  const scanner = new JsonScanner(path, choose);
  let number = 0;
  for await (const chunk of readChunks(path)) {
    for (const { location, line, bytes } of scanner.scan(chunk)) {
      const where = `${path}, ${noun} ${++number}`;
      const text = bytes && decode(bytes);
      if (text !== undefined) yield { location, ...parseRecord(where, text, { path, line }) };
      else if (bytes) yield { location, where, reason: NOT_UTF8 };
      else
        yield {
          location,
          where,
          reason: tooLarge(where, `this ${noun}`, LIMITS.entryBytes).explanation.problem,
        };
    }
  }
  scanner.end();
}

/** Takes the values at these locations, and enters whatever leads to them. */
export function atLocations(...locations: string[]): Choose {
  return (location) => {
    if (locations.includes(location)) return 'take';
    return locations.some((wanted) => wanted.startsWith(`${location}/`)) ? 'enter' : 'skip';
  };
}

/** For text of several lines, `start` lets a fault be named by its line. */
export function parseRecord(where: string, text: string, start?: { path: string; line: number }): JsonRecord {
  try {
    return { where, value: parseJson(text) };
  } catch (error) {
    if (error instanceof InputError) return { where, reason: error.explanation.problem };
    const reason = `this isn't valid JSON, or is cut off (${errorMessage(error).replace(/\s+/g, ' ').slice(0, 200)}).`;
    if (!start) return { where, reason };
    const position = Number(/position (\d+)/.exec(errorMessage(error))?.[1] ?? 0);
    return { where: `${start.path}:${start.line + text.slice(0, position).split('\n').length - 1}`, reason };
  }
}

/** Each record in the schema's shape, or why it is not. */
export async function* readChecked<Value>(
  records: AsyncIterable<JsonRecord>,
  schema: z.ZodType<Value>,
): AsyncGenerator<{ where: string; value: Value } | Skipped> {
  for await (const record of records) {
    const { where } = record;
    if ('reason' in record || isTooDeep(record.value)) {
      yield { where, reason: 'reason' in record ? record.reason : TOO_DEEP };
      continue;
    }
    const parsed = schema.safeParse(record.value);
    yield parsed.success ? { where, value: parsed.data } : { where, reason: firstIssue(parsed.error) };
  }
}

/** For a first pass over a file: gives the readable records up to any fault, and leaves the second pass to report it. */
export async function* readableOnly<Value>(
  records: AsyncIterable<{ where: string; value: Value } | Skipped>,
): AsyncGenerator<Value> {
  try {
    for await (const record of records) if ('value' in record) yield record.value;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}
