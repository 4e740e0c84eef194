// What a study keeps of the people who joined by the open link.
import type { Annotator } from './annotators.js';
import { NOT_OPTED_OUT, type Assignment, type Lease } from './assignments.js';
import { column, scalar, sql, type Db } from './database.js';

export interface Joining {
  annotator: number;
  joinedAs: string;
  joinedAt: number;
  /** Why they were stopped, in words for the owner. */
  stoppedBecause: string | null;
  /** A hash of the id of the request by which they joined. */
  request: string | null;
}

export function listJoinings(db: Db, task: string): Joining[] {
  return sql<Joining>(
    db,
    `SELECT id AS annotator, joined_as AS joinedAs, joined_at AS joinedAt, stopped_because AS stoppedBecause, join_request AS request
     FROM annotators WHERE task = ? AND joined_at IS NOT NULL ORDER BY id`,
  ).all(task);
}

export function markJoined(db: Db, { id, name }: Annotator, now: number, request: string | null): void {
  sql(db, 'UPDATE annotators SET joined_as = ?, joined_at = ?, join_request = ? WHERE id = ?').run(
    name,
    now,
    request,
    id,
  );
}

export function forgetJoinRequest(db: Db, annotator: number): void {
  sql(db, 'UPDATE annotators SET join_request = NULL WHERE id = ?').run(annotator);
}

/** How many count toward the open link's limit: those who have earned the code, or have been active since `since`. */
export function countPeopleAdmitted(db: Db, task: string, since: number, now: number): number {
  const select = `SELECT count(*) FROM annotators p WHERE task = @task AND joined_at IS NOT NULL AND (
      (finished AND NOT excluded) OR joined_at > @since OR EXISTS (
        SELECT 1 FROM assignments a WHERE a.annotator = p.id AND (a.answered_at > @since OR a.lease_until > @now)
      )
    )`;
  return scalar<number>(db, select, { task, since, now }) ?? 0;
}

export function markFinished(db: Db, annotator: number): void {
  sql(db, 'UPDATE annotators SET finished = 1 WHERE id = ?').run(annotator);
}

export function markStopped(db: Db, annotator: number, because: string): void {
  sql(db, 'UPDATE annotators SET stopped_because = ? WHERE id = ?').run(because, annotator);
}

/** Lifts a stop. The labels that led to it can't lead to another. */
export function pardon(db: Db, annotator: number): void {
  sql(
    db,
    `UPDATE annotators SET stopped_because = NULL, pardoned_up_to = (SELECT coalesce(max(id), 0) FROM labels)
     WHERE id = ? AND stopped_because IS NOT NULL`,
  ).run(annotator);
}

/** In every run, hidden checks included, as a person is paid for all of it. */
export function countWork(db: Db, annotator: number): Record<'sent' | 'labelled' | 'skipped', number> {
  return sql<Record<'sent' | 'labelled' | 'skipped', number>>(
    db,
    `SELECT count(*) AS sent, count(*) FILTER (WHERE state = 'labelled') AS labelled,
       count(*) FILTER (WHERE state IN ('skipped', 'broken')) AS skipped
     FROM assignments WHERE annotator = ? AND sample IS NOT NULL`,
  ).all(annotator)[0];
}

/** SQL for the owner's answer for the item `i` on one question, or null. */
const referenceSql = (question: string): string =>
  `(SELECT label FROM rulings WHERE item = i.id AND question = ${question} ORDER BY id DESC LIMIT 1)`;

/** The items `i` outside the task's samples, in any run. */
const OUTSIDE = `samples s CROSS JOIN items i INDEXED BY items_outside_sample
  ON s.task = @task AND i.sample = s.id AND i.kind = 'calibration'`;

export interface GivenCheck {
  item: string;
  state: Assignment['state'];
  label: string | null;
  reference: string | null;
  isPardoned: number | null;
}

/** The hidden checks that a person holds or has answered, in the order that they got them, with one question's answers. */
export function listGivenChecks(db: Db, { id, task }: Annotator, question: string): GivenCheck[] {
  return sql<GivenCheck>(
    db,
    `SELECT i.id AS item, a.state, l.label, ${referenceSql('@question')} AS reference,
       l.id <= p.pardoned_up_to AS isPardoned
     FROM ${OUTSIDE}
       CROSS JOIN assignments a ON a.screen = i.id AND a.annotator = @id
       JOIN annotators p ON p.id = @id
       LEFT JOIN labels l ON l.id = (SELECT max(id) FROM labels WHERE assignment = a.id AND question = @question)
     WHERE a.state <> 'released' ORDER BY a.sequence`,
  ).all({ id, task, question });
}

/** The items outside the sample that have a reference, and that this person hasn't met and is willing to read. */
export function listUnseenChecks(db: Db, { id, task, optOuts }: Annotator): Pick<Lease, 'item' | 'unit'>[] {
  return sql<Pick<Lease, 'item' | 'unit'>>(
    db,
    `SELECT i.id AS item, i.unit FROM ${OUTSIDE}
     WHERE ${NOT_OPTED_OUT}
       AND EXISTS (SELECT 1 FROM rulings r WHERE r.item = i.id AND ${referenceSql('r.question')} IS NOT NULL)
       AND i.id NOT IN (
         SELECT item FROM assignments
         WHERE annotator = @id AND state <> 'released' AND purpose IN ('check', 'calibration') AND item IS NOT NULL
       )`,
  ).all({ id, task, optOuts: JSON.stringify(optOuts) });
}

/** When a person first labelled each of their latest items, since any pardon. The latest comes first. */
export function listFirstLabels(db: Db, annotator: number, limit: number): { unit: number; at: number }[] {
  return sql<{ unit: number; at: number }>(
    db,
    `SELECT i.unit, l.created_at AS at FROM assignments a
       JOIN labels l ON l.id = (SELECT min(id) FROM labels WHERE assignment = a.id)
       JOIN items i ON i.id = a.screen
       JOIN annotators p ON p.id = a.annotator
     WHERE a.annotator = ? AND a.state = 'labelled' AND l.id > p.pardoned_up_to AND NOT l.imported
     ORDER BY l.id DESC LIMIT ${limit}`,
  ).all(annotator);
}

/** Every moment at which a person joined, answered in calibration or gave a label here, in order. */
export function listActivity(db: Db, annotator: number): number[] {
  return column(
    db,
    `SELECT at FROM (
       SELECT joined_at AS at FROM annotators WHERE id = @annotator
       UNION ALL SELECT answered_at FROM assignments WHERE annotator = @annotator
       UNION ALL SELECT l.created_at FROM assignments a JOIN labels l ON l.assignment = a.id
         WHERE a.annotator = @annotator AND a.purpose <> 'calibration' AND NOT l.imported
     ) WHERE at IS NOT NULL ORDER BY at`,
    { annotator },
  );
}
