import { asFailure, type Failure } from './api.js';

/** Data from the server. It keeps showing the last value while it loads again. */
export class Resource<Value> {
  value = $state.raw<Value>();
  error = $state.raw<Failure>();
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
      if (request === this.#latest) this.error = asFailure(error);
    }
  };
}

/** The action whose outcome the page is showing. */
let lastRun: Pick<Action, 'clear'> | undefined;

/**
 * Something that a button does. It runs once at a time, and keeps its outcome to be shown beside the button
 * until the next action, here or anywhere on the page.
 */
export class Action<Result = unknown> {
  busy = $state(false);
  error = $state.raw<Failure>();
  result = $state.raw<Result>();

  clear = (): void => {
    [this.error, this.result] = [undefined, undefined];
  };

  run = async (work: () => Promise<Result>): Promise<void> => {
    if (this.busy) return;
    lastRun?.clear();
    this.clear();
    lastRun = { clear: this.clear };
    this.busy = true;
    try {
      this.result = await work();
    } catch (error) {
      this.error = asFailure(error);
    } finally {
      this.busy = false;
    }
  };
}
