import type { LongWork } from '../../server/actions/long-work.js';
import { api } from '../shared/api.js';
import { route } from '../shared/page-route.js';

const POLL_MS = 400;

/** Follows the server's long work, whichever tab began it. */
class WorkInView {
  state = $state.raw<LongWork | null>(null);
  /** How many pieces of work have ended under this page's eyes, for a view that must then load again. */
  ended = $state(0);
  #timer: ReturnType<typeof setTimeout> | undefined;

  get isRunning(): boolean {
    return this.state !== null && !this.state.outcome && !this.state.failure;
  }

  async start(path: string, body: unknown): Promise<void> {
    this.#show(await api<LongWork>('POST', path, body));
  }

  refresh = async (): Promise<void> => {
    const reply = await api<{ work: LongWork | null }>('GET', 'work').catch(() => ({ work: this.state }));
    this.#show(reply.work);
  };

  /** Stops it, or puts its outcome away. */
  end = async (): Promise<void> => {
    await api('DELETE', `work/${this.state?.id}`);
    await this.refresh();
  };

  #show(state: LongWork | null): void {
    const wasRunning = this.isRunning;
    this.state = state;
    clearTimeout(this.#timer);
    if (this.isRunning) this.#timer = setTimeout(this.refresh, POLL_MS);
    else if (wasRunning) {
      if (state?.outcome?.view) route.keep(state.outcome.view);
      this.ended++;
    }
  }
}

export const work = new WorkInView();
