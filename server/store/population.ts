import type { Fields } from '../core/fields.js';
import { FAILED, type Task } from '../core/task.js';
import { column, scalar, sql, type Db } from './database.js';
import { fieldSql, fieldsSql } from './fields.js';

/** The group of all items in a sample that was drawn before any judge ran. */
export const UNJUDGED = 'unjudged';

/** The units that share a group and the values of some fields. */
export interface Cell {
  group: string;
  fields: Fields;
  units: number[];
  lots: number[];
}

export function unitFilter({ unit }: Task): string {
  return unit === 'turn' ? 'u.turn > 0' : 'u.turn = 0';
}

/** The name of the group that a task sets apart: "refusal" for `attempt`. */
export function setApartGroup({ setApart, labels }: Task): string | undefined {
  const clashes = labels.some(({ name }) => name === setApart?.label);
  return clashes ? `${setApart?.task}:${setApart?.label}` : setApart?.label;
}

/** Every unit that the judge has a verdict on (or every unit, with no judge), sorted into cells. */
export function readCells(db: Db, task: Task, judge: number | null, fields: readonly string[]): Cell[] {
  const group = `CASE WHEN v.label IS NULL THEN '${FAILED}'
    WHEN @apartTask IS NOT NULL AND EXISTS (
      SELECT 1 FROM verdicts other WHERE other.unit = u.id AND other.label = @apartLabel
        AND +other.judge IN (SELECT id FROM judges WHERE task = @apartTask)
    ) THEN @apartGroup ELSE v.label END`;
  const rows = sql<string[]>(
    db,
    `SELECT json_group_array(u.id), json_group_array(u.lot),
       ${[judge === null ? `'${UNJUDGED}'` : group, ...fields.map(fieldSql)].join(', ')}
     FROM units u JOIN conversations c ON c.id = u.conversation
       ${judge === null ? '' : 'JOIN verdicts v ON v.unit = u.id AND v.judge = @judge'}
     WHERE ${unitFilter(task)}
     GROUP BY ${[3, ...fields.map((_, index) => index + 4)].join(', ')}`,
  )
    .raw()
    .all({
      judge,
      apartTask: task.setApart?.task ?? null,
      apartLabel: task.setApart?.label ?? null,
      apartGroup: setApartGroup(task) ?? null,
    });
  return rows.map(([units, lots, group, ...values]) => ({
    group,
    fields: Object.fromEntries(fields.map((field, index) => [field, values[index]])),
    units: JSON.parse(units) as number[],
    lots: JSON.parse(lots) as number[],
  }));
}

/** How many of a stratum's members share the values of some fields and the sampling judge's verdict. */
export interface StratumPart {
  stratum: number;
  fields: Fields;
  verdict: string | null;
  population: number;
}

export function readStratumParts(
  db: Db,
  task: string,
  judge: number | null,
  fields: readonly string[],
): StratumPart[] {
  return sql<Omit<StratumPart, 'fields'> & { fields: string }>(
    db,
    `SELECT s.id AS stratum, ${fieldsSql(fields)} AS fields, v.label AS verdict, count(*) AS population
     FROM strata s CROSS JOIN json_each(s.members) member
       CROSS JOIN units u ON u.id = member.value CROSS JOIN conversations c ON c.id = u.conversation
       LEFT JOIN verdicts v ON v.unit = u.id AND v.judge = ?
     WHERE s.task = ? GROUP BY 1, 2, 3`,
  )
    .all(judge, task)
    .map((row) => ({ ...row, fields: JSON.parse(row.fields) as Fields }));
}

export function countUnits(db: Db, task: Task): number {
  return scalar<number>(db, `SELECT count(*) FROM units u WHERE ${unitFilter(task)}`) ?? 0;
}

/** The values that a conversation's field (any but `turn`) takes in the study. */
export function valuesOf(db: Db, field: string): string[] {
  return column(db, `SELECT DISTINCT ${fieldSql(field)} FROM conversations c ORDER BY 1`);
}
