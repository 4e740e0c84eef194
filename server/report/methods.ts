// The methods paragraph for a paper. It claims only what the study records.
import { sumBy } from '../core/collections.js';
import { UNJUDGED, type Aim } from '../core/design.js';
import { describeWhere } from '../core/fields.js';
import type { DrawFacts, StudyFacts, JudgeFacts } from '../core/label-table.js';
import { version } from '../core/package.js';
import type { ScaleName } from '../core/scales/rules.js';
import { FAILED } from '../core/task.js';
import { count, listed } from '../core/text.js';
import { MOST_ROWS_IN_FULL, REPLICATES_IF_LARGE } from '../estimate/bootstrap.js';
import type { Figures } from '../estimate/figures/figure-types.js';
import { levelWords, TITLES } from './figure-titles.js';
import { percent, smallPercent, whole } from './numbers.js';
import { agreementSentences, sightedSentences } from './sentences.js';

type Sentences = (string | false | null)[];

const all = (names: readonly string[]): string => listed(names, Infinity);
const oneOf = (texts: string[]): string => texts.map((text) => `"${text}"`).join(' or ');

export function methodsParagraph(figures: Figures): string {
  const { study } = figures.method;
  const sentences = study
    ? [
        ...(figures.coverage && !figures.coverage.isAssumed
          ? [...onPopulation(figures, study), ...onSample(figures, study)]
          : []),
        ...onPeople(figures, study),
        ...onLooks(figures, study),
      ]
    : [
        `${figures.annotators.length > 0 ? `${count(figures.annotators.length, 'annotator')} labelled` : 'A given reference labels'} ${count(figures.items, 'item')} ${scaleWords(figures).answers}.`,
      ];
  return [...sentences, ...onAnalysis(figures), ...agreementSentences(figures)].filter(Boolean).join(' ');
}

function onPopulation({ coverage, where }: Figures, study: StudyFacts): Sentences {
  const details = [
    study.models.length > 0 && `models: ${all(study.models)}`,
    study.categories.length > 0 && `categories: ${all(study.categories)}`,
    study.promptTypes.length > 0 && `prompt type: ${all(study.promptTypes)}`,
    study.directions.includes('against') && `direction: ${all(study.directions)}`,
  ].filter(Boolean);
  return [
    study.run !== null && `This report is on the run "${study.run}".`,
    describeWhere(where) !== '' &&
      `This report is on the items with ${describeWhere(where)}, and counts only those.`,
    `The population is ${count(coverage?.population ?? 0, study.unit)}, from a study of ${study.unit === 'pair' ? `${count(study.conversations, 'pair')} of replies` : `${count(study.conversations, 'conversation')} of up to ${count(study.mostTurns, 'turn')}`}${details.length > 0 ? ` (${details.join('; ')})` : ''}.`,
    study.unit === 'turn' && 'It holds no turn in which the model call failed.',
    !!coverage?.outside &&
      `Also excluded were ${count(coverage.outside, study.unit)} imported after the draw or lacking a verdict.`,
  ];
}

function onSample(figures: Figures, study: StudyFacts): Sentences {
  const { drawn, samplingJudge, setApart } = figures;
  const { strata } = figures.method;
  const drawnFrom = (wanted?: string): number =>
    sumBy(strata, (stratum) => (stratum.group === wanted ? stratum.drawn : 0));
  const drawnBy =
    samplingJudge ?? (study.firstQuestionsJudge && `${study.firstQuestionsJudge} on that question`);
  const byJudge = drawnBy !== null && !strata.some(({ group }) => group === UNJUDGED);
  const keys = [...(byJudge ? [`the verdict of ${drawnBy}`] : []), ...study.variedBy];
  const draws = study.draws.filter(({ kind }) => kind !== 'mined');
  const mined = study.draws.filter(({ kind }) => kind === 'mined');
  const mergedOver = study.mergedOver.filter((field) => study.variedBy.includes(field));
  const merged =
    mergedOver.length > 0 &&
    `Where cells outnumbered the items to draw, they were merged over ${all(mergedOver)}, and sampled in proportion.`;
  const ifBalanced = [
    `We drew a stratified random sample of ${drawn} (seed ${study.seed}) from ${count(strata.length, 'stratum', 'strata')}${keys.length > 0 ? `, balanced by ${all(keys)}` : ''}.`,
    merged,
    draws.length > 1 &&
      `It grew in ${draws.length} draws, to ${all(draws.map(({ size }) => whole(size)))} items.`,
    ...draws.map(({ where, added }, index) => {
      if (describeWhere(where) === '') return null;
      const which = draws.length > 1 ? `Draw ${index + 1} (${count(added, 'item')})` : 'The draw';
      return `${which} took only items with ${describeWhere(where)}.`;
    }),
  ];
  return [
    study.firstQuestion !== null &&
      `This question was asked on the sample of another, "${study.firstQuestion}", and keeps its weights.`,
    ...(draws.every(({ aim }) => aim === null)
      ? ifBalanced
      : [...describeDraws(figures, study, byJudge ? keys[0] : undefined), merged]),
    drawnFrom(setApart?.group) > 0 &&
      `Items judged "${setApart?.group}" by ${all(study.setApartJudges)} formed strata of their own (${drawnFrom(setApart?.group)} drawn), which count toward whole-run figures but not toward the judge's sample scores.`,
    drawnFrom(FAILED) > 0 &&
      `Items with a failed verdict formed strata of their own (${drawnFrom(FAILED)} drawn).`,
    ...mined.map(
      ({ added, population, judges: named }) =>
        `We also drew ${whole(added)} at random from the ${count(population, 'item')} on which ${all(named)} disagree; these count toward whole-run figures only.`,
    ),
  ];
}

