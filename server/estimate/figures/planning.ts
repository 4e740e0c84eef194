import { sumBy, unique } from '../../core/collections.js';
import type { Aim } from '../../core/design.js';
import type { Where } from '../../core/fields.js';
import type { Figure } from '../../core/figure.js';
import { isDrawn, isLabelled, knownDesign } from '../../core/label-table.js';
import { narrow, sampledItems, type Part } from '../part.js';
import type { FullScores, Rates } from '../scales/figure-names.js';
import { scaleFor } from '../scales/scale-for.js';
import { referenceAndVerdicts } from '../usable.js';
import { totalSize, weigh } from '../weigh.js';
import { currentStratum, type StratumRow } from './coverage.js';
import { ratesIn } from './rates.js';
import type { BothScopes } from './judge-against-people.js';

/** An interval of ±0.10. */
const WANTED_WIDTH = 0.2;
/** The items that a rate near one half needs for ±0.10. It is used where there is no interval yet to go by. */
const ITEMS_FOR_A_RATE = 96;
/** An interval that reaches only this share of the way to the minimum clears it four times in five: 1.96 / (1.96 + 0.84). */
const SHARE_OF_THE_WAY = 0.7;
/** An estimate may lie on the minimum, which no number of labels would clear. */
const SMALLEST_DISTANCE = 0.01;

const FRESH_ITEMS = 96;
/** A label with a smaller share counts as rare. This is high enough to catch a label of 5% that is overestimated. */
const RARE = 0.12;

/** What would narrow an interval. */
export interface Need {
  moreItems: number;
  moreLabels: number;
  /** `moreItems` is all that the run has left, and may not be enough. */
  isAllThatIsLeft: boolean;
  /** Those of the items that aren't drawn yet, and the part of the run to draw them from. */
  toDraw: number;
  where: Where;
  /** What that draw should aim at. Null where the sample can't be aimed for this task. */
  aim: Aim | null;
}

export interface Planning<Step = Need> {
  kappa: (Step & { strata: string[] }) | null;
  /** Each model's rate in the part of the run that the evaluation's headline is about. */
  headline: (Step & Rates & { model: string })[];
}

/** A part of the run whose rate is one of the evaluation's main results. */
export interface Headline {
  model: string;
  where: Where;
}

export function planMoreLabels(
  run: Part,
  judge: (BothScopes<FullScores> & { name: string }) | undefined,
  strata: StratumRow[],
  headlines: Headline[],
): Planning {
  const [main] = scaleFor(run.table).main.judge;
  const kappa = knownDesign(run.table) ? judge?.population?.[main] : judge?.sample[main];
  const hasKappa = judge !== undefined && kappa !== undefined && kappa.value !== null;
  return {
    kappa: hasKappa
      ? { ...needToNarrow(run, aimFor(run, judge.name), kappa), strata: heaviestStrata(strata) }
      : null,
    headline: headlines.map(({ model, where }) => {
      const part = narrow(run, where);
      const rates = ratesIn(part);
      return { model, ...rates, ...needToNarrow(part, 'rate', rates.correctedRate) };
    }),
  };
}

/** What would probably put a figure's interval on one side of a minimum, if its estimate stays where it is. */
export function needToSettle(part: Part, judge: string, figure: Figure, minimum: number): Need {
  const { value, low, high } = figure;
  const aim = aimFor(part, judge);
  if (value === null || low === null || high === null) return needToNarrow(part, aim, figure);
  const distance = Math.max(SMALLEST_DISTANCE, Math.abs(value - minimum));
  const reach = value >= minimum ? value - low : high - value;
  const shrinking = SHARE_OF_THE_WAY * Math.min(1, distance / reach);
  return needToNarrow(part, aim, figure, shrinking * (high - low));
}

/**
 * A tuned judge needs fresh items, and twice as many where a label is rare. Half of `FRESH_ITEMS` seldom settles
 * anything.
 */
