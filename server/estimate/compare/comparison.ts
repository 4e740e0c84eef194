// Whether a second judge can replace the first.
import { mapValues, unique, withLazy } from '../../core/collections.js';
import type { Figure } from '../../core/figure.js';
import { isLabelled, knownDesign, type RatedItem } from '../../core/label-table.js';
import { altTest, type AltTest } from '../../stats/alt-test.js';
import { mcnemarP } from '../../stats/mcnemar.js';
import { difference } from '../../stats/ratio.js';
import { bootstrap } from '../bootstrap.js';
import {
  decide,
  evidenceFor,
  isPlain,
  strictest,
  type Assumptions,
  type Decision,
  type Obstacle,
} from '../conclusion.js';
import { failureAdder, failureRate } from '../failures.js';
import { countHeldOut } from '../figures/all.js';
import { countMissingVerdicts } from '../figures/judge-figures.js';
import { bothScopes, inBothScopes, scoreJudge, type BothScopes } from '../figures/judge-against-people.js';
import { sampledItems, withItems, withoutSetApart, type Part } from '../part.js';
import { referenceThenOthers } from '../scales/common.js';
import type { Differences, MainFigures } from '../scales/figure-names.js';
import { scaleFor } from '../scales/scale-for.js';
import { countTries, isTuned, scoredPart, scoringOf, type RestsOn } from '../unseen.js';
import { referenceAndVerdicts } from '../usable.js';
import { weigh } from '../weigh.js';

const DEFAULT_MARGIN = 0.05;
/** The alt-test's allowance for a judge being cheaper than an annotator. */
const DEFAULT_EPSILON = 0.15;
const ROUNDING = 1e-9;

export const UNSURE = 'too few labels to tell';
export type Finding = 'better' | 'no worse' | 'worse' | typeof UNSURE;

export interface ComparedJudge extends BothScopes {
  name: string;
  /** One of its verdicts came after the owner's look at that item, which flatters its scores. */
  tuned: boolean;
  restsOn: RestsOn;
  /** Labelled items on which it failed, and on which it wasn't run; and the share of the run on which it fails. */
  failed: number;
  unjudged: number;
  failedShare: number;
  /** Its scores if it were wrong on each labelled item on which it failed; null if there is none. */
  worstCase: BothScopes | null;
  altTest: AltTest | null;
  /** Why `altTest` is null, when it is. */
  altTestReason: string | null;
}

export interface ComparisonFigures extends Differences {
  judges: [ComparedJudge, ComparedJudge];
  mcnemarP: number;
  onlyFirstRight: number;
  onlySecondRight: number;
  population: Differences | null;
  populationReason: string | null;
  /** The whole-run differences if the second judge were wrong on each labelled item on which it failed. */
  worstCase: Differences | null;
  /** The loss that is put up with, as a share of the scale's `range`. */
  margin: number;
  range: [number, number];
  main: MainFigures;
  /** Models under test with no labelled item. */
  notValidated: string[];
  /** Set where the sample has a held-out half. */
  heldOut: { items: number; judgesTried: number } | null;
  judgesTried: number;
  conclusion: Finding;
  obstacles: Obstacle[];
  /** Where the draw is unknown, so that no labels could decide for the whole run: the same rule on the labelled items. */
  sampleConclusion: Finding | null;
  /** Better or no worse, with every model validated: what `--require-no-worse` asks for. */
  safeToSwitch: boolean;
}

/** Why the finding is what it is. */
export interface Grounds extends Decision {
  finding: Finding;
  /** The second judge minus the first on each of the scale's criteria, as a share of its span. Higher is better. */
  gains: Record<string, Figure>;
  /** The labels that neither judge gives, which can't tell them apart. */
  unusedLabels: string[];
  /** The second judge gives every usable item the same answer. */
  isConstant: boolean;
}

export interface CompareSettings {
  margin?: number;
  epsilon?: number;
  /** The models under test. */
  models?: string[];
}

