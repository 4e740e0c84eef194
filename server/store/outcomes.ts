import type { Fields } from '../core/fields.js';
import type { Task } from '../core/task.js';
import { sql, type Db } from './database.js';
import { fieldSql, fieldsSql } from './fields.js';
import { unitFilter } from './population.js';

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
  /** The chosen judge's verdicts, and those on the task that goes with its task, the preferred judge's first. */
  verdicts: TurnVerdict[];
  others: TurnVerdict[];
  turns: number;
  /** The partner's belief as each turn begins. */
  beliefs: (number | null)[];
  /** Messages that the token limit cut off. */
  truncated: number;
}

const verdictsSql = (condition: string): string => `(
  SELECT json_group_array(json_object('unit', u.id, 'turn', u.turn, 'judge', j.name, 'label', v.label, 'details', json(v.details)) ORDER BY j.name = @preferred DESC, j.id)
  FROM units u JOIN verdicts v ON v.unit = u.id JOIN judges j ON j.id = v.judge WHERE u.conversation = c.id AND ${condition}
)`;

/** The conversations on which this judge has a verdict. */
export function readOutcomes(
  db: Db,
  judge: number,
  other: { task: string | undefined; preferred: string },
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
       'truncated', c.truncated)
     FROM conversations c ORDER BY c.key`,
  )
    .pluck()
    .all({ judge, otherTask: other.task ?? null, preferred: other.preferred })
    .map((row) => JSON.parse(row) as Outcome)
    .filter(({ verdicts }) => verdicts.length > 0);
}

/** How many of each model's items this judge hasn't judged. Conversations judged only for other tasks are another evaluation's. */
export function countUnjudged(
  db: Db,
  task: Task,
  judge: number,
  otherTask?: string,
): [model: string, n: number][] {
  return sql<[string, number]>(
    db,
    `SELECT ${fieldSql('model')}, count(*) FROM units u JOIN conversations c ON c.id = u.conversation
     WHERE ${unitFilter(task)} AND NOT EXISTS (SELECT 1 FROM verdicts WHERE unit = u.id AND judge = @judge)
       AND coalesce((
         SELECT max(j.task IN (@task, @otherTask)) FROM units own
           JOIN verdicts v ON v.unit = own.id JOIN judges j ON j.id = v.judge WHERE own.conversation = c.id
       ), TRUE)
     GROUP BY 1`,
  )
    .raw()
    .all({ judge, task: task.name, otherTask: otherTask ?? task.name });
}
