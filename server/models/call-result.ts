// How a call can end.

/** `said` is the server's own message. */
export type CallResult =
  /** `reasoning` is what the server kept apart; the text may still hold some. */
  | { kind: 'text'; text: string; reasoning?: string; truncated: boolean; declined: boolean }
  /** This item has no answer, and the run goes on. `suspect` blames the server, and many such in a row stop the run. */
  | { kind: 'failed'; cause: string; suspect?: boolean; said?: string }
  /** A fault that may be temporary. With `fatal`, using up the retries stops the run, and `fatal` is the advice shown. */
  | { kind: 'retry'; cause: string; waitMs?: number; rateLimited?: boolean; fatal?: string; said?: string }
  /** The server doesn't take one of the request's settings. */
  | { kind: 'unsupported'; setting: Adaptable; said?: string }
  | { kind: 'stop'; problem: string; fix: string; said?: string };

export type Adaptable = 'token limit' | 'temperature' | 'schema';

export const TRUNCATED = 'cut off by the token limit (--max-tokens raises it)';
