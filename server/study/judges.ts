import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import { findName, listed } from '../core/text.js';
import type { Db } from '../store/database.js';
import { listJudges, type Judge } from '../store/verdicts.js';

export function requireJudge(db: Db, task: Task, typed: string): Judge {
  const judges = listJudges(db, task.name);
  const names = judges.map(({ name }) => name);
  const judge = judges[names.indexOf(findName(names, typed) ?? typed)];
  if (judge) return judge;
  throw new InputError({
    problem: `The task "${task.name}" has no judge named "${typed}".`,
    fix: names.length > 0 ? `Its judges are ${listed(names)}.` : 'It has no verdicts yet.',
  });
}

/** The judge that `--judge` names, or the task's only one; undefined if it has none. */
export function chooseJudge(db: Db, task: Task, typed?: string): Judge | undefined {
  if (typed !== undefined) return requireJudge(db, task, typed);
  const judges = listJudges(db, task.name);
  if (judges.length <= 1) return judges.at(0);
  throw new InputError({
    problem: `The task "${task.name}" has several judges: ${listed(judges.map(({ name }) => name))}.`,
    fix: 'Name one with --judge.',
  });
}
