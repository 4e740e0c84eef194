import { digest } from '../core/hash.js';
import type { JudgeFacts } from '../core/label-table.js';
import type { Task } from '../core/task.js';
import { usageOfJudge } from '../store/calls.js';
import type { Db } from '../store/database.js';
import { findSetup, listJudges, listRepeats, parentName } from '../store/judges.js';

/** How each of a task's judges was run, as far as the study knows. */
export function judgeFacts(db: Db, task: Task): JudgeFacts[] {
  return listJudges(db, task.name).map(({ id, name }) => {
    const setup = findSetup(db, id);
    return {
      name,
      model: setup?.model ?? null,
      promptHash: setup ? digest(setup.prompt).slice(0, 12) : null,
      from: parentName(db, id),
      repeats: listRepeats(db, id),
      ...usageOfJudge(db, id),
    };
  });
}
