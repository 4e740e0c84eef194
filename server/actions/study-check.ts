import { groupBy, unique } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { matches, type Where } from '../core/fields.js';
import type { Task } from '../core/task.js';
import { byName, count, findName, listed } from '../core/text.js';
import { conclude } from '../estimate/conclusion.js';
import { MOST_ROWS } from '../estimate/figures/breakdowns.js';
import { fullScores } from '../estimate/figures/judge-against-people.js';
import { narrow, wholeRun, withItems, type Part } from '../estimate/part.js';
import type { ScoreName } from '../estimate/scales/figure-names.js';
import { writeCheck } from '../report/check-document.js';
import { snapshot, type Db } from '../store/database.js';
import { readCells } from '../store/population.js';
import { requireFields } from '../study/field-choices.js';
import { readLabelTable } from '../study/read-table.js';
import { resolveWhere } from '../study/sampling/where.js';
import { targetOf } from './report.js';

/** The figures for which higher is better. */
const CHECKED: ScoreName[] = [
  'cohenKappa',
  'accuracy',
  'precision',
  'recall',
  'specificity',
  'f1',
  'macroF1',
  'mcc',
  'spearman',
  'kendall',
  'pearson',
  'weightedKappa',
  'withinOne',
  'agreementWithTies',
  'agreementWithoutTies',
  'positionConsistency',
];
const LOWER_IS_BETTER = ['bias', 'meanAbsoluteError', 'mae', 'longerPreferenceGap'];

export interface Minimum {
  figure: string;
  minimum: number;
}

export interface CheckOptions {
  min: Minimum[];
  judge?: string;
  where?: Where;
  /** A field, each of whose values is checked apart. */
  each?: string;
}

export function checkStudy(db: Db, task: Task, options: CheckOptions): ReturnType<typeof writeCheck> {
  const { min, judge, where = {}, each } = options;
  const { table, parts } = snapshot(db, () => ({
    table: readLabelTable(db, task, [...Object.keys(where), ...(each ? [each] : [])], judge),
    parts: readParts(db, task, where, each),
  }));
  if (table.judges.length === 0)
    throw new InputError({
      problem: 'No judge has a verdict on the sample, so there is nothing to check.',
      step: { text: 'Run one', action: { kind: 'run', words: ['judge'] } },
    });
  const run = wholeRun(table);
  const [name] = table.judges;
  const minimums = min.map((one) => ({ ...one, name: requireFigure(run, name, one.figure) }));
  const checks = parts.flatMap((own) => {
    const part = narrow(run, own);
    return minimums.map((one) => ({ typed: one.figure, ...conclude(part, name, one.name, one.minimum) }));
  });
  return writeCheck(checks, table.facts, targetOf(db, task));
}

function requireFigure(run: Part, judge: string, typed: string): ScoreName {
  // With no items the figures have their names, and cost nothing to compute.
  const names = fullScores(
    withItems(run, () => []),
    judge,
  ).sample;
  const spelled = (name: ScoreName): string => (name === 'cohenKappa' ? 'kappa' : name);
  const offered = CHECKED.filter((name) => names[name]);
  const found = offered.find((name) => findName([name, spelled(name)], typed));
  if (found) return found;
  throw new InputError({
    problem: findName(LOWER_IS_BETTER, typed)
      ? `A minimum makes no sense for ${typed}, as nearer to 0 is better.`
      : `"${typed}" is not a figure that can be checked for this task.`,
    fix: `Choose among ${listed(offered.map(spelled), Infinity)}.`,
  });
}

/** The parts of the run to check. They come from the whole study, so a model imported after the draw is checked too. */
function readParts(db: Db, task: Task, typed: Where, typedEach?: string): Where[] {
  const whereFields = requireFields(db, Object.keys(typed));
  const eachFields = requireFields(db, typedEach ? [typedEach] : []);
  const cells = readCells(db, task, null, unique([...whereFields, ...eachFields]));
  const where = resolveWhere(cells, whereFields, Object.values(typed));
  const matching = cells.filter(({ fields }) => matches(fields, where));
  const byValue = groupBy(matching, ({ fields }) => eachFields.map((field) => fields[field]).join());
  if (byValue.size > MOST_ROWS)
    throw new InputError({
      problem: `The field ${typedEach} has ${count(byValue.size, 'value')}, too many to check each.`,
      fix: 'Choose some with --where.',
    });
  const values = [...byValue.keys()].sort(byName);
  return values.map((value) => ({
    ...where,
    ...Object.fromEntries(eachFields.map((field) => [field, [value]])),
  }));
}
