// Work that outlasts a request. The server keeps its state, so that any tab can follow it, also after a reload.
import { randomUUID } from 'node:crypto';
import { ConflictError, InputError, onPage, explainSystemError } from '../core/errors.js';
import type { Step } from '../core/step.js';

export interface WorkProgress {
  done: number;
  total?: number;
  /** Such as the cost so far. */
  note?: string;
}

/** What a job is given to say how far it is, and to hear that it should stop. */
export interface Watcher {
  onProgress(progress: WorkProgress): void;
  stopped: AbortSignal;
}

export interface WorkOutcome {
  sentences: string[];
  remarks: string[];
  /** The run that the work filled, or the judge that it made, for the page to switch to. */
  view?: { run?: string; judge?: string };
  next?: Step;
}

export interface LongWork extends WorkProgress {
  id: string;
  title: string;
  canStop: boolean;
  outcome?: WorkOutcome;
  failure?: { message: string; step?: Step };
}

export class CurrentWork {
  state: LongWork | null = null;
  private stopping = new AbortController();

  get isRunning(): boolean {
    return this.state !== null && !this.state.outcome && !this.state.failure;
  }

  /** Returns as soon as the work has begun. */
  start(
    about: Pick<LongWork, 'title' | 'total' | 'canStop'>,
    perform: (watcher: Watcher) => Promise<WorkOutcome>,
  ): LongWork {
    if (this.isRunning)
      throw new ConflictError({
        problem: `Other work is under way: ${this.state?.title}.`,
        fix: 'Wait for it to end.',
      });
    const work: LongWork = { id: randomUUID(), done: 0, ...about };
    this.state = work;
    this.stopping = new AbortController();
    const onProgress = (progress: WorkProgress): void => void Object.assign(work, progress);
    perform({ onProgress, stopped: this.stopping.signal }).then(
      (outcome) => (work.outcome = outcome),
      (error: unknown) => (work.failure = failureOf(error)),
    );
    return work;
  }

  /** Asks running work to stop, or puts finished work away. */
  end(id: string): void {
    if (this.state?.id !== id) return;
    if (this.isRunning) this.stopping.abort();
    else this.state = null;
  }
}

function failureOf(error: unknown): LongWork['failure'] {
  if (error instanceof InputError) return onPage(error.explanation);
  console.error(error);
  return { message: explainSystemError(error) ?? 'The server failed. Its terminal has the details.' };
}
