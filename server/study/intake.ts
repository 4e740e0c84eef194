import {
  answeredTurns,
  itemTurns,
  WHOLE_CONVERSATION,
  type Conversation,
  type Message,
} from '../core/conversation.js';
import { InputError } from '../core/errors.js';
import { digest, mix } from '../core/hash.js';
import { pairModels } from '../core/pair.js';
import { splitReasoning } from '../core/reasoning.js';
import type { Remark } from '../core/remark.js';
import { listed } from '../core/text.js';
import {
  findConversation,
  findUnits,
  insertConversation,
  insertUnit,
  updateConversation,
  type StoredConversation,
} from '../store/conversations.js';
import type { Db } from '../store/database.js';
import { insertPair } from '../store/pairs.js';
import { isDemo } from '../store/settings.js';
import { unfinishedImports } from '../store/sources.js';
import { blindPair } from './blind.js';
import { VerdictIntake } from './verdict-intake.js';

export interface Intake {
  key: string;
  /** Its units' ids by turn. */
  units: Map<number, number>;
  isNew: boolean;
  gainedCategory: boolean;
  addedTurns: number;
  addedVerdicts: number;
  /** What contradicts the study, and so was left out. */
  conflicts: Remark[];
}

export function refuseDemo(db: Db): void {
  if (isDemo(db))
    throw new InputError({
      problem: 'This is the demo study, which never mixes with real logs.',
      fix: { terminal: 'Name another file with --study.', page: 'Start a study of your own for them.' },
    });
}

/** A warning for whoever is about to draw from a study that may hold only part of its logs. */
export function unfinishedImportWarnings(db: Db): string[] {
  // An upload's folder is gone by now, so only the end of a path is of use.
  const logs = unfinishedImports(db).map((path) => path.split(/[\\/]/).slice(-2).join('/'));
  if (logs.length === 0) return [];
  return [
    `The import of ${listed(logs)} did not finish, so the study may hold only a part. Unless it is still running, import again before you label; only what is missing is added.`,
  ];
}

/** A model's message without the reasoning that it wrote into it. */
export function withReasoningApart(message: Message): Message {
  const { content, reasoning } = splitReasoning(message.content);
  if (content === message.content) return message;
  return {
    ...message,
    content,
    error: content === '' && !message.toolCalls ? 'the reply is only reasoning' : undefined,
    reasoning: [message.reasoning ?? [], reasoning ?? []].flat().join('\n\n') || undefined,
    unparted: message.unparted ?? message.content,
  };
}

/**
 * The metadata key that keeps `openingDigest` when reasoning or tool use was taken out of the opening messages,
 * as the digest can't then be recomputed. Exports keep it too.
 */
export const OPENING_FIELD = 'openingDigest';

const openingMessages = (messages: readonly Message[]): (Message | undefined)[] =>
  ['user', 'assistant'].map((speaker) => messages.find(({ role }) => role === speaker));

/** A hash of how a conversation opens: its model, first prompt and first reply, or all of a pair. It goes into the key. */
export function openingDigest({ model, messages, pair, metadata }: Conversation): string {
  if (pair)
    return digest(
      pairModels({ metadata }),
      messages.map(({ content }) => content),
      pair,
    );
  const kept = metadata[OPENING_FIELD];
  if (typeof kept === 'string') return kept;
  return digest(
    model,
    ...openingMessages(messages).map((message) => message?.unparted ?? message?.content ?? ''),
  );
}

function asStored(conversation: Conversation, opening: string): Conversation {
  const { messages, metadata } = conversation;
  if (messages.every(({ unparted }) => unparted === undefined)) return conversation;
  const isOpeningParted = openingMessages(messages).some((message) => message?.unparted !== undefined);
  return {
    ...conversation,
    messages: messages.map((message) => ({ ...message, unparted: undefined })),
    metadata: isOpeningParted ? { ...metadata, [OPENING_FIELD]: opening } : metadata,
  };
}

const conversationKey = (id: string | number, opening: string): string => digest(id, opening).slice(0, 32);

/** Of the ids that a conversation has in different logs, the first under which the study holds it. */
export function findStoredId(
  db: Db,
  conversation: Conversation,
  opening: string,
  ids: string[],
): string | undefined {
  return ids.find((id) => {
    const stored = findConversation(db, conversationKey(id, opening));
    return stored !== undefined && merge(stored, conversation, opening) !== undefined;
  });
}

/**
 * Adds what the study lacks of a conversation, inside the caller's transaction. `occurrence` counts the
 * conversations before it in its file that have no id and the same opening.
 */
