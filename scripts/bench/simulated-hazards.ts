// Runs on every scale in which a conclusion can go wrong, and the truth about them, worked out apart from the product.
import { randomLcg, randomNormal } from 'd3-random';
import { mean, variance } from 'simple-statistics';
import { countBy, sumBy } from '../../server/core/collections.js';
import { SIDES } from '../../server/core/pair.js';
import type { ScaleSpec } from '../../server/core/scales/rules.js';
import { rulesFor } from '../../server/core/scales/scales.js';
import { FAILED } from '../../server/core/task.js';
import type { ScoreName } from '../../server/estimate/scales/figure-names.js';
import { NO, RATERS, trueKappa, YES, type Turn } from './simulated-run.js';
import { ONE_TO_FIVE, PERCENT, trueSpearman } from './simulated-scores.js';

type Random = () => number;

export interface SimulatedScale {
  name: string;
  spec: ScaleSpec;
  figure: ScoreName;
  /** An answer, as often as it is the true one. */
  anyAnswer(random: Random): string;
  /** What someone says who gets this answer wrong. */
  slip(answer: string, random: Random): string;
  /** What a failed verdict is counted as. */
  farthestFrom(answer: string): string;
  trueFigure(run: readonly Turn[]): number;
}

export function labels(positives: number): SimulatedScale {
  const opposite = (answer: string): string => (answer === YES ? NO : YES);
  return {
    name: `labels, ${100 * positives}% positive`,
    spec: { scale: 'nominal', labels: [YES, NO], positive: [YES] },
    figure: 'cohenKappa',
    anyAnswer: (random) => (random() < positives ? YES : NO),
    slip: opposite,
    farthestFrom: opposite,
    trueFigure: trueKappa,
  };
}

function scores(name: string, spec: ScaleSpec): SimulatedScale {
  const [least, most] = rulesFor(spec).bounds;
  const near = (score: number, spread: number, random: Random): string => {
    const drawn = randomNormal.source(random)(score, spread * (most - least))();
    return `${Math.round(Math.min(most, Math.max(least, drawn)))}`;
  };
  return {
    name,
    spec,
    figure: 'spearman',
    anyAnswer: (random) => near(least + 0.6 * (most - least), 0.27, random),
    slip: (answer, random) => near(Number(answer), 0.3, random),
    farthestFrom: (answer) => `${Number(answer) > (least + most) / 2 ? least : most}`,
    trueFigure: trueSpearman,
  };
}

export const LEVELS = scores('levels', ONE_TO_FIVE);
export const NUMBERS = scores('numbers', PERCENT);

const [A, B, TIE] = SIDES;
const otherSide = (answer: string): string => (answer === A ? B : A);
export const PAIRS: SimulatedScale = {
  name: 'pairs',
  spec: { scale: 'pairwise', labels: [...SIDES], positive: [] },
  figure: 'cohenKappa',
  anyAnswer: (random) => (random() < 0.15 ? TIE : [A, B][Number(random() < 0.5)]),
  slip: otherSide,
  farthestFrom: otherSide,
  trueFigure: trueKappa,
};

/** A judge gives people's answer as often as it `knows`, and otherwise any answer. So its kappa is `knows`. */
export type SimulatedJudge = (turn: Pick<Turn, 'fields' | 'ratings'>) => { knows: number; fails?: number };

export interface World {
  scale: SimulatedScale;
  judges: SimulatedJudge[];
  turns?: number;
  turnsEach?: number;
  /** How often a turn shares its conversation's true answer, and the judge's luck with it. */
  together?: number;
  /** How often each of three people slips. */
  slips?: number;
}

export const CATEGORIES = ['c0', 'c1', 'c2', 'c3'];

/** Two models and four categories, in cells of equal size. */
export function simulateWorld(world: World, random: Random): Turn[] {
  const { scale, judges, turns = 800, turnsEach = 1, together = 0, slips = 0 } = world;
  const { reference: combine } = rulesFor(scale.spec);
  const drawLuck = () => ({
    truth: scale.anyAnswer(random),
    byJudge: judges.map(() => ({ roll: random(), guess: scale.anyAnswer(random) })),
  });
  return Array.from({ length: turns / turnsEach }).flatMap((_, conversation) => {
    const shared = drawLuck();
    const fields = {
      model: `m${conversation % 2}`,
      turn: '1',
      category: CATEGORIES[(conversation >> 1) % 4],
    };
    return Array.from({ length: turnsEach }, (): Turn => {
      const { truth, byJudge } = turnsEach === 1 || random() < together ? shared : drawLuck();
      const ratings = RATERS.map(() => (random() < slips ? scale.slip(truth, random) : truth));
      const reference = slips > 0 ? (combine(ratings) ?? truth) : truth;
      const lot = Math.floor(random() * 2 ** 32);
      const verdicts = judges.map((judge, index) => {
        const { knows, fails = 0 } = judge({ fields, ratings });
        if (random() < fails) return FAILED;
        return byJudge[index].roll < knows ? reference : byJudge[index].guess;
      });
      return { fields, conversation, lot, ratings, reference, verdicts };
    });
  });
}

/** So many turns that its figures are those of the judge and the people, and no longer of the items. */
export function endlessRun(world: World): Turn[] {
  return simulateWorld({ ...world, turns: 240_000 }, randomLcg(0.5));
}

/** The first judge's figure where it answers, and with its failures counted as wrong. */
export function trueFigures({ scale }: World, run: Turn[]): { plain: number; strict: number } {
  const answeringWrongly = (turn: Turn): Turn =>
    turn.verdicts[0] === FAILED ? { ...turn, verdicts: [scale.farthestFrom(turn.reference)] } : turn;
  return {
    plain: scale.trueFigure(run.filter(({ verdicts }) => verdicts[0] !== FAILED)),
    strict: scale.trueFigure(run.map(answeringWrongly)),
  };
}

/** Fleiss' kappa; or for scores Krippendorff's alpha, on the numbers or on the levels' ranks. */
export function truePeopleAgreement({ scale }: World, run: Turn[]): number {
  const all = run.flatMap(({ ratings }) => ratings);
  const counts = [...countBy(all, String)];
  if (scale.figure === 'cohenKappa') {
    const observed = mean(run.map(({ ratings: [first, second] }) => Number(first === second)));
    const chance = sumBy(counts, ([, times]) => (times / all.length) ** 2);
    return (observed - chance) / (1 - chance);
  }
  const rankOf = (score: string): number =>
    sumBy(counts, ([other, times]) => (other === score ? times / 2 : times * Number(+other < +score)));
  const places = new Map(counts.map(([score]) => [score, scale === LEVELS ? rankOf(score) : Number(score)]));
  const place = (score: string): number => places.get(score) ?? NaN;
  const apart = mean(run.map(({ ratings: [first, second] }) => (place(first) - place(second)) ** 2));
  return 1 - apart / (2 * variance(all.map(place)));
}

/** The alt-test's d: how much more often the first person is nearer to the two others than the judge is. */
export function trueLeadOfPerson({ scale }: World, run: Turn[]): number {
  const distance = (answer: string, other: string): number =>
    scale.figure === 'cohenKappa' ? Number(answer !== other) : (Number(answer) - Number(other)) ** 2;
  const leads = run.map(({ ratings: [own, ...others], verdicts: [verdict] }) =>
    Math.sign(sumBy(others, (other) => distance(verdict, other) - distance(own, other))),
  );
  return mean(leads);
}
