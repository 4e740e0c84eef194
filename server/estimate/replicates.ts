// The two ways to draw a replicate's weights. docs/statistics.md says which figure takes which, and why.
import { randomGamma } from 'd3-random';
import { groupBy, sumBy } from '../core/collections.js';
import { sortedGroups, weightOf, type Observation, type Pattern } from './patterns.js';
import type { Answers, Random } from './scales/scale.js';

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

/** Overwrites the patterns' weights, puts each phantom's after them, and returns the phantoms' donors. */
export type Redraw = (weights: number[]) => Donation[];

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

  return (weights) => {
    weights.fill(0);
    for (const { turns, draw } of alike) {
      const drawn = draw();
      for (const { index, weight } of turns) weights[index] += weight * drawn;
    }
    return classes.map(({ own, pickDonor, classShare }, number) => {
      const donor = pickDonor();
      const phantom = patterns.length + number;
      weights[phantom] = donor.weight * drawPhantom();
      if (keepsClassSizes) scaleTo(drawSizes[number](), own, phantom, weights);
      return { donor, classShare };
    });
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

  return (weights) =>
    classes.map(({ own, size, pickDonor, classShare }, number) => {
      const donor = pickDonor();
      const phantom = patterns.length + number;
      for (const { index } of own) weights[index] = draws[index]();
      weights[phantom] = gamma(phantomSize * unlabelledShare(donor), donor.weight)();
      // Tiny shapes can all draw 0, and then the items keep their weights.
      const wasScaled = scaleTo(size, own, phantom, weights);
      for (const pattern of own)
        weights[pattern.index] += pattern.weight - (wasScaled ? unlabelled(pattern) : 0);
      return { donor, classShare };
    });
}

interface DrawnClass {
  own: Pattern[];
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
    return { own, size, classShare: size / all, pickDonor };
  });
}

function scaleTo(size: number, own: Pattern[], phantom: number, weights: number[]): boolean {
  let drawn = weights[phantom];
  for (const { index } of own) drawn += weights[index];
  if (drawn === 0) return false;
  for (const { index } of own) weights[index] *= size / drawn;
  weights[phantom] *= size / drawn;
  return true;
}

/** The turns of a conversation go together, so they take one draw. */
function conversationsIn(patterns: Pattern[]): { index: number; weight: number }[][] {
  const turns = patterns.flatMap(({ index, members }) => members.map((member) => ({ index, member })));
  const conversations = [...groupBy(turns, ({ member }) => member.conversation).values()];
  return conversations.map((own) => own.map(({ index, member }) => ({ index, weight: weightOf(member) })));
}

/** An error that the sample missed would also come with its conversation's other turns, so a phantom weighs more. */
function clumping(patterns: Pattern[]): number {
  const items = patterns.flatMap(({ members }) => members);
  const conversations = groupBy(items, ({ conversation }) => conversation).values();
  const together = sumBy(conversations, (turns) => sumBy(turns, weightOf) ** 2);
  return Math.sqrt(together / sumBy(items, (item) => item.weight * weightOf(item)));
}
