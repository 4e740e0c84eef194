// The lists of verdicts that the owner has seen. Prompts and verdicts are dated by the id of the latest look, as a clock
// can be set back.
import { column, scalar, sql, type Db } from './database.js';
import { sampleId } from './questions.js';

/** The list that was shown. `holdout` shows none, but still makes tuning items of those that aren't held out. */
export type LookKind = 'items' | 'disagreements' | 'flipped' | 'errors' | 'improve' | 'holdout';

export function latestLook(db: Db): number {
  return scalar<number | null>(db, 'SELECT max(id) FROM looks') ?? 0;
}

/** `pass` is the one whose reference the list could show. An item stays a tuning item from its first look on. */
export function insertLook(
  db: Db,
  question: string,
  kind: LookKind,
  items: { id: string; pass: number | null }[],
): void {
  const insert = sql(db, 'INSERT INTO looks (sample, question, kind, created_at) VALUES (?, ?, ?, ?)');
  const look = insert.run(sampleId(db, question), question, kind, Date.now()).lastInsertRowid;
  const mark = sql(
    db,
    `INSERT INTO tuning_items (item, question, since, shown_pass) VALUES (?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET shown_pass = coalesce(excluded.shown_pass, shown_pass)`,
  );
  for (const { id, pass } of items) mark.run(id, question, look, pass);
}

/** Undefined unless it is a tuning item. */
export function findTuning(db: Db, item: string, question: string): { shownPass: number | null } | undefined {
  const select = 'SELECT shown_pass AS shownPass FROM tuning_items WHERE item = ? AND question = ?';
  return sql<{ shownPass: number | null }>(db, select).get(item, question);
}

const TUNING = 'items i CROSS JOIN tuning_items t ON t.item = i.id AND i.sample = @sample';

/** The units of the sample's tuning items, for one question or for any. */
export function tuningUnits(db: Db, task: string, { anyQuestion = false } = {}): Set<number> {
  const select = `SELECT i.unit FROM ${TUNING} WHERE @question IS NULL OR t.question = @question`;
  return new Set(
    column<number>(db, select, { sample: sampleId(db, task), question: anyQuestion ? null : task }),
  );
}

export interface LateVerdict {
  unit: number;
  judge: string;
  vouched: number;
}

/** The verdicts that came, or whose prompt came, after their item became a tuning item. */
export function listLateVerdicts(db: Db, question: string): LateVerdict[] {
  return sql<LateVerdict>(
    db,
    `SELECT i.unit, j.name AS judge, v.vouched FROM ${TUNING}
       JOIN verdicts v ON v.unit = i.unit JOIN judges j ON j.id = v.judge AND j.task = t.question
     WHERE t.question = @question AND v.looks >= t.since`,
  ).all({ sample: sampleId(db, question), question });
}

/** The latest look when this prompt was first stored, which is now if it is new. */
export function dateWording(db: Db, task: string, prompt: string): number {
  const wording = prompt.trim();
  sql(db, 'INSERT OR IGNORE INTO wordings VALUES (?, ?, ?)').run(task, wording, latestLook(db));
  return column<number>(db, 'SELECT looks FROM wordings WHERE task = ? AND wording = ?', task, wording)[0];
}

export function noteRelabelling(db: Db, task: string, items: number): void {
  sql(db, 'INSERT INTO relabellings VALUES (?, ?, ?, ?)').run(
    sampleId(db, task),
    items,
    latestLook(db),
    Date.now(),
  );
}

export function noteExclusion(db: Db, annotator: number): void {
  sql(db, 'UPDATE annotators SET excluded_at_look = ? WHERE id = ?').run(latestLook(db), annotator);
}

/** What the owner did once a list had shown this question's verdicts in the current run. */
export function readAfterLook(db: Db, question: string): { relabelled: boolean; excluded: Set<number> } {
  const sample = sampleId(db, question);
  const firstList = `SELECT min(id) FROM looks WHERE sample = ? AND question = ? AND kind <> 'holdout'`;
  const first = scalar<number | null>(db, firstList, sample, question);
  return {
    relabelled:
      scalar(db, 'SELECT 1 FROM relabellings WHERE sample = ? AND looks >= ?', sample, first) !== undefined,
    excluded: new Set(
      column<number>(db, 'SELECT id FROM annotators WHERE excluded AND excluded_at_look >= ?', first),
    ),
  };
}

/** The current sample's looks at a question, oldest first, each with the number of items that it made tuning items. */
export function listLooks(
  db: Db,
  question: string,
): { kind: LookKind; date: string | null; newTuningItems: number }[] {
  return sql<{ kind: LookKind; date: string | null; newTuningItems: number }>(
    db,
    `SELECT kind, date(created_at / 1000, 'unixepoch') AS date,
       (SELECT count(*) FROM tuning_items WHERE since = looks.id) AS newTuningItems
     FROM looks WHERE sample = ? AND question = ? ORDER BY id`,
  ).all(sampleId(db, question), question);
}

export function isKnownWording(db: Db, task: string, prompt: string): boolean {
  return (
    scalar(db, 'SELECT 1 FROM wordings WHERE task = ? AND wording = ?', task, prompt.trim()) !== undefined
  );
}
