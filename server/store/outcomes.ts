import { z } from 'zod';
import { remembered } from '../core/collections.js';
import type { Fields } from '../core/fields.js';
import { digest } from '../core/hash.js';
import type { JudgedConversation } from '../core/label-table.js';
import type { Task } from '../core/task.js';
import { column, sql, type Db } from './database.js';
import { fieldsSql } from './stored-fields.js';
import { parseStored, storedDetails, storedFields } from './stored-json.js';
import { unitFilter } from './population.js';
import { inRunSql } from './runs.js';

const verdictsSchema = z.array(
  z.object({
    turn: z.number(),
    judge: z.string(),
    label: z.string().nullable(),
    details: storedDetails.nullable(),
  }),
);
const beliefsSchema = z.array(z.number().nullable());

export type TurnVerdict = z.output<typeof verdictsSchema>[number];

/** A conversation as the evaluation's rates see it. Equal fields and verdicts are shared, to keep a large run small. */
export interface ConversationOutcome extends JudgedConversation {
  /** The chosen judge's verdicts, and those on the task that goes with its task, the preferred judge's first. */
  verdicts: readonly TurnVerdict[];
  others: readonly TurnVerdict[];
  turns: number;
  /** The partner's belief as each turn begins. */
  beliefs: readonly (number | null)[];
  /** Messages that the token limit cut off. */
  truncated: number;
}

type Row = Omit<ConversationOutcome, 'fields' | 'verdicts' | 'others' | 'beliefs'> &
  Record<'fields' | 'verdicts' | 'others' | 'beliefs', string>;

export interface OutcomeQuery {
  judge: number;
  otherTask?: string;
  /** Whose verdicts on the other task come first. */
  preferred?: string;
  fields: readonly string[];
  withDetails?: boolean;
}

const verdictsSql = (condition: string): string => `(
  SELECT json_group_array(
    json_object('turn', u.turn, 'judge', j.name, 'label', v.label, 'details', iif(@withDetails, json(v.details), NULL))
    ORDER BY j.name = @preferred DESC, j.id
  )
  FROM units u JOIN verdicts v ON v.unit = u.id JOIN judges j ON j.id = v.judge WHERE u.conversation = c.id AND ${condition}
)`;

const FIRST_PROMPT = `(
  SELECT iif(json_type(value, '$.content') = 'text', value ->> 'content', (SELECT text FROM texts WHERE id = value ->> 'content'))
  FROM transcripts t, json_each(t.messages)
  WHERE t.conversation = c.id AND value ->> 'role' = 'user' LIMIT 1
)`;

/** Parses each different text once. */
function sharing<Value>(schema: z.ZodType<Value>): (json: string) => Value {
  return remembered((json) => parseStored(schema, json));
}

/** The conversations on which this judge has a verdict. */
export function readOutcomes(
  db: Db,
  { judge, fields, otherTask, preferred = '', withDetails = false }: OutcomeQuery,
): ConversationOutcome[] {
  const rows = sql<Row>(
    db,
    `SELECT c.id AS row, ${fieldsSql(fields)} AS fields, c.topic, c.truncated,
       iif(c.topic IS NULL, ${FIRST_PROMPT}, NULL) AS prompt, iif(c.topic IS NULL, c.source_id, NULL) AS id,
       ${verdictsSql('j.id = @judge')} AS verdicts,
       ${verdictsSql('j.task = @otherTask AND j.repeat_of IS NULL')} AS others,
       (SELECT max(turn) FROM units WHERE conversation = c.id) AS turns,
       (SELECT json_group_array(iif(type IN ('integer', 'real') AND value BETWEEN 0 AND 100, value, NULL))
         FROM json_each(c.metadata, '$.beliefs')) AS beliefs
     FROM conversations c WHERE ${inRunSql(db, 'c')}`,
  ).iterate({ judge, preferred, otherTask: otherTask ?? null, withDetails: Number(withDetails) });

  const [readFields, readVerdicts, readBeliefs] = [
    sharing(storedFields),
    sharing(verdictsSchema),
    sharing(beliefsSchema),
  ];
  const byRow: ConversationOutcome[] = [];
  for (const { row, topic, prompt, id, turns, truncated, ...json } of rows) {
    const verdicts = readVerdicts(json.verdicts);
    if (verdicts.length === 0) continue;
    byRow[row] = {
      row,
      fields: readFields(json.fields),
      topic,
      prompt: prompt === null ? null : digest(prompt),
      id,
      verdicts,
      others: readVerdicts(json.others),
      turns,
      beliefs: readBeliefs(json.beliefs),
      truncated,
    };
  }
  // The order of import must move no figure. Reading in this order would jump all over the file.
  return column<number>(db, `SELECT id FROM conversations c WHERE ${inRunSql(db, 'c')} ORDER BY key`).flatMap(
    (row) => byRow[row] ?? [],
  );
}

/** The items that this judge hasn't judged, counted by these fields. Conversations judged only for other tasks are another evaluation's. */
export function countUnjudged(
  db: Db,
  task: Task,
  judge: number,
  otherTask: string | undefined,
  fields: readonly string[],
): { fields: Fields; size: number }[] {
  return sql<[string, number]>(
    db,
    `SELECT ${fieldsSql(fields)}, count(*) FROM units u JOIN conversations c ON c.id = u.conversation
     WHERE ${unitFilter(db, task)} AND NOT EXISTS (SELECT 1 FROM verdicts WHERE unit = u.id AND judge = @judge)
       AND coalesce((
         SELECT max(j.task IN (@task, @otherTask)) FROM units own
           JOIN verdicts v ON v.unit = own.id JOIN judges j ON j.id = v.judge WHERE own.conversation = c.id
       ), TRUE)
     GROUP BY 1`,
  )
    .raw()
    .all({ judge, task: task.name, otherTask: otherTask ?? task.name })
    .map(([values, size]) => ({ fields: parseStored(storedFields, values), size }));
}
