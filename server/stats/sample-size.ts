/**
 * How many items would bring an interval to a wanted width, as width falls with the root of the size.
 * Rounded up to whole rounds of the strata, and capped at the run's size.
 */
export function itemsNeeded(
  now: { items: number; width: number; strata: number; population: number },
  wantedWidth: number,
): number {
  if (now.width <= wantedWidth) return now.items;
  const needed = now.items * (now.width / wantedWidth) ** 2;
  return Math.min(now.population, Math.ceil(needed / now.strata - 1e-9) * now.strata);
}
