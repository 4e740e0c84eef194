const BREAK_MS = 5 * 60_000;
const REMIND_AFTER_MS = 30 * 60_000;
const RECENT = 15;

/** How fast this person labels, and how long they have gone without a break. */
export class Pace {
  #gaps = $state.raw<number[]>([]);
  #last = Date.now();
  #stretchStart = Date.now();
  needsBreak = $state(false);

  /** The median of their recent items; undefined until there are three. */
  readonly secondsPerItem = $derived(
    this.#gaps.length < 3
      ? undefined
      : this.#gaps.toSorted((a, b) => a - b)[Math.floor(this.#gaps.length / 2)] / 1000,
  );

  tick(): void {
    const now = Date.now();
    if (now - this.#last > BREAK_MS) this.rested();
    else this.#gaps = [...this.#gaps, now - this.#last].slice(-RECENT);
    this.#last = now;
    this.needsBreak = now - this.#stretchStart >= REMIND_AFTER_MS;
  }

  rested(): void {
    [this.#stretchStart, this.needsBreak] = [Date.now(), false];
  }
}
