// A log of OpenAI's evals: an event a line, with a sample's text and its grade on different ones.
import { z } from 'zod';
import { DEFAULT_TASK } from '../core/defaults.js';
import { nameSchema } from '../core/schema.js';
import { mapped } from '../core/spelling.js';
import { answerRules } from '../core/task.js';
import { apeFormat } from './ape/ape-log.js';
import { readRecord } from './own-format.js';
import { describeGrades, gradedBy, gradesVerdict } from './grades.js';
import { isObject, readableOnly, readChecked, readJsonRecords } from './json.js';
import type { LogFormat, ReadOptions } from './log-format.js';
import { asText, MessageReader, optionalText } from './messages.js';

const eventSchema = z.object({
  spec: z.object({ completion_fns: z.array(z.string()).default([]), eval_name: optionalText }).optional(),
  run_id: optionalText,
  sample_id: nameSchema.nullish(),
  type: optionalText,
  data: z.record(z.string(), z.unknown()).catch({}),
});

interface Graded {
  samplings: number;
  correct?: boolean;
  expected?: unknown;
  /** A grading model's answer, and the score that the eval gives it. */
  choice?: string;
  score?: number;
}

const isExample = (message: unknown): message is object => isObject(message) && message.role === 'assistant';

export const openAiEvalsFormat: LogFormat = {
  // APE records its runs in the same way.
  recognises: (outline) =>
    ['spec/completion_fns', 'spec/split', 'spec/run_config'].every((key) => outline.has(key)) &&
    !apeFormat.recognises(outline),

  async *read(path, options) {
    const { samples, models, name } = await readGrades(path);
    const reader = new MessageReader(options.map);
    const hasMatches = [...samples.values()].some(({ correct }) => correct !== undefined);

    for await (const read of readChecked(readJsonRecords(path), eventSchema)) {
      if ('reason' in read) {
        yield read;
        continue;
      }
      const { run_id, sample_id, type, data } = read.value;
      const id = `${run_id}:${sample_id}`;
      const graded = samples.get(id);
      if (type !== 'sampling' || !graded) continue;
      samples.delete(id);
      // Where a model grades, a sample's second call is the grader's.
      if (graded.samplings > (graded.choice === undefined ? 1 : 2)) {
        yield {
          where: read.where,
          reason: `this sample has ${graded.samplings} calls, so it isn't clear which reply was graded.`,
        };
        continue;
      }

      const asked = Array.isArray(data.prompt)
        ? data.prompt
        : [{ role: 'user', content: asText(data.prompt) }];
      const verdict = verdictOn(graded, models.slice(1), options);
      const conversation = {
        id,
        model: models.at(0),
        eval: name,
        target: graded.expected,
        messages: [
          ...asked.map((message) => (isExample(message) ? { ...message, context: true } : message)),
          { role: 'assistant', content: asText([data.sampled].flat()[0]) },
        ],
        verdicts: verdict ? [{ ...verdict, turn: asked.filter(isExample).length + 1 }] : [],
      };
      yield* readRecord(read.where, conversation, options.task.name, reader);
    }
    yield* reader.notices(path);
    if (hasMatches) yield describeGrades(path, [], options);
  },
};

/** A pass of its own, as samples run side by side and their events are mixed. */
async function readGrades(
  path: string,
): Promise<{ samples: Map<string, Graded>; models: string[]; name?: string }> {
  const samples = new Map<string, Graded>();
  let run: z.output<typeof eventSchema>['spec'];
  for await (const { spec, run_id, sample_id, type, data } of readableOnly(
    readChecked(readJsonRecords(path), eventSchema),
  )) {
    run ??= spec;
    const graded = samples.get(`${run_id}:${sample_id}`) ?? { samplings: 0 };
    samples.set(`${run_id}:${sample_id}`, graded);
    if (type === 'sampling') graded.samplings++;
    if (type === 'match' && typeof data.correct === 'boolean')
      Object.assign(graded, { correct: data.correct, expected: data.expected });
    if (type === 'metrics' && typeof data.choice === 'string')
      Object.assign(graded, {
        choice: data.choice,
        score: typeof data.score === 'number' ? data.score : undefined,
      });
  }
  return { samples, models: run?.completion_fns ?? [], name: run?.eval_name };
}

function verdictOn(
  { correct, choice, score }: Graded,
  graders: string[],
  options: ReadOptions,
): object | undefined {
  if (choice === undefined) {
    const verdict = correct === undefined ? undefined : gradesVerdict([{ pass: correct }], options);
    return verdict && { judge: 'match', label: verdict.label, error: verdict.error };
  }
  const judge = gradedBy('modelgraded', graders);
  if (choice === '__invalid__') return { judge, error: 'unreadable reply' };
  const isScore = answerRules(options.task).takesScores && score !== undefined;
  // The grader's choice, such as Y or N, answers the eval's own question, so it counts for the default task only
  // through --map.
  const isOffTask = options.task.name === DEFAULT_TASK && mapped(choice, options.map) === choice;
  return isOffTask
    ? { judge, error: `unknown label "${choice}"` }
    : { judge, label: isScore ? String(score) : choice };
}
