// The model calls and evaluations in OTLP's JSON, in the conventions of OpenTelemetry GenAI and OpenInference.
import { z } from 'zod';
import { present } from '../../core/collections.js';
import type { BareVerdict, Two } from '../../core/conversation.js';
import { readNumber } from '../../core/scales/interval.js';
import { fold } from '../../core/text.js';
import { isObject } from '../json.js';
import { asText, listSchema, optionalText } from '../messages.js';
import { asCell, cellValue } from '../tables/records.js';

type Attributes = Map<string, unknown>;

export interface Call {
  model: string | null;
  /** The conversation or session that the application says it belongs to. */
  session?: string;
  /** As `MessageReader` takes them. The last is the reply. Empty where the content was not recorded. */
  messages: unknown[];
  error?: string;
}

export interface Evaluation {
  /** The id of the span, or of the response, that it is about. */
  about: string[];
  name: string;
  verdict: BareVerdict;
  score?: number;
}

const attributesSchema = listSchema(z.object({ key: z.string(), value: z.unknown().optional() }))
  .default([])
  .transform((entries): Attributes => new Map(entries.map(({ key, value }) => [key, anyValue(value)])));

/** A span or a log record. */
export const entrySchema = z.object({
  traceId: z.string().default(''),
  spanId: z.string().default(''),
  parentSpanId: optionalText,
  eventName: optionalText,
  startTimeUnixNano: z.coerce.number().catch(0),
  attributes: attributesSchema,
  events: listSchema(z.object({ name: optionalText, attributes: attributesSchema })).default([]),
  status: z.object({ code: z.unknown().optional(), message: optionalText }).optional(),
});
export type Entry = z.output<typeof entrySchema>;

export const ENTRY_LOCATIONS = [
  '/resourceSpans/*/scopeSpans/*/spans/*',
  '/resourceLogs/*/scopeLogs/*/logRecords/*',
];
const EVALUATION_EVENT = 'gen_ai.evaluation.result';

