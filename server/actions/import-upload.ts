import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import type { ReadOptions } from '../formats/log-format.js';
import { findLogs } from '../formats/logs.js';
import { outlineTable, type TableOutline } from '../formats/responses/outline.js';
import { responseTableFormat } from '../formats/responses/read.js';
import { readTopics } from '../formats/topics.js';
import type { Db } from '../store/database.js';
import { importLogs, wordImport, type ImportResult } from './import-logs.js';

export interface Upload extends Pick<ReadOptions, 'columns' | 'map'> {
  /** A folder to search for logs, or one file, which may be a table. */
  path: string;
  topics?: string;
  /** A table is outlined, and not imported. */
  askColumns: boolean;
}

export type UploadResult = ImportResult<string> | { table: TableOutline };

export async function importUploaded(db: Db, task: Task, upload: Upload): Promise<UploadResult> {
  const { path, askColumns, columns, map } = upload;
  const found = await findLogs([path]);
  const isTable = found.logs.some(({ format }) => format === responseTableFormat);
  const table = isTable && askColumns ? await outlineTable(path, task) : undefined;
  if (table) return { table };

  const topics = upload.topics ? await readTopics(upload.topics) : [];
  const imported = await importLogs(db, found, {
    task,
    topics,
    columns,
    map,
    onlyNamed: columns !== undefined,
  });
  const result = wordImport(imported, 'page');
  const failure = result.skipped.at(0);
  if (isTable && result.conversations === 0 && failure)
    throw new InputError({ where: failure.where, problem: failure.reason });
  return result;
}
