import type { Assignment } from './assignments.js';
import { sql, type Db } from './database.js';
import { parseStored, storedTexts } from './stored-json.js';

export interface Attempt {
  id: number;
  annotator: number;
  round: number;
  outcome: 'open' | 'passed' | 'failed' | 'waived';
}

export function listAttempts(db: Db, annotator: number): Attempt[] {
  return sql<Attempt>(
    db,
    `SELECT * FROM calibration_attempts WHERE annotator = ? AND outcome <> 'needless' ORDER BY id`,
  ).all(annotator);
}

export function closeAttempt(db: Db, attempt: number, outcome: Attempt['outcome'] | 'needless'): void {
  sql(db, 'UPDATE calibration_attempts SET outcome = ? WHERE id = ?').run(outcome, attempt);
}

/** A worked example, by its index in its task, or else a real item; and the names of the tasks that are asked of it. */
export type Subject = ({ example: number; item: null } | { example: null; item: string }) & {
  questions: string[];
};

/** An assignment in an attempt. Its `screen` is its own, so that a late retry can't answer the next attempt. */
export type Exercise = Subject &
  Pick<Assignment, 'id' | 'screen' | 'state' | 'reason'> & { answeredAt: number | null };

export function insertAttempt(
  db: Db,
  annotator: number,
  round: number,
  exercises: (Subject & { screen: string })[],
): Attempt {
  const [attempt] = sql<Attempt>(
    db,
    `INSERT INTO calibration_attempts (annotator, round, outcome) VALUES (?, ?, 'open') RETURNING *`,
  ).all(annotator, round);
  const insert = sql(
    db,
    `INSERT INTO assignments (screen, annotator, purpose, item, example, questions, attempt, state, sequence)
     VALUES (?, ?, 'calibration', ?, ?, ?, ?, 'leased', ?)`,
  );
  exercises.forEach(({ screen, item, example, questions }, sequence) =>
    insert.run(screen, annotator, item, example, JSON.stringify(questions), attempt.id, sequence),
  );
  return attempt;
}

function readExercises(db: Db, by: 'id' | 'attempt', value: number): Exercise[] {
  const rows = sql<Exercise & { names: string }>(
    db,
    `SELECT id, screen, state, reason, item, example, questions AS names, answered_at AS answeredAt
     FROM assignments WHERE ${by} = ? ORDER BY sequence`,
  ).all(value);
  return rows.map((row) => ({ ...row, questions: parseStored(storedTexts, row.names) }));
}

export function listExercises(db: Db, attempt: number): Exercise[] {
  return readExercises(db, 'attempt', attempt);
}

/** Undefined unless the assignment is for calibration. */
export function asExercise(db: Db, { id, purpose }: Assignment): Exercise | undefined {
  return purpose === 'calibration' ? readExercises(db, 'id', id)[0] : undefined;
}

export function markAnswered(db: Db, assignment: number, now: number): void {
  sql(db, 'UPDATE assignments SET answered_at = ? WHERE id = ? AND answered_at IS NULL').run(now, assignment);
}
