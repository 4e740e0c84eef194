// What a run's stored sample is, and which judge it was drawn by.
import { SAMPLE_DEFAULTS } from '../../core/defaults.js';
import { latestWholeDraw } from '../../core/design.js';
import { InputError } from '../../core/errors.js';
import type { Task } from '../../core/task.js';
import type { Db } from '../../store/database.js';
import { listDraws, listStrata, type StoredStratum } from '../../store/draws.js';
import { listJudges } from '../../store/judges.js';
import { getRun, listRuns } from '../../store/runs.js';
import { findSample, type Sample, latestSample } from '../../store/samples.js';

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

/** The strata of the latest draw over the whole run, which each main item points to. */
export function currentStrata(db: Db, task: Task): StoredStratum[] {
  const draws = listDraws(db, task.name);
  return listStrata(db, task.name, draws[latestWholeDraw(draws)]?.number ?? null);
}

export type SampleSettings = Pick<Sample, 'raters' | 'thirdOnDisagreement' | 'seed'> & {
  by: string[];
  judge: string | null;
};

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
