// Whether one judge can replace another, and all judges side by side.
import { present, typedKeys } from '../core/collections.js';
import { UNKNOWN } from '../core/conversation.js';
import type { Figure } from '../core/figure.js';
import type { LabelTable } from '../core/label-table.js';
import { count, listed } from '../core/text.js';
import { money } from '../core/usage.js';
import {
  UNSURE,
  type ComparedJudge,
  type ComparisonFigures,
  type Grounds,
} from '../estimate/compare/comparison.js';
import type { HeadlineChange, HeadlineRow } from '../estimate/compare/headline.js';
import type { JudgeOverview } from '../estimate/compare/overview.js';
import type { Outcome } from '../estimate/conclusion.js';
import type { DifferenceName, Differences } from '../estimate/scales/figure-names.js';
import type { RestsOn } from '../estimate/unseen.js';
import { ALT_TEST_MIN_ITEMS } from '../stats/alt-test.js';
import type { ReviewedItem } from '../study/review.js';
import { asDetail, reasonsFor, shown, type Section } from './document.js';
import { levelWords, TITLES } from './figure-titles.js';
import { judgesTable, listScopes } from './judge-details.js';
import { cell, decimal, percent, plain, smallPercent, whole, withInterval, type Format } from './numbers.js';
import { agreementAxis } from './pictures.js';
import { describeBasis, obstacleClause } from './sentences.js';

const MOST_FLIPS_SHOWN = 10;
/** With more judges, each is set only against the first, as their pairs would be too many to read. */
const MOST_JUDGES_IN_ALL_PAIRS = 3;

export const ON_TUNING_ITEMS =
  'These figures use the tuning items only, and flatter a judge that was tuned on them. Quote those on unseen items.';

const DIFFERENCE_TITLES: Record<DifferenceName, string> = {
  recallDifference: 'Recall',
  specificityDifference: 'Specificity',
  f1Difference: 'F1',
  kappaDifference: 'Kappa',
  accuracyDifference: 'Accuracy',
  meanAbsoluteErrorDifference: 'Mean absolute error (lower is better)',
  biasDifference: 'Bias',
  spearmanDifference: "Spearman's correlation",
};

const quoted = (label: string): string => `"${label}"`;

/** Whether the second judge can replace the first, and why, in a few sentences. */
export function comparisonSummary(figures: ComparisonFigures, grounds: Grounds, table: LabelTable): string[] {
  const { judges, notValidated, judgesTried, sampleConclusion, populationReason } = figures;
  const { finding, obstacles, basis } = grounds;
  const [first, second] = judges;
  const isForTheRun = sampleConclusion === null;
  const differences = isForTheRun ? figures.population : figures;
  const hasFigures = differences !== null && differences.n > 0;
  const unusedLabels = differences?.labelRecallDifferences ? grounds.unusedLabels : [];
  const unsure = `${obstacles.length > 0 ? 'It is too early' : 'There are too few labels'} to tell whether ${second.name} can replace ${first.name}`;
  const found = finding === UNSURE ? unsure : `${second.name} is ${finding} than ${first.name}`;
  const stands = isForTheRun ? describeBasis({ ...basis, restsOn: 'all' }) : 'on those';
  return present([
    isForTheRun ? `${found}.` : `${found} on the labelled items.`,
    hasFigures && `O${stands.slice(1)} it changes ${criteriaChanges(differences, table, unusedLabels)}.`,
    obstacles.length > 0 &&
      `But ${obstacles.map((one) => obstacleClause(one, `whether it stays within ${describeMargin(figures)}`, basis)).join('; and ')}.`,
    !hasFigures &&
      (isForTheRun
        ? `There is no whole-run figure, as ${populationReason}.`
        : 'No item has a reference and a label from both.'),
    hasFigures && obstacles.length === 0 && groundSentence(figures, grounds, table),
    hasFigures && finding === UNSURE && obstacles.length === 0 && clearKappaSentence(differences),
    ...judges.map(
      ({ name, failedShare }) =>
        failedShare > 0 &&
        !obstacles.some((obstacle) => obstacle.kind === 'failures' && obstacle.judge === name) &&
        `${name} failed on ${smallPercent(failedShare)} of the run, which these figures leave out.`,
    ),
    hasFigures &&
      unusedLabels.length > 0 &&
      `Neither judge gives ${listed(unusedLabels.map(quoted))}, which plays no part in this.`,
    !isForTheRun && `Nothing follows for the whole run, as ${populationReason}.`,
    isForTheRun &&
      !basis.isDrawn &&
      'The labelled rows are taken to be picked at random within each verdict.',
    notValidated.length > 0 && `Not validated, for lack of labelled items: ${listed(notValidated)}.`,
    (basis.restsOn === 'held out' || basis.restsOn === 'unseen') &&
      `These figures use only the ${basis.restsOn === 'held out' ? 'held-out' : 'unseen'} items, and no tuned verdict.`,
    judgesTried > 2 &&
      !obstacles.some(({ kind }) => kind === 'tries') &&
      `${count(judgesTried, 'judge')} have been tried on these items.`,
  ]);
}

