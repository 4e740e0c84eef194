import { column, scalar, sql, writeIfWritable, type Db } from './database.js';
import { parseStored, storedTexts } from './stored-json.js';
import { firstQuestion, furtherQuestions, insertQuestion, sampleId } from './questions.js';
import { currentRun, inRun } from './runs.js';

export interface Sample {
  task: string;
  /** The judge whose verdicts defined the strata. */
  judge: number | null;
  /** Where its scores are cut into bins, once and for all. Null where each verdict is a group of its own. */
  cuts: string[] | null;
  seed: string;
  fields: string[];
  raters: number;
  /** An item gets a further label if its first two disagree. */
  thirdOnDisagreement: boolean;
  calibrating: boolean;
  round: number;
  /** The share of items that is kept from item-level views, if any. */
  holdout: number | null;
  /** `serve` drew it unasked, and nobody has had any of its items. */
  provisional: boolean;
}

type Row = Omit<Sample, 'fields' | 'cuts' | 'calibrating' | 'thirdOnDisagreement' | 'provisional'> & {
  provisional: number;
  fields: string;
  cuts: string | null;
  calibrating: number;
  thirdOnDisagreement: number;
};

/** The current run's sample that a task is asked on. Its `task` and `judge` are those of its first question. */
export function findSample(db: Db, task: string): Sample | undefined {
  const row = sql<Row>(
    db,
    `SELECT task, judge, cuts, seed, fields, raters, third_on_disagreement AS thirdOnDisagreement, calibrating, round, holdout,
       CASE WHEN provisional THEN NOT EXISTS (SELECT 1 FROM assignments WHERE sample = samples.id) ELSE 0 END AS provisional
     FROM samples JOIN calibrations USING (task) WHERE id = ?`,
  ).get(sampleId(db, task));
  return (
    row && {
      ...row,
      fields: parseStored(storedTexts, row.fields),
      cuts: row.cuts === null ? null : parseStored(storedTexts, row.cuts),
      calibrating: row.calibrating === 1,
      thirdOnDisagreement: row.thirdOnDisagreement === 1,
      provisional: row.provisional === 1,
    }
  );
}

export function latestSampledRun(db: Db, task: string): number | undefined {
  return (
    scalar<number | null>(db, 'SELECT max(run) FROM samples WHERE task = ?', firstQuestion(db, task)) ??
    undefined
  );
}

/** The task's sample in the latest run that has one. */
export function latestSample(db: Db, task: string): Sample | undefined {
  const run = latestSampledRun(db, task);
  return run === undefined ? undefined : inRun(db, run, () => findSample(db, task));
}

/** In any run. */
export function sampledTasks(db: Db): string[] {
  return column(db, 'SELECT DISTINCT task FROM samples ORDER BY task');
}

/** A run's new sample asks the questions of the one before it. */
export function saveSample(db: Db, sample: Sample): void {
  const { task, calibrating, round } = sample;
  const isNew = sampleId(db, task) === null;
  const inherited = furtherQuestions(db, task);
  sql(
    db,
    `INSERT INTO samples (run, task, judge, cuts, seed, fields, raters, third_on_disagreement, holdout, provisional)
     VALUES (@run, @task, @judge, @cuts, @seed, @fields, @raters, @thirdOnDisagreement, @holdout, @provisional)
     ON CONFLICT DO UPDATE SET judge = @judge, cuts = @cuts, seed = @seed, fields = @fields, raters = @raters,
       third_on_disagreement = @thirdOnDisagreement, holdout = @holdout, provisional = @provisional`,
  ).run({
    ...sample,
    run: currentRun(db),
    fields: JSON.stringify(sample.fields),
    cuts: sample.cuts && JSON.stringify(sample.cuts),
    thirdOnDisagreement: Number(sample.thirdOnDisagreement),
    provisional: Number(sample.provisional),
  });
  sql(db, 'INSERT OR REPLACE INTO calibrations VALUES (?, ?, ?)').run(task, Number(calibrating), round);
  if (!isNew) return;
  const id = sampleId(db, task);
  insertQuestion(db, id, task, 0);
  for (const question of inherited) insertQuestion(db, id, question.task.name, 0);
}

/** Call it before showing a provisional sample's items. Its draw can then no longer be replaced. */
export function confirmSample(db: Db, task: string): void {
  if (!findSample(db, task)?.provisional) return;
  writeIfWritable(db, () =>
    sql(db, 'UPDATE samples SET provisional = 0 WHERE id = ?').run(sampleId(db, task)),
  );
}

/** Takes back a provisional sample's draw. Another must follow in the same transaction. */
export function clearDraws(db: Db, task: string): void {
  const sample = sampleId(db, task);
  sql(db, 'DELETE FROM tuning_items WHERE item IN (SELECT id FROM items WHERE sample = ?)').run(sample);
  sql(db, `DELETE FROM items WHERE sample = ? AND kind <> 'calibration'`).run(sample);
  for (const table of ['strata', 'draws']) sql(db, `DELETE FROM ${table} WHERE sample = ?`).run(sample);
}

/** Changes whenever a plan for more items could go stale. */
export function sampleRevision(db: Db, task: string): string | undefined {
  return scalar(
    db,
    `SELECT json_array(judge, seed, fields, raters, third_on_disagreement, calibrating, round, holdout, provisional,
       (SELECT count(*) FROM draws WHERE sample = s.id),
       (SELECT count(*) FROM items WHERE sample = s.id),
       (SELECT count(*) FROM questions WHERE sample = s.id),
       (SELECT count(*) FROM looks WHERE sample = s.id),
       EXISTS (
         SELECT 1 FROM calibration_attempts attempt JOIN annotators a ON a.id = attempt.annotator
         WHERE a.task = s.task AND attempt.round = calibrations.round
       ))
     FROM samples s JOIN calibrations USING (task) WHERE s.id = ?`,
    sampleId(db, task),
  );
}
