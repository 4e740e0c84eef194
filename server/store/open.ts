import Sqlite from 'better-sqlite3';
import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, InputError } from '../core/errors.js';
import { write, type Db } from './database.js';
import { migrations, type Migration } from './migrations.js';

/** "JChk" in the file's header marks it as a study. */
const APPLICATION_ID = 0x4a43686b;

/** How long a write waits for another process's before it fails. */
const BUSY_TIMEOUT_MS = 60_000;

interface OpenOptions {
  create?: boolean;
  /** The migrations that this version knows. */
  known?: Migration[];
}

export function openStudy(path: string, { create = false, known = migrations }: OpenOptions = {}): Db {
  const version = existsSync(path) ? versionOf(path, known.length) : 0;
  if (version === 0 && !create) {
    throw new InputError({
      where: path,
      problem: 'there is no study here.',
      fix: 'Start one with `judgecheck import LOGS`, or name another with --study.',
    });
  }
  mkdirSync(dirname(path), { recursive: true });
  const db = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    if (version === 0) db.pragma('page_size = 16384');
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = FULL');
    db.pragma('foreign_keys = ON');
    // Else each savepoint's journal spills to a temporary file.
    db.pragma('temp_store = MEMORY');
    if (version < known.length) {
      if (version > 0) copyStudy(db, `${path}.backup-v${version}`);
      migrate(db, known);
    }
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** The file's format version, or 0 if it is empty. Refuses any other file before anything is written. */
function versionOf(path: string, newest: number): number {
  const notAStudy = new InputError({
    where: path,
    problem: 'this is not a judgecheck study. It was left untouched.',
    fix: 'Name another file with --study.',
  });
  const stats = statSync(path);
  // SQLite takes a file of one byte for an empty one.
  if (!stats.isFile() || stats.size === 1) throw notAStudy;
  // Closing a writable connection would fold a leftover write-ahead log into the file.
  const db = new Sqlite(path, { readonly: existsSync(`${path}-wal`), timeout: BUSY_TIMEOUT_MS });
  try {
    const [id, version, tables] = db
      .prepare<[], number[]>(
        `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version`,
      )
      .raw()
      .all()[0];
    if (id === 0 && version === 0 && tables === 0) return 0;
    if (id !== APPLICATION_ID) throw notAStudy;
    if (version <= newest) return version;
    throw new InputError({
      where: path,
      problem: `a newer judgecheck wrote this study (format ${version}; this one reads up to ${newest}). It was left untouched.`,
      fix: 'Upgrade judgecheck to open it.',
    });
  } catch (error) {
    throw codeOf(error) === 'SQLITE_NOTADB' ? notAStudy : error;
  } finally {
    db.close();
  }
}

function migrate(db: Db, known: Migration[]): void {
  write(db, () => {
    // Read again under the lock: another process may have just migrated.
    const version = db.pragma('user_version', { simple: true }) as number;
    for (const migration of known.slice(version)) db.exec(migration.sql);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${Math.max(version, known.length)}`);
  });
}

/** Writes a consistent copy of a study that may be in use. The copy gets its name only once it is whole. */
export function copyStudy(db: Db, target: string): void {
  const partial = `${target}.${process.pid}.partial`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    db.prepare('VACUUM INTO ?').run(partial);
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}
