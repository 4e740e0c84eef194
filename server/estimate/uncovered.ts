// How much of the run has no label that stands for it, and why.
import { groupBy, sumBy } from '../core/collections.js';
import type { Design, Outside, Slice } from '../core/design.js';
import { matches, type Where } from '../core/fields.js';
import { isDrawn, isLabelled, knownDesign, type RatedItem } from '../core/label-table.js';
import { FAILED } from '../core/task.js';
import { withoutSlices, type Part } from './part.js';
import { totalSize, weigh } from './weigh.js';

/** A field's value, such as a category, is uncovered if it has no label where chance would have given it this many. */
const EXPECTED_IF_PASSED_OVER = 5;

export type GapCause =
  | Outside['cause']
  /** Drawn items wait for labels, or people declined them, or a judge hasn't seen them. */
  | 'unlabelled'
  | 'declined'
  | 'unjudged'
  | 'undrawn'
  /** Every item there is set aside as a tuning item, so no draw can reach it. */
  | 'used up'
  /** The figure leaves out the items on which the sampling judge failed. */
  | 'sampling failures';

export interface Gap {
  share: number;
  /** The cause of most of it, and the items that have that cause. */
  cause: GapCause;
  items: number;
  /** Where new labels are needed. */
  where: Where;
}

const isDeclined = ({ unanswered }: RatedItem): boolean =>
  unanswered === 'skipped' || unanswered === 'opted out';

export const isWaiting = (item: RatedItem): boolean => !isLabelled(item) && item.unanswered === null;

export const wasAsked = (item: RatedItem, judge: string): boolean =>
  item.verdicts.has(judge) || item.failed.includes(judge);

/** Split votes and failed verdicts leave no gap, as they are obstacles of their own. */
export function findGap(part: Part, judges: readonly string[]): Gap {
  const design = knownDesign(part.table);
  const stands = (item: RatedItem): boolean =>
    isLabelled(item) && judges.every((judge) => wasAsked(item, judge));
  if (!design)
    return { share: Number(!part.items.some(stands)), ...whyNoLabel(part, judges), where: part.where };

  const isOwnFailure = ({ group, verdict }: Slice): boolean =>
    group === FAILED && verdict === null && judges.includes(design.samplingJudge ?? '');
  const answered = withoutSlices(part, isOwnFailure);
  const weighing = weigh(design, answered, (item) => stands(item) || item.unanswered !== null);
  const declined = weighing.items.filter(({ item, isStandIn }) => isDeclined(item) && !isStandIn);
  const passedOver = findPassedOver(answered, (item) => stands(item) || isDeclined(item));
  const bare = new Set([...weighing.uncovered, ...passedOver.flatMap(({ slices }) => slices)]);
  const inBare = { ...part, items: part.items.filter(({ slice }) => slice && bare.has(slice)) };

  const gaps = [
    {
      size: totalSize([...bare]),
      ...(isUsedUp(part, [...bare])
        ? { cause: 'used up' as const, items: totalSize([...bare]) }
        : whyNoLabel(inBare, judges)),
      where: { ...part.where, ...passedOver.at(0)?.where },
    },
    {
      size: sumBy(declined, ({ weight }) => weight),
      cause: 'declined' as const,
      items: declined.length,
      where: part.where,
    },
    ...outsideGaps(design, part.where),
  ];
  const runSize = totalSize(part.slices) + sumBy(outsideGaps(design, part.where), ({ size }) => size);
  const [{ cause, items, where }] = gaps.toSorted((a, b) => b.size - a.size);
  const share = runSize > 0 ? Math.min(1, sumBy(gaps, ({ size }) => size) / runSize) : 1;
  return { share, cause, items, where };
}

function isUsedUp({ table }: Part, slices: Slice[]): boolean {
  const own = new Set(slices);
  const aside = table.setAside?.filter(({ slice }) => slice && own.has(slice)) ?? [];
  return aside.length > totalSize(slices) / 2;
}

function whyNoLabel({ table, items }: Part, judges: readonly string[]): Pick<Gap, 'cause' | 'items'> {
  const unjudged = items.filter(
    (item) => isLabelled(item) && !judges.every((judge) => wasAsked(item, judge)),
  );
  // In a table, rows without a label were never meant to get one.
  const waiting = isDrawn(table) || !knownDesign(table) ? items.filter(isWaiting) : [];
  if (unjudged.length > waiting.length) return { cause: 'unjudged', items: unjudged.length };
  return { cause: waiting.length > 0 ? 'unlabelled' : 'undrawn', items: waiting.length };
}

/**
 * Finds the categories, models and other field values with no label. A stratum that holds several looks covered as soon
 * as any of them has one.
 */
function findPassedOver(
  part: Part,
  stands: (item: RatedItem) => boolean,
): { where: Where; slices: Slice[] }[] {
  const standing = part.items.filter(stands);
  const labelsAnItem = standing.length / totalSize(part.slices);
  return part.table.fields.flatMap((field) => {
    const seen = new Set(standing.map(({ fields }) => fields[field]));
    const unseen = part.slices.filter(({ fields }) => !seen.has(fields[field]));
    return [...groupBy(unseen, ({ fields }) => fields[field])]
      .filter(([, slices]) => labelsAnItem * totalSize(slices) >= EXPECTED_IF_PASSED_OVER)
      .map(([value, slices]) => ({ where: { [field]: [value] }, slices }));
  });
}

function outsideGaps({ outside }: Design, where: Where): (Omit<Gap, 'share'> & { size: number })[] {
  const inPart = outside.filter(({ fields }) => matches(fields, where));
  return [...groupBy(inPart, ({ cause }) => cause)].map(([cause, own]) => {
    const size = sumBy(own, (one) => one.size);
    return { size, cause, items: size, where };
  });
}
