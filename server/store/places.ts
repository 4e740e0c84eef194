// An item has a place for each label that it wants. Only study/item-state.ts changes them.
import { z } from 'zod';
import { scalar, sql, type Db } from './database.js';
import { parseStored } from './stored-json.js';

/** A `tiebreak` place opens when the first labels disagree, and an `asked` one when the owner asks for it. */
export const PLACE_KINDS = ['ordinary', 'tiebreak', 'asked'] as const;
export type Places = Record<(typeof PLACE_KINDS)[number], number>;

export const storedPlaces = z.array(z.record(z.enum(PLACE_KINDS), z.number()));

/** SQL for the columns of `Places`, where `i` is an item. */
export const PLACES_SQL = `i.wanted - i.tiebreak_places - i.asked_places AS ordinary,
  i.tiebreak_places AS tiebreak, i.asked_places AS asked`;

/** The labels that have taken one of the item `i`'s places, leaving out excluded annotators'. */
const TAKEN = `assignments a JOIN annotators p ON p.id = a.annotator
  WHERE a.screen = i.id AND a.pass = i.pass AND a.state = 'labelled' AND NOT p.excluded`;

export function readPlaces(db: Db, item: string): { places: Places; earlierPlaces: Places[] } {
  const select = `SELECT ${PLACES_SQL}, earlier_places AS earlier FROM items i WHERE id = ?`;
  const [{ earlier, ...places }] = sql<Places & { earlier: string }>(db, select).all(item);
  return { places, earlierPlaces: parseStored(storedPlaces, earlier) };
}

export function countTakenPlaces(db: Db, item: string): Places {
  const counts = PLACE_KINDS.map((kind) => `count(*) FILTER (WHERE purpose = '${kind}') AS ${kind}`);
  return sql<Places>(db, `SELECT ${counts.join(', ')} FROM items i CROSS JOIN ${TAKEN} AND i.id = ?`).all(
    item,
  )[0];
}

export function recountAnswers(db: Db, item: string): void {
  sql(db, `UPDATE items AS i SET answers = (SELECT count(*) FROM ${TAKEN}) WHERE id = ?`).run(item);
}

export function setPlaces(db: Db, item: string, places: Places): void {
  sql(
    db,
    `UPDATE items SET wanted = @ordinary + @tiebreak + @asked, tiebreak_places = @tiebreak, asked_places = @asked
     WHERE id = @item`,
  ).run({ ...places, item });
}

/** For every item of a sample but its calibration items. `added` can be negative. */
export function addOrdinaryPlaces(db: Db, sample: number | null, added: number): void {
  sql(db, `UPDATE items SET wanted = wanted + ? WHERE sample = ? AND kind != 'calibration'`).run(
    added,
    sample,
  );
}

/** Begins the item's next pass, with empty places and a new rank in the queue. */
export function startPass(db: Db, item: string, raters: number, position: number): void {
  const { places, earlierPlaces } = readPlaces(db, item);
  sql(
    db,
    `UPDATE items SET pass = pass + 1, earlier_places = ?, position = ?,
       wanted = ?, answers = 0, tiebreak_places = 0, asked_places = 0
     WHERE id = ?`,
  ).run(JSON.stringify([...earlierPlaces, places]), position, raters, item);
  sql(db, `UPDATE assignments SET state = 'released' WHERE screen = ? AND state = 'leased'`).run(item);
}

export function asksThirdOnDisagreement(db: Db, item: string): boolean {
  return (
    scalar(
      db,
      'SELECT third_on_disagreement FROM items i JOIN samples s ON s.id = i.sample WHERE i.id = ?',
      item,
    ) === 1
  );
}
