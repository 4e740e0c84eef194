// Which items a judge can be scored on, given what the owner has seen.
import { rememberedFor } from '../core/collections.js';
import { isDrawn, isLabelled, knownDesign, type LabelTable, type RatedItem } from '../core/label-table.js';
import { withoutFailedVerdicts } from './evidence.js';
import { narrow, wholeRun, withItems, type Part } from './part.js';
import { wasAsked } from './uncovered.js';
import { referenceAndVerdicts } from './usable.js';
import { weigh } from './weigh.js';

/**
 * Which items a conclusion rests on. `held out` and `unseen` leave out tuned verdicts, which came after the owner saw
 * the item. `tuned` keeps them for want of other items, and `tuning` scores the tuning items on purpose.
 */
export type RestsOn = 'all' | 'held out' | 'unseen' | 'tuned' | 'tuning';

export function isTuned({ items }: Pick<LabelTable, 'items'>, judge: string): boolean {
  return items.some(({ tuned }) => tuned?.includes(judge));
}

/** The same part with some of its drawn items set aside. */
function keeping(part: Part, isKept: (item: RatedItem) => boolean): Part {
  const { table, where } = part;
  const setAside = [...(table.setAside ?? []), ...table.items.filter((item) => !isKept(item))];
  return narrow(wholeRun({ ...table, items: table.items.filter(isKept), setAside }), where);
}

export const heldOutPart = rememberedFor((part: Part): Part =>
  keeping(part, ({ heldOut }) => heldOut === true),
);

/** The part with the sighted changes: the answers that people changed in sight of verdicts. */
export function reviewedPart(part: Part): Part {
  return withItems(part, (items) => items.map((item) => ({ ...item, ...item.afterReview })));
}

/** The tuning items with their sighted changes, on which a prompt is improved. */
export function tuningTable(table: LabelTable): LabelTable {
  const tuning = keeping(reviewedPart(wholeRun(table)), ({ tuned }) => tuned !== undefined).table;
  return {
    ...tuning,
    items: tuning.items.map((item) => ({ ...item, afterReview: undefined })),
    isForTuning: true,
  };
}

interface Scoring {
  /** What a conclusion on these judges rests on. */
  scored: Part;
  restsOn: RestsOn;
  /** The items on which none of them is tuned, labelled or not. */
  unseen: Part;
}

const findScoring = rememberedFor((part: Part, names: string): Scoring => {
  const { table } = part;
  const judges = names.split('\n');
  if (table.isForTuning) return { scored: part, restsOn: 'tuning', unseen: part };
  const tuningItems = table.items.filter(({ tuned }) => tuned);
  // A judge that was run on no tuning item is scored without them, as a tuned one is, so it needn't be run on them.
  const isSpared = (judge: string): boolean =>
    !tuningItems.some((item) => wasAsked(item, judge)) && table.items.some((item) => wasAsked(item, judge));
  const skipsAll = tuningItems.length > 0 && judges.some(isSpared);
  if (!skipsAll && !judges.some((judge) => isTuned(table, judge)))
    return { scored: part, restsOn: 'all', unseen: part };

  // Where a tuned judge has no verdict on a tuning item, any that it gave now would be tuned too.
  const isTunedOn = (item: RatedItem, judge: string): boolean =>
    item.tuned?.includes(judge) === true || (!wasAsked(item, judge) && isTuned(table, judge));
  const unseen = keeping(
    part,
    (item) => !item.tuned || !(skipsAll || judges.some((judge) => isTunedOn(item, judge))),
  );
  const needs = referenceAndVerdicts(...judges);
  const usable = unseen.items.filter(needs.usable);
  const design = knownDesign(table);
  const lacksGroup =
    design && weigh(design, withoutFailedVerdicts(unseen, needs), needs.usable).lacking.length > 0;
  if (!skipsAll && (usable.length === 0 || lacksGroup)) return { scored: part, restsOn: 'tuned', unseen };
  return {
    scored: unseen,
    restsOn: usable.length > 0 && usable.every(({ heldOut }) => heldOut) ? 'held out' : 'unseen',
    unseen,
  };
});

export function scoringOf(part: Part, judges: readonly string[]): Scoring {
  return findScoring(part, judges.join('\n'));
}

export function scoredPart(part: Part, ...judges: string[]): Part {
  return scoringOf(part, judges).scored;
}

/** Counts the judges with verdicts on a conclusion's items. Repeats of one judge, and their vote, don't count again. */
export function countTries(part: Part, judges: readonly string[]): number {
  const { items, table } = scoringOf(part, judges).scored;
  const labelled = items.filter(isLabelled);
  const stored = table.facts?.judges.map(({ name }) => name) ?? table.judges;
  return stored.filter((name) => labelled.some(({ verdicts }) => verdicts.has(name))).length;
}

/** The best of many equal judges scores too well, so one that was picked after the labels must clear the minimum more surely. */
export function triesToAllowFor(part: Part, judge: string, judges: readonly string[]): number | undefined {
  const wasChosenFirst = isDrawn(part.table) && knownDesign(part.table)?.samplingJudge === judge;
  const tries = countTries(part, judges);
  return wasChosenFirst || tries <= 2 ? undefined : tries;
}
