import { allOrNothing, InputError } from '../core/errors.js';
import { allWorded } from '../core/remark.js';
import { mapped } from '../core/spelling.js';
import { describeMisfit, FAILED, meantLabel, type Task } from '../core/task.js';
import { fold } from '../core/text.js';
import { hashFile } from '../formats/files.js';
import type { LabelFlags } from '../formats/labels/flags.js';
import { describeSpellings } from '../formats/labels/spellings.js';
import { readVerdictRows } from '../formats/labels/verdict-table.js';
import { excerpt, isMissing } from '../formats/table.js';
import { write, type Db } from '../store/database.js';
import { listItems } from '../store/items.js';
import { ensureJudge, findRecipe } from '../store/judges.js';
import { currentRun } from '../store/runs.js';
import { addScore } from '../store/verdicts.js';
import { isJudgeTuned } from '../study/tuning.js';
import { requireSample } from '../study/sampling/stored-sample.js';
import { VerdictIntake } from '../study/verdict-intake.js';
import { itemFinder } from './item-finder.js';
import { withSides } from './pair-answers.js';

/** Adds a judge's verdicts from a table: all of them, or none and a list of what is wrong. An empty label is a failure. */
export async function importVerdicts(
  db: Db,
  task: Task,
  path: string,
  { name, untuned, ...flags }: LabelFlags & { name: string; untuned?: boolean },
): Promise<{ verdicts: number; added: number; failed: number; tuned: boolean; notices: string[] }> {
  requireSample(db, task);
  const { rows, notices } = await readVerdictRows(path, name, flags);
  notices.push(
    ...allWorded(
      describeSpellings(
        task,
        rows.map(({ text }) => text),
        flags.map,
      ),
      'terminal',
    ),
  );

  const content = await hashFile(path);
  return write(db, () => {
    const judge = ensureJudge(db, task.name, name);
    if (findRecipe(db, judge))
      throw new InputError({
        problem: `"${name}" is a judge that was run here.`,
        fix: 'Choose another --name.',
      });
    const findItem = itemFinder(listItems(db, task.name).filter(({ run }) => run === currentRun(db)));
    const intake = new VerdictIntake(db, { content, untuned });
    const result = { verdicts: rows.length, added: 0, failed: 0, notices };
    const sided = withSides(db, task, rows, flags.map);
    const problems = sided.rows.flatMap(({ where, item, text, rationale, score }) => {
      const label = meantLabel(task, text, sided.map) ?? null;
      const answer = mapped(text, sided.map);
      const unit = findItem(item)?.unit;
      if (unit === undefined) return `${where}: "${excerpt(item)}" is not an item of the sample.`;
      if (label === null && !isMissing(answer) && fold(answer) !== FAILED)
        return `${where}: ${describeMisfit(task, excerpt(answer))}.`;
      const outcome = intake.save(unit, { task: task.name, judge: name, label, rationale });
      result.added += Number(outcome === 'added');
      result.failed += Number(label === null);
      if (outcome === 'conflict') return `${where}: "${name}" has already given this item another label.`;
      const isOtherScore = score !== undefined && addScore(db, unit, judge, score) !== score;
      return isOtherScore ? `${where}: "${name}" has already given this item another score.` : [];
    });
    allOrNothing(
      problems,
      'Correct these rows. --map FROM=TO renames a label, and --map FROM= counts it as failed.',
    );
    return { ...result, tuned: isJudgeTuned(db, task, name) };
  });
}
