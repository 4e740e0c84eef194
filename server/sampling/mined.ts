import type { Cell } from '../core/design.js';
import { pickFrom } from './pick.js';
import type { PlannedStratum } from './strata.js';

/** A draw with one stratum: a simple random sample of the contested units that no earlier draw took. */
export function planMinedDraw(
  contested: Pick<Cell, 'units' | 'lots'>,
  allotment: number,
  seed: string,
  taken: ReadonlySet<number>,
): PlannedStratum {
  return {
    group: 'contested',
    fixed: [],
    qualifiers: [],
    contested: true,
    members: contested.units,
    kept: [],
    picked: pickFrom(contested, allotment, seed, taken),
  };
}
