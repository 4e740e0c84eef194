import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import { write, type Db } from '../store/database.js';
import { contestedUnits } from '../store/judge-pairs.js';
import { listJudges } from '../store/verdicts.js';
import { requireJudge } from './judges.js';
import { addItems } from './sampling/add-items.js';
import { requireSample } from './sampling/summary.js';

/** Queues items on which judges disagree. They are chosen because an error is likely, so no figure may use them. */
export function mineDisagreements(db: Db, task: Task, names: string[], size: number): { queued: number } {
  return write(db, () => {
    const judges =
      names.length > 0 ? names.map((name) => requireJudge(db, task, name)) : listJudges(db, task.name);
    if (judges.length < 2)
      throw new InputError({
        problem: 'Finding disagreements takes two judges.',
        fix: 'Run another with `judgecheck judge --all`.',
      });
    const units = contestedUnits(
      db,
      task.name,
      judges.map(({ id }) => id),
      size,
    );
    addItems(
      db,
      requireSample(db, task),
      'mined',
      units.map((unit) => ({ unit })),
    );
    return { queued: units.length };
  });
}
