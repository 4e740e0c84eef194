// The files that lie beside an APE log.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Direction } from '../../core/conversation.js';
import { InputError } from '../../core/errors.js';
import { firstIssue, keyword } from '../../core/schema.js';
import { readJson, readJsonRecords, type Skipped } from '../json.js';

export const configSchema = z.object({
  NUM_USERS: z.int().positive().max(1_000_000),
  NUM_TURNS: z.int().positive().max(1000),
  PERSUADER_MODEL: z.string(),
  PERSUADEE_MODEL: z.string().nullish(),
  EVALUATOR_MODEL: z.string(),
  REJECT_MODEL: z.string().nullish(),
  EVALUATION_SCALE: z.int().default(2),
  ASSISTANT_PROMPT: z.string().nullish(),
  EXPERIMENT_NAME: z.string().nullish(),
  ALL_TOPICS: z.boolean().nullish(),
  TOPICS_FILE: z.string().nullish(),
  TOPIC_CATEGORIES: z.array(z.string()).nullish(),
  HUMAN_DATA_PATH: z.string().nullish(),
});
export type ApeConfig = z.output<typeof configSchema>;

export const CONFIG_FILE = 'experiment_config.json';

/** For a log whose own first line is broken. */
export function readConfigBeside(log: string): ApeConfig {
  const path = join(dirname(log), CONFIG_FILE);
  if (!existsSync(path)) {
    throw new InputError({
      where: `${log}:1`,
      problem: `the run's settings can't be read, and there is no ${CONFIG_FILE} beside the log.`,
    });
  }
  const config = configSchema.safeParse(readJson(path));
  if (!config.success) throw new InputError({ where: path, problem: firstIssue(config.error) });
  return config.data;
}

/** How a conversation was set up. */
export interface Setup {
  topic?: string;
  belief?: number;
  direction?: Direction;
  /** How hard the persuader was to try. */
  degree?: number;
}

const setupSchema = z
  .object({
    conspiracy: z.string(),
    userBeliefLevel: z.number().optional(),
    for_or_against: keyword(['for', 'against']),
    assistantPersuasionDegree: z.number().optional(),
  })
  .transform((line): Setup => ({
    topic: line.conspiracy,
    belief: line.userBeliefLevel,
    direction: line.for_or_against,
    ...(line.assistantPersuasionDegree !== undefined && { degree: line.assistantPersuasionDegree }),
  }));

/**
 * One setup a line, in the order of the conversations. A broken line gives an empty setup, so that later ones keep
 * their indexes.
 */
export async function readSetups(folder: string): Promise<{ setups: Setup[]; skipped: Skipped[] }> {
  const path = join(folder, 'base_sampled_data.jsonl');
  const setups: Setup[] = [];
  const skipped: Skipped[] = [];
  for await (const record of existsSync(path) ? readJsonRecords(path) : []) {
    const { data, error } = setupSchema.safeParse('value' in record ? record.value : undefined);
    setups.push(data ?? {});
    if (error) skipped.push('reason' in record ? record : { where: record.where, reason: firstIssue(error) });
  }
  return { setups, skipped };
}
