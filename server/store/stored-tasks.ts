import { digest } from '../core/hash.js';
import { taskSchema, type Task } from '../core/task.js';
import { column, scalar, sql, type Db } from './database.js';
import { parseStored } from './stored-json.js';

export interface Guidelines {
  version: number;
  text: string;
}

export function findTask(db: Db, name: string): Task | undefined {
  const definition = scalar<string>(db, 'SELECT definition FROM tasks WHERE name = ?', name);
  return definition === undefined ? undefined : parseStored(taskSchema, definition);
}

export function listTasks(db: Db): string[] {
  return column(db, 'SELECT name FROM tasks ORDER BY name');
}

export function saveTask(db: Db, task: Task): void {
  sql(
    db,
    `INSERT INTO tasks (name, hash, definition) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET hash = excluded.hash, definition = excluded.definition`,
  ).run(task.name, digest(task), JSON.stringify(task));
}

/** Every version, oldest first. */
export function listGuidelines(db: Db, task: string): Guidelines[] {
  return sql<Guidelines>(db, 'SELECT version, text FROM guidelines WHERE task = ? ORDER BY version').all(
    task,
  );
}

export function guidelinesVersion(db: Db, task: string): number {
  return scalar<number | null>(db, 'SELECT max(version) FROM guidelines WHERE task = ?', task) ?? 0;
}

/** Adds a version, unless the text is that of the latest. */
export function addGuidelines(db: Db, task: string, text: string): void {
  const versions = listGuidelines(db, task);
  if (versions.at(-1)?.text === text) return;
  sql(db, 'INSERT INTO guidelines (task, version, text, created_at) VALUES (?, ?, ?, ?)').run(
    task,
    versions.length + 1,
    text,
    Date.now(),
  );
}

const tasksByHash = new Map<string, Task>();

/** A task that a foreign key guarantees. Every request needs one, so it is read only when it has changed. */
export function storedTask(db: Db, name: string): Task {
  const [hash] = column<string>(db, 'SELECT hash FROM tasks WHERE name = ?', name);
  const known = tasksByHash.get(hash);
  if (known) return known;
  const [row] = sql<{ hash: string; definition: string }>(
    db,
    'SELECT hash, definition FROM tasks WHERE name = ?',
  ).all(name);
  const task = parseStored(taskSchema, row.definition);
  tasksByHash.set(row.hash, task);
  return task;
}
