import { allOrNothing, InputError } from '../core/errors.js';
import { labelNames, meantLabel, type Task } from '../core/task.js';
import { findName, fold } from '../core/text.js';
import { columnKey, describeColumns, firstColumn, isMissing, readTable } from '../formats/table.js';
import { write, type Db } from '../store/database.js';
import { listItems } from '../store/items.js';
import { ensureJudge, saveVerdict, setupOf } from '../store/verdicts.js';
import { requireSample } from '../study/sampling/summary.js';

const COLUMNS = [
  ['item', 'id'],
  ['label', 'verdict'],
  ['rationale', 'reason', 'explanation'],
];

/** Adds a judge's verdicts from a table: all of them, or none and a list of what is wrong. An empty label is a failure. */
export async function importVerdicts(
  db: Db,
  task: Task,
  path: string,
  { name, map = [] }: { name: string; map?: [string, string][] },
): Promise<{ verdicts: number; added: number; failed: number }> {
  requireSample(db, task);
  const table = await readTable(path, (column) => COLUMNS.flat().includes(columnKey(column)));
  const [item, label, rationale] = COLUMNS.map((names) => firstColumn(table, names));
  if (item < 0 || label < 0)
    throw new InputError({
      where: path,
      problem: 'a table of verdicts needs the columns "item" and "label".',
      fix: describeColumns(table),
    });

  return write(db, () => {
    const judge = ensureJudge(db, task.name, name);
    if (setupOf(db, judge))
      throw new InputError({
        problem: `"${name}" is a judge that was run here.`,
        fix: 'Choose another --name.',
      });
    const units = new Map(listItems(db, task.name).map(({ id, unit }) => [id, unit]));
    const result = { verdicts: table.rows.length, added: 0, failed: 0 };
    const problems = table.rows.flatMap(({ where, cells }) => {
      const text = map.find(([from]) => findName([from], cells[label]))?.[1] ?? cells[label];
      const given = meantLabel(task, text) ?? null;
      const unit = units.get(fold(cells[item]));
      if (unit === undefined) return `${where}: "${cells[item]}" is not an item of the sample.`;
      if (given === null && !isMissing(text) && fold(text) !== 'failed')
        return `${where}: "${text}" is not a label of the task "${task.name}" (${labelNames(task).join(', ')}).`;
      const outcome = saveVerdict(db, unit, judge, {
        label: given,
        rationale: cells[rationale] || undefined,
      });
      result.added += Number(outcome === 'added');
      result.failed += Number(given === null);
      return outcome === 'conflict' ? `${where}: "${name}" has already given this item another label.` : [];
    });
    allOrNothing(
      problems,
      'Correct these rows. --map FROM=TO renames a label, and --map FROM= counts it as failed.',
    );
    return result;
  });
}
