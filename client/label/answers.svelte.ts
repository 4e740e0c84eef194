import { SvelteMap, SvelteSet } from 'svelte/reactivity';
import type { Next } from '../../server/study/next.js';
import type { OwnAnswer } from '../../server/study/own-answers.js';
import { api, QUICK_MS } from '../shared/api.js';
import { Drafts } from '../shared/drafts.svelte.js';
import { BLANK, isSameAnswer, type Answer } from './given-answer.js';
import { Outbox, type Entry } from './outbox.svelte.js';

/** All that one person has entered on their items: drafts, answers on their way, and answers that are saved. */
export class Answers {
  readonly outbox: Outbox;
  /** By item, the parts that differ from its answer. */
  readonly drafts: Drafts<Partial<Answer>>;
  /** On main items, oldest first, whether or not the server has confirmed them. */
  readonly given = new SvelteMap<string, Answer & Pick<OwnAnswer, 'revision' | 'unfinished'>>();

  constructor(owner: string, onreply: (next: Next) => void, onrefusal: () => Promise<void>) {
    this.drafts = new Drafts('answer', owner);
    this.outbox = new Outbox(owner, {
      onanswer: (entry) => this.#note(entry),
      onreply,
      onrefusal: async (entry) => {
        await onrefusal();
        this.#dropIfSaved(entry);
      },
    });
  }

  /** False for an item that has got another question since its answer. */
  isDone(item: string): boolean {
    return this.given.has(item) && !this.given.get(item)?.unfinished;
  }

  /** What an item's controls show: its answer, with the draft laid over it. */
  shown(item: string): Answer {
    return { ...this.#answerTo(item), ...this.drafts.get(item) };
  }

  edit(item: string, change: Partial<Answer>): void {
    const edited = { ...this.shown(item), ...change };
    const answer = this.#answerTo(item);
    // Blank space counts here, or a space typed at the end of a note would vanish.
    if (isSameAnswer(edited, answer) && edited.note === answer.note) this.drafts.discard(item);
    else this.drafts.set(item, { ...this.drafts.get(item), ...change });
  }

  submit(item: string, answer: Answer, guidelines?: number): void {
    this.outbox.add({ ...answer, item, guidelines, replaces: this.given.get(item)?.revision ?? null });
    this.drafts.discard(item);
  }

  /** Saves a draft's note with the answer that the item has. The rest of the draft stays one. */
  saveNote(item: string, guidelines: number): void {
    const { note, ...rest } = this.drafts.get(item) ?? {};
    if (note === undefined) return;
    this.submit(item, { ...this.#answerTo(item), note }, guidelines);
    this.edit(item, rest);
  }

  /** Sends an answer that was refused as stale again, now that the person has seen what it replaces. */
  insist({ id, item, guidelines, refusal, stale, replaces, ...answer }: Entry): void {
    this.outbox.remove(id);
    this.submit(item, answer, guidelines);
  }

  /** Takes the server's word for all but the answers under way here. Says whether it had any news. */
  async load(): Promise<boolean> {
    const before = new SvelteMap(this.given);
    const underWay = this.outbox.unsent.map(({ item }) => item);
    const saved = await api<OwnAnswer[]>('GET', 'answers', undefined, QUICK_MS);
    const news = saved
      .map(({ item, note, ...answer }) => ({ item, answer: { ...answer, note: note ?? '' } }))
      .filter(({ item }) => !underWay.includes(item) && this.given.get(item) === before.get(item))
      .filter(({ item, answer }) => {
        const known = before.get(item);
        return (
          known?.revision !== answer.revision ||
          known.unfinished !== answer.unfinished ||
          !isSameAnswer(known, answer)
        );
      });
    for (const { item, answer } of news) this.given.set(item, answer);
    // A new run, or a relabelling, begins with no answers.
    const kept = new SvelteSet([...saved, ...this.outbox.entries].map(({ item }) => item).concat(underWay));
    const gone = [...before.keys()].filter(
      (item) => !kept.has(item) && this.given.get(item) === before.get(item),
    );
    for (const item of gone) this.given.delete(item);
    return news.length + gone.length > 0;
  }

  #answerTo(item: string): Answer {
    const { revision, unfinished, ...answer } = this.given.get(item) ?? { ...BLANK, revision: '' };
    return answer;
  }

  #note({ id, item, guidelines, replaces, ...answer }: Entry): void {
    this.given.set(item, { ...answer, revision: answer.label === null ? 'skip' : id });
  }

  /** The same answer given in two places is nothing to ask about. */
  #dropIfSaved(entry: Entry): void {
    const saved = this.given.get(entry.item);
    const isFromServer = saved !== undefined && saved.revision !== entry.id;
    if (entry.stale && entry.label !== null && isFromServer && isSameAnswer(saved, entry))
      this.outbox.remove(entry.id);
  }
}
