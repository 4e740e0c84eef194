// How wide an interval will be once every drawn item is labelled. The missing answers are imagined, after the
// labelled items, and the estimator runs on them as it will on the real ones.
import { randomLcg } from 'd3-random';
import { mean } from 'simple-statistics';
import { groupBy, unique } from '../core/collections.js';
import type { Aim } from '../core/design.js';
import type { Where } from '../core/fields.js';
import type { Figure } from '../core/figure.js';
import { knownDesign, type LabelTable, type RatedItem } from '../core/label-table.js';
import { difference } from '../stats/ratio.js';
import { bootstrap } from './bootstrap.js';
import { runEvidence } from './evidence.js';
import { narrow, wholeRun, type Part } from './part.js';
import { referenceThenOthers } from './scales/common.js';
import { scaleFor } from './scales/scale-for.js';
import type { Statistic, Random } from './statistic.js';
import { referenceAndVerdicts } from './usable.js';
import { sideFinder } from './weigh.js';

const FUTURES = 6;
const REPLICATES_A_FUTURE = 300;
/** Fewer references than this say too little of how often the judge errs. */
export const FEWEST_REFERENCES = 20;
/** How often the judge is supposed to err where no label says. */
export const SUPPOSED_ERRORS = 0.1;

/** The figure that a draw is for, in the whole run or a part of it. */
export interface Goal {
  aim: Aim;
  /** The judge; for a difference, both. */
  judges: string[];
  where: Where;
}

export interface WidthForecast {
  /** The figure's key in a report or a comparison. */
  figure: string;
  /** Null if the figure will have no interval. */
  width: number | null;
  /** There are too few labels to go by, so it rests on `SUPPOSED_ERRORS`. */
  isSupposed: boolean;
}

export function forecastWidth(table: LabelTable, goal: Goal): WidthForecast {
  const random = randomLcg(1);
  const imagine = imaginer(table, random);
  const futures = Array.from({ length: FUTURES }, () => {
    const future = wholeRun({ ...table, items: table.items.map(imagine) });
    return measureGoal(narrow(future, goal.where), goal, REPLICATES_A_FUTURE);
  });
  const widths = futures.flatMap((one) => (one?.low == null || one.high === null ? [] : one.high - one.low));
  const { main } = scaleFor(table);
  return {
    figure: { kappa: main.judge[0], rate: main.level, difference: 'kappaDifference' }[goal.aim],
    width: widths.length > FUTURES / 2 ? mean(widths) : null,
    isSupposed: table.items.filter(({ reference }) => reference !== null).length < FEWEST_REFERENCES,
  };
}

/** The goal's figure and interval, as a report has them, without the cost of all the other figures. */
export function measureGoal(part: Part, { aim, judges }: Goal, replicates?: number): Figure | undefined {
  const scale = scaleFor(part.table, judges);
  const found = runEvidence(part, aim === 'rate' ? scale.forLevel : referenceAndVerdicts(...judges), scale);
  if ('reason' in found) return undefined;
  const evidence = { ...found, replicates };
  if (aim === 'rate') return bootstrap(evidence, scale.level).level;
  const statistic: Statistic<{ goal: Figure }> = {
    row: referenceThenOthers,
    measure(rows, weights) {
      const first = scale.mainScore(rows, weights, 1);
      return { goal: aim === 'kappa' ? first : difference(first, scale.mainScore(rows, weights, 2)) };
    },
  };
  return bootstrap(evidence, statistic).goal;
}

/** Gives an item that waits for labels the answers and verdicts of a labelled item of its class. */
function imaginer(table: LabelTable, random: Random): (item: RatedItem) => RatedItem {
  const slices = table.items.flatMap(({ slice }) => slice ?? []);
  const sides = sideFinder(knownDesign(table)?.draws ?? [], slices);
  const findClass = ({ slice, mined = false }: RatedItem): string =>
    `${slice?.group} ${sides && slice ? sides.find(slice) : mined}`;
  const labelled = table.items.filter(({ reference }) => reference !== null);
  const donorsByClass = groupBy(labelled, findClass);
  const judges = sides?.judges ?? table.judges.slice(0, 1);
  const verdictsOn = ({ verdicts }: RatedItem): string[] =>
    judges.flatMap((judge) => verdicts.get(judge) ?? []);
  const answers = table.labels.length > 0 ? table.labels : unique(table.items.flatMap(verdictsOn));
  const anyOne = (choices: string[]): string | undefined => choices[Math.floor(random() * choices.length)];

  return (item) => {
    if (item.reference !== null || item.unanswered !== null) return item;
    const donors = donorsByClass.get(findClass(item)) ?? [];
    // One choice more than there are donors, so that a class with few of them isn't imagined to be uniform.
    const donor = donors.at(Math.floor(random() * (donors.length + 1)));
    if (donor)
      return {
        ...item,
        reference: donor.reference,
        split: donor.split,
        ratings: donor.ratings,
        verdicts: donor.verdicts,
      };
    const verdict = anyOne(verdictsOn(item).filter((given) => answers.includes(given)));
    const isRight = verdict !== undefined && random() >= SUPPOSED_ERRORS;
    const reference = isRight ? verdict : anyOne(answers.filter((answer) => answer !== verdict));
    return { ...item, reference: reference ?? null };
  };
}
