import type { OpenLink } from '../core/open-link.js';
import { scalar, sql, type Db } from './database.js';
import { firstQuestion } from './questions.js';

export function findOpenLink(db: Db, task: string): OpenLink | undefined {
  const select =
    'SELECT people, quota, id_param AS idParam, code, exit_code AS exitCode, checks FROM open_links WHERE task = ?';
  return sql<OpenLink>(db, select).get(firstQuestion(db, task));
}

export function saveOpenLink(db: Db, task: string, link: OpenLink): void {
  sql(
    db,
    `INSERT INTO open_links (task, people, quota, id_param, code, exit_code, checks)
     VALUES (@task, @people, @quota, @idParam, @code, @exitCode, @checks)
     ON CONFLICT DO UPDATE SET people = @people, quota = @quota, id_param = @idParam, code = @code,
       exit_code = @exitCode, checks = @checks`,
  ).run({ ...link, task: firstQuestion(db, task) });
}

export function addOpenToken(db: Db, task: string, hash: string): void {
  sql(db, 'INSERT INTO open_tokens (hash, task) VALUES (?, ?)').run(hash, firstQuestion(db, task));
}

export function deleteOpenTokens(db: Db, task: string): void {
  sql(db, 'DELETE FROM open_tokens WHERE task = ?').run(task);
}

export function hasOpenToken(db: Db, task: string): boolean {
  return sql(db, 'SELECT 1 FROM open_tokens WHERE task = ?').get(task) !== undefined;
}

export function findTaskByOpenToken(db: Db, hash: string): string | undefined {
  return scalar(db, 'SELECT task FROM open_tokens WHERE hash = ?', hash);
}
