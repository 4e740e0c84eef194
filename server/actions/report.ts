import type { Where } from '../core/fields.js';
import type { LabelTable } from '../core/label-table.js';
import type { Target } from '../core/step.js';
import type { Task } from '../core/task.js';
import { slug } from '../core/text.js';
import { questionRow } from '../estimate/figures/question-row.js';
import { tuningTable } from '../estimate/unseen.js';
import type { Document } from '../report/document.js';
import type { Findings } from '../report/findings.js';
import type { JudgeHistory } from '../report/history-document.js';
import { writeReport, type Report, reportDocument } from '../report/whole-report.js';
import type { Db } from '../store/database.js';
import { typedPath } from '../store/open.js';
import { getRun, latestRun, listRuns } from '../store/runs.js';
import { noTuningItems } from '../study/tuning.js';
import { askedWith } from '../study/questions/asked.js';
import { readLabelTable } from '../study/read-table.js';
import { requireWhere } from '../study/sampling/where.js';
import { findingsOn } from './gather-findings.js';
import { studyHistory } from './study-history.js';

export interface ReportOptions {
  /** Further fields to break the figures down by. */
  by?: string[];
  /** The judge that the report is about. By default it is the one that the sample was drawn by. */
  judge?: string;
  /** The part of the run that the report is about, as the user typed it. */
  where?: Where;
  /** Score the tuning items, including the references that were changed after a look. */
  tuning?: boolean;
}

/** The study, task, run and output folder that suggested commands should name. */
export function targetOf(db: Db, task: Task): Target {
  const { id, name } = getRun(db);
  // A later run's write-up must not replace the first one's.
  const folder = id === listRuns(db)[0].id ? undefined : `paper-${slug(name) || id}`;
  return { study: typedPath(db), task: task.name, run: id === latestRun(db) ? undefined : name, folder };
}

/** The table of the tuning items alone. */
export function requireTuning(table: LabelTable): LabelTable {
  if (table.items.some(({ tuned }) => tuned)) return tuningTable(table);
  throw noTuningItems();
}

/** Its figures are computed as they are read, so the study must stay open until then. */
export function studyFindings(
  db: Db,
  task: Task,
  { by = [], judge, tuning, where: typed = {} }: ReportOptions = {},
): Findings {
  const where = requireWhere(db, task, typed);
  const fields = Object.keys(where);
  const findingsFor = (asked: Task, name?: string): Findings => {
    const table = readLabelTable(db, asked, [...by, ...fields], name);
    return findingsOn(tuning ? requireTuning(table) : table, targetOf(db, asked), where);
  };
  const own = findingsFor(task, judge);
  const screen = askedWith(db, task).map((asked) => asked.task);
  if (screen.length === 1 || tuning) return own;
  const questions = screen.map((one) =>
    questionRow(one.name, (one.name === task.name ? own : findingsFor(one)).figures),
  );
  return { ...own, questions };
}

export function studyReport(db: Db, task: Task, by?: string[], judge?: string): Report {
  return writeReport(studyFindings(db, task, { by, judge }));
}

export interface PageOptions extends ReportOptions {
  /** Only the conclusion and its next step, which take least time. */
  first?: boolean;
}

export function reportPage(
  db: Db,
  task: Task,
  options: PageOptions,
): { report?: Report; document: Document } {
  const findings = studyFindings(db, task, options);
  if (options.first) return { document: reportDocument(findings, { depth: 'conclusion' }) };
  const history = historyBeside(db, task, options);
  return { report: writeReport(findings), document: reportDocument(findings, { depth: 'full', history }) };
}

/** The history that goes with a report on a whole run, if the study has several. */
export function historyBeside(
  db: Db,
  task: Task,
  { where = {}, tuning, judge }: ReportOptions,
): JudgeHistory | undefined {
  const isWholeRun = Object.keys(where).length === 0 && !tuning;
  return isWholeRun && listRuns(db).length > 1 ? studyHistory(db, task, judge) : undefined;
}
