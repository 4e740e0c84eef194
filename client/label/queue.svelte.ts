import { SvelteMap } from 'svelte/reactivity';
import type { BlindItem } from '../../server/study/blind.js';
import type { Feedback } from '../../server/study/calibration/attempts.js';
import type { Review } from '../../server/study/calibration/results.js';
import type { Next, OwnAnswer, Progress } from '../../server/study/labeling.js';
import { api, messageOf, QUICK_MS } from '../shared/api.js';
import { Action } from '../shared/resource.svelte.js';
import { deliver, Outbox, type Answer } from './outbox.svelte.js';

/** One person's way through their items. A main item's answer moves on at once; the outbox does the rest. */
export class Queue {
  readonly outbox: Outbox;
  /** This person's answers on main items, oldest first. */
  readonly answers = new SvelteMap<string, Omit<OwnAnswer, 'item'>>();
  /** Calibration answers and going back, which wait for the server. */
  readonly action = new Action();
  progress = $state.raw<Progress>();
  feedback = $state.raw<Feedback>();
  review = $state.raw<Review>();
  error = $state<string>();
  #upcoming = $state.raw<BlindItem[]>([]);
  /** An item that is shown out of turn: one that they went back to, or one with its feedback. */
  #pinned = $state.raw<BlindItem>();
  readonly #seen = new SvelteMap<string, BlindItem>();
  #attemptEnded = false;

  constructor(owner: string) {
    this.outbox = new Outbox(
      owner,
      (answer) => this.#noteAnswer(answer),
      (next) => this.#take(next),
    );
  }

  // Getters, as a $derived would stop with the component that happened to create this queue.
  get current(): BlindItem | undefined {
    return this.#pinned ?? this.#upcoming.at(0);
  }

  get isRevisiting(): boolean {
    return this.#pinned?.phase === 'main';
  }

  get canGoBack(): boolean {
    return this.#place > 0 && this.current?.phase !== 'calibration';
  }

  get #place(): number {
    return this.#pinned ? [...this.answers.keys()].indexOf(this.#pinned.id) : this.answers.size;
  }

  /** Asks what comes next. With `anew`, the item on the screen may be replaced. */
  async refresh({ anew = false } = {}): Promise<void> {
    try {
      const isFirst = !this.progress;
      const [next, answers] = await Promise.all([
        api<Next>('GET', 'next', undefined, QUICK_MS),
        isFirst ? api<OwnAnswer[]>('GET', 'answers') : [],
      ]);
      for (const { item, ...answer } of answers) this.answers.set(item, answer);
      if (anew) this.#upcoming = [];
      this.#take(next);
      if (!isFirst) return;
      this.outbox.restore();
      const { attempt = 1, done } = next.progress.calibration ?? {};
      if (attempt > 1 && done === 0) await this.#loadReview();
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  answer(given: Omit<Answer, 'item'>): void {
    const item = this.current;
    if (!item || this.feedback) return;
    if (item.phase === 'calibration') return void this.action.run(() => this.#calibrate(item, given));
    if (!this.#pinned) this.#seen.set(item.id, item);
    this.outbox.add({ ...given, item: item.id });
    this.#pinned = undefined;
  }

  /** Leaves a calibration answer's feedback, for the next question or the attempt's result. */
  proceed(): Promise<void> {
    return this.action.run(() => this.#leaveFeedback());
  }

  /** Moves among the items that this person has answered; past the last, back to their next one. */
  step(by: -1 | 1): Promise<void> {
    const id = [...this.answers.keys()][this.#place + by] as string | undefined;
    return this.action.run(async () => {
      if (id !== undefined && !this.#seen.has(id))
        this.#seen.set(id, await api<BlindItem>('GET', `items/${id}`, undefined, QUICK_MS));
      this.#pinned = id === undefined ? undefined : this.#seen.get(id);
    });
  }

  #noteAnswer({ item, label, note, marks }: Answer): void {
    this.answers.set(item, { label, note, marks });
    this.#upcoming = this.#upcoming.filter(({ id }) => id !== item);
  }

  #take({ item, ahead, progress }: Next): void {
    // A main item stays while it is being read, even if its lease ran out: the next key press is meant for it.
    const reading = this.#upcoming.slice(0, 1).filter(({ phase }) => phase === 'main');
    const offered = [...(item ? [item] : []), ...ahead].filter(
      ({ id }) => !this.answers.has(id) && id !== reading.at(0)?.id,
    );
    [this.#upcoming, this.progress, this.error] = [[...reading, ...offered], progress, undefined];
  }

  async #calibrate(item: BlindItem, given: Omit<Answer, 'item'>): Promise<void> {
    const next = await deliver({ ...given, item: item.id });
    this.#attemptEnded = next.progress.calibration?.attempt !== this.progress?.calibration?.attempt;
    [this.#pinned, this.feedback] = [item, next.feedback];
    this.#take(next);
    if (!next.feedback) await this.#leaveFeedback();
  }

  async #leaveFeedback(): Promise<void> {
    if (this.#attemptEnded) await this.#loadReview();
    [this.#pinned, this.feedback, this.#attemptEnded] = [undefined, undefined, false];
  }

  async #loadReview(): Promise<void> {
    this.review =
      (await api<{ review: Review | null }>('GET', 'calibration/review', undefined, QUICK_MS)).review ??
      undefined;
  }
}

let shared: Queue | undefined;

/** One for the page's whole life, so that unsent labels go on being sent while the owner is on another page. */
export function queueOf(owner: string): Queue {
  return (shared ??= new Queue(owner));
}
