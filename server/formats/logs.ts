import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { mapValues, unique } from '../core/collections.js';
import { LOG_IN_A_FOLDER } from '../core/defaults.js';
import { InputError, UsageError } from '../core/errors.js';
import { manualPage } from '../core/package.js';
import type { TerminalRemark } from '../core/remark.js';
import { byName, findName, listed } from '../core/text.js';
import { apeAnnotationFormat } from './ape/annotation-dataset.js';
import { apeFormat } from './ape/ape-log.js';
import { CONFIG_FILE } from './ape/run-folder.js';
import { conversationsFormat } from './own-format.js';
import { essayProbeFormat } from './essay-probe.js';
import { inspectFormat } from './inspect/inspect-log.js';
import type { Skipped } from './json.js';
import type { LogFormat, ReadOptions } from './log-format.js';
import { openAiEvalsFormat } from './openai-evals.js';
import { hasColumn, readOutlines } from './outline.js';
import { promptfooFormat } from './promptfoo.js';
import { PRESETS } from './responses/presets.js';
import { presetFormat, responseTableFormat } from './responses/read.js';
import { namedTexts } from './responses/roles.js';
import { shareGptFormat } from './sharegpt.js';
import { tracesFormat } from './traces/trace-log.js';

/** By their names for `--format`. The order decides nothing. */
const FORMATS: Record<string, LogFormat> = {
  ape: apeFormat,
  'ape-dataset': apeAnnotationFormat,
  conversations: conversationsFormat,
  'essay-probe': essayProbeFormat,
  inspect: inspectFormat,
  'openai-evals': openAiEvalsFormat,
  otlp: tracesFormat,
  promptfoo: promptfooFormat,
  sharegpt: shareGptFormat,
  ...mapValues(PRESETS, presetFormat),
  table: responseTableFormat,
};

export interface FoundLogs {
  logs: { path: string; format: LogFormat }[];
  skipped: Skipped<TerminalRemark>[];
  notices: string[];
}

interface FindOptions extends Pick<ReadOptions, 'columns' | 'rows'> {
  /** The format to use for every file that is named, and for the files in a folder that it recognises. */
  format?: string;
}

/** Finds the logs among files and in folders, by their structure. */
export async function findLogs(
  paths: readonly string[],
  { format, columns = [], rows }: FindOptions = {},
): Promise<FoundLogs> {
  const named = format === undefined ? undefined : requireFormat(format);
  const found: FoundLogs = { logs: [], skipped: [], notices: [] };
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
      if (!stats?.isFile() || !LOG_IN_A_FOLDER.test(name)) continue;
      const fitting = await fittingFormats(path, named ? [named] : Object.keys(FORMATS));
      if (fitting.length === 0 || !isNew(path)) continue;
      if (fitting.length === 1) found.logs.push({ path, format: FORMATS[fitting[0]] });
      else found.skipped.push({ where: path, reason: ambiguity(fitting) });
    }
    if (
      found.logs.length === before &&
      names.includes(CONFIG_FILE) &&
      !names.some((name) => seen.has(join(realpathSync(folder), name)))
    ) {
      found.skipped.push({
        where: folder,
        reason: {
          text: 'this APE run has no readable conversation_log.jsonl. APE writes it only when a run ends.',
        },
      });
    }
  };

  for (const path of paths) {
    if (!existsSync(path)) throw new InputError({ where: path, problem: 'there is no such file or folder.' });
    if (!isNew(path)) continue;
    if (!statSync(path).isDirectory()) {
      const asked = named ?? (rows === undefined ? undefined : 'table');
      const fitting = asked ? [asked] : await fittingFormats(path, Object.keys(FORMATS), columns);
      if (fitting.length > 1) {
        const { text, terminal } = ambiguity(fitting);
        throw new InputError({ where: path, problem: text, fix: { terminal } });
      }
      found.logs.push({ path, format: FORMATS[fitting.at(0) ?? 'table'] });
      continue;
    }
    const before = found.logs.length + found.skipped.length;
    await search(path);
    if (found.logs.length + found.skipped.length === before) {
      const text = `no ${found.logs.length > 0 ? 'further ' : ''}log is in this folder.`;
      found.skipped.push({ where: path, reason: { text } });
    }
  }
  if (columns.length > 0 && !found.logs.some((log) => log.format.isTable))
    found.notices.push(
      '--columns was not used, as no file was read as a table. --format table reads one so.',
    );
  if (found.logs.length > 0) return found;
  throw noLogs(found.skipped);
}

function noLogs(skipped: Skipped<TerminalRemark>[]): InputError {
  const commands = unique(skipped.flatMap(({ reason }) => reason.terminal ?? []));
  const expected = `A folder is searched for logs; a table must be named. See ${manualPage('logs')}.`;
  return new InputError({
    problem: skipped.map(({ where, reason }) => `${where}: ${reason.text}`).join('\n'),
    fix: {
      terminal: [...commands, expected].join('\n'),
      page: 'A folder is searched for logs. Add tables apart from them, and a table in JSON on its own.',
    },
  });
}

function requireFormat(typed: string): string {
  const name = findName(Object.keys(FORMATS), typed);
  if (name !== undefined) return name;
  throw new UsageError({
    problem: `There is no format "${typed}".`,
    fix: `The formats are ${listed(Object.keys(FORMATS), 20)}.`,
  });
}

/** Which of the named formats fit the file, going by the first record that any of them recognises. */
async function fittingFormats(
  path: string,
  names: string[],
  columns: [string, string][] = [],
): Promise<string[]> {
  const texts = namedTexts(columns);
  for await (const outline of readOutlines(path)) {
    if (texts.length > 0 && texts.every((column) => hasColumn(outline, column))) return ['table'];
    const fitting = names.filter((name) => FORMATS[name].recognises(outline));
    // A conversation may have any other key as metadata, so another format's keys say nothing there.
    if (fitting.includes('conversations')) return ['conversations'];
    if (fitting.length > 0) return fitting;
  }
  return [];
}

function ambiguity(fitting: string[]): TerminalRemark {
  return {
    text: `this file has the keys of several formats: ${listed(fitting)}.`,
    terminal: 'Name the right one with --format NAME.',
  };
}
