// What the commands that call models share.
import type { Command } from 'commander';
import type { CostEstimate } from '../actions/judge-cost.js';
import type { Tally } from '../actions/judge.js';
import type { OnProgress } from '../actions/model-work.js';
import { explainSystemError, InputError, errorMessage, UsageError } from '../core/errors.js';
import { count } from '../core/text.js';
import { money, type Prices } from '../core/usage.js';
import type { RunControl } from '../models/control.js';
import { decimalNumber, httpUrl, wholeNumber } from './study-flags.js';
import { printJson, show, warn, describeCounts } from './output.js';

const ECHO_MS = 100;

export interface ModelFlags {
  baseUrl?: string;
  keyEnv?: string;
  concurrency: number;
  temperature?: number;
  maxTokens?: number;
  timeout?: number;
  inputPrice?: number;
  outputPrice?: number;
  cachedPrice?: number;
  maxCost?: number;
  retryFailed?: boolean;
  dryRun?: boolean;
}

/** Unlike the address in a link, a model server's may have a query. */
function serverUrl(text: string): string {
  return httpUrl(text) + new URL(text).search;
}

/** Flags for the model server, and for the limits on time, tokens and cost. */
export function withServerFlags(command: Command): Command {
  return command
    .option(
      '--base-url <url>',
      'an OpenAI-compatible server (default: OPENAI_BASE_URL, else OpenAI)',
      serverUrl,
    )
    .option('--key-env <variable>', 'the environment variable that holds its key (default: OPENAI_API_KEY)')
    .option('--concurrency <n>', 'calls at once; keep it low for a local server', wholeNumber(1, 1000), 8)

    .option('--max-tokens <n>', 'the limit of a reply, reasoning included (default: 4096)', wholeNumber(1))
    .option('--timeout <seconds>', 'how long one attempt may take (default: 120)', decimalNumber(0.01, 300))
    .option('--input-price <dollars>', 'for a million input tokens', decimalNumber(0))
    .option('--output-price <dollars>', 'for a million output tokens', decimalNumber(0))
    .option(
      '--cached-price <dollars>',
      'for a million cached input tokens (default: the input price)',
      decimalNumber(0),
    )
    .option('--max-cost <dollars>', 'stop before this command spends more', decimalNumber(0));
}

export function withModelFlags(command: Command): Command {
  return withServerFlags(command)
    .option('--temperature <t>', 'the sampling temperature', decimalNumber(0, 2))
    .option('--retry-failed', 'try again what failed before')
    .option('--dry-run', 'call nothing, and show an estimate; judge and run also show the first request');
}

export function modelSettings({ inputPrice, outputPrice, cachedPrice, timeout }: ModelFlags): {
  prices?: Prices;
  timeoutMs?: number;
} {
  if ((inputPrice === undefined) !== (outputPrice === undefined))
    throw new UsageError({ problem: '--input-price and --output-price go together.' });
  return {
    timeoutMs: timeout && 1000 * timeout,
    prices:
      inputPrice === undefined || outputPrice === undefined
        ? undefined
        : { input: inputPrice, output: outputPrice, cached: cachedPrice },
  };
}

export function estimateText(estimate: CostEstimate): string {
  const { host, request } = estimate;
  const first = request
    ? `The first request, to ${host}:\n${JSON.stringify(request, null, 2)}\n`
    : 'Nothing is left to send.';
  return `${first}\n${costText(estimate)}`;
}

export function costText({ calls, inputTokens, outputTokens, cost }: CostEstimate): string {
  if (inputTokens === 0) return `It takes ${count(calls, 'call')}, and asks no model from here.`;
  return [
    `A rough estimate: ${count(calls, 'call')}, ${count(inputTokens, 'input token')} and ${count(outputTokens, 'output token')} (reasoning adds more).`,
    `Cost: ${money(cost)}${cost === null ? ' without --input-price and --output-price' : ''}.`,
  ].join('\n');
}

export function tallyText(judge: string, { verdicts, failures }: Tally): string {
  return [
    `${judge} now has: ${describeCounts(verdicts)}.`,
    ...failures.map(({ cause, category, items }) => `  ${items} in ${category}: ${cause}`),
  ].join('\n');
}

export function nothingWorked(problem: string): InputError {
  return new InputError({
    problem,
    fix: 'Mend the cause given above, and run it again with --retry-failed.',
  });
}

/** Shows what a run did. One that ended in an error still prints its JSON, whose `error` says why, and then fails. */
export function showOutcome(
  flags: { json?: boolean },
  { result, error, text, next }: { result: object; error: unknown; text: string; next: string },
): void {
  if (!error) return show(flags, { ...result, error: null }, () => text, next);
  warn(text);
  if (flags.json) printJson({ ...result, error: explainSystemError(error) ?? errorMessage(error) });
  throw error;
}

/** Runs model calls under a progress bar, with Ctrl-C as a request to stop. Returns the result, and why it stopped short. */
export async function underControl<Result>(
  { maxCost }: ModelFlags,
  work: (control: RunControl, onProgress: OnProgress) => Result | Promise<Result>,
): Promise<{ result: Result; stop: unknown }> {
  const [{ RunControl }, { default: progress }] = await Promise.all([
    import('../models/control.js'),
    import('cli-progress'),
  ]);
  const bar = new progress.SingleBar({
    format: '{bar} {value}/{total} · cost so far {cost} · {eta_formatted} left',
    // The default rounds up to "2m60s".
    formatTime: (seconds, options) => progress.Format.TimeFormat(seconds, options, 1),
    noTTYOutput: true,
    notTTYSchedule: 10_000,
  });
  const control = new RunControl(
    (message) => warn(bar.isActive && process.stderr.isTTY ? `\n${message}` : message),
    maxCost,
  );
  let lastInterrupt = -Infinity;
  const interrupt = (): void => {
    // Under npm one Ctrl-C arrives twice: from the terminal, and passed on by npm.
    if (performance.now() - lastInterrupt > ECHO_MS) control.interrupt();
    lastInterrupt = performance.now();
  };
  const hangUp = (): void => control.hangUp();
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt).on('SIGHUP', hangUp);
  try {
    const result = await work(control, (done, total) => {
      const payload = { cost: money(control.cost) };
      if (bar.isActive && done > 0) bar.update(done, payload);
      else bar.start(total, done, payload);
    });
    return { result, stop: control.stopped.reason };
  } finally {
    bar.stop();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt).off('SIGHUP', hangUp);
  }
}
