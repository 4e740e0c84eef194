import type { Two } from '../core/conversation.js';
import { scalar, sql, type Db } from './database.js';
import { inRunSql } from './runs.js';
import { keepText } from './texts.js';

/** SQL for whether the conversation with this id is a pair. */
export function isPairSql(conversation: string): string {
  return `${conversation} IN (SELECT conversation FROM pairs)`;
}

export function insertPair(db: Db, conversation: number, [a, b]: Two, isBFirst: boolean): void {
  sql(db, 'INSERT INTO pairs (conversation, b_first, a, b) VALUES (?, ?, ?, ?)').run(
    conversation,
    Number(isBFirst),
    keepText(db, a),
    keepText(db, b),
  );
}

/** Whether people see this unit's reply B first. */
export function showsBFirst(db: Db, unit: number): boolean {
  return scalar(db, 'SELECT b_first FROM pairs JOIN units u USING (conversation) WHERE u.id = ?', unit) === 1;
}

export function holdsOnlyPairs(db: Db): boolean {
  const query = `SELECT EXISTS (SELECT 1 FROM pairs)
    AND NOT EXISTS (SELECT 1 FROM conversations c WHERE ${inRunSql(db, 'c')} AND NOT ${isPairSql('c.id')})`;
  return scalar(db, query) === 1;
}
