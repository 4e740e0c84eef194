import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { InputError } from '../core/errors.js';

const MB = 1024 * 1024;

/** Far above real use. Past one of them a file is refused, rather than left to exhaust memory. */
export const LIMITS = {
  lineBytes: 32 * MB,
  /** For files that are read whole: tables, topics, and JSON that isn't one value a line. */
  wholeFileBytes: 256 * MB,
  /** An archive's entry, unpacked, and one sample of an Inspect log. */
  entryBytes: 128 * MB,
  messageCharacters: 2_000_000,
  nesting: 64,
};

export const NOT_UTF8 = 'this isn’t UTF-8 text. Save it again as UTF-8 ("CSV UTF-8" in Excel).';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Undefined for bytes that aren't UTF-8: guessing would garble names and topics without a word. */
function decode(bytes: Uint8Array): string | undefined {
  try {
    return utf8.decode(bytes);
  } catch {
    return undefined;
  }
}

export function tooLarge(where: string, what: string, limit: number): InputError {
  return new InputError({ where, problem: `${what} is larger than the limit of ${limit / MB} MB.` });
}

/** The size of a file, or an error if there is none. */
export function requireFile(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return stats.size;
  throw new InputError({ where: path, problem: stats ? 'this is not a file.' : 'there is no such file.' });
}

function readBytes(path: string): Buffer {
  if (requireFile(path) > LIMITS.wholeFileBytes) throw tooLarge(path, 'this file', LIMITS.wholeFileBytes);
  return readFileSync(path);
}

export function readText(path: string): string {
  const text = decode(readBytes(path));
  if (text === undefined) throw new InputError({ where: path, problem: NOT_UTF8 });
  return text;
}

/** A file's lines, some at a time, each decoded alone so that one bad line spoils no other. */
export async function* readLines(path: string): AsyncGenerator<(string | undefined)[]> {
  let pending: Buffer[] = [];
  let [pendingBytes, lineCount] = [0, 0];
  // JSON can't hold a bare carriage return, so one is always a line end.
  const linesOf = (bytes: Buffer): (string | undefined)[] => {
    const text = decode(bytes);
    return text?.includes('\r') ? text.replace(/\r$/, '').split('\r') : [text];
  };
  for await (const chunk of createReadStream(path, { highWaterMark: MB }) as AsyncIterable<Buffer>) {
    const lines: (string | undefined)[] = [];
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
      const tail = chunk.subarray(start, end);
      for (const line of linesOf(pending.length > 0 ? Buffer.concat([...pending, tail]) : tail))
        lines.push(line);
      [pending, pendingBytes] = [[], 0];
    }
    pending.push(chunk.subarray(start));
    pendingBytes += chunk.length - start;
    lineCount += lines.length;
    yield lines;
    if (pendingBytes > LIMITS.lineBytes)
      throw tooLarge(`${path}:${lineCount + 1}`, 'this line', LIMITS.lineBytes);
  }
  if (pendingBytes > 0) yield linesOf(Buffer.concat(pending));
}

/** The start of a file as text, for telling its format. */
export async function readHead(path: string): Promise<string> {
  const chunks = (await createReadStream(path, { end: 256 * 1024 }).toArray()) as Buffer[];
  return new TextDecoder().decode(Buffer.concat(chunks));
}

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: MB })) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** A prompt, the same whichever editor saved it. */
export function readPrompt(path: string): string {
  const text = readText(path).replace(/\r\n?/g, '\n').trim();
  if (text === '') throw new InputError({ where: path, problem: 'this prompt is empty.' });
  return text;
}

export function isZip(head: string): boolean {
  return head.startsWith('PK\x03\x04');
}
