// What each labelled item stands for: one over its chance of being drawn, scaled to the size of its class.
import { groupBy, sumBy, countBy } from '../core/collections.js';
import { type Design, type Slice, type Draw, keepsTheBalance } from '../core/design.js';
import type { RatedItem } from '../core/label-table.js';
import { FAILED } from '../core/task.js';
import type { Part } from './part.js';
import type { Usable } from './usable.js';

export interface WeightedItem {
  item: RatedItem;
  /** How many items of the run it stands for. */
  weight: number;
  itemClass: ItemClass;
  /** It stands in for items of this part of the run without being one of them. */
  isStandIn?: boolean;
}

export interface Weighing {
  items: WeightedItem[];
  /** The groups that nothing stands for. While there is one, no figure holds for the whole part. */
  lacking: string[];
  /** The slices that had no chance, and are assumed to resemble their class; and the share of all the others. */
  uncovered: Slice[];
  coveredShare: number;
}

/**
 * The one function that weighs. A usable item's weight is one over its chance of being drawn and usable,
 * scaled so that each class adds up to its size in this part of the run.
 */
export function weigh(design: Design, part: Part, isUsable: Usable): Weighing {
  const usable = part.items.flatMap((item) =>
    item.slice && isUsable(item) ? { item, slice: item.slice } : [],
  );
  const usableSlices = usable.map(({ slice }) => slice);
  const findChance = chanceFinder(design.draws, part.slices, usableSlices, slicesSetAside(part));
  const sides = sideFinder(design.draws, usableSlices);
  const uncovered = part.slices.filter((slice) => findChance(slice) === 0);

  const items: WeightedItem[] = [];
  const lacking: string[] = [];
  for (const [group, slices] of groupBy(part.slices, (slice) => slice.group)) {
    const own = usable.filter(({ slice }) => slice.group === group);
    // Mined items are unlike the rest of their group by design, so they alone can't stand for it.
    const needsSampledItem = uncovered.some((slice) => slice.group === group);
    if (needsSampledItem && own.every(({ item }) => item.mined)) {
      const standIns = findStandIns(design, part, isUsable, group, totalSize(slices));
      if (standIns.length === 0) lacking.push(group);
      items.push(...standIns);
      continue;
    }
    const ownSlices = own.map(({ slice }) => slice);
    for (const itemClass of classesInGroup(group, slices, ownSlices, sides)) {
      const members = own.filter(({ slice }) => itemClass.holds(slice));
      const inverseChances = members.map(({ slice }) => 1 / findChance(slice));
      const weights = scaleToSize(inverseChances, itemClass.size);
      members.forEach(({ item }, index) => items.push({ item, weight: weights[index], itemClass }));
    }
  }
  const size = totalSize(part.slices);
  return { items, lacking, uncovered, coveredShare: size > 0 ? 1 - totalSize(uncovered) / size : 0 };
}

/** The slice of each item of this part that is set aside. */
function slicesSetAside({ table, slices }: Part): Slice[] {
  if (!table.setAside) return [];
  const own = new Set(slices);
  return table.setAside.flatMap(({ slice }) => (slice && own.has(slice) ? slice : []));
}

export function totalSize(slices: readonly Slice[]): number {
  return sumBy(slices, ({ size }) => size);
}

/** Scales weights to add up to a size. An item stands at least for itself, so any below 1 is raised, and the rest scaled again. */
function scaleToSize(weights: number[], size: number): number[] {
  if (weights.length === size) return weights.map(() => 1);
  let free = weights;
  for (;;) {
    const raised = weights.length - free.length;
    const factor = (size - raised) / sumBy(free, Number);
    const stillFree = free.filter((weight) => weight * factor >= 1);
    if (stillFree.length === free.length) return weights.map((weight) => Math.max(1, weight * factor));
    free = stillFree;
  }
}

/**
 * Too few refusals and failed verdicts are drawn to reach every part of the run, so a part with no usable one borrows
 * those sampled elsewhere, weighted to its own count. Leaving them out would measure something else.
 */
function findStandIns(
  design: Design,
  { table }: Part,
  isUsable: Usable,
  group: string,
  size: number,
): WeightedItem[] {
  const sideGroups = design.firstQuestion?.sideGroups ?? [FAILED, design.setApart];
  if (!sideGroups.includes(group)) return [];
  const elsewhere = table.items.filter(
    (item) => item.slice?.group === group && !item.mined && isUsable(item),
  );
  return elsewhere.map((item) => ({
    item,
    weight: size / elsewhere.length,
    itemClass: { name: group },
    isStandIn: true,
  }));
}

/** A stratum of one draw, counted within the part of the run that is being weighed. */
interface StratumCounts {
  /** Its items that no earlier draw took. */
  open: number;
  drawn: number;
  usable: number;
}

/**
 * Gives a slice's chance of being drawn and usable: the sum, over the draws, of its chance of being left by
 * the earlier ones and of then becoming one of this one's usable items. `usable` has each usable item's slice.
 * Items that are set `aside` had the same chance as those, which is then cut by the share of their draw and group that is kept.
 */
