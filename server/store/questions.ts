// A sample asks one or more questions. People, links and calibration belong to the first, in every run.
import type { Task } from '../core/task.js';
import { scalar, sql, type Db } from './database.js';
import { currentRun } from './runs.js';
import { storedTask } from './stored-tasks.js';

/** The task that this one is asked beside, or else itself. */
export function firstQuestion(db: Db, task: string): string {
  const first = 'SELECT s.task FROM questions q JOIN samples s ON s.id = q.sample WHERE q.task = ? LIMIT 1';
  return scalar<string>(db, first, task) ?? task;
}

/** The id of the current run's sample for this task. */
export function sampleId(db: Db, task: string): number | null {
  const select = 'SELECT id FROM samples WHERE task = ? AND run = ?';
  return scalar<number>(db, select, firstQuestion(db, task), currentRun(db)) ?? null;
}

/** Whether a sample of any run asks it. */
export function isAsked(db: Db, task: string): boolean {
  return scalar(db, 'SELECT 1 FROM questions WHERE task = ?', task) !== undefined;
}

export interface Question {
  task: Task;
  /** A page that shows an earlier version of the guidelines doesn't ask it. */
  since: number;
}

/** Those after the first, in order. A run with no sample yet has those of the task's latest. */
export function furtherQuestions(db: Db, first: string): Question[] {
  return sql<{ task: string; since: number }>(
    db,
    `SELECT task, since FROM questions WHERE position > 0 AND sample = (
       SELECT id FROM samples WHERE task = ? ORDER BY run = ? DESC, run DESC LIMIT 1
     ) ORDER BY position`,
  )
    .all(first, currentRun(db))
    .map(({ task, since }) => ({ task: storedTask(db, task), since }));
}

export function insertQuestion(db: Db, sample: number | null, task: string, since: number): void {
  sql(
    db,
    `INSERT INTO questions (sample, task, position, since)
     SELECT @sample, @task, count(*), @since FROM questions WHERE sample = @sample`,
  ).run({ sample, task, since });
}
