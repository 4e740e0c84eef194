// A chat message, in the spellings of the tools and APIs that write one.
import { z } from 'zod';
import { replies, type Message, type ToolCall } from '../core/conversation.js';
import type { Remark } from '../core/remark.js';
import { describeIssue, nameSchema } from '../core/schema.js';
import { count, fold, listed, shellWord } from '../core/text.js';
import { LIMITS } from './files.js';
import { isObject, type Skipped } from './json.js';
import type { LogEvent } from './log-format.js';

export const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? undefined);

/** A list that is given up at its first bad entry, as a million complaints would exhaust memory. */
export function listSchema<Entry>(entrySchema: z.ZodType<Entry>): z.ZodType<Entry[]> {
  return z
    .array(z.unknown())
    .max(LIMITS.listEntries)
    .transform((values, context) => {
      const entries: Entry[] = [];
      for (const [index, value] of values.entries()) {
        const parsed = entrySchema.safeParse(value);
        if (!parsed.success) {
          const [{ path, message }] = parsed.error.issues;
          context.addIssue({ code: 'custom', path: [index, ...path], message });
          return z.NEVER;
        }
        entries.push(parsed.data);
      }
      return entries;
    });
}

/** Lower-cases a format's own keys, so that one written as "Model" doesn't pass silently as metadata. */
export function withKeysFolded(record: unknown, ownKeys: readonly string[]): unknown {
  if (!isObject(record) || Object.keys(record).every((key) => key === key.toLowerCase())) return record;
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [ownKeys.includes(fold(key)) ? fold(key) : key, value]),
  );
}

export const TOO_MANY_MESSAGES = `this is more than the limit of ${count(LIMITS.listEntries, 'message')}.`;

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

/** OpenAI nests a call's name and arguments under `function`, and Inspect has the name there. */
const toolCallSchema = z
  .preprocess(
    (call) => {
      if (!isObject(call)) return { arguments: call };
      return isObject(call.function) ? { id: call.id, ...call.function } : call;
    },
    z.looseObject({ id: nameSchema.nullish() }),
  )
  .transform((call): ToolCall => ({
    id: call.id ?? undefined,
    name: asText(call.name ?? call.function ?? call.type ?? 'unnamed'),
    arguments: asText(call.arguments ?? call.input ?? call.args ?? call.parameters),
  }));

const partSchema = z.looseObject({
  type: z.string().optional(),
  text: optionalText,
  reasoning: optionalText,
});
type Part = z.output<typeof partSchema>;

const contentSchema = z.union([z.string(), z.null(), listSchema(partSchema)], 'expected text');

const isThought = ({ type, thought }: Part): boolean =>
  type === 'reasoning' || type === 'thinking' || type === 'redacted_thinking' || thought === true;

function joinParts(parts: Part[]): string {
  return parts.map(({ type, text }) => text ?? `[${type ?? 'content'} not shown]`).join('\n\n');
}

/** What a list of parts says, thinks and calls. A tool that the provider ran has its result in its part. */
function readParts(
  parts: Part[],
): Pick<Message, 'content' | 'reasoning' | 'toolCalls' | 'answers' | 'unparted'> {
  const results = parts.filter(({ type }) => type === 'tool_result');
  const calls = parts.filter(({ type }) => type === 'tool_use');
  const said = parts.filter((part) => !isThought(part) && part.type !== 'tool_use');
  const thoughts = parts.flatMap(
    (part) => part.reasoning ?? (isThought(part) ? asText(part.thinking ?? part.text) : []),
  );
  const resultText = ({ content }: Part): string => {
    const inner = contentSchema.safeParse(content).data;
    return Array.isArray(inner) ? joinParts(inner) : asText(content);
  };
  return {
    content: joinParts(
      said.map((part) => (part.type === 'tool_result' ? { ...part, text: resultText(part) } : part)),
    ),
    unparted: joinParts(parts.filter(({ type }) => type !== 'reasoning')),
    reasoning: thoughts.join('\n\n') || undefined,
    toolCalls: calls.flatMap((call) => toolCallSchema.safeParse(call).data ?? []),
    answers:
      results.length > 0 && results.length === said.length ? asText(results[0].tool_use_id) : undefined,
  };
}

const OTHER_KEYS = {
  role: ['from', 'speaker', 'type'],
  content: ['value', 'text', 'parts'],
  reasoning: ['reasoning_content'],
  toolCalls: ['tool_calls'],
  answers: ['tool_call_id'],
};

const messageSchema = z.object({
  role: z.string('expected the name of a speaker'),
  content: contentSchema,
  // Inspect gives a tool's failure as an object.
  error: z.union([z.string(), z.object({ message: z.string() })], 'expected text').nullish(),
  reasoning: z.string().nullish(),
  truncated: z.boolean().optional(),
  context: z.boolean().optional().catch(undefined),
  toolCalls: listSchema(toolCallSchema).nullish(),
  answers: nameSchema.nullish().catch(undefined),
});