export function chanceFinder(
  draws: readonly Draw[],
  slices: readonly Slice[],
  usable: readonly Slice[],
  aside: readonly Slice[] = [],
): (slice: Slice) => number {
  // Draws aren't merged once items are set aside, as the owner may have seen all of one draw and none of the next.
  const mergedThrough = aside.length > 0 ? 0 : lastOfOpeningDraws(draws, usable);
  const keptShare = keptShareFinder(usable, aside);
  const counted = draws.map((_, draw) =>
    draw < mergedThrough ? undefined : countStrata(draw, mergedThrough, slices, [...usable, ...aside]),
  );
  return ({ strata, group }) => {
    let chance = 0;
    let left = 1;
    counted.forEach((counts, draw) => {
      const stratum = counts?.get(strata[draw]);
      if (!stratum || stratum.open === 0) return;
      chance += (left * stratum.usable * keptShare(draw, group)) / stratum.open;
      left *= 1 - stratum.drawn / stratum.open;
    });
    return chance;
  };
}

/**
 * The opening balanced draws count as one, with the strata of the last, whose index this returns. Trailing draws with
 * no usable item yet aren't merged, or their finer, empty strata would move figures before any new label.
 */
function lastOfOpeningDraws(draws: readonly Draw[], usable: readonly Slice[]): number {
  const drawsInUse = new Set(usable.map(({ takenBy }) => takenBy));
  let last = 0;
  for (const [draw, plan] of draws.entries()) {
    if (!keepsTheBalance(plan)) break;
    if (drawsInUse.has(draw)) last = draw;
  }
  return last;
}

/** Counts each stratum of one draw. The draws up to `mergedThrough` are all counted as that draw. */
function countStrata(
  draw: number,
  mergedThrough: number,
  slices: readonly Slice[],
  usable: readonly Slice[],
): Map<number | null, StratumCounts> {
  const takenIn = ({ takenBy }: Slice): number =>
    takenBy === null ? Infinity : Math.max(takenBy, mergedThrough);
  const counts = new Map<number | null, StratumCounts>();
  for (const slice of slices) {
    const index = slice.strata[draw];
    if (index === null) continue;
    const stratum = counts.get(index) ?? { open: 0, drawn: 0, usable: 0 };
    if (takenIn(slice) >= draw) stratum.open += slice.size;
    if (takenIn(slice) === draw) stratum.drawn += slice.size;
    counts.set(index, stratum);
  }
  for (const slice of usable) {
    const stratum = counts.get(slice.strata[draw]);
    if (stratum && takenIn(slice) === draw) stratum.usable++;
  }
  return counts;
}

function keptShareFinder(
  kept: readonly Slice[],
  aside: readonly Slice[],
): (draw: number, group: string) => number {
  if (aside.length === 0) return () => 1;
  const [keptIn, asideIn] = [kept, aside].map((some) =>
    countBy(some, ({ takenBy, group }) => `${takenBy} ${group}`),
  );
  return (draw, group) => {
    const own = keptIn.get(`${draw} ${group}`) ?? 0;
    return own && own / (own + (asideIn.get(`${draw} ${group}`) ?? 0));
  };
}

/** A part of the run whose size is known, and to which its items' weights are made to add up. */
export interface ItemClass {
  name: string;
  /** Set if the class is one side of a group: where these two judges agree, or where they differ. */
  judgePair?: { judges: [string, string]; differ: boolean };
}

export interface SizedClass extends ItemClass {
  size: number;
  holds(slice: Slice): boolean;
}

/**
 * The classes of one group of the run. It is one class, until a draw has sought the items on which two judges
 * differ. It is then parted as the latest such draw found it, provided that each side has a usable item.
 */
function classesInGroup(
  group: string,
  slices: readonly Slice[],
  usable: readonly Slice[],
  finder: SideFinder | undefined,
): SizedClass[] {
  const size = (some: readonly Slice[]): number => sumBy(some, (slice) => slice.size);
  const whole = { name: group, size: size(slices), holds: () => true };
  if (!finder) return [whole];

  const sides = groupBy(slices, finder.find);
  const sidesInUse = new Set(usable.map(finder.find));
  if (sidesInUse.size < sides.size) return [whole];
  return [...sides].map(([side, own]) => ({
    name: `${group}, ${side}`,
    judgePair: side === 'imported later' ? undefined : { judges: finder.judges, differ: side === 'differ' },
    size: size(own),
    holds: (slice) => finder.find(slice) === side,
  }));
}

export interface SideFinder {
  judges: [string, string];
  find(slice: Slice): 'agree' | 'differ' | 'imported later';
}

/**
 * Sorts slices by whether two judges agree, as the latest draw on two judges that has a usable item found them.
 * Undefined without such a draw, as too few items would then be labelled on each side to make it a class.
 */
export function sideFinder(draws: readonly Draw[], usable: readonly Slice[]): SideFinder | undefined {
  const drawsInUse = new Set(usable.map(({ takenBy }) => takenBy));
  const latest = draws.findLastIndex(({ pair }, draw) => pair !== null && drawsInUse.has(draw));
  const judges = draws[latest]?.pair;
  if (!judges) return undefined;
  return {
    judges,
    find({ strata }) {
      const stratum = strata[latest];
      if (stratum !== null) return draws[latest].strata[stratum].contested ? 'differ' : 'agree';
      const wasInRun = strata.slice(0, latest).some((earlier) => earlier !== null);
      return wasInRun ? 'agree' : 'imported later';
    },
  };
}
