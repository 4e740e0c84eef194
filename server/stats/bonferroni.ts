import jStat from 'jstat';

export const LEVEL = 0.05;

/** How many standard errors a gap must span, so that chance alone takes any of so many gaps that far at most 5% of the time. */
export function criticalGap(tests: number): number {
  return jStat.normal.inv(1 - LEVEL / 2 / tests, 0, 1);
}
