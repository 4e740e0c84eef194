// The different answers in a column or a log, so that the owner can say what each one means.
import { unique, present } from '../core/collections.js';
import { readNumber } from '../core/scales/interval.js';
import { inferLevels } from '../core/scales/ordinal.js';
import type { ScaleSpec } from '../core/scales/rules.js';
import { type Speller, speller } from '../core/spelling.js';
import { type Task, scaleSpec, answerRules } from '../core/task.js';
import { labelKey, byName } from '../core/text.js';
import { obviousPositive } from './labels/vocabulary.js';
import { isMissing } from './table.js';

const MOST_LISTED = 60;
const LONGEST_ANSWER = 2000;

export interface FoundAnswer {
  text: string;
  /** How often it occurs, where that is known. */
  times: number | null;
  /** The label that it names. Any other reading, such as TRUE for a label, is the owner's to make. */
  label: string | null;
  /** An import would read it as some label, if only as a word for yes or no. */
  isReadable: boolean;
}

export class AnswerTally {
  /** The column seems to hold free text: too many different answers mean no label, or one such answer is very long. */
  isText = false;
  private readonly found = new Map<string, { text: string; times: number }>();
  /** With many different answers, such as scores or verdicts with reasons, only those that can't be read are listed. */
  private isOpen = false;
  private numbers: [least: number, most: number] | undefined;
  private readonly spell: Speller;

  constructor(private readonly task: Task) {
    this.spell = speller(scaleSpec(task), [], task.labels);
  }

  add(text: string): void {
    const number = text.length < 30 ? readNumber(text) : undefined;
    if (number !== undefined)
      this.numbers = [
        Math.min(number, this.numbers?.[0] ?? number),
        Math.max(number, this.numbers?.[1] ?? number),
      ];
    if (this.isText || isMissing(text)) return;
    // Spellings with the same key are listed once, as one `--map` entry matches them all.
    const key = labelKey(text);
    const known = this.found.get(key);
    if (known) known.times++;
    else if (!this.isOpen || this.spell(text) === undefined) this.found.set(key, { text, times: 1 });
    if (this.found.size > MOST_LISTED) this.dropReadable();
    this.isText =
      this.found.size > MOST_LISTED || (text.length > LONGEST_ANSWER && this.spell(text) === undefined);
  }

  get answers(): FoundAnswer[] {
    const found = this.isText ? [] : [...this.found.values()];
    return found.sort((a, b) => byName(a.text, b.text)).map(({ text, times }) => this.describe(text, times));
  }

  describe(text: string, times: number | null): FoundAnswer {
    const meant = this.spell(text);
    const title = this.task.labels.find(({ name }) => name === meant)?.title;
    const isNamed = present([meant, title]).some((name) => labelKey(text).includes(labelKey(name)));
    const label = answerRules(this.task).read(text) ?? (isNamed ? meant : undefined) ?? null;
    return { text, times, label, isReadable: meant !== undefined };
  }

  /** A scale that has these answers, as a start for a question of one's own. */
  get scale(): ScaleSpec | null {
    const texts = [...this.found.values()].map(({ text }) => text);
    const words = texts.filter((text) => readNumber(text) === undefined);
    const isOfNumbers = this.isOpen ? words.length < MOST_LISTED / 2 : texts.length - words.length > 2;
    if (this.numbers && isOfNumbers) {
      const numbers = texts.filter((text) => !words.includes(text));
      const levels = this.isOpen ? undefined : inferLevels(numbers, []);
      return levels && 'scale' in levels
        ? levels
        : { scale: 'interval', labels: [], positive: [], range: this.numbers };
    }
    if (this.isOpen || texts.length < 2 || texts.length > 9 || texts.some(({ length }) => length > 60))
      return null;
    const positive = obviousPositive(texts) ?? texts[0];
    return { scale: 'nominal', labels: unique([positive, ...texts]), positive: [positive] };
  }

  private dropReadable(): void {
    this.isOpen = true;
    for (const [key, { text }] of this.found) if (this.spell(text) !== undefined) this.found.delete(key);
  }
}
