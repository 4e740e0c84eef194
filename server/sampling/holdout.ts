import { groupBy } from '../core/collections.js';
import { hashToLot, shuffled } from '../core/hash.js';

export interface LotEntry {
  unit: number;
  group: string;
  /** The name of its stratum. */
  stratum: string;
  /** Fixed by its content, so that the order of import has no effect. */
  key: string;
}

/**
 * Which candidates to hold out. Within a group each has the same chance, its group's `share`, and the picks step evenly
 * through the strata from a random start.
 */
export function chooseHeldOut(
  candidates: LotEntry[],
  share: (group: string) => number,
  seed: string,
): number[] {
  return [...groupBy(candidates, ({ group }) => group)].flatMap(([group, members]) => {
    const strata = shuffled([...groupBy(members, ({ stratum }) => stratum)], seed, ([name]) => name);
    const queue = strata.flatMap(([, own]) => shuffled(own, [seed, 'holdout'], ({ key }) => key));
    const start = hashToLot(seed, group, 'holdout') / 2 ** 32;
    // At least one item is picked, as the held-out half has no whole-run figure if it lacks a group.
    const step = share(group) > 0 ? Math.max(share(group), 1 / queue.length) : 0;
    const isChosen = (index: number): boolean =>
      Math.floor(start + step * (index + 1)) > Math.floor(start + step * index);
    return queue.filter((_, index) => isChosen(index)).map(({ unit }) => unit);
  });
}
