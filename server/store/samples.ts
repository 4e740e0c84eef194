import type { Where } from '../core/fields.js';
import { column, scalar, sql, type Db } from './database.js';

export interface Sample {
  task: string;
  /** The judge whose verdicts defined the strata. */
  judge: number | null;
  seed: string;
  fields: string[];
  raters: number;
  calibrating: boolean;
  round: number;
  /** The share of items that is kept from item-level views, if any. */
  holdout: number | null;
  draws: { size: number; where: Where }[];
}

export interface StratumDefinition {
  group: string;
  /** The `--by` fields that it fixes, in order. It is merged over the others. */
  fixed: [field: string, value: string][];
  /** What tells it from other strata with the same fields: a later draw, or a `--where`. */
  qualifiers: string[];
}

export interface StoredStratum extends StratumDefinition {
  id: number;
  population: number;
}

type Row = Omit<Sample, 'fields' | 'draws' | 'calibrating'> & {
  fields: string;
  draws: string;
  calibrating: number;
};

export function findSample(db: Db, task: string): Sample | undefined {
  const row = sql<Row>(db, 'SELECT * FROM samples WHERE task = ?').get(task);
  return (
    row && {
      ...row,
      fields: JSON.parse(row.fields) as string[],
      draws: JSON.parse(row.draws) as Sample['draws'],
      calibrating: row.calibrating === 1,
    }
  );
}

export function sampledTasks(db: Db): string[] {
  return column(db, 'SELECT task FROM samples ORDER BY task');
}

export function saveSample(db: Db, sample: Sample): void {
  sql(
    db,
    `INSERT INTO samples (task, judge, seed, fields, raters, calibrating, round, draws, holdout)
     VALUES (@task, @judge, @seed, @fields, @raters, @calibrating, @round, @draws, @holdout)
     ON CONFLICT DO UPDATE SET raters = @raters, calibrating = @calibrating, round = @round, draws = @draws,
       holdout = @holdout`,
  ).run({
    ...sample,
    fields: JSON.stringify(sample.fields),
    draws: JSON.stringify(sample.draws),
    calibrating: Number(sample.calibrating),
  });
}

export function listStrata(db: Db, task: string): StoredStratum[] {
  return sql<{ id: number; definition: string; population: number }>(
    db,
    'SELECT id, definition, population FROM strata WHERE task = ? ORDER BY id',
  )
    .all(task)
    .map(({ definition, ...rest }) => ({ ...rest, ...(JSON.parse(definition) as StratumDefinition) }));
}

export function membersOf(db: Db, stratum: number): number[] {
  return JSON.parse(
    scalar<string>(db, 'SELECT members FROM strata WHERE id = ?', stratum) ?? '[]',
  ) as number[];
}

/** Replaces a task's strata and returns their ids. Its items must be moved to them in the same transaction. */
export function replaceStrata(
  db: Db,
  task: string,
  strata: (StratumDefinition & { members: number[] })[],
): number[] {
  sql(db, 'DELETE FROM strata WHERE task = ?').run(task);
  const insert = sql(db, 'INSERT INTO strata (task, definition, population, members) VALUES (?, ?, ?, ?)');
  return strata.map(({ group, fixed, qualifiers, members }) => {
    const definition = JSON.stringify({ group, fixed, qualifiers });
    return Number(insert.run(task, definition, members.length, JSON.stringify(members)).lastInsertRowid);
  });
}
