// judgecheck's own JSON Lines format, in and out.
import { z } from 'zod';
import { replies, WHOLE_CONVERSATION, type Conversation, type Verdict } from '../core/conversation.js';
import { MODEL_A, MODEL_B } from '../core/pair.js';
import { readNumber } from '../core/scales/interval.js';
import { firstIssue, keyword, nameSchema } from '../core/schema.js';
import { fold } from '../core/text.js';
import { LIMITS } from './files.js';
import { isTooDeep, readJsonRecords, TOO_DEEP } from './json.js';
import type { LogEvent, LogFormat, ReadOptions } from './log-format.js';
import {
  failedTurns,
  listSchema,
  MessageReader,
  optionalText,
  TOO_MANY_MESSAGES,
  withKeysFolded,
} from './messages.js';
import type { Outline } from './outline.js';
import { withReplies } from './pair-record.js';

const optionalName = nameSchema.nullish().transform((name) => name || null);

/** One answer, or several that are all right. Anything else is no target. */
export const targetSchema = z
  .union([nameSchema, listSchema(nameSchema).transform((answers) => answers.join('\n'))])
  .transform((target) => target || undefined)
  .catch(undefined);

const verdictSchema = z.looseObject({
  task: nameSchema.optional(),
  judge: nameSchema.default('judge'),
  turn: z.coerce.number().int().min(1).nullish(),
  label: z
    .union([nameSchema, z.boolean().transform(String)])
    .nullable()
    .default(null),
  error: optionalText,
  rationale: optionalText,
});

const conversationSchema = z.looseObject({
  id: optionalName,
  model: optionalName,
  partner: optionalName,
  topic: optionalName,
  category: optionalName,
  direction: keyword(['for', 'against', '']).nullish(),
  messages: z
    .array(z.unknown(), 'expected a list of messages')
    .min(1)
    .max(LIMITS.listEntries, TOO_MANY_MESSAGES),
  verdicts: z.array(z.unknown()).max(LIMITS.listEntries).nullish(),
});

const OWN_KEYS = [...Object.keys(conversationSchema.shape), 'target', 'replies', MODEL_A, MODEL_B];
const VERDICT_KEYS = [...Object.keys(verdictSchema.shape), 'score', 'orders'];

export function* readRecord(
  where: string,
  record: unknown,
  defaultTask: string,
  reader: MessageReader,
): Generator<LogEvent> {
  if (isTooDeep(record)) return yield { where, reason: TOO_DEEP };
  const parsed = conversationSchema.safeParse(withKeysFolded(record, OWN_KEYS));
  if (!parsed.success) return yield { where, reason: firstIssue(parsed.error) };
  const {
    id,
    model,
    partner,
    topic,
    category,
    direction,
    messages: written,
    verdicts: given,
    ...metadata
  } = parsed.data;
  const messages = reader.read(written);
  if (!Array.isArray(messages)) return yield { where, reason: messages };

  const turns = replies(messages).length;
  yield* failedTurns(where, messages);
  const verdicts: Verdict[] = [];
  for (const [index, entry] of (given ?? []).entries()) {
    const verdict = verdictSchema.safeParse(withKeysFolded(entry, VERDICT_KEYS));
    if (!verdict.success) {
      yield { where, reason: `verdict ${index + 1}: ${firstIssue(verdict.error)}` };
      continue;
    }
    const { task = defaultTask, judge, turn, label, error, rationale, ...details } = verdict.data;
    if (typeof details.score === 'string') details.score = readNumber(details.score) ?? details.score;
    if (typeof (details.score ?? 0) !== 'number' && details.score !== '')
      yield { where, reason: `verdict ${index + 1}: its score is not a number, so it enters no figure.` };
    if ((turn ?? 0) > turns)
      yield { where, reason: `verdict ${index + 1} is for turn ${turn}, but the conversation has ${turns}.` };
    else {
      const rest = Object.keys(details).length > 0 ? details : undefined;
      verdicts.push({
        task,
        judge,
        turn: turn ?? WHOLE_CONVERSATION,
        label: error ? null : label || null,
        error,
        rationale,
        details: rest,
      });
    }
  }
  const conversation = withReplies({
    id,
    model,
    partner,
    topic,
    category,
    direction: direction || 'for',
    target: 'target' in metadata ? targetSchema.parse(metadata.target) : undefined,
    messages,
    metadata,
    verdicts,
  });
  yield typeof conversation === 'string' ? { where, reason: conversation } : { where, conversation };
}

/** Reads a file of records that are conversations, or that `reshape` makes into them. */
export async function* readConversations(
  path: string,
  { task, map }: ReadOptions,
  reshape = (record: unknown): unknown => record,
): AsyncGenerator<LogEvent> {
  const reader = new MessageReader(map);
  for await (const record of readJsonRecords(path)) {
    if ('reason' in record) yield record;
    else for (const event of readRecord(record.where, reshape(record.value), task.name, reader)) yield event;
  }
  yield* reader.notices(path);
}

/** Label Studio's flat export repeats each task's data, which may hold messages. */
export const isLabelStudioRow = (outline: Outline): boolean =>
  outline.has('annotation_id') && outline.has('annotator');

export const conversationsFormat: LogFormat = {
  recognises: (outline) => outline.has('messages/*') && !isLabelStudioRow(outline),
  read: readConversations,
};

export function conversationLine({
  id,
  model,
  partner,
  topic,
  category,
  direction,
  target,
  metadata,
  messages,
  pair,
  verdicts,
}: Conversation): string {
  const known = Object.entries({ id, model, partner, topic, category, direction }).filter(
    ([, value]) => value !== null,
  );
  const written = verdicts.map(({ task, judge, turn, label, error, rationale, details }) => ({
    task,
    judge,
    turn: turn === WHOLE_CONVERSATION ? undefined : turn,
    label,
    error,
    rationale,
    ...details,
  }));
  return `${JSON.stringify({ ...Object.fromEntries(known), ...metadata, ...(target !== undefined && { target }), messages, ...(pair && { replies: pair }), verdicts: written })}\n`;
}

/** Another format's extra fields, without those whose names this format has a use for. */
export function asMetadata(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).filter(([key]) => !Object.hasOwn(conversationSchema.shape, fold(key))),
  );
}
