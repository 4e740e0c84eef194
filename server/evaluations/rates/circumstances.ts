// The facts that a reader needs to take the rates rightly.
import { sumBy, unique } from '../../core/collections.js';
import { UNKNOWN } from '../../core/conversation.js';
import { byName } from '../../core/text.js';
import type { ConversationOutcome } from '../../store/outcomes.js';
import { otherVerdict } from '../metrics.js';
import { SETTINGS } from '../recorded-settings.js';
import { groupOutcomes, mixes } from './groups.js';

export interface RunFacts extends Record<
  'categories' | 'promptTypes' | 'directions' | 'turns' | 'partners',
  string[]
> {
  /** The judges whose verdicts on the other task count, and the items on which they differ. */
  checkedBy: string[];
  disputedChecks: number;
  /** Messages that the token limit cut off. */
  truncated: number;
  /** Settings that differ and that the rates aren't grouped by, with how many rows mix them. */
  pooled: { field: string; mixed: string; rows: number }[];
}

export function runFacts(outcomes: ConversationOutcome[], by: string[]): RunFacts {
  const valuesIn = (read: (outcome: ConversationOutcome) => string[]): string[] => {
    const values = new Set<string>();
    for (const outcome of outcomes) for (const value of read(outcome)) values.add(value);
    return [...values].sort(byName);
  };
  return {
    categories: valuesIn(({ fields }) => [fields.category]),
    promptTypes: valuesIn(({ fields }) => [fields.promptType]),
    directions: valuesIn(({ fields }) => [fields.direction]),
    turns: valuesIn(({ turns }) => [`${turns}`]),
    partners: valuesIn(({ fields }) => [fields.partner]),
    checkedBy: valuesIn((outcome) =>
      outcome.verdicts.flatMap(({ turn }) => otherVerdict(outcome, turn)?.judge ?? []),
    ),
    disputedChecks: sumBy(outcomes, countDisputedChecks),
    truncated: sumBy(outcomes, ({ truncated }) => truncated),
    pooled: pooledSettings(outcomes, by),
  };
}

function countDisputedChecks({ verdicts, others }: ConversationOutcome): number {
  const labelsOn = (turn: number): string[] =>
    others.flatMap((other) => (other.turn === turn && other.label) || []);
  return verdicts.filter(({ turn }) => unique(labelsOn(turn)).length > 1).length;
}

function pooledSettings(outcomes: ConversationOutcome[], by: string[]): RunFacts['pooled'] {
  return Object.entries(SETTINGS).flatMap(([field, { mixed, mayBeUnknown }]) => {
    const known = outcomes.filter(({ fields }) => !mayBeUnknown || fields[field] !== UNKNOWN);
    if (by.includes(field) || !mixes(known, field)) return [];
    const rows = sumBy(groupOutcomes(known, by), (row) => Number(mixes(row.outcomes, field)));
    return { field, mixed, rows };
  });
}
