import type { Where } from '../../server/core/fields.js';
import type { DrawResult, SampleOptions } from '../../server/study/sampling/draw.js';
import type { SampleSummary } from '../../server/study/sampling/summary.js';
import { count } from '../shared/words.js';

/** A sample as the owner is shown it: without its items, whose verdicts would unblind them. */
export type Grid = Omit<SampleSummary, 'items'> & { size: number };
export type Drawn = Grid & Pick<DrawResult, 'added' | 'outlook'> & { notes: string[] };

function describeWhere(where: Where | undefined): string {
  const conditions = Object.entries(where ?? {}).map(
    ([field, values]) => `${field} is ${values.join(' or ')}`,
  );
  return conditions.length > 0 ? `only where ${conditions.join(' and ')}` : 'from the whole run';
}

export function describeAddition(added: number, where: Where | undefined): string {
  return `It adds ${count(added, 'item')}, ${describeWhere(where)}. No item can be taken out.`;
}

/** What a draw would change for good, a sentence or two each. */
export function lastingChanges(before: Grid | null, after: Drawn, asked: SampleOptions): string[] {
  const changes: string[] = [];
  if (after.added > 0) changes.push(describeAddition(after.added, asked.where));
  if (!before) changes.push('The judge, the seed and what the sample is balanced by are fixed from then on.');
  if (before && after.raters > before.raters)
    changes.push(
      `Every item, finished or not, then wants ${after.raters} labels. Once an item has them, the number can’t be lowered.`,
    );
  const questions = after.also.filter((name) => !before?.also.includes(name));
  if (questions.length > 0)
    changes.push(`Every item then also asks ${questions.join(', ')}. A question can’t be taken out.`);
  if (after.holdout !== null && after.holdout !== before?.holdout)
    changes.push(
      'Held-out items stay held out: they give scores, and no list of errors will ever show them.',
    );
  return changes;
}
