import { groupBy, sumBy } from '../core/collections.js';
import type { Cell, Stratum, StratumDefinition } from '../core/design.js';
import { describeWhere, matches, type Where } from '../core/fields.js';
import { count } from '../core/text.js';

/** A cell's units in one stratum, and those of them that are in the sample or can still be drawn. */
export interface OpenCell extends Cell {
  drawn: number[];
  available: number;
}

/** `taken` holds the drawn units, and all others that can't be drawn. */
export function openCell<Whole extends Cell>(
  cell: Whole,
  drawn: ReadonlySet<number>,
  taken: ReadonlySet<number>,
): Whole & OpenCell {
  const held = taken.size === 0 ? [] : cell.units.filter((unit) => taken.has(unit));
  return {
    ...cell,
    drawn: held.filter((unit) => drawn.has(unit)),
    available: cell.units.length - held.length,
  };
}

/** A stratum while a draw is being decided. */
export interface OpenStratum<Part extends OpenCell = OpenCell> extends StratumDefinition {
  cells: Part[];
}

export const drawnIn = ({ cells }: OpenStratum): number => sumBy(cells, ({ drawn }) => drawn.length);
export const availableIn = ({ cells }: OpenStratum): number => sumBy(cells, ({ available }) => available);
export const populationIn = ({ cells }: OpenStratum): number => sumBy(cells, ({ units }) => units.length);

/**
 * Splits a stratum until it fixes all these fields. Its drawn items are a random sample of each piece,
 * so a split keeps their chances known.
 */
export function splitBy(stratum: OpenStratum, fields: readonly string[]): OpenStratum[] {
  const further = fields.slice(stratum.fixed.length);
  const pieces = groupBy(stratum.cells, (cell) => JSON.stringify(further.map((field) => cell.fields[field])));
  return [...pieces.values()].map((cells) => ({
    ...stratum,
    fixed: [...stratum.fixed, ...further.map((field): [string, string] => [field, cells[0].fields[field]])],
    cells,
  }));
}

/** Splits a stratum into the piece that `--where` lets the draw take from (`open`), and the rest (`closed`). */
export function splitByWhere<Part extends OpenCell>(
  stratum: OpenStratum<Part>,
  where: Where,
): { open?: OpenStratum<Part>; closed?: OpenStratum<Part> } {
  const inside = stratum.cells.filter(({ fields }) => matches(fields, where));
  const outside = stratum.cells.filter(({ fields }) => !matches(fields, where));
  if (outside.length === 0) return { open: stratum };
  if (inside.length === 0) return { closed: stratum };
  const piece = (cells: Part[], qualifier: string): OpenStratum<Part> => ({
    ...stratum,
    cells,
    qualifiers: [...stratum.qualifiers, qualifier],
  });
  return { open: piece(inside, describeWhere(where)), closed: piece(outside, `not ${describeWhere(where)}`) };
}

/** What a draw decided for one stratum: the items that it had, and the new ones. */
export interface PlannedStratum extends Stratum {
  kept: number[];
  picked: number[];
}

export interface Plan {
  strata: PlannedStratum[];
  /** What was merged and what fell short. */
  notes: string[];
}

export function planned({ cells, ...definition }: OpenStratum, picked: number[]): PlannedStratum {
  const members = cells.length === 1 ? cells[0].units : cells.flatMap(({ units }) => units);
  return { ...definition, members, kept: cells.flatMap(({ drawn }) => drawn), picked };
}

export function shortfallNote(unfilled: number): string[] {
  return unfilled > 0
    ? [`The sample fell short by ${count(unfilled, 'item')}: every eligible item is drawn.`]
    : [];
}
