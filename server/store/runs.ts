// A connection works on one run at a time: the one that it was told to use, or else the latest.
import { fold } from '../core/text.js';
import { scalar, sql, write, type Db } from './database.js';

export interface Run {
  id: number;
  name: string;
  startedAt: number;
}

const SELECT = 'SELECT id, name, started_at AS startedAt FROM runs';
const HAS_CONVERSATIONS = 'EXISTS (SELECT 1 FROM conversations WHERE run = runs.id)';

const chosen = new WeakMap<Db, number | undefined>();

/** Oldest first. A run whose import failed has no conversations, and is left out. */
export function listRuns(db: Db): Run[] {
  return sql<Run>(db, `${SELECT} WHERE ${HAS_CONVERSATIONS} ORDER BY id`).all();
}

export function getRun(db: Db, id = currentRun(db)): Run {
  return sql<Run>(db, `${SELECT} WHERE id = ?`).all(id)[0];
}

export function latestRun(db: Db): number {
  return scalar<number>(db, `SELECT id FROM runs ORDER BY ${HAS_CONVERSATIONS} DESC, id DESC LIMIT 1`) ?? 1;
}

export function currentRun(db: Db): number {
  return chosen.get(db) ?? latestRun(db);
}

/** With no run, the connection follows the latest. */
export function useRun(db: Db, run: number | undefined): void {
  chosen.set(db, run);
}

/** Switches to a run while `work` lasts. The work must be synchronous, as other work shares the connection. */
export function inRun<Result>(db: Db, run: number, work: () => Result): Result {
  const before = chosen.get(db);
  chosen.set(db, run);
  try {
    return work();
  } finally {
    chosen.set(db, before);
  }
}

/** The run with this name, in any letter case. If there is none, it starts now. */
export function ensureRun(db: Db, name: string): number {
  return write(db, () => {
    const known = sql<Run>(db, SELECT)
      .all()
      .find((run) => fold(run.name) === fold(name));
    const insert = sql(db, 'INSERT INTO runs (name, started_at) VALUES (?, ?)');
    return known?.id ?? Number(insert.run(name, Date.now()).lastInsertRowid);
  });
}

/** SQL for whether the conversation or unit under this alias is in the current run. */
export function inRunSql(db: Db, alias: 'c' | 'u'): string {
  return `${alias}.run = ${currentRun(db)}`;
}
