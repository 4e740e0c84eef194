// The rounds of `improve`.
import { type Db, sql, scalar } from './database.js';
import type { Judge } from './judges.js';
import { currentRun } from './runs.js';

export interface RoundKey {
  /** The judge that the rounds began from. */
  start: number;
  writer: string;
  round: number;
}

/** The version that a round made, or why it made none. */
export type Rewording = { version: Judge } | { failure: string };

export function findRewording(db: Db, key: RoundKey): Rewording | undefined {
  const row = sql<Judge & { failure: string | null }>(
    db,
    `SELECT id, name, failure FROM rewordings LEFT JOIN judges ON id = version
     WHERE run = @run AND start = @start AND writer = @writer AND round = @round`,
  ).get({ ...key, run: currentRun(db) });
  return (
    row && (row.failure === null ? { version: { id: row.id, name: row.name } } : { failure: row.failure })
  );
}

export function saveRewording(db: Db, key: RoundKey, made: Rewording): void {
  const [version, failure] = 'version' in made ? [made.version.id, null] : [null, made.failure];
  sql(db, 'INSERT OR REPLACE INTO rewordings VALUES (@run, @start, @writer, @round, @version, @failure)').run(
    {
      ...key,
      run: currentRun(db),
      version,
      failure,
    },
  );
}

export function writerOf(db: Db, judge: number): string | null {
  return scalar<string>(db, 'SELECT writer FROM rewordings WHERE version = ?', judge) ?? null;
}
