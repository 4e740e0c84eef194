import { isBusy, LOCK_PATIENCE_MS, savepoint, writeIfFree, type Db, scalar } from './database.js';

/** Short enough to get in between the batches of an import. */
const RETRY_MS = 2;

interface Waiting {
  since: number;
  /** Does the work, and returns how to tell its caller once it is on disk. */
  run(): () => void;
  reject(error: unknown): void;
}

/**
 * Lets writes that arrive together share one flush to disk. A promise resolves only after the commit,
 * and one write's failure takes back that write alone. While another process holds the lock, the writes
 * wait in their order, and the thread is free for other work.
 * A flush holds up the thread, so writes that nobody waits for can ask for `restMs` between flushes.
 */
export function groupCommit(db: Db, restMs = 0): <Result>(work: () => Result) => Promise<Result> {
  let waiting: Waiting[] = [];
  let lastFlush = -Infinity;

  const attempt = ({ run, reject }: Waiting): (() => void) => {
    try {
      return savepoint(db, run);
    } catch (error) {
      // SQLite gives up the whole transaction on some errors, such as a full disk.
      if (!db.inTransaction) throw error;
      return () => reject(error);
    }
  };

  const commit = (): void => {
    // A server that was stopped has nobody left to answer.
    if (!db.open) return;
    const group = waiting;
    waiting = [];
    try {
      const answers = writeIfFree(db, () => (group.length === 1 ? [group[0].run()] : group.map(attempt)));
      lastFlush = performance.now();
      for (const answer of answers) answer();
    } catch (error) {
      for (const write of group) {
        if (isBusy(error) && Date.now() - write.since < LOCK_PATIENCE_MS) waiting.push(write);
        else write.reject(error);
      }
      if (waiting.length > 0) setTimeout(commit, RETRY_MS);
    }
  };

  return (work) =>
    new Promise((resolve, reject) => {
      const run = (): (() => void) => {
        const result = work();
        return () => resolve(result);
      };
      const isFirst = waiting.push({ since: Date.now(), run, reject }) === 1;
      if (!isFirst) return;
      const rest = lastFlush + restMs - performance.now();
      if (rest > 0) setTimeout(commit, rest);
      else setImmediate(commit);
    });
}

const IDLE_MS = 1000;

/**
 * Moves the write-ahead log into the study's own file whenever nobody has written for a moment, so that little is
 * lost if that file is ever parted from its log. SQLite alone does so only every 16 MB. Returns how to stop.
 */
export function checkpointWhenIdle(db: Db): () => void {
  let lastSeen: string | undefined;
  const timer = setInterval(() => {
    try {
      // The first counts this connection's writes, and the second changes with any other's.
      const writes = scalar<string>(
        db,
        "SELECT total_changes() || '/' || data_version FROM pragma_data_version",
      );
      if (writes === lastSeen) db.pragma('wal_checkpoint(PASSIVE)');
      lastSeen = writes;
    } catch {
      // On a full disk, say. Everything is safe in the log, and the next write reports the cause.
    }
  }, IDLE_MS);
  return () => clearInterval(timer);
}
