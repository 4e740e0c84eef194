import { unique } from '../core/collections.js';
import type { LabelTable } from '../core/label-table.js';
import { bootstrap } from '../stats/bootstrap.js';
import { majority } from '../stats/majority.js';
import { amongPeople } from '../stats/statistics.js';
import { wilson } from '../stats/wilson.js';
import type { Figures } from './types.js';

/** Agreement on the first marked turn, among those who marked one. It describes the sample. */
export function firstTurnOf({ items, annotators, judges }: LabelTable): Figures['firstTurn'] {
  const marked = items.flatMap(({ firstTurns }) => (firstTurns?.people.length ? firstTurns : []));
  if (marked.length === 0) return null;
  const turns = unique([1, 2, ...marked.flatMap(({ people }) => people)]).sort((a, b) => a - b);
  const counts = marked.map(({ people }) => ({
    codes: turns.map((turn) => people.filter((first) => first === turn).length),
    group: '',
    weight: 1,
  }));
  return {
    people: bootstrap(counts, amongPeople(turns.length, annotators.length), { scope: 'sample' }).agreement,
    judges: judges.map((name) => {
      const both = marked.filter(({ people, judges: own }) => majority(people) !== null && own.has(name));
      return {
        name,
        agreement: wilson(
          both.filter(({ people, judges: own }) => majority(people) === own.get(name)).length,
          both.length,
        ),
      };
    }),
  };
}
