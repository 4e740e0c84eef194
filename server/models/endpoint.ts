import { InputError } from '../core/errors.js';

const OPENAI = 'https://api.openai.com/v1';

export interface EndpointOptions {
  baseUrl?: string;
  /** The environment variable that holds the key. */
  keyEnv?: string;
}

export interface Endpoint {
  baseUrl: string;
  host: string;
  key: string | undefined;
  isOpenAi: boolean;
}

/**
 * Where calls go, and with which key. Unless another variable is named, OPENAI_API_KEY goes only to OpenAI,
 * to the OPENAI_BASE_URL set beside it, and to this computer: never to a third party by accident.
 */
export function resolveEndpoint({ baseUrl: given, keyEnv }: EndpointOptions, env = process.env): Endpoint {
  const baseUrl = given ?? (env.OPENAI_BASE_URL || OPENAI);
  if (!URL.canParse(baseUrl))
    throw new InputError({
      problem: 'OPENAI_BASE_URL is not an address.',
      fix: 'Correct it, or pass --base-url.',
    });
  const { host, hostname } = new URL(baseUrl);
  const isOpenAi = hostname === new URL(OPENAI).hostname;
  const isTrusted = isOpenAi || given === undefined || ['127.0.0.1', 'localhost', '[::1]'].includes(hostname);
  const key = (keyEnv === undefined ? isTrusted && env.OPENAI_API_KEY : env[keyEnv]) || undefined;
  return { baseUrl, host, key: key?.trim(), isOpenAi };
}

/** The error doesn't repeat the variable's name, in case the user typed the key itself instead of a name. */
export function requireKey({ baseUrl, keyEnv }: EndpointOptions): void {
  const { key, isOpenAi } = resolveEndpoint({ baseUrl, keyEnv });
  if (key !== undefined || (keyEnv === undefined && !isOpenAi)) return;
  throw new InputError({
    problem:
      keyEnv === undefined
        ? 'OPENAI_API_KEY is not set.'
        : 'The environment variable that --key-env or keyEnv names is not set.',
    fix: 'Set it, or pass --base-url for a server that needs no key.',
  });
}