function describeMargin({ margin, range, labelRecallDifferences }: ComparisonFigures): string {
  return `the margin of ${plain(margin * (range[1] - range[0]))}${labelRecallDifferences ? '' : ' points'}`;
}

function groundSentence(
  figures: ComparisonFigures,
  { finding, gains, open, isConstant }: Grounds,
  table: LabelTable,
): string {
  const { margin: share, judges, labelRecallDifferences: byLabel } = figures;
  const margin = describeMargin(figures);
  const { name } = judges[1];
  if (finding === 'worse')
    return byLabel
      ? `At least one of them is more than ${margin} lower.`
      : `Its error is higher by more than ${margin}.`;
  if (open.unjudged > 0)
    return `${name} or ${judges[0].name} has not been run on ${count(open.unjudged, 'labelled item')}.`;
  if (isConstant) return `${name} gives every labelled item the same label, which can't pass.`;
  if (finding === 'better')
    return byLabel
      ? `None is more than ${margin} lower, and at least one is clearly higher.`
      : 'Its error is clearly lower.';
  if (finding === UNSURE) {
    if (!byLabel)
      return `There are too few items to rule out an error that is higher by more than ${margin}.`;
    const doubted = Object.keys(gains).filter((label) => (gains[label].low ?? -Infinity) < -share);
    const items = (label: string): string =>
      count(table.items.filter(({ reference }) => reference === label).length, 'item');
    const named = listed(
      doubted.map((label) => `${quoted(label)} (${items(label)})`),
      9,
    );
    return `There are too few items of ${named} to rule out a loss of more than ${margin} there.`;
  }
  const hasLoss = Object.values(gains).some(({ high }) => (high ?? 0) < -1e-9);
  if (byLabel)
    return hasLoss
      ? `At least one is clearly lower, but none by more than ${margin}.`
      : `None is more than ${margin} lower.`;
  return hasLoss
    ? `Its error is clearly higher, but by less than ${margin}.`
    : `Its error is not more than ${margin} higher.`;
}

/** The conclusion can be undecided because of one label, while the difference in kappa is clear. */
function clearKappaSentence({ kappaDifference }: Differences): string | undefined {
  const { low = null, high = null } = kappaDifference ?? {};
  if (low === null || high === null || (low <= 0 && high >= 0)) return undefined;
  return `Its kappa is clearly ${low > 0 ? 'higher' : 'lower'}, by ${withInterval(kappaDifference)}.`;
}

