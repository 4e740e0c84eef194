import { savepoint, write, type Db } from './database.js';

interface Waiting {
  /** Does the work, and returns how to tell its caller once it is on disk. */
  run(): () => void;
  reject(error: unknown): void;
}

/**
 * Lets writes that arrive together share one flush to disk. A promise resolves only after the commit,
 * and one write's failure takes back that write alone.
 */
export function groupCommit(db: Db): <Result>(work: () => Result) => Promise<Result> {
  let waiting: Waiting[] = [];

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
    const group = waiting;
    waiting = [];
    try {
      const answers = write(db, () => (group.length === 1 ? [group[0].run()] : group.map(attempt)));
      for (const answer of answers) answer();
    } catch (error) {
      for (const { reject } of group) reject(error);
    }
  };

  return (work) =>
    new Promise((resolve, reject) => {
      const run = (): (() => void) => {
        const result = work();
        return () => resolve(result);
      };
      if (waiting.push({ run, reject }) === 1) setImmediate(commit);
    });
}
