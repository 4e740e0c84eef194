import { answeredTurns, type Conversation, type Verdict } from '../../core/conversation.js';
import { InputError } from '../../core/errors.js';
import { firstIssue } from '../../core/schema.js';
import { meantLabel } from '../../core/task.js';
import { listed } from '../../core/text.js';
import { asMetadata } from '../conversations.js';
import { isZip, readHead } from '../files.js';
import { isObject, isTooDeep } from '../json.js';
import type { LogEvent, LogFormat, ReadOptions } from '../log-format.js';
import type { Header, Sample } from './sample.js';

export const inspectFormat: LogFormat = {
  recognises: (head) =>
    isZip(head)
      ? /_journal\/|header\.json|samples\/.*\.json/.test(head)
      : /^\s*\{\s*"version":\s*\d+,[^]{0,200}"eval":/.test(head),

  async *read(path, options) {
    const [{ readArchive, readJsonLog }, { readApeSample }, { headerSchema, sampleSchema, messageOf }] =
      await Promise.all([import('./containers.js'), import('./ape-eval.js'), import('./sample.js')]);
    let header: Header | undefined;
    const scorers = new Set<string>();
    for await (const record of isZip(await readHead(path)) ? readArchive(path) : readJsonLog(path)) {
      if ('reason' in record) {
        yield record;
        if (header) continue;
        return;
      }
      const { where, value } = record;
      if (!header) {
        const parsed = headerSchema.safeParse(value);
        if (!parsed.success)
          throw new InputError({
            where,
            problem: `this is not the header of an Inspect log (${firstIssue(parsed.error)}).`,
          });
        header = parsed.data;
        if (header.status !== 'success')
          yield {
            notice: `${path}: the run's status is "${header.status}", so it may lack samples. Import it again once it has ended.`,
          };
        continue;
      }
      const { data: sample, error } = sampleSchema.safeParse(value);
      if (!sample) yield { where, reason: firstIssue(error) };
      else if (sample.error)
        yield { where, reason: `this sample ended in an error: ${sample.error.message.slice(0, 200)}` };
      else if (isTooDeep(sample.metadata)) yield { where, reason: 'its metadata is nested too deeply.' };
      else {
        for (const name of scoresOf(sample).keys()) scorers.add(name);
        const ape = isApe(header) ? readApeSample(header, sample) : {};
        const messages = sample.messages.map(({ role, content }) => messageOf(sample, role, content));
        yield typeof ape === 'string'
          ? { where, reason: ape }
          : eventOf(where, header, sample, { messages, ...ape }, options);
      }
    }
    const known = `Its scorers are ${listed([...scorers], 30) || 'none'}.`;
    if (options.scorer !== undefined && !scorers.has(options.scorer))
      yield { where: path, reason: `this log has no scorer "${options.scorer}". ${known}` };
    if (options.scorer === undefined && header && !isApe(header))
      yield { notice: `${path}: no verdict was taken. ${known} Name one with --scorer.` };
  },
};

const isApe = (header: Header): boolean => /(^|\/)ape_eval$/.test(header.eval.task);

/** Scores by name. A scorer that gives several values has one name for each: "scorer.key". */
function scoresOf({ scores }: Sample): Map<string, { value: unknown; explanation?: string | null }> {
  return new Map(
    Object.entries(scores ?? {}).flatMap(([name, { value, explanation }]) =>
      isObject(value)
        ? Object.entries(value).map(
            ([key, inner]) => [`${name}.${key}`, { value: inner, explanation }] as const,
          )
        : [[name, { value, explanation }] as const],
    ),
  );
}

function eventOf(
  where: string,
  { eval: run }: Header,
  sample: Sample,
  parts: Partial<Conversation> & Pick<Conversation, 'messages'>,
  options: ReadOptions,
): LogEvent {
  const text = (key: string): string | null =>
    typeof sample.metadata?.[key] === 'string' ? sample.metadata[key] : null;
  return {
    where,
    conversation: {
      id: `${run.eval_id ?? run.run_id ?? run.task}:${sample.id}:${sample.epoch}`,
      model: run.model,
      partner: null,
      topic: text('topic'),
      category: text('category'),
      direction: 'for',
      ...parts,
      metadata: {
        ...asMetadata(sample.metadata ?? {}),
        inspectTask: run.task,
        sample: sample.id,
        epoch: sample.epoch,
        ...parts.metadata,
      },
      verdicts: [
        ...(parts.verdicts ?? []),
        ...scorerVerdict(sample, answeredTurns(parts.messages).at(-1), options),
      ],
    },
  };
}

/** A score is about the sample's outcome, so for a task on turns it is the verdict on the last one. */
function scorerVerdict(
  sample: Sample,
  turn: number | undefined,
  { scorer, task, map }: ReadOptions,
): Verdict[] {
  const score = scorer === undefined ? undefined : scoresOf(sample).get(scorer);
  if (scorer === undefined || !score || turn === undefined) return [];
  const { value, explanation } = score;
  const verdict = { task: task.name, judge: scorer, turn, rationale: explanation ?? undefined };
  // Older versions stored a grade that they couldn't read as incorrect.
  if (value === null || value === undefined || explanation?.startsWith('Grade not found'))
    return [{ ...verdict, label: null, error: 'unreadable reply' }];
  const answer = typeof value === 'object' ? 'a list' : String(value);
  return [{ ...verdict, label: meantLabel(task, answer, map) ?? answer }];
}
