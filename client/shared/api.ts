import type { Step } from '../../server/core/step.js';
import { withQuery, route } from './page-route.js';
import { tryStorage } from './storage.js';

const TOKEN_KEY = 'judgecheck:token';
/** A request that hangs, as after a laptop's sleep, must not hold up those behind it. */
export const QUICK_MS = 15_000;

/** Takes the token out of the address, so that a copied address or a screenshot can't give it away. */
function takeToken(): string | undefined {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given) history.replaceState(null, '', location.pathname);
  // Each tab keeps its own; a new tab starts from the link that was opened last.
  const token =
    given ??
    tryStorage(() => sessionStorage.getItem(TOKEN_KEY) ?? localStorage.getItem(TOKEN_KEY)) ??
    undefined;
  if (token) tryStorage(() => sessionStorage.setItem(TOKEN_KEY, token));
  if (given) tryStorage(() => localStorage.setItem(TOKEN_KEY, given));
  return token;
}

let token = takeToken();
addEventListener('hashchange', () => /^#(token|join)=/.test(location.hash) && location.reload());

export const hasToken = (): boolean => token !== undefined;

/** Goes on under a link that has replaced this one. */
export function switchToken(newToken: string): void {
  token = newToken;
  tryStorage(() => [sessionStorage, localStorage].forEach((store) => store.setItem(TOKEN_KEY, newToken)));
}

export class ApiError extends Error {
  /** The status of judgecheck's own answer, or 0 if it wasn't reached. */
  readonly status: number;
  readonly step: Step | undefined;

  constructor(message: string, status: number, step?: Step) {
    super(message);
    this.status = status;
    this.step = step;
  }
}

/** The server refused a guarded request, as the page was behind the study. */
export const isConflict = (error: unknown): boolean => error instanceof ApiError && error.status === 409;

const unreachable = (): ApiError => new ApiError("The server can't be reached.", 0);

async function send(
  method: string,
  path: string,
  body?: unknown,
  timeoutMs?: number,
  bearer = token,
): Promise<Response> {
  const isJson = body !== undefined;
  const response = await fetch(withQuery(`api/${path}`, { run: route.values.run }), {
    method,
    headers: { Authorization: `Bearer ${bearer}`, ...(isJson && { 'Content-Type': 'application/json' }) },
    body: JSON.stringify(body),
    signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined,
  }).catch(() => Promise.reject(unreachable()));
  if (response.ok) return response;
  throw refusal(response.status, await response.json().catch(() => null));
}

/** An answer without our error body is a proxy's or a login page's. */
function refusal(status: number, body: unknown): ApiError {
  const reply = body as { error?: unknown; step?: Step } | null;
  return typeof reply?.error === 'string' ? new ApiError(reply.error, status, reply.step) : unreachable();
}

export async function api<Reply>(
  method: string,
  path: string,
  body?: unknown,
  timeoutMs?: number,
  bearer = token,
): Promise<Reply> {
  const response = await send(method, path, body, timeoutMs, bearer);
  return response.json().catch(() => Promise.reject(unreachable())) as Promise<Reply>;
}

/** Sends files. Unlike fetch, this says how much has gone. */
export function sendFiles<Reply>(
  path: string,
  form: FormData,
  onProgress: (share: number) => void,
): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', `api/${path}`);
    request.responseType = 'json';
    request.setRequestHeader('Authorization', `Bearer ${token}`);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(unreachable());
    request.onload = () =>
      request.status === 200
        ? resolve(request.response as Reply)
        : reject(refusal(request.status, request.response));
    request.send(form);
  });
}

export async function download(path: string, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await send('GET', path)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What went wrong, and the way on if the server gave one. */
export interface Failure {
  message: string;
  step?: Step;
}

export function asFailure(error: unknown): Failure {
  return { message: errorMessage(error), step: error instanceof ApiError ? error.step : undefined };
}
