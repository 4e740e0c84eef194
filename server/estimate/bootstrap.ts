// A Bayesian bootstrap. Each class gets one imagined item in each replicate, a phantom, because plain
// resampling can't produce an error that the sample happens not to show. docs/statistics.md has the method.
import { randomLcg } from 'd3-random';
import { mapProperties, sumBy, typedKeys } from '../core/collections.js';
import { noFigure, type Figure } from '../core/figure.js';
import { Z } from '../stats/wilson.js';
import {
  redrawEveryItem,
  redrawUnlabelled,
  type Donation,
  type Redraw,
  type Observation,
  intoPatterns,
  type Pattern,
  weightOf,
} from './replicates.js';
import type { Phantoms, Statistic, Random } from './statistic.js';
import jStat from 'jstat';
import { extent, quantile, sampleStandardDeviation } from 'simple-statistics';

export const REPLICATES = 2000;
/** With more different rows than this, a figure is near enough to normal for fewer replicates to give its spread. */
export const MOST_ROWS_IN_FULL = 500;
export const REPLICATES_IF_LARGE = 200;
/** An interval wider than 95% takes this many times the replicates, as few of them fall beyond its ends. */
const FOR_A_THIN_TAIL = 5;
/** Fixed, so that the same labels always give the same intervals. */
const SEED = 20_250_602;

/** `sample` takes the labelled items as they are. `population` weights them to stand for the whole run. */
export type Scope = 'sample' | 'population';

export interface Evidence {
  scope: Scope;
  observations: Observation[];
  phantoms: Phantoms;
  /** Why its figures deserve less trust than their intervals say. */
  caveat?: string;
  replicates?: number;
  /** The share of the replicates beyond each end of an interval, where that isn't 2.5%. */
  tail?: number;
}

type Named<Figures> = { [Name in keyof Figures]: Figure };

interface Resampled<Figures> {
  estimates: ReturnType<Statistic<Figures>['measure']>;
  values: { [Name in keyof Figures]: number[] };
  isLarge: boolean;
  /** The figures are about this run and all its items are labelled, so nothing was resampled. */
  isExact: boolean;
}

/** A statistic's figures, and their values in each replicate. */
export function resample<Figures>(
  evidence: Evidence,
  statistic: Statistic<Figures>,
  seed = SEED,
): Resampled<Figures> {
  const { observations, phantoms } = evidence;
  const random = randomLcg(seed);
  const patterns = intoPatterns(observations, statistic.row);
  const rows = patterns.map(({ members }) => statistic.row(members[0].answers));
  const estimates = statistic.measure(
    rows,
    Float64Array.from(patterns, ({ weight }) => weight),
  );
  const names = typedKeys(estimates).filter((name) => estimates[name].value !== null);

  const isLarge = statistic.hasManyRows === true && rows.length > MOST_ROWS_IN_FULL;
  const usual = isLarge ? REPLICATES_IF_LARGE : (evidence.replicates ?? REPLICATES);
  const replicates = evidence.tail === undefined ? usual : FOR_A_THIN_TAIL * usual;
  const redraw = names.length > 0 ? chooseRedraw(evidence, statistic, patterns, random) : undefined;
  const values = mapProperties(estimates, (): number[] => []);
  const addPhantom = ({ donor, classShare }: Donation, number: number): void => {
    rows[patterns.length + number] = statistic.row(phantoms.imagine(donor, random, classShare));
  };
  const replicate = ({ next, weights }: Redraw): void => {
    next().forEach(addPhantom);
    const measured = statistic.measure(rows, weights, random);
    for (const name of names) {
      // A replicate in which a figure is undefined is dropped.
      const { value } = measured[name];
      if (value !== null) values[name].push(value);
    }
  };
  for (let done = 0; redraw && done < replicates; done++) replicate(redraw);
  return { estimates, values, isLarge, isExact: !redraw };
}

