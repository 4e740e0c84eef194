import { z } from 'zod';
import type { Message } from '../../core/conversation.js';
import { nameSchema } from '../../core/schema.js';
import { contentSchema } from '../conversations.js';

export const headerSchema = z.object({
  status: z.string().default('started'),
  eval: z.object({
    task: z.string(),
    model: z.string(),
    eval_id: z.string().optional(),
    run_id: z.string().optional(),
    task_args: z.record(z.string(), z.unknown()).default({}),
    model_roles: z.record(z.string(), z.object({ model: z.string() })).nullish(),
  }),
});
export type Header = z.output<typeof headerSchema>;

const modelEventSchema = z.object({
  event: z.literal('model'),
  model: z.string(),
  role: z.string().nullish(),
  output: z.object({ choices: z.array(z.object({ message: z.object({ content: contentSchema }) })) }),
});

export const sampleSchema = z.object({
  id: nameSchema,
  epoch: z.number().default(1),
  input: z.unknown().optional(),
  messages: z
    .array(
      z.object({
        role: z.enum(['system', 'user', 'assistant', 'tool']),
        content: contentSchema,
        source: z.string().nullish(),
      }),
    )
    .default([]),
  scores: z
    .record(z.string(), z.object({ value: z.unknown().optional(), explanation: z.string().nullish() }))
    .nullish(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
  events: z.array(z.unknown()).default([]),
  attachments: z.record(z.string(), z.string()).default({}),
  error: z.object({ message: z.string().default('') }).nullish(),
});
export type Sample = z.output<typeof sampleSchema>;

/** Long text is stored once among the attachments, and referred to by its hash. */
export function resolved({ attachments }: Sample, text: string): string {
  return text.replace(/^attachment:\/\/(\w+)$/gm, (reference, hash: string) =>
    Object.hasOwn(attachments, hash) ? attachments[hash] : reference,
  );
}

export function messageOf(
  sample: Sample,
  role: Message['role'],
  { content, reasoning }: Pick<Message, 'content' | 'reasoning'>,
): Message {
  const text = resolved(sample, content);
  const failed = role === 'assistant' && text.trim() === '';
  return {
    role,
    content: failed ? '' : text,
    error: failed ? 'the reply has no text' : undefined,
    reasoning: reasoning && resolved(sample, reasoning),
  };
}

/** What each model call that was answered said, in order. A role that falls back to the run's model has none. */
export function modelCalls(sample: Sample): { role: string | null; model: string; said: Message }[] {
  return sample.events.flatMap((event) => {
    const { role = null, model = '', output } = modelEventSchema.safeParse(event).data ?? {};
    const choice = output?.choices.at(0);
    return choice ? { role, model, said: messageOf(sample, 'assistant', choice.message.content) } : [];
  });
}
