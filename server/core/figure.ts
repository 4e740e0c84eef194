/** A number, or the reason why there is none. Never NaN, and never a stand-in zero. */
export type Estimate = { value: number } | { value: null; reason: string };

/** An estimate with its 95% interval and the number of items behind it. */
export interface Figure {
  value: number | null;
  low: number | null;
  high: number | null;
  n: number;
  /** Why it has no value, or no interval. */
  reason?: string;
  /** What it assumes, which its interval doesn't allow for. */
  caveat?: string;
}

export function noFigure(reason: string, n = 0): Figure {
  return { value: null, low: null, high: null, n, reason };
}

/** Cuts an interval off at the statistic's lower bound, which resampling a handful of items can overshoot. */
export function noLowerThan(bound: number, figure: Figure): Figure {
  const { value, low } = figure;
  return value === null || low === null ? figure : { ...figure, low: Math.max(low, Math.min(bound, value)) };
}

/** Below this many labelled items, kappa's interval spans most of its range. */
export const THIN_BELOW = 30;

/** Whether a figure rests on too few items to conclude much. One that is known exactly is not thin. */
export function isThin(figure: Figure | null | undefined): boolean {
  if (figure?.value == null) return false;
  const isExact = figure.low !== null && figure.low === figure.high;
  return figure.n < THIN_BELOW && !isExact;
}

export function isFigure(value: unknown): value is Figure {
  return (
    typeof value === 'object' && value !== null && ['value', 'low', 'high', 'n'].every((key) => key in value)
  );
}
