import pMap from 'p-map';
import type { RunControl } from './control.js';

/**
 * Works through the jobs until they are done or the run is stopped, and lets those under way finish.
 * The first goes alone, so that a wrong setting costs one call.
 */
export async function workThrough<Job>(
  jobs: Job[],
  concurrency: number,
  control: RunControl,
  work: (job: Job) => Promise<void>,
): Promise<void> {
  const guarded = async (job: Job): Promise<void> => {
    if (!control.stopped.aborted) await work(job).catch((error: unknown) => control.stop(error));
  };
  await pMap(jobs.slice(0, 1), guarded);
  await pMap(jobs.slice(1), guarded, { concurrency });
}
