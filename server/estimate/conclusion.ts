// The one rule that turns figures into a conclusion. Every command, page and file words its value.
import { present } from '../core/collections.js';
import type { Where } from '../core/fields.js';
import { noFigure, type Figure } from '../core/figure.js';
import { isDrawn, isLabelled, knownDesign } from '../core/label-table.js';
import { FAILED } from '../core/task.js';
import { bootstrap, type Evidence, type Scope } from './bootstrap.js';
import { evidenceIn, withoutFailedVerdicts, type NoEvidence, MOST_UNSEEN } from './evidence.js';
import { failureRate, withFailures } from './failures.js';
import { needForFreshItems, needToSettle, type Need } from './figures/planning.js';
import { fullScores } from './figures/judge-against-people.js';
import { type Part, sampledItems } from './part.js';
import type { MainFigures, ScoreFigures, ScoreName } from './scales/figure-names.js';
import { scaleFor } from './scales/scale-for.js';
import { findGap, isWaiting, wasAsked, type Gap } from './uncovered.js';
import { isTuned, scoredPart, scoringOf, triesToAllowFor, type RestsOn } from './unseen.js';
import { referenceAndVerdicts, type Needs } from './usable.js';
import { totalSize, weigh } from './weigh.js';

export type Outcome = 'holds' | 'fails' | 'undecided';

/** What keeps a conclusion from holding, whatever its interval says. The first gives the next step. */
export type Obstacle =
  | { kind: 'unfinished-import'; logs: string[] }
  | { kind: 'tuned'; judge: string; need: Need }
  | ({ kind: 'uncovered' } & Gap)
  | { kind: 'failures'; judge: string; share: number }
  | { kind: 'ties'; items: number }
  | { kind: 'tries'; judges: number };

/** Which items a figure stands for. */
export interface Basis {
  scope: Scope;
  where: Where;
  restsOn: RestsOn;
  /** Judgecheck drew the sample. If not, a `population` is a table whose labelled rows are taken to be random. */
  isDrawn: boolean;
  /** The share of that part of the run that it stands for. */
  coveredShare: number;
  samplingJudge: string | null;
}

export interface Decision {
  outcome: Outcome;
  obstacles: Obstacle[];
  basis: Basis;
  /** Drawn items that wait for a label, labelled ones that a judge hasn't seen, and those whose votes split evenly. */
  open: { unlabelled: number; unjudged: number; splitVotes: number };
}

export interface Conclusion extends Decision {
  judge: string;
  name: ScoreName;
  minimum: number;
  figure: Figure;
  /** The median number of people's labels on a scored item. */
  people: number;
  failedShare: number;
  /** For labels with a positive one: the labelled items on each side of the judge, and its errors among them. */
  errorsSeen:
    ({ positive: string[] } & Record<'flagged' | 'falseAlarms' | 'cleared' | 'misses', number>) | null;
  /** The labels that would probably settle it, where nothing else stands in the way. */
  need: Need | null;
}

/** Figures leave out failed verdicts and split votes. A conclusion must also hold with them in. */
export interface Assumptions extends Pick<Needs, 'countsSplits' | 'takesFailedGroup'> {
  /** The judge whose failed verdicts count as wrong. */
  failuresWrong?: string;
  /** The number of judges that this one may have been picked from. */
  tries?: number;
}

/** The claim that every figure that `measure` returns is at least the minimum. */
export interface Claim {
  judge: string;
  /** The judge that it is measured against, in a comparison. */
  rival?: string;
  minimum: number;
  measure(assumed: Assumptions): Figure[];
}

/** Conventions: where a kappa is called substantial, and a correlation strong. */
export const USUAL_BAR = 0.6;
/** With fewer unseen items than this, a tuned judge's interval is no guide to how many more it needs. */
const ENOUGH_UNSEEN = 96;
const OTHER_BARS: Partial<Record<ScoreName, number>> = { spearman: 0.7 };

export function usualConclusion(part: Part, judge: string, { judge: [lead] }: MainFigures): Conclusion {
  return conclude(part, judge, lead, OTHER_BARS[lead] ?? USUAL_BAR);
}

