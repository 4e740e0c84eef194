import { groupBy, sumBy } from '../core/collections.js';
import { matches, type Where } from '../core/fields.js';
import { designOf, isLabelled, type Design, type LabelTable, type RatedItem } from '../core/label-table.js';
import { FAILED } from '../core/task.js';
import { listed } from '../core/text.js';
import type { Codes, Observation } from '../stats/bootstrap.js';
import { designWeights } from '../stats/design-weights.js';
import type { BothScopes } from './types.js';

export interface WeightedItem extends Omit<Observation, 'codes'> {
  item: RatedItem;
}

/** The labelled items of the run, or of a part of it, weighted in both ways. */
export interface View extends BothScopes<WeightedItem[]> {
  /** All of them at weight 1, where `sample` leaves out those that are set apart. */
  labelled: WeightedItem[];
  /** Why `population` is null. */
  reason: string | null;
  coveredShare: number | null;
}

export function observe(items: WeightedItem[], codesOf: (item: RatedItem) => Codes): Observation[] {
  return items.map(({ item, group, weight, borrowed }) => ({
    group,
    weight,
    borrowed,
    codes: codesOf(item),
  }));
}

export function viewOf(table: LabelTable, where: Where = {}): View {
  const design = designOf(table);
  const groups = new Map<number | null, string>(design?.strata.map(({ id, group }) => [id, group]));
  const everywhere = table.items
    .filter(isLabelled)
    .map((item) => ({ item, weight: 1, group: groups.get(item.stratum) ?? sideOf(table, item) }));
  const labelled = everywhere.filter(({ item }) => matches(item.fields, where));
  const sample = labelled.filter(({ group }) => group !== design?.setApart);
  if ('unknown' in table.design)
    return { labelled, sample, population: null, reason: table.design.unknown, coveredShare: null };
  return { labelled, sample, ...weigh(table.design, where, labelled, everywhere) };
}

/** Without strata, items are grouped by whether the first judge finds them positive. */
function sideOf({ judges, positive }: LabelTable, { verdicts }: RatedItem): string {
  const verdict = verdicts.get(judges[0]);
  if (verdict === undefined) return FAILED;
  return positive.length === 0 ? `label ${verdict}` : String(positive.includes(verdict));
}

/** A part of the run is weighted as a run of its own, by its own known counts in each stratum. */
function weigh(
  design: Design,
  where: Where,
  labelled: WeightedItem[],
  everywhere: WeightedItem[],
): Omit<View, 'labelled' | 'sample'> {
  const parts = groupBy(
    design.parts.filter(({ fields }) => matches(fields, where)),
    ({ stratum }) => stratum,
  );
  const members = groupBy(labelled, ({ item }) => item.stratum);
  const strata = design.strata.map(({ id, group }) => ({
    group,
    population: sumBy(parts.get(id) ?? [], ({ population }) => population),
    items: members.get(id) ?? [],
    labelled: members.get(id)?.length ?? 0,
  }));
  const { weights, uncoveredShare, unlabelledGroups } = designWeights(strata);
  const population = strata.flatMap(({ items }, index) =>
    items.map((item): WeightedItem => ({ ...item, weight: weights[index] ?? 0 })),
  );

  // Refusals and failed verdicts have too few places to reach every part, so a part with none of its
  // own borrows those labelled elsewhere. Leaving them out would give a rate of something else.
  const lacking = unlabelledGroups.filter((group) => {
    const lenders =
      group === FAILED || group === design.setApart ? everywhere.filter((item) => item.group === group) : [];
    const size = sumBy(strata, (stratum) => (stratum.group === group ? stratum.population : 0));
    population.push(...lenders.map((item) => ({ ...item, weight: size / lenders.length, borrowed: true })));
    return lenders.length === 0;
  });
  const coveredShare = 1 - uncoveredShare;
  if (labelled.length === 0) return { population: null, reason: 'no item is labelled yet', coveredShare };
  if (lacking.length === 0) return { population, reason: null, coveredShare };
  return {
    population: null,
    reason: `no item of the group ${listed(lacking.map((group) => `"${group}"`))} is labelled yet`,
    coveredShare,
  };
}
