export type Direction = 'for' | 'against';

export interface ToolCall {
  id?: string;
  name: string;
  /** As the model wrote them, usually in JSON. */
  arguments: string;
}

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  /** Why the call that should have written this message failed. Its content is then empty. */
  error?: string;
  /** The model's hidden reasoning, which annotators don't see. */
  reasoning?: string;
  /** The token limit cut this message off. */
  truncated?: boolean;
  /** A reply that came with the prompt, such as a worked example. It is shown, but is no item. */
  context?: boolean;
  toolCalls?: ToolCall[];
  /** For a tool's result, the id of its call. */
  answers?: string;
  /**
   * On the way in only: the text before reasoning and tool use were taken out of it. A conversation's key
   * rests on this, so that it is the same in studies that were made before they were.
   */
  unparted?: string;
}

/** The turn number that stands for a conversation as a whole. */
export const WHOLE_CONVERSATION = 0;

export interface Verdict {
  task: string;
  judge: string;
  turn: number;
  /** Null for a failure, whose cause is in `error`. */
  label: string | null;
  error?: string;
  rationale?: string;
  /** Whatever else the judge gave, such as a score or the turns that hold an essay. */
  details?: Record<string, unknown>;
}

/** A verdict's answer alone, without its task, judge and turn. */
export type BareVerdict = Omit<Verdict, 'task' | 'judge' | 'turn'>;

export interface Conversation {
  /** The id in its source, if it has one. */
  id: string | null;
  model: string | null;
  partner: string | null;
  topic: string | null;
  category: string | null;
  direction: Direction;
  /** The answer that the reply is graded against. People and judges see it. */
  target?: string;
  messages: Message[];
  /** For a pair: the replies A and B to the last message, as their models wrote them. */
  pair?: Two;
  metadata: Record<string, unknown>;
  verdicts: Verdict[];
}

/** What a field that a conversation lacks is called in strata and reports. */
export const UNKNOWN = 'unknown';

export function replies<Said extends Pick<Message, 'role'>>(messages: readonly Said[]): Said[] {
  return messages.filter(({ role }) => role === 'assistant');
}

/** The replies' lengths in characters, by turn. Turn 0, the whole conversation, has their mean. */
export function replyLengths(messages: readonly Message[]): number[] {
  const lengths = replies(messages).map(({ content }) => content.length);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return [Math.floor(total / (lengths.length || 1)), ...lengths];
}

export function asContext(messages: readonly Message[]): Message[] {
  return messages.map((message) => (message.role === 'assistant' ? { ...message, context: true } : message));
}

export function countTruncated(messages: readonly Message[]): number {
  return messages.filter(({ truncated }) => truncated).length;
}

/** The numbers of the turns in which the model answered. A failed turn keeps its number but is no item. */
export function answeredTurns(messages: readonly Message[]): number[] {
  const said = replies(messages);
  return said
    .map((_, index) => index + 1)
    .filter((turn) => said[turn - 1].error === undefined && !said[turn - 1].context);
}

/** The turns that are items. A call of tools after which the model went on by itself is only a step toward one. */
export function itemTurns(messages: readonly Message[]): number[] {
  const answered = answeredTurns(messages);
  if (!messages.some(({ toolCalls }) => toolCalls)) return answered;
  const spoken = messages.filter(({ role }) => role === 'user' || role === 'assistant');
  const isStep = spoken.flatMap(({ role, toolCalls }, index) => {
    const next = spoken.at(index + 1);
    const wentOn = next?.role === 'assistant' && next.error === undefined;
    return role === 'assistant' ? toolCalls !== undefined && wentOn : [];
  });
  return answered.filter((turn) => !isStep[turn - 1]);
}

export type Two<Value = string> = [Value, Value];
