import type { LabelTable } from '../../core/label-table.js';
import type { ScaleName } from '../../core/scales/rules.js';
import { intervalScale } from './interval-scale.js';
import { nominalScale } from './nominal-scale.js';
import { ordinalScale } from './ordinal-scale.js';
import { pairwiseScale } from './pairwise-scale.js';
import type { Scale } from './scale.js';

const SCALES: Record<ScaleName, (table: LabelTable, judges: readonly string[]) => Scale> = {
  nominal: nominalScale,
  ordinal: ordinalScale,
  interval: intervalScale,
  pairwise: pairwiseScale,
};

/** The table's scale, for figures on these judges. */
export function scaleFor(table: LabelTable, judges: readonly string[] = []): Scale {
  return SCALES[table.scale](table, judges);
}
