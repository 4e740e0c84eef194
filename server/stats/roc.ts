import type { Estimate } from '../core/figure.js';
import { eachEqualRun, newSorter, type Column } from './ranks.js';

const ONE_SIDE = { value: null, reason: 'it takes both positive items and others' } as const;

/**
 * How well scores tell positive items (1) from others (0):
 * - `auc`, the chance that a positive item scores higher than another, with equal scores counting half;
 * - `bestThreshold`, the score from which saying yes gives the most recall plus specificity; among equals, the highest.
 */
export function rocFigures(
  isPositive: Column,
  scores: Column,
  weights: Column,
  order = newSorter()(scores),
): Record<'auc' | 'bestThreshold', Estimate> {
  let positives = 0;
  let negatives = 0;
  for (const item of order) {
    if (isPositive[item]) positives += weights[item];
    else negatives += weights[item];
  }
  if (positives === 0 || negatives === 0) return { auc: ONE_SIDE, bestThreshold: ONE_SIDE };

  let positivesBelow = 0;
  let negativesBelow = 0;
  let wins = 0;
  let best = { threshold: NaN, merit: -Infinity };
  eachEqualRun(scores, weights, order, (from, to, weight) => {
    const merit = 1 - positivesBelow / positives + negativesBelow / negatives;
    if (merit >= best.merit - 1e-9)
      best = { threshold: scores[order[from]], merit: Math.max(merit, best.merit) };
    let positivesHere = 0;
    for (let index = from; index < to; index++)
      positivesHere += isPositive[order[index]] * weights[order[index]];
    const negativesHere = weight - positivesHere;
    wins += positivesHere * (negativesBelow + negativesHere / 2);
    positivesBelow += positivesHere;
    negativesBelow += negativesHere;
  });
  return { auc: { value: wins / (positives * negatives) }, bestThreshold: { value: best.threshold } };
}
