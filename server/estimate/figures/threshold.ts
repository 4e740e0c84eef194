// A judge that gives a score beside its label: how well the score tells positive items from others.
import type { Figure } from '../../core/figure.js';
import { hasHeldOut } from '../../core/label-table.js';
import { tabulate } from '../../stats/cohen-kappa.js';
import { detectionScores } from '../../stats/judge-scores.js';
import { newSorter } from '../../stats/ranks.js';
import { rocFigures } from '../../stats/roc.js';
import { bootstrap } from '../bootstrap.js';
import { withItems, type Part } from '../part.js';
import { column } from '../scales/numeric.js';
import type { Statistic } from '../statistic.js';
import { heldOutPart } from '../unseen.js';
import { referenceAndScore } from '../usable.js';
import { inBothScopes, type BothScopes } from './judge-against-people.js';
import type { AtThreshold, JudgeReport } from './figure-types.js';

type RocFigures = Record<'auc' | 'bestThreshold', Figure>;

export interface ThresholdFigures extends BothScopes<RocFigures> {
  atThreshold: JudgeReport['atThreshold'];
}

/** The search for a threshold fits its own items' noise. So it leaves out the held-out half, on which it is then scored. */
export function thresholdFigures(run: Part, judge: string): ThresholdFigures | undefined {
  const { table } = run;
  const needs = referenceAndScore(judge);
  if (table.positive.length === 0 || !run.items.some(needs.usable)) return undefined;
  const isPositive = (code = 0): number => Number(table.positive.includes(table.labels[code]));
  const measure = <Figures>(some: Part, statistic: Statistic<Figures>) =>
    inBothScopes(some, needs, (evidence) => bootstrap(evidence, statistic));

  const all = measure(run, roc(isPositive));
  if (!hasHeldOut(table)) return { ...all, atThreshold: null };
  const tuned = measure(
    withItems(run, (items) => items.filter(({ heldOut }) => !heldOut)),
    roc(isPositive),
  );
  const chosen = tuned.population ?? tuned.sample;
  const threshold = chosen.bestThreshold.value;
  const scored = threshold === null ? null : measure(heldOutPart(run), sayingYesFrom(threshold, isPositive));
  return {
    sample: { ...all.sample, bestThreshold: tuned.sample.bestThreshold },
    population: all.population && { ...all.population, bestThreshold: chosen.bestThreshold },
    atThreshold:
      scored && threshold !== null
        ? { threshold, sample: scored.sample, population: scored.population }
        : null,
  };
}

function roc(isPositive: (code?: number) => number): Statistic<RocFigures> {
  const sort = newSorter();
  return {
    row: ({ reference, score = 0 }) => [isPositive(reference), score],
    hasManyRows: true,
    measure(rows, weights) {
      const scores = column(rows, 1);
      return rocFigures(column(rows, 0), scores, weights, sort(scores));
    },
  };
}

function sayingYesFrom(threshold: number, isPositive: (code?: number) => number): Statistic<AtThreshold> {
  return {
    row: ({ reference, score = 0 }) => [isPositive(reference), Number(score >= threshold)],
    measure(rows, weights) {
      const { precision, recall, specificity, f1 } = detectionScores(
        tabulate(rows, weights, { labels: 2 }),
        [1],
      );
      if (recall.value === null) return { balancedAccuracy: recall, recall, specificity, precision, f1 };
      const balancedAccuracy =
        specificity.value === null ? specificity : { value: (recall.value + specificity.value) / 2 };
      return { balancedAccuracy, recall, specificity, precision, f1 };
    },
  };
}
