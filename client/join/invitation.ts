import { OPEN_LINK_DEFAULTS } from '../../server/core/defaults.js';
import { api, QUICK_MS } from '../shared/api.js';
import { tryStorage } from '../shared/storage.js';

/** An open link, as the address holds it. */
export interface Invitation {
  token: string;
  /** The id that the platform put in the address, if it did. */
  id: string | undefined;
}

export function readInvitation(): Invitation | undefined {
  // A platform may add its parameters before the #, or at the very end after a ? or an &.
  const parameters = new URLSearchParams(
    `${location.search.slice(1)}&${location.hash.slice(1).replace('?', '&')}`,
  );
  const token = parameters.get('join');
  if (!token) return undefined;
  const id = parameters.get(parameters.get('idParam') ?? OPEN_LINK_DEFAULTS.idParam)?.trim();
  // A preview leaves the platform's placeholder, such as {{%PROLIFIC_PID%}}, as it is.
  return { token, id: id && !id.includes('{') ? id : undefined };
}

const storageKey = (token: string, id: string): string =>
  `judgecheck:joined:${token}:${id.trim().toLowerCase()}`;

function openPrivateLink(token: string): void {
  location.replace(`${location.pathname}#token=${token}`);
}

/** Goes back to the work of someone who joined in this browser, and says whether there was any. */
export function resume(token: string, id: string): boolean {
  const own = tryStorage(() => localStorage.getItem(storageKey(token, id)));
  if (own) openPrivateLink(own);
  return Boolean(own);
}

/** The id under which someone last joined by this link in this browser. */
export function lastJoinedAs(token: string): string | undefined {
  return tryStorage(() => localStorage.getItem(`judgecheck:joined-as:${token}`)) ?? undefined;
}

const freshRequestId = crypto.getRandomValues(new Uint32Array(4)).join('-');

/** The same in every try, also after a reload, so that a lost reply locks nobody out. */
function requestIdFor(token: string): string {
  const key = `judgecheck:joining:${token}`;
  const requestId = tryStorage(() => localStorage.getItem(key)) ?? freshRequestId;
  tryStorage(() => localStorage.setItem(key, requestId));
  return requestId;
}

export async function join(token: string, id: string): Promise<void> {
  if (resume(token, id)) return;
  const body = { id, requestId: requestIdFor(token) };
  const { token: own } = await api<{ token: string }>('POST', 'join', body, QUICK_MS, token);
  tryStorage(() => localStorage.setItem(`judgecheck:joined-as:${token}`, id.trim()));
  tryStorage(() => localStorage.setItem(storageKey(token, id), own));
  openPrivateLink(own);
}
