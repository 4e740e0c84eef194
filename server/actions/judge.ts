// The one runner: it asks a judge of any recipe for the verdicts that it lacks, and saves each as it comes.
import { countBy, groupBy } from '../core/collections.js';
import type { BareVerdict } from '../core/conversation.js';
import { InputError } from '../core/errors.js';
import { WITH_B_FIRST, otherSide } from '../core/pair.js';
import { callsModel, wordingOf } from '../core/recipe.js';
import { type Task, FAILED, labelNames } from '../core/task.js';
import { fold, count } from '../core/text.js';
import type { Call } from '../core/usage.js';
import { type CallSettings, type Asker, modelAsker, commandAsker } from '../models/asker.js';
import type { RunControl } from '../models/control.js';
import { requireKey } from '../models/endpoint.js';
import { type JudgedItem, judgedItem, verdictFromOrders } from '../models/judging.js';
import { addCalls } from '../store/calls.js';
import { whileClaiming, type Claim } from '../store/claims.js';
import { readUnit } from '../store/conversations.js';
import { type Db, write } from '../store/database.js';
import { joinRun } from '../store/judges.js';
import { dateWording, latestLook, tuningUnits } from '../store/looks.js';
import { findSample } from '../store/samples.js';
import {
  vouchFor,
  saveVerdict,
  unitsToJudge,
  readParts,
  savePart,
  dropParts,
  answersOfJudge,
} from '../store/verdicts.js';
import { defineJudge } from '../study/judge-choice.js';
import { noTuningItems, isJudgeTuned } from '../study/tuning.js';
import { requireMembers, panelVote } from '../study/panels.js';
import { keepTask } from '../study/tasks.js';
import { type Save, type OnProgress, workThrough } from './model-work.js';
import type { DefinedJudge } from './recipes.js';

export interface JudgeOptions extends DefinedJudge, CallSettings {
  all?: boolean;
  /** Only the tuning items. */
  tuning?: boolean;
  repeats?: number;
  /** The owner states that reading a judge's errors played no part in making this one. */
  untuned?: boolean;
}

export interface JudgeResult extends Tally {
  name: string;
  /** How many verdicts this run gave, and how many are still missing. */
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
  /** A panel has none, as it only counts votes. */
  asker: Asker | undefined;
  /** What the judge must still be shown for one verdict: the item, or a pair in each order that lacks an answer. */
  openItems(judge: number, unit: number): JudgedItem[];
  /** Asks for one verdict, and resolves without waiting for the disk. */
  ask(judge: number, unit: number, save: Save): Promise<void>;
  /** How many verdicts it has saved, and how many of them are failures. */
  saved: number;
  failed: number;
}

/** Call it inside a write transaction. */
export function readyJudge(db: Db, task: Task, options: JudgeOptions, control: RunControl): ReadyJudge {
  const { name, recipe, parent, repeats = 1, untuned = false } = options;
  keepTask(db, task);
  const ids = Array.from({ length: repeats }, (_, index) =>
    defineJudge(db, task, name, recipe, { repeat: index + 1, parent }),
  );
  if (untuned) for (const judge of ids) vouchFor(db, judge);
  const asker = askerFor(task, options, control);
  const members = 'panel' in recipe ? requireMembers(db, task, recipe.panel, name) : [];
  // A prompt is dated by the latest look when it was first stored. A program can change under the same command, so
  // its verdicts are dated by the latest look now.
  const looks = callsModel(recipe) ? dateWording(db, task.name, wordingOf(recipe)) : latestLook(db);
  const parts = asker?.orders ?? [];

  function openParts(judge: number, unit: number): number[] {
    if (parts.length < 2) return parts;
    const kept = readParts(db, unit, judge);
    return parts.filter((part) => !kept.has(part) || (kept.get(part)?.label === null && options.retryFailed));
  }

  function itemFor(unit: number, part: number): JudgedItem {
    const { conversation, turn } = readUnit(db, unit);
    return judgedItem(task, conversation, turn, part === WITH_B_FIRST);
  }

  async function askInEachOrder(
    { ask }: Asker,
    judge: number,
    unit: number,
    save: Save,
  ): Promise<BareVerdict> {
    const answers = readParts(db, unit, judge);
    for (const part of openParts(judge, unit)) {
      const calls: Call[] = [];
      const said = await ask(itemFor(unit, part), calls).finally(() => {
        if (calls.length > 0)
          void save(() => addCalls(db, { role: `${task.name} judge`, judge, unit }, calls));
      });
      const answer =
        part === WITH_B_FIRST && said.label !== null ? { ...said, label: otherSide(said.label) } : said;
      answers.set(part, answer);
      if (parts.length > 1) void save(() => savePart(db, unit, judge, part, answer));
    }
    const given = parts.flatMap((part) => answers.get(part) ?? []);
    return given.length > 1 ? verdictFromOrders(given) : given[0];
  }

  const ready: ReadyJudge = {
    ids,
    asker,
    saved: 0,
    failed: 0,
    openItems: (judge, unit) => openParts(judge, unit).map((part) => itemFor(unit, part)),
    async ask(judge, unit, save) {
      const given = asker
        ? { verdict: await askInEachOrder(asker, judge, unit, save), origin: { looks, source: null } }
        : panelVote(db, task, members, unit);
      if (!given) return;
      const { verdict, origin } = given;
      void save(() => {
        if (parts.length > 1 && verdict.label !== null) dropParts(db, unit, judge);
        joinRun(db, judge);
        return saveVerdict(db, unit, judge, verdict, { ...origin, vouched: untuned });
      }).then((outcome) => {
        if (!outcome) return;
        ready.saved++;
        if (verdict.label === null) ready.failed++;
      });
    },
  };
  return ready;
}

