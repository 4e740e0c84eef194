import jStat from 'jstat';
import type { Estimate } from '../core/figure.js';
import { NO_SHARED_ITEM } from './cohen-kappa.js';
import type { Column } from './ranks.js';

/** The mean of some function of y − x: of the gap itself for bias, or of its size for the mean absolute error. */
export function meanOfGaps(
  x: Column,
  y: Column,
  weights: Column,
  measure: (gap: number) => number,
): Estimate {
  let total = 0;
  let sum = 0;
  for (let item = 0; item < x.length; item++) {
    total += weights[item];
    sum += weights[item] * measure(y[item] - x[item]);
  }
  return total > 0 ? { value: sum / total } : NO_SHARED_ITEM;
}

export const LEVEL = 0.05;

/** How many standard errors a gap must span, so that chance alone takes any of so many gaps that far at most 5% of the time. */
export function criticalGap(tests: number): number {
  return jStat.normal.inv(1 - LEVEL / 2 / tests, 0, 1);
}
