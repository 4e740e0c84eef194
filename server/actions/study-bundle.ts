import { strToU8, zipSync } from 'fflate';
import { mapValues } from '../core/collections.js';
import type { Task } from '../core/task.js';
import { UNITS } from '../core/units.js';
import { evaluationFor } from '../evaluations/evaluations.js';
import { buildBundle, type Bundle } from '../report/bundle.js';
import type { Findings } from '../report/findings.js';
import type { Db } from '../store/database.js';
import { furtherQuestions } from '../store/questions.js';
import { withChecksums } from './earlier-bundle.js';
import { textsCsv } from './export.js';
import { studyRates } from './study-rates.js';
import { studyFindings, type ReportOptions, historyBeside } from './report.js';

export interface BundleOptions extends ReportOptions {
  includeText?: boolean;
}

export function studyBundle(
  db: Db,
  task: Task,
  options: BundleOptions = {},
  findings: Findings = studyFindings(db, task, options),
): Bundle {
  const { by, where, includeText } = options;
  const { run } = findings;
  const judge = run.table.judges.at(0);
  const isWholeRun = Object.keys(run.where).length === 0 && !options.tuning;
  // The evaluation's rates are those of the whole run, and pairs have win rates instead.
  const hasRates = judge !== undefined && UNITS[task.unit].hasRates && isWholeRun;
  // Topics are conversation text, so they name rows only when text is asked for.
  const ratesBy = evaluationFor(task).by.filter((field) => field !== 'topic' || includeText);
  const ofQuestions = (options.tuning ? [] : furtherQuestions(db, task.name)).flatMap((other) =>
    Object.entries(studyBundle(db, other.task, { by, where })).map(([path, content]) => [
      `questions/${other.task.name}/${path}`,
      content,
    ]),
  );
  return {
    ...buildBundle(findings, {
      rates: hasRates ? studyRates(db, task, { by: ratesBy, judge }) : undefined,
      history: historyBeside(db, task, options),
    }),
    ...(includeText && { 'texts.csv': textsCsv(db, task, new Set(run.items.map(({ id }) => id))) }),
    ...Object.fromEntries(ofQuestions),
  };
}

export function zipBundle(bundle: Bundle): Uint8Array {
  return zipSync(mapValues(withChecksums(bundle), (content) => strToU8(content)));
}
