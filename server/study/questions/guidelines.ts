// People read one set of guidelines, the first question's, with a section for each of the others.
import type { Task } from '../../core/task.js';
import type { Db } from '../../store/database.js';
import { firstQuestion, furtherQuestions } from '../../store/questions.js';
import { addGuidelines, listGuidelines } from '../../store/stored-tasks.js';

function section({ title, guidelines }: Task): string {
  return `\n\n---\n\n# ${title}\n\n${guidelines}`;
}

/** Adds a question's section, or replaces its earlier section if the owner hasn't edited that. */
export function addSection(db: Db, first: string, task: Task, earlier?: Task): void {
  const current = listGuidelines(db, first).at(-1)?.text ?? '';
  const isReplaced = earlier !== undefined && current.includes(section(earlier));
  const text = isReplaced ? current.replace(section(earlier), () => section(task)) : current + section(task);
  addGuidelines(db, first, text);
}

/** Makes the guidelines of a task file the ones that people read. `earlier` is the copy that it replaces. */
export function adoptGuidelines(db: Db, task: Task, earlier?: Task): void {
  const first = firstQuestion(db, task.name);
  if (first !== task.name) return addSection(db, first, task, earlier);
  const sections = furtherQuestions(db, task.name).map((other) => section(other.task));
  addGuidelines(db, task.name, [task.guidelines, ...sections].join(''));
}
