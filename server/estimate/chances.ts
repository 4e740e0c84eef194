import { countBy } from '../core/collections.js';
import { keepsTheBalance, type Draw, type Slice } from '../core/design.js';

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
