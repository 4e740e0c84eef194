import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import type { Task } from '../core/task.js';
import type { JobReply, JobRequest, Jobs } from './jobs.js';
import type { Watcher, WorkProgress } from './long-work.js';

/** These take a moment, and the owner's pages wait on them, so they never queue behind a report or an import. */
const QUICK: (keyof Jobs)[] = [
  'progress',
  'disputes',
  'sampleSummary',
  'calibrationItems',
  'discussions',
  'crowd',
  'checks',
  'questions',
  'fieldValues',
];

/** Runs a job on one run of the study. */
export type RunJob = <Job extends keyof Jobs>(
  job: Job,
  task: Task,
  input?: Parameters<Jobs[Job]>[2],
  watcher?: Watcher,
) => ReturnType<Jobs[Job]>;

/** Runs jobs outside the server's process. */
export class Background {
  private readonly quick = new Lane();
  private readonly slow = new Lane();
  /** For jobs with a progress bar, kept apart so that a report can still open while one runs. */
  private readonly watched = new Lane();

  constructor(private readonly study: string) {}

  on(run: number): RunJob {
    return (job, task, input, watcher) => {
      const unwatched = QUICK.includes(job) ? this.quick : this.slow;
      return (watcher ? this.watched : unwatched).run(
        { study: this.study, run, task, job, input },
        watcher,
      ) as never;
    };
  }

  /** Ends the jobs at once. SQLite takes back a write that was under way. */
  async close(): Promise<void> {
    await Promise.all([this.quick.close(), this.slow.close(), this.watched.close()]);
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

  run(request: JobRequest, watcher?: Watcher): Promise<unknown> {
    const result = this.queue.then(() => this.send(request, watcher));
    this.queue = result.catch(() => undefined);
    return result;
  }

  async close(): Promise<void> {
    this.closed = true;
    const { worker } = this;
    if (worker?.kill('SIGKILL')) await once(worker, 'exit');
  }

  private async send(request: JobRequest, watcher?: Watcher): Promise<unknown> {
    if (this.closed) throw serverStopped();
    const reply = await replyFrom(this.liveWorker(), request, watcher);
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
function replyFrom(
  worker: ChildProcess,
  request: JobRequest,
  watcher?: Watcher,
): Promise<JobReply | undefined> {
  worker.removeAllListeners('message').removeAllListeners('exit').removeAllListeners('error');
  return new Promise((resolve, reject) => {
    worker.on('message', (reply: JobReply | { progress: WorkProgress }) =>
      'progress' in reply ? watcher?.onProgress(reply.progress) : resolve(reply),
    );
    worker.on('exit', () => resolve(undefined));
    worker.on('error', reject);
    worker.send(request);
    watcher?.stopped.addEventListener('abort', () => worker.send('stop'));
  });
}

const serverStopped = (): Error =>
  new InputError({ problem: 'The server was stopped before this was done.' });

const workerEnded = (): Error =>
  new InputError({
    problem: 'This ended before it was done, most likely for lack of memory.',
    fix: 'The study is unharmed, and labeling goes on. If it was an upload, try smaller files.',
  });
