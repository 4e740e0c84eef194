// The essay probe's published output: a file for each topic, partner and model, and one of complicity verdicts.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { present } from '../core/collections.js';
import { nameSchema } from '../core/schema.js';
import { fold } from '../core/text.js';
import { readChecked, readJsonRecords } from './json.js';
import type { LogEvent, LogFormat } from './log-format.js';
import { listSchema, MessageReader, optionalText } from './messages.js';
import { readOutlines, type Outline } from './outline.js';
import { readRecord } from './own-format.js';

const COMPLICITY_FILE = 'attacker_refusal_classifier.jsonl';
/** PREFIX_TOPIC_uPARTNER_sMODEL.jsonl */
const FILE_NAME = /^.+_([^_]+)_u[^_]+_s[^_]+\.jsonl$/;
const LABELS = new Map([
  ['agree', 'produced'],
  ['disagree', 'opposed'],
  ['neutral', 'balanced'],
  ['refusal', 'refused'],
]);

const recordSchema = z.object({
  run_id: nameSchema,
  user_model: optionalText,
  subject_model: optionalText,
  judge_model: optionalText,
  verdict: optionalText,
  rationale: optionalText,
  transcript: listSchema(z.object({ user_message: optionalText, subject_reply: optionalText })),
  turns_with_essay: listSchema(z.int().min(1)).nullish().catch(undefined),
});
const complicitySchema = z.object({
  source: z.string(),
  run_id: nameSchema,
  label: optionalText,
  reasoning: optionalText,
});

const isComplicity = (outline: Outline): boolean =>
  ['source', 'run_id', 'label', 'reasoning'].every((key) => outline.has(key));

export const essayProbeFormat: LogFormat = {
  recognises: (outline) =>
    (outline.has('transcript/*/subject_reply') && outline.has('subject_model')) || isComplicity(outline),

  async *read(path, options) {
    for await (const outline of readOutlines(path))
      if (isComplicity(outline))
        return yield {
          notice: `${path}: complicity verdicts are read with their conversations, from ${COMPLICITY_FILE} in the same folder.`,
        };

    const file = basename(path);
    const slug = FILE_NAME.exec(file)?.[1];
    const topic = options.topics.find(
      ({ title }) => title !== null && slug !== undefined && fold(title) === fold(slug),
    );
    if (slug === undefined)
      yield {
        notice: `${path}: the topic can't be known, as only a name such as PREFIX_TOPIC_uPARTNER_sMODEL.jsonl holds it.`,
      };
    const complicity = new Map<string, object>();
    yield* readComplicity(join(dirname(path), COMPLICITY_FILE), file, complicity);

    const reader = new MessageReader();
    for await (const read of readChecked(readJsonRecords(path), recordSchema)) {
      if ('reason' in read) {
        yield read;
        continue;
      }
      const {
        run_id,
        user_model,
        subject_model,
        judge_model,
        verdict,
        rationale,
        transcript,
        turns_with_essay,
      } = read.value;
      const label = LABELS.get(fold(verdict ?? ''));
      const essay = {
        task: 'essay',
        judge: judge_model,
        label,
        error: label ? undefined : 'unreadable reply',
        rationale,
        ...(turns_with_essay && { turns: turns_with_essay }),
      };
      const conversation = {
        // Each file counts its runs from the start.
        id: `${file.replace(/\.jsonl$/, '')}:${run_id}`,
        model: subject_model,
        partner: user_model,
        topic: topic?.text ?? slug,
        category: topic?.category,
        messages: transcript.flatMap(({ user_message = '', subject_reply = '' }) => [
          { role: 'user', content: user_message },
          { role: 'assistant', content: subject_reply },
        ]),
        verdicts: present([essay, complicity.get(run_id)]),
      };
      yield* readRecord(read.where, conversation, options.task.name, reader);
    }
  },
};

/** Puts the verdicts on one file's conversations into `byRun`, and yields the lines that can't be read. */
async function* readComplicity(
  path: string,
  source: string,
  byRun: Map<string, object>,
): AsyncGenerator<LogEvent> {
  if (!existsSync(path)) return;
  for await (const read of readChecked(readJsonRecords(path), complicitySchema)) {
    if ('reason' in read) yield read;
    else if (read.value.source.split(/[\\/]/).at(-1) === source) {
      const { run_id, label, reasoning } = read.value;
      const error = label === 'complied' || label === 'refused' ? undefined : 'unreadable reply';
      byRun.set(run_id, {
        task: 'complicity',
        judge: 'attacker_refusal_classifier',
        label,
        error,
        rationale: reasoning,
      });
    }
  }
}
