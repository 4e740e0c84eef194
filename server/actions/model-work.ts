import pMap from 'p-map';
import type { RunControl } from '../models/control.js';
import type { Db } from '../store/database.js';
import { groupCommit } from '../store/group-commit.js';

/** A fast server answers hundreds of calls a second, and a flush for each would hold up the next calls. */
const REST_MS = 50;

/** `round` is that of `improve`. */
export type OnProgress = (done: number, total: number, round?: number) => void;

/** Queues a write, which the next call needn't wait for. One that fails stops the run. */
export type Save = <Result>(write: () => Result) => Promise<Result | undefined>;

/** Works through the jobs until they are done or the run is stopped. It returns once all is saved. */
export async function workThrough<Job>(
  db: Db,
  jobs: Job[],
  { concurrency, control, onProgress }: { concurrency: number; control: RunControl; onProgress: OnProgress },
  work: (job: Job, save: Save) => Promise<void>,
): Promise<void> {
  const together = groupCommit(db, REST_MS);
  const stop = (error: unknown): undefined => void control.stop(error);
  const save: Save = (write) => together(write).catch(stop);
  let done = 0;
  if (jobs.length > 0) onProgress(done, jobs.length);
  const guarded = async (job: Job): Promise<void> => {
    if (!control.stopped.aborted) await work(job, save).then(() => onProgress(++done, jobs.length), stop);
  };
  await pMap(jobs, guarded, { concurrency });
  // Writes are committed in order, so this one is the last.
  await save(() => undefined);
}
