// What a file's format is told by: the keys of its first records, and never their values or order.
import { InputError } from '../core/errors.js';
import { readChunks, readHead } from '../core/text-file.js';
import { isZip } from './files.js';
import { JsonScanner, type Choose } from './json-scanner.js';
import { isOneDocument } from './json.js';

// A record's keys in lower case, three deep, with a star for any index in a list: "eval/task", "messages/*".
// For an archive, the names of its entries.
export type Outline = ReadonlySet<string>;

const MOST = { records: 20, depth: 3, keys: 100_000 };

/** Whether a record has a value at this dotted path, as far as its outline goes. */
export function hasColumn(outline: Outline, column: string): boolean {
  const keys = column.toLowerCase().split('.').slice(0, MOST.depth);
  return outline.has(keys.map((key) => (/^\d+$/.test(key) ? '*' : key)).join('/'));
}

/** The outlines of a file's first records, the cheapest first. A broken record gives what it has. */
export async function* readOutlines(path: string): AsyncGenerator<Outline> {
  const head = await readHead(path);
  if (isZip(head)) return yield await entryNames(path, head);
  if (!isOneDocument(head)) {
    // The last line may go on past the head.
    const lines = head.split(/[\r\n]+/).slice(0, -1);
    for (const line of lines.filter((text) => text.startsWith('{')).slice(0, MOST.records))
      yield* await outlinesIn(path, [Buffer.from(line)]);
  }
  if (isOneDocument(head) || /^\s*\{/.test(head)) yield* await outlinesIn(path, readChunks(path));
}

async function outlinesIn(
  path: string,
  chunks: Iterable<Buffer> | AsyncIterable<Buffer>,
): Promise<Outline[]> {
  const outlines: Set<string>[] = [];
  let recordLocation = '';
  const choose: Choose = (location, isList) => {
    if (outlines.length > MOST.records) return 'skip';
    if (location === '') recordLocation = isList ? '/*' : '';
    if (location === recordLocation) outlines.push(new Set());
    if (location.length <= recordLocation.length) return 'enter';
    const keys = location.slice(recordLocation.length + 1).toLowerCase();
    const outline = outlines[outlines.length - 1];
    if (outline.size < MOST.keys) outline.add(keys);
    return keys.split('/').length < MOST.depth ? 'enter' : 'skip';
  };
  const scanner = new JsonScanner(path, choose);
  try {
    for await (const chunk of chunks) {
      Array.from(scanner.scan(chunk));
      if (outlines.length > MOST.records) break;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return outlines.slice(0, MOST.records);
}

async function entryNames(path: string, head: string): Promise<Outline> {
  const { Archive } = await import('./zip.js');
  try {
    const archive = await Archive.open(path);
    archive.close();
    return new Set(archive.names);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A cut archive has no list of its entries, but the first one's name stands at its start.
    return new Set(head.slice(0, 200).match(/[\w/-]+\.json/g));
  }
}
