import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import type { Task } from '../core/task.js';
import type { JobReply, JobRequest, Jobs } from './jobs.js';

/** These take a moment, and the owner's pages wait on them, so they never queue behind a report or an import. */
const QUICK: (keyof Jobs)[] = [
  'progress',
  'disputes',
  'sampleSummary',
  'calibrationItems',
  'discussions',
  'crowd',
  'checks',
];

/** Runs jobs outside the server's process. */
export class Background {
  private readonly quick = new Lane();
  private readonly slow = new Lane();

  constructor(
    private readonly study: string,
    private readonly chosenRun?: number,
  ) {}

  run<Job extends keyof Jobs>(job: Job, task: Task, input?: Parameters<Jobs[Job]>[2]): ReturnType<Jobs[Job]> {
    const lane = QUICK.includes(job) ? this.quick : this.slow;
    return lane.run({ study: this.study, run: this.chosenRun, task, job, input }) as ReturnType<Jobs[Job]>;
  }

  /** Ends the jobs at once. SQLite takes back a write that was under way. */
  async close(): Promise<void> {
    await Promise.all([this.quick.close(), this.slow.close()]);
  }
}

/**
 * Runs jobs one at a time in a worker, which is started for the first of them. It is a process, because a
 * thread that exhausts the heap takes the server with it, and one that is inside SQLite can't be stopped.
 */
class Lane {
  private worker: ChildProcess | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;

  run(request: JobRequest): Promise<unknown> {
    const result = this.queue.then(() => this.send(request));
    this.queue = result.catch(() => undefined);
    return result;
  }

  async close(): Promise<void> {
    this.closed = true;
    const { worker } = this;
    if (worker?.kill('SIGKILL')) await once(worker, 'exit');
  }

  private async send(request: JobRequest): Promise<unknown> {
    if (this.closed) throw serverStopped();
    const reply = await replyFrom(this.liveWorker(), request);
    if (reply === undefined) throw this.closed ? serverStopped() : workerEnded();
    if ('result' in reply) return reply.result;
    throw 'refusal' in reply
      ? new InputError(reply.refusal)
      : Object.assign(new Error(reply.error), { code: reply.code });
  }

  private liveWorker(): ChildProcess {
    if (this.worker?.connected) return this.worker;
    this.worker = fork(packagePath('dist/server/actions/worker.js'), {
      execArgv: process.execArgv.filter((flag) => /^--max.old.space.size/.test(flag)),
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    return this.worker;
  }
}

/** The worker's reply, or undefined if it ends without one. */
function replyFrom(worker: ChildProcess, request: JobRequest): Promise<JobReply | undefined> {
  worker.removeAllListeners('message').removeAllListeners('exit').removeAllListeners('error');
  return new Promise((resolve, reject) => {
    worker.on('message', (reply: JobReply) => resolve(reply));
    worker.on('exit', () => resolve(undefined));
    worker.on('error', reject);
    worker.send(request);
  });
}

const serverStopped = (): Error =>
  new InputError({ problem: 'The server was stopped before this was done.' });

const workerEnded = (): Error =>
  new InputError({
    problem: 'This ended before it was done, most likely for lack of memory.',
    fix: 'The study is unharmed, and labeling goes on. If it was an upload, try smaller files.',
  });
