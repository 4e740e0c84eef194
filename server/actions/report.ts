import type { Task } from '../core/task.js';
import { questionRows } from './question-rows.js';
import { buildReport } from './table-report.js';
import type { Report } from '../report/types.js';
import type { Db } from '../store/database.js';
import { readLabelTable } from '../study/read-table.js';

export interface ReportOptions {
  /** Further fields to break the figures down by. */
  by?: string[];
  /** The judge that the report is about. By default it is the one that the sample was drawn by. */
  judge?: string;
  /** A folder for the paper bundle. */
  out?: string;
  includeText?: boolean;
}

export function studyReport(db: Db, task: Task, by?: string[], judge?: string): Report {
  const table = readLabelTable(db, task, by, judge);
  return buildReport(table, questionRows(db, task, table));
}

export async function reportOnStudy(db: Db, task: Task, options: ReportOptions): Promise<Report> {
  if (!options.out) return studyReport(db, task, options.by, options.judge);
  // Charts take long to load, and only the bundle has them.
  const [{ studyBundle }, { writeBundle }] = await Promise.all([
    import('./bundle.js'),
    import('./write-bundle.js'),
  ]);
  const { report, bundle } = studyBundle(db, task, options);
  await writeBundle(bundle, options.out, [db.name]);
  return report;
}
