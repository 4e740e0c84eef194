import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import type { BlindItem } from '../../server/study/blind.js';
import type { Feedback } from '../../server/study/calibration/exercises.js';
import type { Review } from '../../server/study/calibration/results.js';
import type { Progress, Next } from '../../server/study/next.js';
import { api, asFailure, QUICK_MS, type Failure } from '../shared/api.js';
import { Action } from '../shared/resource.svelte.js';
import type { Answer } from './given-answer.js';
import { Answers } from './answers.svelte.js';
import { deliver } from './outbox.svelte.js';

/** One person's way through their items. A main item's answer moves on at once; the outbox does the rest. */
export class Queue {
  readonly answers: Answers;
  /** Calibration answers and going back, which wait for the server. */
  readonly action = new Action();
  progress = $state.raw<Progress>();
  feedback = $state.raw<Feedback>();
  review = $state.raw<Review>();
  error = $state.raw<Failure>();
  #offered = $state.raw<BlindItem[]>([]);
  /** An item that is shown out of turn: one that they went back to, or one with its feedback. */
  #pinned = $state.raw<BlindItem>();
  /** The items answered here, so that going back works without the server. */
  readonly #seen = new SvelteMap<string, BlindItem>();
  #attemptEnded = false;

  constructor(owner: string) {
    this.answers = new Answers(
      owner,
      (next) => this.#take(next),
      () => this.refresh(),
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
    return this.#place > 0 && this.current?.phase !== 'calibration' && !this.progress?.ended;
  }

  /** Drafts on items that won't come up by themselves. */
  get strayDrafts(): [item: string, draft: Partial<Answer>][] {
    const coming = [this.#pinned, ...this.#upcoming].map((item) => item?.id);
    return this.progress ? this.answers.drafts.all.filter(([item]) => !coming.includes(item)) : [];
  }

  get #upcoming(): BlindItem[] {
    return this.#offered.filter(({ id }) => !this.answers.isDone(id));
  }

  /** The items that they can go back to, oldest first. */
  get done(): string[] {
    return [...this.answers.given.keys()].filter((item) => this.answers.isDone(item));
  }

  get #place(): number {
    return this.#pinned ? this.done.indexOf(this.#pinned.id) : this.done.length;
  }

  /** Asks what they have answered, here or elsewhere, and what comes next. With `anew`, the item on the screen may go. */
  async refresh({ anew = false } = {}): Promise<void> {
    try {
      const isFirst = !this.progress;
      const [next] = await Promise.all([api<Next>('GET', 'next', undefined, QUICK_MS), this.answers.load()]);
      if (anew) this.#offered = [];
      this.#take(next);
      if (!isFirst) return;
      this.answers.outbox.restore();
      const { attempt = 1, done } = next.progress.calibration ?? {};
      if (attempt > 1 && done === 0) await this.#loadReview();
    } catch (error) {
      this.error = asFailure(error);
    }
  }

  /** Notices answers given elsewhere. It asks for items only then, as asking renews the leases of an idle page. */
  async catchUp(): Promise<void> {
    if (await this.answers.load().catch(() => false)) await this.refresh();
  }

  /** After a change of categories, which decide what comes next and what is covered. */
  async reconsider(): Promise<void> {
    this.#seen.clear();
    await this.refresh({ anew: true });
    if (this.#pinned?.phase === 'main') await this.revisit(this.#pinned.id);
    if (this.review) await this.action.run(() => this.#loadReview());
  }

  answer(answer: Answer, guidelines: number): void {
    const item = this.current;
    if (!item || this.feedback) return;
    if (item.phase === 'calibration') return void this.action.run(() => this.#calibrate(item, answer));
    this.#seen.set(item.id, item);
    this.answers.submit(item.id, answer, guidelines);
    this.#pinned = undefined;
  }

  /** Leaves a calibration answer's feedback, for the next question or the attempt's result. */
  proceed(): Promise<void> {
    return this.action.run(() => this.#leaveFeedback());
  }

  /** Moves among the items that this person has answered; past the last, back to their next one. */
  step(by: -1 | 1): Promise<void> {
    const id: string | undefined = this.done[this.#place + by];
    return this.revisit(id);
  }

  revisit(id: string | undefined): Promise<void> {
    return this.action.run(async () => {
      this.#pinned = id === undefined ? undefined : await this.read(id);
    });
  }

  async read(id: string): Promise<BlindItem> {
    const known = untrack(() => this.#seen.get(id));
    if (known) return known;
    const item = await api<BlindItem>('GET', `items/${id}`, undefined, QUICK_MS);
    this.#seen.set(id, item);
    return item;
  }

  #take({ item, ahead, progress }: Next): void {
    // A main item stays while it is being read, even if its lease ran out: the next key press is meant for it.
    const isOver = progress.ended || (item === null && progress.code !== undefined);
    const reading = this.#upcoming.slice(0, 1).filter(({ phase }) => phase === 'main' && !isOver);
    const offered = [...(item ? [item] : []), ...ahead].filter(({ id }) => id !== reading.at(0)?.id);
    this.#offered = [...reading, ...offered];
    [this.progress, this.error] = [progress, undefined];
    if (progress.ended) [this.#pinned, this.feedback, this.review] = [undefined, undefined, undefined];
  }

  async #calibrate(item: BlindItem, answer: Answer): Promise<void> {
    const before = this.progress?.calibration;
    const next = await deliver({ ...answer, item: item.id });
    this.answers.drafts.discard(item.id);
    const { calibration, ended } = next.progress;
    const isSameAttempt = calibration?.round === before?.round && calibration?.attempt === before?.attempt;
    this.#attemptEnded = !ended && !isSameAttempt;
    [this.#pinned, this.feedback] = [item, next.feedback];
    this.#take(next);
    if (!next.feedback) await this.#leaveFeedback();
  }

  async #leaveFeedback(): Promise<void> {
    if (this.#attemptEnded) await this.#loadReview();
    [this.#pinned, this.feedback, this.#attemptEnded] = [undefined, undefined, false];
  }

  async #loadReview(): Promise<void> {
    const { review } = await api<{ review: Review | null }>('GET', 'calibration/review', undefined, QUICK_MS);
    this.review = review ?? undefined;
  }
}

let shared: Queue | undefined;

/** One for the page's whole life, so that unsent labels go on being sent while the owner is on another page. */
export function sharedQueue(owner: string): Queue {
  return (shared ??= new Queue(owner));
}
