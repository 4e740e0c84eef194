import type { Task } from '../core/task.js';
import { write, type Db } from '../store/database.js';
import { addGuidelines } from '../store/tasks.js';

/** Adds a version. Earlier ones stay, since each label names the version that it was given under. */
export function reviseGuidelines(db: Db, task: Task, text: string): void {
  write(db, () => addGuidelines(db, task.name, text));
}