/** Whether a judge's figure reaches a minimum, on a part of the run. */
export function conclude(part: Part, judge: string, name: ScoreName, minimum: number): Conclusion {
  const { scored, restsOn } = scoringOf(part, [judge]);
  const figure = plainFigure(scored, judge, name);
  const measure = (assumed: Assumptions): Figure[] => [
    isPlain(assumed) ? figure : strictFigure(part, judge, name, assumed),
  ];
  const decision = decide(part, { judge, minimum, measure });
  const lacksLabels =
    decision.outcome === 'undecided' && decision.obstacles.every(({ kind }) => kind === 'tries');
  const findNeed = (): Need => {
    if (restsOn !== 'all' && scored.items.length < ENOUGH_UNSEEN) return needForFreshItems(part, judge);
    const { tries } = strictest(part, judge);
    const need = needToSettle(
      scored,
      judge,
      tries ? strictFigure(part, judge, name, { tries }) : figure,
      minimum,
    );
    return restsOn === 'all' ? need : { ...need, aim: needForFreshItems(part, judge).aim };
  };
  const usable = scored.items.filter(referenceAndVerdicts(judge).usable);
  const people = usable.map(({ ratings }) => ratings.size).sort((a, b) => a - b);
  return {
    judge,
    name,
    minimum,
    figure,
    ...decision,
    people: people[Math.floor((people.length - 1) / 2)] ?? 0,
    failedShare: failureRate(part, judge).share,
    errorsSeen: countErrors(scored, judge),
    need: lacksLabels ? findNeed() : null,
  };
}

/** A claim fails if any interval lies below the minimum, and holds if all lie at or above it and no obstacle stands. */
export function decide(part: Part, claim: Claim): Decision {
  const judges = present([claim.rival, claim.judge]);
  const outcomeIf = (assumed: Assumptions): Outcome =>
    allOf(claim.measure(assumed).map((figure) => reaches(figure, claim.minimum)));
  const { scored, unseen, restsOn } = scoringOf(part, judges);
  // Tuning items flatter one judge. Comparing two versions on them is allowed, as that only chooses between the two.
  const isFlattered = restsOn === 'tuned' || (restsOn === 'tuning' && claim.rival === undefined);
  const byInterval = outcomeIf({});
  const gap = findGap(scored, judges);
  const leftOut = shareLeftOut(part, judges);
  const logs = part.table.unfinishedImports ?? [];

  const isBare = gap.share > MOST_UNSEEN || (gap.share > 0 && 'reason' in evidenceFor(part, judges, {}));
  const restDiffers =
    leftOut > MOST_UNSEEN &&
    byInterval !== 'undecided' &&
    outcomeIf({ takesFailedGroup: true }) !== byInterval;
  const obstacles = present<Obstacle>([
    logs.length > 0 && { kind: 'unfinished-import', logs },
    isFlattered && {
      kind: 'tuned',
      judge: judges.findLast((one) => isTuned(part.table, one)) ?? claim.judge,
      need: needForFreshItems(part, claim.judge),
    },
    isBare && { kind: 'uncovered', ...gap },
    !isBare && restDiffers && { kind: 'uncovered', ...gap, share: leftOut, cause: 'sampling failures' },
    ...(byInterval === 'holds' && !isFlattered ? strictObstacles(part, claim, outcomeIf) : []),
    byInterval === 'fails' && rivalsFailures(part, claim.rival, outcomeIf),
  ]);
  // A failing claim still fails after an unfinished import, as the judge is clearly bad on what was imported. It also
  // fails after tuning, which only flatters a judge, unless the rival is tuned.
  const isNoExcuse = (obstacle: Obstacle): boolean =>
    obstacle.kind === 'unfinished-import' ||
    (obstacle.kind === 'tuned' && !(claim.rival && isTuned(part.table, claim.rival)));
  const blocking = obstacles.filter((obstacle) => byInterval === 'holds' || !isNoExcuse(obstacle));
  return {
    outcome: blocking.length > 0 ? 'undecided' : byInterval,
    obstacles,
    basis: {
      scope: decidingScope(part),
      where: part.where,
      restsOn,
      isDrawn: isDrawn(part.table),
      coveredShare: Math.max(0, 1 - gap.share - leftOut),
      samplingJudge: knownDesign(part.table)?.samplingJudge ?? null,
    },
    open: {
      unlabelled: knownDesign(part.table)?.isAssumed ? 0 : unseen.items.filter(isWaiting).length,
      unjudged: unseen.items.filter((item) => isLabelled(item) && !judges.every((one) => wasAsked(item, one)))
        .length,
      splitVotes: countSplitVotes(scored),
    },
  };
}

