import { itemId, shuffled } from '../../core/hash.js';
import type { Db } from '../../store/database.js';
import { appendItems, identityOf, type ItemKind } from '../../store/items.js';
import type { Sample } from '../../store/samples.js';

/** Makes items of units, in a random order that says nothing of their strata. */
export function addItems(
  db: Db,
  sample: Sample,
  kind: ItemKind,
  picked: { unit: number; stratum?: number }[],
): void {
  const isCalibration = kind === 'calibration';
  const items = picked.map(({ unit, stratum = null }) => {
    const { key, turn } = identityOf(db, unit);
    return {
      id: itemId(sample.task, turn, key),
      unit,
      kind,
      stratum,
      round: isCalibration ? sample.round : null,
      wanted: isCalibration ? 0 : sample.raters,
    };
  });
  appendItems(
    db,
    sample.task,
    shuffled(items, sample.seed, ({ id }) => id),
  );
}
