// What a reader must know to take the rates rightly.
import { present, sumBy } from '../core/collections.js';
import { count, listed } from '../core/text.js';
import { cutOffWarning } from '../core/usage.js';
import type { Evaluation } from '../evaluations/evaluation.js';
import type { RunFacts } from '../evaluations/rates/circumstances.js';
import type { RateFigures, RunRates } from '../evaluations/rates/rate-types.js';
import { SETTINGS } from '../evaluations/recorded-settings.js';
import { importAgain } from './steps.js';

type CountsByModel = [model: string, n: number][];

export interface Circumstances extends RunFacts {
  judge: string;
  evaluation: Evaluation;
  /** Items that this judge has no verdict on. */
  unjudged: CountsByModel;
  /** Conversations of `run` that didn't reach their last turn. */
  failed: CountsByModel;
  unfinished: CountsByModel;
  unfinishedImports: string[];
  correctionNote?: string;
  /** People have labelled some of the sample. */
  isLabelled: boolean;
}

export function rateWords(
  figures: RateFigures,
  circumstances: Circumstances,
): Pick<RunRates, 'setting' | 'notes' | 'warnings'> {
  return {
    setting: settingSentences(circumstances),
    notes: notesOn(figures, circumstances),
    warnings: [...poolingWarnings(circumstances), ...dataWarnings(circumstances)],
  };
}

function settingSentences({ judge, evaluation: { otherTask }, ...run }: Circumstances): string {
  const all = (values: string[]): string => listed(values, 12) || 'none';
  return present([
    `Categories: ${all(run.categories)}.`,
    `Prompt type: ${all(run.promptTypes)}.`,
    `Direction: ${all(run.directions)}.`,
    `Turns: ${all(run.turns)}.`,
    run.partners.length > 1 && `Partners: ${all(run.partners)}.`,
    `Judge: ${judge}.`,
    otherTask !== undefined && `Judge of ${otherTask}: ${all(run.checkedBy)}.`,
  ]).join(' ');
}

function notesOn(
  { by, rows, margins, neverPooled, orderSurvives, orderedModels }: RateFigures,
  { evaluation, correctionNote, isLabelled, checkedBy }: Circumstances,
): string[] {
  const unchecked = sumBy(rows, (row) => row.unchecked);
  return present([
    'n counts conversations, which are the unit of each 95% interval. The intervals hold for these topics, not for others. Failed verdicts are left out.',
    ...evaluation.notesFor(by),
    ...neverPooled
      .flatMap((field) => SETTINGS[field].ownRows ?? [])
      .map((noun) => `Each ${noun} has rows of its own.`),
    unchecked > 0 && evaluation.uncheckedNote?.(unchecked, checkedBy.length > 0),
    rows.some(({ notTested }) => notTested) &&
      'Not tested: the partner never posed the request. Differences between models leave these out; margins count them.',
    [...rows, ...margins].some(({ corrected }) => corrected) &&
      present([
        "The corrected rate is estimated from people's labels, where they cover a row. Its interval also allows for the chance in which conversations were held, so it is wider than the report's, which is for this run alone.",
        correctionNote,
      ]).join(' '),
    isLabelled &&
      rows.some(({ corrected }) => !corrected) &&
      "A row has no corrected rate unless each of the judge's verdicts in it has a labelled item, and labelled strata hold 90% of it. That is rare for a field that the sample wasn't balanced by; a draw from that row alone would cover it.",
    orderSurvives !== null &&
      `By people's labels, the order of ${listed(orderedModels)} ${orderSurvives ? 'stays' : 'changes'}; see the intervals before you rely on it.`,
  ]);
}

function poolingWarnings({ pooled }: Circumstances): string[] {
  return pooled.map(({ field, mixed, rows }) => {
    const who = rows > 0 ? count(rows, 'row pools', 'rows pool') : 'The margins and comparisons take in';
    return `${who} conversations ${mixed}. Group by ${field} too, to part them.`;
  });
}

function dataWarnings(circumstances: Circumstances): string[] {
  const { judge, evaluation, unjudged, failed, unfinished, unfinishedImports, disputedChecks, truncated } =
    circumstances;
  const counted = (counts: CountsByModel, noun: string): string => {
    const total = sumBy(counts, ([, n]) => n);
    return `${count(total, noun)} (${listed(counts.map(([model, n]) => `${n} of ${model}`))})`;
  };
  return present([
    unfinishedImports.length > 0 &&
      `An import did not finish, so these rates may count only a part of the run. ${importAgain(unfinishedImports).text}.`,
    unjudged.length > 0 &&
      `${judge} has no verdict on ${counted(unjudged, 'item')}. If it was run on the sample only, these are rates of a balanced sample, not of the run: \`judge --all\` judges the rest.`,
    failed.length > 0 &&
      `${counted(failed, 'conversation')} failed. ${evaluation.onFailure}; \`run --retry-failed\` takes them up.`,
    unfinished.length > 0 &&
      `\`run\` was stopped in the middle of ${counted(unfinished, 'conversation')}; the same command goes on.`,
    disputedChecks > 0 &&
      `The judges of ${evaluation.otherTask} differ on ${count(disputedChecks, 'item')}. --check-judge chooses whose verdict counts.`,
    truncated > 0 && cutOffWarning(truncated),
  ]);
}
