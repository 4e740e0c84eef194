import type { Fields } from '../core/fields.js';
import { column, scalar, sql, type Db } from './database.js';
import { fieldsSql } from './stored-fields.js';
import { parseStored, storedFields } from './stored-json.js';
import { PLACES_SQL, storedPlaces, type Places } from './places.js';
import { firstQuestion, sampleId } from './questions.js';
import { currentRun } from './runs.js';

/** Mined items were drawn among those on which judges disagree, and enter whole-run figures only. */
export type ItemKind = 'main' | 'calibration' | 'mined';

export interface Item {
  id: string;
  sample: number;
  run: number;
  unit: number;
  kind: ItemKind;
  /** Among the strata of the latest draw over the whole run. */
  stratum: number | null;
  /** The number of the draw that took it. */
  draw: number | null;
  /** The calibration round that it belongs to. */
  round: number | null;
  /** Its rank in the one random order in which items are served. */
  position: number;
  /** How many people should label it, and how many have, leaving out excluded people. */
  wanted: number;
  answers: number;
  /** How often it has come back to people through `relabel`. `wanted` and `answers` count only the latest pass. */
  pass: number;
}

export interface DescribedItem extends Item {
  /** The conversation's id in its source, or else its key. */
  conversation: string;
  conversationRow: number;
  turn: number;
  model: string | null;
  category: string | null;
  fields: Fields;
  heldOut: number;
  /** It was first queued by no stored draw, so it may have had labels before it had a known chance. */
  handPicked: number;
  places: Places;
  earlierPlaces: Places[];
}

/** The item with this id, in any run. */
export function findItem(db: Db, task: string, id: string): Item | undefined {
  const select =
    'SELECT i.*, s.run FROM items i JOIN samples s ON s.id = i.sample WHERE i.id = ? AND s.task = ?';
  return sql<Item>(db, select).get(id, firstQuestion(db, task));
}

export function isItemId(db: Db, id: string): boolean {
  return scalar(db, 'SELECT 1 FROM items WHERE id = ?', id) !== undefined;
}

/** The id of the item that a unit is in the task's sample. */
export function findItemId(db: Db, task: string, unit: number): string | undefined {
  return scalar(db, 'SELECT id FROM items WHERE sample = ? AND unit = ?', sampleId(db, task), unit);
}

type Row = Omit<DescribedItem, 'fields' | 'places' | 'earlierPlaces'> &
  Places &
  Record<'fields' | 'earlierPlaces', string>;

/** The items of the current run's sample, and the calibration items of every run. */
export function listItems(db: Db, task: string, fields: readonly string[] = []): DescribedItem[] {
  return sql<Row>(
    db,
    `SELECT i.*, u.run, i.held_out AS heldOut, i.hand_picked AS handPicked, c.id AS conversationRow,
       ${PLACES_SQL}, i.earlier_places AS earlierPlaces,
       coalesce(c.source_id, c.key) AS conversation, u.turn, c.model, c.category, ${fieldsSql(fields)} AS fields
     FROM samples s CROSS JOIN items i ON i.sample = s.id
       JOIN units u ON u.id = i.unit JOIN conversations c ON c.id = u.conversation
     WHERE s.task = ? AND (s.run = ? OR i.kind = 'calibration') ORDER BY s.run, i.position`,
  )
    .all(firstQuestion(db, task), currentRun(db))
    .map(({ ordinary, tiebreak, asked, ...row }) => ({
      ...row,
      fields: parseStored(storedFields, row.fields),
      places: { ordinary, tiebreak, asked },
      earlierPlaces: parseStored(storedPlaces, row.earlierPlaces),
    }));
}

/** What an item's id is made from. */
export function findIdentity(db: Db, unit: number): { key: string; turn: number } {
  return sql<{ key: string; turn: number }>(
    db,
    'SELECT key, turn FROM units u JOIN conversations c ON c.id = u.conversation WHERE u.id = ?',
  ).all(unit)[0];
}

export type NewItem = Omit<Item, 'sample' | 'run' | 'position' | 'answers' | 'pass'>;

/** Adds items after those that the task has. A hand-picked item that a draw selects takes its rank in that draw's order. */
export function appendItems(db: Db, task: string, items: NewItem[]): void {
  const sample = sampleId(db, task);
  const next = nextPosition(db, sample);
  const insert = sql(
    db,
    `INSERT INTO items (id, sample, unit, kind, stratum, draw, round, position, wanted, hand_picked)
     VALUES (@id, @sample, @unit, @kind, @stratum, @draw, @round, @position, @wanted, @kind = 'mined' AND @draw IS NULL)
     ON CONFLICT (sample, unit) DO UPDATE SET kind = @kind, stratum = @stratum, draw = @draw, position = @position`,
  );
  items.forEach((item, index) => insert.run({ ...item, sample, position: next + index }));
}

export function nextPosition(db: Db, sample: number | null): number {
  return scalar<number>(db, 'SELECT coalesce(max(position) + 1, 0) FROM items WHERE sample = ?', sample) ?? 0;
}

export interface DescribedUnit extends Pick<DescribedItem, 'conversation' | 'turn' | 'model' | 'category'> {
  judgeLabel: string | null;
}

export function describeUnit(db: Db, unit: number, judge: number | null): DescribedUnit {
  return sql<DescribedUnit>(
    db,
    `SELECT coalesce(c.source_id, c.key) AS conversation, u.turn, c.model, c.category, v.label AS judgeLabel
     FROM units u JOIN conversations c ON c.id = u.conversation
       LEFT JOIN verdicts v ON v.unit = u.id AND v.judge = ? WHERE u.id = ?`,
  ).all(judge, unit)[0];
}

export function moveToStratum(db: Db, task: string, unit: number, stratum: number): void {
  sql(db, 'UPDATE items SET stratum = ? WHERE sample = ? AND unit = ?').run(
    stratum,
    sampleId(db, task),
    unit,
  );
}

export function holdOut(db: Db, task: string, unit: number): void {
  sql(db, 'UPDATE items SET held_out = 1 WHERE sample = ? AND unit = ?').run(sampleId(db, task), unit);
}

/** Moves the calibration items of later rounds into this one. */
export function bringRoundsForward(db: Db, task: string, round: number): void {
  sql(
    db,
    'UPDATE items SET round = @round WHERE round > @round AND sample IN (SELECT id FROM samples WHERE task = @task)',
  ).run({ task, round });
}

export function runOfItem(db: Db, item: string): number {
  return column<number>(
    db,
    'SELECT run FROM items i JOIN samples s ON s.id = i.sample WHERE i.id = ?',
    item,
  )[0];
}
