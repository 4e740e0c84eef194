import type { Next } from '../../server/study/next.js';
import type { Guarded } from '../../server/study/own-answers.js';
import { api, ApiError, isConflict, errorMessage, QUICK_MS } from '../shared/api.js';
import { tryStorage } from '../shared/storage.js';
import type { Answer } from './given-answer.js';

export interface Submission extends Answer, Guarded {
  item: string;
  /** The version that this person had read. */
  guidelines?: number;
}

export interface Entry extends Submission {
  /** The request's id. Ids sort in the order in which the answers were given. */
  id: string;
  /** Why the server won't take it. It stays until the person has seen that. */
  refusal?: string;
  /** It was refused because they had answered the item somewhere else. */
  stale?: boolean;
}

interface Listener {
  /** An answer was given, here or in another tab. */
  onanswer(entry: Entry): void;
  onreply(next: Next): void;
  onrefusal(entry: Entry): Promise<void>;
}

const RETRY_MS = 2000;
const REFUSALS = [400, 404, 409, 413];

export function deliver({ item, ...given }: Submission, requestId?: string): Promise<Next> {
  const { label, note, broken, replaces } = given;
  return label === null
    ? api('PUT', `skips/${item}`, { broken, reason: note, replaces }, QUICK_MS)
    : api('PUT', `labels/${item}`, { ...given, requestId }, QUICK_MS);
}

/**
 * Answers that the server hasn't confirmed. Each is stored under a key of its own, so tabs never overwrite
 * each other, and sent oldest first with an id that the server counts once, so two tabs may both send it.
 */
export class Outbox {
  entries = $state.raw<Entry[]>([]);
  /** Why the oldest entry couldn't be sent, while that is so. */
  trouble = $state<string>();
  readonly #prefix: string;
  readonly #listener: Listener;
  #sending = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(owner: string, listener: Listener) {
    this.#prefix = `judgecheck:outbox:${owner}:`;
    this.#listener = listener;
    addEventListener('storage', ({ key, newValue }) => key && this.#takeStored(key, newValue));
    addEventListener('online', () => void this.send());
    addEventListener(
      'beforeunload',
      (event) => this.trouble && this.unsent.length > 0 && event.preventDefault(),
    );
  }

  get unsent(): Entry[] {
    return this.entries.filter(({ refusal }) => refusal === undefined);
  }

  /** Takes up what an earlier visit left unsent. */
  restore(): void {
    const stored = tryStorage(() => Object.entries<string>({ ...localStorage })) ?? [];
    for (const [key, value] of stored.sort(([a], [b]) => (a < b ? -1 : 1))) this.#list(key, value);
    void this.send();
  }

  add(submission: Submission): void {
    // The clock may be set back, and the order must hold.
    const time = Math.max(Date.now(), parseInt(this.entries.at(-1)?.id ?? '0') + 1);
    const entry = { ...submission, id: `${time}-${crypto.getRandomValues(new Uint32Array(2)).join('-')}` };
    this.#store(entry);
    this.#listener.onanswer(entry);
    void this.send();
  }

  remove(id: string): void {
    tryStorage(() => localStorage.removeItem(this.#prefix + id));
    this.entries = this.entries.filter((entry) => entry.id !== id);
  }

  async send(): Promise<void> {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#retry);
    while (this.unsent.length > 0 && (await this.#sendOne(this.unsent[0]))) this.trouble = undefined;
    this.#sending = false;
  }

  async #sendOne(entry: Entry): Promise<boolean> {
    try {
      const next = await deliver(entry, entry.id);
      this.remove(entry.id);
      this.#listener.onreply(next);
    } catch (error) {
      if (!(error instanceof ApiError && REFUSALS.includes(error.status))) {
        this.trouble = errorMessage(error);
        this.#retry = setTimeout(() => void this.send(), RETRY_MS);
        return false;
      }
      const wasSettledInAnotherTab = !this.entries.some(({ id }) => id === entry.id);
      if (wasSettledInAnotherTab) return true;
      const refused = { ...entry, refusal: error.message, stale: isConflict(error) };
      this.#store(refused);
      await this.#listener.onrefusal(refused);
    }
    return true;
  }

  #store(entry: Entry): void {
    tryStorage(() => localStorage.setItem(this.#prefix + entry.id, JSON.stringify(entry)));
    this.#put(entry);
  }

  #put(entry: Entry): void {
    this.entries = [...this.entries.filter(({ id }) => id !== entry.id), entry].sort((a, b) =>
      a.id < b.id ? -1 : 1,
    );
  }

  #list(key: string, value: string): void {
    // Not checked here: the server checks it, and its refusal is shown, where a check would drop an answer unseen.
    const entry = key.startsWith(this.#prefix) ? tryStorage(() => JSON.parse(value) as Entry) : undefined;
    if (!entry) return;
    this.#put(entry);
    if (entry.refusal === undefined) this.#listener.onanswer(entry);
  }

  /** Another tab gave or settled an answer. Sending it from here too brings this tab the items that follow it. */
  #takeStored(key: string, value: string | null): void {
    if (value === null) {
      this.entries = this.entries.filter(({ id }) => this.#prefix + id !== key);
      return;
    }
    this.#list(key, value);
    void this.send();
  }
}
