// A writer model rewords a judge from its errors on the tuning items, round after round.
import { randomUUID } from 'node:crypto';
import { sumBy, mapValues } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Figure } from '../core/figure.js';
import { shuffled } from '../core/hash.js';
import {
  type ModelRecipe,
  callsModel,
  recipeKind,
  wordingOf,
  reworded,
  type Recipe,
} from '../core/recipe.js';
import type { Task } from '../core/task.js';
import { type Prices, costInDollars, type Call } from '../core/usage.js';
import { figureWithFailures } from '../estimate/conclusion.js';
import type { CallSettings } from '../models/asker.js';
import { ModelClient } from '../models/client.js';
import type { RunControl } from '../models/control.js';
import { requireKey, resolveEndpoint } from '../models/endpoint.js';
import { writerPrompt, readRewording } from '../models/writer.js';
import { addCalls } from '../store/calls.js';
import { whileClaiming } from '../store/claims.js';
import { type Db, write } from '../store/database.js';
import { type Judge, findRecipe, parentName } from '../store/judges.js';
import { findTuning, dateWording, isKnownWording } from '../store/looks.js';
import { firstQuestion } from '../store/questions.js';
import { findRewording, type RoundKey, type Rewording, saveRewording } from '../store/rewordings.js';
import { listGuidelines } from '../store/stored-tasks.js';
import { type JudgeError, listErrors } from '../study/judge-errors.js';
import { findJudge, requireJudge, nextVersionName, defineJudge } from '../study/judge-choice.js';
import { readLedger } from '../study/ledger.js';
import { recordLook } from '../study/tuning.js';
import { listableEntries } from '../study/review.js';
import { tuningPart } from './study-errors.js';
import { type CostEstimate, estimateJudge } from './judge-cost.js';
import { runJudge } from './judge.js';
import type { OnProgress } from './model-work.js';

/** Rough sizes of one call to the writer, for the estimate. */
const WRITER_TOKENS = { inputTokens: 4500, outputTokens: 700 };
const WRITER_TEMPERATURE = 0.7;

export interface ImproveOptions extends CallSettings {
  judge: string;
  writer: string;
  rounds: number;
  /** The writer model's temperature. */
  temperature?: number;
  writerPrices?: Prices;
}

export interface Improvement {
  /** The starting judge, and then each rewording. `tuning` counts failed verdicts as errors. */
  versions: { name: string; from: string | null; tuning: Figure }[];
  best: string;
  /** The rounds that made no version, and why. */
  idleRounds: { round: number; cause: string }[];
  cost: number | null;
}

interface Candidate extends Judge {
  recipe: ModelRecipe;
}

function requireRewordable(db: Db, task: Task, typed: string): Candidate {
  const judge = findJudge(db, task, typed) ?? requireJudge(db, task, typed);
  const recipe = findRecipe(db, judge.id);
  if (callsModel(recipe)) return { ...judge, recipe };
  throw new InputError({
    problem: `"${judge.name}" has no prompt to reword, as ${recipe ? `it is a ${recipeKind(recipe)}` : 'its verdicts were imported'}.`,
    fix: {
      terminal: 'Run its prompt here first, with `judgecheck judge --prompt` or `--template`.',
      page: 'Run its prompt here first, as a version.',
    },
  });
}

/**
 * The cost if every round runs, though a round with no error left is skipped. No item is shown, so no look is
 * recorded.
 */
export function estimateImprovement(
  db: Db,
  task: Task,
  options: ImproveOptions,
  control: RunControl,
): CostEstimate {
  const { id, name, recipe } = requireRewordable(db, task, options.judge);
  const readable = listableEntries(db, task).length;
  if (readable === 0)
    throw new InputError({
      problem: 'No labelled item can be read yet.',
      step: { text: 'Label the sample', action: { kind: 'visit', page: 'label' } },
    });
  const costOf = (judge: string, own: Recipe = recipe): CostEstimate =>
    estimateJudge(db, task, { ...options, name: judge, recipe: own }, control);
  const [missing, wholeSample] = [costOf(name), costOf(randomUUID())];
  const items = readLedger(db, task);
  const tuningShare = items.filter((entry) => !entry.heldOut).length / items.length;
  const rounds = Array.from({ length: options.rounds }, (_, index) =>
    findRewording(db, { start: id, writer: options.writer, round: index + 1 }),
  );
  const toWrite = rounds.filter((made) => !made || ('failure' in made && options.retryFailed)).length;
  const begun = rounds.flatMap((made) =>
    made && 'version' in made ? costOf(made.version.name, findRecipe(db, made.version.id)) : [],
  );
  const total = (key: 'calls' | 'inputTokens' | 'outputTokens'): number =>
    Math.round(
      missing[key] +
        sumBy(begun, (one) => one[key]) +
        wholeSample[key] * (toWrite * tuningShare + (toWrite > 0 ? 1 - tuningShare : 0)),
    );
  const judging = { inputTokens: total('inputTokens'), outputTokens: total('outputTokens') };
  const writing = mapValues(WRITER_TOKENS, (tokens) => tokens * toWrite);
  const costs = [
    costInDollars(judging, options.prices),
    costInDollars(writing, options.writerPrices ?? options.prices),
  ];
  return {
    host: missing.host,
    calls: total('calls') + toWrite,
    inputTokens: judging.inputTokens + writing.inputTokens,
    outputTokens: judging.outputTokens + writing.outputTokens,
    cost: costs.includes(null) ? null : sumBy(costs, Number),
    request: null,
  };
}