function askerFor(task: Task, { recipe, ...settings }: JudgeOptions, control: RunControl): Asker | undefined {
  if (callsModel(recipe)) return modelAsker(task, recipe, settings, control);
  return 'command' in recipe ? commandAsker(task, recipe.command, settings, control) : undefined;
}

/** The verdicts that the judge lacks. It reads the whole study, so call it without the write lock. */
export function missingVerdicts(
  db: Db,
  task: Task,
  { ids }: ReadyJudge,
  options: JudgeOptions,
): { judge: number; unit: number }[] {
  const { all = false, retryFailed = false } = options;
  const tuning = options.tuning ? tuningUnits(db, task.name) : undefined;
  return ids.flatMap((judge) =>
    unitsToJudge(db, task, judge, { all, retryFailed })
      .filter((unit) => tuning?.has(unit) ?? true)
      .map((unit) => ({ judge, unit })),
  );
}

export function requireItemsToJudge(db: Db, task: Task, { all, tuning }: JudgeOptions): void {
  if (!all && !findSample(db, task.name))
    throw new InputError({
      problem: `The task "${task.name}" has no sample to judge.`,
      fix: { terminal: 'Pass --all for every item.' },
      step: { text: 'Or draw a sample', action: { kind: 'visit', page: 'sample', words: ['sample'] } },
    });
  if (tuning && tuningUnits(db, task.name).size === 0) throw noTuningItems();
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
  const { name, recipe } = options;
  if (callsModel(recipe)) requireKey(options);
  requireItemsToJudge(db, task, options);
  return whileClaiming(db, [judgeClaim(task.name, name)], async () => {
    const ready = write(db, () => readyJudge(db, task, options, control));
    const jobs = missingVerdicts(db, task, ready, options);
    const { asker } = ready;
    if (asker && jobs.length > 0) {
      const orders = asker.orders.length > 1 ? ', each in both orders,' : '';
      const model = callsModel(recipe) ? `${recipe.model} at ` : '';
      control.announce(`Sending ${count(jobs.length, 'transcript')}${orders} to ${model}${asker.host}.`);
    }
    await workThrough(db, jobs, { ...options, control, onProgress }, ({ judge, unit }, save) =>
      ready.ask(judge, unit, save),
    );
    const remaining = jobs.length - ready.saved;
    if (!asker && remaining > 0 && !control.stopped.aborted)
      control.notify(
        `The panel has no vote on ${count(remaining, 'item')} that a member hasn't judged. Run each member on them, and then this again.`,
      );
    const { inputTokens, outputTokens, cost } = control;
    return {
      name,
      judged: ready.saved,
      newFailures: ready.failed,
      tuned: isJudgeTuned(db, task, name),
      remaining,
      ...tallyVerdicts(db, task, ready.ids[0]),
      inputTokens,
      outputTokens,
      cost,
    };
  });
}

/** All the verdicts that a judge now has. */
export interface Tally {
  verdicts: Record<string, number>;
  failures: { cause: string; category: string; items: number }[];
}

export function tallyVerdicts(db: Db, task: Task, judge: number): Tally {
  const answers = answersOfJudge(db, judge);
  const counts = countBy(answers, ({ label }) => label ?? FAILED);
  const failed = answers.filter(({ label }) => label === null);
  const alike = groupBy(failed, ({ error, category }) => JSON.stringify([error, category]));
  const sorted = [...alike].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    verdicts: Object.fromEntries(
      [...labelNames(task), ...counts.keys(), FAILED].map((label) => [label, counts.get(label) ?? 0]),
    ),
    failures: sorted.map(([, same]) => ({
      cause: same[0].error ?? 'unknown',
      category: same[0].category,
      items: same.length,
    })),
  };
}
