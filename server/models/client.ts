import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { type OpenAI, APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import { InputError, errorMessage } from '../core/errors.js';
import { splitReasoning } from '../core/reasoning.js';
import { costInDollars, type Call, type Prices } from '../core/usage.js';
import type { Adaptable, CallResult } from './call-result.js';
import { connectTo } from './connection.js';
import type { RunControl } from './control.js';
import type { Endpoint } from './endpoint.js';
import { usageIn } from './reported-usage.js';
import { resultOfError } from './server-error.js';
import { resultOfReply } from './server-reply.js';

export interface ModelSettings {
  model: string;
  /** The user's choice, which is never dropped. */
  temperature?: number;
  /** Used if the server takes it. */
  defaultTemperature: number;
  reasoningEffort?: string;
  maxTokens?: number;
  timeoutMs?: number;
  prices?: Prices;
}

export interface Prompt {
  messages: { role: 'system' | 'user' | 'assistant'; content: string }[];
  schema?: Record<string, unknown>;
}

type Answer = Extract<CallResult, { kind: 'text' }>;
export type Completion = Extract<CallResult, { kind: 'text' | 'failed' }>;

/** Reasoning counts toward the limit, and can use thousands of tokens before any text. */
const DEFAULT_MAX_TOKENS = 4096;
export const DEFAULT_TIMEOUT_MS = 120_000;
const [ATTEMPTS, RATE_LIMITED_ATTEMPTS] = [4, 8];
const FIRST_BACKOFF_MS = 500;
const LONGEST_QUOTE = 450;
const LONGEST_WAIT_MS = 3 * 60_000;
/** This many items in a row that the server fails or rejects point to the server, not to the items. */
const MOST_FAULTS_IN_A_ROW = 10;

export function responseFormat(schema: Record<string, unknown>): OpenAI.ResponseFormatJSONSchema {
  return { type: 'json_schema', json_schema: { name: 'verdict', strict: true, schema } };
}

/** One model on one server. It retries what may pass, adapts to what the server refuses, and stops the run otherwise. */
export class ModelClient {
  private readonly openai: OpenAI;
  private readonly adapted = new Set<Adaptable>();
  private first: Promise<Completion> | undefined;
  private pausedUntil = 0;
  private faultsInARow = 0;
  private warnedOfCutPrompt = false;
  private readonly explainedCauses = new Set<string>();
  private opensReasoningUnseen = false;

  constructor(
    readonly endpoint: Endpoint,
    private readonly settings: ModelSettings,
    private readonly control: RunControl,
  ) {
    this.openai = connectTo(endpoint);
  }

  requestFor({ messages, schema }: Prompt): OpenAI.ChatCompletionCreateParamsNonStreaming {
    const {
      model,
      temperature,
      defaultTemperature,
      reasoningEffort,
      maxTokens = DEFAULT_MAX_TOKENS,
    } = this.settings;
    const newerName = this.endpoint.isOpenAi !== this.adapted.has('token limit');
    return {
      model,
      messages,
      [newerName ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
      ...(!this.adapted.has('temperature') && { temperature: temperature ?? defaultTemperature }),
      // Cast, as servers accept levels of effort that the `openai` package's type doesn't list.
      ...(reasoningEffort && { reasoning_effort: reasoningEffort as OpenAI.ReasoningEffort }),
      ...(schema &&
        !this.adapted.has('schema') && {
          response_format: responseFormat(schema),
        }),
    };
  }

  /**
   * Every attempt is added to `calls`, also when the run's stop is thrown.
   * The first prompt goes alone, so that a wrong setting costs one call.
   */
  async complete(prompt: Prompt, calls: Call[]): Promise<Completion> {
    if (!this.first) return (this.first = this.persist(prompt, calls));
    await this.first;
    return this.persist(prompt, calls);
  }

  private async persist(prompt: Prompt, calls: Call[]): Promise<Completion> {
    for (let attempt = 1; ;) {
      while (this.pausedUntil > Date.now()) await this.wait(this.pausedUntil - Date.now());
      const adaptedBefore = new Set(this.adapted);
      const result = await this.control.admit(this, () => this.send(prompt, calls));
      if (result.kind === 'stop') throw this.stop(result.problem, result.fix, result.said);
      if (result.kind === 'unsupported') this.adapt(result, adaptedBefore);
      else if (result.kind !== 'retry') return this.counted(result, calls);
      else if (attempt < (result.rateLimited ? RATE_LIMITED_ATTEMPTS : ATTEMPTS))
        await this.backOff(result, attempt++);
      else if (result.fatal)
        throw this.stop(`Gave up after ${attempt} attempts: ${result.cause}.`, result.fatal, result.said);
      else
        return this.counted({ kind: 'failed', cause: result.cause, suspect: true, said: result.said }, calls);
    }
  }

  private async send(prompt: Prompt, calls: Call[]): Promise<CallResult> {
    const request = this.requestFor(prompt);
    // The client's own time-out ends at the headers, and a body can stall after them.
    const deadline = new AbortController();
    const abort = (): void => deadline.abort();
    const timer = setTimeout(abort, this.settings.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    this.control.cutOff.addEventListener('abort', abort);
    let body: unknown;
    let result: CallResult | undefined;
    try {
      body = await this.openai.chat.completions.create(request, { signal: deadline.signal });
    } catch (error) {
      if (this.control.cutOff.aborted) throw this.control.stopped.reason;
      body = { error: error instanceof APIError && error.error ? error.error : errorMessage(error) };
      result = this.resultOfThrown(error, deadline.signal.aborted);
    } finally {
      clearTimeout(timer);
      this.control.cutOff.removeEventListener('abort', abort);
    }
    const reply = this.redacted(JSON.stringify(body ?? null));
    result ??= resultOfReply(body);
    if (result.kind === 'text') result = this.cleaned(result);

    const { model, messages, response_format, ...sent } = request;
    const usage = usageIn(body);
    const call = {
      ...usage,
      cost: costInDollars(usage, this.settings.prices),
      model,
      reply,
      settings: { ...sent, schema: Boolean(response_format), host: this.endpoint.host },
    };
    calls.push(call);
    this.control.record(this, call, result.kind === 'text');
    this.checkPromptLength(JSON.stringify(messages).length, usage.inputTokens);
    return result;
  }

  private cleaned(answer: Answer): Answer {
    const text = this.redacted(answer.text);
    const reasoning = answer.reasoning && this.redacted(answer.reasoning);
    const split = splitReasoning(text);
    if (split.reasoning && text.trimStart().startsWith(split.reasoning)) this.opensReasoningUnseen = true;
    // Where the chat template holds the opening tag, a reply that is cut off before any tag is all reasoning.
    if (this.opensReasoningUnseen && answer.truncated && split.content === text)
      return { ...answer, text: '', reasoning: text };
    return { ...answer, text, reasoning };
  }

  private resultOfThrown(error: unknown, missedDeadline: boolean): CallResult {
    if (missedDeadline || error instanceof APIConnectionTimeoutError)
      return { kind: 'retry', cause: 'timed out' };
    if (error instanceof APIConnectionError) {
      const unreachable = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CERT|bad port/.test(
        inspect(error.cause, { depth: 4 }),
      );
      return {
        kind: 'retry',
        cause: 'no connection',
        fatal: unreachable ? 'Check --base-url, and that the server is running.' : undefined,
      };
    }
    if (error instanceof APIError && error.status)
      return resultOfError(error.error ?? error.message, { status: error.status, headers: error.headers });
    return { kind: 'retry', cause: 'broken reply' };
  }

  private adapt(
    { setting, said }: Extract<CallResult, { kind: 'unsupported' }>,
    adaptedBefore: Set<Adaptable>,
  ): void {
    if (
      adaptedBefore.has(setting) ||
      (setting === 'temperature' && this.settings.temperature !== undefined)
    ) {
      const fixes = {
        temperature: 'Leave out --temperature. Some models take one only with --reasoning-effort none.',
        'token limit': 'Try another --max-tokens.',
        schema: 'Try another model or server.',
      };
      throw this.stop(`The server refuses the ${setting}.`, fixes[setting], said);
    }
    if (this.adapted.has(setting)) return;
    this.adapted.add(setting);
    const changes = {
      temperature: "so the model's own is used (some take one with --reasoning-effort none)",
      'token limit': 'so it is sent under its other name',
      schema: 'so the prompt alone describes the reply',
    };
    this.control.notify(`${this.endpoint.host} refuses the ${setting}, ${changes[setting]}.`);
  }

  private async backOff(
    { waitMs, rateLimited }: Extract<CallResult, { kind: 'retry' }>,
    attempt: number,
  ): Promise<void> {
    const wait = waitMs ?? FIRST_BACKOFF_MS * 2 ** (attempt - 1) * (0.75 + Math.random() / 2);
    if (wait > LONGEST_WAIT_MS)
      throw this.stop(
        `The server asks for a wait of ${Math.ceil(wait / 60_000)} minutes.`,
        'Run the same command again then.',
      );
    if (!rateLimited && waitMs === undefined) return this.wait(wait);
    if (this.pausedUntil <= Date.now())
      this.control.notify(`${this.endpoint.host} is busy: all calls wait ${(wait / 1000).toFixed(1)} s.`);
    this.pausedUntil = Math.max(this.pausedUntil, Date.now() + wait);
  }

  private async wait(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.control.stopped }).catch(() =>
      this.control.stopped.throwIfAborted(),
    );
  }

  private counted(answer: Completion, calls: Call[]): Completion {
    if (answer.kind === 'failed') this.explainOnce(answer);
    this.faultsInARow = answer.kind === 'failed' && answer.suspect ? this.faultsInARow + 1 : 0;
    if (this.faultsInARow < MOST_FAULTS_IN_A_ROW) return answer;
    throw this.stop(
      `${MOST_FAULTS_IN_A_ROW} items in a row failed. The last reply: ${calls.at(-1)?.reply.slice(0, 300)}`,
      'Once the server works, run the same command with --retry-failed.',
    );
  }

  private explainOnce({ cause, said }: Extract<CallResult, { kind: 'failed' }>): void {
    if (!said || this.explainedCauses.has(cause)) return;
    this.explainedCauses.add(cause);
    this.control.notify(`${this.endpoint.host}: a call failed: ${cause}.${this.quoted(said)}`);
  }

  /** Some servers cut a long prompt without a word. No tokeniser packs 12 characters into a token. */
  private checkPromptLength(characters: number, tokens: number | null): void {
    if (this.warnedOfCutPrompt || !tokens || characters / tokens < 12) return;
    this.warnedOfCutPrompt = true;
    this.control.notify(
      `${this.endpoint.host} counted only ${tokens} tokens in a prompt of ${characters} characters. It may be cutting prompts: check its context size.`,
    );
  }

  /** A server may repeat the key in what it says. A very short one is a placeholder, and would match ordinary text. */
  private redacted(text: string): string {
    const { key = '' } = this.endpoint;
    return key.length >= 8 ? text.replaceAll(key, '[key]') : text;
  }

  private quoted(said: string | undefined): string {
    return said ? ` It said: ${this.redacted(said).slice(0, LONGEST_QUOTE)}` : '';
  }

  private stop(problem: string, fix: string, said?: string): unknown {
    return this.control.stop(
      new InputError({ where: this.endpoint.host, problem: problem + this.quoted(said), fix }),
    );
  }
}
