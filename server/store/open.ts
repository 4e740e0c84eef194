import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { errorCode, InputError } from '../core/errors.js';
import { LOCK_PATIENCE_MS, sql, write, type Db } from './database.js';
import { connect } from './driver.js';
import { migrations, type Migration } from './migrations.js';
import { isArchived, unlockSideFiles } from './study-file.js';

/** "JChk" in the file's header marks it as a study. */
const APPLICATION_ID = 0x4a43686b;

interface OpenOptions {
  create?: boolean;
  /** The migrations that this version knows. */
  known?: Migration[];
}

const typedPaths = new WeakMap<Db, string>();

/** The path that a study was opened by. Its connection may be to a copy. */
export function typedPath(db: Db): string {
  return typedPaths.get(db) ?? db.name;
}

export function openStudy(path: string, { create = false, known = migrations }: OpenOptions = {}): Db {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  if (isFile) unlockSideFiles(path);
  // Even to read a study, SQLite writes files beside it, and an older one has to be migrated.
  const file = isFile && isArchived(path) ? temporaryCopy(path) : path;
  const version = existsSync(file) ? readVersion(file, known.length, path) : 0;
  if (version === 0 && !create) {
    throw new InputError({
      where: path,
      problem: 'there is no study here.',
      fix: { terminal: 'Start one with `judgecheck import LOGS`, or name another with --study.' },
    });
  }
  mkdirSync(dirname(path), { recursive: true });
  const db = connect(file, { timeout: LOCK_PATIENCE_MS });
  try {
    if (version === 0) db.pragma('page_size = 16384');
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = FULL');
    // Else each savepoint's journal spills to a temporary file.
    db.pragma('temp_store = MEMORY');
    if (version < known.length) {
      if (version > 0 && file === path) copyStudy(db, `${path}.backup-v${version}`);
      migrate(db, known);
    }
    db.pragma('foreign_keys = ON');
    if (file !== path) db.pragma('query_only = ON');
    typedPaths.set(db, path);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** A second connection to an open study, on which any write fails. */
export function openReader(db: Db): Db {
  return connect(db.name, { readonly: true, timeout: LOCK_PATIENCE_MS });
}

function temporaryCopy(path: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'judgecheck-read-only-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const copy = join(folder, basename(path));
  copyFileSync(path, copy);
  chmodSync(copy, 0o600);
  return copy;
}

/** The file's format version, or 0 if it is empty. Refuses any other file before anything is written. */
function readVersion(path: string, newest: number, where: string): number {
  const notAStudy = new InputError({
    where,
    problem: 'this is not a judgecheck study. It was left untouched.',
    fix: { terminal: 'Name another file with --study.' },
  });
  const stats = statSync(path);
  // SQLite takes a file of one byte for an empty one.
  if (!stats.isFile() || stats.size === 1) throw notAStudy;
  // Closing a writable connection would fold a leftover write-ahead log into the file.
  const db = connect(path, { readonly: existsSync(`${path}-wal`), timeout: LOCK_PATIENCE_MS });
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
      where,
      problem: `a newer judgecheck wrote this study (format ${version}; this one reads up to ${newest}). It was left untouched.`,
      fix: 'Upgrade judgecheck to open it.',
    });
  } catch (error) {
    throw errorCode(error) === 'SQLITE_NOTADB' ? notAStudy : error;
  } finally {
    db.close();
  }
}

function migrate(db: Db, known: Migration[]): void {
  // A table that is made anew is missing for a moment, so the keys are checked at the end.
  db.pragma('foreign_keys = OFF');
  write(db, () => {
    // Read again under the lock: another process may have just migrated.
    const version = Number(db.pragma('user_version', { simple: true }));
    for (const migration of known.slice(version)) db.exec(migration.sql);
    if (sql(db, 'PRAGMA foreign_key_check').get())
      throw new Error('The migration would lose a link between rows.');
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
