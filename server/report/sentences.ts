// The result in words, written once. The first screen, the summary and a paper's paragraph choose among these.
import { present, unique } from '../core/collections.js';
import { describeValue, describeWhere } from '../core/fields.js';
import type { StudyFacts } from '../core/label-table.js';
import { count, listed } from '../core/text.js';
import { USUAL_BAR, type Basis, type Conclusion, type Obstacle } from '../estimate/conclusion.js';
import { MOST_UNSEEN } from '../estimate/evidence.js';
import type { Figures, JudgeReport, WeakPart } from '../estimate/figures/figure-types.js';
import { levelIn, type Rates, type Scores } from '../estimate/scales/figure-names.js';
import type { RestsOn } from '../estimate/unseen.js';
import { levelWords, titleInText, TITLES, type FigureName, type SomeFigures } from './figure-titles.js';
import { decimal, intervalWidth, percent, smallPercent, withInterval } from './numbers.js';
import { tasteSentences } from './tastes.js';

const MOST_MODELS_NAMED = 6;
const MOST_MATCHUPS_NAMED = 3;
/** An undecided figure whose interval is this narrow is called close to the bar, rather than uncertain. */
const NARROW = 0.2;
const NUMBER_WORDS = ['no', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'];

const NOTHING_YET = 'Nobody has labelled an item yet, so there is nothing to report.';

/** The scores to quote, and which items they stand for: without tuned verdicts, and for the whole run if that can be had. */
export function quotedScores(judge: JudgeReport, basis: Basis): { scores: Scores; basis: Basis } {
  const both = judge.unseen ?? judge;
  if (both.population) return { scores: both.population, basis };
  return { scores: both.sample, basis: { ...basis, scope: 'sample' } };
}

const ITEMS: Record<RestsOn, string> = {
  all: 'labelled',
  'held out': 'held-out',
  unseen: 'unseen',
  tuned: 'tuning',
  tuning: 'tuning',
};

/** "on the whole run" */
export function describeBasis({
  scope,
  where,
  restsOn,
  isDrawn,
  coveredShare,
}: Omit<Basis, 'samplingJudge'>): string {
  const part = describeWhere(where) && ` where ${describeWhere(where)}`;
  const items = ITEMS[restsOn];
  if (scope === 'sample') return `on the ${items} items only${part}`;
  const noun = isDrawn ? 'run' : 'table';
  const all = part ? `the ${noun}${part}` : `the whole ${noun}`;
  const isPartial = coveredShare > 0 && coveredShare < 1 - MOST_UNSEEN;
  const covered = isPartial
    ? `the ${percent(coveredShare)} of the ${noun}${part} that the labels stand for`
    : all;
  return `on ${covered}${restsOn === 'all' ? '' : `, from the ${restsOn === 'held out' ? 'held-out half' : `${items} items`}`}`;
}

/** What the first screen opens with. Its first sentence words the conclusion. */
export function openingSentences(figures: Figures): string[] {
  const { standing, judges, items } = figures;
  if (items === 0) return [NOTHING_YET];
  if (!standing) return [peopleConclusion(figures), ...simulatedSentence(figures)];
  return [
    conclusionSentence(figures, standing),

    ...sightedSentences(figures),
    ...weakPartSentences(figures),
    ...tasteSentences(judges[0]),
    ...leftOutSentences(standing),
    ...unseenErrorSentences(standing),
    ...leanSentences(figures),
    ...(peopleFallShort(figures)
      ? ['People fall below the bar with each other too, so the question itself may be unclear.']
      : []),
    ...simulatedSentence(figures),
    ...runSentence(figures.method.study),
  ];
}

/** The result as a paper would state it, beginning with the same conclusion. */
export function resultSentences(figures: Figures): string[] {
  const { standing, judges, items } = figures;
  if (items === 0) return [NOTHING_YET];
  const ofJudge = standing
    ? [
        conclusionSentence(figures, standing),
        ...sightedSentences(figures),
        ...weakPartSentences(figures),
        ...leftOutSentences(standing),
        ...unseenErrorSentences(standing),
        ...judges.flatMap(tasteSentences),
      ]
    : [peopleConclusion(figures)];
  return [
    ...ofJudge,
    ...agreementSentences(figures),
    ...(figures.winRates ? matchupSentences(figures) : levelSentences(figures)),
    ...simulatedSentence(figures),
    'Brackets hold 95% intervals.',
  ];
}

function conclusionSentence(figures: Figures, conclusion: Conclusion): string {
  const { judge, figure, outcome, minimum, obstacles } = conclusion;
  const [weakest] = figures.weakParts;
  const lead = weakest ? `${judge} is clearly worse on ${partName(weakest)}, ` : '';
  const subject = weakest ? 'it' : judge;
  const people = describePeople(figures, conclusion);
  const bar = `the usual bar of ${minimum}`;
  const stated = statedFigure(conclusion);
  if (outcome === 'holds')
    return `${lead && `${lead}though overall `}${subject} agrees well with ${people}: ${stated}, above ${bar}.`;
  if (outcome === 'fails')
    return `${lead && `${lead}and overall `}${subject} agrees too little with ${people}: ${stated}, below ${bar}.`;

  const unsure = `${weakest ? `${lead}and overall it` : 'It'} is too early to tell whether ${subject} can be trusted`;
  if (figure.value === null) return `${unsure}, as ${figure.reason}.`;
  const doubt = (): string => {
    if (obstacles.length > 0) return `but ${obstacleClause(obstacles[0], bar, conclusion.basis)}`;
    if (figure.reason) return `with no interval, as ${figure.reason}`;
    return intervalWidth(figure) <= NARROW ? `close to ${bar}` : `which may be above or below ${bar}`;
  };
  return `${unsure}: against ${people}, ${stated}, ${doubt()}.`;
}

/** Where a kind of error was never seen, the estimate is too good, so the interval's low end comes first. */
function statedFigure(conclusion: Conclusion): string {
  const { name, figure, basis, outcome } = conclusion;
  const stands = describeBasis(basis);
  const subject = `its ${TITLES[name].inText}${stands === 'on the whole run' ? '' : ` ${stands.replace(', from', ' from')}`}`;
  if (!hasUnseenError(conclusion) || figure.low === null || outcome === 'fails')
    return `${subject} is ${withInterval(figure)}`;
  const low = `${outcome === 'holds' ? 'is at least' : 'may be as low as'} ${decimal(figure.low)}`;
  return `${subject} ${low}, with an estimate of ${withInterval(figure)}`;
}

/** "the majority of three people, whose own kappa is 0.31" */
function describePeople(
  { scale, peopleStanding, main, method }: Figures,
  { people, basis }: Conclusion,
): string {
  if (people === 0) return 'the given reference';
  const number =
    method.study?.thirdOnDisagreement && people === 2 ? 'two or three' : (NUMBER_WORDS[people] ?? people);
  const together = { nominal: 'majority', pairwise: 'majority', ordinal: 'median', interval: 'mean' }[scale];
  const isPair = number === 'two' && together === 'majority';
  const who = people === 1 ? 'one person' : `${isPair ? '' : `the ${together} of `}${number} people`;
  const { figure, scope } = peopleStanding;
  if (figure.value === null) return who;
  const own = `${main.amongPeople === 'fleissKappa' ? 'kappa' : 'alpha'}${scope === basis.scope ? '' : ' on the sample'}`;
  return people === 1
    ? `one person (where two labelled an item, their own ${own} is ${decimal(figure.value)})`
    : `${who}, whose own ${own} is ${decimal(figure.value)}`;
}

/** Follows "failed on 5% of". */
export const wholeOf = ({ where }: Pick<Basis, 'where'>): string =>
  describeWhere(where) ? 'that part of the run' : 'the run';

/** Follows "but". `minimum` names what was to be reached. */
export function obstacleClause(obstacle: Obstacle, minimum: string, basis: Basis): string {
  switch (obstacle.kind) {
    case 'unfinished-import':
      return 'an import did not finish, so the study may hold only a part of the run';
    case 'tuned':
      return basis.restsOn === 'tuning'
        ? 'these are the items that it may be tuned on, so they can only rule it out'
        : `${obstacle.judge} came after a look at the errors on these items, so it may be fitted to them`;
    case 'tries':
      return `${count(obstacle.judges, 'judge')} were tried on these items, and as the best may be lucky, ${minimum} is in doubt`;
    case 'uncovered':
      return `no label stands for ${smallPercent(obstacle.share)} of the items`;
    case 'failures':
      return `${obstacle.judge} failed on ${smallPercent(obstacle.share)} of ${wholeOf(basis)}, and with those counted as wrong ${minimum} is in doubt`;
    case 'ties':
      return `people's votes split evenly on ${count(obstacle.items, 'item')}, and with those counted half for each side ${minimum} is in doubt`;
  }
}

export function leftOutSentences({ judge, failedShare, obstacles, figure, basis }: Conclusion): string[] {
  const isSaid = obstacles.at(0)?.kind === 'failures' && figure.value !== null;
  if (failedShare === 0 || isSaid) return [];
  return [
    `${judge} failed on ${smallPercent(failedShare)} of ${wholeOf(basis)}, which its figures leave out.`,
  ];
}

function hasUnseenError(conclusion: Conclusion): boolean {
  return unseenErrorSentences(conclusion).length > 0;
}

export function unseenErrorSentences({ errorsSeen, figure }: Conclusion): string[] {
  if (!errorsSeen || figure.value === null) return [];
  const { positive, flagged, falseAlarms, cleared, misses } = errorsSeen;
  const label = positive.map((name) => `"${name}"`).join(' or ');
  const unseen = present([
    cleared > 0 && misses === 0 && `no miss among the ${count(cleared, 'item')} that it didn't call ${label}`,
    flagged > 0 &&
      falseAlarms === 0 &&
      `no false alarm among the ${count(flagged, 'item')} that it called ${label}`,
  ]);
  return unseen.length > 0
    ? [`People found ${unseen.join(', and ')}, which doesn't rule out rare ones.`]
    : [];
}

export const partName = ({ field, value }: WeakPart): string => describeValue(field, value);

/** Only the most clearly weak part gets its figures, as the others are often the same items under another field. */
function weakPartSentences({ weakParts, main }: Figures): string[] {
  if (weakParts.length === 0) return [];
  const [weakest, ...others] = weakParts;
  const gap = `${withInterval(weakest.figure)}, against ${withInterval(weakest.elsewhere)} elsewhere`;
  return present([
    `On ${partName(weakest)} its ${TITLES[main.judge[0]].inText} is ${gap}, which the overall figure hides.`,
    others.length > 0 && `It is also worse on ${listed(others.map(partName), 3)}.`,
  ]);
}

function peopleConclusion({ peopleStanding: { figure, outcome, scope }, main, annotators }: Figures): string {
  if (figure.n === 0)
    return annotators.length > 0
      ? 'No item has labels from two people, so their agreement is unknown.'
      : 'The items came with a reference alone, so agreement between people is unknown.';
  if (figure.value === null) return `It is too early to tell how well people agree, as ${figure.reason}.`;
  const stated = `their ${TITLES[main.amongPeople].inText}${scope === 'population' ? ' on the whole run' : ''} is ${withInterval(figure)}`;
  return {
    holds: `People agree well with each other: ${stated}, above the usual bar of ${USUAL_BAR}.`,
    fails: `People agree too little with each other: ${stated}, below the usual bar of ${USUAL_BAR}.`,
    undecided: `It is too early to tell whether people agree well with each other: ${stated}.`,
  }[outcome];
}

/** A judge that falls short of people who don't agree with each other may not be at fault. */
export function peopleFallShort({ standing, peopleStanding }: Figures): boolean {
  return standing?.outcome !== 'holds' && peopleStanding.outcome === 'fails';
}

/**
 * People's own errors inflate the rate of a rare label, so their rate is preferred to the judge's only if they
 * clearly agree with each other.
 */
export function canQuotePeople({ standing, peopleStanding }: Figures): boolean {
  if (standing && (standing.people < 2 || standing.obstacles.some(({ kind }) => kind === 'uncovered')))
    return false;
  return peopleStanding.outcome === 'holds' && peopleStanding.scope === 'population';
}

/** Which way the judge's own figure lies, if it is outside the interval of people's. */
export function lean(rates: Rates): 'overstates' | 'understates' | undefined {
  const { judged, corrected } = levelIn(rates);
  if (judged === null || corrected?.low == null || corrected.high === null) return undefined;
  if (judged > corrected.high + 1e-9) return 'overstates';
  return judged < corrected.low - 1e-9 ? 'understates' : undefined;
}

/** A judge can rank or sort well and still be too high or too low throughout. */
function leanSentences(figures: Figures): string[] {
  const way = lean(figures);
  const { judged, corrected } = levelIn(figures);
  // On scores, the bias in the table below measures this same gap, so say nothing if its interval includes 0.
  const { low = null, high = null } = figures.judges[0].population?.bias ?? {};
  const mayBeUnbiased = low !== null && high !== null && low <= 0 && high >= 0;
  if (!way || judged === null || mayBeUnbiased) return [];
  const { noun, format } = levelWords(figures);
  if (canQuotePeople(figures))
    return [
      `It ${way} the ${noun}, at ${format(judged)} against ${withInterval(corrected, format)} once corrected by people. Quote the corrected one.`,
    ];
  return [
    `It puts the ${noun} at ${format(judged)}, and people at ${withInterval(corrected, format)}. These labels don't show which is nearer the truth, so give both.`,
  ];
}

export function runSentence(study: StudyFacts | null): string[] {
  return study?.run ? [`This is the run "${study.run}".`] : [];
}

/** The main figure with the references that were changed after a look at the verdicts, and without them. */
export function sightedSentences({ sighted, judges, main }: Figures): string[] {
  if (sighted === 0) return [];
  const changed = `${count(sighted, 'reference was', 'references were')} changed after a look at the judge's verdicts, and the figures leave ${sighted === 1 ? 'that change' : 'those changes'} out.`;
  const judge = judges.at(0);
  const [lead] = main.judge;
  if (!judge?.afterReview) return [changed];
  const without = (judge.population ?? judge.sample)[lead];
  const subject = `${TITLES[lead].inText}${judge.unseen ? ' on all labelled items' : ''}`;
  return [
    `${changed} With ${sighted === 1 ? 'it' : 'them'}, ${subject} would be ${withInterval(judge.afterReview[lead])} in place of ${withInterval(without)}.`,
  ];
}

function simulatedSentence({ annotators, method }: Figures): string[] {
  const simulated = annotators.filter((name) => method.study?.simulated.includes(name)).length;
  return simulated > 0 ? [`The labels of ${count(simulated, 'annotator')} are simulated.`] : [];
}

/** On pairs, agreement with each vote is shown instead of accuracy. */
const VOTE_FIGURES: FigureName[] = ['agreementWithTies', 'agreementWithoutTies'];
/** With fewer levels, nearly any two are within one of each other. */
export const FEWEST_LEVELS_FOR_WITHIN_ONE = 4;

/** The judge's main figures and people's. Plain agreement is given for both in the same sense, or only for people. */
export function mainFigureNames(
  { main, positive, tolerance, humans }: Figures,
  scores: Scores,
): Record<'judge' | 'people', FigureName[]> {
  // F1 needs a positive label, and macro-F1 stands in for it.
  const own = main.judge.map((name) => (name === 'f1' && positive.length === 0 ? 'macroF1' : name));
  if (humans.agreementWithTies)
    return { judge: [...own, ...VOTE_FIGURES], people: [main.amongPeople, ...VOTE_FIGURES] };
  const alike: FigureName | undefined = ({ 0: 'accuracy', 1: 'withinOne' } as const)[tolerance ?? 0];
  const judge = alike && scores[alike] ? [...own, alike] : own;
  return { judge: unique(judge), people: [main.amongPeople, 'agreement'] };
}

/** The judge's main figures, and people's own. */
export function agreementSentences(figures: Figures): string[] {
  const { humans, judges, standing, tolerance } = figures;
  const quoted = standing && quotedScores(judges[0], standing.basis);
  const names = mainFigureNames(figures, quoted?.scores ?? { n: 0 });
  const stated = (some: SomeFigures, wanted: FigureName[]): string =>
    listed(
      wanted
        .filter((name) => some[name]?.value != null)
        .map((name) => `${titleInText(name, tolerance)} ${withInterval(some[name], TITLES[name].format)}`),
    );
  const ofJudge = quoted && stated(quoted.scores, names.judge);
  const onSample = stated(humans, names.people);
  const onRun = humans.population && stated(humans.population, names.people);
  const ofPeople = onRun
    ? `${onRun} weighted to the whole ${figures.coverage?.isAssumed ? 'table' : 'run'}, and ${stated(humans, names.people.slice(0, 1))} on the sample as it is`
    : onSample && `${onSample} on the labelled items`;
  return present([
    quoted &&
      ofJudge !== '' &&
      `Against people, ${judges[0].name} had ${ofJudge} ${describeBasis(quoted.basis)} (n = ${quoted.scores.n}).`,
    ofPeople !== '' && `Among themselves, people had ${ofPeople} (n = ${humans.agreement.n}).`,
  ]);
}

function levelSentences(figures: Figures): string[] {
  const { noun, format } = levelWords(figures);
  const models = figures.breakdowns.model ?? [];
  const isByModel = models.length > 0 && models.length <= MOST_MODELS_NAMED;
  const parts = isByModel
    ? models.map((row) => ({ name: row.value, ...levelIn(row) }))
    : [{ name: 'all items', ...levelIn(figures) }];
  const clauses = parts.flatMap(({ name, judged, corrected }) => {
    if (corrected?.value == null) return [];
    const byJudge = judged === null ? '' : `${figures.judges[0].name}: ${format(judged)}; `;
    return `${withInterval(corrected, format)} for ${name} (${byJudge}n = ${corrected.n})`;
  });
  if (clauses.length === 0) return [];
  return [`Corrected by people's labels, the ${noun} was ${listed(clauses)}.`, ...modelSentences(figures)];
}

export function modelSentences(figures: Figures): string[] {
  const models = figures.breakdowns.model?.length ?? 0;
  if (models < 2) return [];
  if (figures.modelGaps.length === 0) return ['There are too few labels to tell whether the models differ.'];
  return [
    gapSentence(figures.modelGaps, (models * (models - 1)) / 2, `corrected ${levelWords(figures).word}`),
  ];
}

/** Says whether the models differ. `pairs` is how many pairs of models there are in all. */
export function gapSentence(
  gaps: { higher: string; lower: string; isClear: boolean }[],
  pairs: number,
  measure: string,
): string {
  const clear = gaps.filter(({ isClear }) => isClear);
  if (clear.length === 0)
    return `No model is shown to differ from another: the gaps in ${measure} could be chance.`;
  const named = listed(clear.slice(0, 3).map(({ higher, lower }) => `${higher} is above ${lower}`));
  const unnamed = clear.length > 3 ? `, among ${clear.length} clear gaps` : '';
  const unclear = pairs > clear.length ? ' Any other gap could be chance.' : '';
  return `The models really differ in ${measure}: ${named}${unnamed}.${unclear}`;
}

function matchupSentences({ winRates = [] }: Figures): string[] {
  const known = winRates.filter(({ winRate }) => winRate?.value != null);
  if (known.length === 0) return [];
  if (winRates.length > MOST_MATCHUPS_NAMED)
    return [
      `There is a corrected win rate for ${known.length} of ${count(winRates.length, 'pair')} of models.`,
    ];
  const clauses = known.map(
    ({ model, against, winRate }) => `${model} wins ${withInterval(winRate, percent)} against ${against}`,
  );
  return [`Corrected by people, ${listed(clauses)}.`];
}
