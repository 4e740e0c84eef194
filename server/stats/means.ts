import jStat from 'jstat';
import { mean, sumNthPowerDeviations, sumSimple } from 'simple-statistics';
import { noFigure, type Figure } from '../core/figure.js';
import { wilson } from './wilson.js';

/** The mean of independent values from 0 to 1. Wilson's interval is cautious for fractions, which vary less than 0s and 1s. */
export function meanShare(values: number[]): Figure {
  return wilson(sumSimple(values), values.length);
}

/** An estimate with its standard error, which has so many degrees of freedom. */
export interface Spread {
  value: number;
  standardError: number;
  degrees: number;
  n: number;
}

/** Half an imagined value at each end of the range goes into the variance, so that a few equal values don't claim certainty. */
export function spreadOfMean(values: number[], [least, most]: [number, number]): Spread {
  const n = values.length;
  const value = mean(values);
  const squares = sumNthPowerDeviations(values, 2) + ((least - value) ** 2 + (most - value) ** 2) / 2;
  return { value, standardError: Math.sqrt(squares) / n, degrees: n, n };
}

/** The second mean minus the first, with Welch's degrees of freedom. Each side needs a value. */
export function unpairedGap(first: number[], second: number[], range: [number, number]): Spread {
  const [a, b] = [first, second].map((values) => spreadOfMean(values, range));
  const standardError = Math.hypot(a.standardError, b.standardError);
  const degrees = standardError ** 4 / (a.standardError ** 4 / a.degrees + b.standardError ** 4 / b.degrees);
  return { value: b.value - a.value, standardError, degrees, n: Math.min(a.n, b.n) };
}

export function studentInterval(
  { value, standardError, degrees, n }: Spread,
  [least, most]: [number, number],
): Figure {
  const reach = jStat.studentt.inv(0.975, degrees) * standardError;
  return { value, low: Math.max(least, value - reach), high: Math.min(most, value + reach), n };
}

/** The mean of values within a range, with Student's interval. */
function boundedMean(values: number[], range: [number, number]): Figure {
  if (values.length === 0) return noFigure('there is nothing to average');
  return studentInterval(spreadOfMean(values, range), range);
}

/** Shares get Wilson's interval, and other values Student's. */
export function meanWithin(values: number[], range: [number, number]): Figure {
  return range[0] === 0 && range[1] === 1 ? meanShare(values) : boundedMean(values, range);
}

/** Widens an estimate by the interval of another, independent error. On each side the two add in squares. */
export function widenedBy(estimate: Figure, chance: Figure, [least, most]: [number, number]): Figure {
  const { value, low, high } = estimate;
  if (value === null || low === null || high === null || chance.value === null) return estimate;
  return {
    ...estimate,
    low: Math.max(least, value - Math.hypot(value - low, chance.value - (chance.low ?? least))),
    high: Math.min(most, value + Math.hypot(high - value, (chance.high ?? most) - chance.value)),
  };
}
