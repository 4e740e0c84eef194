import { InputError } from '../core/errors.js';
import { fold, listed } from '../core/text.js';
import type { Db } from '../store/database.js';
import { ensureRun, latestRun, listRuns } from '../store/runs.js';
import { refuseDemo } from './intake.js';
import { cleanName } from './team.js';

/** The run that `--run` names, or else the latest. `mayStart` lets it be a new one. */
export function chooseRun(db: Db, typed: string | undefined, { mayStart = false } = {}): number {
  if (typed === undefined) return latestRun(db);
  const runs = listRuns(db);
  const isKnown = runs.some(({ name }) => fold(name) === fold(typed));
  if (isKnown || !(mayStart || runs.length === 0)) return requireRun(db, typed);
  refuseDemo(db);
  return ensureRun(db, cleanName(typed));
}

export function requireRun(db: Db, typed: string): number {
  const runs = listRuns(db);
  const known = runs.find(({ name }) => fold(name) === fold(typed));
  if (known) return known.id;
  throw new InputError({
    problem: `The study has no run "${typed}".`,
    fix: `Its runs are ${listed(
      runs.map(({ name }) => name),
      24,
    )}.`,
  });
}
