import { z } from 'zod';
import type { Aim, DrawKind, Stratum, StratumDefinition } from '../core/design.js';
import type { Where } from '../core/fields.js';
import { column, sql, type Db } from './database.js';
import { parseStored, storedNumbers, storedTexts } from './stored-json.js';
import { sampleId } from './questions.js';
import { currentRun } from './runs.js';
import { findSample } from './samples.js';

export interface StoredDraw {
  /** From 1. */
  number: number;
  kind: DrawKind;
  where: Where;
  /** The judges whose disagreements it sought. */
  judges: string[];
  /** They were two, and both covered the whole run. */
  paired: boolean;
  aim: Aim | null;
  /** How many references guided the allotments of an aimed draw's strata. */
  steeredBy: number;
  /** The draw was planned as if the tuning items weren't in the sample. */
  afresh: boolean;
}

export interface StoredStratum extends StratumDefinition {
  id: number;
  population: number;
}

const whereSchema = z.record(z.string(), storedTexts);
const definitionSchema = z.object({
  group: z.string(),
  fixed: z.array(z.tuple([z.string(), z.string()])),
  qualifiers: storedTexts,
  contested: z.boolean().optional(),
});

type DrawRow = Pick<StoredDraw, 'number' | 'kind' | 'aim' | 'steeredBy'> & {
  conditions: string;
  judges: string;
  paired: number;
  afresh: number;
};

/** Oldest first. A sample that came with the logs has none. */
export function listDraws(db: Db, task: string): StoredDraw[] {
  return sql<DrawRow>(
    db,
    `SELECT number, kind, conditions, judges, paired, aim, afresh, steered_by AS steeredBy
     FROM draws WHERE sample = ? ORDER BY number`,
  )
    .all(sampleId(db, task))
    .map(({ conditions, judges, paired, afresh, ...row }) => ({
      ...row,
      where: parseStored(whereSchema, conditions),
      judges: parseStored(storedTexts, judges),
      paired: paired === 1,
      afresh: afresh === 1,
    }));
}

export function insertDraw(db: Db, task: string, draw: StoredDraw): void {
  const { number, kind, where, judges, paired, aim, steeredBy, afresh } = draw;
  const insert = sql(
    db,
    `INSERT INTO draws (sample, number, kind, conditions, judges, paired, aim, steered_by, afresh)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  insert.run(
    sampleId(db, task),
    number,
    kind,
    JSON.stringify(where),
    JSON.stringify(judges),
    Number(paired),
    aim,
    steeredBy,
    Number(afresh),
  );
}

/** A null draw stands for the items that came with the logs. */
export function listStrata(db: Db, task: string, draw: number | null): StoredStratum[] {
  return sql<{ id: number; definition: string; population: number }>(
    db,
    'SELECT id, definition, population FROM strata WHERE sample = ? AND draw IS ? ORDER BY id',
  )
    .all(sampleId(db, task), draw)
    .map(({ definition, ...row }) => ({ ...row, ...parseStored(definitionSchema, definition) }));
}

/** A draw's strata with their members, which later imports and verdicts don't move. */
export function readStrata(db: Db, task: string, draw: number): Stratum[] {
  return listStrata(db, task, draw).map(({ id, population, ...definition }) => {
    const [members] = column<string>(db, 'SELECT members FROM strata WHERE id = ?', id);
    return { ...definition, members: parseStored(storedNumbers, members) };
  });
}

export function insertStratum(db: Db, task: string, draw: number | null, stratum: Stratum): number {
  const { group, fixed, qualifiers, contested, members } = stratum;
  const definition = JSON.stringify({ group, fixed, qualifiers, contested });
  const insert = sql(
    db,
    'INSERT INTO strata (sample, draw, definition, population, members) VALUES (?, ?, ?, ?, ?)',
  );
  return Number(
    insert.run(sampleId(db, task), draw, definition, members.length, JSON.stringify(members)).lastInsertRowid,
  );
}

/** Its items must be moved to another in the same transaction. */
export function deleteGivenStratum(db: Db, task: string): void {
  sql(db, 'DELETE FROM strata WHERE sample = ? AND draw IS NULL').run(sampleId(db, task));
}

/** Whether a judge's verdicts made the strata of a draw in the current run. A provisional draw can be made again. */
export function drawRestsOn(db: Db, judge: number): boolean {
  const tasks = column<string>(
    db,
    `SELECT s.task FROM judges j JOIN samples s ON s.task = j.task AND s.run = ? JOIN draws d ON d.sample = s.id
     WHERE j.id = ? AND (s.judge = j.id OR j.name IN (SELECT value FROM json_each(d.judges)))`,
    currentRun(db),
    judge,
  );
  return tasks.some((task) => !findSample(db, task)?.provisional);
}
