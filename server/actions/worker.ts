import { errorCode, errorMessage, InputError } from '../core/errors.js';
import type { Db } from '../store/database.js';
import { openStudy } from '../store/open.js';
import { useRun } from '../store/runs.js';
import { jobs, type JobReply, type JobRequest } from './jobs.js';
import type { WorkProgress } from './long-work.js';

let stopping = new AbortController();

async function work({ study, run, task, job, input }: JobRequest): Promise<JobReply> {
  let db: Db | undefined;
  try {
    db = openStudy(study);
    useRun(db, run);
    stopping = new AbortController();
    const onProgress = (progress: WorkProgress): void => void process.send?.({ progress });
    return { result: await jobs[job](db, task, input as never, { onProgress, stopped: stopping.signal }) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.explanation };
    return { error: errorMessage(error), code: errorCode(error) };
  } finally {
    db?.close();
  }
}

process.on('message', (request: JobRequest | 'stop') => {
  if (request === 'stop') stopping.abort();
  else void work(request).then((reply) => process.send?.(reply));
});
// The server is gone, so nobody waits for the job.
process.on('disconnect', () => process.exit());
process.on('error', () => process.exit());
