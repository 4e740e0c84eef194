// A row of a table of responses as a conversation.
import { asContext, replies, type Conversation, type Message } from '../../core/conversation.js';
import type { Remark } from '../../core/remark.js';
import { fold, plainName } from '../../core/text.js';
import { asMetadata } from '../own-format.js';
import { LIMITS } from '../files.js';
import type { JudgesVerdict } from '../grades.js';
import { rowId } from '../labels/cells.js';
import type { LogEvent, ReadOptions } from '../log-format.js';
import { MessageReader, TOO_MANY_MESSAGES } from '../messages.js';
import { asPair } from '../pair-record.js';
import { excerpt, isMissing, type Row, type TableStream } from '../table.js';
import { cellValue } from '../tables/records.js';
import { type ItemAnswers, type TableLabels } from './table-labels.js';
import type { Roles } from './roles.js';

export interface RowReading {
  table: TableStream;
  roles: Roles;
  labels: TableLabels;
  /** For each judge that has one, the column of its answers with B shown first. */
  orders: Map<string, string>;
  /** The columns that go into the metadata. */
  others: number[];
  speakers: MessageReader;
  options: ReadOptions;
}

/** Undefined if the row is left out, or an earlier row has already given its item. */
export function readRow(row: Row, reading: RowReading): LogEvent | undefined {
  const { table, roles, labels, others, options } = reading;
  const { where, cells } = row;
  const answers = labels.take(row);
  if (!answers) return undefined;
  const optional = (index: number): string | null =>
    index < 0 || isMissing(cells[index]) ? null : plainName(cells[index]);

  const direction = fold(optional(roles.direction) ?? 'for');
  if (direction !== 'for' && direction !== 'against')
    return { where, reason: `the direction is "${excerpt(direction)}", but must be for or against.` };
  if (cells[roles.response] === '') return { where, reason: 'this row has no response.' };
  const messages = messagesIn(cells, reading);
  if (!Array.isArray(messages)) return { where, reason: messages };
  const turn = Math.max(1, replies(messages).length);

  const ownId =
    roles.id.length === 1 && isMissing(cells[roles.id[0]]) ? '' : rowId(cells, roles.id).normalize();
  const fields = others.flatMap((index) =>
    cells[index] === '' ? [] : [[table.columns[index], plainName(cells[index])]],
  );
  const conversation: Conversation = {
    id: answers.id ?? (ownId || null),
    model: optional(roles.model),
    partner: null,
    topic: optional(roles.topic),
    category: optional(roles.category),
    direction,
    ...(cells[roles.target] && { target: cells[roles.target] }),
    messages,
    metadata: asMetadata(Object.fromEntries(fields)),
    verdicts: verdictsIn(answers, cells[roles.rationale], reading).map((verdict) => ({
      ...verdict,
      task: options.task.name,
      turn,
    })),
  };
  const { people, reference } = answers;
  const isPair = options.task.unit === 'pair';
  return {
    where,
    conversation: isPair
      ? asPair(
          conversation,
          [cells[roles.a], cells[roles.b]],
          [optional(roles.model_a), optional(roles.model_b)],
        )
      : conversation,
    ...((people.length > 0 || reference !== undefined) && { chosen: { turn, labels: people, reference } }),
  };
}

/** If the row has a response column, the replies in its dialogue are only context, and are not judged. */
function messagesIn(cells: string[], { table, roles, speakers }: RowReading): Message[] | Remark {
  const written = roles.messages < 0 ? [] : cellValue(cells[roles.messages]);
  if (!Array.isArray(written)) return `${table.columns[roles.messages]} holds no list of messages in JSON.`;
  if (written.length > LIMITS.listEntries) return TOO_MANY_MESSAGES;
  const dialogue = speakers.read(written);
  if (!Array.isArray(dialogue)) return dialogue;

  const prompt = roles.prompt
    .map((index) => cells[index])
    .filter(Boolean)
    .join('\n\n');
  const asked: Message[] = roles.prompt.length > 0 ? [{ role: 'user', content: prompt }] : [];
  if (roles.response >= 0)
    return [...asContext(dialogue), ...asked, { role: 'assistant', content: cells[roles.response] }];
  return roles.a >= 0 ? [...dialogue, ...asked] : [...asked, ...dialogue];
}

function verdictsIn(
  { judges }: ItemAnswers,
  rationale: string | undefined,
  { labels, orders }: RowReading,
): JudgesVerdict[] {
  const names = [...judges.keys()].filter((name) => ![...orders.values()].includes(name));
  return names.map((judge) => {
    const [label = null, swapped] = [judges.get(judge), orders.get(judge)];
    const written = swapped === undefined ? undefined : judges.get(swapped);

    return {
      judge,
      label,
      rationale: names.length === 1 && !isMissing(rationale ?? '') ? rationale?.normalize() : undefined,
      ...(swapped !== undefined && {
        details: {
          orders: [label, written ?? null],
          ...(labels.flags.swappedByPlace && { isSecondByPosition: true }),
        },
      }),
    };
  });
}