export function takeIn(
  db: Db,
  conversation: Conversation,
  opening: string,
  occurrence: number,
  verdicts = new VerdictIntake(db),
): Intake {
  const key = conversationKey(conversation.id ?? occurrence, opening);
  const stored = findConversation(db, key);
  const units = stored ? findUnits(db, stored.row) : new Map<number, number>();
  const intake: Intake = {
    key,
    units,
    isNew: !stored,
    gainedCategory: false,
    addedTurns: 0,
    addedVerdicts: 0,
    conflicts: [],
  };
  const merged = stored && merge(stored, conversation, opening);
  if (stored && !merged) {
    // With no id, it is simply another conversation that opens the same way.
    if (conversation.id === null) return takeIn(db, conversation, opening, occurrence + 1, verdicts);
    intake.conflicts.push({
      text: `the study has "${conversation.id}" with other messages, or another topic or target; give this one an id of its own.`,
      terminal: 'If these logs are a new run, import them with --run NAME.',
    });
    return intake;
  }
  if (merged && JSON.stringify(merged) !== JSON.stringify(stored)) updateConversation(db, merged);
  if (merged) intake.gainedCategory = merged.category !== stored.category;
  const row = stored?.row ?? insertConversation(db, key, asStored(conversation, opening));
  // Its text fixes the order, so that a sheet of blind labels fits any study of the same pairs.
  if (!stored && conversation.pair)
    insertPair(db, row, conversation.pair, blindPair(conversation, conversation.pair).isBFirst);

  const turns = unitTurns(conversation);
  for (const turn of turns.length > 0 || conversation.pair ? [WHOLE_CONVERSATION, ...turns] : []) {
    if (units.has(turn)) continue;
    units.set(
      turn,
      insertUnit(db, row, turn, mix(parseInt(key.slice(0, 8), 16), Math.imul(turn, 0x9e3779b9))),
    );
    if (turn !== WHOLE_CONVERSATION) intake.addedTurns++;
  }
  for (const verdict of conversation.verdicts) {
    const unit = units.get(verdict.turn);
    if (unit === undefined) continue;
    const outcome = verdicts.save(unit, verdict);
    if (outcome === 'added') intake.addedVerdicts++;
    if (outcome === 'conflict') {
      intake.conflicts.push({
        text: `the study has another "${verdict.task}" verdict by "${verdict.judge}" for turn ${verdict.turn}, and keeps it.`,
        terminal:
          'Give this judge another name with --judge. If these logs are a new run, import them with --run NAME.',
        page: 'Give this judge another name in the file.',
      });
    }
  }
  return intake;
}

/** The turns that become units. A turn that only calls tools on the way to a reply is one only if it has a verdict. */
export function unitTurns({ messages, pair, verdicts }: Conversation): number[] {
  if (pair) return [];
  const [answered, items] = [answeredTurns(messages), itemTurns(messages)];
  if (items.length === answered.length) return items;
  const wanted = new Set([...items, ...verdicts.map(({ turn }) => turn)]);
  return answered.filter((turn) => wanted.has(turn));
}

/** The stored conversation with its gaps filled from the new one, or undefined if the two contradict each other. */
function merge(
  stored: StoredConversation,
  given: Conversation,
  opening: string,
): StoredConversation | undefined {
  const incoming = asStored(given, opening);
  const differs = (field: 'direction' | 'topic' | 'target'): boolean =>
    (stored[field] ?? incoming[field]) !== (incoming[field] ?? stored[field]);
  if (differs('direction') || differs('topic') || differs('target')) return undefined;
  const messages = [...stored.messages];
  for (const [index, message] of incoming.messages.entries()) {
    const fuller = mergeMessage(messages.at(index), message, given.messages[index].unparted);
    if (!fuller) return undefined;
    messages[index] = fuller;
  }
  const isFuller = JSON.stringify(messages) !== JSON.stringify(stored.messages);
  return {
    ...stored,
    partner: stored.partner ?? incoming.partner,
    topic: stored.topic ?? incoming.topic,
    category: stored.category ?? incoming.category,
    target: stored.target ?? incoming.target,
    metadata: { ...stored.metadata, ...incoming.metadata, ...(isFuller ? {} : stored.metadata) },
    messages,
  };
}

function mergeMessage(known: Message | undefined, message: Message, unparted?: string): Message | undefined {
  if (!known) return message;
  // An older study has the reasoning still in the text. A reply that may have labels stays an item.
  if (known.error === undefined && known.content === unparted)
    return message.error === undefined ? message : known;
  if (known.role !== message.role) return undefined;
  if (message.error !== undefined) return known;
  if (known.error !== undefined) return message;
  if (known.content !== message.content) return undefined;
  return {
    ...known,
    toolCalls: known.toolCalls ?? message.toolCalls,
    answers: known.answers ?? message.answers,
  };
}
