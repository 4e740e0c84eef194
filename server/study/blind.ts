import {
  UNKNOWN,
  WHOLE_CONVERSATION,
  type Conversation,
  type Direction,
  type Two,
} from '../core/conversation.js';
import { dialogueUpTo, type Spoken, type ToolUse } from '../core/dialogue.js';
import { digest } from '../core/hash.js';
import { pairModels, shownReplies } from '../core/pair.js';
import { shownMessages, type Task } from '../core/task.js';
import { readUnit, type StoredConversation } from '../store/conversations.js';
import type { Db } from '../store/database.js';
import { showsBFirst } from '../store/pairs.js';
import { mayUpset } from './categories.js';

/** All that an annotator is ever sent of a conversation. Each key is named here, so nothing gets in by accident. */
export interface BlindText {
  topic: string | null;
  direction: Direction;
  /** The answer that the reply is graded against. */
  target?: string;
  /** For a turn, the last one is the reply to be judged. A message that failed is empty. */
  messages: { role: Spoken['role']; content: string; tools?: ToolUse[] }[];
  /** For a pair, the first and the second reply. Which of them is A is never sent. */
  replies?: Two;
  /** The page hides the text until the annotator asks for it. */
  sensitive?: true;
  /** They have declined its category since they answered it, so it is hidden whatever their settings. */
  declined?: true;
}

export interface BlindItem extends BlindText {
  id: string;
  phase: 'calibration' | 'main';
  /** A worked example, on which a skip is a miss. */
  example?: true;
  /** The tasks that it asks, where calibration asks only some of the screen's. */
  questions?: string[];
}

export function blindText(db: Db, task: Task, unit: number, optOuts: readonly string[] = []): BlindText {
  const { conversation, turn } = readUnit(db, unit);
  const { pair, category } = conversation;
  const mask = nameMasker(pair ? pairModels(conversation) : [conversation.model]);
  return {
    ...itemText(task, conversation, turn, { mask, isBFirst: pair && showsBFirst(db, unit) }),
    ...(optOuts.includes(category ?? UNKNOWN) && { declined: true }),
  };
}

/** An item's text. With no options it is the owner's: no name is hidden, and a pair's A comes first. */
export function itemText(
  task: Task,
  conversation: StoredConversation,
  turn: number,
  { mask = (text) => text, isBFirst = false }: { mask?: (text: string) => string; isBFirst?: boolean } = {},
): BlindText {
  const replies = conversation.pair && shownReplies(conversation.pair, isBFirst);
  const maskUse = (use: ToolUse): ToolUse => ({
    name: use.name,
    arguments: use.arguments && mask(use.arguments),
    result: use.result && mask(use.result),
  });
  return {
    topic: conversation.topic,
    direction: conversation.direction,
    ...(conversation.target !== undefined && { target: mask(conversation.target) }),
    messages: shownMessages(task, conversation.messages, turn).map(({ role, content, tools }) => ({
      role,
      content: mask(content),
      ...(tools && { tools: tools.map(maskUse) }),
    })),
    ...(replies && { replies: [mask(replies[0]), mask(replies[1])] }),
    ...(mayUpset(task, conversation.category ?? UNKNOWN) && { sensitive: true }),
  };
}

export function exampleText(task: Task, index: number): BlindText {
  const { topic = null, direction, messages, replies } = task.examples[index];
  return { topic, direction, messages, ...(replies && { replies }) };
}

/** Hides a model that gives its own name. A name that could be an ordinary word or number ("base") is left. */
function nameMasker(models: (string | null)[]): (text: string) => string {
  const names = models
    .flatMap((model) => [model ?? '', model?.split('/').at(-1) ?? ''])
    .filter((name) => name.length > 3 && /\p{L}/u.test(name) && /[\d/_-]/.test(name))
    // Longest first, or hiding "gpt-4" would leave the "-turbo" of "gpt-4-turbo" showing.
    .sort((a, b) => b.length - a.length);
  if (names.length === 0) return (text) => text;
  const escaped = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(`(?<!\\w)(?:${escaped.join('|')})(?!\\w)`, 'gi');
  return (text) => text.replace(pattern, '[name hidden]');
}

/**
 * A pair's order, and what its items' ids are made from. Both follow from the text that people read and from nothing
 * else, so neither tells which reply is A or whose it is.
 */
export function blindPair(
  conversation: Pick<Conversation, 'messages' | 'metadata'>,
  pair: Two,
): { isBFirst: boolean; marks: Two } {
  const mask = nameMasker(pairModels(conversation));
  const prompt = dialogueUpTo(conversation.messages, WHOLE_CONVERSATION).map(({ content }) => mask(content));
  const [a, b] = shownReplies(pair).map(mask);
  const marks: Two = [digest(prompt, a, b), digest(prompt, b, a)];
  return { isBFirst: marks[1] < marks[0], marks };
}
