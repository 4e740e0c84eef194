import { sql, type Db } from './database.js';
import { sampleId } from './questions.js';

/** The owner's answer for an item: an adjudication, or a calibration item's reference. */
export interface Ruling {
  label: string;
  reason: string;
}

export interface StoredRuling {
  item: string;
  question: string;
  pass: number;
  /** Null withdraws the ruling before it. */
  label: string | null;
  reason: string;
  /** The import that brought it. */
  source: number | null;
  sighted: number;
}

export function insertRuling(db: Db, ruling: StoredRuling): void {
  sql(
    db,
    `INSERT INTO rulings (item, question, pass, label, reason, source, sighted, created_at)
     VALUES (@item, @question, @pass, @label, @reason, @source, @sighted, @now)`,
  ).run({ ...ruling, now: Date.now() });
}

/** Oldest first, on the current run's items. */
export function rulingHistory(db: Db, question: string): StoredRuling[] {
  const select =
    'SELECT r.* FROM rulings r JOIN items i ON i.id = r.item WHERE i.sample = ? AND r.question = ? ORDER BY r.id';
  return sql<StoredRuling>(db, select).all(sampleId(db, question), question);
}

export function rulingsOnItem(db: Db, item: string, question: string): StoredRuling[] {
  const select = 'SELECT * FROM rulings WHERE item = ? AND question = ? ORDER BY id';
  return sql<StoredRuling>(db, select).all(item, question);
}

/** The one that some rulings leave in force. */
export function lastRuling(rulings: StoredRuling[]): Ruling | undefined {
  const { label = null, reason = '' } = rulings.at(-1) ?? {};
  return label === null ? undefined : { label, reason };
}

/** The owner's answer for a calibration item. */
export function findReference(db: Db, item: string, question: string): Ruling | undefined {
  return lastRuling(rulingsOnItem(db, item, question));
}
