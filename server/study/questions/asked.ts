// The questions that share one screen.
import { NotFoundError } from '../../core/errors.js';
import type { Task } from '../../core/task.js';
import { listed } from '../../core/text.js';
import type { Db } from '../../store/database.js';
import { firstQuestion, furtherQuestions, type Question } from '../../store/questions.js';
import { storedTask } from '../../store/stored-tasks.js';

/** The task whose sample this one is asked on. */
export function firstTask(db: Db, task: Task): Task {
  const first = firstQuestion(db, task.name);
  return first === task.name ? task : storedTask(db, first);
}

/** Every question on this task's screen, in order. Most screens have only the task itself. */
export function askedWith(db: Db, task: Task): Question[] {
  const first = firstTask(db, task);
  return [{ task: first, since: 0 }, ...furtherQuestions(db, first.name)];
}

export function requireAsked(db: Db, task: Task, name: string): Task {
  const tasks = askedWith(db, task).map((asked) => asked.task);
  const found = tasks.find((other) => other.name === name);
  if (found) return found;
  throw new NotFoundError({
    problem: `"${name}" is not asked on this sample.`,
    fix: `Its questions are ${listed(tasks.map((other) => other.name))}.`,
  });
}
