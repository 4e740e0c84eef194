import { groupBy, sumBy } from '../core/collections.js';
import { latestWholeDraw, type DrawKind, type Slice, type Stratum } from '../core/design.js';
import type { Fields } from '../core/fields.js';

/** Units that share the sampling judge's verdict and the values of the fields that figures are wanted for. */
export interface VerdictCell {
  fields: Fields;
  verdict: string | null;
  units: number[];
  /** Gives a unit's score, where `verdict` is a bin. */
  findScore?: (unit: number) => number;
}

const NO_STRATUM = -1;

/** Looks up the index of a unit's stratum. An array, as a run can have a million units. */
export function stratumFinder(strata: readonly Stratum[]): (unit: number) => number | null {
  let lastUnit = 0;
  for (const { members } of strata) for (const unit of members) lastUnit = Math.max(lastUnit, unit);
  const indexes = new Int32Array(lastUnit + 1).fill(NO_STRATUM);
  strata.forEach(({ members }, index) => members.forEach((unit) => (indexes[unit] = index)));
  return (unit) => (unit > lastUnit || indexes[unit] === NO_STRATUM ? null : indexes[unit]);
}

/** Sums up a history of draws for the estimator: cuts each cell by its units' strata, and by which draw took them. */
export function sliceRun(
  cells: readonly VerdictCell[],
  draws: readonly { kind: DrawKind; strata: Stratum[] }[],
  takenBy: ReadonlyMap<number, number>,
  tally?: (units: number[]) => Pick<Slice, 'judged' | 'failed'>,
): { slices: Slice[]; sliceByUnit: Map<number, Slice> } {
  const finders = draws.map(({ strata }) => stratumFinder(strata));
  const findDraw = (unit: number): number | null => takenBy.get(unit) ?? null;
  const latest = latestWholeDraw(draws);
  const slices: Slice[] = [];
  const sliceByUnit = new Map<number, Slice>();

  for (const { fields, verdict, units, findScore } of cells) {
    let pieces = [units];
    for (const find of [...finders, findDraw])
      pieces = pieces.flatMap((piece) => [...groupBy(piece, find).values()]);
    for (const piece of pieces) {
      const strata = finders.map((find) => find(piece[0]));
      const current = strata[latest];
      if (current === null) continue;
      const { group } = draws[latest].strata[current];
      const slice: Slice = {
        size: piece.length,
        fields,
        group,
        verdict,
        strata,
        takenBy: findDraw(piece[0]),
      };
      if (findScore) slice.meanScore = sumBy(piece, findScore) / piece.length;
      Object.assign(slice, tally?.(piece));
      slices.push(slice);
      if (slice.takenBy !== null) for (const unit of piece) sliceByUnit.set(unit, slice);
    }
  }
  return { slices, sliceByUnit };
}
