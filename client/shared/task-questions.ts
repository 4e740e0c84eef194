import { withQuery } from './page-route.js';
import type { TaskView } from './words.js';

/** The questions on a task's screen, in order; or those of them that are named. */
export function questionsIn(task: TaskView, names?: readonly string[]): TaskView[] {
  return [task, ...(task.also ?? [])].filter(({ name }) => names?.includes(name) ?? true);
}

/** The question with this name. Left out, it is the first. */
export function findQuestion(task: TaskView, name: string | undefined): TaskView {
  return task.also?.find((other) => other.name === name) ?? task;
}

/** An owner's route, turned to one question and given some choices. */
export function forQuestion(
  path: string,
  { name }: Pick<TaskView, 'name'>,
  choices: Parameters<typeof withQuery>[1] = {},
): string {
  return withQuery(path, { ...choices, task: name });
}
