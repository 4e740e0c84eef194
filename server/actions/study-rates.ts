import { unique } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { REPLY_LENGTH } from '../core/fields.js';
import type { Task } from '../core/task.js';
import { UNITS } from '../core/units.js';
import type { Evaluation, HeadlineLabels } from '../evaluations/evaluation.js';
import { evaluationFor } from '../evaluations/evaluations.js';
import { otherLabel } from '../evaluations/metrics.js';
import { runFacts } from '../evaluations/rates/circumstances.js';
import { correctionsFrom, type Corrections } from '../evaluations/rates/correction.js';
import { rateFigures } from '../evaluations/rates/figures.js';
import { neverPooled } from '../evaluations/rates/groups.js';
import type { RunRates } from '../evaluations/rates/rate-types.js';
import { SETTINGS } from '../evaluations/recorded-settings.js';
import { rateWords } from '../report/rate-notes.js';
import { usageByRole } from '../store/calls.js';
import { groupingKeys } from '../store/conversations.js';
import { snapshot, type Db } from '../store/database.js';
import { countDrafts, listPrompts } from '../store/drafts.js';
import { BUILT_IN_FIELDS } from '../store/stored-fields.js';
import { listItems, type DescribedItem } from '../store/items.js';
import { countUnjudged, readOutcomes, type ConversationOutcome } from '../store/outcomes.js';
import { findSample } from '../store/samples.js';
import { unfinishedImports } from '../store/sources.js';
import { requireFields } from '../study/field-choices.js';
import { chooseJudge, requireJudge } from '../study/judge-choice.js';
import { blindEntry, readLedger } from '../study/ledger.js';
import { readLabelTable } from '../study/read-table.js';
import { mainJudge } from '../study/sampling/stored-sample.js';
import { chooseTask } from '../study/tasks.js';

export interface RateOptions {
  by?: string[];
  /** By default the sample's, or else the only one. */
  judge?: string;
  /** Whose refusal or complicity verdicts come first. By default those of the judge with the same name. */
  checkJudge?: string;
}

/** Fields that the rates' pairing, setting and warnings need, whatever they are grouped by. */
const ALWAYS_READ = ['model', 'partner', 'category', ...Object.keys(SETTINGS)];

export function studyRates(db: Db, task: Task, options: RateOptions = {}): RunRates {
  if (!UNITS[task.unit].hasRates)
    throw new InputError({
      problem: `The task "${task.name}" compares two replies, so a model has no rate of its own.`,
      fix: 'The report gives the win rate of each pair of models.',
    });
  return snapshot(db, () => {
    const sample = findSample(db, task.name);
    const judge = chooseJudge(
      db,
      task,
      options.judge ?? (sample && mainJudge(db, task, sample)) ?? undefined,
    );
    if (!judge)
      throw new InputError({
        problem: `The task "${task.name}" has no verdicts yet.`,
        fix: { terminal: 'Import logs, or choose another --task.', page: 'Import logs that have verdicts.' },
        step: { text: 'Or run a judge', action: { kind: 'run', words: ['judge', '--all'] } },
      });
    const evaluation = evaluationFor(task);
    const asked = options.by?.length ? requireFields(db, options.by) : evaluation.by;
    if (task.unit === 'conversation' && asked.includes('turn'))
      throw new InputError({
        problem: `The task "${task.name}" judges whole conversations, so it has no rates by turn.`,
      });
    if (asked.includes(REPLY_LENGTH))
      throw new InputError({
        problem: 'Rates are over conversations, whose replies differ in length.',
        fix: 'The report has the breakdown by reply length.',
      });
    const fields = unique([...asked.filter((field) => field !== 'turn'), ...ALWAYS_READ]);
    const { otherTask } = evaluation;
    const preferred =
      otherTask && options.checkJudge
        ? requireJudge(db, chooseTask(db, otherTask), options.checkJudge)
        : judge;
    const outcomes = readOutcomes(db, {
      judge: judge.id,
      otherTask,
      preferred: preferred.name,
      fields,
      withDetails: task.marks !== undefined,
    });
    const by = unique([...asked, ...neverPooled(outcomes, asked)]);
    const correction = sample && readCorrection(db, task, evaluation, outcomes, by);
    const figures = rateFigures(evaluation, outcomes, by, correction?.correct);
    // Half an import may hold one model's easy conversations and another's hard ones.
    if (unfinishedImports(db).length > 0) for (const one of figures.differences) one.isClear = false;
    const words = rateWords(figures, {
      ...runFacts(outcomes, by),
      judge: judge.name,
      evaluation,
      unjudged: countUnjudged(db, task, judge.id, otherTask, ['model']).map(({ fields: own, size }) => [
        own.model,
        size,
      ]),
      unfinishedImports: unfinishedImports(db),
      failed: countDrafts(db, task.name, 'failed'),
      unfinished: countDrafts(db, task.name, 'open'),
      correctionNote: correction?.note,
      isLabelled: sample !== undefined && listItems(db, sample.task).some(({ answers }) => answers > 0),
    });
    const used = new Set(outcomes.map(({ fields }) => fields.prompts));
    const prompts = Object.fromEntries(listPrompts(db).filter(([hash]) => used.has(hash)));
    return { task: task.name, judge: judge.name, ...figures, ...words, usage: usageByRole(db), prompts };
  });
}

/** The fields that rates can be grouped by. */
export function groupingFields(db: Db, { unit }: Task): string[] {
  const builtIn = BUILT_IN_FIELDS.filter(
    (field) => field !== REPLY_LENGTH && (field !== 'turn' || unit === 'turn'),
  );
  return unique([...builtIn, ...groupingKeys(db)]);
}

function readCorrection(
  db: Db,
  task: Task,
  { otherTask, headlineLabels }: Evaluation,
  outcomes: ConversationOutcome[],
  by: string[],
): { correct: Corrections; note?: string } {
  const table = readLabelTable(db, task, by);
  const items = listItems(db, task.name);
  const sampledRows = new Set(items.map(({ conversationRow }) => conversationRow));
  const outcomeByRow = new Map(
    outcomes.filter(({ row }) => sampledRows.has(row)).map((one) => [one.row, one]),
  );
  const byItem = <Value>(
    read: (item: DescribedItem, outcome: ConversationOutcome) => Value | null,
  ): Map<string, Value> =>
    new Map(
      items.flatMap((item) => {
        const outcome = outcomeByRow.get(item.conversationRow);
        const value = outcome ? read(item, outcome) : null;
        return value === null ? [] : [[item.id, value]];
      }),
    );

  let headline: HeadlineLabels = { table };
  if (otherTask && headlineLabels) {
    const references = new Map(
      readLedger(db, chooseTask(db, otherTask))
        .map(blindEntry)
        .map((one) => [one.unit, one.reference]),
    );
    const people = byItem(({ unit }) => references.get(unit) ?? null);
    const judge = byItem(({ turn }, outcome) => otherLabel(outcome, turn));
    headline = headlineLabels(table, { people, judge }, by);
  }
  const turnsJudged = byItem((_, { verdicts }) => verdicts.length);
  return { correct: correctionsFrom(headline, turnsJudged), note: headline.note };
}
