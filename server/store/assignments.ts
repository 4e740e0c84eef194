import type { Annotator } from './annotators.js';
import { column, scalar, sql, type Db } from './database.js';
import type { Places } from './places.js';
import { sampleId } from './questions.js';

/** What a screen is given to someone for: one of its item's places, a hidden check, or their calibration. */
export type Purpose = keyof Places | 'check' | 'calibration';

export interface Assignment {
  id: number;
  /** The id that the person is sent. Outside calibration it is the item's. */
  screen: string;
  annotator: number;
  pass: number;
  purpose: Purpose;
  state: 'leased' | 'released' | 'labelled' | 'skipped' | 'broken';
  sequence: number;
  leaseUntil: number;
  reason: string | null;
}

const COLUMNS = `a.id, a.screen, a.annotator, a.pass, a.purpose, a.state, a.sequence, a.lease_until AS leaseUntil, a.reason`;

/** Assignments `a` with their items `i`, in `@sample`. Those from before a relabelling are left out. */
const CURRENT =
  'assignments a CROSS JOIN items i ON i.id = a.screen AND i.pass = a.pass AND a.sample = @sample';
const IS_ANSWERED = `a.state IN ('labelled', 'skipped', 'broken')`;

/** The label of the assignment `a` leaves one of its sample's questions unanswered. */
const LACKS_AN_ANSWER = `a.state = 'labelled' AND a.purpose <> 'check' AND EXISTS (
  SELECT 1 FROM questions q
  WHERE q.sample = @sample AND NOT EXISTS (SELECT 1 FROM labels WHERE assignment = a.id AND question = q.task AND id > a.withdrawn_up_to)
)`;

/** The item `i` has a place that no label and nobody else's lease has taken. */
const HAS_ROOM = `i.wanted > i.answers + (
  SELECT count(*) FROM assignments other
  WHERE other.screen = i.id AND other.state = 'leased' AND other.lease_until > @now AND other.annotator <> @me
)`;

/** The item `i` is in none of the categories in `@optOuts`. */
export const NOT_OPTED_OUT = `(@optOuts = '[]' OR NOT EXISTS (
  SELECT 1 FROM units u JOIN conversations c ON c.id = u.conversation
  WHERE u.id = i.unit AND c.category IN (SELECT value FROM json_each(@optOuts))
))`;

function queueParameters(db: Db, { id, task, optOuts }: Annotator, now: number): Record<string, unknown> {
  return { me: id, sample: sampleId(db, task), optOuts: JSON.stringify(optOuts), now };
}

export interface Lease {
  item: string;
  unit: number;
  sequence: number;
  leaseUntil: number;
}

type HeldLease = Lease & { assignment: number; stillOpen: number };

/**
 * A person's leases in the order that they got them, and whether each item is still open to them. A hidden check
 * takes no place, so it is never full.
 */
export function listLeases(db: Db, annotator: Annotator, now: number): HeldLease[] {
  return sql<HeldLease>(
    db,
    `SELECT a.id AS assignment, a.item, i.unit, a.sequence, a.lease_until AS leaseUntil,
       a.sample = @sample AND (a.purpose = 'check' OR ${HAS_ROOM}) AND ${NOT_OPTED_OUT} AS stillOpen
     FROM assignments a JOIN items i ON i.id = a.screen
     WHERE a.annotator = @me AND a.state = 'leased' ORDER BY a.sequence`,
  ).all(queueParameters(db, annotator, now));
}

export interface Candidate {
  item: string;
  unit: number;
  position: number;
}

/** Each is an index on the items that lack a label, with the condition that picks them out. */
const QUEUES = { open_items: 'TRUE', open_tiebreaks: 'i.tiebreak_places > 0' };

/** The first items, in the study's order, that this person could be given now. */
export function candidatesFor(
  db: Db,
  annotator: Annotator,
  now: number,
  limit: number,
  queue: keyof typeof QUEUES = 'open_items',
): Candidate[] {
  return sql<Candidate>(
    db,
    `SELECT i.id AS item, i.unit, i.position FROM items i INDEXED BY ${queue}
     WHERE i.sample = @sample AND i.answers < i.wanted AND ${QUEUES[queue]}
       AND NOT EXISTS (SELECT 1 FROM assignments WHERE screen = i.id AND annotator = @me AND pass = i.pass AND state <> 'released')
       AND ${HAS_ROOM} AND ${NOT_OPTED_OUT}
     ORDER BY i.position LIMIT ${limit}`,
  ).all(queueParameters(db, annotator, now));
}

/**
 * How many items still want a label that this person could give, whoever holds them now. Their own answers are
 * taken from the count, as looking for one on every open item would slow each label down in a large sample.
 */
export function countRemaining(db: Db, annotator: Annotator): number {
  const isOpen = `i.sample = @sample AND i.answers < i.wanted AND ${NOT_OPTED_OUT}`;
  const remaining = `SELECT (SELECT count(*) FROM items i INDEXED BY open_items WHERE ${isOpen}) - (
    SELECT count(*) FROM ${CURRENT} WHERE a.annotator = @me AND ${IS_ANSWERED} AND ${isOpen}
  )`;
  return scalar<number>(db, remaining, queueParameters(db, annotator, 0)) ?? 0;
}

