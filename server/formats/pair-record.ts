// What makes a record of a conversations file, or a row of a table, a pair.
import { z } from 'zod';
import type { Conversation, Two } from '../core/conversation.js';
import { matchupName, MODEL_A, MODEL_B } from '../core/pair.js';
import { nameSchema } from '../core/schema.js';

const modelSchema = nameSchema.nullish().transform((name) => name || null);

const replySchema = z.union([
  z.string().transform((content) => ({ content, model: null })),
  z.object({ content: z.string(), model: modelSchema }),
]);

const pairSchema = z.object({
  replies: z.tuple([replySchema, replySchema]),
  [MODEL_A]: modelSchema,
  [MODEL_B]: modelSchema,
});

/** A pair's `model` names both of its models, so that pairs are sampled and broken down by which two met. */
export function asPair(conversation: Conversation, pair: Two, [a, b]: Two<string | null>): Conversation {
  return {
    ...conversation,
    pair,
    model: matchupName([a, b]) ?? conversation.model,
    metadata: { ...conversation.metadata, [MODEL_A]: a ?? undefined, [MODEL_B]: b ?? undefined },
  };
}

/** Messages that end unanswered make a pair with their `replies`. Gives the reason if those can't be read. */
export function withReplies(conversation: Conversation): Conversation | string {
  const { replies, ...metadata } = conversation.metadata;
  if (replies === undefined || conversation.messages.at(-1)?.role === 'assistant') return conversation;
  const given = pairSchema.safeParse(conversation.metadata).data;
  if (!given) return 'a pair needs "replies" as a list of two texts, and any model names as text.';
  const [a, b] = given.replies;
  return asPair(
    { ...conversation, metadata },
    [a.content, b.content],
    [a.model ?? given[MODEL_A], b.model ?? given[MODEL_B]],
  );
}
