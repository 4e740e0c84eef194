import type { Where } from '../core/fields.js';
import type { LabelTable } from '../core/label-table.js';
import type { Target } from '../core/step.js';
import { estimateFigures } from '../estimate/figures/all.js';
import { narrow, wholeRun } from '../estimate/part.js';
import { harmfulFirstTurns } from '../evaluations/ape.js';
import type { Findings } from '../report/findings.js';
import { writeReport, type Report } from '../report/whole-report.js';

/** The one way from labels to figures, whether they come from a study, from files or from a script. */
export function findingsOn(table: LabelTable, target: Target = {}, where: Where = {}): Findings {
  const run = narrow(wholeRun(table), where);
  return { run, figures: estimateFigures(run, harmfulFirstTurns(run)), target };
}

export function buildReport(table: LabelTable): Report {
  return writeReport(findingsOn(table));
}
