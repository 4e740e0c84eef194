import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/errors.js';
import { manualPage } from '../core/package.js';
import { byName } from '../core/text.js';
import { apeAnnotationFormat } from './ape/annotation-dataset.js';
import { apeFormat } from './ape/log.js';
import { CONFIG_FILE } from './ape/run-folder.js';
import { conversationsFormat } from './conversations.js';
import { readHead } from './files.js';
import { inspectFormat } from './inspect/log.js';
import type { Skipped } from './json.js';
import type { LogFormat } from './log-format.js';
import { responseTableFormat } from './response-table.js';

/** The first that recognises a file reads it. */
const FORMATS: LogFormat[] = [inspectFormat, apeAnnotationFormat, apeFormat, conversationsFormat];

const EXPECTED = `A folder is searched for APE runs, Inspect logs and conversations files; a table must be named. See ${manualPage('formats')}.`;

export interface FoundLogs {
  logs: { path: string; format: LogFormat }[];
  skipped: Skipped[];
}

/** Finds the logs among files and in folders, by their content. */
export async function findLogs(paths: readonly string[]): Promise<FoundLogs> {
  const found: FoundLogs = { logs: [], skipped: [] };
  const seen = new Set<string>();
  const isNew = (path: string): boolean => seen.size < seen.add(realpathSync(path)).size;

  const search = async (folder: string): Promise<void> => {
    const before = found.logs.length;
    const names = readdirSync(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
    for (const name of names.sort(byName)) {
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory() && isNew(path)) await search(path);
      // Only likely files are opened: closing a study's file, even after a glance, drops SQLite's locks on it.
      if (!stats?.isFile() || !/\.(jsonl?|ndjson|eval)$/i.test(name)) continue;
      const format = await formatOf(path);
      if (format && isNew(path)) found.logs.push({ path, format });
    }
    if (
      found.logs.length === before &&
      names.includes(CONFIG_FILE) &&
      !names.some((name) => seen.has(join(realpathSync(folder), name)))
    ) {
      found.skipped.push({
        where: folder,
        reason: 'this APE run has no readable conversation_log.jsonl. APE writes it only when a run ends.',
      });
    }
  };

  for (const path of paths) {
    if (!existsSync(path)) throw new InputError({ where: path, problem: 'there is no such file or folder.' });
    if (!isNew(path)) continue;
    if (!statSync(path).isDirectory()) {
      found.logs.push({ path, format: (await formatOf(path)) ?? responseTableFormat });
      continue;
    }
    const before = found.logs.length + found.skipped.length;
    await search(path);
    if (found.logs.length + found.skipped.length === before)
      found.skipped.push({ where: path, reason: 'no further log is in this folder.' });
  }
  if (found.logs.length > 0) return found;
  throw new InputError({
    problem: found.skipped
      .map(({ where, reason }) => `${where}: ${reason.replace('further ', '')}`)
      .join('\n'),
    fix: EXPECTED,
  });
}

async function formatOf(path: string): Promise<LogFormat | undefined> {
  const head = await readHead(path);
  return FORMATS.find((format) => format.recognises(head));
}
