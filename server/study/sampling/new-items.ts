import { opaqueId, shuffled } from '../../core/hash.js';
import { byName } from '../../core/text.js';
import { readUnit } from '../../store/conversations.js';
import type { Db } from '../../store/database.js';
import {
  findIdentity,
  findItemId,
  isItemId,
  type DescribedItem,
  type ItemKind,
  type NewItem,
} from '../../store/items.js';
import { showsBFirst } from '../../store/pairs.js';
import type { Sample } from '../../store/samples.js';
import { blindPair } from '../blind.js';

/** Makes items of units, in a random order that says nothing of their strata. */
export function newItems(
  db: Db,
  sample: Sample,
  kind: ItemKind,
  units: number[],
  draw: number | null = null,
): NewItem[] {
  const isCalibration = kind === 'calibration';
  const items = withItemIds(db, sample.task, units).map(({ unit, id }) => {
    return {
      id,
      unit,
      kind,
      stratum: null,
      draw,
      round: isCalibration ? sample.round : null,
      wanted: isCalibration ? 0 : sample.raters,
    };
  });
  return shuffled(items, sample.seed, ({ id }) => id);
}

/**
 * An item has the same id in every study of the same logs. If another run's item or an identical pair already
 * has that id, a counter is hashed in until the id is free.
 */
function withItemIds(db: Db, task: string, units: number[]): { unit: number; id: string }[] {
  const given = new Set<string>();
  const identities = units.map((unit) => ({ unit, ...findIdentity(db, unit) }));
  return identities
    .sort((a, b) => byName(a.key, b.key))
    .map(({ unit, key, turn }) => {
      const parts = [task, turn, pairMark(db, unit) ?? key];
      let id = opaqueId(...parts);
      for (let copy = 1; given.has(id) || isItemId(db, id); copy++) id = opaqueId(...parts, copy);
      id = findItemId(db, task, unit) ?? id;
      given.add(id);
      return { unit, id };
    });
}

/** Stands in for a pair's key in its item id. A hash of the key would let someone check a guess at its sides and models. */
function pairMark(db: Db, unit: number): string | undefined {
  const { conversation } = readUnit(db, unit);
  return conversation.pair && blindPair(conversation, conversation.pair).marks[Number(showsBFirst(db, unit))];
}

/** The units that a draw can't take. A hand-picked item stays open until one does, as only that gives it a known chance. */
export function takenUnits(items: DescribedItem[]): Set<number> {
  const taken = items.filter(({ handPicked, draw }) => !handPicked || draw !== null);
  return new Set(taken.map(({ unit }) => unit));
}
