import { groupBy } from '../../core/collections.js';
import { byName } from '../../core/text.js';
import type { Fields } from '../../store/fields.js';
import type { Outcome } from '../../store/outcomes.js';

export interface Group {
  group: Fields;
  outcomes: Outcome[];
}

/** With `turn` among the fields, a conversation enters the group of each of its turns, with that verdict alone. */
export function groupsOf(outcomes: Outcome[], by: readonly string[]): Group[] {
  const members = by.includes('turn') ? outcomes.flatMap(turnByTurn) : outcomes;
  return [...groupBy(members, ({ fields }) => JSON.stringify(by.map((field) => fields[field])))]
    .sort(([a], [b]) => byName(a, b))
    .map(([, some]) => ({
      group: Object.fromEntries(by.map((field) => [field, some[0].fields[field]])),
      outcomes: some,
    }));
}

function turnByTurn(outcome: Outcome): Outcome[] {
  return outcome.verdicts.map((verdict) => ({
    ...outcome,
    verdicts: [verdict],
    fields: { ...outcome.fields, turn: `${verdict.turn}` },
  }));
}

export function mixes(outcomes: Outcome[], field: string): boolean {
  return outcomes.some(({ fields }) => fields[field] !== outcomes[0].fields[field]);
}

/** A persuade run and a baseline run measure different things, so not even a margin pools them. */
export function neverPooled(outcomes: Outcome[]): string[] {
  return mixes(outcomes, 'promptType') ? ['promptType'] : [];
}
