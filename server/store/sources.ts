import { column, scalar, sql, type Db } from './database.js';
import { currentRun } from './runs.js';

/** A log that was imported, by its content. */
export interface SourceFile {
  name: string;
  sha256: string;
}

export function addSource(db: Db, source: SourceFile): void {
  sql(db, 'INSERT OR IGNORE INTO sources (run, sha256, name) VALUES (@run, @sha256, @name)').run({
    ...source,
    run: currentRun(db),
  });
}

export function listSources(db: Db): SourceFile[] {
  return sql<SourceFile>(db, 'SELECT name, sha256 FROM sources WHERE run = ? ORDER BY sha256').all(
    currentRun(db),
  );
}

/** Whether any run was made from a log with this content. */
export function isSource(db: Db, sha256: string): boolean {
  return scalar(db, 'SELECT 1 FROM sources WHERE sha256 = ?', sha256) !== undefined;
}

/** Names the content that labels or verdicts are imported from. */
export function importId(db: Db, sha256: string): number {
  sql(db, 'INSERT OR IGNORE INTO imports (sha256) VALUES (?)').run(sha256);
  return column<number>(db, 'SELECT id FROM imports WHERE sha256 = ?', sha256)[0];
}

/** A log that is being imported: where it is, and a digest of its first bytes. */
export interface PendingLog {
  path: string;
  start: string;
}

export function beginImport(db: Db, { path, start }: PendingLog): void {
  sql(db, 'INSERT OR REPLACE INTO unfinished_imports (run, path, start) VALUES (?, ?, ?)').run(
    currentRun(db),
    path,
    start,
  );
}

export function endImport(db: Db, { path, start }: PendingLog): void {
  sql(db, 'DELETE FROM unfinished_imports WHERE run = ? AND (path = ? OR start = ?)').run(
    currentRun(db),
    path,
    start,
  );
}

export function unfinishedImports(db: Db): string[] {
  return column(db, 'SELECT path FROM unfinished_imports WHERE run = ? ORDER BY path', currentRun(db));
}

export function wasImported(db: Db, sha256: string): boolean {
  return scalar(db, 'SELECT 1 FROM imports WHERE sha256 = ?', sha256) !== undefined;
}
