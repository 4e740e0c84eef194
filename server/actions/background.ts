import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import type { Task } from '../core/task.js';
import type { JobReply, JobRequest, Jobs } from './jobs.js';

/** These take a moment, and the owner's pages wait on them, so they never queue behind a report or an import. */
const QUICK: (keyof Jobs)[] = ['progress', 'disputes'];

/** Runs jobs off the main thread. */
export class Background {
  private readonly quick = new Lane();
  private readonly slow = new Lane();

  constructor(private readonly study: string) {}

  run<Job extends keyof Jobs>(job: Job, task: Task, input?: Parameters<Jobs[Job]>[2]): ReturnType<Jobs[Job]> {
    const lane = QUICK.includes(job) ? this.quick : this.slow;
    return lane.run({ study: this.study, task, job, input }) as ReturnType<Jobs[Job]>;
  }

  async close(): Promise<void> {
    await Promise.all([this.quick.close(), this.slow.close()]);
  }
}

/** Runs jobs one at a time in a worker thread, which is started for the first of them. */
class Lane {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  run(request: JobRequest): Promise<unknown> {
    const result = this.queue.then(() => this.send(request));
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** Waits for the jobs that were asked for, so that none is cut off with the study open. */
  async close(): Promise<void> {
    await this.queue;
    await this.worker?.terminate();
  }

  private async send(request: JobRequest): Promise<unknown> {
    this.worker ??= new Worker(packagePath('dist/server/actions/worker.js'), { execArgv: [] }).on(
      'error',
      () => (this.worker = undefined),
    );
    this.worker.postMessage(request);
    const [reply] = (await once(this.worker, 'message')) as [JobReply];
    if ('result' in reply) return reply.result;
    throw reply.expected
      ? new InputError({ problem: reply.error })
      : Object.assign(new Error(reply.error), { code: reply.code });
  }
}