/** The drawn items on which this person's label leaves a question unanswered, oldest first. */
export function listUnfinished(db: Db, annotator: Annotator): Pick<Lease, 'item' | 'unit'>[] {
  return sql<Pick<Lease, 'item' | 'unit'>>(
    db,
    `SELECT a.item, i.unit FROM ${CURRENT}
     WHERE a.annotator = @me AND ${LACKS_AN_ANSWER} AND ${NOT_OPTED_OUT} ORDER BY a.sequence, i.position`,
  ).all(queueParameters(db, annotator, 0));
}

/**
 * For each item, how many of its labels have yet to answer every question, or with `all` would have to answer a
 * new one. Those who came by the open link, and simulated annotators, are never asked again.
 */
export function countUnfinished(db: Db, task: string, { all = false } = {}): Map<string, number> {
  const select = sql<[item: string, labels: number]>(
    db,
    `SELECT a.item, count(*) FROM ${CURRENT} JOIN annotators p ON p.id = a.annotator
     WHERE NOT p.excluded AND p.joined_at IS NULL AND p.role <> 'simulated'
       AND ${all ? `a.state = 'labelled' AND a.purpose <> 'check'` : LACKS_AN_ANSWER}
     GROUP BY 1`,
  );
  return new Map(select.raw().all({ sample: sampleId(db, task) }));
}

/** In the current run. */
export function countAnswered(db: Db, annotator: Annotator): number {
  const answered = `SELECT count(*) FROM ${CURRENT} WHERE a.annotator = @me AND ${IS_ANSWERED}`;
  return scalar<number>(db, answered, queueParameters(db, annotator, 0)) ?? 0;
}

export function listAnswered(db: Db, annotator: Annotator): Assignment[] {
  const answered = `SELECT ${COLUMNS} FROM ${CURRENT} WHERE a.annotator = @me AND ${IS_ANSWERED} ORDER BY a.sequence, a.screen`;
  return sql<Assignment>(db, answered).all(queueParameters(db, annotator, 0));
}

/** Of every pass, without hidden checks. */
export function listAssignments(db: Db, task: string): Assignment[] {
  return sql<Assignment>(
    db,
    `SELECT ${COLUMNS} FROM items i CROSS JOIN assignments a ON a.screen = i.id
     WHERE i.sample = ? AND i.kind <> 'calibration' ORDER BY a.sequence`,
  ).all(sampleId(db, task));
}

/** The latest, if the screen came to this person more than once. */
export function findAssignment(db: Db, screen: string, annotatorId: number): Assignment | undefined {
  const select = `SELECT ${COLUMNS} FROM assignments a WHERE screen = ? AND annotator = ? ORDER BY pass DESC LIMIT 1`;
  return sql<Assignment>(db, select).get(screen, annotatorId);
}

const INSERT = `
  INSERT INTO assignments (screen, annotator, pass, purpose, item, sample, state, sequence, lease_until)
  SELECT id, @me, pass, iif(kind = 'calibration', 'check', 'ordinary'), id, coalesce(@sample, sample), @state, @sequence, @until
  FROM items WHERE id = @item`;

export function lease(db: Db, item: string, { id, task }: Annotator, sequence: number, until: number): void {
  sql(
    db,
    `${INSERT} ON CONFLICT DO UPDATE SET state = @state, sample = @sample, sequence = @sequence, lease_until = @until`,
  ).run({ item, me: id, sample: sampleId(db, task), state: 'leased', sequence, until });
}

/** For a label that took no lease. It is of the item's latest pass. */
export function ensureAssignment(db: Db, item: string, annotatorId: number): Assignment {
  return sql<Assignment>(
    db,
    `${INSERT} ON CONFLICT DO UPDATE SET state = state RETURNING *, lease_until AS leaseUntil`,
  ).all({ item, me: annotatorId, sample: null, state: 'released', sequence: 0, until: 0 })[0];
}

export function renewLease(db: Db, assignment: number, until: number): void {
  sql(db, 'UPDATE assignments SET lease_until = ? WHERE id = ?').run(until, assignment);
}

export function setState(
  db: Db,
  assignment: number,
  state: Assignment['state'],
  reason: string | null = null,
): void {
  sql(db, 'UPDATE assignments SET state = ?, reason = ? WHERE id = ?').run(state, reason, assignment);
}

export function setPurpose(db: Db, assignment: number, purpose: Purpose): void {
  sql(db, 'UPDATE assignments SET purpose = ? WHERE id = ?').run(purpose, assignment);
}

export function releaseAll(db: Db, annotatorId: number): void {
  const update = `UPDATE assignments SET state = 'released' WHERE annotator = ? AND state = 'leased' AND purpose <> 'calibration'`;
  sql(db, update).run(annotatorId);
}

/** The drawn items of every run that this person has labelled. */
export function listLabelledItems(db: Db, annotatorId: number): string[] {
  const select = `SELECT DISTINCT item FROM assignments
    WHERE annotator = ? AND state = 'labelled' AND purpose NOT IN ('check', 'calibration')`;
  return column(db, select, annotatorId);
}
