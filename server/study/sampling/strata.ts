import { groupBy, sumBy } from '../../core/collections.js';
import { matches, type Where } from '../../core/fields.js';
import type { Cell } from '../../store/population.js';
import type { StratumDefinition } from '../../store/samples.js';

/** A cell's units in one stratum, and those of them that are in the sample or can still be drawn. */
export interface Part extends Cell {
  drawn: number[];
  available: number;
}

export interface Stratum extends StratumDefinition {
  parts: Part[];
}

export const drawnIn = ({ parts }: Stratum): number => sumBy(parts, ({ drawn }) => drawn.length);
export const availableIn = ({ parts }: Stratum): number => sumBy(parts, ({ available }) => available);
export const populationOf = ({ parts }: Stratum): number => sumBy(parts, ({ units }) => units.length);

/** "attempt / model-a / turn 2 / Conspiracy" */
export function stratumName({ group, fixed, qualifiers }: StratumDefinition): string {
  const values = fixed.map(([field, value]) => (field === 'turn' ? `turn ${value}` : value));
  return [[group, ...values].join(' / '), ...qualifiers.map((qualifier) => `(${qualifier})`)].join(' ');
}

export function describeWhere(where: Where): string {
  return Object.entries(where)
    .map(([field, values]) => `${field}=${values.join(',')}`)
    .join(' and ');
}

/**
 * Splits a stratum until it fixes all these fields. Its drawn items are a random sample of each piece,
 * so a split keeps their chances known.
 */
export function splitBy(stratum: Stratum, fields: readonly string[]): Stratum[] {
  const further = fields.slice(stratum.fixed.length);
  const pieces = groupBy(stratum.parts, (part) => JSON.stringify(further.map((field) => part.fields[field])));
  return [...pieces.values()].map((parts) => ({
    ...stratum,
    fixed: [...stratum.fixed, ...further.map((field): [string, string] => [field, parts[0].fields[field]])],
    parts,
  }));
}

/** The piece of a stratum that `--where` gives places to, and the rest. */
export function splitByWhere(stratum: Stratum, where: Where): { open?: Stratum; closed?: Stratum } {
  const inside = stratum.parts.filter(({ fields }) => matches(fields, where));
  const outside = stratum.parts.filter(({ fields }) => !matches(fields, where));
  if (outside.length === 0) return { open: stratum };
  if (inside.length === 0) return { closed: stratum };
  const piece = (parts: Part[], qualifier: string): Stratum => ({
    ...stratum,
    parts,
    qualifiers: [...stratum.qualifiers, qualifier],
  });
  return { open: piece(inside, describeWhere(where)), closed: piece(outside, `not ${describeWhere(where)}`) };
}