function criteriaChanges(
  { labelRecallDifferences, meanAbsoluteErrorDifference }: Differences,
  { labels, positive }: LabelTable,
  unused: string[],
): string {
  if (!labelRecallDifferences)
    return `the mean absolute error by ${withInterval(meanAbsoluteErrorDifference)}`;
  const recallName = (label: string): string => {
    if (labels.length > 2) return `recall of ${label}`;
    return positive.includes(label) ? 'recall' : 'specificity';
  };
  const used = labels.filter((label) => !unused.includes(label));
  return listed(
    used.map((label) => `${recallName(label)} by ${withInterval(labelRecallDifferences[label])}`),
    9,
  );
}

export interface Comparison extends ComparisonFigures {
  summary: string[];
  tuning: boolean;
  headline: HeadlineChange;
  /** Labelled items on which the two differ. The held-out half is never listed. */
  flipped: ReviewedItem[];
}

export function comparisonSections(
  comparison: Comparison,
  { full = false, flipped = false } = {},
): Section[] {
  const { judges, main, summary, safeToSwitch, conclusion, sampleConclusion, n, population } = comparison;
  const unsafe: Outcome = (sampleConclusion ?? conclusion) === 'worse' ? 'fails' : 'undecided';
  const isScored = n > 0 || population !== null;
  return shown([
    { id: 'opening', tone: safeToSwitch ? 'holds' : unsafe, sentences: summary },
    isScored && differencesSection(comparison),
    isScored && { id: 'scores', title: 'Each judge against people', table: judgesTable(judges, main) },
    headlineSection(comparison),
    isScored && full && altTestSection(judges, 'alt-test'),
    flipped && flipsSection(comparison),
  ]);
}

function differencesSection(comparison: Comparison): Section {
  const { judges, population, worstCase, onlyFirstRight, onlySecondRight, mcnemarP } = comparison;
  const [first, second] = judges.map(({ name }) => name);
  const keys = typedKeys(DIFFERENCE_TITLES).filter((key) => comparison[key]?.value != null);
  const columns = [
    ...listScopes<Differences>({ sample: comparison, population }),
    ...(worstCase ? [{ name: 'Whole run, its failures wrong', scores: worstCase }] : []),
  ];
  const labels = Object.keys(comparison.labelRecallDifferences ?? {});
  const p = mcnemarP < 0.001 ? '< 0.001' : `= ${mcnemarP.toPrecision(2)}`;
  const rows = [
    ...keys.map((key) => [DIFFERENCE_TITLES[key], ...columns.map(({ scores }) => cell(scores[key]))]),
    ...(labels.length > 2 ? labels : []).map((label) => [
      `Recall of ${label}`,
      ...columns.map(({ scores }) => cell(scores.labelRecallDifferences?.[label])),
    ]),
    ['n', ...columns.map(({ scores }) => whole(scores.n))],
  ];
  return {
    id: 'differences',
    title: `${second} minus ${first}`,
    table: {
      columns: ['Figure', ...columns.map(({ name }) => name)],
      rows: rows.map((cells) => ({ cells })),
      notes: [
        `In the sample, ${first} alone is right on ${onlyFirstRight} and ${second} alone on ${onlySecondRight}. Chance alone ${mcnemarP < 0.05 ? 'would rarely' : 'could well'} give such a split (exact McNemar p ${p}).`,
        ...reasonsFor(columns.flatMap(({ scores }) => keys.map((key) => scores[key]))),
      ],
    },
  };
}

function headlineSection(comparison: Comparison): Section {
  const { judges, headline } = comparison;
  const { noun, format } = levelWords(comparison);
  const namesNoModel = headline.rows.every((row) => row.model === UNKNOWN);
  // A model's only category would repeat the model's own row.
  const repeatsModel = ({ model, category, n }: HeadlineRow): boolean =>
    category !== null &&
    headline.rows.some((other) => other.model === model && other.category === null && other.n === n);
  return {
    id: 'headline',
    title: "The evaluation's own result under each judge",
    table: {
      columns: ['Model and category', ...judges.map(({ name }) => name), 'Change', 'n'],
      rows: headline.rows
        .filter((row) => !repeatsModel(row))
        .map(({ model, category, first, second, firstRate, secondRate, n }) => ({
          cells: [
            namesNoModel ? (category ?? 'All items') : `${model}, ${category ?? 'all'}`,
            levelCell(firstRate, format),
            levelCell(secondRate, format),
            format(second - first).replace('%', ' points'),
            whole(n),
          ],
        })),
      notes: present([
        `The ${noun}.${orderSentence(headline)}`,
        headline.basis === 'sample' &&
          'A rate with an interval is estimated from the drawn items, as that judge was not run on all.',
        ...reasonsFor(headline.rows.flatMap(({ firstRate, secondRate }) => [firstRate, secondRate])),
      ]),
    },
  };
}

