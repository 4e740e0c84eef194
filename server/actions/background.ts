import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import type { Task } from '../core/task.js';
import type { JobReply, JobRequest, Jobs } from './jobs.js';

/** Runs jobs one at a time in a worker thread, which is started for the first of them. */
export class Background {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly study: string) {}

  run<Job extends keyof Jobs>(job: Job, task: Task, input?: Parameters<Jobs[Job]>[2]): ReturnType<Jobs[Job]> {
    const result = this.queue.then(() => this.send({ study: this.study, task, job, input }));
    this.queue = result.catch(() => undefined);
    return result as ReturnType<Jobs[Job]>;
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
