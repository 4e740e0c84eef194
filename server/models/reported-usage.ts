// What a server says that a call used and cost.
import { z } from 'zod';
import type { Usage } from '../core/usage.js';

const amount = z.number().nonnegative().nullable().catch(null);

const usageSchema = z.object({
  prompt_tokens: amount,
  completion_tokens: amount,
  total_tokens: amount,
  prompt_tokens_details: z
    .object({ cached_tokens: amount, cache_write_tokens: amount })
    .nullable()
    .catch(null),
  completion_tokens_details: z.object({ reasoning_tokens: amount }).nullable().catch(null),
  cost: amount,
  cost_details: z.object({ upstream_inference_cost: amount }).nullable().catch(null),
  /** OpenRouter's word for a call made with the user's own provider key. */
  is_byok: z.boolean().nullable().catch(null),
});
type Reported = z.output<typeof usageSchema>;

const bodySchema = z.object({
  model: z.string().nullable().catch(null),
  usage: usageSchema.nullable().catch(null),
});

export function usageIn(
  body: unknown,
): Usage & { answeredBy: string | null; cacheWriteTokens: number | null } {
  const { model = null, usage } = bodySchema.safeParse(body).data ?? {};
  return {
    answeredBy: model,
    inputTokens: usage?.prompt_tokens ?? null,
    outputTokens: usage ? billedOutput(usage) : null,
    cachedTokens: usage?.prompt_tokens_details?.cached_tokens ?? null,
    cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens ?? null,
    reasoningTokens: usage?.completion_tokens_details?.reasoning_tokens ?? null,
    cost: usage ? fullCost(usage) : null,
  };
}

/** Gemini counts its thinking in the total alone, and bills it as output. */
function billedOutput({
  prompt_tokens: prompt,
  completion_tokens: completion,
  total_tokens: total,
}: Reported): number | null {
  if (total === null || prompt === null) return completion;
  return Math.max(completion ?? 0, total - prompt);
}

/** With the user's own key, OpenRouter's `cost` is only its fee. Otherwise it already holds the provider's. */
function fullCost({ cost, cost_details, is_byok }: Reported): number | null {
  if (is_byok === false) return cost;
  const upstream = cost_details?.upstream_inference_cost ?? null;
  if (upstream === null) return is_byok ? null : cost;
  return (cost ?? 0) + upstream;
}
