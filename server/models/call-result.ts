// What a server's answer means. It is `unknown` until a schema has read it: any 2xx counts as success to the client.
import { z } from 'zod';
import type { Usage } from '../core/usage.js';

export type CallResult =
  | { kind: 'text'; text: string; truncated: boolean; declined: boolean }
  /** This item has no answer; the run goes on. */
  | { kind: 'failed'; cause: string; suspect?: boolean }
  /** It may pass. `fatal` says that the next call would fare no better once retries are used up. */
  | { kind: 'retry'; cause: string; waitMs?: number; rateLimited?: boolean; fatal?: string }
  /** The server doesn't take one of the request's settings. */
  | { kind: 'unsupported'; setting: Adaptable; message: string }
  | { kind: 'stop'; problem: string; fix: string };

export type Adaptable = 'token limit' | 'temperature' | 'schema';

const number = z
  .number()
  .nullish()
  .catch(null)
  .transform((value) => value ?? null);
const text = z.string().nullish().catch(null);

const usageSchema = z.object({
  model: text,
  usage: z
    .object({
      prompt_tokens: number,
      completion_tokens: number,
      cost: number,
      prompt_tokens_details: z.object({ cached_tokens: number }).nullish().catch(null),
      completion_tokens_details: z.object({ reasoning_tokens: number }).nullish().catch(null),
    })
    .nullish()
    .catch(null),
});

export function usageIn(body: unknown): Usage & { answeredBy: string | null } {
  const { model, usage } = usageSchema.safeParse(body).data ?? {};
  return {
    answeredBy: model ?? null,
    inputTokens: usage?.prompt_tokens ?? null,
    outputTokens: usage?.completion_tokens ?? null,
    cachedTokens: usage?.prompt_tokens_details?.cached_tokens ?? null,
    reasoningTokens: usage?.completion_tokens_details?.reasoning_tokens ?? null,
    cost: usage?.cost ?? null,
  };
}

const replySchema = z.object({
  error: z.unknown().optional(),
  choices: z
    .array(
      z.object({
        error: z.unknown().optional(),
        finish_reason: text,
        message: z
          .object({
            content: z.union([text.unwrap(), z.array(z.object({ text }))]).optional(),
            refusal: text,
          })
          .nullish(),
      }),
    )
    .nullish(),
});

export function resultOfReply(body: unknown): CallResult {
  if (typeof body === 'string' && /^\s*</.test(body)) {
    return {
      kind: 'stop',
      problem: 'The server answered with a web page.',
      fix: 'Check --base-url, which usually ends in /v1.',
    };
  }
  const { error, choices } = replySchema.safeParse(body).data ?? {};
  const choice = choices?.at(0);
  const inner = error ?? choice?.error;
  if (inner) return resultOfError(Number(errorSchema.parse(inner).code) || undefined, inner);
  if (!choice || choice.finish_reason === 'error') return { kind: 'retry', cause: 'broken reply' };
  if (choice.finish_reason === 'content_filter') return { kind: 'failed', cause: 'filtered' };

  const { content, refusal } = choice.message ?? {};
  const said =
    refusal || (Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? ''));
  return {
    kind: 'text',
    text: said,
    truncated: choice.finish_reason === 'length',
    declined: Boolean(refusal),
  };
}

const errorSchema = z
  .object({
    message: text,
    code: z.union([z.string(), z.number()]).nullish().catch(null),
    type: text,
    param: text,
  })
  .catch(({ value }) => ({ message: typeof value === 'string' ? value : null, code: null }));

const SETTINGS: [Adaptable, RegExp][] = [
  ['token limit', /max_(completion_)?tokens/],
  ['temperature', /temperature/],
  ['schema', /response_format|json_schema|structured output/],
];

/** `status` is undefined for an error inside a 200 that gives none. */
export function resultOfError(status: number | undefined, error: unknown, headers?: Headers): CallResult {
  const { message, code, type, param } = errorSchema.parse(error);
  const about = [message, code, type, param].join(' ').toLowerCase();
  const said = message ? ` It said: ${message}` : '';
  const stop = (problem: string, fix: string): CallResult => ({ kind: 'stop', problem: problem + said, fix });

  if (status === 402 || about.includes('insufficient_quota'))
    return stop("The account's quota is spent.", 'Add credit, and run the same command again.');
  if (status === 401 || about.includes('invalid_api_key')) {
    return stop(
      'The server refused the key.',
      'Check OPENAI_API_KEY. For any other hosted server, name the variable that holds its key with --key-env.',
    );
  }
  if (status === 404 || /model_not_found|not a valid model/.test(about)) {
    return stop(
      'The server knows no such model, or no such address.',
      'Check --model, and --base-url, which usually ends in /v1.',
    );
  }
  if (status === 429)
    return {
      kind: 'retry',
      cause: 'rate limit',
      rateLimited: true,
      waitMs: waitIn(headers),
      fatal: 'Lower --concurrency, and run the same command again.',
    };
  if (
    /content_filter|content_policy_violation|invalid_prompt|cyber_policy/.test(about) ||
    (status === 403 && /flag|moderat/.test(about))
  ) {
    return { kind: 'failed', cause: 'filtered' };
  }
  if (status === 403)
    return stop('The server does not allow this call.', "Check the key's permissions and --model.");
  if (/max_(completion_)?tokens.{0,60}too large/.test(about))
    return stop('The token limit is too high for this model.', 'Lower --max-tokens.');
  if (/context[_ ](length|size|window)|prompt is too long/.test(about))
    return { kind: 'failed', cause: 'too long for the model' };
  if (status === undefined || status === 408 || status === 409 || status >= 500)
    return { kind: 'retry', cause: 'server error', waitMs: waitIn(headers) };
  const setting = SETTINGS.find(([, pattern]) => pattern.test(about))?.[0];
  return setting
    ? { kind: 'unsupported', setting, message: said }
    : { kind: 'failed', cause: `rejected with status ${status}`, suspect: true };
}

function waitIn(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const waits = [
    parseFloat(headers?.get('retry-after-ms') ?? ''),
    after === '' ? NaN : 1000 * Number(after),
    Date.parse(after) - Date.now(),
  ];
  return waits.find(Number.isFinite);
}
