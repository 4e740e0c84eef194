import { groupBy } from '../core/collections.js';
import { countTruncated, replyLengths, type Conversation } from '../core/conversation.js';
import { column, scalar, sql, type Db } from './database.js';
import { parseStored, storedDetails } from './stored-json.js';
import { currentRun, inRunSql } from './runs.js';
import { keepMessages, keptMessages, readMessages, type KeptText, readText } from './texts.js';

export interface StoredConversation extends Omit<Conversation, 'verdicts'> {
  row: number;
  key: string;
}

type Row = Omit<StoredConversation, 'messages' | 'metadata' | 'target' | 'pair'> & {
  a: KeptText | null;
  b: KeptText | null;
  messages: string;
  metadata: string;
  target: string | null;
};

const SELECT = `
  SELECT c.id AS row, key, source_id AS id, model, partner, topic, category, direction, metadata, target, messages, a, b
  FROM conversations c JOIN transcripts t ON t.conversation = c.id LEFT JOIN pairs p ON p.conversation = c.id`;

function parse(db: Db, { a, b, ...row }: Row): StoredConversation {
  return {
    ...row,
    ...(a !== null && b !== null && { pair: [readText(db, a), readText(db, b)] }),
    target: row.target ?? undefined,
    messages: readMessages(db, parseStored(keptMessages, row.messages)),
    metadata: parseStored(storedDetails, row.metadata),
  };
}

export function findConversation(db: Db, key: string): StoredConversation | undefined {
  const row = sql<Row>(db, `${SELECT} WHERE key = ? AND c.run = ?`).get(key, currentRun(db));
  return row && parse(db, row);
}

export function readUnit(db: Db, unit: number): { conversation: StoredConversation; turn: number } {
  const [{ conversation, turn }] = sql<{ conversation: number; turn: number }>(
    db,
    'SELECT conversation, turn FROM units WHERE id = ?',
  ).all(unit);
  return { conversation: parse(db, sql<Row>(db, `${SELECT} WHERE c.id = ?`).all(conversation)[0]), turn };
}

/** The run's conversations in the order of import, a page at a time, so that the connection stays free between them. */
export function* allConversations(db: Db): Generator<StoredConversation> {
  const page = sql<Row>(db, `${SELECT} WHERE ${inRunSql(db, 'c')} AND c.id > ? ORDER BY c.id LIMIT 200`);
  for (let rows = page.all(0); rows.length > 0; rows = page.all(rows[rows.length - 1].row))
    yield* rows.map((row) => parse(db, row));
}

export function insertConversation(db: Db, key: string, conversation: Conversation): number {
  const { id, model, partner, topic, category, direction, target, metadata, messages } = conversation;
  const { lastInsertRowid } = sql(
    db,
    `INSERT INTO conversations (run, key, source_id, model, partner, topic, category, direction, metadata, truncated,
       reply_lengths)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ).run(
    currentRun(db),
    key,
    id,
    model,
    partner,
    topic,
    category,
    direction,
    JSON.stringify(metadata),
    countTruncated(messages),
    JSON.stringify(replyLengths(messages)),
  );
  sql(db, 'INSERT INTO transcripts (conversation, target, messages) VALUES (?, ?, ?)').run(
    lastInsertRowid,
    target ?? null,
    JSON.stringify(keepMessages(db, messages)),
  );
  return Number(lastInsertRowid);
}

export function updateConversation(
  db: Db,
  { row, partner, topic, category, target, metadata, messages }: StoredConversation,
): void {
  sql(
    db,
    'UPDATE conversations SET partner = ?, topic = ?, category = ?, metadata = ?, truncated = ?, reply_lengths = ? WHERE id = ?',
  ).run(
    partner,
    topic,
    category,
    JSON.stringify(metadata),
    countTruncated(messages),
    JSON.stringify(replyLengths(messages)),
    row,
  );
  sql(db, 'UPDATE transcripts SET target = ?, messages = ? WHERE conversation = ?').run(
    target ?? null,
    JSON.stringify(keepMessages(db, messages)),
    row,
  );
}

/** A conversation's unit ids by turn. */
export function findUnits(db: Db, conversation: number): Map<number, number> {
  return new Map(
    sql<[number, number]>(db, 'SELECT turn, id FROM units WHERE conversation = ?').raw().all(conversation),
  );
}

export function insertUnit(db: Db, conversation: number, turn: number, lot: number): number {
  const insert = sql(db, 'INSERT INTO units (run, conversation, turn, lot) VALUES (?, ?, ?, ?)');
  return Number(insert.run(currentRun(db), conversation, turn, lot).lastInsertRowid);
}

export function countConversations(db: Db): number {
  return scalar<number>(db, `SELECT count(*) FROM conversations c WHERE ${inRunSql(db, 'c')}`) ?? 0;
}

export function metadataKeys(db: Db): string[] {
  return column(
    db,
    `SELECT DISTINCT entry.key FROM conversations c, json_each(metadata) entry WHERE ${inRunSql(db, 'c')} ORDER BY 1`,
  );
}

/** The keys of the metadata that hold plain values, few enough to group by. */
export function groupingKeys(db: Db): string[] {
  return column(
    db,
    `SELECT entry.key FROM conversations c, json_each(metadata) entry WHERE ${inRunSql(db, 'c')} AND entry.atom IS NOT NULL
     GROUP BY 1 HAVING count(DISTINCT entry.atom) <= 100 ORDER BY 1`,
  );
}

export function mostTurns(db: Db): number {
  return scalar<number | null>(db, `SELECT max(turn) FROM units u WHERE ${inRunSql(db, 'u')}`) ?? 0;
}

export function findUnit(db: Db, key: string, turn: number): number | undefined {
  return scalar(
    db,
    'SELECT u.id FROM units u JOIN conversations c ON c.id = u.conversation WHERE key = ? AND c.run = ? AND turn = ?',
    key,
    currentRun(db),
    turn,
  );
}

/** The conversations' own ids by their value for a key of the metadata, for those that have both. */
export function idsByMetadata(db: Db, key: string): Map<string, string[]> {
  const rows = sql<{ value: string; id: string }>(
    db,
    `SELECT metadata ->> @key AS value, source_id AS id FROM conversations c
     WHERE ${inRunSql(db, 'c')} AND value IS NOT NULL AND source_id IS NOT NULL`,
  ).all({ key });
  return new Map(
    [...groupBy(rows, ({ value }) => value)].map(([value, some]) => [value, some.map(({ id }) => id)]),
  );
}
