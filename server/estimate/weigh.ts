import { groupBy, sumBy } from '../core/collections.js';
import type { Design, Slice } from '../core/design.js';
import type { RatedItem } from '../core/label-table.js';
import { FAILED } from '../core/task.js';
import { chanceFinder } from './chances.js';
import { classesInGroup, sideFinder, type ItemClass } from './classes.js';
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
