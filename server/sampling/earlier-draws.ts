import { groupBy } from '../core/collections.js';
import { latestWholeDraw, type Cell, type DrawKind, type Stratum } from '../core/design.js';
import { stratumFinder } from './slices.js';

export interface History {
  /** Oldest first. */
  draws: readonly { kind: DrawKind; strata: Stratum[] }[];
  /** The index of the draw that took each unit. */
  takenBy: ReadonlyMap<number, number>;
}

export interface DatedCell extends Cell {
  /** The number of the first draw that gave its units a chance. Left out, that is the coming draw. */
  since?: number;
}

/** Cuts a cell into those of its units that share a key. */
export function cutCell<Whole extends Cell, Key>(
  cell: Whole,
  findKey: (unit: number) => Key,
): [Key, Whole][] {
  const first = findKey(cell.units[0]);
  if (cell.units.every((unit) => findKey(unit) === first)) return [[first, cell]];
  return [...groupBy(cell.units.keys(), (index) => findKey(cell.units[index]))].map(([key, indexes]) => [
    key,
    {
      ...cell,
      units: indexes.map((index) => cell.units[index]),
      lots: indexes.map((index) => cell.lots[index]),
    },
  ]);
}

/**
 * Today's cells as the earlier draws left them. A unit stays in its group, though a retry or a refusal judge
 * may have changed its verdict since. Units that have had no chance yet are kept apart, so that they get one.
 */
export function inheritCells<Whole extends Cell>(
  cells: readonly Whole[],
  { draws, takenBy }: History,
): (Whole & DatedCell)[] {
  if (draws.length === 0) return [...cells];
  const finders = draws.map(({ strata }) => stratumFinder(strata));
  const strataInUse = draws.map(() => new Set<number | null>());
  for (const [unit, draw] of takenBy)
    if (draws[draw].kind !== 'mined') strataInUse[draw].add(finders[draw](unit));
  const findFirstChance = (unit: number): number =>
    finders.findIndex((find, draw) => strataInUse[draw].has(find(unit)));

  const latest = latestWholeDraw(draws);
  const findGroup = (unit: number): string | undefined => {
    const stratum = finders[latest](unit);
    return stratum === null ? undefined : draws[latest].strata[stratum].group;
  };
  return cells.flatMap((cell) =>
    cutCell(cell, findGroup).flatMap(([group = cell.group, piece]) =>
      cutCell(piece, findFirstChance).map(([draw, own]) => ({
        ...own,
        group,
        since: draw < 0 ? undefined : draw + 1,
      })),
    ),
  );
}
