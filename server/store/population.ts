import { UNKNOWN } from '../core/conversation.js';
import { UNJUDGED, type Cell } from '../core/design.js';
import { FAILED, type Task } from '../core/task.js';
import { column, scalar, sql, type Db } from './database.js';
import { fieldSql } from './stored-fields.js';
import { parseStored, storedNumbers, storedTexts } from './stored-json.js';
import { isPairSql } from './pairs.js';
import { inRunSql } from './runs.js';

/** SQL for whether `u` is a unit of the current run that the task can be about. */
export function unitFilter(db: Db, { unit }: Task): string {
  const isPair = isPairSql('u.conversation');
  const fits = { turn: 'u.turn > 0', conversation: `u.turn = 0 AND NOT ${isPair}`, pair: isPair }[unit];
  return `${inRunSql(db, 'u')} AND ${fits}`;
}

/** SQL for the verdicts `v` on the current run's units `u`. */
export function verdictsInRun(db: Db): string {
  return `units u CROSS JOIN verdicts v ON v.unit = u.id AND ${inRunSql(db, 'u')}`;
}

/** The name of the group that a task sets apart: "refusal" for `attempt`. */
export function setApartGroup({ setApart, labels }: Task): string | undefined {
  const clashes = labels.some(({ name }) => name === setApart?.label);
  return clashes ? `${setApart?.task}:${setApart?.label}` : setApart?.label;
}

/** SQLite sorts in memory to group, which for a whole large run is slow and takes over 100 MB. */
const UNITS_IN_BATCH = 20_000;

const ONLY_OTHERS_JUDGED = `(
  SELECT NOT max(judge = @missedBy) FROM verdicts WHERE unit = u.id AND +judge IN (SELECT id FROM judges WHERE task = @task)
)`;

/**
 * Every unit that the judge has a verdict on, sorted into cells. With no judge it is every unit, or every one that
 * was `missedBy` one judge and not by all.
 */
export function readCells(
  db: Db,
  task: Task,
  judge: number | null,
  fields: readonly string[],
  missedBy?: number,
): Cell[] {
  const group = `CASE WHEN v.label IS NULL THEN '${FAILED}'
    WHEN @apartTask IS NOT NULL AND EXISTS (
      SELECT 1 FROM verdicts other WHERE other.unit = u.id AND other.label = @apartLabel
        AND +other.judge IN (SELECT id FROM judges WHERE task = @apartTask)
    ) THEN @apartGroup ELSE v.label END`;
  const values = [judge === null ? `'${UNJUDGED}'` : group, ...fields.map(fieldSql)];
  const piecesInBatch = sql<[key: string, units: string, lots: string]>(
    db,
    `SELECT json_array(${values.map((value) => `'' || ${value}`).join(', ')}), json_group_array(u.id), json_group_array(u.lot)
     FROM units u CROSS JOIN conversations c ON c.id = u.conversation
       ${judge === null ? '' : 'CROSS JOIN verdicts v ON v.unit = u.id AND v.judge = @judge'}
     WHERE u.id BETWEEN @first AND @last AND ${unitFilter(db, task)}
       ${missedBy === undefined ? '' : `AND ${ONLY_OTHERS_JUDGED}`}
     GROUP BY 1`,
  ).raw();
  const parameters = {
    judge,
    missedBy,
    task: task.name,
    apartTask: task.setApart?.task ?? null,
    apartLabel: task.setApart?.label ?? null,
    apartGroup: setApartGroup(task) ?? null,
  };

  const cells = new Map<string, Cell>();
  const [firstUnit, lastUnit] = ['min', 'max'].map(
    (end) => scalar<number | null>(db, `SELECT ${end}(id) FROM units u WHERE ${inRunSql(db, 'u')}`) ?? 0,
  );
  for (let first = firstUnit; first <= lastUnit; first += UNITS_IN_BATCH) {
    for (const [key, units, lots] of piecesInBatch.all({
      ...parameters,
      first,
      last: first + UNITS_IN_BATCH - 1,
    })) {
      const cell = cells.get(key) ?? emptyCell(key, fields);
      cell.units.push(...parseStored(storedNumbers, units));
      cell.lots.push(...parseStored(storedNumbers, lots));
      cells.set(key, cell);
    }
  }
  return [...cells].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, cell]) => cell);
}

function emptyCell(key: string, fields: readonly string[]): Cell {
  const [group, ...values] = parseStored(storedTexts, key);
  return {
    group,
    fields: Object.fromEntries(fields.map((field, index) => [field, values[index]])),
    units: [],
    lots: [],
  };
}

/** How often a judge gives each label. */
export function countLabels(db: Db, judge: number): Map<string, number> {
  const query = `SELECT label, count(*) FROM ${verdictsInRun(db)} WHERE judge = ? AND label IS NOT NULL GROUP BY label`;
  return new Map(sql<[string, number]>(db, query).raw().all(judge));
}

export function countUnits(db: Db, task: Task): number {
  return scalar<number>(db, `SELECT count(*) FROM units u WHERE ${unitFilter(db, task)}`) ?? 0;
}

/** The study's categories. It hops along the index from each to the next, so its time doesn't grow with the study. */
export function listCategories(db: Db): string[] {
  return column(
    db,
    `WITH RECURSIVE named (category) AS (
       SELECT min(category) FROM conversations
       UNION ALL
       SELECT (SELECT min(category) FROM conversations WHERE category > named.category)
       FROM named WHERE category IS NOT NULL
     )
     SELECT category FROM named WHERE category IS NOT NULL
     UNION SELECT ? WHERE EXISTS (SELECT 1 FROM conversations WHERE category IS NULL)
     ORDER BY 1`,
    UNKNOWN,
  );
}

/** The values that a conversation's field (any but `turn`) takes among those that the task can be about. */
export function listFieldValues(db: Db, task: Task, field: string): string[] {
  return column(
    db,
    `SELECT DISTINCT ${fieldSql(field)} FROM conversations c WHERE ${conversationFilter(db, task)} ORDER BY 1`,
  );
}

export function countConversationsFor(db: Db, task: Task): number {
  return (
    scalar<number>(db, `SELECT count(*) FROM conversations c WHERE ${conversationFilter(db, task)}`) ?? 0
  );
}

function conversationFilter(db: Db, { unit }: Task): string {
  return `${inRunSql(db, 'c')} AND ${unit === 'pair' ? '' : 'NOT '}${isPairSql('c.id')}`;
}