/** Compares two judges on the same items. Weights depend only on the draw, so neither need be the sampling judge. */
export function compareJudges(
  run: Part,
  names: [string, string],
  { margin = DEFAULT_MARGIN, epsilon, models = [] }: CompareSettings = {},
): { figures: ComparisonFigures; grounds: Grounds } {
  const scored = scoredPart(run, ...names);
  const [first, second] = names.map((name) => comparedJudge(run, name, epsilon, names));
  const differencesIn = (part: Part) =>
    inBothScopes(part, referenceAndVerdicts(...names), (evidence, scale) => scale.differences(evidence));
  const differences = differencesIn(scored);
  const grounds = findGrounds(run, names, margin);

  const labelledModels = new Set(scored.items.filter(isLabelled).map(({ fields }) => fields.model));
  const notValidated = models.filter((model) => !labelledModels.has(model));
  const isForTheRun = grounds.basis.scope === 'population';
  const conclusion = isForTheRun ? grounds.finding : UNSURE;
  const { bounds, main } = scaleFor(run.table);
  const figures: ComparisonFigures = {
    ...differences.sample,
    ...mcnemarTest(scored, names),
    population: differences.population,
    populationReason: differences.populationReason,
    worstCase: second.failed > 0 ? differencesIn(answeringWrongly(scored, second.name)).population : null,
    judges: [first, second],
    margin,
    range: bounds,
    main,
    notValidated,
    heldOut: countHeldOut(run),
    judgesTried: countTries(run, names),
    conclusion,
    obstacles: grounds.obstacles,
    sampleConclusion: isForTheRun ? null : grounds.finding,
    safeToSwitch: (conclusion === 'better' || conclusion === 'no worse') && notValidated.length === 0,
  };
  return { figures, grounds };
}

/** "No worse" is the claim that no criterion loses more than the margin, and is decided as any other claim is. */
export function findGrounds(run: Part, names: [string, string], margin = DEFAULT_MARGIN): Grounds {
  const [rival, judge] = names;
  const usable = scoredPart(run, ...names).items.filter(referenceAndVerdicts(...names).usable);
  const given = names.map((name) => unique(usable.flatMap(({ verdicts }) => verdicts.get(name) ?? [])));
  const unusedLabels = run.table.labels.filter((label) => !given.flat().includes(label));
  const gainsIf = (assumed: Assumptions): Record<string, Figure> => {
    const gains = Object.entries(measureGains(run, names, assumed));
    return Object.fromEntries(gains.filter(([criterion]) => !unusedLabels.includes(criterion)));
  };
  const gains = gainsIf({});
  const measure = (assumed: Assumptions): Figure[] =>
    Object.values(isPlain(assumed) ? gains : gainsIf(assumed));
  const decision = decide(run, { judge, rival, minimum: -margin, measure });

  const isConstant = given[1].length === 1;
  const find = (): Finding => {
    if (decision.outcome === 'fails') return 'worse';
    if (decision.outcome === 'undecided' || decision.open.unjudged > 0 || isConstant) return UNSURE;
    const surest = measure(strictest(run, judge, rival));
    // A sure loss rules out "better", or each of two judges could be better than the other.
    const hasLoss = surest.some(({ high }) => (high ?? 0) < -ROUNDING);
    return !hasLoss && surest.some(({ low }) => (low ?? 0) > ROUNDING) ? 'better' : 'no worse';
  };
  return { ...decision, finding: find(), gains, unusedLabels, isConstant };
}