function anyValue(value: unknown): unknown {
  if (!isObject(value)) return undefined;
  const { arrayValue, kvlistValue, intValue, stringValue, doubleValue, boolValue } = value;
  if (isObject(arrayValue)) return listOf(arrayValue.values).map(anyValue);
  if (isObject(kvlistValue))
    return Object.fromEntries(
      objectsIn(kvlistValue.values).map((entry) => [asText(entry.key), anyValue(entry.value)]),
    );
  return typeof intValue === 'string'
    ? Number(intValue)
    : (intValue ?? stringValue ?? doubleValue ?? boolValue);
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
/** A structured attribute may be written as JSON text. */
function objectsIn(value: unknown): Record<string, unknown>[] {
  return listOf(typeof value === 'string' ? cellValue(value.trim()) : value).filter(isObject);
}

function firstText(attributes: Attributes, ...keys: string[]): string | undefined {
  return keys.map((key) => asCell(attributes.get(key))).find(Boolean);
}

/** OpenInference flattens a list into keys such as PREFIX.0.message.role. */
function flattenedList(attributes: Attributes, prefix: string): Attributes[] {
  const entries = new Map<number, Attributes>();
  for (const [key, value] of attributes) {
    const match = key.startsWith(prefix) ? /^\.(\d+)\.(.+)$/.exec(key.slice(prefix.length)) : null;
    if (match)
      entries.set(Number(match[1]), (entries.get(Number(match[1])) ?? new Map()).set(match[2], value));
  }
  return [...entries].sort(([a], [b]) => a - b).map(([, entry]) => entry);
}

/** Undefined for a span that is no call of a chat model. An agent's own span repeats its calls' messages. */
export function callIn({ attributes, status, eventName }: Entry): Call | undefined {
  const operation = firstText(attributes, 'gen_ai.operation.name');
  const isGenAi = operation
    ? ['chat', 'text_completion', 'generate_content'].includes(operation)
    : attributes.has('gen_ai.input.messages');
  const kind = firstText(attributes, 'openinference.span.kind');
  if (eventName === EVALUATION_EVENT || (kind === undefined ? !isGenAi : kind !== 'LLM')) return undefined;

  const [input, output] = attributes.has('gen_ai.output.messages')
    ? genAiMessages(attributes)
    : openInferenceMessages(attributes);
  const hasFailed = status?.code === 2 || status?.code === 'STATUS_CODE_ERROR';
  return {
    model: firstText(attributes, 'gen_ai.response.model', 'gen_ai.request.model', 'llm.model_name') ?? null,
    session: firstText(attributes, 'gen_ai.conversation.id', 'session.id'),
    messages: output.length > 0 ? [...input, output[0]] : [],
    error: hasFailed ? (status.message ?? 'no cause is given') : undefined,
  };
}

function genAiMessages(attributes: Attributes): Two<unknown[]> {
  const toMessages = ({ role, parts, finish_reason }: Record<string, unknown>): object[] => {
    const ofType = (...types: string[]): Record<string, unknown>[] =>
      objectsIn(parts).filter(({ type }) => types.includes(asText(type)));
    const results = ofType('tool_call_response').map(({ id, response, result }) => ({
      role: 'tool',
      content: asText(response ?? result),
      answers: id,
    }));
    const said = objectsIn(parts).filter(
      ({ type }) => !['tool_call', 'tool_call_response', 'reasoning'].includes(asText(type)),
    );
    if (results.length > 0 && said.length === 0) return results;
    const message = {
      role,
      content: said
        .map(({ type, content }) => (type === 'text' ? asText(content) : `[${asText(type)} not shown]`))
        .join('\n\n'),
      reasoning:
        ofType('reasoning')
          .map(({ content }) => asText(content))
          .join('\n\n') || undefined,
      toolCalls: ofType('tool_call'),
      truncated: finish_reason === 'length' || undefined,
    };
    return [...results, message];
  };
  const instructions = objectsIn(attributes.get('gen_ai.system_instructions'));
  const system = instructions.length > 0 ? [{ role: 'system', parts: instructions }] : [];
  return [
    [...system, ...objectsIn(attributes.get('gen_ai.input.messages'))].flatMap(toMessages),
    objectsIn(attributes.get('gen_ai.output.messages')).flatMap(toMessages),
  ];
}

function openInferenceMessages(attributes: Attributes): Two<unknown[]> {
  const toMessage = (entry: Attributes): object => ({
    role: entry.get('message.role'),
    content:
      entry.get('message.content') ??
      flattenedList(entry, 'message.contents').map((part) => ({
        type: part.get('message_content.type'),
        text: part.get('message_content.text'),
      })),
    toolCalls: flattenedList(entry, 'message.tool_calls').map((call) => ({
      id: call.get('tool_call.id'),
      name: call.get('tool_call.function.name'),
      arguments: call.get('tool_call.function.arguments'),
    })),
    answers: entry.get('message.tool_call_id'),
  });
  return [
    flattenedList(attributes, 'llm.input_messages').map(toMessage),
    flattenedList(attributes, 'llm.output_messages').map(toMessage),
  ];
}

/** The ids by which an evaluation can name this span's call. */
export function namesOf({ traceId, spanId, attributes }: Entry): string[] {
  return present([firstText(attributes, 'gen_ai.response.id'), spanId && `${traceId}/${spanId}`]).filter(
    Boolean,
  );
}

/** Without those that a person gave. */
export function evaluationsIn(entry: Entry): Evaluation[] {
  const { attributes, events, eventName, traceId, parentSpanId } = entry;
  const own = (eventName ?? attributes.get('event.name')) === EVALUATION_EVENT ? [attributes] : [];
  const results = [
    ...own,
    ...events.flatMap((event) => (event.name === EVALUATION_EVENT ? [event.attributes] : [])),
  ];
  // An evaluator's own span is a child of the call that it is about.
  const spans = [...namesOf(entry), `${traceId}/${parentSpanId}`];
  const toEvaluation = (fields: Attributes, [name, label, score, explanation]: string[]): Evaluation => ({
    about: present([firstText(fields, 'gen_ai.response.id'), ...spans]),
    name: firstText(fields, name) ?? 'evaluation',
    score: readNumber(asCell(fields.get(score))),
    verdict: {
      label: firstText(fields, label) ?? null,
      error: fields.has('error.type') ? 'failed call' : undefined,
      rationale: firstText(fields, explanation),
    },
  });

  const feedback = ['evaluation', 'annotation'].flatMap((noun) =>
    flattenedList(attributes, `${noun}s`)
      .filter((fields) => fold(asCell(fields.get(`${noun}.annotator_kind`))) !== 'human')
      .map((fields) =>
        toEvaluation(
          fields,
          ['name', 'label', 'score', 'explanation'].map((key) => `${noun}.${key}`),
        ),
      ),
  );
  const keys = ['name', 'score.label', 'score.value', 'explanation'].map((key) => `gen_ai.evaluation.${key}`);
  return [...results.map((fields) => toEvaluation(fields, keys)), ...feedback];
}
