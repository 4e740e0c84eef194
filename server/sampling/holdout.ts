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
 * Which candidates to hold out. Within a group each has the same chance, its group's `share`, and the lot steps evenly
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
    // A group with nothing held out would leave that half without a whole-run figure.
    const step = share(group) > 0 ? Math.max(share(group), 1 / queue.length) : 0;
    const isChosen = (place: number): boolean =>
      Math.floor(start + step * (place + 1)) > Math.floor(start + step * place);
    return queue.filter((_, place) => isChosen(place)).map(({ unit }) => unit);
  });
}
