// Labels are only ever added, and only by study/item-state.ts.
import { marksSchema, type Marks } from '../core/marks.js';
import type { Assignment } from './assignments.js';
import { sql, type Db } from './database.js';
import { parseStored } from './stored-json.js';
import { sampleId } from './questions.js';

export interface NewLabel {
  assignment: number;
  question: string;
  label: string;
  note: string | null;
  /** As JSON. */
  marks: string | null;
  requestId: string | null;
  /** It was made elsewhere, so it took no lease and always counts. */
  imported: number;
  /** The import that brought it. */
  source: number | null;
  /** The version of the guidelines that it was given under, if known. */
  guidelines: number | null;
  /** Its giver had opened a page with verdicts or other people's labels. */
  afterLook: number;
  /** It changed an item whose verdict the owner may have seen, so no conclusion rests on it. */
  sighted: number;
  createdAt: number;
}

export interface StoredLabel extends NewLabel, Pick<Assignment, 'annotator' | 'pass' | 'purpose'> {
  id: number;
  item: string;
}

const COLUMNS = `l.id, l.assignment, a.item, a.annotator, a.pass, a.purpose, l.question, l.label, l.note, l.marks,
  l.request_id AS requestId, l.imported, l.source, l.guidelines, l.after_look AS afterLook, l.sighted,
  l.created_at AS createdAt`;
const EVER_GIVEN = 'assignments a CROSS JOIN labels l ON l.assignment = a.id';
const LABELS = `${EVER_GIVEN} AND l.id > a.withdrawn_up_to`;

export function insertLabel(db: Db, label: NewLabel): void {
  sql(
    db,
    `INSERT INTO labels (assignment, question, label, note, marks, request_id, imported, source, guidelines, after_look, sighted, created_at)
     VALUES (@assignment, @question, @label, @note, @marks, @requestId, @imported, @source, @guidelines, @afterLook, @sighted, @createdAt)`,
  ).run(label);
}

export function latestLabel(db: Db, assignment: number, question: string): StoredLabel | undefined {
  const select = `SELECT ${COLUMNS} FROM ${LABELS} WHERE a.id = ? AND l.question = ? ORDER BY l.id DESC LIMIT 1`;
  return sql<StoredLabel>(db, select).get(assignment, question);
}

/** In any pass, so that a late retry is never taken for an answer to a relabelling. */
export function hasRequest(db: Db, screen: string, annotator: number, requestId: string): boolean {
  const select = sql(
    db,
    `SELECT 1 FROM ${EVER_GIVEN} WHERE a.screen = ? AND a.annotator = ? AND l.request_id = ?`,
  );
  return select.get(screen, annotator, requestId) !== undefined;
}

export function storedMarks({ marks }: Pick<StoredLabel, 'marks'>): Marks | undefined {
  return marks === null ? undefined : parseStored(marksSchema, marks);
}

/** Every answer to a question on the current run's items, changes of mind included, oldest first. */
export function labelHistory(db: Db, question: string): StoredLabel[] {
  return sql<StoredLabel>(
    db,
    `SELECT ${COLUMNS} FROM items i CROSS JOIN ${LABELS}
     WHERE i.sample = ? AND a.screen = i.id AND l.question = ? ORDER BY l.id`,
  ).all(sampleId(db, question), question);
}

/** The same on one item. */
export function labelsOnItem(db: Db, item: string, question: string): StoredLabel[] {
  const select = `SELECT ${COLUMNS} FROM ${LABELS} WHERE a.screen = ? AND l.question = ? ORDER BY l.id`;
  return sql<StoredLabel>(db, select).all(item, question);
}

/** The assignment's labels so far stay in the study, but no longer count. */
export function withdrawLabels(db: Db, assignment: number): void {
  sql(db, 'UPDATE assignments SET withdrawn_up_to = (SELECT max(id) FROM labels) WHERE id = ?').run(
    assignment,
  );
}