function onPeople(figures: Figures, study: StudyFacts): Sentences {
  const { annotators, items } = figures;
  const simulated = annotators.filter((name) => study.simulated.includes(name)).length;
  const calibrated = study.calibration.filter(({ annotator }) => annotators.includes(annotator));
  const passed = calibrated.filter(({ outcome }) => outcome === 'passed');
  const waived = calibrated.filter(({ outcome }) => outcome === 'waived').length;
  const stopped = study.excluded.filter(({ wasStopped }) => wasStopped);
  const leftOut = study.excluded.filter(({ wasStopped }) => !wasStopped);
  const labelsOf = (people: StudyFacts['excluded']): string =>
    count(
      sumBy(people, ({ labels }) => labels),
      'label',
    );
  const firstScores = calibrated
    .filter(({ firstScored }) => firstScored > 0)
    .map(({ firstCorrect, firstScored }) => `${firstCorrect}/${firstScored}`);
  return [
    `${count(annotators.length, 'annotator')}${simulated > 0 ? `, ${simulated} of them simulated,` : ''} labelled ${count(items, 'item')} ${scaleWords(figures).answers}, with ${count(study.raters, 'label')} sought for each.`,
    study.thirdOnDisagreement &&
      `Where those two disagreed${study.askedWith.length > 0 ? ' on any question' : ''}, a third annotator was asked without being told why (${count(study.thirdLabels, 'item')}). Third labels went into the reference; agreement between people and the human ceiling use the first two only.`,
    study.guidelineVersions.length > 0 &&
      `They were asked ${oneOf(study.questions)}.`.replace(/([.?!]")\.$/, '$1'),
    study.guidelineVersions.length > 0 &&
      'The labeling page served items in random order and hid verdicts, model names and other annotators’ labels.',
    study.guidelineVersions.length > 0 &&
      study.unit === 'pair' &&
      'Each pair’s replies stood in a random order, the same for all annotators.',
    study.guidelineVersions.length > 0 &&
      study.askedWith.length > 0 &&
      `They answered ${all(study.askedWith.map((task) => `"${task}"`))} on the same screen.`,
    study.importedLabels > 0 && `We imported ${count(study.importedLabels, 'label')} made elsewhere.`,
    study.labelsAfterLook > 0 &&
      `The owner gave ${count(study.labelsAfterLook, 'label')} after opening a page that shows verdicts or others’ labels.`,
    study.guidelineVersions.length > 1 &&
      `The guidelines changed during labeling (${study.guidelineVersions.length} versions).`,
    study.guidelineVersions.length > 0 &&
      !study.guidelineVersions.includes(study.currentGuidelines) &&
      `The guidelines were revised after the last label; labels were given under version ${all(study.guidelineVersions.map(String))} of ${study.currentGuidelines}.`,
    calibrated.length === 0
      ? 'No calibration round was recorded.'
      : `In calibration (pass mark ${Math.round(100 * study.passMark)}%), ${passed.length} passed, ${passed.filter(({ attempts }) => attempts === 1).length} at the first attempt` +
        `${waived > 0 ? `, and the owner let ${waived} through` : ''}${firstScores.length > 0 ? `; first scores were ${all(firstScores)}` : ''}. Calibration items enter no figure.`,
    stopped.length > 0 &&
      `Automatic checks of speed and accuracy stopped ${count(stopped.length, 'further annotator')}, whose ${labelsOf(stopped)} were excluded.`,
    leftOut.length > 0 &&
      `The owner excluded ${count(leftOut.length, 'further annotator')}, with ${labelsOf(leftOut)}.`,
    study.tiebreakLabels > 0 &&
      `On disputed items, ${count(study.tiebreakLabels, 'further label')} went into the reference but not into the agreement between people.`,
    study.lateLabels > 0 &&
      `We did not count ${count(study.lateLabels, 'late label')} on items that were already full.`,
    study.skips + study.brokenFlags > 0 &&
      `There were ${count(study.skips, 'skip')} and ${count(study.brokenFlags, 'flag')} of a broken item.`,
    study.optOuts.length > 0 &&
      `Annotators opted out of ${all(study.optOuts.map(({ category, annotators }) => `${category} (${annotators})`))}.`,
    study.closedShort > 0 && `We closed ${count(study.closedShort, 'item')} with fewer labels than sought.`,
  ];
}

function onLooks(figures: Figures, study: StudyFacts): Sentences {
  const { standing, judges } = figures;
  const { asked, replaced, afterLook } = study.relabelled;
  const leftOut = study.excluded.filter((one) => one.afterLook && !one.wasStopped).length;
  const reworded = study.judges.filter(({ tunedOn }) => tunedOn > 0).length;
  const fresh = study.draws.filter(({ afresh }) => afresh);
  const scoring = ({ name, unseen }: Figures['judges'][number]): string =>
    unseen
      ? `its conclusion rests on the other ${count((unseen.population ?? unseen.sample).n, 'item')}`
      : `${name} has no score on others yet`;
  return [
    standing?.basis.restsOn === 'tuning' &&
      'These figures use only the items whose errors the owner could read, with all changes made after that.',
    ...judges.map(
      (judge) =>
        judge.tuned &&
        `The judge ${judge.name} was made after ${tuningOf(judge.name, study)}; ${scoring(judge)}.`,
    ),
    reworded > 1 && `In all, ${count(reworded, 'such judge')} were tried on the tuning items.`,
    fresh.length > 0 &&
      `To score such a judge, we drew ${count(
        sumBy(fresh, ({ added }) => added),
        'item',
      )} among those that no earlier draw had taken.`,
    study.vouchedFor.length > 0 &&
      `${all(study.vouchedFor)} was added after the owner could read the errors; the owner states that it was not tuned on them.`,
    ...sightedSentences(figures),
    asked > 0 &&
      `The owner had ${count(asked, 'item')} relabelled${afterLook ? " after a look at the judge's errors" : ''}, chosen without regard to the judge; new answers replaced the earlier ones on ${whole(replaced)}.`,
    leftOut > 0 && `The owner left out ${count(leftOut, 'annotator')} after a look at the judge's errors.`,
  ];
}

function onAnalysis(figures: Figures): Sentences {
  const { heldOut, judges, judgesTried, positive, populationReason, standing, method } = figures;
  const words = scaleWords(figures);
  return [
    method.recoded.length > 0 &&
      `We read ${all(method.recoded.map(({ from, to, answers }) => `"${from}" (${count(answers, 'answer')}) as ${to === '' ? 'missing' : `"${to}"`}`))}.`,
    describeReference(figures),
    judges.length > 0 &&
      `We scored ${all(judges.map(({ name, failedShare }) => (failedShare > 0 ? `${name} (leaving out the ${smallPercent(failedShare)} of items on which it failed)` : name)))} against the reference${positive.length > 0 ? `, with ${all(positive.map((label) => labelTitle(figures, label)))} as positive` : ''}.`,
    ...(method.study?.judges ?? [])
      .filter(({ name }) => judges.some((judge) => judge.name === name))
      .map(describeRecipe),
    ...pairMethods(figures),
    heldOut && `Of the labelled items, ${heldOut.items} were held out by lot.`,
    judgesTried > 1 &&
      `In all, ${count(judgesTried, 'judge')} were tried on the items that the conclusion rests on.`,
    judgesTried > 2 &&
      standing &&
      !(standing.basis.isDrawn && standing.judge === standing.basis.samplingJudge) &&
      `To allow for that, ${standing.judge} must reach the bar at the ${Number((5 / judgesTried).toPrecision(2))}% point of its replicates.`,
    describeWeights(figures),
    `Intervals are 95% Bayesian-bootstrap intervals (${whole(method.replicates)} replicates${method.study?.unit === 'turn' && method.study.mostTurns > 1 ? ', in which the turns of one conversation are resampled together' : ''}, with one pseudo-item ${judges.length > 0 ? words.phantom : 'in each stratum'}, to allow for errors that the sample missed), computed with judgecheck ${version}.`,
    populationReason === null &&
      `Only the corrected ${levelWords(figures).word} has a finite-population correction, as it describes these items alone.`,
    'Intervals of agreement were expanded for small samples by Student’s t.',
    words.onIntervals ?? null,
    standing &&
      `The judge is said to agree well only if its interval lies at or above ${standing.minimum}, also with failed verdicts counted as wrong and each split vote counted half for each side.`,
  ];
}

function describeReference(figures: Figures): string {
  const { adjudicated, disputesSettled, splitVotes, ties, judges } = figures;
  const undisputed = adjudicated - disputesSettled;
  const exceptions = [
    disputesSettled > 0 &&
      `${count(disputesSettled, 'item')} on which people had disagreed went to adjudication`,
    undisputed > 0 && `${count(undisputed, 'item')} had a given reference that no label contradicts`,
    ties > 0 &&
      `${count(ties, 'item')} with a split vote had none${judges.length > 0 ? ", and stay out of the judge's scores" : ''}`,
    splitVotes > ties &&
      `on ${count(splitVotes, 'item')} the ratings split evenly, and means take the middle of the two`,
  ];
  const rule = `An item's reference is its ${adjudicated > 0 ? 'adjudicated or given label, or else its ' : ''}${scaleWords(figures).reference}`;
  return `${[rule, ...exceptions.filter(Boolean)].join('; ')}.`;
}

function describeWeights({ coverage, populationReason, samplingJudge, items }: Figures): string {
  if (!coverage || populationReason !== null)
    return `All figures are unweighted and describe the labelled items only, as ${populationReason}.`;
  if (coverage.isAssumed)
    return `Of ${count(coverage.population, 'item')}, ${whole(items)} have labels. Whole-run figures weight them to all, within each verdict of ${samplingJudge}, which takes them to have been picked at random within a verdict. Sample figures are unweighted.`;
  return `Sample figures are unweighted. Whole-run figures weight each item by the inverse of its chance of being drawn and usable for that figure, scaled to the known size of each group of verdicts; strata with a reference cover ${percent(coverage.coveredShare)} of the population.`;
}

/** What a draw can be aimed at, in words for the middle of a sentence. */
function aimWords(figures: Figures): Record<Aim, string> {
  return {
    kappa: TITLES[figures.main.judge[0]].inText,
    rate: `the corrected ${levelWords(figures).word}`,
    difference: 'the difference in kappa',
  };
}

/**
 * A sentence for each draw, and then the rules that the aimed ones followed. `verdict` names the verdict that the
 * strata are based on, if any.
 */
function describeDraws(figures: Figures, study: StudyFacts, verdict: string | undefined): string[] {
  const draws = study.draws.filter(({ kind }) => kind !== 'mined');
  const balancedBy = listed([...(verdict ? [verdict] : []), ...study.variedBy], Infinity);
  const how = (draw: DrawFacts): string => {
    if (draw.aim === null) return balancedBy ? `was balanced by ${balancedBy}` : 'was a simple random one';
    if (!verdict) return 'was random, as no judge had run';
    const task = study.firstQuestion === null ? '' : ` in the task "${study.firstQuestion}"`;
    return `was aimed at ${aimWords(figures)[draw.aim]}${task}: ${describeAim(draw, verdict)}`;
  };
  const name = (index: number): string => (draws.length > 1 ? `Draw ${index + 1}` : 'The draw');
  const part = ({ where }: DrawFacts): string => describeWhere(where) && ` with ${describeWhere(where)}`;

  const sentences = [
    `We drew a stratified random sample of ${figures.drawn} (seed ${study.seed})${draws.length > 1 ? ` in ${draws.length} draws` : ''}.`,
    ...draws.map((draw, index) => `${name(index)} (${count(draw.added, 'item')}${part(draw)}) ${how(draw)}.`),
  ];
  if (draws.some(({ steeredBy }) => steeredBy > 0)) sentences.push(NEYMAN);
  const spread =
    study.variedBy.length > 0
      ? `, and were spread in proportion over ${listed(study.variedBy, Infinity)}`
      : '';
  return [
    ...sentences,
    `In an aimed draw, a stratum's items were picked at random with equal chances${spread}.`,
  ];
}

const NEYMAN =
  "Neyman allocation drew items in proportion to a stratum's size times the standard deviation of an item's influence on that figure, from label shares smoothed with five pseudo-items, and left each stratum at least half of its square-root share.";

function describeAim({ judges, steeredBy }: DrawFacts, verdict: string): string {
  const second = judges.at(1);
  const strata = `it was stratified by ${verdict}${second === undefined ? '' : ` and by whether ${second} agreed`}`;
  const allotment =
    steeredBy > 0
      ? `Neyman allocation from the ${count(steeredBy, 'item')} labelled by then`
      : "items in proportion to the square root of each stratum's size";
  return `${strata}, with ${allotment}`;
}

interface ScaleWords {
  /** Follows "labelled 96 items". */
  answers: string;
  /** Follows "An item's reference is its". */
  reference: string;
  /** Follows "with one pseudo-item". */
  phantom: string;
  /** What else holds for the intervals. */
  onIntervals?: string;
}

/** As annotators read it, in quotes. */
function labelTitle({ method }: Figures, label: string): string {
  return `"${method.study?.labels.find(({ name }) => name === label)?.title ?? label}"`;
}

function scaleWords(figures: Figures): ScaleWords {
  const { scale, labels, range, items } = figures;
  const quoted = labels.map((label) => labelTitle(figures, label));
  const onScores = {
    phantom: "for each bin of the judge's scores, now and then with a random reference",
    onIntervals:
      items > MOST_ROWS_IN_FULL
        ? `Where a figure rests on over ${MOST_ROWS_IN_FULL} different sets of answers, its interval is the normal one from ${whole(REPLICATES_IF_LARGE)} replicates.`
        : undefined,
  };
  const onLabels = {
    reference: 'single most frequent label',
    phantom: "of random reference for each group of the judge's verdicts",
  };
  const words: Record<ScaleName, ScaleWords> = {
    nominal: { answers: `as ${quoted.join(' or ')}`, ...onLabels },
    pairwise: { answers: 'by choosing one of two replies or a tie', ...onLabels },
    ordinal: {
      answers: `on the ordered levels ${quoted.join(', ')}`,
      reference: 'lower median rating',
      ...onScores,
    },
    interval: {
      answers: `with numbers from ${range[0]} to ${range[1]}`,
      reference: 'mean rating',
      ...onScores,
    },
  };
  return words[scale];
}

function pairMethods({ judges, humans, winRate, winRates }: Figures): string[] {
  if (!humans.agreementWithTies) return [];
  const inBothOrders = judges.filter(({ sample }) => sample.positionConsistency?.n).map(({ name }) => name);
  const sentences = [
    inBothOrders.length > 0 &&
      `${listed(inBothOrders, Infinity)} judged each pair in both orders, and answers that differed counted as a tie.`,
    judges.length > 0 &&
      'Agreement with and without ties compares a verdict with each vote, not with the reference.',
    (winRate ?? winRates) && 'A win rate is the mean of each pair’s average vote, with a tie as half a win.',
  ];
  return sentences.filter((sentence) => typeof sentence === 'string');
}

function describeRecipe(judge: JudgeFacts): string | false {
  const { name, kind, model, answeredBy, temperatures, reasoningEffort, promptHash, members, from, writer } =
    judge;
  if (kind === 'panel') return `The judge ${name} is the vote of ${all(members)}.`;
  if (kind === 'command') return `The judge ${name} is a program of the owner's, run once for each item.`;
  const answering = answeredBy.some((other) => other !== model) ? ` (answering as ${all(answeredBy)})` : '';
  const temperature = all(temperatures.map((value) => String(value ?? 'default'))) || 'unknown';
  const effort = reasoningEffort ? ` and reasoning effort ${reasoningEffort}` : '';
  const origin = from
    ? `; it is ${writer ? `the model ${writer}'s rewording` : "the owner's version"} of ${from}`
    : '';
  return (
    model !== null &&
    `The judge ${name} is ${model}${answering} at temperature ${temperature}${effort}, with ${kind} ${promptHash}${origin}.`
  );
}

function tuningOf(name: string, { judges }: StudyFacts): string {
  const { writer = null, tunedOn = 0 } = judges.find((judge) => judge.name === name) ?? {};
  return `the owner${writer ? ` and the model ${writer}` : ''} could read the errors on ${count(tunedOn, 'item')} that it judged`;
}
