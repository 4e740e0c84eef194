import type { BareVerdict } from '../core/conversation.js';
import { InputError, UsageError } from '../core/errors.js';
import { WITH_B_FIRST } from '../core/pair.js';
import { taskPrompt, type Task } from '../core/task.js';
import { count, fold } from '../core/text.js';
import { UNITS } from '../core/units.js';
import type { Call } from '../core/usage.js';
import { ModelClient, type ModelSettings, type Prompt } from '../models/client.js';
import type { RunControl } from '../models/control.js';
import { requireKey, resolveEndpoint, type EndpointOptions } from '../models/endpoint.js';
import { verdictFromOrders } from '../models/judging-pairs.js';
import { judgePrompt, readVerdict } from '../models/judging.js';
import { addCalls } from '../store/calls.js';
import { whileClaiming, type Claim } from '../store/claims.js';
import { readUnit } from '../store/conversations.js';
import { write, type Db } from '../store/database.js';
import { findSetup, joinRun } from '../store/judges.js';
import { dateWording } from '../store/looks.js';
import { findSample } from '../store/samples.js';
import { dropParts, readParts, savePart } from '../store/verdict-parts.js';
import { saveVerdict, unitsToJudge, vouchFor } from '../store/verdicts.js';
import { defineJudge, findJudge, requireJudge } from '../study/judges.js';
import { isJudgeTuned } from '../study/looks.js';
import { keepTask } from '../study/tasks.js';
import { workThrough, type OnProgress, type Save } from './model-work.js';
import { tallyVerdicts, type Tally } from './tally.js';

export interface JudgeOptions extends EndpointOptions, Omit<ModelSettings, 'defaultTemperature'> {
  name: string;
  /** In place of the task's. */
  prompt?: string;
  all?: boolean;
  repeats?: number;
  retryFailed?: boolean;
  /** The id of the judge that this one is a version of. */
  parent?: number;
  /** The owner says that no look went into its prompt. */
  untuned?: boolean;
  concurrency: number;
}

export interface JudgeResult extends Tally {
  name: string;
  /** Verdicts that this run gave, and those that it was stopped before. */
  judged: number;
  remaining: number;
  /** How many of those that it gave are failures. */
  newFailures: number;
  tuned: boolean;
  inputTokens: number;
  outputTokens: number;
  cost: number | null;
}

/** A judge that is defined in the study and ready to be asked. */
export interface ReadyJudge {
  /** One for each of its repeats. */
  ids: number[];
  client: ModelClient;
  /** What a verdict still takes: one call, or for a pair one in each order. */
  promptsFor(judge: number, unit: number): Prompt[];
  /** Asks for one verdict, and resolves without waiting for the disk. */
  ask(judge: number, unit: number, save: Save): Promise<void>;
  /** How many verdicts it has saved, and how many of them are failures. */
  saved: number;
  failed: number;
}

/** Call it inside a write transaction. */
export function readyJudge(db: Db, task: Task, options: JudgeOptions, control: RunControl): ReadyJudge {
  const { name, model, temperature = null, repeats = 1, prompt = taskPrompt(task) } = options;
  keepTask(db, task);
  const origin = {
    looks: dateWording(db, task.name, prompt),
    vouched: options.untuned ?? false,
    source: null,
  };
  const parts = UNITS[task.unit].orders;
  const ready: ReadyJudge = {
    ids: Array.from({ length: repeats }, (_, index) =>
      defineJudge(
        db,
        task,
        name,
        { model, prompt, temperature },
        { repeat: index + 1, parent: options.parent },
      ),
    ),
    client: new ModelClient(resolveEndpoint(options), { ...options, defaultTemperature: 0 }, control),
    saved: 0,
    failed: 0,
    promptsFor: (judge, unit) => openParts(judge, unit).map((part) => promptFor(unit, part)),
    async ask(judge, unit, save) {
      const answers = readParts(db, unit, judge);
      for (const part of openParts(judge, unit)) {
        const answer = await askOnce(judge, unit, part, save);
        answers.set(part, answer);
        if (parts.length > 1) void save(() => savePart(db, unit, judge, part, answer));
      }
      const given = parts.flatMap((part) => answers.get(part) ?? []);
      const verdict = given.length > 1 ? verdictFromOrders(given) : given[0];
      void save(() => {
        if (parts.length > 1 && verdict.label !== null) dropParts(db, unit, judge);
        joinRun(db, judge);
        return saveVerdict(db, unit, judge, verdict, origin);
      }).then((outcome) => {
        if (!outcome) return;
        ready.saved++;
        if (verdict.label === null) ready.failed++;
      });
    },
  };

  if (options.untuned) for (const judge of ready.ids) vouchFor(db, judge);

  function openParts(judge: number, unit: number): number[] {
    if (parts.length === 1) return parts;
    const kept = readParts(db, unit, judge);
    return parts.filter((part) => !kept.has(part) || (kept.get(part)?.label === null && options.retryFailed));
  }

  function promptFor(unit: number, part: number): Prompt {
    const { conversation, turn } = readUnit(db, unit);
    return judgePrompt(task, prompt, conversation, turn, part === WITH_B_FIRST);
  }

  async function askOnce(judge: number, unit: number, part: number, save: Save): Promise<BareVerdict> {
    const calls: Call[] = [];
    try {
      return readVerdict(
        task,
        await ready.client.complete(promptFor(unit, part), calls),
        part === WITH_B_FIRST,
      );
    } finally {
      if (calls.length > 0) void save(() => addCalls(db, { role: `${task.name} judge`, judge, unit }, calls));
    }
  }

  return ready;
}

