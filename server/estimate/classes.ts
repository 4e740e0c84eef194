import { groupBy, sumBy } from '../core/collections.js';
import type { Draw, Slice } from '../core/design.js';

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
export function classesInGroup(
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
