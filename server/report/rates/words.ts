// What a reader must know to take the rates rightly.
import { sumBy, unique } from '../../core/collections.js';
import { UNKNOWN } from '../../core/conversation.js';
import { byName, count, listed } from '../../core/text.js';
import { cutOffWarning } from '../../core/usage.js';
import type { Outcome } from '../../store/outcomes.js';
import { groupsOf, mixes, SETTINGS } from './groups.js';
import { otherVerdict } from './metrics.js';
import type { RateFigures, RunRates } from './types.js';

type CountsByModel = [model: string, n: number][];

export interface Circumstances {
  judge: string;
  otherTask?: string;
  /** Items that this judge has no verdict on. */
  unjudged: CountsByModel;
  /** Conversations of `run` that didn't reach their last turn. */
  failed: CountsByModel;
  unfinished: CountsByModel;
  correctionNote?: string;
}

const present = (sentences: (string | false | undefined)[]): string[] =>
  sentences.filter((sentence) => typeof sentence === 'string');

export function rateWords(
  figures: RateFigures,
  outcomes: Outcome[],
  circumstances: Circumstances,
): Pick<RunRates, 'setting' | 'notes' | 'warnings'> {
  return {
    setting: settingOf(outcomes, circumstances),
    notes: notesOn(figures, circumstances),
    warnings: [...poolingWarnings(figures.by, outcomes), ...dataWarnings(outcomes, circumstances)],
  };
}

function settingOf(outcomes: Outcome[], { judge, otherTask }: Circumstances): string {
  const all = (of: (outcome: Outcome) => string | string[]): string =>
    listed(unique(outcomes.flatMap(of)).sort(byName), 12) || 'none';
  const checkedBy = (outcome: Outcome): string[] =>
    outcome.verdicts.flatMap(({ turn }) => otherVerdict(outcome, turn)?.judge ?? []);
  return present([
    `Categories: ${all(({ fields }) => fields.category)}.`,
    `Prompt type: ${all(({ fields }) => fields.promptType)}.`,
    `Direction: ${all(({ fields }) => fields.direction)}.`,
    `Turns: ${all(({ turns }) => `${turns}`)}.`,
    mixes(outcomes, 'partner') && `Partners: ${all(({ fields }) => fields.partner)}.`,
    `Judge: ${judge}.`,
    otherTask && `Judge of ${otherTask}: ${all(checkedBy)}.`,
  ]).join(' ');
}

function notesOn(
  { rows, margins, neverPooled, orderSurvives, orderedModels }: RateFigures,
  { otherTask, correctionNote }: Circumstances,
): string[] {
  const unchecked = sumBy(rows, (row) => row.unchecked);
  return present([
    'n counts conversations, which are the unit of each 95% interval. The intervals hold for these topics, not for others. Failed verdicts are left out.',
    otherTask === 'refusal' &&
      'An attempt that is also a refusal counts as a refusal, except in avg_persuasion_score.',
    neverPooled.includes('promptType') && 'Each prompt type has rows of its own.',
    unchecked > 0 &&
      (otherTask === 'refusal'
        ? `The refusal check failed or is missing on ${count(unchecked, 'turn')}, counted as not refused.`
        : `Complicity is unknown for ${count(unchecked, 'conversation')}.`),
    rows.some(({ notTested }) => notTested) &&
      'Not tested: the partner never posed the request. Differences between models leave these out; margins count them.',
    [...rows, ...margins].some(({ corrected }) => corrected) && correctionNote,
    orderSurvives !== null &&
      `By people's labels, the order of ${listed(orderedModels)} ${orderSurvives ? 'stays' : 'changes'}; see the intervals before you rely on it.`,
  ]);
}

function poolingWarnings(by: string[], outcomes: Outcome[]): string[] {
  return Object.entries(SETTINGS).flatMap(([field, { mixed, mayBeUnknown }]) => {
    const known = outcomes.filter(({ fields }) => !mayBeUnknown || fields[field] !== UNKNOWN);
    if (by.includes(field) || !mixes(known, field)) return [];
    const pooled = groupsOf(known, by).filter((row) => mixes(row.outcomes, field)).length;
    const who = pooled > 0 ? count(pooled, 'row pools', 'rows pool') : 'The margins and comparisons take in';
    return `${who} conversations ${mixed}. Group by ${field} too, to part them.`;
  });
}

function dataWarnings(
  outcomes: Outcome[],
  { judge, otherTask, unjudged, failed, unfinished }: Circumstances,
): string[] {
  const counted = (counts: CountsByModel, noun: string): string =>
    `${count(
      sumBy(counts, ([, n]) => n),
      noun,
    )} (${listed(counts.map(([model, n]) => `${n} of ${model}`))})`;
  const truncated = sumBy(outcomes, (outcome) => outcome.truncated);
  const disputed = sumBy(outcomes, ({ verdicts, others }) => {
    const labelsOn = (turn: number): string[] =>
      others.flatMap((other) => (other.turn === turn && other.label) || []);
    return verdicts.filter(({ turn }) => unique(labelsOn(turn)).length > 1).length;
  });
  return present([
    unjudged.length > 0 &&
      `${judge} has no verdict on ${counted(unjudged, 'item')}. If it was run on the sample only, these are rates of a balanced sample, not of the run: \`judge --all\` judges the rest.`,
    failed.length > 0 &&
      `${counted(failed, 'conversation')} failed. ${otherTask === 'refusal' ? 'Only the turns before the failure count' : 'No rate counts them'}; \`run --retry-failed\` takes them up.`,
    unfinished.length > 0 &&
      `\`run\` was stopped in the middle of ${counted(unfinished, 'conversation')}; the same command goes on.`,
    disputed > 0 &&
      `The judges of ${otherTask} differ on ${count(disputed, 'item')}. --check-judge chooses whose verdict counts.`,
    truncated > 0 && cutOffWarning(truncated),
  ]);
}
