import type { Marks } from '../../server/core/marks.js';
import type { Next } from '../../server/study/labeling.js';
import { api, ApiError, messageOf, QUICK_MS } from '../shared/api.js';
import { tryStorage } from '../shared/storage.js';

export interface Answer {
  item: string;
  /** Null for a skip, whose reason is the note. */
  label: string | null;
  note: string;
  marks?: Marks;
  broken?: boolean;
  guidelines?: number;
}

export interface Entry extends Answer {
  /** The request's id. Ids sort in the order in which the answers were given. */
  id: string;
  /** Why the server will never take it. It stays until the person has seen that. */
  refusal?: string;
}

const RETRY_MS = 2000;

export function deliver(
  { item, label, note, marks, broken, guidelines }: Answer,
  requestId?: string,
): Promise<Next> {
  return label === null
    ? api('PUT', `skips/${item}`, { broken, reason: note }, QUICK_MS)
    : api('PUT', `labels/${item}`, { label, note, marks, guidelines, requestId }, QUICK_MS);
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
  readonly #onAnswer: (answer: Answer) => void;
  readonly #onReply: (next: Next) => void;
  #sending = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(owner: string, onAnswer: (answer: Answer) => void, onReply: (next: Next) => void) {
    [this.#prefix, this.#onAnswer, this.#onReply] = [`judgecheck:outbox:${owner}:`, onAnswer, onReply];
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

  add(answer: Answer): void {
    // The clock may be set back, and the order must hold.
    const time = Math.max(Date.now(), parseInt(this.entries.at(-1)?.id ?? '0') + 1);
    this.#store({ ...answer, id: `${time}-${crypto.getRandomValues(new Uint32Array(2)).join('-')}` });
    this.#onAnswer(answer);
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
      this.#onReply(next);
    } catch (error) {
      if (!(error instanceof ApiError && [400, 404, 413].includes(error.status))) {
        this.trouble = messageOf(error);
        this.#retry = setTimeout(() => void this.send(), RETRY_MS);
        return false;
      }
      this.#store({ ...entry, refusal: error.message });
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
    const entry = key.startsWith(this.#prefix) ? tryStorage(() => JSON.parse(value) as Entry) : undefined;
    if (!entry) return;
    this.#put(entry);
    this.#onAnswer(entry);
  }

  /** Another tab gave an answer. Sending it from here too brings this tab the items that follow it. */
  #takeStored(key: string, value: string | null): void {
    if (value === null) return;
    this.#list(key, value);
    void this.send();
  }
}
