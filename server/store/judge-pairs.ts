import { column, sql, type Db } from './database.js';
import { fieldSql } from './fields.js';

export interface PairCount {
  model: string;
  category: string;
  first: string;
  /** Null where the second judge failed; `judged` is 0 where it wasn't asked. */
  second: string | null;
  judged: number;
  n: number;
}

/** The units that the first judge labelled, counted by both judges' labels. */
export function countLabelPairs(db: Db, first: number, second: number): PairCount[] {
  return sql<PairCount>(
    db,
    `SELECT ${fieldSql('model')} AS model, ${fieldSql('category')} AS category, a.label AS first, b.label AS second,
       b.unit IS NOT NULL AS judged, count(*) AS n
     FROM units u JOIN conversations c ON c.id = u.conversation
       JOIN verdicts a ON a.unit = u.id AND a.judge = ? LEFT JOIN verdicts b ON b.unit = u.id AND b.judge = ?
     WHERE a.label IS NOT NULL GROUP BY 1, 2, 3, 4, 5`,
  ).all(first, second);
}

/** Units that are no item yet and on which these judges gave different labels, in an order that the content fixes. */
export function contestedUnits(db: Db, task: string, judges: number[], limit: number): number[] {
  return column(
    db,
    `SELECT u.id FROM units u JOIN verdicts v ON v.unit = u.id
     WHERE v.judge IN (SELECT value FROM json_each(?)) AND u.id NOT IN (SELECT unit FROM items WHERE task = ?)
     GROUP BY u.id HAVING count(DISTINCT v.label) > 1 ORDER BY u.lot LIMIT ?`,
    JSON.stringify(judges),
    task,
    limit,
  );
}
