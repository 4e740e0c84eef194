// Who is labeling, and on which task.
import type { Task } from '../core/task.js';
import type { Annotator } from '../store/annotators.js';
import { type Db } from '../store/database.js';

/** One person at work on one task. */
export interface Seat {
  db: Db;
  task: Task;
  annotator: Annotator;
}
