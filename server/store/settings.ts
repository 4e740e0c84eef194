import { scalar, sql, type Db } from './database.js';

/** `id` tells studies apart, `demo` marks the demo, and `origin` is where the study was last served. */
type Setting = 'id' | 'demo' | 'origin';

export function getSetting(db: Db, key: Setting): string | undefined {
  return scalar(db, 'SELECT value FROM settings WHERE key = ?', key);
}

export function setSetting(db: Db, key: Setting, value: string): void {
  sql(db, 'INSERT OR REPLACE INTO settings (key, value) VALUES (?, ?)').run(key, value);
}

export function isDemo(db: Db): boolean {
  return getSetting(db, 'demo') !== undefined;
}
