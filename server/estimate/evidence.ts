// Turns labelled items into what the bootstrap resamples: answers as numbers, with their weights.
import { sharing, sumBy } from '../core/collections.js';
import type { Design } from '../core/design.js';
import { isDrawn, isLabelled, knownDesign, type LabelTable, type RatedItem } from '../core/label-table.js';
import { FAILED } from '../core/task.js';
import { listed } from '../core/text.js';
import type { Evidence, Scope } from './bootstrap.js';
import { sampledItems, withoutSetApart, withoutSlices, type Part } from './part.js';
import type { Observation } from './replicates.js';
import type { Scale } from './scales/scale.js';
import type { Needs } from './usable.js';
import { weigh, type WeightedItem, type Weighing } from './weigh.js';

const MANY_ITEMS = 50_000;

/** The usable items of the sample, at a weight of 1 each. */
export function sampleEvidence(part: Part, needs: Needs, scale: Scale): Evidence {
  const sorter = sortingJudge(part.table, needs, 'sample');
  const items = sampledItems(part).filter(needs.usable);
  const compact = items.length > MANY_ITEMS ? compacting() : undefined;
  const observations = items.flatMap((item) => {
    const name = (isDrawn(part.table) && item.slice?.group) || classByVerdict(item, sorter, scale);
    const own = observe({ item, weight: 1, itemClass: { name } }, needs, scale, sorter);
    return compact ? own.map(compact) : own;
  });
  return { scope: 'sample', observations, phantoms: scale.phantoms };
}

/** Makes observations with equal answers share their lists, as copies would exhaust memory at half a million rows. */
function compacting(): (observation: Observation) => Observation {
  const share = sharing();
  return (observation) => {
    const { answers, isFixed, classVerdicts } = observation;
    return Object.assign(observation, share({ answers, isFixed, classVerdicts }));
  };
}

export interface RunEvidence extends Evidence {
  coveredShare: number;
}

export interface NoEvidence {
  reason: string;
}

/** The usable items weighted to stand for this part of the run, or why they can't. */
export function runEvidence(whole: Part, needs: Needs, scale: Scale): RunEvidence | NoEvidence {
  const { design } = whole.table;
  if ('unknown' in design) return { reason: design.unknown };
  const part =
    needs.judges.length > 0 && !needs.takesFailedGroup ? withoutFailedVerdicts(whole, needs) : whole;
  const weighing = weigh(design, part, needs.usable);
  if (!part.items.some(needs.usable) || weighing.lacking.length > 0)
    return { reason: whyLacking(part, needs, weighing.lacking) };
  const sorter = sortingJudge(whole.table, needs, 'population');
  return {
    scope: 'population',
    observations: weighing.items
      // On a further question, phantoms can't keep the verdicts of the draw's two judges, who answered only the first.
      .map((item) => (design.firstQuestion ? { ...item, itemClass: { name: item.itemClass.name } } : item))
      .flatMap((item) => observe(item, needs, scale, sorter)),
    phantoms: scale.phantoms,
    coveredShare: weighing.coveredShare,
    caveat: caveatOn(design, part, needs, weighing),
  };
}

export function evidenceIn(scope: Scope, part: Part, needs: Needs, scale: Scale): Evidence | NoEvidence {
  return scope === 'sample'
    ? sampleEvidence(withoutSetApart(part), needs, scale)
    : runEvidence(part, needs, scale);
}

/**
 * Leaves out the items on which the sampling judge failed. Those that it answered on a retry are kept, once one of them
 * is usable.
 */
export function withoutFailedVerdicts(part: Part, { usable }: Needs): Part {
  const hasUsableRetry = part.table.items.some(
    (item) => item.slice?.group === FAILED && item.slice.verdict !== null && usable(item),
  );
  return withoutSlices(
    part,
    ({ group, verdict }) => group === FAILED && (verdict === null || !hasUsableRetry),
  );
}

function whyLacking(part: Part, { judges, ratings }: Needs, groups: string[]): string {
  const sampled = sampledItems(part).filter(({ slice }) => groups.includes(slice?.group ?? ''));
  const named = listed(groups.map((group) => `"${group}"`));
  const which = isDrawn(part.table)
    ? `no sampled item of the group ${named}`
    : `no row with the verdict ${named}`;
  if (!part.items.some(isLabelled)) return 'no item is labelled yet';
  if (groups.length === 0) return 'no labelled item can be used';
  if (!sampled.some(isLabelled)) return `${which} is labelled yet`;
  if (ratings && judges.length === 0) return `${which} has two labels`;
  if (sampled.every(({ reference }) => reference === null))
    return `${which} has a reference, only split votes`;
  return `${which} has both a reference and a label from ${listed(judges)}`;
}

/**
 * The judge whose verdicts sort items into classes. Without strata it is the first, and only in figures on judges.
 * A further question keeps the first's classes, and makes phantoms from the verdicts of the judge being scored.
 */
function sortingJudge(table: LabelTable, { judges }: Needs, scope: Scope): string | null {
  const design = knownDesign(table);
  if (design?.firstQuestion) return judges.at(0) ?? table.judges.at(0) ?? null;
  if (design && (isDrawn(table) || scope === 'population')) return design.samplingJudge;
  return judges.length > 0 ? table.judges[0] : null;
}

function classByVerdict({ verdicts }: RatedItem, judge: string | null, scale: Scale): string {
  const verdict = judge === null ? undefined : verdicts.get(judge);
  return verdict === undefined ? FAILED : scale.classify(verdict);
}

function observe(
  { item, weight, itemClass, isStandIn = false }: WeightedItem,
  needs: Needs,
  { code }: Scale,
  sorter: string | null,
): Observation[] {
  const verdictsBy = (judges: readonly (string | null)[]): number[] =>
    judges.flatMap((judge) => (judge === null ? [] : (item.verdicts.get(judge) ?? []))).map(code);
  const { judgePair } = itemClass;
  const isInParts = needs.countsSplits && item.split;
  const references = isInParts || [item.reference];
  return references.map((reference) => ({
    answers: {
      reference: reference === null ? undefined : code(reference),
      sides: isInParts ? undefined : item.split?.map(code),
      verdicts: verdictsBy(needs.judges),
      ratings: needs.ratings?.(item).map(code) ?? [],
      score: needs.score?.(item),
      vote: item.vote ?? 1,
    },
    isFixed: needs.judges.map((judge) => judge === sorter || (judgePair?.judges.includes(judge) ?? false)),
    classVerdicts: verdictsBy(judgePair?.differ ? judgePair.judges : [sorter]),
    className: itemClass.name,
    conversation: item.conversation === undefined ? `item ${item.id}` : `${item.conversation}`,
    weight,
    share: 1 / references.length,
    isStandIn,
  }));
}

/** The share of items that may go unrepresented before a figure gets a caveat or an obstacle. It is a convention. */
export const MOST_UNSEEN = 0.05;

export const CAVEATS = {
  uncovered: 'over 5% of the items lie in strata with no usable item, and are assumed to be like the rest',
  unusable:
    'over 5% of the finished items have a split vote, were skipped or lack a verdict, and are assumed to be like the rest',
  manyLabels: 'with four or more labels, intervals after a draw on two judges can be a little too narrow',
};

function caveatOn(design: Design, part: Part, needs: Needs, weighing: Weighing): string | undefined {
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
