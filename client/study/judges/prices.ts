import type { Prices } from '../../../server/core/usage.js';
import { Drafts } from '../../shared/drafts.svelte.js';

/** What the owner has typed for each model, in dollars for a million tokens. */
export const typedPrices = new Drafts<Partial<Prices>>('prices', 'owner');

/** Undefined leaves it to those that `serve` was started with. */
export function pricesFor(model: string | null | undefined): Prices | undefined {
  const { input, output } = typedPrices.get(model ?? '') ?? {};
  return typeof input === 'number' && typeof output === 'number' ? { input, output } : undefined;
}
