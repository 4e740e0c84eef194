// What a server's error means for the item and for the run.
import { z } from 'zod';
import { TRUNCATED, type Adaptable, type CallResult } from './call-result.js';

const text = z.string().nullish().catch(null);

const errorSchema = z
  .object({
    message: text,
    detail: text,
    code: z.union([z.string(), z.number()]).nullish().catch(null),
    type: text,
    param: text,
  })
  .catch(({ value }) => ({ message: typeof value === 'string' ? value : null, code: null }));

const wrappedSchema = z.object({ error: z.unknown().refine(Boolean) });

/** The error in a body. Most servers put it under `error`, Gemini in an array too, and older vLLM in neither. */
export function unwrapError(body: unknown): unknown {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  return wrappedSchema.safeParse(first).data?.error ?? first;
}

const SPENT_CREDIT = /insufficient_quota|credit balance is too low|reached your specified api usage limits/;
const REFUSED_KEY = /invalid_api_key|api key (not valid|expired)|pass a valid api key/;
const UNKNOWN_MODEL = /model_not_found|not a valid model/;
const FILTERED = /content_filter|content_policy_violation|invalid_prompt|cyber_policy|bio_policy/;
const TOO_LONG = /context[_ ](length|size|window|limit)|prompt is too long|input token count.*exceeds/;
const TOKEN_LIMIT = /max_(completion_)?tokens/;

const SETTINGS: [Adaptable, RegExp][] = [
  ['token limit', TOKEN_LIMIT],
  ['temperature', /temperature/],
  ['schema', /response_format|response_schema|json_schema|structured output/],
];

/** An error inside a 200 has no status of its own, but may give one as its code. */
export function resultOfError(error: unknown, response?: { status: number; headers?: Headers }): CallResult {
  const { message, detail, code, type, param } = errorSchema.parse(error);
  const status = response?.status ?? (Number(code) || undefined);
  const said = message ?? detail ?? undefined;
  const about = [said, code, type, param].join(' ').toLowerCase();
  const stop = (problem: string, fix: string): CallResult => ({ kind: 'stop', problem, fix, said });
  const waitMs = waitIn(response?.headers);

  if (status === 402 || SPENT_CREDIT.test(about))
    return stop("The account's quota is spent.", 'Add credit, and run the same command again.');
  if (status === 401 || REFUSED_KEY.test(about)) {
    return stop(
      'The server refused the key.',
      'Check OPENAI_API_KEY. For any other hosted server, name the variable that holds its key with --key-env.',
    );
  }
  if (status === 404 || UNKNOWN_MODEL.test(about)) {
    return stop(
      'The server knows no such model, or no such address.',
      'Check --model, and --base-url, which usually ends in /v1.',
    );
  }
  // This one request exceeds the rate limit by itself, so waiting and retrying can't help.
  if (status === 429 && about.includes('request too large'))
    return { kind: 'failed', cause: 'too long for the rate limit', said };
  if (status === 429) {
    const fatal = 'Lower --concurrency, and run the same command again.';
    return { kind: 'retry', cause: 'rate limit', rateLimited: true, waitMs, fatal, said };
  }
  if (FILTERED.test(about) || (status === 403 && /flag|moderat/.test(about)))
    return { kind: 'failed', cause: 'filtered', said };
  if (status === 403)
    return stop('The server does not allow this call.', "Check the key's permissions and --model.");
  if (about.includes('could not finish the message')) return { kind: 'failed', cause: TRUNCATED, said };
  if (limitLeavesNoRoom(about))
    return stop('The token limit is too high for this model.', 'Lower --max-tokens.');
  if (TOO_LONG.test(about)) {
    const countsReply = TOKEN_LIMIT.test(about) || /completion|output/.test(about);
    const hint = countsReply ? ' (a lower --max-tokens leaves it more room)' : '';
    return { kind: 'failed', cause: `too long for the model${hint}`, said };
  }
  if (status === undefined || status === 408 || status === 409 || status >= 500)
    return { kind: 'retry', cause: 'server error', waitMs, said };
  const setting = SETTINGS.find(([, pattern]) => pattern.test(about))?.[0];
  if (setting) return { kind: 'unsupported', setting, said };
  if (/reasoning[_. ]effort/.test(about))
    return stop(
      'The server refuses this reasoning effort.',
      'Try another --reasoning-effort, or leave it out.',
    );
  return { kind: 'failed', cause: `rejected with status ${status}`, suspect: true, said };
}

/** Whether the limit of the reply would be refused with any prompt, however short. */
function limitLeavesNoRoom(about: string): boolean {
  if (/max_(completion_)?tokens.{0,60}too large/.test(about)) return true;
  const context = /context length is (\d+)/.exec(about);
  const reply = /(\d+) (in the completion|in the output|output tokens)/.exec(about);
  return context !== null && reply !== null && Number(reply[1]) >= Number(context[1]);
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
