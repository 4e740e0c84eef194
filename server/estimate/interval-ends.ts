import jStat from 'jstat';
import { extent, quantile, sampleStandardDeviation } from 'simple-statistics';
import type { Figure } from '../core/figure.js';

const Z = 1.959963984540054;

type Ends = [low: number, high: number] | undefined;

/**
 * How many standard errors a 95% interval reaches to each side. Replicates of few conversations spread too little,
 * and that spread is itself unsure, so it grows as Student's t does (the expanded percentile interval).
 */
export function reachWith(conversations: number, tail = 0.025): number {
  const n = Math.max(2, conversations);
  return Math.sqrt((n + 1) / (n - 1)) * jStat.studentt.inv(1 - tail, n - 1);
}

/** The middle of the replicates' values, without the tails that a normal curve has beyond this reach. */
export function middleEnds(replicates: number[], reach = Z): Ends {
  if (replicates.length === 0) return undefined;
  const tail = jStat.normal.cdf(-reach, 0, 1);
  const [low, high] = quantile(replicates, [tail, 1 - tail]);
  return [low, high];
}

/** The normal interval with the replicates' spread. It is cut to their extremes, to stay within the figure's range. */
export function normalEnds(value: number, replicates: number[], reach = Z): Ends {
  if (replicates.length < 2) return undefined;
  const distance = reach * sampleStandardDeviation(replicates);
  const [lowest, highest] = extent(replicates);
  return [Math.max(lowest, value - distance), Math.min(highest, value + distance)];
}

/** The interval is widened to hold the estimate. */
export function withInterval(value: number, ends: Ends, n: number): Figure {
  const low = Math.min(value, ends?.[0] ?? value);
  const high = Math.max(value, ends?.[1] ?? value);
  // A width of zero would claim certainty, where it only means that the method is blind.
  if (high - low < 1e-9)
    return withoutInterval({ value, low, high, n }, 'resampling these items can’t move it');
  return { value, low, high, n };
}

export function withoutInterval(figure: Figure, reason: string): Figure {
  return figure.value === null ? figure : { ...figure, low: null, high: null, reason };
}
