import type { Estimate } from '../core/figure.js';

/** A denominator below this is zero but for rounding. Denominators are shares of the total weight. */
export const NEGLIGIBLE = 1e-12;

export function ratio(numerator: number, denominator: number, reason: string): Estimate {
  return denominator >= NEGLIGIBLE ? { value: numerator / denominator } : { value: null, reason };
}

/** Agreement beyond chance, as a share of what chance leaves: the form of every kappa. */
export function beyondChance(observed: number, chance: number, reason: string): Estimate {
  return ratio(observed - chance, 1 - chance, reason);
}

export function difference(first: Estimate, second: Estimate): Estimate {
  if (first.value === null) return first;
  return second.value === null ? second : { value: second.value - first.value };
}
