import { countBy, sumBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { FAILED, labelNames, type Task } from '../core/task.js';
import { costOf, type Call } from '../core/usage.js';
import { ModelClient, type ModelSettings, type Prompt } from '../models/client.js';
import type { RunControl } from '../models/control.js';
import { requireKey, resolveEndpoint, type EndpointOptions } from '../models/endpoint.js';
import { judgePrompt, promptOf, verdictOf } from '../models/judging.js';
import { workThrough } from '../models/pool.js';
import { addCalls } from '../store/calls.js';
import { readUnit } from '../store/conversations.js';
import { rehearse, write, type Db } from '../store/database.js';
import { groupCommit } from '../store/group-commit.js';
import { findSample } from '../store/samples.js';
import { answersOfJudge, saveVerdict, unitsToJudge } from '../store/verdicts.js';
import { defineJudge } from '../study/judges.js';
import { keepTask } from '../study/tasks.js';

/** For estimates only: about four characters make a token, and a verdict takes about this many. */
export const ESTIMATE = { charactersPerToken: 4, verdictTokens: 100 };

export interface JudgeOptions extends EndpointOptions, Omit<ModelSettings, 'defaultTemperature'> {
  name: string;
  /** In place of the task's. */
  prompt?: string;
  all?: boolean;
  repeats?: number;
  retryFailed?: boolean;
  concurrency: number;
}

export interface JudgeResult {
  name: string;
  /** Verdicts that this run gave, and those that the judge now has on the items asked for. */
  judged: number;
  remaining: number;
  verdicts: Record<string, number>;
  failures: { cause: string; category: string; items: number }[];
  inputTokens: number;
  outputTokens: number;
  cost: number | null;
}

interface Job {
  judge: number;
  unit: number;
}

function prepare(
  db: Db,
  task: Task,
  options: JudgeOptions,
): { judges: number[]; jobs: Job[]; promptFor(unit: number): Prompt } {
  const { name, model, temperature = null, repeats = 1, all = false, retryFailed = false } = options;
  if (!all && !findSample(db, task.name)) {
    throw new InputError({
      problem: `The task "${task.name}" has no sample to judge.`,
      fix: 'Draw one with `judgecheck sample`, or pass --all for every item.',
    });
  }
  keepTask(db, task);
  const prompt = options.prompt ?? promptOf(task);
  const judges = Array.from({ length: repeats }, (_, index) =>
    defineJudge(db, task, name, { model, prompt, temperature }, index + 1),
  );
  return {
    judges,
    jobs: judges.flatMap((judge) =>
      unitsToJudge(db, task, judge, { all, retryFailed }).map((unit) => ({ judge, unit })),
    ),
    promptFor(unit) {
      const { conversation, turn } = readUnit(db, unit);
      return judgePrompt(task, prompt, conversation, turn);
    },
  };
}

export interface Estimate {
  host: string;
  calls: number;
  inputTokens: number;
  outputTokens: number;
  cost: number | null;
  /** The first one, as it would be sent. */
  request: object | null;
}

/** What a run would send and roughly cost. It calls nothing and stores nothing. */
export function estimateJudge(db: Db, task: Task, options: JudgeOptions, control: RunControl): Estimate {
  const endpoint = resolveEndpoint(options);
  const { jobs, promptFor } = rehearse(db, () => prepare(db, task, options));
  const characters = sumBy(jobs, ({ unit }) =>
    sumBy(promptFor(unit).messages, ({ content }) => content.length),
  );
  const tokens = {
    inputTokens: Math.round(characters / ESTIMATE.charactersPerToken),
    outputTokens: jobs.length * ESTIMATE.verdictTokens,
  };
  return {
    host: endpoint.host,
    calls: jobs.length,
    ...tokens,
    cost: costOf({ ...tokens, cachedTokens: null, reasoningTokens: null, cost: null }, options.prices),
    request:
      jobs.length > 0
        ? new ModelClient(endpoint, { ...options, defaultTemperature: 0 }, control).requestFor(
            promptFor(jobs[0].unit),
          )
        : null,
  };
}

/** Judges what has no verdict yet, and saves each as it comes. If the run is stopped, `control` says why. */
export async function runJudge(
  db: Db,
  task: Task,
  options: JudgeOptions,
  control: RunControl,
  onProgress: (done: number, total: number) => void,
): Promise<JudgeResult> {
  const endpoint = resolveEndpoint(options);
  requireKey(endpoint, options);
  const { judges, jobs, promptFor } = write(db, () => prepare(db, task, options));
  if (jobs.length > 0)
    control.notify(`Sending ${jobs.length} transcripts to ${options.model} at ${endpoint.host}.`);
  const client = new ModelClient(endpoint, { ...options, defaultTemperature: 0 }, control);
  const together = groupCommit(db);
  let judged = 0;
  // The next call doesn't wait for the disk. A verdict that can't be saved stops the run.
  const saves: Promise<unknown>[] = [];
  const save = (work: () => void, then?: () => void): void => {
    saves.push(together(work).then(then, (error: unknown) => control.stop(error)));
  };
  await workThrough(jobs, options.concurrency, control, async ({ judge, unit }) => {
    const calls: Call[] = [];
    try {
      const verdict = verdictOf(task, await client.complete(promptFor(unit), calls));
      save(
        () => saveVerdict(db, unit, judge, verdict),
        () => onProgress(++judged, jobs.length),
      );
    } finally {
      save(() => addCalls(db, { role: `${task.name} judge`, judge, unit }, calls));
    }
  });
  await Promise.all(saves);

  const answers = answersOfJudge(db, judges[0]);
  const counts = countBy(answers, ({ label }) => label ?? FAILED);
  const failures = countBy(
    answers.filter(({ label }) => label === null),
    ({ error, category }) => JSON.stringify([error, category]),
  );
  return {
    name: options.name,
    judged,
    remaining: jobs.length - judged,
    verdicts: Object.fromEntries(
      [...labelNames(task), FAILED].map((label) => [label, counts.get(label) ?? 0]),
    ),
    failures: [...failures].sort().map(([key, items]) => {
      const [cause, category] = JSON.parse(key) as string[];
      return { cause, category, items };
    }),
    ...{ inputTokens: control.inputTokens, outputTokens: control.outputTokens, cost: control.cost },
  };
}
