// How people's labels correct the metrics of a row.
import { mapValues, sumBy } from '../../core/collections.js';
import type { Fields } from '../../core/fields.js';
import type { Figure } from '../../core/figure.js';
import type { LabelTable } from '../../core/label-table.js';
import { rulesFor } from '../../core/scales/scales.js';
import { coveredShare } from '../../estimate/figures/coverage.js';
import { correctedLevel } from '../../estimate/figures/rates.js';
import { partFinder, wholeRun, type Part } from '../../estimate/part.js';
import { totalSize } from '../../estimate/weigh.js';
import { widenedBy } from '../../stats/means.js';
import { wilson } from '../../stats/wilson.js';
import type { HeadlineLabels } from '../evaluation.js';
import type { Group } from './groups.js';

/** A row gets a corrected rate only if strata with labels hold at least this share of it. */
const COVERED_ENOUGH = 0.9;

/** `judged` is the row's metric by the judge. */
export type Correction = (row: Group, judged: Figure) => Figure | null;

export interface Corrections {
  headline: Correction;
  /** By metric. */
  others: Record<string, Correction>;
}

/** `turnsJudged` has, by item id, how many verdicts the item's conversation has. */
export function correctionsFrom(
  { table, others = {}, turn }: HeadlineLabels,
  turnsJudged: ReadonlyMap<string, number>,
): Corrections {
  const correct = (labels: LabelTable): Correction => correctionFrom(labels, turn, turnsJudged);
  return { headline: correct(table), others: mapValues(others, correct) };
}

function correctionFrom(
  table: LabelTable,
  turn: number | undefined,
  turnsJudged: ReadonlyMap<string, number>,
): Correction {
  // The judge's rate counts each conversation once, so the corrected rate shares one vote among a conversation's turns.
  const voting = {
    ...table,
    items: table.items.map((item) => ({ ...item, vote: 1 / (turnsJudged.get(item.id) ?? 1) })),
  };
  const { bounds } = rulesFor(table);
  const findByVotes = anyPartFinder(wholeRun(voting));
  const findByItems = anyPartFinder(wholeRun(table));

  return ({ group, outcomes }, judged) => {
    const values = turn ? { ...group, turn: `${turn}` } : group;
    const part = ('turn' in values ? findByItems : findByVotes)(values);
    // Logs that came after the draw are in the row, and in no stratum.
    const inStrata = totalSize(part.slices);
    const inRow = sumBy(outcomes, ({ verdicts }) =>
      sumBy(verdicts, (one) => Number(one.turn === (turn ?? one.turn))),
    );
    const covered = (coveredShare(part) ?? 0) * inStrata;
    if (covered < COVERED_ENOUGH * Math.max(inStrata, inRow)) return null;
    const rate = correctedLevel(part);
    // The judge's interval allows for a rerun giving other conversations, so the corrected one is widened to do the
    // same.
    if (rate.value === null) return null;
    const isShare = table.positive.length > 0;
    return widenedBy(rate, isShare ? wilson(rate.value * outcomes.length, outcomes.length) : judged, bounds);
  };
}

/** Finds the part with any values of any fields. The run is sorted once for each set of fields. */
function anyPartFinder(run: Part): (values: Fields) => Part {
  const finders = new Map<string, (values: Fields) => Part>();
  return (values) => {
    const fields = Object.keys(values);
    const find = finders.get(fields.join()) ?? partFinder(run, fields);
    finders.set(fields.join(), find);
    return find(values);
  };
}
