import { InputError, messageOf } from '../core/errors.js';
import { LIMITS, NOT_UTF8, readHead, readLines, readText } from './files.js';

/** JSON as Python writes it: a bare NaN or Infinity is read as null. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    return JSON.parse(
      text.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity/g, (_, quoted?: string) => quoted ?? 'null'),
    );
  }
}

export function readJson(path: string): unknown {
  const text = readText(path);
  try {
    return parseJson(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const where = position ? `${path}:${text.slice(0, Number(position)).split('\n').length}` : path;
    throw new InputError({ where, problem: invalidJson(error) });
  }
}

function invalidJson(error: unknown): string {
  return `this isn't valid JSON, or is cut off (${messageOf(error).replace(/\s+/g, ' ')}).`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isTooDeep(value: unknown, levels = LIMITS.nesting): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}

export interface Skipped {
  where: string;
  reason: string;
}

export type JsonRecord = { where: string; value: unknown } | Skipped;

/** The records of JSON Lines, streamed, or of a JSON array or one indented object. A bad line spoils only itself. */
export async function* readJsonRecords(path: string): AsyncGenerator<JsonRecord> {
  if (/^\s*(\[|\{\s*[\r\n])/.test(await readHead(path))) {
    for (const [index, value] of [readJson(path)].flat().entries())
      yield { where: `${path}, record ${index + 1}`, value };
    return;
  }
  let number = 0;
  for await (const lines of readLines(path)) {
    for (const line of lines) {
      const where = `${path}:${++number}`;
      if (line === undefined) yield { where, reason: NOT_UTF8 };
      else if (!/^\s*(```\w*\s*)?$/.test(line)) yield recordOf(where, line);
    }
  }
}

function recordOf(where: string, line: string): JsonRecord {
  try {
    return { where, value: parseJson(line) };
  } catch (error) {
    return { where, reason: invalidJson(error) };
  }
}
