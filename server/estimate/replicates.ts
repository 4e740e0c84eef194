// The two ways to draw a replicate's weights. docs/statistics.md says which figure takes which, and why.
// A report runs these loops thousands of times in a process that has just started, so they go by index.
import { randomGamma } from 'd3-random';
import { groupBy, sumBy } from '../core/collections.js';
import type { Answers, Random, Donor, Row } from './statistic.js';

/** A usable item, ready to be resampled. */
export interface Observation extends Donor {
  /** How many items of the run it stands for. */
  weight: number;
  /** Below 1 where a split vote is counted in parts, one for each side. */
  share: number;
  className: string;
  /** Equal for the turns of one conversation. */
  conversation: string;
  /** It stands in for items of this part of the run without being one of them. */
  isStandIn: boolean;
}

/** Observations that look alike, and so share a row. */
export interface Pattern {
  /** Its index among the rows and weights. */
  index: number;
  members: Observation[];
  weight: number;
}

export const weightOf = ({ weight, share }: Observation): number => weight * share;

/** Sorted, so that the order of the items has no effect on the draws. */
function sortedGroups<Value>(values: Iterable<Value>, toKey: (value: Value) => string): Value[][] {
  const groups = [...groupBy(values, toKey)];
  return groups.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}

export function intoPatterns(
  observations: readonly Observation[],
  row: (answers: Answers) => Row,
): Pattern[] {
  const alike = sortedGroups(observations, (one) =>
    [one.className, one.classVerdicts, row(one.answers), one.weight, one.isStandIn].join('|'),
  );
  return alike.map((members, index) => ({ index, members, weight: sumBy(members, weightOf) }));
}

export interface Resampling {
  patterns: Pattern[];
  canDonate(answers: Answers): boolean;
  /** A phantom's weight, as a share of a real item's. */
  phantomSize: number;
  random: Random;
}

/** The real item that a class's phantom is made after, and that class's share of all that is unknown. */
export interface Donation {
  donor: Observation;
  classShare: number;
}

export interface Redraw {
  /** The patterns' weights, and after them each phantom's. */
  weights: Float64Array;
  /** Overwrites those with the next replicate's, and returns its phantoms' donors. */
  next(): Donation[];
}

/**
 * For a figure about a judge or about people, of whose work these items are only a sample, even where they are the
 * whole run. `keepsClassSizes` says that each class's size in the run is known.
 */
export function redrawEveryItem(resampling: Resampling, keepsClassSizes: boolean): Redraw {
  const { patterns, phantomSize, random } = resampling;
  const gamma = randomGamma.source(random);
  const conversations = conversationsIn(patterns);
  // A sum of gamma draws is a gamma draw, so conversations that look alike share one.
  const alike = sortedGroups(conversations, (turns) => JSON.stringify(turns)).map((same) => ({
    turns: same[0],
    draw: gamma(same.length),
  }));
  const drawPhantom = gamma(phantomSize, clumping(patterns));
  const classes = classesIn(resampling, ({ weight }) => weight);
  const drawSizes = classes.map(({ size }) => gamma(size));
  const weights = new Float64Array(patterns.length + classes.length);

  function drawConversations(): void {
    weights.fill(0);
    for (let group = 0; group < alike.length; group++) {
      const { turns, draw } = alike[group];
      const drawn = draw();
      for (let turn = 0; turn < turns.length; turn++)
        weights[turns[turn].index] += turns[turn].weight * drawn;
    }
  }

  function finishClass({ own, pickDonor, classShare }: DrawnClass, number: number): Donation {
    const donor = pickDonor();
    const phantom = patterns.length + number;
    weights[phantom] = donor.weight * drawPhantom();
    if (keepsClassSizes) scaleTo(drawSizes[number](), own, phantom, weights);
    return { donor, classShare };
  }

  return {
    weights,
    next() {
      drawConversations();
      return classes.map(finishClass);
    },
  };
}

/**
 * For a figure about this run, in which only the unlabelled items are unknown. Undefined if there are none, as the
 * figure is then exact.
 */