function levelCell(rate: Figure, format: Format): string {
  return rate.value !== null && rate.low === rate.high ? format(rate.value) : cell(rate, format);
}

function orderSentence({ rows, orderChanges, orderIsSure }: HeadlineChange): string {
  if (rows.filter(({ category }) => category === null).length < 2) return '';
  if (orderChanges) return ' The order of the models changes.';
  return orderIsSure
    ? ' The order of the models stays.'
    : ' No two models clearly change order, but some gaps between them could be chance.';
}

function altTestSection(judges: ComparedJudge[], id: string): Section {
  const rows = judges.map(({ name, altTest, altTestReason }) => ({
    cells: altTest
      ? [
          name,
          `${altTest.passed ? 'yes' : 'not proven'}${altTest.annotators.length < 3 ? ', on too few annotators' : ''}`,
          decimal(altTest.winningRate),
          decimal(altTest.advantageProbability),
          whole(altTest.annotators.length),
        ]
      : [name, altTestReason ?? '', '', '', ''],
  }));
  const notes = [
    'Winning rate: the share of annotators for whom the judge can stand in; it passes at 0.5.',
    'Advantage: the share of items on which it matches the other annotators at least as well as the one it replaces.',
    `Items are weighted to the whole run, where that can be had. The test is meant for three or more annotators, each with ${ALT_TEST_MIN_ITEMS} shared items.`,
  ];
  const columns = ['Judge', 'Answer', 'Winning rate', 'Advantage', 'Annotators'];
  return asDetail({
    id,
    title: 'Can the judge stand in for an annotator? (alt-test)',
    table: { columns, rows, notes },
  });
}

function flipsSection({ flipped, judges }: Comparison): Section {
  const list = flipped.slice(0, MOST_FLIPS_SHOWN).map(({ conversation, fields, reference, verdicts }) => {
    const own = verdicts.filter(({ judge }) => judges.some(({ name }) => name === judge));
    return [
      `${conversation}${fields.model === UNKNOWN ? '' : ` of ${fields.model}`}${fields.turn ? `, turn ${fields.turn}` : ''}: people say ${reference ?? 'nothing (a split vote)'}.`,
      ...own.map(
        ({ judge, label, rationale }) =>
          `${judge} says ${label}${rationale ? ` ("${rationale.slice(0, 200)}")` : ''}.`,
      ),
    ].join(' ');
  });
  return asDetail({ id: 'flipped', title: `Items that flipped (${list.length} of ${flipped.length})`, list });
}

export function overviewSections(overview: JudgeOverview, { full = false } = {}): Section[] {
  const { judges, panel, tuning, main } = overview;
  const those = (...kinds: RestsOn[]): string =>
    listed(judges.filter(({ restsOn }) => kinds.includes(restsOn)).map(({ name }) => name));
  if (judges.length === 0)
    return [{ id: 'opening', sentences: ['No judge has a verdict on the sample yet.'] }];
  const isAnyScored = judges.some(({ sample }) => sample.n > 0);
  const scores = judgesTable(judges, main);
  scores.notes.push(
    ...present([
      panel && `The panel is the vote of ${listed(panel)}.`,
      those('held out', 'unseen') !== '' &&
        `The scores of ${those('held out', 'unseen')} leave out the tuning items.`,
      those('tuned') !== '' &&
        `The scores of ${those('tuned')} are too good: they rest on items whose errors had been read before.`,
      tuning && ON_TUNING_ITEMS,
    ]),
  );
  return shown([
    (!isAnyScored || judges.some(({ model }) => model !== null)) && costsSection(overview),
    isAnyScored && { id: 'all-scores', title: 'All judges against people', table: scores },
    judgePairsSection(overview),
    isAnyScored && full && altTestSection(judges, 'all-alt-test'),
  ]);
}

