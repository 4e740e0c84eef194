import { noFigure, type Figure } from '../core/figure.js';

/** How many standard errors a 95% normal interval reaches to each side. */
export const Z = 1.959963984540054;

/** A proportion with Wilson's (1927) 95% interval. */
export function wilson(successes: number, n: number): Figure {
  if (n === 0) return noFigure('there is nothing to count');
  const centre = successes + Z ** 2 / 2;
  const spread = Z * Math.sqrt((successes * (n - successes)) / n + Z ** 2 / 4);
  const value = successes / n;
  return {
    value,
    low: Math.min(value, Math.max(0, (centre - spread) / (n + Z ** 2))),
    high: Math.max(value, Math.min(1, (centre + spread) / (n + Z ** 2))),
    n,
  };
}
