import type { Verdict } from '../core/conversation.js';
import { sql, type Db } from './database.js';

export interface Judge {
  id: number;
  name: string;
}

export type Answer = Pick<Verdict, 'label' | 'error' | 'rationale' | 'details'>;

export function listJudges(db: Db, task: string): Judge[] {
  return sql<Judge>(db, 'SELECT id, name FROM judges WHERE task = ? ORDER BY name').all(task);
}

export function ensureJudge(db: Db, task: string, name: string): number {
  const found = sql<Judge>(db, 'SELECT id FROM judges WHERE task = ? AND name = ?').get(task, name);
  return (
    found?.id ??
    Number(sql(db, 'INSERT INTO judges (task, name) VALUES (?, ?)').run(task, name).lastInsertRowid)
  );
}

/** Stores a verdict. A label replaces a failure; nothing replaces a label. */
export function saveVerdict(
  db: Db,
  unit: number,
  judge: number,
  answer: Answer,
): 'added' | 'known' | 'conflict' {
  const { label, error, rationale, details } = answer;
  const { changes } = sql(
    db,
    `INSERT INTO verdicts (unit, judge, label, error, rationale, details) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET label = excluded.label, error = excluded.error,
       rationale = excluded.rationale, details = excluded.details
     WHERE label IS NULL AND error IS NOT excluded.error`,
  ).run(
    unit,
    judge,
    label,
    label === null ? (error ?? 'no label') : null,
    rationale ?? null,
    details ? JSON.stringify(details) : null,
  );
  if (changes > 0) return 'added';
  const stored = sql<Answer>(db, 'SELECT label FROM verdicts WHERE unit = ? AND judge = ?').get(unit, judge);
  return label === null || stored?.label === label ? 'known' : 'conflict';
}

interface Row extends Pick<Verdict, 'task' | 'judge' | 'turn' | 'label'> {
  unit: number;
  error: string | null;
  rationale: string | null;
  details: string | null;
}

const SELECT = `
  SELECT v.unit, j.task, j.name AS judge, u.turn, v.label, v.error, v.rationale, v.details
  FROM units u JOIN verdicts v ON v.unit = u.id JOIN judges j ON j.id = v.judge`;

function parse({ error, rationale, details, ...rest }: Row): Verdict & { unit: number } {
  return {
    ...rest,
    error: error ?? undefined,
    rationale: rationale ?? undefined,
    details: details === null ? undefined : (JSON.parse(details) as Record<string, unknown>),
  };
}

export function verdictsOfConversation(db: Db, conversation: number): Verdict[] {
  return sql<Row>(db, `${SELECT} WHERE u.conversation = ? ORDER BY u.turn, j.task, j.name`)
    .all(conversation)
    .map(parse);
}

/** Every judge's verdicts on a task's items. */
export function verdictsOfItems(db: Db, task: string): (Verdict & { unit: number })[] {
  return sql<Row>(
    db,
    `${SELECT} WHERE j.task = @task AND u.id IN (SELECT unit FROM items WHERE task = @task) ORDER BY j.name`,
  )
    .all({ task })
    .map(parse);
}
