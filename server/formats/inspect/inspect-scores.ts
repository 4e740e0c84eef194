// What a sample's scorers gave, and which model graded for them.
import { z } from 'zod';
import { unique } from '../../core/collections.js';
import type { BareVerdict } from '../../core/conversation.js';
import { byName } from '../../core/text.js';
import { type JudgesMark, markIn } from '../exported-judge.js';
import { isObject } from '../json.js';
import { listSchema, optionalText } from '../messages.js';
import type { Header, Sample } from './inspect-sample.js';

const stateSchema = z.looseObject({ explanation: optionalText.catch(undefined) });
const scoreSchema = stateSchema.extend({ history: listSchema(stateSchema).nullish() });

export interface Score {
  scorer: string;
  value: unknown;
  explanation?: string;
  isEdited: boolean;
  /** Set if the scorer is a judge that was exported from here. */
  mark?: JudgesMark;
}

/** The scorers' own scores by name. One that gives several values has a name for each: "scorer.key". */
export function readScores({ scores }: Sample): Map<string, Score> {
  const named = new Map<string, Score>();
  for (const [scorer, written] of Object.entries(scores ?? {})) {
    const score = scoreSchema.safeParse(written).data;
    // A score's history starts with its state before any edit. If even that has a `provenance`, a person gave the
    // score, so it is left out.
    const first = score?.history?.at(0) ?? score;
    if (!first || first.provenance) continue;
    const { value, explanation } = first;
    const rest = { scorer, explanation, isEdited: first !== score, mark: markIn(first.metadata) };
    if (!isObject(value)) named.set(scorer, { ...rest, value });
    else
      for (const [key, inner] of Object.entries(value))
        named.set(`${scorer}.${key}`, { ...rest, value: inner });
  }
  return named;
}

export function scoreVerdict({ value, explanation: rationale }: Score): BareVerdict {
  // Older versions stored a grade that they couldn't read as incorrect.
  if (value === null || value === undefined || rationale?.startsWith('Grade not found'))
    return { label: null, error: 'unreadable reply', rationale };
  const answer = typeof value === 'object' ? 'a list' : String(value);
  return { label: answer, rationale };
}

const scorerSchema = z.object({
  name: z.string(),
  options: z.object({ model: z.union([z.string(), listSchema(z.string())]) }),
});

/** The models that a scorer called on this sample, or else those that its options name. */
export function gradingModels({ eval: run }: Header, { events }: Sample, scorer: string): string[] {
  let called: string[] = [];
  let isScoring = false;
  for (const event of events) {
    if (!isObject(event)) continue;
    if (event.type === 'scorer' && event.action !== 'end') {
      isScoring = event.name === scorer;
      // A log that was scored again can still hold the earlier scorer's events.
      if (isScoring) called = [];
    } else if (isScoring && event.event === 'model' && typeof event.model === 'string')
      called.push(event.model);
  }
  const declared = run.scorers
    ?.map((entry) => scorerSchema.safeParse(entry).data)
    .find((entry) => entry?.name === scorer);
  return unique(called.length > 0 ? called : [declared?.options.model ?? []].flat()).sort(byName);
}