const MESSAGE_KEYS = [...Object.keys(messageSchema.shape), ...Object.values(OTHER_KEYS).flat()];

/**
 * Nearly every message has only a role and a text. Those skip the schema, which costs more than parsing their JSON
 * did.
 */
function isPlain(written: unknown): written is z.output<typeof messageSchema> {
  if (!isObject(written) || Object.keys(written).length !== 2) return false;
  return typeof written.role === 'string' && typeof written.content === 'string';
}

function withOwnKeys(written: unknown): unknown {
  const folded = withKeysFolded(written, MESSAGE_KEYS);
  if (!isObject(folded)) return folded;
  const message = { ...folded };
  for (const [key, others] of Object.entries(OTHER_KEYS)) {
    const other = others.find((name) => name in message);
    if (other !== undefined) message[key] ??= message[other];
  }
  const calls = message.toolCalls || message.function_call;
  message.toolCalls = calls ? [calls].flat() : undefined;
  if (calls) message.content ??= null;
  return message;
}

const ROLE_NAMES: [Message['role'], string[]][] = [
  ['user', ['user', 'human', 'prompter', 'customer']],
  ['assistant', ['assistant', 'gpt', 'ai', 'model', 'agent', 'bot', 'chatbot', 'chatgpt', 'bard', 'bing']],
  ['system', ['system', 'developer']],
  ['tool', ['tool', 'function', 'observation', 'function_response', 'ipython']],
];
const ROLES = new Map(ROLE_NAMES.flatMap(([role, names]) => names.map((name) => [name, role])));

/** Reads the messages of one file, and remembers which speakers it took for which role. */
export class MessageReader {
  private readonly renamed = new Map<string, Message['role']>();

  constructor(private readonly map: readonly [string, string][] = []) {}

  /** The messages, or what is wrong with the first that can't be read. */
  read(written: readonly unknown[]): Message[] | Remark {
    const messages: Message[] = [];
    for (const [index, entry] of written.entries()) {
      const parsed = isPlain(entry)
        ? { success: true as const, data: entry }
        : messageSchema.safeParse(withOwnKeys(entry));
      if (!parsed.success) {
        const [issue] = parsed.error.issues;
        return describeIssue({ ...issue, path: ['messages', index, ...issue.path] });
      }
      const role = this.findRole(parsed.data.role);
      if (role === undefined) {
        const speaker = parsed.data.role.slice(0, 60);
        const mapping = (to: string): string => `--map ${shellWord(`${speaker}=${to}`)}`;
        return {
          text: `messages.${index}.role: "${speaker}" is no known speaker.`,
          terminal: `Say who it is with ${mapping('user')} or ${mapping('assistant')}.`,
          page: 'Call it "user" or "assistant" in the file.',
        };
      }
      messages.push(toMessage(role, parsed.data));
    }
    return messages;
  }

  notices(path: string): LogEvent[] {
    const readings = [...this.renamed].map(([name, role]) => `"${name}" as the ${role}`);
    if (readings.length === 0) return [];
    return [
      { notice: { text: `${path}: read ${listed(readings)}.`, terminal: '--map NAME=ROLE changes that.' } },
    ];
  }

  private findRole(written: string): Message['role'] | undefined {
    const name = ROLES.has(written) ? written : fold(written);
    const mapped = this.map.find(([from, to]) => fold(from) === name && ROLES.has(fold(to)));
    if (mapped) return ROLES.get(fold(mapped[1]));
    const role = ROLES.get(name);
    if (role !== undefined && role !== name && name !== 'developer') this.renamed.set(name, role);
    return role;
  }
}

function toMessage(speaker: Message['role'], given: z.output<typeof messageSchema>): Message {
  const parts = Array.isArray(given.content) ? readParts(given.content) : { content: given.content ?? '' };
  const toolCalls = [...(given.toolCalls ?? []), ...(parts.toolCalls ?? [])];
  // Anthropic's API has the user hand back a tool's result.
  const role = parts.answers === undefined ? speaker : 'tool';
  const isBlank = role === 'assistant' && parts.content.trim() === '';
  const stated = typeof given.error === 'string' ? given.error : given.error?.message;
  const error = stated || (isBlank && toolCalls.length === 0 ? 'the reply is empty' : undefined);
  return {
    role,
    content: error || isBlank ? '' : parts.content,
    error,
    reasoning: given.reasoning ?? parts.reasoning,
    truncated: given.truncated,
    context: given.context || undefined,
    toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
    answers: given.answers || parts.answers || undefined,
    unparted:
      !stated && parts.unparted?.trim() && parts.unparted !== parts.content ? parts.unparted : undefined,
  };
}

/** Lists the replies that failed, which keep their turns' numbers. */
export function failedTurns(where: string, messages: readonly Message[]): Skipped[] {
  return replies(messages).flatMap(({ error }, index) =>
    error === undefined ? [] : { where, reason: `turn ${index + 1} is no item: ${error.slice(0, 100)}.` },
  );
}
