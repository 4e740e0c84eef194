import { countBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { labelNames, type Task } from '../../core/task.js';
import type { Db } from '../../store/database.js';
import { listItems } from '../../store/items.js';
import { findSample, listStrata, type Sample } from '../../store/samples.js';
import { listJudges, verdictsOfItems } from '../../store/verdicts.js';
import { gridOf } from './grid.js';
import { stratumName } from './strata.js';

export interface SampleSummary {
  judge: string | null;
  by: string[];
  seed: string;
  raters: number;
  strata: { name: string; population: number; drawn: number; group: string }[];
  grid: { columns: string[]; rows: string[][] };
  items: {
    id: string;
    conversation: string;
    /** Null where the task's unit is the conversation. */
    turn: number | null;
    model: string | null;
    category: string | null;
    judgeLabel: string | null;
    stratum: string;
    /** Only in a sample with a held-out half. */
    heldOut?: boolean;
  }[];
}

export function requireSample(db: Db, task: Task): Sample {
  const sample = findSample(db, task.name);
  if (sample) return sample;
  throw new InputError({
    problem: `The task "${task.name}" has no sample yet.`,
    fix: 'Draw one with `judgecheck sample`.',
  });
}

export function samplingJudge(db: Db, sample: Sample): string | null {
  return listJudges(db, sample.task).find(({ id }) => id === sample.judge)?.name ?? null;
}

export function summariseSample(db: Db, task: Task): SampleSummary {
  const sample = requireSample(db, task);
  const judge = samplingJudge(db, sample);
  const items = listItems(db, task.name).filter(({ kind }) => kind === 'main');
  const strata = listStrata(db, task.name);
  const names = new Map<number | null, string>(strata.map((stratum) => [stratum.id, stratumName(stratum)]));
  const drawn = countBy(items, ({ stratum }) => stratum);
  const verdicts = verdictsOfItems(db, task.name).filter((verdict) => verdict.judge === judge);
  const judgeLabels = new Map(verdicts.map(({ unit, label }) => [unit, label]));
  const counts = strata.map((stratum) => ({
    name: stratumName(stratum),
    population: stratum.population,
    drawn: drawn.get(stratum.id) ?? 0,
    group: stratum.group,
  }));
  return {
    judge,
    by: sample.fields,
    seed: sample.seed,
    raters: sample.raters,
    strata: counts,
    grid: gridOf(counts, labelNames(task)),
    items: items.map(({ id, conversation, turn, model, category, unit, stratum, heldOut }) => ({
      id,
      conversation,
      turn: turn || null,
      model,
      category,
      judgeLabel: judgeLabels.get(unit) ?? null,
      stratum: names.get(stratum) ?? '',
      ...(sample.holdout !== null && { heldOut: heldOut === 1 }),
    })),
  };
}

/** The grid alone: the items' verdicts would unblind an owner who labels. */
export function withoutItems<Summary extends { items: unknown[] }>({
  items,
  ...grid
}: Summary): Omit<Summary, 'items'> & { size: number } {
  return { ...grid, size: items.length };
}

export function blindSummary(db: Db, task: Task): (Omit<SampleSummary, 'items'> & { size: number }) | null {
  return findSample(db, task.name) ? withoutItems(summariseSample(db, task)) : null;
}
