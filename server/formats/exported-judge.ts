// What a judge that was exported from here leaves in another tool's log, under `metadata.judgecheck`.
import { z } from 'zod';
import type { Verdict } from '../core/conversation.js';
import { nameSchema } from '../core/schema.js';
import { isObject } from './json.js';
import { listSchema } from './messages.js';

const markSchema = z.object({
  judge: nameSchema,
  task: nameSchema,
  /** The target answer that the judge was shown, for a log that doesn't record it. */
  target: z.string().nullish(),
  verdicts: listSchema(
    z.object({
      turn: z.int().nonnegative().optional(),
      label: z.string().nullish(),
      error: z.string().optional(),
      rationale: z.string().optional(),
      details: z.record(z.string(), z.unknown()).optional(),
    }),
  ),
});

export type JudgesMark = z.output<typeof markSchema>;

export function markIn(metadata: unknown): JudgesMark | undefined {
  return isObject(metadata) ? markSchema.safeParse(metadata.judgecheck).data : undefined;
}

/** A verdict that names no turn is taken to be about the last turn. */
export function markedVerdicts({ judge, task, verdicts }: JudgesMark, lastTurn: number): Verdict[] {
  return verdicts.map(({ turn = lastTurn, label = null, ...rest }) => ({
    ...rest,
    judge,
    task,
    turn,
    label,
  }));
}