export function redrawUnlabelled(resampling: Resampling): Redraw | undefined {
  const { patterns, phantomSize, random } = resampling;
  const gamma = randomGamma.source(random);
  const unlabelledShare = ({ weight, isStandIn }: Observation): number => (isStandIn ? 1 : 1 - 1 / weight);
  const unlabelled = ({ weight, members }: Pattern): number => weight * unlabelledShare(members[0]);
  const draws = patterns.map(({ members }) =>
    gamma(members.length * unlabelledShare(members[0]), members[0].weight),
  );
  const classes = classesIn(resampling, unlabelled);
  if (classes.length === 0) return undefined;

  const whole = patterns.map(({ weight }) => weight);
  const known = patterns.map((pattern) => pattern.weight - unlabelled(pattern));
  const weights = Float64Array.from([...whole, ...classes.map(() => 0)]);

  function drawClass({ own, size, pickDonor, classShare }: DrawnClass, number: number): Donation {
    const donor = pickDonor();
    const phantom = patterns.length + number;
    for (let at = 0; at < own.length; at++) weights[own[at]] = draws[own[at]]();
    weights[phantom] = gamma(phantomSize * unlabelledShare(donor), donor.weight)();
    // Gamma draws with tiny shapes can all be 0, which can't be scaled. The items then keep their original weights.
    const added = scaleTo(size, own, phantom, weights) ? known : whole;
    for (let at = 0; at < own.length; at++) weights[own[at]] += added[own[at]];
    return { donor, classShare };
  }

  return { weights, next: () => classes.map(drawClass) };
}

interface DrawnClass {
  /** Its patterns' indexes among the weights. */
  own: number[];
  /** How much of it is unknown. */
  size: number;
  classShare: number;
  pickDonor(): Observation;
}

/** A donor is the likelier, the more unknown items it stands for. */
function classesIn(
  { patterns, canDonate, random }: Resampling,
  unknown: (pattern: Pattern) => number,
): DrawnClass[] {
  const all = sumBy(patterns, unknown);
  const classes = [...groupBy(patterns, ({ members }) => members[0].className).values()];
  return classes.flatMap((own) => {
    const size = sumBy(own, unknown);
    const donors = own.filter(({ members }) => canDonate(members[0].answers));
    if (size < 1e-9 || donors.length === 0) return [];
    const chances = donors.map(unknown);
    const total = sumBy(chances, Number);
    const pickDonor = (): Observation => {
      let left = random() * total;
      let at = 0;
      while (at < donors.length - 1 && (left -= chances[at]) >= 0) at++;
      return donors[at].members[0];
    };
    return { own: own.map(({ index }) => index), size, classShare: size / all, pickDonor };
  });
}

function scaleTo(size: number, own: number[], phantom: number, weights: Float64Array): boolean {
  let drawn = weights[phantom];
  for (let at = 0; at < own.length; at++) drawn += weights[own[at]];
  if (drawn === 0) return false;
  for (let at = 0; at < own.length; at++) weights[own[at]] *= size / drawn;
  weights[phantom] *= size / drawn;
  return true;
}

/** The turns of a conversation go together, so they take one draw. */
function conversationsIn(patterns: Pattern[]): { index: number; weight: number }[][] {
  const turns = patterns.flatMap(({ index, members }) => members.map((member) => ({ index, member })));
  const conversations = [...groupBy(turns, ({ member }) => member.conversation).values()];
  return conversations.map((own) => own.map(({ index, member }) => ({ index, weight: weightOf(member) })));
}

/**
 * The factor by which a phantom weighs more where conversations have several turns, as an error that the sample missed
 * would come with its conversation's other turns.
 */
function clumping(patterns: Pattern[]): number {
  const items = patterns.flatMap(({ members }) => members);
  const conversations = groupBy(items, ({ conversation }) => conversation).values();
  const together = sumBy(conversations, (turns) => sumBy(turns, weightOf) ** 2);
  return Math.sqrt(together / sumBy(items, (item) => item.weight * weightOf(item)));
}
