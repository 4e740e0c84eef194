// A judge carries on from run to run. It is one of a run's judges once it has a verdict there.
import { type Recipe, recipeSchema } from '../core/recipe.js';
import { column, scalar, sql, type Db } from './database.js';
import { parseStored } from './stored-json.js';
import { currentRun } from './runs.js';

export interface Judge {
  id: number;
  name: string;
}

/** The current run's judges. A judge's repeats (`--repeats`) are left out. */
export function listJudges(db: Db, task: string): Judge[] {
  return sql<Judge>(
    db,
    `SELECT id, name FROM judges JOIN run_judges ON judge = id
     WHERE run = ? AND task = ? AND repeat_of IS NULL ORDER BY name`,
  ).all(currentRun(db), task);
}

/** Like `listJudges`, across every run. */
export function allJudges(db: Db, task: string): Judge[] {
  return sql<Judge>(
    db,
    `SELECT id, name FROM judges
     WHERE task = ? AND repeat_of IS NULL AND id IN (SELECT judge FROM run_judges) ORDER BY name`,
  ).all(task);
}

export function judgedTasks(db: Db): string[] {
  return column(
    db,
    'SELECT DISTINCT task FROM judges JOIN run_judges ON judge = id WHERE run = ? ORDER BY task',
    currentRun(db),
  );
}

/** The id of the judge with this name, which is added if it is new. */
export function nameJudge(db: Db, task: string, name: string): number {
  const known = scalar<number>(db, 'SELECT id FROM judges WHERE task = ? AND name = ?', task, name);
  const insert = sql(db, 'INSERT INTO judges (task, name, created_at) VALUES (?, ?, ?)');
  return known ?? Number(insert.run(task, name, Date.now()).lastInsertRowid);
}

export function joinRun(db: Db, judge: number): void {
  sql(db, 'INSERT OR IGNORE INTO run_judges (run, judge) VALUES (?, ?)').run(currentRun(db), judge);
}

/** For a judge whose verdicts are about to be stored. */
export function ensureJudge(db: Db, task: string, name: string): number {
  const judge = nameJudge(db, task, name);
  joinRun(db, judge);
  return judge;
}

export function hasVerdicts(db: Db, judge: number): boolean {
  return scalar(db, 'SELECT 1 FROM run_judges WHERE judge = ?', judge) !== undefined;
}

export function findRecipe(db: Db, judge: number): Recipe | undefined {
  const setup = scalar<string | null>(db, 'SELECT setup FROM judges WHERE id = ?', judge);
  return setup ? parseStored(recipeSchema, setup) : undefined;
}

/** A judge keeps the parent that it has, unless it is given another. */
export function saveRecipe(
  db: Db,
  judge: number,
  recipe: Recipe,
  { repeatOf, parent }: Record<'repeatOf' | 'parent', number | null>,
): void {
  const update = sql(
    db,
    'UPDATE judges SET setup = ?, repeat_of = ?, parent = coalesce(?, parent) WHERE id = ?',
  );
  update.run(JSON.stringify(recipe), repeatOf, parent, judge);
}

export function listRepeats(db: Db, judge: number): string[] {
  const repeats =
    'SELECT name FROM judges JOIN run_judges ON judge = id WHERE run = ? AND repeat_of = ? ORDER BY id';
  return column(db, repeats, currentRun(db), judge);
}

/** The judge that this one is a version of. */
export function parentName(db: Db, judge: number): string | null {
  const select = 'SELECT parent.name FROM judges j JOIN judges parent ON parent.id = j.parent WHERE j.id = ?';
  return scalar<string>(db, select, judge) ?? null;
}

/** Every name in use, also of judges that have no verdict yet. */
export function namedJudges(db: Db, task: string): string[] {
  return column(db, 'SELECT name FROM judges WHERE task = ?', task);
}
