import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { InputError } from '../core/errors.js';
import { readText, MB, NOT_UTF8, readChunks, tooLarge } from '../core/text-file.js';

/** Far above real use. Past one of them a file is refused, rather than left to exhaust memory. */
export const LIMITS = {
  lineBytes: 32 * MB,

  /** An archive's entry, unpacked, and one record of a JSON document. */
  entryBytes: 128 * MB,
  /** With its metadata and verdicts. */
  conversationBytes: 48 * MB,
  messageCharacters: 2_000_000,
  /** The text that one sample's attachments may stand for, however often each is referred to. */
  attachedCharacters: 30_000_000,
  /** A conversation's messages, or any other of its lists. */
  listEntries: 100_000,
  /** In one JSON record. */
  values: 3_000_000,
  /** In one JSON object. */
  keys: 500_000,
  nesting: 64,
};

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Undefined for bytes that aren't UTF-8: guessing would garble names and topics without a word. */
export function decode(bytes: Uint8Array): string | undefined {
  try {
    return utf8.decode(bytes);
  } catch {
    return undefined;
  }
}

/** A line, or why it can't be read. */
type Line = string | { reason: string };

/** A file's lines, some at a time, each decoded alone so that one bad line spoils no other. */
export async function* readLines(path: string): AsyncGenerator<Line[]> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  const endLine = (tail: Buffer): Line[] => {
    const [pieces, size] = [pending, pendingBytes + tail.length];
    [pending, pendingBytes] = [[], 0];
    if (size > LIMITS.lineBytes)
      return [{ reason: tooLarge(path, 'this line', LIMITS.lineBytes).explanation.problem }];
    const text = decode(pieces.length > 0 ? Buffer.concat([...pieces, tail]) : tail);
    if (text === undefined) return [{ reason: NOT_UTF8 }];
    // JSON can't hold a bare carriage return, so one is always a line end.
    return text.includes('\r') ? text.replace(/\r$/, '').split('\r') : [text];
  };
  for await (const chunk of readChunks(path)) {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
      for (const line of endLine(chunk.subarray(start, end))) lines.push(line);
    }
    pendingBytes += chunk.length - start;
    if (pendingBytes > LIMITS.lineBytes) pending = [];
    else pending.push(chunk.subarray(start));
    yield lines;
  }
  if (pendingBytes > 0) yield endLine(Buffer.alloc(0));
}

export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  // One buffer for the whole file: a stream's fresh ones cost as much as the hashing.
  const buffer = Buffer.allocUnsafe(MB);
  const file = await open(path);
  try {
    for (let read = await file.read(buffer); read.bytesRead > 0; read = await file.read(buffer))
      hash.update(buffer.subarray(0, read.bytesRead));
  } finally {
    await file.close();
  }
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

/** Kinds of file that are neither logs nor tables, known by their first bytes as decoded into text. */
const OTHER_KINDS: [start: RegExp, kind: string][] = [
  [/^%PDF-/, 'a PDF'],
  [/^SQLite format 3/, 'an SQLite database, such as a study'],
  [/^.PNG/, 'an image'],
  [/^ARROW1/, 'an Arrow file'],
];

/** Refuses by name a file that is neither a log nor a table. */
export function refuseOtherKind(path: string, head: string): void {
  const named = OTHER_KINDS.find(([start]) => start.test(head))?.[1];
  const byBytes =
    (head.startsWith('\x1f\uFFFD\x08') && 'a gzip archive. Unpack it first') ||
    (head.startsWith('\uFFFD\uFFFD\x11') && 'an old Office file. Save it as .xlsx or CSV');
  if (named) throw new InputError({ where: path, problem: `this is ${named}, and no log or table.` });
  if (byBytes) throw new InputError({ where: path, problem: `this is ${byBytes}.` });
  // UTF-16 with no byte-order mark passes for UTF-8 in which every other character is null.
  if (head.slice(0, 8).split('\0').length > 4) throw new InputError({ where: path, problem: NOT_UTF8 });
}
