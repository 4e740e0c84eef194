import { groupBy, sumBy } from '../core/collections.js';
import type { Donor, Answers, Row } from './statistic.js';

/** A usable item, ready to be resampled. */
export interface Observation extends Donor {
  /** How many items of the run it stands for. */
  weight: number;
  /** Below 1 where a split vote is counted in parts, one for each side. */
  share: number;
  className: string;
  /** Equal for the turns of one conversation. */
  conversation: string;
  /** It stands in for items of this part of the run without being one of them. */
  isStandIn: boolean;
}

/** Observations that look alike, and so share a row. */
export interface Pattern {
  /** Its index among the rows and weights. */
  index: number;
  members: Observation[];
  weight: number;
}

export const weightOf = ({ weight, share }: Observation): number => weight * share;

/** Sorted, so that the order of the items has no effect on the draws. */
export function sortedGroups<Value>(values: Iterable<Value>, toKey: (value: Value) => string): Value[][] {
  const groups = [...groupBy(values, toKey)];
  return groups.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}

export function intoPatterns(
  observations: readonly Observation[],
  row: (answers: Answers) => Row,
): Pattern[] {
  const alike = sortedGroups(observations, (one) =>
    [one.className, one.classVerdicts, row(one.answers), one.weight, one.isStandIn].join('|'),
  );
  return alike.map((members, index) => ({ index, members, weight: sumBy(members, weightOf) }));
}