/** Whether a figure is at least the minimum, going by its interval. Without one, nothing is decided. */
export function reaches(figure: Figure | undefined, minimum: number): Outcome {
  if (figure?.low == null || figure.high === null) return 'undecided';
  if (figure.low >= minimum) return 'holds';
  return figure.high < minimum ? 'fails' : 'undecided';
}

export function allOf(outcomes: Outcome[]): Outcome {
  if (outcomes.includes('fails')) return 'fails';
  return outcomes.length > 0 && !outcomes.includes('undecided') ? 'holds' : 'undecided';
}

/** The harshest assumptions that apply here. A claim holds only if it also holds under all of them together. */
export function strictest(part: Part, judge: string, rival?: string): Assumptions {
  const judges = present([rival, judge]);
  return {
    failuresWrong: failureRate(part, judge).share > 0 ? judge : undefined,
    countsSplits: countSplitVotes(scoredPart(part, ...judges)) > 0,
    tries: triesToAllowFor(part, judge, judges),
  };
}

function strictObstacles(
  part: Part,
  { judge, rival }: Claim,
  outcomeIf: (assumed: Assumptions) => Outcome,
): Obstacle[] {
  const all = strictest(part, judge, rival);
  if (outcomeIf(all) === 'holds') return [];
  const hazards = present<{ assumed: Assumptions; obstacle: Obstacle }>([
    all.failuresWrong !== undefined && {
      assumed: { failuresWrong: judge },
      obstacle: { kind: 'failures', judge, share: failureRate(part, judge).share },
    },
    all.countsSplits && {
      assumed: { countsSplits: true },
      obstacle: { kind: 'ties', items: countSplitVotes(scoredPart(part, ...present([rival, judge]))) },
    },
    all.tries !== undefined && {
      assumed: { tries: all.tries },
      obstacle: { kind: 'tries', judges: all.tries },
    },
  ]);
  const enoughAlone =
    hazards.length > 1 ? hazards.filter(({ assumed }) => outcomeIf(assumed) !== 'holds') : [];
  return (enoughAlone.length > 0 ? enoughAlone : hazards).map(({ obstacle }) => obstacle);
}

/** A rival may look better only because its failures are left out. That is an obstacle to calling the judge worse. */
function rivalsFailures(
  part: Part,
  rival: string | undefined,
  outcomeIf: (assumed: Assumptions) => Outcome,
): Obstacle | undefined {
  if (rival === undefined) return undefined;
  const { share } = failureRate(part, rival);
  const isExcused = share > 0 && outcomeIf({ failuresWrong: rival }) !== 'fails';
  return isExcused ? { kind: 'failures', judge: rival, share } : undefined;
}

/**
 * The share of the run that scores leave out because the sampling judge failed there. If that judge is among `judges`,
 * its failures aren't included, as they are an obstacle of their own.
 */
function shareLeftOut(part: Part, judges: string[]): number {
  const sampling = knownDesign(part.table)?.samplingJudge;
  if (sampling == null || part.slices.length === 0) return 0;
  const kept = withoutFailedVerdicts(part, referenceAndVerdicts(...judges)).slices;
  const ownFailures = part.slices.filter(({ group, verdict }) => group === FAILED && verdict === null);
  const accountedFor = totalSize(kept) + (judges.includes(sampling) ? totalSize(ownFailures) : 0);
  return 1 - accountedFor / totalSize(part.slices);
}

const countSplitVotes = ({ items }: Part): number => items.filter(({ split }) => split).length;

export const isPlain = (assumed: Assumptions): boolean => !Object.values(assumed).some(Boolean);

/** The sample's figures never stand in for missing whole-run ones. */
function decidingScope({ table }: Part): Scope {
  return knownDesign(table) ? 'population' : 'sample';
}

/** What a claim about these judges rests on. */
export function evidenceFor(part: Part, judges: string[], assumed: Assumptions): Evidence | NoEvidence {
  const { countsSplits, takesFailedGroup } = assumed;
  const needs: Needs = {
    judges,
    countsSplits,
    takesFailedGroup,
    usable: ({ reference, split, verdicts }) =>
      (reference !== null || Boolean(countsSplits && split)) && judges.every((judge) => verdicts.has(judge)),
  };
  return restingOn(part, judges, needs, assumed);
}