/** Whatever was paid for is stored, so the same call goes on where this one was stopped. */
export async function improve(
  db: Db,
  task: Task,
  options: ImproveOptions,
  control: RunControl,
  onProgress: OnProgress,
): Promise<Improvement> {
  requireKey(options);
  const start = requireRewordable(db, task, options.judge);
  const claim = { key: `improve ${start.id}`, doing: `improving the judge "${start.name}"` };
  return whileClaiming(db, [claim], () => new Rounds(db, task, start, options, control, onProgress).run());
}

class Rounds {
  private readonly versions: Improvement['versions'] = [];
  private readonly idleRounds: Improvement['idleRounds'] = [];

  private readonly writer: ModelClient;
  private best: Candidate;
  private noBetter: string | undefined;
  private round: number | undefined;

  constructor(
    private readonly db: Db,
    private readonly task: Task,
    private readonly start: Candidate,
    private readonly options: ImproveOptions,
    private readonly control: RunControl,
    private readonly onProgress: OnProgress,
  ) {
    const { writer: model, writerPrices: prices = options.prices } = options;
    this.writer = new ModelClient(
      resolveEndpoint(options),
      { ...options, model, prices, defaultTemperature: WRITER_TEMPERATURE },
      control,
    );
    this.best = start;
  }

  async run(): Promise<Improvement> {
    const { db, task, control, versions, idleRounds } = this;
    recordLook(db, task, 'improve');
    let bestScore = await this.score(this.start);
    for (let round = 1; round <= this.options.rounds && !control.stopped.aborted; round++) {
      this.round = round;
      const version = await this.versionFor(round);
      if (!version) continue;
      const score = await this.score(version);
      // A version that scores no better is kept, but the next round starts from the best one.
      this.noBetter = score > bestScore ? undefined : wordingOf(version.recipe);
      if (score > bestScore) [this.best, bestScore] = [version, score];
    }
    this.round = undefined;
    if (!control.stopped.aborted) await this.judge(this.best, { tuning: false });
    return { versions, best: this.best.name, idleRounds, cost: control.cost };
  }

  private async judge({ name, recipe }: Candidate, { tuning }: { tuning: boolean }): Promise<void> {
    // The final run on the whole sample includes the tuning items, whose failures have been retried already.
    const retryFailed = this.options.retryFailed && tuning;
    await runJudge(
      this.db,
      this.task,
      { ...this.options, name, recipe, tuning, retryFailed },
      this.control,
      (done, total) => this.onProgress(done, total, this.round),
    );
  }

  /** A version that was stopped half-way has no score. */
  private async score(version: Candidate): Promise<number> {
    await this.judge(version, { tuning: true });
    if (this.control.stopped.aborted) return -Infinity;
    const tuning = figureWithFailures(tuningPart(this.db, this.task), version.name);
    this.versions.push({ name: version.name, from: parentName(this.db, version.id), tuning });
    return tuning.value ?? -Infinity;
  }

  private async versionFor(round: number): Promise<Candidate | undefined> {
    const key = { start: this.start.id, writer: this.options.writer, round };
    const stored = findRewording(this.db, key);
    const made =
      stored && !('failure' in stored && this.options.retryFailed) ? stored : await this.reword(key);
    if (made && 'failure' in made) this.idleRounds.push({ round, cause: made.failure });
    if (!made || 'failure' in made) return undefined;
    const recipe = findRecipe(this.db, made.version.id);
    return callsModel(recipe) ? { ...made.version, recipe } : undefined;
  }

  /** Undefined if the run is stopped. */
  private async reword(key: RoundKey): Promise<Rewording | undefined> {
    const { db, task, best, control } = this;
    const isTuning = ({ id }: JudgeError): boolean => findTuning(db, id, task.name) !== undefined;
    const errors = listErrors(db, task, best.name).filter((error) => !error.isOverruled && isTuning(error));
    if (errors.length === 0) return { failure: `${best.name} has no error left on the tuning items` };
    control.announce(`Round ${key.round}: ${key.writer} reads the errors of ${best.name}.`);
    const prompt = writerPrompt(task, {
      recipe: best.recipe,
      guidelines: listGuidelines(db, firstQuestion(db, task.name)).at(-1)?.text ?? task.guidelines,
      errors: shuffled(errors, ['improve', `${key.round}`], ({ id }) => id),
      noBetter: this.noBetter,
    });
    const calls: Call[] = [];
    const answer = await this.writer
      .complete(prompt, calls)
      .catch((error: unknown) => void control.stop(error));
    return write(db, () => {
      addCalls(db, { role: `${task.name} writer`, judge: null, unit: null }, calls);
      if (!answer) return undefined;
      const made = this.define(readRewording(best.recipe, answer));
      saveRewording(db, key, made);
      return made;
    });
  }

  private define(read: ReturnType<typeof readRewording>): Rewording {
    if ('failure' in read) return read;
    const { db, task, best } = this;
    // A repeated prompt keeps the date of its first use, so it could pass for untuned though it was chosen on the
    // tuning items.
    if (isKnownWording(db, task.name, read.wording)) return { failure: 'it repeated an earlier prompt' };
    const name = nextVersionName(db, task, this.start.name);
    dateWording(db, task.name, read.wording);
    return {
      version: {
        name,
        id: defineJudge(db, task, name, reworded(best.recipe, read.wording), { parent: best.id }),
      },
    };
  }
}
