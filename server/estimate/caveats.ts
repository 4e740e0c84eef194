// Warnings on a whole-run figure, for doubts that neither its weights nor its interval allow for.
import { sumBy } from '../core/collections.js';
import type { Design } from '../core/design.js';
import { isLabelled, type RatedItem } from '../core/label-table.js';
import type { Part } from './part.js';
import type { Needs } from './usable.js';
import { weigh, type Weighing } from './weigh.js';

/** The share of items that may go unrepresented before a figure gets a caveat or an obstacle. It is a convention. */
export const MOST_UNSEEN = 0.05;

export const CAVEATS = {
  uncovered: 'over 5% of the items lie in strata with no usable item, and are assumed to be like the rest',
  unusable:
    'over 5% of the finished items have a split vote, were skipped or lack a verdict, and are assumed to be like the rest',
  manyLabels: 'with four or more labels, intervals after a draw on two judges can be a little too narrow',
};

export function caveatOn(design: Design, part: Part, needs: Needs, weighing: Weighing): string | undefined {
  if (1 - weighing.coveredShare > MOST_UNSEEN) return CAVEATS.uncovered;
  if (unusableShare(design, part, needs) > MOST_UNSEEN) return CAVEATS.unusable;
  const isPartedByJudges = weighing.items.some(({ itemClass }) => itemClass.judgePair);
  const { labels, positive } = part.table;
  // The caveat is for unordered labels only. Having a positive label tells them from ordered levels.
  const hasManyLabels = positive.length > 0 && labels.length >= 4;
  return isPartedByJudges && hasManyLabels ? CAVEATS.manyLabels : undefined;
}

/**
 * The weighted share of finished items that the figure can't use. Draws that a judge was never run on are left out, as
 * the weights already allow for them.
 */
function unusableShare(design: Design, part: Part, { usable, judges }: Needs): number {
  const drawsSeen = judges.map((judge) => {
    const asked = part.table.items.filter(
      ({ verdicts, failed }) => verdicts.has(judge) || failed.includes(judge),
    );
    return new Set(asked.map(({ slice }) => slice?.takenBy));
  });
  const isFinished = (item: RatedItem): boolean =>
    (isLabelled(item) || item.unanswered !== null) &&
    drawsSeen.every((seen) => seen.has(item.slice?.takenBy));
  if (part.items.filter(isFinished).every(usable)) return 0;
  const { items } = weigh(design, part, isFinished);
  const lost = items.filter(({ item }) => !usable(item));
  return sumBy(lost, ({ weight }) => weight) / sumBy(items, ({ weight }) => weight);
}
