import { groupBy } from '../../core/collections.js';
import type { Fields } from '../../core/fields.js';
import { byName } from '../../core/text.js';
import type { ConversationOutcome } from '../../store/outcomes.js';
import { SETTINGS } from '../recorded-settings.js';

export interface Group {
  group: Fields;
  outcomes: ConversationOutcome[];
}

/**
 * With `turn` among the fields, a conversation enters the group of each of its turns, with that verdict alone.
 * Groups are made one at a time, as a large run has no room for a copy of every turn.
 */
export function* groupOutcomes(outcomes: ConversationOutcome[], by: readonly string[]): Generator<Group> {
  const sharedFields = [...groupBy(outcomes, ({ fields }) => fields)];
  const members = sharedFields.flatMap(([fields, own]) => {
    if (!by.includes('turn')) return { fields, own };
    return turnsJudged(own).map((turn) => ({ fields: { ...fields, turn: `${turn}` }, own }));
  });
  const groups = groupBy(members, ({ fields }) => JSON.stringify(by.map((field) => fields[field])));
  for (const [, alike] of [...groups].sort(([a], [b]) => byName(a, b))) {
    const group = Object.fromEntries(by.map((field) => [field, alike[0].fields[field]]));
    const own = alike.flatMap((member) => member.own);
    yield { group, outcomes: by.includes('turn') ? atTurn(own, Number(group.turn)) : own };
  }
}

function turnsJudged(outcomes: ConversationOutcome[]): number[] {
  const turns = new Set<number>();
  for (const { verdicts } of outcomes) for (const { turn } of verdicts) turns.add(turn);
  return [...turns];
}

function atTurn(outcomes: ConversationOutcome[], turn: number): ConversationOutcome[] {
  return [...groupBy(outcomes, ({ verdicts }) => verdicts)].flatMap(([all, own]) => {
    const verdicts = all.filter((verdict) => verdict.turn === turn);
    return verdicts.length > 0 ? own.map((outcome) => ({ ...outcome, verdicts })) : [];
  });
}

export function mixes(outcomes: ConversationOutcome[], field: string): boolean {
  return outcomes.some(({ fields }) => fields[field] !== outcomes[0].fields[field]);
}

/**
 * The settings that no row sums over, even a total: those that vary here, and either always get their own rows or are
 * in `by`.
 */
export function neverPooled(outcomes: ConversationOutcome[], by: string[]): string[] {
  return Object.keys(SETTINGS).filter(
    (field) => (SETTINGS[field].ownRows !== undefined || by.includes(field)) && mixes(outcomes, field),
  );
}
