import type Sqlite from 'better-sqlite3';
import { errorCode } from '../core/errors.js';

export type Db = Sqlite.Database;

/** How long a write waits for another process's before it fails. */
export const LOCK_PATIENCE_MS = 60_000;

const statements = new WeakMap<Db, Map<string, Sqlite.Statement>>();

/** The statement for this SQL, prepared once for each connection. */
export function sql<Row = unknown>(db: Db, text: string): Sqlite.Statement<unknown[], Row> {
  let prepared = statements.get(db);
  if (!prepared) statements.set(db, (prepared = new Map()));
  let statement = prepared.get(text);
  if (!statement) prepared.set(text, (statement = db.prepare(text)));
  return statement as Sqlite.Statement<unknown[], Row>;
}

/** The first column of each row. */
export function column<Value>(db: Db, text: string, ...parameters: unknown[]): Value[] {
  return sql<Value>(db, text)
    .pluck()
    .all(...parameters);
}

/** The first column of the first row. */
export function scalar<Value>(db: Db, text: string, ...parameters: unknown[]): Value | undefined {
  return sql<Value>(db, text)
    .pluck()
    .get(...parameters);
}

const transactions = new WeakMap<Db, Sqlite.Transaction<(work: () => unknown) => unknown>>();

function sharedTransaction(db: Db): Sqlite.Transaction<(work: () => unknown) => unknown> {
  let transaction = transactions.get(db);
  if (!transaction) transactions.set(db, (transaction = db.transaction((work) => work())));
  return transaction;
}

/** Does all of the work or none. It locks first: SQLite won't wait for another writer once it has begun to read. */
export function write<Result>(db: Db, work: () => Result): Result {
  return db.inTransaction ? work() : (sharedTransaction(db).immediate(work) as Result);
}

/** As `write`, but fails at once if another connection holds the lock. */
export function writeIfFree<Result>(db: Db, work: () => Result): Result {
  db.exec('PRAGMA busy_timeout = 0');
  try {
    return write(db, work);
  } finally {
    db.exec(`PRAGMA busy_timeout = ${LOCK_PATIENCE_MS}`);
  }
}

export function isBusy(error: unknown): boolean {
  return errorCode(error).startsWith('SQLITE_BUSY');
}

/** Within a transaction, takes back this work alone if it fails. */
export function savepoint<Result>(db: Db, work: () => Result): Result {
  return sharedTransaction(db)(work) as Result;
}

/** Reads the study as it was at one moment, whatever others write meanwhile. */
export function snapshot<Result>(db: Db, work: () => Result): Result {
  return sharedTransaction(db).deferred(work) as Result;
}

/** Does the work and takes it back, to show what it would do. */
export function rehearse<Result>(db: Db, work: () => Result): Result {
  db.exec('BEGIN IMMEDIATE');
  try {
    return work();
  } finally {
    if (db.inTransaction) db.exec('ROLLBACK');
  }
}

/** A write that needn't survive a power cut, as it can be done again. The next ordinary write flushes it too. */
export function writeWithoutFlush(db: Db, work: () => void): void {
  db.pragma('synchronous = NORMAL');
  try {
    write(db, work);
  } finally {
    db.pragma('synchronous = FULL');
  }
}

/** For a record that a read leaves behind. Returns false on a study that can't be written. */
export function writeIfWritable(db: Db, work: () => void): boolean {
  try {
    write(db, work);
    return true;
  } catch (error) {
    if (errorCode(error).startsWith('SQLITE_READONLY')) return false;
    throw error;
  }
}

/**
 * For filling a study that has no labels yet. The write-ahead log writes every page twice, and a rollback journal
 * writes new ones once. SQLite allows the change only if no other connection is open.
 */
export async function writingOnce<Result>(db: Db, work: () => Promise<Result>): Promise<Result> {
  db.exec('PRAGMA busy_timeout = 0');
  try {
    db.pragma('journal_mode = DELETE');
  } catch (error) {
    if (!isBusy(error)) throw error;
  } finally {
    db.exec(`PRAGMA busy_timeout = ${LOCK_PATIENCE_MS}`);
  }
  try {
    return await work();
  } finally {
    db.pragma('journal_mode = WAL');
  }
}
