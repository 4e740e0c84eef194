import { callsModel } from '../core/recipe.js';
import type { Task } from '../core/task.js';
import { costInDollars } from '../core/usage.js';
import type { RunControl } from '../models/control.js';
import { rehearse, type Db } from '../store/database.js';
import { missingVerdicts, readyJudge, requireItemsToJudge, type JudgeOptions } from './judge.js';

/** Rough sizes, for estimates only. */
const CHARACTERS_PER_TOKEN = 4;
export const VERDICT_TOKENS = 100;

const roughTokens = (characters: number): number => Math.round(characters / CHARACTERS_PER_TOKEN);

export interface CostEstimate {
  host: string;
  calls: number;
  inputTokens: number;
  outputTokens: number;
  cost: number | null;
  /** The first request, as it would be sent. */
  request: object | null;
}

/** What a run would send and roughly cost. It calls nothing and stores nothing. */
export function estimateJudge(db: Db, task: Task, options: JudgeOptions, control: RunControl): CostEstimate {
  requireItemsToJudge(db, task, options);
  const ready = rehearse(db, () => readyJudge(db, task, options, control));
  const jobs = missingVerdicts(db, task, ready, options);
  const { asker } = ready;
  let request: object | null = null;
  let calls = 0;
  let characters = 0;
  for (const { judge, unit } of jobs) {
    for (const item of ready.openItems(judge, unit)) {
      const sent = asker?.request(item);
      request ??= sent?.body ?? null;
      calls++;
      characters += sent?.characters ?? 0;
    }
  }
  const tokens = {
    inputTokens: roughTokens(characters),
    outputTokens: callsModel(options.recipe) ? calls * VERDICT_TOKENS : 0,
  };
  return {
    host: asker?.host ?? 'nobody',
    calls,
    ...tokens,
    cost: costInDollars(tokens, options.prices),
    request,
  };
}
