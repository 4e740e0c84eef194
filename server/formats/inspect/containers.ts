// The two ways in which Inspect AI stores a log. Both give its header first, and then one sample at a time.
import { createReadStream } from 'node:fs';
import { JSONParser } from '@streamparser/json';
import { InputError, messageOf } from '../../core/errors.js';
import { byName } from '../../core/text.js';
import { LIMITS, tooLarge } from '../files.js';
import { parseJson, type JsonRecord } from '../json.js';
import { Archive } from '../zip.js';

export async function* readArchive(path: string): AsyncGenerator<JsonRecord> {
  const archive = await Archive.open(path);
  const recordOf = async (name: string): Promise<JsonRecord> => {
    const where = `${path}, ${name}`;
    try {
      return { where, value: parseJson(new TextDecoder().decode(await archive.read(name))) };
    } catch (error) {
      return {
        where,
        reason:
          error instanceof InputError ? error.explanation : `this isn't valid JSON (${messageOf(error)}).`,
      };
    }
  };
  try {
    // A run that hasn't ended has only its journal.
    yield await recordOf(archive.names.includes('header.json') ? 'header.json' : '_journal/start.json');
    for (const name of archive.names.filter((entry) => /^samples\/.+\.json$/.test(entry)).sort(byName))
      yield await recordOf(name);
  } finally {
    archive.close();
  }
}

export async function* readJsonLog(path: string): AsyncGenerator<JsonRecord> {
  const parser = new JSONParser({ paths: ['$.status', '$.eval', '$.samples.*'], keepStack: false });
  const header: Record<string, unknown> = {};
  const ready: JsonRecord[] = [];
  let [samples, sinceLast] = [0, 0];
  parser.onValue = ({ key, value }) => {
    sinceLast = 0;
    if (typeof key === 'string') header[key] = value;
    else
      ready.push(...(samples === 0 ? [{ where: path, value: header }] : []), {
        where: `${path}, sample ${++samples}`,
        value,
      });
  };
  const withoutNaN = nullForNaN();
  try {
    for await (const chunk of createReadStream(path, { encoding: 'utf8' }) as AsyncIterable<string>) {
      sinceLast += chunk.length;
      if (sinceLast > LIMITS.entryBytes)
        throw tooLarge(`${path}, sample ${samples + 1}`, 'this sample', LIMITS.entryBytes);
      parser.write(withoutNaN(chunk));
      yield* ready.splice(0);
    }
    if (!parser.isEnded) parser.end();
    if (samples === 0) yield { where: path, value: header };
  } catch (error) {
    yield* ready;
    if (error instanceof InputError) throw error;
    yield {
      where: `${path}, after sample ${samples}`,
      reason: `this isn't valid JSON, or is cut off (${messageOf(error).slice(0, 100)}).`,
    };
  }
}

/** Turns Python's bare NaN and Infinity into null, in text that arrives in pieces. */
function nullForNaN(): (piece: string) => string {
  let [carried, inString] = ['', false];
  return (piece) => {
    // What may be the start of an escape or of such a word waits for the next piece.
    const whole = carried + piece;
    let end = whole.length;
    while (end > 0 && whole.length - end < 1000 && /[\\A-Za-z-]/.test(whole[end - 1])) end--;
    carried = whole.slice(end);
    return whole.slice(0, end).replace(/\\[^]|"|NaN|-?Infinity/g, (token) => {
      if (token === '"') inString = !inString;
      return token === '"' || inString ? token : 'null';
    });
  };
}
