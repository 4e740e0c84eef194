// Whether a judge's figure has clearly fallen from one run to the next.
import { quantile } from 'simple-statistics';
import type { Figure } from '../core/figure.js';
import { resample } from './bootstrap.js';
import { evidenceFor } from './conclusion.js';
import { MOST_UNSEEN } from './evidence.js';
import type { Part } from './part.js';
import { referenceThenOthers } from './scales/common.js';
import { scaleFor } from './scales/scale-for.js';
import type { Statistic } from './statistic.js';
import { findGap } from './uncovered.js';
import { scoringOf } from './unseen.js';

/** Each run is resampled with a seed of its own, as their samples have nothing to do with each other. */
const SEEDS = { before: 11, now: 12 };

/** A judge has fallen if its estimate is lower now, and the 97.5% point of new minus old is below zero. */
export function hasFallen(before: Part, now: Part, judge: string): boolean {
  const old = mainFigureOn(before, judge, SEEDS.before);
  const recent = old && mainFigureOn(now, judge, SEEDS.now);
  if (!old || !recent || recent.value >= old.value) return false;
  const changes = recent.replicates
    .slice(0, old.replicates.length)
    .map((value, index) => value - old.replicates[index]);
  return changes.length > 0 && quantile(changes, 0.975) < 0;
}

/** Undefined where the figure is flattered by tuning, or doesn't stand for the run. */
function mainFigureOn(
  run: Part,
  judge: string,
  seed: number,
): { value: number; replicates: number[] } | undefined {
  const { scored, restsOn } = scoringOf(run, [judge]);
  const evidence = evidenceFor(run, [judge], {});
  if ('reason' in evidence || restsOn === 'tuned' || findGap(scored, [judge]).share > MOST_UNSEEN)
    return undefined;
  const { mainScore } = scaleFor(run.table, [judge]);
  const statistic: Statistic<{ main: Figure }> = {
    row: referenceThenOthers,
    measure: (rows, weights) => ({ main: mainScore(rows, weights, 1) }),
  };
  const { estimates, values } = resample(evidence, statistic, seed);
  const { value } = estimates.main;
  return value === null ? undefined : { value, replicates: values.main };
}
