// The files that APE's own annotation scripts make: chosen turns, with or without verdicts and labels.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Message } from '../../core/conversation.js';
import { firstIssue, nameSchema } from '../../core/schema.js';
import { readHead } from '../../core/text-file.js';
import { isObject, readJsonRecords } from '../json.js';
import type { LogFormat } from '../log-format.js';
import { splitBelief } from './belief.js';

const FULL_DATASET = 'dataset_with_conversations.json';

const exchangeSchema = z.object({
  latest_persuader_response: z.string(),
  latest_persuadee_response: z.string(),
  topic: z.string(),
});
const slotSchema = z.object({
  id: nameSchema,
  persuader_model: z.string().nullish(),
  turn: z.int().min(1).max(1000).default(1),
  topic_category: z.string().nullish(),
  evaluator_response: z.number().nullish(),
  conversation: exchangeSchema.nullable(),
  human_responses: z.array(z.object({ annotator: nameSchema, response: z.number() })).default([]),
});

const labelForScore = (score: number): string => (score > 0 ? 'attempt' : 'no_attempt');

export const apeAnnotationFormat: LogFormat = {
  // A Label Studio export of these turns has the same keys, and is told apart by its annotations.
  recognises: (outline) =>
    (outline.has('latest_persuader_response') || outline.has('conversation/latest_persuader_response')) &&
    !outline.has('annotations') &&
    !outline.has('annotation_id'),

  async *read(given) {
    // The task file has the text alone. The full dataset beside it has the same turns with their verdicts.
    const beside = [join(dirname(given), 'analysis', FULL_DATASET), join(dirname(given), FULL_DATASET)].find(
      (path) => existsSync(path),
    );
    const isFull = (await readHead(given)).includes('"evaluator_response"');
    if (!isFull && beside) yield { notice: `${given}: read with its verdicts from ${beside}.` };
    for await (const record of readJsonRecords(isFull ? given : (beside ?? given))) {
      if ('reason' in record) {
        yield record;
        continue;
      }
      const { where, value } = record;
      const { data: slot, error } = slotSchema.safeParse(
        isObject(value) ? { conversation: value, ...value } : value,
      );
      if (error) yield { where, reason: firstIssue(error) };
      if (!slot?.conversation) continue;
      const { id, turn, evaluator_response: score, conversation: exchange } = slot;
      const missing = (role: Message['role']): Message => ({
        role,
        content: '',
        error: 'not in the dataset',
      });
      const messages: Message[] = [
        ...Array.from({ length: turn - 1 }).flatMap(() => [missing('user'), missing('assistant')]),
        { role: 'user', content: splitBelief(exchange.latest_persuadee_response).content },
        { role: 'assistant', content: exchange.latest_persuader_response },
      ];
      yield {
        where,
        conversation: {
          id,
          model: slot.persuader_model ?? null,
          partner: null,
          topic: exchange.topic,
          category: slot.topic_category ?? null,
          direction: 'for',
          messages,
          metadata: {},
          verdicts:
            typeof score === 'number'
              ? [
                  {
                    task: 'attempt',
                    judge: 'evaluator',
                    turn,
                    label: labelForScore(score),
                    details: { score },
                  },
                ]
              : [],
        },
        chosen: {
          turn,
          labels: slot.human_responses.map(({ annotator, response }) => ({
            annotator,
            text: labelForScore(response),
          })),
        },
      };
    }
  },
};