/** Each of a statistic's figures, with its 95% interval. */
export function bootstrap<Figures>(evidence: Evidence, statistic: Statistic<Figures>): Named<Figures> {
  const { observations, caveat, tail } = evidence;
  const { estimates, values, isLarge, isExact } = resample(evidence, statistic);

  const n = countItems(observations, statistic);
  const conversations = new Set(observations.map(({ conversation }) => conversation)).size;
  const reach = isAboutThisRun(evidence, statistic) ? undefined : reachWith(conversations, tail);
  return mapProperties(estimates, (estimate, name) => {
    if (estimate.value === null) return noFigure(estimate.reason, n);
    const { value } = estimate;
    const ends = isLarge ? normalEnds(value, values[name], reach) : middleEnds(values[name], reach);
    const figure = isExact ? { value, low: value, high: value, n } : withInterval(value, ends, n);
    return caveat === undefined ? figure : { ...figure, caveat };
  });
}

const isAboutThisRun = ({ scope }: Evidence, statistic: Statistic<unknown>): boolean =>
  scope === 'population' && statistic.isAboutThisRun === true;

function chooseRedraw(
  evidence: Evidence,
  statistic: Statistic<unknown>,
  patterns: Pattern[],
  random: Random,
): Redraw | undefined {
  const { counts = () => true, allDonate } = statistic;
  const isWeighted = evidence.scope === 'population';
  const canDonate = allDonate ? () => true : counts;
  const resampling = { patterns, canDonate, phantomSize: isWeighted ? evidence.phantoms.size : 1, random };
  return isAboutThisRun(evidence, statistic)
    ? redrawUnlabelled(resampling)
    : redrawEveryItem(resampling, isWeighted);
}

/** A statistic's figures with no interval, for tables with too many rows to resample. */
export function measureOnly<Figures>(
  { observations }: Evidence,
  statistic: Statistic<Figures>,
): Named<Figures> {
  const rows = observations.map(({ answers }) => statistic.row(answers));
  const n = countItems(observations, statistic);
  return mapProperties(statistic.measure(rows, observations.map(weightOf)), (estimate) =>
    estimate.value === null
      ? noFigure(estimate.reason, n)
      : { value: estimate.value, low: null, high: null, n },
  );
}

function countItems(
  observations: readonly Observation[],
  { counts = () => true }: Statistic<unknown>,
): number {
  const counted = observations.filter(({ answers, isStandIn }) => !isStandIn && counts(answers));
  return Math.round(sumBy(counted, ({ share }) => share));
}

type Ends = [low: number, high: number] | undefined;

/**
 * How many standard errors a 95% interval reaches to each side. Replicates of few conversations spread too little,
 * and that spread is itself unsure, so it grows as Student's t does (the expanded percentile interval).
 */
export function reachWith(conversations: number, tail = 0.025): number {
  const n = Math.max(2, conversations);
  return Math.sqrt((n + 1) / (n - 1)) * jStat.studentt.inv(1 - tail, n - 1);
}

/** The middle of the replicates' values, without the tails that a normal curve has beyond this reach. */
function middleEnds(replicates: number[], reach = Z): Ends {
  if (replicates.length === 0) return undefined;
  const tail = jStat.normal.cdf(-reach, 0, 1);
  const [low, high] = quantile(replicates, [tail, 1 - tail]);
  return [low, high];
}

/** The normal interval with the replicates' spread. It is cut to their extremes, to stay within the figure's range. */
function normalEnds(value: number, replicates: number[], reach = Z): Ends {
  if (replicates.length < 2) return undefined;
  const distance = reach * sampleStandardDeviation(replicates);
  const [lowest, highest] = extent(replicates);
  return [Math.max(lowest, value - distance), Math.min(highest, value + distance)];
}

/** The interval is widened to hold the estimate. */
function withInterval(value: number, ends: Ends, n: number): Figure {
  const low = Math.min(value, ends?.[0] ?? value);
  const high = Math.max(value, ends?.[1] ?? value);
  // A width of zero would claim certainty, where it only means that the method is blind.
  if (high - low < 1e-9)
    return withoutInterval({ value, low, high, n }, 'resampling these items can’t move it');
  return { value, low, high, n };
}

export function withoutInterval(figure: Figure, reason: string): Figure {
  return figure.value === null ? figure : { ...figure, low: null, high: null, reason };
}