function measureGains(run: Part, names: [string, string], assumed: Assumptions): Record<string, Figure> {
  const evidence = evidenceFor(run, names, assumed);
  if ('reason' in evidence) return {};
  const scale = scaleFor(run.table, names);
  const [forFirst, forSecond] = names.map((name) => {
    const rate = name === assumed.failuresWrong ? failureRate(run, name) : { share: 0, n: 0 };
    return failureAdder(evidence, scale, { row: referenceThenOthers }, rate);
  });
  const gains = bootstrap<Record<string, Figure>>(evidence, {
    row: referenceThenOthers,
    hasManyRows: scale.ceiling.hasManyRows,
    measure(...replicate) {
      const first = scale.criteria(...forFirst(...replicate), 1);
      const second = scale.criteria(...forSecond(...replicate), 2);
      return mapValues(second, (estimate, name) => difference(first[name], estimate));
    },
  });
  // A gain lacks an interval only where a draw has shown that the judges never differ, so it is taken as exact.
  return mapValues(gains, (gain) => ({
    ...gain,
    low: gain.low ?? gain.value,
    high: gain.high ?? gain.value,
  }));
}

/** One judge's side of a comparison, scored on the items on which none of the judges in `beside` is tuned. */
export function comparedJudge(
  run: Part,
  name: string,
  epsilon = DEFAULT_EPSILON,
  beside = [name],
): ComparedJudge {
  const { scored, restsOn } = scoringOf(run, beside);
  const scores = scoreJudge(scored, name);
  const isRuledOut = run.table.facts?.thirdOnDisagreement;
  const tested = isRuledOut ? null : standInTest(scored, name, epsilon);
  const whyNot = isRuledOut ? 'only disputed items have a third label' : 'too few shared items';
  const known = {
    name,
    tuned: isTuned(run.table, name),
    restsOn,
    ...countMissingVerdicts(scored.items, name),
    failedShare: failureRate(run, name).share,
    altTest: tested,
    altTestReason: tested ? null : whyNot,
  };
  return withLazy(known, {
    sample: () => scores.sample,
    population: () => scores.population,
    worstCase: () => (known.failed > 0 ? bothScopes(scoreJudge(answeringWrongly(scored, name), name)) : null),
  });
}

/** The alt-test, weighted to the run if the draw is known. */
export function standInTest(part: Part, judge: string, epsilon = DEFAULT_EPSILON): AltTest | null {
  const design = knownDesign(part.table);
  const isUsable = ({ ratings, verdicts }: RatedItem): boolean => ratings.size > 1 && verdicts.has(judge);
  const weighted = design
    ? weigh(design, part, isUsable).items
    : part.items.map((item) => ({ item, weight: 1 }));
  const duels = weighted.map(({ item, weight }) => ({
    ratings: item.ratings,
    verdict: item.verdicts.get(judge) ?? null,
    weight,
  }));
  return altTest(duels, { epsilon, closeness: scaleFor(part.table).closeness });
}

/** The part with a wrong answer wherever this judge failed. */
function answeringWrongly(part: Part, judge: string): Part {
  const { against } = scaleFor(part.table);
  const answerWrongly = (item: RatedItem): RatedItem => {
    if (item.reference === null || !item.failed.includes(judge)) return item;
    const label = against(item.reference, [...item.ratings.values()]);
    return label === undefined ? item : { ...item, verdicts: new Map([...item.verdicts, [judge, label]]) };
  };
  return withItems(part, (items) => items.map(answerWrongly));
}

function mcnemarTest(
  part: Part,
  [first, second]: [string, string],
): Pick<ComparisonFigures, 'mcnemarP' | 'onlyFirstRight' | 'onlySecondRight'> {
  const paired = sampledItems(withoutSetApart(part)).filter(referenceAndVerdicts(first, second).usable);
  const { matches } = scaleFor(part.table);
  const isRight = ({ reference, verdicts }: RatedItem, judge: string): boolean =>
    matches(verdicts.get(judge) ?? '', reference ?? '');
  const onlyFirstRight = paired.filter((item) => isRight(item, first) && !isRight(item, second)).length;
  const onlySecondRight = paired.filter((item) => isRight(item, second) && !isRight(item, first)).length;
  return { mcnemarP: mcnemarP(onlyFirstRight, onlySecondRight), onlyFirstRight, onlySecondRight };
}