function restingOn(
  part: Part,
  judges: string[],
  needs: Needs,
  { tries }: Assumptions,
): Evidence | NoEvidence {
  const scale = scaleFor(part.table, needs.judges);
  const evidence = evidenceIn(decidingScope(part), scoredPart(part, ...judges), needs, scale);
  return tries === undefined || 'reason' in evidence ? evidence : { ...evidence, tail: 0.05 / tries };
}

function plainFigure(scored: Part, judge: string, name: ScoreName): Figure {
  const scores = fullScores(scored, judge);
  const figure = scores[decidingScope(scored)]?.[name];
  return figure ?? noFigure(scores.populationReason ?? 'there is no such figure', scores.sample.n);
}

function strictFigure(part: Part, judge: string, name: ScoreName, assumed: Assumptions): Figure {
  const evidence = evidenceFor(part, [judge], assumed);
  if ('reason' in evidence) return noFigure(evidence.reason);
  const scale = scaleFor(part.table, [judge]);
  const rate = assumed.failuresWrong ? failureRate(part, judge) : { share: 0, n: 0 };
  return (
    withFailures(evidence, scale, rate)[name] ??
    withoutShare(furtherFigure(part, judge, name, assumed), rate.share)
  );
}

function furtherFigure(part: Part, judge: string, name: ScoreName, assumed: Assumptions): Figure {
  const further = scaleFor(part.table).further?.judge(judge) ?? [];
  const figures = further.flatMap(({ needs, statistic }) => {
    const evidence = name in statistic.measure([], []) && restingOn(part, [judge], needs, assumed);
    const scores: ScoreFigures = !evidence || 'reason' in evidence ? {} : bootstrap(evidence, statistic);
    return scores[name] ?? [];
  });
  return figures.at(0) ?? plainFigure(scoredPart(part, judge), judge, name);
}

/**
 * Counts a `failed` share of verdicts as misses, in a figure that only some scales have, such as a pair's agreement.
 * Those are shares of hits among all votes, so scaling them down is enough.
 */
function withoutShare(figure: Figure, failed: number): Figure {
  const less = (share: number | null): number | null => share && share * (1 - failed);
  return { ...figure, value: less(figure.value), low: less(figure.low), high: less(figure.high) };
}

function countErrors({ table, items }: Part, judge: string): Conclusion['errorsSeen'] {
  if (table.positive.length === 0) return null;
  const isPositive = (label: string | null | undefined): boolean => table.positive.includes(label ?? '');
  const usable = items.filter(referenceAndVerdicts(judge).usable);
  const flagged = usable.filter(({ verdicts }) => isPositive(verdicts.get(judge)));
  const cleared = usable.filter(({ verdicts }) => !isPositive(verdicts.get(judge)));
  return {
    positive: table.positive,
    flagged: flagged.length,
    falseAlarms: flagged.filter(({ reference }) => !isPositive(reference)).length,
    cleared: cleared.length,
    misses: cleared.filter(({ reference }) => isPositive(reference)).length,
  };
}

/**
 * The figure that versions of a judge are compared on: the main one, with failures counted as errors so that failing on
 * hard items gains nothing.
 */
export function figureWithFailures(part: Part, judge: string): Figure {
  const [name] = scaleFor(part.table).main.judge;
  if (failureRate(part, judge).share === 0) return plainFigure(part, judge, name);
  return strictFigure(part, judge, name, { failuresWrong: judge });
}

/** What each item weighs in a judge's conclusion, or with no judge in the corrected rate. One that plays no part has no entry. */
export function conclusionWeights(run: Part, judge: string | undefined): Map<string, number> {
  const judges = present([judge]);
  const needs = referenceAndVerdicts(...judges);
  const scored = judge === undefined ? run : scoredPart(run, judge);
  const design = knownDesign(run.table);
  if (!design)
    return new Map(
      sampledItems(scored)
        .filter(needs.usable)
        .map(({ id }) => [id, 1]),
    );
  const { items, lacking } = weigh(
    design,
    judge === undefined ? scored : withoutFailedVerdicts(scored, needs),
    needs.usable,
  );
  return new Map(lacking.length > 0 ? [] : items.map(({ item, weight }) => [item.id, weight]));
}
