import { unique } from '../../core/collections.js';
import { majority } from '../../core/scales/nominal.js';
import { wilson } from '../../stats/wilson.js';
import { sampledItems, type Part } from '../part.js';
import { agreementAmongPeople } from './people-figures.js';
import { asAnnotators } from './stand-ins.js';
import type { Figures } from './figure-types.js';

/** Agreement on the first marked turn, among those who marked one. It describes the sample. */
export function firstTurnAgreement(run: Part): Figures['firstTurn'] {
  const { table } = run;
  const items = sampledItems(run).filter(({ firstTurns }) => firstTurns?.people.length);
  const marked = items.flatMap(({ firstTurns }) => firstTurns ?? []);
  if (marked.length === 0) return null;
  const turns = unique([1, 2, ...marked.flatMap(({ people }) => people)]).sort((a, b) => a - b);
  const byTurn = asAnnotators(
    { ...table, scale: 'nominal', labels: turns.map(String), positive: [] },
    items,
    ({ firstTurns }) => (firstTurns?.people ?? []).map((turn, index) => [`${index}`, `${turn}`]),
  );
  return {
    people: agreementAmongPeople(byTurn).agreement,
    judges: table.judges.map((name) => {
      const both = marked.filter(({ people, judges }) => majority(people) !== null && judges.has(name));
      const matching = both.filter(({ people, judges }) => majority(people) === judges.get(name));
      return { name, agreement: wilson(matching.length, both.length) };
    }),
  };
}