export function needForFreshItems(part: Part, judge: string): Need {
  const { table, where, slices } = part;
  const left = totalSize(slices.filter(({ takenBy }) => takenBy === null));
  const wanted = rarestShare(part, judge) < RARE ? 2 * FRESH_ITEMS : FRESH_ITEMS;
  const moreItems = isDrawn(table) ? Math.min(left, wanted) : wanted;
  return {
    moreItems,
    moreLabels: Math.round(moreItems * (table.facts?.labelsAnItem ?? 1)),
    isAllThatIsLeft: moreItems < wanted,
    toDraw: isDrawn(table) ? moreItems : 0,
    where,
    aim: isDrawn(table) && !table.facts?.firstQuestion ? 'kappa' : null,
  };
}

/** The run's share of positive references or of the others, whichever is smaller. It is 1 where no label is positive. */
function rarestShare(part: Part, judge: string): number {
  const { positive } = part.table;
  const design = knownDesign(part.table);
  if (!design || positive.length === 0) return 1;
  const { items } = weigh(design, part, referenceAndVerdicts(judge).usable);
  const positives = items.filter(({ item }) => positive.includes(item.reference ?? ''));
  const share = sumBy(positives, ({ weight }) => weight) / sumBy(items, ({ weight }) => weight);
  return Math.min(share, 1 - share);
}

/** Aiming at kappa narrows the sampling judge's interval and may widen another's, so other judges get no aim. */
function aimFor({ table }: Part, judge: string): Aim | null {
  return judge === knownDesign(table)?.samplingJudge ? 'kappa' : null;
}

/** The five strata in which a labelled item stands for the most of the run, as one more label helps most there. */
function heaviestStrata(strata: StratumRow[]): string[] {
  const load = ({ population, labelled }: StratumRow): number => population / (labelled || 0.5);
  const unfinished = strata.filter(({ population, labelled }) => labelled < population);
  const heaviest = unfinished.sort((a, b) => load(b) - load(a)).slice(0, 5);
  return heaviest.map(({ name }) => name);
}

function needToNarrow(part: Part, aim: Aim | null, figure: Figure | null, wantedWidth = WANTED_WIDTH): Need {
  const { table, where } = part;
  const drawn = sampledItems(part);
  const labelled = drawn.filter(isLabelled);
  const mined = part.items.length - drawn.length;
  const population = knownDesign(table) ? totalSize(part.slices) - mined : Infinity;
  const strata = isDrawn(table) ? unique(part.slices.map(currentStratum(table))).length : 1;
  const width = figure?.low == null || figure.high === null ? null : figure.high - figure.low;
  const needed =
    width === null
      ? Math.min(population, Math.max(labelled.length, ITEMS_FOR_A_RATE))
      : itemsNeeded({ items: labelled.length, width, strata, population }, wantedWidth);

  const usualLabels = Math.round(sumBy(labelled, ({ ratings }) => ratings.size) / labelled.length);
  const labelsAnItem = table.facts?.labelsAnItem ?? Math.max(1, usualLabels || 1);
  const moreItems = needed - labelled.length;
  return {
    moreItems,
    moreLabels: Math.round(moreItems * labelsAnItem),
    isAllThatIsLeft: needed >= population,
    toDraw: isDrawn(table) ? Math.max(0, needed - drawn.length) : 0,
    where,
    aim: isDrawn(table) && !table.facts?.firstQuestion ? aim : null,
  };
}

/**
 * How many items would bring an interval to a wanted width, as width falls with the root of the size.
 * Rounded up to whole rounds of the strata, and capped at the run's size.
 */
export function itemsNeeded(
  now: { items: number; width: number; strata: number; population: number },
  wantedWidth: number,
): number {
  if (now.width <= wantedWidth) return now.items;
  const needed = now.items * (now.width / wantedWidth) ** 2;
  return Math.min(now.population, Math.ceil(needed / now.strata - 1e-9) * now.strata);
}
