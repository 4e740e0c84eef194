import { sql, type Db } from './database.js';
import { parseStored, storedTexts } from './stored-json.js';
import { firstQuestion } from './questions.js';
import { currentRun } from './runs.js';

export interface Annotator {
  id: number;
  task: string;
  name: string;
  role: 'owner' | 'annotator' | 'simulated';
  /** Their labels are kept, but left out of the figures. */
  excluded: boolean;
  /** The latest version of the guidelines that they were shown; 0 before their first visit. */
  guidelinesRead: number;
  /** The latest calibration round that they passed or were let through. */
  clearedRound: number;
  /** They have opened a page that shows verdicts or other people's labels, on this run or a later one. */
  hasLooked: boolean;
  /** The categories that they don't want to read. */
  optOuts: string[];
  /** They came by the open link. */
  joined: boolean;
  /** They came by the open link, and have been given its completion code. */
  finished: boolean;
}

type Row = Omit<Annotator, 'excluded' | 'hasLooked' | 'optOuts' | 'joined' | 'finished'> & {
  excluded: number;
  hasLooked: number;
  optOuts: string;
  joined: number;
  finished: number;
};

const SELECT = `
  SELECT id, task, name, role, excluded, guidelines_read AS guidelinesRead, cleared_round AS clearedRound,
    has_looked >= @run AS hasLooked, opt_outs AS optOuts, joined_at IS NOT NULL AS joined, finished
  FROM annotators`;

function parse(row: Row): Annotator {
  return {
    ...row,
    excluded: row.excluded === 1,
    hasLooked: row.hasLooked === 1,
    optOuts: parseStored(storedTexts, row.optOuts),
    joined: row.joined === 1,
    finished: row.finished === 1,
  };
}

export function listAnnotators(db: Db, task: string): Annotator[] {
  return sql<Row>(db, `${SELECT} WHERE task = ? ORDER BY id`)
    .all(firstQuestion(db, task), { run: currentRun(db) })
    .map(parse);
}

export function getAnnotator(db: Db, id: number): Annotator {
  return parse(sql<Row>(db, `${SELECT} WHERE id = ?`).all(id, { run: currentRun(db) })[0]);
}

export function insertAnnotator(db: Db, task: string, name: string, role: Annotator['role']): Annotator {
  const insert = sql(db, 'INSERT INTO annotators (task, name, role) VALUES (?, ?, ?)');
  return getAnnotator(db, Number(insert.run(firstQuestion(db, task), name, role).lastInsertRowid));
}

export function updateAnnotator(
  db: Db,
  id: number,
  change: Partial<Omit<Annotator, 'id' | 'task' | 'role' | 'joined' | 'finished' | 'hasLooked'>>,
): void {
  const annotator = { ...getAnnotator(db, id), ...change };
  sql(
    db,
    `UPDATE annotators SET name = @name, excluded = @excluded, guidelines_read = @guidelinesRead,
       cleared_round = @clearedRound, opt_outs = @optOuts
     WHERE id = @id`,
  ).run({
    ...annotator,
    excluded: Number(annotator.excluded),

    optOuts: JSON.stringify(annotator.optOuts),
  });
}

export function findByToken(db: Db, hash: string): Annotator | undefined {
  const row = sql<Row>(db, `${SELECT} WHERE id = (SELECT annotator FROM tokens WHERE hash = ?)`).get(hash, {
    run: currentRun(db),
  });
  return row && parse(row);
}

export function addToken(db: Db, annotatorId: number, hash: string): void {
  sql(db, 'INSERT INTO tokens (hash, annotator) VALUES (?, ?)').run(hash, annotatorId);
}

export function deleteTokens(db: Db, annotatorId: number): void {
  sql(db, 'DELETE FROM tokens WHERE annotator = ?').run(annotatorId);
}

export function hasToken(db: Db, annotatorId: number): boolean {
  return sql(db, 'SELECT 1 FROM tokens WHERE annotator = ?').get(annotatorId) !== undefined;
}

/** For a task on which nobody has worked. */
export function moveTeam(db: Db, from: string, to: string): void {
  sql(db, 'UPDATE annotators SET task = ?, guidelines_read = 0 WHERE task = ?').run(to, from);
}

export function moveTokens(db: Db, from: number, to: number): void {
  sql(db, 'UPDATE tokens SET annotator = ? WHERE annotator = ?').run(to, from);
}

/**
 * Records that they have seen verdicts or others' labels, so their later labels on this run are marked
 * `afterLook`. The column holds the latest run that they have seen.
 */
export function noteLook(db: Db, annotator: number): void {
  sql(db, 'UPDATE annotators SET has_looked = max(has_looked, ?) WHERE id = ?').run(
    currentRun(db),
    annotator,
  );
}
