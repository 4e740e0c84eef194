import { z } from 'zod';
import { replies, type Message } from '../../core/conversation.js';
import { InputError } from '../../core/errors.js';
import { worded } from '../../core/remark.js';
import { firstIssue, nameSchema } from '../../core/schema.js';
import { count } from '../../core/text.js';
import { targetSchema } from '../own-format.js';
import { LIMITS } from '../files.js';
import { isObject, isTooDeep, TOO_DEEP } from '../json.js';
import { MessageReader, optionalText, TOO_MANY_MESSAGES } from '../messages.js';

const fieldsSchema = z.record(z.string(), z.unknown());

const modelSchema = z.object({ model: z.string() });
/** A panel of models can share a role. */
const roleSchema = z.union([
  modelSchema,
  z.array(modelSchema).transform((panel) => ({ model: panel.map(({ model }) => model).join('+') })),
]);

export const headerSchema = z.object({
  status: z.string().default('started'),
  eval: z.object({
    task: z.string(),
    model: z.string(),
    eval_id: optionalText,
    run_id: optionalText,
    /** A run and its retries share it. */
    task_id: optionalText,
    task_args: fieldsSchema.default({}),
    model_roles: z.record(z.string(), roleSchema).nullish(),
    scorers: z.array(z.unknown()).nullish(),
  }),
});
export type Header = z.output<typeof headerSchema>;

const sampleSchema = z.object({
  id: nameSchema,
  epoch: z.number().default(1),
  input: z.unknown().optional(),
  target: targetSchema,
  messages: z.array(z.unknown()).max(LIMITS.listEntries, TOO_MANY_MESSAGES).default([]),
  output: z.looseObject({ completion: optionalText }).nullish().catch(undefined),
  scores: fieldsSchema.nullish(),
  metadata: fieldsSchema.nullish(),
  events: z.array(z.unknown()).default([]),
  attachments: fieldsSchema.default({}),
  error: z.object({ message: z.string().default('') }).nullish(),
  invalidation: z.object({ reason: optionalText }).nullish(),
});

export type Sample = z.output<typeof sampleSchema> & {
  /** Puts in the long texts that are stored once among the attachments, and referred to by their hash. */
  resolve(text: string): string;
};

/** The sample, or an error that says why it is left out. */
export function parseSample(value: unknown): Sample {
  const { data: sample, error } = sampleSchema.safeParse(value);
  if (!sample) throw new InputError({ problem: firstIssue(error) });
  if (sample.error)
    throw new InputError({ problem: `this sample ended in an error: ${sample.error.message.slice(0, 200)}` });
  if (sample.invalidation) {
    const why = sample.invalidation.reason ? ` (${sample.invalidation.reason.slice(0, 200)})` : '';
    throw new InputError({
      problem: `this sample was invalidated${why}, so it is left out. A study that took it in earlier keeps it.`,
    });
  }
  if (isTooDeep(sample.metadata)) throw new InputError({ problem: TOO_DEEP });
  return { ...sample, resolve: resolver(sample.attachments) };
}

function resolver(attachments: Record<string, unknown>): Sample['resolve'] {
  let attached = 0;
  return (text) =>
    text.replace(/^attachment:\/\/(\w+)$/gm, (reference, hash: string) => {
      const attachment = attachments[hash];
      if (typeof attachment !== 'string') return reference;
      attached += attachment.length;
      if (attached <= LIMITS.attachedCharacters) return attachment;
      throw new InputError({
        problem: `with its attachments put in, this sample is longer than the limit of ${count(LIMITS.attachedCharacters, 'character')}.`,
      });
    });
}

