import { scalar, sql, type Db } from './database.js';

/** `id` tells studies apart, `demo` marks the demo, `origin` is where it was last served, and `task` the one last chosen on the page. */
type Setting = 'id' | 'demo' | 'origin' | 'task';

export function getSetting(db: Db, key: Setting): string | undefined {
  return scalar(db, 'SELECT value FROM settings WHERE key = ?', key);
}

export function setSetting(db: Db, key: Setting, value: string): void {
  sql(db, 'INSERT OR REPLACE INTO settings (key, value) VALUES (?, ?)').run(key, value);
}

export function isDemo(db: Db): boolean {
  return getSetting(db, 'demo') !== undefined;
}
