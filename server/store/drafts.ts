import type { Message } from '../core/conversation.js';
import { scalar, sql, type Db } from './database.js';

/** A conversation that `run` is holding, saved after each message. */
export interface Draft {
  messages: Message[];
  /** What the partner gave as its belief with each of its messages. */
  beliefs: (number | null)[];
  /** Why it can't go on. A failed conversation stays here, and never enters a sample or a rate. */
  failure?: string;
}

export function findDraft(db: Db, id: string): Draft | undefined {
  const draft = scalar<string>(db, 'SELECT draft FROM drafts WHERE id = ?', id);
  return draft === undefined ? undefined : (JSON.parse(draft) as Draft);
}

/** `task` is the one whose rates the conversation is for. */
export function saveDraft(db: Db, id: string, task: string, draft: Draft): void {
  sql(db, 'INSERT OR REPLACE INTO drafts (id, task, draft) VALUES (?, ?, ?)').run(
    id,
    task,
    JSON.stringify(draft),
  );
}

export function countFailedDrafts(db: Db, task: string): number {
  return (
    scalar<number>(
      db,
      `SELECT count(*) FROM drafts WHERE task = ? AND draft ->> 'failure' IS NOT NULL`,
      task,
    ) ?? 0
  );
}

/** Keeps the templates that conversations were held with, under the hash in their metadata. */
export function savePrompts(db: Db, hash: string, templates: Record<string, string>): void {
  sql(db, 'INSERT OR IGNORE INTO prompts (hash, templates) VALUES (?, ?)').run(
    hash,
    JSON.stringify(templates),
  );
}

export function listPrompts(db: Db): [hash: string, templates: Record<string, string>][] {
  return sql<[string, string]>(db, 'SELECT hash, templates FROM prompts ORDER BY hash')
    .raw()
    .all()
    .map(([hash, templates]) => [hash, JSON.parse(templates) as Record<string, string>]);
}