function judgePairsSection({ judges, panel, pairs, repeats, main }: JudgeOverview): Section {
  const areFew = judges.length - Number(panel !== null) <= MOST_JUDGES_IN_ALL_PAIRS;
  const telling = pairs.filter(({ a, reworded }) => areFew || reworded || a === judges[0].name);
  const rows = [
    ...telling.map(({ a, b, reworded, agreement, [main.betweenTwo]: kappa }) => ({
      name: `${a} and ${b}${reworded ? ' (one model, reworded)' : ''}`,
      agreement,
      kappa,
    })),
    ...repeats.map(({ name, repeats: times, agreement, [main.amongPeople]: kappa }) => ({
      name: `${name} with itself, ${times} runs`,
      agreement,
      kappa,
    })),
  ];
  return {
    id: 'judge-pairs',
    title: 'Agreement between judges, on the drawn items',
    table: {
      columns: ['Judges', 'Agreement', TITLES[main.betweenTwo].short, 'n'],
      rows: rows.map(({ name, agreement, kappa }) => ({
        cells: [name, cell(agreement, percent), cell(kappa), whole(agreement.n)],
      })),
      notes: repeats.length > 0 ? [`A judge with itself has ${TITLES[main.amongPeople].inText} there.`] : [],
    },
  };
}

function costsSection({ judges, standings, cheapest, main, tuning }: JudgeOverview): Section {
  const costOf = (judge: string): number | null =>
    judges.find(({ name }) => name === judge)?.costPerThousand ?? null;
  const isFlattered = ({ restsOn }: { restsOn: RestsOn }): boolean => restsOn === 'tuned';
  const points = standings.flatMap((standing) => {
    const { judge, figure, outcome } = standing;
    const cost = costOf(judge);
    const name = isFlattered(standing) ? `${judge} (tuned)` : judge;
    return cost === null || figure.value === null ? [] : { name, cost, figure, holds: outcome === 'holds' };
  });
  const axis = agreementAxis(
    TITLES[main.judge[0]].title,
    points.map(({ figure }) => ({ name: '', full: figure })),
  );
  const title = 'Cost against agreement';
  const unpriced = standings
    .filter(({ judge, outcome }) => outcome === 'holds' && costOf(judge) === null)
    .map(({ judge }) => judge);
  const choice = present([
    cheapest !== null &&
      `The cheapest judge that holds${unpriced.length > 0 ? ', of those whose cost is known,' : ''} is ${cheapest}, at ${money(costOf(cheapest))} for 1,000 items.`,
    unpriced.length > 0 &&
      `${listed(unpriced)} ${unpriced.length > 1 ? 'hold' : 'holds'}, at an unknown cost.`,
  ]);
  const none = tuning ? 'No judge can be said to hold on the tuning items.' : 'No judge is shown to hold.';
  return {
    id: 'costs',
    title,
    table: {
      columns: ['Judge', 'Model', 'For 1,000 items', 'Outcome'],
      rows: judges.map(({ name, model, costPerThousand }) => ({
        cells: [
          name,
          model ?? '',
          money(costPerThousand),
          standings.find(({ judge }) => judge === name)?.outcome ?? '',
        ],
      })),
      notes: [
        'The cost is from reported usage. It is unknown for imported verdicts, and where no price was given.',
      ],
    },
    sentences: choice.length > 0 ? choice : [none],
    charts:
      points.length > 0
        ? [{ kind: 'costs', id: 'costs', title, axis, points, bar: standings[0].minimum }]
        : [],
  };
}
