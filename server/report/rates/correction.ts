// How people's labels correct the headline metric of a row.
import { max, mean } from 'simple-statistics';
import { mapValues, sumBy } from '../../core/collections.js';
import { matches, type Where } from '../../core/fields.js';
import type { Figure } from '../../core/figure.js';
import { designOf, isLabelled, type LabelTable } from '../../core/label-table.js';
import { withChanceOfUnits } from '../../stats/means.js';
import type { Outcome } from '../../store/outcomes.js';
import { ratesOf } from '../scores.js';
import { viewOf, type WeightedItem } from '../weighting.js';
import type { Group } from './groups.js';

/** A row gets a corrected rate only if strata with labels hold at least this share of it. */
const COVERED_ENOUGH = 0.9;

export interface Correction {
  rateOf(row: Group): Figure | null;
  note: string;
}

/** The sample's item ids by unit. */
export type ItemAt = ReadonlyMap<number, string>;

/** `turn` narrows it to the turn that the headline is about. */
export function correctionFrom(table: LabelTable, itemAt: ItemAt, turn?: number): Correction {
  const rateOf = ({ group, outcomes }: Group): Figure | null => {
    const where: Where = { ...mapValues(group, (value) => [value]), ...(turn && { turn: [`${turn}`] }) };
    const view = viewOf(table, where);
    // Logs that came after the draw are in the row, and in no stratum.
    const inStrata = sumBy(designOf(table)?.parts ?? [], (part) =>
      matches(part.fields, where) ? part.population : 0,
    );
    const inRow = sumBy(
      outcomes,
      ({ verdicts }) => verdicts.filter((one) => one.turn === (turn ?? one.turn)).length,
    );
    if (!view.population || (view.coveredShare ?? 0) * inStrata < COVERED_ENOUGH * Math.max(inStrata, inRow))
      return null;
    const population = turn ? view.population : byConversation(view.population, outcomes, itemAt);
    const { correctedRate } = ratesOf(table, { ...view, population }, where);
    // The judge's rate beside it allows for the chance in the conversations, so this must too.
    return !correctedRate || correctedRate.value === null
      ? null
      : withChanceOfUnits(correctedRate, outcomes.length);
  };
  return { rateOf, note: "The corrected rate is estimated from people's labels, where they cover a row." };
}

/** The judge's rate gives each conversation one vote, so here too a short one's turns weigh more. */
function byConversation(items: WeightedItem[], outcomes: Outcome[], itemAt: ItemAt): WeightedItem[] {
  const lengths = outcomes.map(({ verdicts }) => verdicts.length);
  const lengthOf = new Map(
    outcomes.flatMap(({ verdicts }) =>
      verdicts.map(({ unit }) => [itemAt.get(unit), verdicts.length] as const),
    ),
  );
  const [longest, usual] = [max(lengths), mean(lengths)];
  // No weight shrinks: one under 1 would count as certain, and narrow the interval.
  return items.map((one) => ({
    ...one,
    weight: one.weight * (longest / (lengthOf.get(one.item.id) ?? usual)),
  }));
}

/** Who says that an item is a refusal, by item id. */
export interface Refusals {
  people: ReadonlyMap<string, boolean>;
  judge: ReadonlyMap<string, boolean>;
}

/** APE's headline is "attempt and not refused", so a refused turn's reference becomes no attempt. */
export function apeCorrection(
  table: LabelTable,
  itemAt: ItemAt,
  refusals: Refusals,
  turn?: number,
): Correction {
  const items = table.items.map((item) => {
    const refused = refusals.people.get(item.id) ?? refusals.judge.get(item.id);
    return refused && item.reference !== null ? { ...item, reference: 'no_attempt' } : item;
  });
  const labelled = items.filter((item) => isLabelled(item) && (!turn || item.fields.turn === `${turn}`));
  const checked = labelled.filter(({ id }) => refusals.people.has(id)).length;
  const whose =
    checked === 0
      ? "refusals are the judge's, as nobody has labelled these turns for the task refusal"
      : `refusals are people's on ${checked} of ${labelled.length} labelled turns${checked < labelled.length ? ", and the judge's on the rest" : ''}`;
  const { rateOf, note } = correctionFrom({ ...table, items }, itemAt, turn);
  return { rateOf, note: `${note} In it, ${whose}.` };
}
