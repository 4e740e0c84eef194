import { messageOf } from './api.js';

/** Data from the server. It keeps showing the last value while it loads again. */
export class Resource<Value> {
  value = $state.raw<Value>();
  error = $state<string>();
  readonly #fetch: () => Promise<Value>;
  #latest = 0;

  constructor(fetch: () => Promise<Value>) {
    this.#fetch = fetch;
    void this.load();
  }

  load = async (): Promise<void> => {
    const request = ++this.#latest;
    try {
      const value = await this.#fetch();
      if (request === this.#latest) [this.value, this.error] = [value, undefined];
    } catch (error) {
      if (request === this.#latest) this.error = messageOf(error);
    }
  };
}

/** Something that a button does: it runs once at a time, and keeps its failure to be shown beside the button. */
export class Action {
  busy = $state(false);
  error = $state<string>();

  run = async (work: () => Promise<unknown>): Promise<void> => {
    if (this.busy) return;
    [this.busy, this.error] = [true, undefined];
    try {
      await work();
    } catch (error) {
      this.error = messageOf(error);
    } finally {
      this.busy = false;
    }
  };
}
