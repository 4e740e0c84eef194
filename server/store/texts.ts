// A long text is stored once, however many conversations, runs, drafts and calls hold it.
import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Message } from '../core/conversation.js';
import { column, sql, type Db } from './database.js';

/** A shorter text takes less room inline than as a row of its own with an id and an index entry. */
const SHORTEST_SHARED = 1000;

/** A short text itself, or a long one's id. */
export type KeptText = string | number;

export function keepText(db: Db, text: string): KeptText {
  // SQLite would replace half a surrogate pair, which JSON keeps.
  if (text.length < SHORTEST_SHARED || /\p{Surrogate}/u.test(text)) return text;
  const shortHash = parseInt(hash('sha1', text).slice(0, 8), 16);
  const alike = column<number>(db, 'SELECT id FROM texts WHERE hash = ?', shortHash);
  const known = alike.find((id) => readText(db, id) === text);
  return (
    known ??
    Number(sql(db, 'INSERT INTO texts (hash, text) VALUES (?, ?)').run(shortHash, text).lastInsertRowid)
  );
}

export function readText(db: Db, kept: KeptText): string {
  return typeof kept === 'string' ? kept : column<string>(db, 'SELECT text FROM texts WHERE id = ?', kept)[0];
}

export type KeptMessage = Omit<Message, 'content'> & { content: KeptText };

export const keptMessages: z.ZodType<KeptMessage[]> = z.array(
  z.object({
    role: z.enum(['system', 'user', 'assistant', 'tool']),
    content: z.union([z.string(), z.number()]),
    error: z.string().optional(),
    reasoning: z.string().optional(),
    truncated: z.boolean().optional(),
    context: z.boolean().optional(),
    toolCalls: z
      .array(z.object({ id: z.string().optional(), name: z.string(), arguments: z.string() }))
      .optional(),
    answers: z.string().optional(),
  }),
);

export function keepMessages(db: Db, messages: readonly Message[]): KeptMessage[] {
  return messages.map((message) => ({ ...message, content: keepText(db, message.content) }));
}

export function readMessages(db: Db, kept: KeptMessage[]): Message[] {
  return kept.map((message) => ({ ...message, content: readText(db, message.content) }));
}
