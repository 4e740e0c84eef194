// Which items a figure can use. Each figure has weights of its own, for the items that pass its test.
import type { RatedItem } from '../core/label-table.js';

export type Usable = (item: RatedItem) => boolean;

/** What a figure takes from each item. */
export interface Needs {
  usable: Usable;
  /** The judges whose verdicts it takes, in order. */
  judges: string[];
  /** A split vote counts in equal parts, one for each side. */
  countsSplits?: boolean;
  /** The items on which the sampling judge failed count too, as these judges have answered there. */
  takesFailedGroup?: boolean;
  /** The annotators' labels that it takes. */
  ratings?(item: RatedItem): string[];
  /** The score that it takes, from beside a verdict. */
  score?(item: RatedItem): number | undefined;
}

/** For a corrected rate, with no judge; for a judge's scores; or for the difference of two. */
export function referenceAndVerdicts(...judges: string[]): Needs {
  return {
    judges,
    usable: ({ reference, verdicts }) => reference !== null && judges.every((judge) => verdicts.has(judge)),
  };
}

/** For how well a judge's scores tell the positive items from the others. */
export function referenceAndScore(judge: string): Needs {
  const score = ({ scores }: RatedItem): number | undefined => scores?.get(judge);
  return { judges: [judge], score, usable: (item) => item.reference !== null && score(item) !== undefined };
}

/** For agreement between people. An item with one label adds only to how common each label is. */
export const EVERYONES_LABELS: Needs = {
  judges: [],
  usable: ({ ratings }) => ratings.size > 0,
  ratings: ({ ratings }) => [...ratings.values()],
};

/** For agreement on the whole run. Items with one label show no agreement, so they must take none of the weight. */
export const SHARED_LABELS: Needs = { ...EVERYONES_LABELS, usable: ({ ratings }) => ratings.size > 1 };

/** For figures on certain annotators. */
export function labelsFrom(...annotators: string[]): Needs {
  return {
    judges: [],
    usable: ({ ratings }) => annotators.every((name) => ratings.has(name)),
    ratings: ({ ratings }) => annotators.flatMap((name) => ratings.get(name) ?? []),
  };
}