/** The verdicts that the judge lacks. It reads the whole study, so call it without the write lock. */
export function missingVerdicts(
  db: Db,
  task: Task,
  { ids }: ReadyJudge,
  { all = false, retryFailed = false }: JudgeOptions,
): { judge: number; unit: number }[] {
  return ids.flatMap((judge) =>
    unitsToJudge(db, task, judge, { all, retryFailed }).map((unit) => ({ judge, unit })),
  );
}

export function requireItemsToJudge(db: Db, task: Task, { all }: JudgeOptions): void {
  if (all || findSample(db, task.name)) return;
  throw new InputError({
    problem: `The task "${task.name}" has no sample to judge.`,
    fix: 'Pass --all for every item.',
    step: { text: 'Or draw a sample', action: { kind: 'run', words: ['sample'] } },
  });
}

export type TypedJudge = Omit<JudgeOptions, 'model' | 'parent'> & { model?: string; from?: string };

/** What isn't given comes from the judge that `from` names. With no model either, it comes from the judge itself, which so carries on into a new run. */
export function withInherited(db: Db, task: Task, { from, ...given }: TypedJudge): JudgeOptions {
  const { name, model } = given;
  if (from === undefined && model !== undefined) return { ...given, model };
  const parent =
    from === undefined
      ? findJudge(db, task, name)
      : (findJudge(db, task, from) ?? requireJudge(db, task, from));
  const setup = parent && findSetup(db, parent.id);
  const inherited = model ?? setup?.model;
  if (inherited === undefined)
    throw new UsageError({
      problem:
        from === undefined
          ? 'A new judge needs a model.'
          : `The verdicts of "${from}" were imported, so the study doesn't know its model.`,
      fix: 'Name one with --model.',
    });
  const temperature = given.temperature ?? setup?.temperature ?? undefined;
  return {
    ...given,
    model: inherited,
    prompt: given.prompt ?? setup?.prompt,
    temperature,
    parent: parent?.id,
  };
}

export function judgeClaim(task: string, name: string): Claim {
  return { key: `judge ${fold(task)} ${fold(name)}`, doing: `running the judge "${name}"` };
}

/** Judges what has no verdict yet, and saves each as it comes. If the run is stopped, `control` says why. */
export async function runJudge(
  db: Db,
  task: Task,
  options: JudgeOptions,
  control: RunControl,
  onProgress: OnProgress,
): Promise<JudgeResult> {
  requireKey(options);
  requireItemsToJudge(db, task, options);
  return whileClaiming(db, [judgeClaim(task.name, options.name)], async () => {
    const ready = write(db, () => readyJudge(db, task, options, control));
    const jobs = missingVerdicts(db, task, ready, options);
    const orders = UNITS[task.unit].orders.length > 1 ? ', each in both orders,' : '';
    if (jobs.length > 0)
      control.notify(
        `Sending ${count(jobs.length, 'transcript')}${orders} to ${options.model} at ${ready.client.endpoint.host}.`,
      );
    await workThrough(db, jobs, { ...options, control, onProgress }, ({ judge, unit }, save) =>
      ready.ask(judge, unit, save),
    );
    const { inputTokens, outputTokens, cost } = control;
    return {
      name: options.name,
      judged: ready.saved,
      newFailures: ready.failed,
      tuned: isJudgeTuned(db, task, options.name),
      remaining: jobs.length - ready.saved,
      ...tallyVerdicts(db, task, ready.ids[0]),
      inputTokens,
      outputTokens,
      cost,
    };
  });
}
