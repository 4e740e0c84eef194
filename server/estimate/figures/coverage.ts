// How much of the run the items with a reference stand for.
import { mean } from 'simple-statistics';
import { groupBy, sumBy } from '../../core/collections.js';
import { latestWholeDraw, stratumName, type Slice } from '../../core/design.js';
import { matches } from '../../core/fields.js';
import { isLabelled, knownDesign, type LabelTable, type RatedItem } from '../../core/label-table.js';
import { effectiveSize } from '../../stats/design-weights.js';
import { sampledItems, type Part } from '../part.js';
import { scaleFor } from '../scales/scale-for.js';
import { totalSize, weigh, type Weighing } from '../weigh.js';

export interface Coverage {
  /** Items in the strata. */
  population: number;
  coveredShare: number;
  uncovered: { name: string; population: number }[];
  /** The labelled rows are only taken to be picked at random within each verdict. */
  isAssumed: boolean;
  /** Items in the study that no stratum holds. */
  outside: number;
  /** How many equally weighted items the labelled ones are worth. */
  effectiveN: number;
}

export interface StratumRow {
  name: string;
  group: string;
  population: number;
  drawn: number;
  labelled: number;
  /** The mean weight of its sampled items in the corrected rate. */
  weight: number | null;
}

function weighReferences(part: Part): Weighing | undefined {
  const design = knownDesign(part.table);
  return design && weigh(design, part, scaleFor(part.table).forLevel.usable);
}

export function coveredShare(part: Part): number | null {
  return weighReferences(part)?.coveredShare ?? null;
}

/** Each item's weight in the corrected rate. */
export function referenceWeights(run: Part): Map<RatedItem, number> {
  return new Map(weighReferences(run)?.items.map(({ item, weight }) => [item, weight]));
}

/** Finds the index of a slice's stratum among those that now part the run. */
export function currentStratum(table: LabelTable): (slice: Slice | undefined) => number | null {
  const latest = latestWholeDraw(knownDesign(table)?.draws ?? []);
  return (slice) => slice?.strata[latest] ?? null;
}

export function strataRows(run: Part): StratumRow[] {
  const { table } = run;
  const design = knownDesign(table);
  if (!design) return [];
  const findStratum = currentStratum(table);
  const slices = groupBy(run.slices, findStratum);
  const items = groupBy(sampledItems(run), ({ slice }) => findStratum(slice));
  const weights = referenceWeights(run);
  return design.draws[latestWholeDraw(design.draws)].strata.map((stratum, index) => {
    const drawn = items.get(index) ?? [];
    const ownWeights = drawn.flatMap((item) => weights.get(item) ?? []);
    return {
      name: stratumName(stratum),
      group: stratum.group,
      population: totalSize(slices.get(index) ?? []),
      drawn: drawn.length,
      labelled: drawn.filter(isLabelled).length,
      weight: ownWeights.length > 0 ? mean(ownWeights) : null,
    };
  });
}

export function runCoverage(run: Part, strata: StratumRow[]): Coverage | null {
  const { table, where } = run;
  const design = knownDesign(table);
  const weighing = weighReferences(run);
  if (!design || !weighing) return null;
  const uncovered = groupBy(weighing.uncovered, currentStratum(table));
  return {
    population: totalSize(run.slices),
    coveredShare: weighing.coveredShare,
    uncovered: strata.flatMap(({ name }, index) => {
      const slices = uncovered.get(index);
      return slices ? { name, population: totalSize(slices) } : [];
    }),
    isAssumed: design.isAssumed ?? false,
    outside: sumBy(design.outside, ({ fields, size }) => (matches(fields, where) ? size : 0)),
    effectiveN: effectiveSize(weighing.items.map(({ weight }) => weight)),
  };
}
