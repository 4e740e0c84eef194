// Files that came through the page: what they hold, and their import.
import { join, dirname, sep } from 'node:path';
import { present, groupBy, unique } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { allWorded, type Remark, worded } from '../core/remark.js';
import type { Step } from '../core/step.js';
import type { Task } from '../core/task.js';
import { count } from '../core/text.js';
import type { Skipped } from '../formats/json.js';
import type { ReadOptions } from '../formats/log-format.js';
import { type LogOutline, outlineLogs } from '../formats/log-outline.js';
import { type FoundLogs, findLogs } from '../formats/logs.js';
import { type TableOutline, outlineTables } from '../formats/responses/table-outline.js';
import { responseTableFormat } from '../formats/responses/read.js';
import { namedTexts } from '../formats/responses/roles.js';
import { readTopics } from '../formats/topics.js';
import type { Db } from '../store/database.js';
import { useRun } from '../store/runs.js';
import { findSample } from '../store/samples.js';
import { studyProgress } from '../study/progress.js';
import { chooseRun } from '../study/run-choice.js';
import { drawAgain } from '../study/sampling/draw.js';
import { type ImportResult, importLogs, wordImport } from './import-logs.js';
import type { Watcher, WorkOutcome } from './long-work.js';

const TABLE_NAME = /\.(csv|tsv|xlsx|parquet)$/i;
const MOST_REMARKS = 20;

export interface UploadedFiles {
  /** The temporary folder that holds `logs` and `topics`. */
  root: string;
  logs: string[];
  topics?: string;
}

export interface UploadChoices extends Pick<ReadOptions, 'columns' | 'map' | 'sheet' | 'scorer'> {
  /** The run that the files join or start. By default, the one that the page shows. */
  run?: string;
}

export type Upload = UploadedFiles & UploadChoices;

export type UploadOutline =
  { table: TableOutline } | { logs: Omit<LogOutline, 'notices' | 'skipped'> & { remarks: string[] } };

export function outlineUpload(task: Task, upload: Upload): Promise<UploadOutline> {
  return inOwnersWords(upload, async () => {
    const found = await findUploaded(upload);
    const tables = found.logs.filter(({ format }) => format.isTable).map(({ path }) => path);
    const isPlainTable = found.logs.some(({ format }) => format === responseTableFormat);
    const table = isPlainTable ? await outlineTables(tables, task, upload.sheet) : undefined;
    if (table) return { table };
    const { notices, skipped, ...logs } = await outlineLogs(found, await readOptions(task, upload));
    const remarks = remarksOn(allWorded(notices, 'page'), skipped).map(asUploaded(upload));
    return { logs: { ...logs, remarks } };
  });
}

export function importUploaded(
  db: Db,
  task: Task,
  upload: Upload,
  onProgress?: (conversations: number) => void,
): Promise<ImportResult<string>> {
  return inOwnersWords(upload, async () => {
    const found = await findUploaded(upload);
    if (upload.run !== undefined) useRun(db, chooseRun(db, upload.run, { mayStart: true }));
    const imported = await importLogs(db, found, { ...(await readOptions(task, upload)), onProgress });
    const { skipped, notices, ...counts } = wordImport(imported, 'page');
    const isTable = found.logs.some(({ format }) => format === responseTableFormat);
    if (isTable && counts.conversations === 0 && skipped.length > 0)
      throw new InputError({ problem: remarksOn([], skipped).join('\n') });
    const rename = asUploaded(upload);
    return {
      ...counts,
      skipped: skipped.map(({ where, reason }) => ({ where: rename(where), reason: rename(reason) })),
      notices: notices.map(rename),
    };
  });
}

/** Imports an upload as long work, with progress for the page and an outcome in words. */
export async function importAsWork(
  db: Db,
  task: Task,
  upload: Upload,
  watcher: Watcher,
): Promise<WorkOutcome> {
  const result = await importUploaded(db, task, upload, (done) => watcher.onProgress({ done }));
  const { conversations, turns, pairs, added, addedCategories, notices, skipped } = result;
  const remarks = remarksOn(notices, skipped);
  if (conversations === 0)
    throw new InputError({ problem: ['No conversation could be read.', ...remarks].join('\n') });
  if (added > 0) drawAgain(db, task, { unasked: true });
  const sample = findSample(db, task.name);
  const areOutside = added > 0 && sample !== undefined && !sample.provisional && result.chosen === 0;
  const held = pairs > 0 && turns === 0 ? `${count(pairs, 'pair')} of replies` : count(turns, 'turn');
  const sentences = present([
    `Read ${count(conversations, 'conversation')} with ${held}; ${added} new.`,
    addedCategories > 0 && `Added a category to ${count(addedCategories, 'earlier conversation')}.`,
    areOutside && 'The new ones lie outside the sample, so no label stands for them until it grows.',
  ]);
  const grow: Step = {
    text: 'Take them in',
    action: { kind: 'visit', page: 'sample' },
    button: 'Grow the sample',
  };
  return {
    sentences,
    remarks,
    view: upload.run === undefined ? undefined : { run: upload.run },
    next: areOutside ? grow : studyProgress(db, task).standing.next,
  };
}

/** A search of a folder skips tables, so a lone file, or an upload of only tables, is passed by its paths. */
function findUploaded({ root, logs, columns }: Upload): Promise<FoundLogs> {
  const folder = join(root, 'logs');
  const isAlone = logs.length === 1 && dirname(logs[0]) === folder;
  const areTables = logs.length > 0 && logs.every((path) => TABLE_NAME.test(path));
  return findLogs(isAlone || areTables ? logs : [folder], {
    columns: columns && namedTexts(columns).length > 0 ? columns : [],
  });
}

async function readOptions(
  task: Task,
  { topics, columns, map, sheet, scorer }: Upload,
): Promise<ReadOptions> {
  return {
    task,
    topics: topics ? await readTopics(topics) : [],
    columns,
    map,
    sheet,
    scorer,
    onlyNamed: columns !== undefined,
  };
}

/** Each cause once, however many records have it. */
function remarksOn(notices: string[], skipped: Skipped<Remark>[]): string[] {
  const byReason = groupBy(skipped, ({ reason }) => worded(reason, 'page'));
  const causes = [...byReason].map(
    ([reason, [{ where }, ...others]]) =>
      `${where}${others.length > 0 ? ` and ${others.length} more` : ''}: ${reason}`,
  );
  const all = unique([...notices, ...causes]);
  return all.length > MOST_REMARKS
    ? [...all.slice(0, MOST_REMARKS), `…and ${all.length - MOST_REMARKS} more.`]
    : all;
}

/** Messages name files as the user knows them, not by their temporary location. */
function asUploaded({ root }: UploadedFiles): (text: string) => string {
  const folder = join(root, 'logs');
  return (text) =>
    text
      .replaceAll(folder + sep, '')
      .replaceAll(folder, 'The upload')
      .replaceAll(join(root, 'topics') + sep, '');
}

async function inOwnersWords<Result>(files: UploadedFiles, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { where, problem, ...wayOn } = error.explanation;
    const rename = asUploaded(files);
    throw new InputError({ where: where && rename(where), problem: rename(problem), ...wayOn });
  }
}
