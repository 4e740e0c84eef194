import type { Cell } from '../core/design.js';
import type { VerdictCount } from '../core/label-table.js';
import type { Task } from '../core/task.js';
import { column, sql, type Db } from './database.js';
import { fieldSql } from './stored-fields.js';
import { parseStored, storedNumbers, storedTexts } from './stored-json.js';
import { unitFilter, verdictsInRun } from './population.js';

type CountRow = Pick<VerdictCount, 'model' | 'category' | 'n'> & {
  first: string | null;
  second: string | null;
  firstAsked: number;
  secondAsked: number;
};

/** The run's units, counted by two judges' verdicts. The run is what either of them, or the sampling judge, was asked about. */
export function countVerdictPairs(
  db: Db,
  task: Task,
  judges: Record<'first' | 'second' | 'sampling', number | null>,
): VerdictCount[] {
  return sql<CountRow>(
    db,
    `SELECT ${fieldSql('model')} AS model, ${fieldSql('category')} AS category, a.label AS first, b.label AS second,
       a.unit IS NOT NULL AS firstAsked, b.unit IS NOT NULL AS secondAsked, count(*) AS n
     FROM units u JOIN conversations c ON c.id = u.conversation
       LEFT JOIN verdicts a ON a.unit = u.id AND a.judge = @first
       LEFT JOIN verdicts b ON b.unit = u.id AND b.judge = @second
     WHERE ${unitFilter(db, task)} AND (@sampling IS NULL OR EXISTS (
       SELECT 1 FROM verdicts WHERE unit = u.id AND judge IN (@first, @second, @sampling)
     ))
     GROUP BY 1, 2, 3, 4, 5, 6`,
  )
    .all(judges)
    .map(({ first, second, firstAsked, secondAsked, ...count }) => ({
      ...count,
      verdicts: [firstAsked ? first : undefined, secondAsked ? second : undefined],
    }));
}

/** The units to which these judges gave labels that don't match. */
export function contestedUnits(
  db: Db,
  judges: number[],
  areMatching: (labels: string[]) => boolean,
): Pick<Cell, 'units' | 'lots'> {
  const differing = sql<[unit: number, lot: number, labels: string]>(
    db,
    `SELECT u.id, u.lot, json_group_array(v.label) FROM ${verdictsInRun(db)}
     WHERE +v.judge IN (SELECT value FROM json_each(?)) AND v.label IS NOT NULL
     GROUP BY u.id HAVING min(v.label) <> max(v.label)`,
  )
    .raw()
    .all(JSON.stringify(judges));
  const rows = differing.filter(([, , labels]) => !areMatching(parseStored(storedTexts, labels)));
  return { units: rows.map(([unit]) => unit), lots: rows.map(([, lot]) => lot) };
}

/** A judge's label for each unit that it was asked about. Null is a failure. */
export function labelsByUnit(db: Db, judge: number): Map<number, string | null> {
  const select = sql<[unit: number, label: string | null]>(
    db,
    `SELECT unit, label FROM ${verdictsInRun(db)} WHERE judge = ?`,
  );
  return new Map(select.raw().iterate(judge));
}

/** The units on which a judge has a label or has failed. */
export function judgedUnits(db: Db, judge: number): Set<number> {
  const [units] = column<string>(
    db,
    `SELECT json_group_array(unit) FROM ${verdictsInRun(db)} WHERE judge = ?`,
    judge,
  );
  return new Set(parseStored(storedNumbers, units));
}

/** On how many of the run's units a judge was asked, and those on which it failed. */
export function readFailures(db: Db, judge: number): { asked: number; failed: Set<number> } {
  const [{ asked, failed }] = sql<{ asked: number; failed: string }>(
    db,
    `SELECT count(*) AS asked, json_group_array(v.unit) FILTER (WHERE v.label IS NULL) AS failed
     FROM ${verdictsInRun(db)} WHERE v.judge = ?`,
  ).all(judge);
  return { asked, failed: new Set(parseStored(storedNumbers, failed)) };
}
