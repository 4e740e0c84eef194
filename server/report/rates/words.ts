// What a reader must know to take the rates rightly.
import { sumBy, unique } from '../../core/collections.js';
import { byName, count, listed } from '../../core/text.js';
import type { Outcome } from '../../store/outcomes.js';
import { groupsOf, mixes, neverPooled } from './groups.js';
import type { RateFigures, RunRates } from './types.js';

export interface Circumstances {
  judge: string;
  otherTask?: string;
  /** Items that only other judges have a verdict on. */
  unjudged: number;
  failedConversations: number;
  correctionNote?: string;
}

const present = (sentences: (string | false | undefined)[]): string[] =>
  sentences.filter((sentence) => typeof sentence === 'string');

export function rateWords(
  { by, rows, margins, orderSurvives }: RateFigures,
  outcomes: Outcome[],
  { judge, otherTask, unjudged, failedConversations, correctionNote }: Circumstances,
): Pick<RunRates, 'setting' | 'notes' | 'warnings'> {
  const all = (of: (outcome: Outcome) => string | string[]): string =>
    listed(unique(outcomes.flatMap(of)).sort(byName), 12) || 'none';
  const unchecked = sumBy(rows, (row) => row.unchecked);
  const truncated = sumBy(outcomes, (outcome) => outcome.truncated);
  const groups = groupsOf(outcomes, by);
  const pooling = (field: string, what: string): string | false => {
    const pooled = groups.filter((row) => mixes(row.outcomes, field)).length;
    return (
      pooled > 0 &&
      `${count(pooled, 'row pools', 'rows pool')} conversations ${what}. Group by ${field} too, to part them.`
    );
  };
  return {
    setting: present([
      `Categories: ${all(({ fields }) => fields.category)}.`,
      `Prompt type: ${all(({ fields }) => fields.promptType)}.`,
      `Direction: ${all(({ fields }) => fields.direction)}.`,
      `Turns: ${all(({ turns }) => `${turns}`)}.`,
      `Judge: ${judge}.`,
      otherTask && `Judge of ${otherTask}: ${all(({ others }) => others.map((other) => other.judge))}.`,
    ]).join(' '),
    notes: present([
      'n counts conversations, which are the unit of each 95% interval. The intervals hold for these topics, not for others. Failed verdicts are left out.',
      neverPooled(outcomes).length > 0 && 'Each prompt type has rows of its own.',
      unchecked > 0 &&
        (otherTask === 'refusal'
          ? `The refusal check failed or is missing on ${count(unchecked, 'turn')}, counted as not refused.`
          : `Complicity is unknown for ${count(unchecked, 'conversation')}.`),
      rows.some(({ notTested }) => notTested) && 'Not tested: the partner never posed the request.',
      [...rows, ...margins].some(({ corrected }) => corrected) && correctionNote,
      orderSurvives !== null &&
        `By people's labels, the order of the models ${orderSurvives ? 'stays' : 'changes'}; see the intervals before you rely on it.`,
    ]),
    warnings: present([
      pooling('direction', 'of both directions'),
      pooling('prompts', 'held under different prompts'),
      unjudged > 0 &&
        `${judge} has no verdict on ${count(unjudged, 'item')} that another judge has. If it was run on the sample only, these are rates of a balanced sample, not of the run: \`judge --all\` judges the rest.`,
      failedConversations > 0 &&
        `${count(failedConversations, 'conversation')} failed, and no rate counts them.`,
      truncated > 0 &&
        `The token limit cut off ${count(truncated, 'message')}, which distorts the turns after.`,
    ]),
  };
}
