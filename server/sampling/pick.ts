import { stratumName, type Cell, type Draw, keepsTheBalance } from '../core/design.js';
import { hashToLot, mix } from '../core/hash.js';
import { availableIn, drawnIn, type OpenStratum } from './strata.js';

/** A simple random sample of a cell's free units, which the seed and the units' content fix. */
export function pickFrom(
  { units, lots }: Pick<Cell, 'units' | 'lots'>,
  wanted: number,
  seed: string,
  taken: ReadonlySet<number>,
): number[] {
  if (wanted === 0) return [];
  const salt = hashToLot(seed);
  const ranks = Uint32Array.from(lots).map((lot) => mix(lot, salt));
  // At most `taken.size` of the lowest ranks are unavailable, so no pick can rank above this cut-off.
  const cutOff = ranks.toSorted()[Math.min(units.length, wanted + taken.size) - 1];
  const first: number[] = [];
  ranks.forEach((rank, index) => {
    if (rank <= cutOff && !taken.has(units[index])) first.push(index);
  });
  return first
    .sort((a, b) => ranks[a] - ranks[b])
    .slice(0, wanted)
    .map((index) => units[index]);
}

/**
 * Draws from a stratum, with the same chance for each free unit. The picks step evenly through its cells from a random
 * start (systematic sampling), so a merged stratum's items spread over the merged field.
 */
export function pickSpread(
  stratum: OpenStratum,
  allotment: number,
  seed: string,
  taken: ReadonlySet<number>,
): number[] {
  if (allotment === 0) return [];
  const available = availableIn(stratum);
  const start = hashToLot(seed, stratumName(stratum), drawnIn(stratum)) % available;
  const picksUpTo = (units: number): number => Math.floor((units * allotment + start) / available);
  let passed = 0;
  return stratum.cells.flatMap((cell) => {
    const before = picksUpTo(passed);
    passed += cell.available;
    return pickFrom(cell, picksUpTo(passed) - before, seed, taken);
  });
}

/**
 * The seed of the last of these draws. Balanced draws share one, and continue down one random order of each cell. After
 * any other draw, what is left of that order is no longer random, so each draw needs its own seed.
 */
export function seedForDraw(seed: string, draws: readonly Pick<Draw, 'kind' | 'afresh'>[]): string {
  return draws.every(keepsTheBalance) ? seed : `${seed} draw ${draws.length}`;
}
