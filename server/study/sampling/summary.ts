import { countBy } from '../../core/collections.js';
import { SAMPLE_DEFAULTS } from '../../core/defaults.js';
import { latestWholeDraw, stratumName, type StratumDefinition } from '../../core/design.js';
import { InputError } from '../../core/errors.js';
import type { Task } from '../../core/task.js';
import type { Db } from '../../store/database.js';
import { listDraws, listStrata, type StoredStratum } from '../../store/draws.js';
import { describeUnit, listItems } from '../../store/items.js';
import { listJudges } from '../../store/judges.js';
import { furtherQuestions } from '../../store/questions.js';
import { getRun, listRuns } from '../../store/runs.js';
import { findSample, type Sample, latestSample } from '../../store/samples.js';
import { verdictGroups } from './cells.js';
import { buildGrid } from './grid.js';
import type { Growth } from './growth.js';

export interface SampleSummary {
  judge: string | null;
  by: string[];
  seed: string;
  /** Its further questions. */
  also: string[];
  raters: number;
  thirdOnDisagreement: boolean;
  /** The share of items that is held out, if any. */
  holdout: number | null;
  /** Nobody asked for this draw or has seen it, so another may take its place. */
  provisional: boolean;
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
    problem: `The task "${task.name}" has no sample${listRuns(db).length > 1 ? ` in the run "${getRun(db).name}"` : ''} yet.`,
    step: { text: 'Draw one', action: { kind: 'visit', page: 'sample', words: ['sample'] } },
  });
}

export function samplingJudge(db: Db, sample: Sample): string | null {
  return listJudges(db, sample.task).find(({ id }) => id === sample.judge)?.name ?? null;
}

/**
 * The judge that a task's figures are about unless another is named: the one that its sample was drawn by. For a
 * further question it is its own judge of that name, or else its earliest.
 */
export function mainJudge(db: Db, task: Task, sample: Sample): string | null {
  const drawnBy = samplingJudge(db, sample);
  if (sample.task === task.name) return drawnBy;
  const own = listJudges(db, task.name).sort((a, b) => a.id - b.id);
  return (own.find(({ name }) => name === drawnBy) ?? own.at(0))?.name ?? null;
}

/** The strata that now part the run, and that each main item points to. */
export function currentStrata(db: Db, task: Task): StoredStratum[] {
  const draws = listDraws(db, task.name);
  return listStrata(db, task.name, draws[latestWholeDraw(draws)]?.number ?? null);
}

/** A sample's strata, and its items in the order of serving, each with the index of its stratum. */
interface Layout {
  strata: (StratumDefinition & { population: number })[];
  items: { id: string; unit: number; stratum: number; heldOut: boolean }[];
}

function storedLayout(db: Db, task: Task): Layout {
  const strata = currentStrata(db, task);
  const indexes = new Map<number | null, number>(strata.map(({ id }, index) => [id, index]));
  const items = listItems(db, task.name).flatMap(({ id, unit, stratum, heldOut }) => {
    const index = indexes.get(stratum);
    return index === undefined ? [] : { id, unit, stratum: index, heldOut: heldOut === 1 };
  });
  return { strata, items };
}

function grownLayout(before: Layout, growth: Growth): Layout {
  const indexes = new Map(
    growth.strata.flatMap(({ kept, picked }, index) => [...kept, ...picked].map((unit) => [unit, index])),
  );
  const added = growth.items.map(({ id, unit }) => ({ id, unit, heldOut: false }));
  return {
    strata: growth.strata.map((stratum) => ({ ...stratum, population: stratum.members.length })),
    items: [...before.items, ...added].map((item) => ({ ...item, stratum: indexes.get(item.unit) ?? 0 })),
  };
}

/** The sample as it is, or as a draw that isn't stored yet would leave it. Mined items are no part of it. */
export function sampleLayout(db: Db, task: Task, growth?: Growth): Layout {
  const stored = storedLayout(db, task);
  return growth?.draw && growth.draw.kind !== 'mined' ? grownLayout(stored, growth) : stored;
}

export function summariseSample(
  db: Db,
  task: Task,
  sample: Sample,
  growth?: Growth,
  toHoldOut: number[] = [],
): SampleSummary {
  const layout = sampleLayout(db, task, growth);
  const newlyHeld = new Set(toHoldOut);
  const drawn = countBy(layout.items, ({ stratum }) => stratum);
  const strata = layout.strata.map((stratum, index) => ({
    name: stratumName(stratum),
    population: stratum.population,
    drawn: drawn.get(index) ?? 0,
    group: stratum.group,
  }));
  const items = layout.items.map(({ id, unit, stratum, heldOut }) => {
    const described = describeUnit(db, unit, sample.judge);
    return {
      id,
      ...described,
      turn: described.turn || null,
      stratum: strata[stratum].name,
      ...(sample.holdout !== null && { heldOut: heldOut || newlyHeld.has(unit) }),
    };
  });
  return {
    judge: samplingJudge(db, sample),
    by: sample.fields,
    seed: sample.seed,
    also: furtherQuestions(db, task.name).map((other) => other.task.name),
    raters: sample.raters,
    thirdOnDisagreement: sample.thirdOnDisagreement,
    holdout: sample.holdout,
    provisional: sample.provisional,
    strata,
    grid: buildGrid(strata, verdictGroups(task, sample)),
    items,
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
  const sample = findSample(db, task.name);
  return sample ? withoutItems(summariseSample(db, task, sample)) : null;
}

export type SampleSettings = Pick<SampleSummary, 'raters' | 'thirdOnDisagreement' | 'by' | 'seed' | 'judge'>;

/** What a draw keeps to unless it is told otherwise: this run's sample, the one before it, or the defaults. */
export function usualSettings(db: Db, task: Task): SampleSettings {
  const own = findSample(db, task.name);
  const sample = own ?? latestSample(db, task.name);
  return {
    raters: sample?.raters ?? SAMPLE_DEFAULTS.raters,
    thirdOnDisagreement: sample?.thirdOnDisagreement ?? false,
    by: sample?.fields ?? SAMPLE_DEFAULTS.by.filter((field) => field !== 'turn' || task.unit === 'turn'),
    seed: own?.seed ?? SAMPLE_DEFAULTS.seed,
    judge: sample ? samplingJudge(db, sample) : null,
  };
}
