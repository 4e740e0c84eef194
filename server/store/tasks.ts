import type { Task } from '../core/task.js';
import { column, scalar, sql, type Db } from './database.js';

export interface Guidelines {
  version: number;
  text: string;
}

export function findTask(db: Db, name: string): Task | undefined {
  const definition = scalar<string>(db, 'SELECT definition FROM tasks WHERE name = ?', name);
  return definition === undefined ? undefined : (JSON.parse(definition) as Task);
}

export function listTasks(db: Db): string[] {
  return column(db, 'SELECT name FROM tasks ORDER BY name');
}

export function saveTask(db: Db, task: Task): void {
  sql(
    db,
    'INSERT INTO tasks (name, definition) VALUES (?, ?) ON CONFLICT DO UPDATE SET definition = excluded.definition',
  ).run(task.name, JSON.stringify(task));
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
  sql(db, 'INSERT INTO guidelines (task, version, text) VALUES (?, ?, ?)').run(
    task,
    versions.length + 1,
    text,
  );
}

const parsed = new Map<string, { definition: string; task: Task }>();

/** A task that a foreign key guarantees. Every request needs one, so it is parsed only when it has changed. */
export function storedTask(db: Db, name: string): Task {
  const [definition] = column<string>(db, 'SELECT definition FROM tasks WHERE name = ?', name);
  const known = parsed.get(name);
  if (known?.definition === definition) return known.task;
  const task = JSON.parse(definition) as Task;
  parsed.set(name, { definition, task });
  return task;
}
