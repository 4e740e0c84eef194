import type { Task } from '../core/task.js';
import { buildReport } from '../report/report.js';
import type { Report } from '../report/types.js';
import type { Db } from '../store/database.js';
import { readLabelTable } from '../study/label-table.js';

export function studyReport(db: Db, task: Task, by?: string[]): Report {
  return buildReport(readLabelTable(db, task, by));
}
