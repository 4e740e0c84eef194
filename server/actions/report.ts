import type { Where } from '../core/fields.js';
import type { Target } from '../core/step.js';
import type { Task } from '../core/task.js';
import { questionRow } from '../estimate/figures/question-row.js';
import { writeReport, type Findings, type Report } from '../report/report.js';
import type { Db } from '../store/database.js';
import { typedPath } from '../store/open.js';
import { readCells } from '../store/population.js';
import { requireFields } from '../study/fields.js';
import { askedWith } from '../study/questions/asked.js';
import { readLabelTable } from '../study/read-table.js';
import { resolveWhere } from '../study/sampling/where.js';
import { findingsOn } from './findings.js';

export interface ReportOptions {
  /** Further fields to break the figures down by. */
  by?: string[];
  /** The judge that the report is about. By default it is the one that the sample was drawn by. */
  judge?: string;
  /** The part of the run that it is about, as it was typed. */
  where?: Where;
}

/** What commands that follow from this study's results are for. */
export function targetOf(db: Db, task: Task): Target {
  return { study: typedPath(db), task: task.name };
}

/** Its figures are computed as they are read, so the study must stay open until then. */
export function studyFindings(
  db: Db,
  task: Task,
  { by = [], judge, where: typed = {} }: ReportOptions = {},
): Findings {
  const fields = requireFields(db, Object.keys(typed));
  const where =
    fields.length > 0 ? resolveWhere(readCells(db, task, null, fields), fields, Object.values(typed)) : {};
  const findingsFor = (asked: Task, name?: string): Findings =>
    findingsOn(readLabelTable(db, asked, [...by, ...fields], name), targetOf(db, asked), where);
  const own = findingsFor(task, judge);
  const screen = askedWith(db, task).map((asked) => asked.task);
  if (screen.length === 1) return own;
  const questions = screen.map((one) =>
    questionRow(one.name, (one.name === task.name ? own : findingsFor(one)).figures),
  );
  return { ...own, questions };
}

export function studyReport(db: Db, task: Task, by?: string[], judge?: string): Report {
  return writeReport(studyFindings(db, task, { by, judge }));
}