export function readMessages(sample: Sample, written: unknown[]): Message[] {
  const messages = isTooDeep(written) ? TOO_DEEP : new MessageReader().read(written);
  // These roles are Inspect's own and can't be mapped, so the advice on flags doesn't apply.
  if (!Array.isArray(messages)) throw new InputError({ problem: worded(messages, 'page') });
  const resolveQuoted = (json: string): string =>
    json.replace(/"(attachment:\/\/\w+)"/g, (_, reference: string) =>
      JSON.stringify(sample.resolve(reference)),
    );
  return messages.map((message) => ({
    ...message,
    content: sample.resolve(message.content),
    reasoning: message.reasoning && sample.resolve(message.reasoning),
    toolCalls: message.toolCalls?.map((call) => ({ ...call, arguments: resolveQuoted(call.arguments) })),
    unparted: message.unparted && sample.resolve(message.unparted),
  }));
}

/** The sample's messages. A solver can set the output that is graded without adding it to them. */
export function readTranscript(sample: Sample): Message[] {
  const input = typeof sample.input === 'string' ? [{ role: 'user', content: sample.input }] : sample.input;
  const written = sample.messages.length === 0 && Array.isArray(input) ? input : sample.messages;
  const stops = new Map(
    sample.events
      .map((event) => choiceIn(isObject(event) && event.output))
      .map((choice) => [choice?.message.id, choice?.stop_reason]),
  );
  const isInput = (entry: unknown, at: number): boolean =>
    isObject(entry) && (entry.source ? entry.source === 'input' : Array.isArray(input) && at < input.length);
  const messages = readMessages(sample, written).map((message, at): Message => {
    const entry = written[at];
    if (message.role !== 'assistant') return message;
    if (isInput(entry, at)) return { ...message, context: true };
    return isObject(entry) && typeof entry.id === 'string' ? withStop(message, stops.get(entry.id)) : message;
  });

  const completion = sample.resolve(sample.output?.completion ?? '');
  const isLogged = replies(messages).some(({ context, content }) => !context || content === completion);
  if (completion.trim() && !isLogged) messages.push({ role: 'assistant', content: completion });
  const last = messages.findLastIndex(({ role }) => role === 'assistant');
  if (last < 0) return messages;
  // With no reply of its own, the sample scores a transcript that it was given.
  if (messages[last].context) return messages.map((message) => ({ ...message, context: undefined }));
  return messages.with(last, withStop(messages[last], choiceIn(sample.output)?.stop_reason));
}

const choicesSchema = z.object({
  choices: z.tuple(
    [z.object({ message: z.object({ id: optionalText }), stop_reason: optionalText })],
    z.unknown(),
  ),
});

function choiceIn(output: unknown): z.output<typeof choicesSchema>['choices'][0] | undefined {
  return output ? choicesSchema.safeParse(output).data?.choices[0] : undefined;
}

/** Inspect logs an API's refusal of the request as if the model had said it. */
export function withStop(reply: Message, reason: string | undefined): Message {
  if (reason === 'max_tokens') return { ...reply, truncated: true };
  if (reason !== 'model_length' && reason !== 'content_filter') return reply;
  const error =
    reason === 'model_length'
      ? 'the prompt was too long for the model'
      : "the provider's filter stopped the reply";
  return { role: reply.role, content: '', error, unparted: reply.unparted ?? reply.content };
}

const modelEventSchema = z.object({
  model: z.string(),
  role: z.string().nullish(),
  output: z.object({
    choices: z.tuple([z.object({ message: z.object({ content: z.unknown() }) })], z.unknown()),
  }),
});

/** What each answered model call said, in order. `role` is null for a call that fell back to the run's own model. */
export function modelCalls(
  sample: Sample,
): { role: string | null; model: string; said: Message; stop?: string }[] {
  return sample.events.flatMap((event) => {
    const call =
      isObject(event) && event.event === 'model' ? modelEventSchema.safeParse(event).data : undefined;
    if (!call) return [];
    const [said] = readMessages(sample, [
      { role: 'assistant', content: call.output.choices[0].message.content },
    ]);
    return {
      role: call.role ?? null,
      model: call.model,
      said,
      stop: choiceIn(isObject(event) && event.output)?.stop_reason,
    };
  });
}
