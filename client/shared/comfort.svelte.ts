import { tryStorage } from './storage.js';

/** A yes or no that this browser remembers, and that its tabs share. */
class Switch {
  #on = $state(true);
  readonly #key: string;

  constructor(name: string, atFirst = true) {
    this.#key = `judgecheck:${name}`;
    const read = (stored?: string | null): boolean => (stored ? stored !== 'false' : atFirst);
    this.#on = read(tryStorage(() => localStorage.getItem(this.#key)));
    addEventListener('storage', ({ key, newValue }) => {
      if (key === this.#key) this.#on = read(newValue);
    });
  }

  get on(): boolean {
    return this.#on;
  }

  set on(value: boolean) {
    this.#on = value;
    tryStorage(() => localStorage.setItem(this.#key, String(value)));
  }
}

export const hideHarmful = new Switch('hide-harmful');
/** Single-key shortcuts can clash with a screen reader's or with dictation. */
export const shortcuts = new Switch('shortcuts');

/** Markdown and maths are drawn, which hides some characters. */
export const formatted = new Switch('formatted', false);
