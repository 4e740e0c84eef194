import { strToU8, zipSync } from 'fflate';
import { mapValues } from '../core/collections.js';
import type { Task } from '../core/task.js';
import { buildBundle, type Bundle } from '../report/bundle.js';
import { evaluationFor } from '../evaluations/evaluations.js';
import { listBorrowings } from '../store/questions.js';
import { questionRows } from './question-rows.js';
import { buildReport } from './table-report.js';
import type { Report } from '../report/types.js';
import type { Db } from '../store/database.js';
import { readLabelTable } from '../study/read-table.js';
import { withChecksums } from './earlier-bundle.js';
import { textsCsv } from './export.js';
import { studyRates } from './rates.js';

export function studyBundle(
  db: Db,
  task: Task,
  options: { by?: string[]; judge?: string; includeText?: boolean } = {},
): { report: Report; bundle: Bundle } {
  const table = readLabelTable(db, task, options.by, options.judge);
  const report = buildReport(table, questionRows(db, task, table));
  // Topics are conversation text, so they name rows only when text is asked for.
  const by = evaluationFor(task).by.filter((field) => field !== 'topic' || options.includeText);
  const rates = table.judges.length > 0 ? studyRates(db, task, { by, judge: table.judges[0] }) : undefined;
  return {
    report,
    bundle: {
      ...buildBundle(report, table, rates),
      ...(options.includeText && { 'texts.csv': textsCsv(db, task) }),
      ...furtherBundles(db, task, options.by),
    },
  };
}

/** The bundle of each task that borrows this one's sample, in a folder of its own. */
function furtherBundles(db: Db, task: Task, by: string[] | undefined): Bundle {
  const files = listBorrowings(db, task.name).flatMap((other) =>
    Object.entries(studyBundle(db, other.task, { by }).bundle).map(([path, content]) => [
      `questions/${other.task.name}/${path}`,
      content,
    ]),
  );
  return Object.fromEntries(files);
}

export function zipBundle(bundle: Bundle): Uint8Array {
  return zipSync(mapValues(withChecksums(bundle), (content) => strToU8(content)));
}
