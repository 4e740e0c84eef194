import { sql, type Db } from './database.js';

/** A log that was imported, by its content. */
export interface Source {
  name: string;
  sha256: string;
}

export function addSource(db: Db, source: Source): void {
  sql(db, 'INSERT OR IGNORE INTO sources (sha256, name) VALUES (@sha256, @name)').run(source);
}

export function listSources(db: Db): Source[] {
  return sql<Source>(db, 'SELECT name, sha256 FROM sources ORDER BY sha256').all();
}
