import { groupBy } from '../../core/collections.js';
import type { Fields } from '../../core/fields.js';
import { byName } from '../../core/text.js';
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

interface Setting {
  /** How a warning names its mixing. */
  mixed: string;
  /** Only `run` records it, and its prompts already tell its conversations from imported ones. */
  mayBeUnknown?: boolean;
}

/** The fields in which runs that measure different things differ. */
export const SETTINGS: Record<string, Setting> = {
  promptType: { mixed: 'of different prompt types' },
  direction: { mixed: 'of both directions' },
  prompts: { mixed: 'held under different prompts' },
  plannedTurns: { mixed: 'planned with different numbers of turns', mayBeUnknown: true },
  temperature: { mixed: 'held at different temperatures', mayBeUnknown: true },
};

/** What not even a margin sums over: the prompt type, and any other setting that the rows are parted by. */
export function neverPooled(outcomes: Outcome[], by: string[]): string[] {
  return Object.keys(SETTINGS).filter(
    (field) => (field === 'promptType' || by.includes(field)) && mixes(outcomes, field),
  );
}
