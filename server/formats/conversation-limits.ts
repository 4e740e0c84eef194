// What keeps a conversation out of a study, whichever log it comes from.
import { sumBy } from '../core/collections.js';
import type { Conversation } from '../core/conversation.js';
import { shownReplies } from '../core/pair.js';
import { tooLarge } from '../core/text-file.js';
import { count } from '../core/text.js';
import { LIMITS } from './files.js';

/** About how many bytes a value takes in memory. Metadata or a judge's reasons can outweigh the messages. */
export function roughSize(value: unknown): number {
  if (typeof value === 'string') return value.length;
  return typeof value === 'object' && value !== null ? 32 + sumBy(Object.values(value), roughSize) : 8;
}

export function whyUnfit({ messages, pair, target = '' }: Conversation, bytes: number): string | undefined {
  if (bytes > LIMITS.conversationBytes)
    return tooLarge('', 'this conversation', LIMITS.conversationBytes).explanation.problem;
  const texts = [...messages.map(({ content }) => content), ...(pair ?? []), target];
  const longest = texts.reduce((most, { length }) => Math.max(most, length), 0);
  if (longest > LIMITS.messageCharacters)
    return `a message is longer than the limit of ${count(LIMITS.messageCharacters, 'character')}.`;
  if (pair && shownReplies(pair).some((reply) => reply.trim() === ''))
    return 'one of the two replies is empty, or only reasoning.';
  if (!pair && !messages.some(({ role }) => role === 'assistant'))
    return 'this conversation has no assistant message, so nothing in it can be judged.';
  return undefined;
}
