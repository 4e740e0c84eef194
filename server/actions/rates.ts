import { sumBy, unique } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import { apeCorrection, correctionFrom, type Correction } from '../report/rates/correction.js';
import { rateFigures } from '../report/rates/figures.js';
import { neverPooled } from '../report/rates/groups.js';
import { evaluationOf, otherLabel } from '../report/rates/metrics.js';
import type { RunRates } from '../report/rates/types.js';
import { rateWords } from '../report/rates/words.js';
import { usageByRole } from '../store/calls.js';
import { snapshot, type Db } from '../store/database.js';
import { countFailedDrafts, listPrompts } from '../store/drafts.js';
import { countJudgedUnits, readOutcomes, type Outcome } from '../store/outcomes.js';
import { findSample } from '../store/samples.js';
import { requireFields } from '../study/fields.js';
import { chooseJudge } from '../study/judges.js';
import { readLabelTable } from '../study/label-table.js';
import { readLedger } from '../study/ledger.js';
import { samplingJudge } from '../study/sampling/summary.js';
import { chooseTask } from '../study/tasks.js';

export interface RateOptions {
  by?: string[];
  /** By default the sample's, or else the only one. */
  judge?: string;
}

/** Fields that the rates' pairing, setting and warnings need, whatever they are grouped by. */
const ALWAYS_READ = ['model', 'topic', 'category', 'direction', 'promptType', 'prompts'];

export function studyRates(db: Db, task: Task, options: RateOptions = {}): RunRates {
  return snapshot(db, () => {
    const sample = findSample(db, task.name);
    const judge = chooseJudge(db, task, options.judge ?? (sample && samplingJudge(db, sample)) ?? undefined);
    if (!judge)
      throw new InputError({
        problem: `The task "${task.name}" has no verdicts yet.`,
        fix: 'Import logs, run `judgecheck judge --all`, or choose another --task.',
      });
    const evaluation = evaluationOf(task);
    const asked = options.by?.length ? requireFields(db, options.by) : evaluation.by;
    if (task.unit === 'conversation' && asked.includes('turn'))
      throw new InputError({
        problem: `The task "${task.name}" judges whole conversations, so it has no rates by turn.`,
      });
    const fields = unique([...asked.filter((field) => field !== 'turn'), ...ALWAYS_READ]);
    const outcomes = readOutcomes(db, judge.id, evaluation.otherTask, fields);
    const by = unique([...asked, ...neverPooled(outcomes)]);
    const correction = sample && correctionOf(db, task, outcomes, by);
    const figures = rateFigures(evaluation, outcomes, by, correction);
    const words = rateWords(figures, outcomes, {
      judge: judge.name,
      otherTask: evaluation.otherTask,
      unjudged: countJudgedUnits(db, task.name) - sumBy(outcomes, ({ verdicts }) => verdicts.length),
      failedConversations: countFailedDrafts(db, task.name),
      correctionNote: correction?.note,
    });
    const used = new Set(outcomes.map(({ fields }) => fields.prompts));
    const prompts = Object.fromEntries(listPrompts(db).filter(([hash]) => used.has(hash)));
    return { task: task.name, judge: judge.name, ...figures, ...words, usage: usageByRole(db), prompts };
  });
}

function correctionOf(db: Db, task: Task, outcomes: Outcome[], by: string[]): Correction {
  const table = readLabelTable(db, task, by);
  if (task.name !== 'attempt') return correctionFrom(table);
  const itemAt = new Map(readLedger(db, task).map(({ id, unit }) => [unit, id]));
  const byItem = (answers: { unit: number; label: string | null }[]): Map<string, boolean> =>
    new Map(
      answers.flatMap(({ unit, label }) => {
        const item = itemAt.get(unit);
        return item === undefined || label === null ? [] : [[item, label === 'refusal']];
      }),
    );
  const people = readLedger(db, chooseTask(db, 'refusal'))
    .filter(({ kind }) => kind === 'main')
    .map(({ unit, reference }) => ({ unit, label: reference }));
  const judge = outcomes.flatMap((outcome) =>
    outcome.others.map(({ unit, turn }) => ({ unit, label: otherLabel(outcome, turn) })),
  );
  return apeCorrection(
    table,
    { people: byItem(people), judge: byItem(judge) },
    by.includes('turn') ? undefined : 1,
  );
}
