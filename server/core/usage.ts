import { count } from './text.js';

/** What a server reports of one call. Null is unknown, not zero. Cached and reasoning tokens are parts of the totals. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  cachedTokens: number | null;
  reasoningTokens: number | null;
  cost: number | null;
}

/** One request and what came of it, whether or not that was usable. */
export interface Call extends Usage {
  model: string;
  /** The model that the server says answered. */
  answeredBy: string | null;
  /** The settings that were really sent. */
  settings: Record<string, unknown>;
  reply: string;
}

/** For a million tokens. */
export interface Prices {
  input: number;
  output: number;
  cached?: number;
}

/** Input that is written to OpenAI's cache costs this much more than other input. */
const CACHE_WRITE_SURCHARGE = 0.25;

/** The server's own figure, else by the user's prices, else unknown. Prices win over a figure of zero, which may be only a gateway's fee. */
export function costInDollars(
  {
    inputTokens,
    outputTokens,
    cachedTokens,
    cacheWriteTokens,
    cost = null,
  }: Pick<Usage, 'inputTokens' | 'outputTokens'> & Partial<Usage> & { cacheWriteTokens?: number | null },
  prices: Prices | undefined,
): number | null {
  if (cost !== null && (cost > 0 || !prices)) return cost;
  if (!prices || inputTokens === null || outputTokens === null) return null;
  const cached = cachedTokens ?? 0;
  const uncached = inputTokens - cached + CACHE_WRITE_SURCHARGE * (cacheWriteTokens ?? 0);
  return (
    (uncached * prices.input + cached * (prices.cached ?? prices.input) + outputTokens * prices.output) / 1e6
  );
}

export function money(amount: number | null): string {
  return amount === null ? 'unknown' : `$${amount.toFixed(amount < 1 ? 4 : 2)}`;
}

export function cutOffWarning(messages: number): string {
  return `The token limit cut off ${count(messages, 'message')}, which distorts the turns after.`;
}
