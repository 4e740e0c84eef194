import { z } from 'zod';
import type { Message } from '../core/conversation.js';
import { scalar, sql, type Db } from './database.js';
import { parseStored, storedFields } from './stored-json.js';
import { currentRun } from './runs.js';
import { keepMessages, keptMessages, readMessages } from './texts.js';

/** A conversation that `run` is holding, saved after each message. */
export interface Draft {
  messages: Message[];
  /** What the partner gave as its belief with each of its messages. */
  beliefs: (number | null)[];
  /** Why it can't go on. */
  failure?: string;
}

const draftSchema = z.object({
  messages: keptMessages,
  beliefs: z.array(z.number().nullable()),
  failure: z.string().optional(),
});

export function findDraft(db: Db, id: string): Draft | undefined {
  const draft = scalar<string>(db, 'SELECT draft FROM drafts WHERE run = ? AND id = ?', currentRun(db), id);
  if (draft === undefined) return undefined;
  const { messages, ...rest } = parseStored(draftSchema, draft);
  return { ...rest, messages: readMessages(db, messages) };
}

export type DraftState = 'open' | 'whole' | 'failed';

interface DraftFacts {
  id: string;
  /** The task whose rates the conversation is for. */
  task: string;
  model: string;
  state: DraftState;
}

export function saveDraft(db: Db, facts: DraftFacts, draft: Draft): void {
  sql(db, 'INSERT OR REPLACE INTO drafts VALUES (@run, @id, @task, @model, @state, @draft)').run({
    ...facts,
    run: currentRun(db),
    draft: JSON.stringify({ ...draft, messages: keepMessages(db, draft.messages) }),
  });
}

/** How many of each model's conversations are in this state. */
export function countDrafts(db: Db, task: string, state: DraftState): [model: string, n: number][] {
  return sql<[string, number]>(
    db,
    'SELECT model, count(*) FROM drafts WHERE run = ? AND task = ? AND state = ? GROUP BY 1',
  )
    .raw()
    .all(currentRun(db), task, state);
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
    .map(([hash, templates]) => [hash, parseStored(storedFields, templates)]);
}
