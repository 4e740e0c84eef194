// Where the bytes of users' files become text.
import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { remembered } from './collections.js';
import { InputError, UsageError } from './errors.js';

export const MB = 1024 * 1024;
/** For the files that are read whole: tasks, prompts and settings. */
const WHOLE_FILE_BYTES = MB;
const UTF8 = 'utf-8';

export const NOT_UTF8 =
  'this isn’t UTF-8 text. Save it again as UTF-8 ("CSV UTF-8" in Excel), or in a terminal name its encoding, as in --encoding windows-1252.';

let otherEncoding: string | undefined;

/** Sets the encoding for files that are not valid UTF-8. Valid UTF-8 is still read as such, so it can't be garbled. */
export function useEncoding(name: string): void {
  otherEncoding = normalizeEncoding(name) ?? undefined;
  if (otherEncoding === undefined || otherEncoding === 'replacement')
    throw new UsageError({
      problem: `There is no encoding "${name}".`,
      fix: 'Some are windows-1252, windows-1251, macintosh, utf-16le, shift_jis and gbk.',
    });
}

function* piecesOf(path: string, size: number): Generator<Buffer> {
  const [file, piece] = [openSync(path, 'r'), Buffer.alloc(size)];
  try {
    for (let read = readSync(file, piece); read > 0; read = readSync(file, piece))
      yield piece.subarray(0, read);
  } finally {
    closeSync(file);
  }
}

const isUtf8 = remembered((path: string): boolean => {
  const decoder = new TextDecoder(UTF8, { fatal: true });
  try {
    for (const piece of piecesOf(path, MB))
      if (decoder.decode(piece, { stream: true }).includes('\0')) return false;
    return decoder.decode() === '';
  } catch {
    return false;
  }
});

function encodingOf(path: string): string {
  const [start = Buffer.alloc(0)] = piecesOf(path, 3);
  return getBOMEncoding(start) ?? (otherEncoding === undefined || isUtf8(path) ? UTF8 : otherEncoding);
}

/** Decodes a file one piece at a time. Call the result with no bytes at the end of the file. */
function decoderFor(path: string): (bytes?: Uint8Array) => string {
  const encoding = encodingOf(path);
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new InputError({
        where: path,
        problem: encoding === UTF8 ? NOT_UTF8 : `this isn’t ${encoding} text.`,
      });
    }
  };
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

export function readText(path: string): string {
  if (requireFile(path) > WHOLE_FILE_BYTES) throw tooLarge(path, 'this file', WHOLE_FILE_BYTES);
  const decode = decoderFor(path);
  const text = decode(readFileSync(path)) + decode();
  if (text.includes('\0')) throw new InputError({ where: path, problem: NOT_UTF8 });
  return text;
}

export async function* readTextPieces(path: string): AsyncGenerator<string> {
  const decode = decoderFor(path);
  for await (const bytes of createReadStream(path)) yield decode(bytes);
  yield decode();
}

/** A file as UTF-8. One that is so already goes unchecked, so that a bad byte spoils only its own record. */
export async function* readChunks(path: string): AsyncGenerator<Buffer> {
  if (encodingOf(path) === UTF8) yield* createReadStream(path, { highWaterMark: MB / 4 });
  else for await (const text of readTextPieces(path)) yield Buffer.from(text);
}

/** The start of a file, for telling its format. It may be no text at all. */
export async function readHead(path: string): Promise<string> {
  return new TextDecoder(encodingOf(path)).decode(await buffer(createReadStream(path, { end: MB / 4 })));
}
