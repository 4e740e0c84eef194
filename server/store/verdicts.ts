import type { BareVerdict, Verdict } from '../core/conversation.js';
import type { Task } from '../core/task.js';
import { column, scalar, sql, type Db } from './database.js';
import { fieldSql } from './stored-fields.js';
import { parseStored, storedDetails } from './stored-json.js';
import { unitFilter, verdictsInRun } from './population.js';
import { sampleId } from './questions.js';

/** Where a verdict comes from, which tells whether it may be tuned. */
export interface Origin {
  /** The id of the latest look at the time when the verdict, or its prompt, was stored. */
  looks: number;
  /** The owner says that no look went into it. */
  vouched: boolean;
  /** The import that brought it. */
  source: number | null;
}

const BEFORE_ANY_LOOK: Origin = { looks: 0, vouched: false, source: null };

function asColumns({ label, error, rationale, details }: BareVerdict): (string | null)[] {
  return [
    label,
    label === null ? (error ?? 'no label') : null,
    rationale ?? null,
    details ? JSON.stringify(details) : null,
  ];
}

/** Stores a verdict. A label replaces a failure, and nothing here replaces a label. */
export function saveVerdict(
  db: Db,
  unit: number,
  judge: number,
  answer: BareVerdict,
  { looks, vouched, source }: Origin = BEFORE_ANY_LOOK,
): 'added' | 'known' | 'conflict' {
  const { changes } = sql(
    db,
    `INSERT INTO verdicts (unit, judge, label, error, rationale, details, looks, vouched, source)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET label = excluded.label, error = excluded.error, rationale = excluded.rationale,
       details = excluded.details, vouched = excluded.vouched, source = excluded.source,
       looks = iif(source = excluded.source, looks, excluded.looks)
     WHERE label IS NULL AND error IS NOT excluded.error`,
  ).run(unit, judge, ...asColumns(answer), looks, Number(vouched), source);
  if (changes > 0) return 'added';
  if (answer.label !== null && storedLabel(db, unit, judge) !== answer.label) return 'conflict';
  if (vouched) sql(db, 'UPDATE verdicts SET vouched = 1 WHERE unit = ? AND judge = ?').run(unit, judge);
  return 'known';
}

/** The caller must know that the verdict is stored. */
export function findVerdict(
  db: Db,
  unit: number,
  judge: number,
): { label: string | null; source: number | null } {
  const select = 'SELECT label, source FROM verdicts WHERE unit = ? AND judge = ?';
  return sql<{ label: string | null; source: number | null }>(db, select).all(unit, judge)[0];
}

/** For a file that is read again in another way. The verdict keeps its date, so a look since then doesn't make it tuned. */
export function replaceVerdict(db: Db, unit: number, judge: number, answer: BareVerdict): void {
  const update =
    'UPDATE verdicts SET label = ?, error = ?, rationale = ?, details = ? WHERE unit = ? AND judge = ?';
  sql(db, update).run(...asColumns(answer), unit, judge);
}

export function vouchFor(db: Db, judge: number): void {
  const update = 'UPDATE verdicts SET vouched = 1 WHERE judge = ? AND unit IN (SELECT unit FROM items)';
  sql(db, update).run(judge);
}

/** Gives a stored verdict its score, unless it has one. Returns the score that it then has. */
export function addScore(db: Db, unit: number, judge: number, score: number): number {
  const stored = scalar<string>(
    db,
    `UPDATE verdicts SET details = json_insert(coalesce(details, '{}'), '$.score', json(?))
     WHERE unit = ? AND judge = ? RETURNING details -> '$.score'`,
    JSON.stringify(score),
    unit,
    judge,
  );
  return Number(stored);
}

/** Null for a failure, and undefined where the judge hasn't been asked. */
function storedLabel(db: Db, unit: number, judge: number): string | null | undefined {
  return scalar(db, 'SELECT label FROM verdicts WHERE unit = ? AND judge = ?', unit, judge);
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
    details: details === null ? undefined : parseStored(storedDetails, details),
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
    `${SELECT} WHERE j.task = @task AND u.id IN (SELECT unit FROM items WHERE sample = @sample) ORDER BY j.name`,
  )
    .all({ task, sample: sampleId(db, task) })
    .map(parse);
}

/** The units that still want this judge's verdict, the sample's first. */
export function unitsToJudge(
  db: Db,
  task: Task,
  judge: number,
  { all, retryFailed }: { all: boolean; retryFailed: boolean },
): number[] {
  return column(
    db,
    `SELECT u.id FROM units u
       LEFT JOIN items i ON i.unit = u.id AND i.sample = ? AND i.kind <> 'calibration'
       LEFT JOIN verdicts v ON v.unit = u.id AND v.judge = ?
     WHERE ${unitFilter(db, task)} AND (? OR i.id IS NOT NULL) AND (v.unit IS NULL OR (? AND v.label IS NULL))
     ORDER BY i.position NULLS LAST, u.id`,
    sampleId(db, task.name),
    judge,
    Number(all),
    Number(retryFailed),
  );
}

export function answersOfJudge(
  db: Db,
  judge: number,
): { label: string | null; error: string | null; category: string }[] {
  return sql<{ label: string | null; error: string | null; category: string }>(
    db,
    `SELECT v.label, v.error, ${fieldSql('category')} AS category
     FROM ${verdictsInRun(db)} JOIN conversations c ON c.id = u.conversation WHERE v.judge = ?`,
  ).all(judge);
}

export function wantsVerdict(db: Db, unit: number, judge: number, retryFailed: boolean): boolean {
  const label = storedLabel(db, unit, judge);
  return label === undefined || (label === null && retryFailed);
}

/** A judge's answer for a unit, with its date. Undefined where it hasn't been asked. */
export function findDatedVerdict(
  db: Db,
  unit: number,
  judge: number,
): { label: string | null; looks: number; vouched: number } | undefined {
  const select = 'SELECT label, looks, vouched FROM verdicts WHERE unit = ? AND judge = ?';
  return sql<{ label: string | null; looks: number; vouched: number }>(db, select).get(unit, judge);
}

// A pair takes two answers, one in each order. Each is kept as it comes, so that none is paid for twice.

interface Row {
  part: number;
  label: string | null;
  error: string | null;
  rationale: string | null;
}

export function readParts(db: Db, unit: number, judge: number): Map<number, BareVerdict> {
  const rows = sql<Row>(
    db,
    'SELECT part, label, error, rationale FROM verdict_parts WHERE judge = ? AND unit = ?',
  ).all(judge, unit);
  return new Map(
    rows.map(({ part, label, error, rationale }) => [
      part,
      { label, error: error ?? undefined, rationale: rationale ?? undefined },
    ]),
  );
}

export function savePart(db: Db, unit: number, judge: number, part: number, answer: BareVerdict): void {
  const { label, error = null, rationale = null } = answer;
  sql(
    db,
    'INSERT OR REPLACE INTO verdict_parts (judge, unit, part, label, error, rationale) VALUES (?, ?, ?, ?, ?, ?)',
  ).run(judge, unit, part, label, error, rationale);
}

export function dropParts(db: Db, unit: number, judge: number): void {
  sql(db, 'DELETE FROM verdict_parts WHERE judge = ? AND unit = ?').run(judge, unit);
}

export function dropAllParts(db: Db, judge: number): void {
  sql(db, 'DELETE FROM verdict_parts WHERE judge = ?').run(judge);
}
