// The two ways in which Inspect AI stores a log. Both give its header first, and then one sample at a time.
import { InputError } from '../../core/errors.js';
import { byName } from '../../core/text.js';
import { atLocations, parseRecord, readJsonParts, type JsonRecord } from '../json.js';
import { Archive } from '../zip.js';

export async function* readArchive(path: string): AsyncGenerator<JsonRecord> {
  const archive = await Archive.open(path);
  const readEntry = async (name: string): Promise<JsonRecord> => {
    const where = `${path}, ${name}`;
    try {
      return parseRecord(where, new TextDecoder().decode(await archive.read(name)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { where, reason: error.explanation.problem };
    }
  };
  try {
    // A run that hasn't ended has only its journal.
    yield await readEntry(archive.names.includes('header.json') ? 'header.json' : '_journal/start.json');
    for (const name of archive.names.filter((entry) => /^samples\/.+\.json$/.test(entry)).sort(byName))
      yield await readEntry(name);
  } finally {
    archive.close();
  }
}

export async function* readJsonLog(path: string): AsyncGenerator<JsonRecord> {
  yield await readJsonHeader(path);
  yield* readJsonParts(path, 'sample', atLocations('/samples/*'));
}

/** A pass of its own, as the header's keys may come after the samples. */
async function readJsonHeader(path: string): Promise<JsonRecord> {
  const header: Record<string, unknown> = {};
  try {
    for await (const part of readJsonParts(path, 'header', atLocations('/status', '/eval'))) {
      if ('reason' in part) return { where: part.where, reason: part.reason };
      header[part.location.slice(1)] = part.value;
      if ('status' in header && 'eval' in header) break;
    }
  } catch (error) {
    // The samples before a fault can still be read, and the pass that reads them reports the fault.
    if (!('eval' in header)) throw error;
  }
  return { where: path, value: header };
}
