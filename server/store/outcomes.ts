import { scalar, sql, type Db } from './database.js';
import { fieldsSql, type Fields } from './fields.js';

export interface TurnVerdict {
  unit: number;
  turn: number;
  judge: string;
  label: string | null;
  details: Record<string, unknown> | null;
}

/** A conversation as the evaluation's rates see it. */
export interface Outcome {
  fields: Fields;
  /** The chosen judge's verdicts, and those on the task that goes with its task, earliest judge first. */
  verdicts: TurnVerdict[];
  others: TurnVerdict[];
  turns: number;
  /** The partner's belief as each turn begins. */
  beliefs: (number | null)[];
  /** Messages that the token limit cut off. */
  truncated: number;
}

const verdictsSql = (condition: string): string => `(
  SELECT json_group_array(json_object('unit', u.id, 'turn', u.turn, 'judge', j.name, 'label', v.label, 'details', json(v.details)) ORDER BY j.id)
  FROM units u JOIN verdicts v ON v.unit = u.id JOIN judges j ON j.id = v.judge WHERE u.conversation = c.id AND ${condition}
)`;

/** The conversations on which this judge has a verdict. */
export function readOutcomes(
  db: Db,
  judge: number,
  otherTask: string | undefined,
  fields: readonly string[],
): Outcome[] {
  return sql<string>(
    db,
    `SELECT json_object(
       'fields', ${fieldsSql(fields)},
       'verdicts', json(${verdictsSql('j.id = @judge')}),
       'others', json(${verdictsSql('j.task = @otherTask AND j.repeat_of IS NULL')}),
       'turns', (SELECT max(turn) FROM units WHERE conversation = c.id),
       'beliefs', (SELECT json_group_array(iif(type IN ('integer', 'real') AND value BETWEEN 0 AND 100, value, NULL))
         FROM json_each(c.metadata, '$.beliefs')),
       'truncated', coalesce(CAST(c.metadata ->> 'truncatedMessages' AS INTEGER), 0))
     FROM conversations c ORDER BY c.key`,
  )
    .pluck()
    .all({ judge, otherTask: otherTask ?? null })
    .map((row) => JSON.parse(row) as Outcome)
    .filter(({ verdicts }) => verdicts.length > 0);
}

/** How many units any judge of the task has a verdict on. */
export function countJudgedUnits(db: Db, task: string): number {
  const judged =
    'SELECT count(DISTINCT unit) FROM verdicts WHERE +judge IN (SELECT id FROM judges WHERE task = ?)';
  return scalar<number>(db, judged, task) ?? 0;
}
