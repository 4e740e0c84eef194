// The owner's own names for what went wrong on an item. A kind belongs to the item, so it holds for every version.
import { type Db, sql } from './database.js';
import { sampleId } from './questions.js';

export function readKinds(db: Db, question: string): Map<string, string> {
  const select =
    'SELECT item, e.kind FROM error_kinds e JOIN items ON id = item WHERE sample = ? AND question = ?';
  return new Map(sql<[string, string]>(db, select).raw().all(sampleId(db, question), question));
}

export function saveKind(db: Db, item: string, question: string, kind: string | null): void {
  if (kind === null) sql(db, 'DELETE FROM error_kinds WHERE item = ? AND question = ?').run(item, question);
  else sql(db, 'INSERT OR REPLACE INTO error_kinds VALUES (?, ?, ?)').run(item, question, kind);
}
