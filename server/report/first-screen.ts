// The report's first screen: the conclusion, the main figures, and each model's rate.
import { present } from '../core/collections.js';
import { THIN_BELOW } from '../core/figure.js';
import { count, listed } from '../core/text.js';
import { MOST_ROWS } from '../estimate/figures/breakdowns.js';
import type { QuestionRow } from '../estimate/figures/question-row.js';
import type { Figures, Matchup } from '../estimate/figures/figure-types.js';
import { levelIn, type Rates } from '../estimate/scales/figure-names.js';
import { marksExplained, reasonsFor, shown, THIN_NOTE, type Section, type Table } from './document.js';
import {
  explainFigure,
  levelWords,
  titleInText,
  TITLES,
  type FigureName,
  type SomeFigures,
} from './figure-titles.js';
import { cell, markedCell, NOT_AVAILABLE, percent, whole, withInterval } from './numbers.js';
import { conclusionChart, mainLevelsChart } from './pictures.js';
import {
  canQuotePeople,
  describeBasis,
  lean,
  mainFigureNames,
  modelSentences,
  openingSentences,
  quotedScores,
} from './sentences.js';
import { weakPartSteps } from './steps.js';
import { tasteSentences } from './tastes.js';

const ORDER_AND_LENGTH: FigureName[] = ['positionConsistency', 'firstPreference', 'longerPreference'];

export function openingSection(figures: Figures): Section {
  const { items, standing, peopleStanding } = figures;
  const tone = items > 0 ? (standing ?? peopleStanding).outcome : undefined;
  return {
    id: 'opening',
    tone,
    sentences: openingSentences(figures),
    charts: items > 0 ? conclusionChart(figures, 'conclusion') : [],
    steps: items > 0 ? weakPartSteps(figures) : [],
  };
}

export function mainSections(figures: Figures): Section[] {
  if (figures.items === 0) return [];
  return shown([
    scoresSection(figures),
    figures.winRates ? winRatesSection(figures) : levelsSection(figures),
  ]);
}

/** The judge's main figures beside people's own agreement, both for the same items. */
export function scoresSection(figures: Figures): Section {
  const { humans, judges, standing, tolerance, splitVotes, ties } = figures;
  const quoted = standing && quotedScores(judges[0], standing.basis);
  const scores: SomeFigures = quoted?.scores ?? {};
  const names = mainFigureNames(figures, quoted?.scores ?? { n: 0 });
  const isWeighted = quoted ? quoted.basis.scope === 'population' : humans.population !== null;
  const people = (isWeighted && humans.population) || humans;
  const line = (whose: string, name: FigureName, figure: SomeFigures[FigureName], where = '') => ({
    figure,
    cells: [
      `${whose} ${titleInText(name, tolerance)}${where}`,
      markedCell(figure, TITLES[name].format),
      whole(figure?.n ?? 0),
    ],
    meaning: explainFigure(name, tolerance),
  });
  const ofJudge = quoted
    ? [...names.judge, ...ORDER_AND_LENGTH.filter((name) => scores[name]?.value != null)]
    : [];
  const ofPeople: SomeFigures = people;
  const lines = [
    ...ofJudge.map((name) => line("Judge's", name, scores[name])),
    ...names.people.map((name) =>
      line("People's", name, ofPeople[name], isWeighted && people === humans ? ', in the sample' : ''),
    ),
    ...(scores.peopleLongerPreference?.value == null
      ? []
      : [line("People's", 'longerPreference', scores.peopleLongerPreference)]),
  ];
  const splits = count(splitVotes, 'item');
  const onSplits =
    ties > 0
      ? `The judge's n leaves out ${splits} on which people's votes split evenly.`
      : `On ${splits} the ratings split evenly. The reference is the lower one, and the middle for bias and means.`;
  return {
    id: 'main',
    title: quoted
      ? `${judges[0].name} against people, ${describeBasis(quoted.basis)}`
      : `Agreement between people${isWeighted ? ', on the whole run' : ''}`,
    table: {
      columns: ['Figure', 'Value [95% interval]', 'n'],
      rows: lines.map(({ cells, meaning }) => ({ cells, meaning })),
      notes: present([
        quoted && splitVotes > 0 && onSplits,
        isWeighted &&
          figures.coverage?.isAssumed &&
          'The labelled rows are weighted to the table, which takes them to be picked at random within each verdict.',
        ...marksExplained(lines.map(({ figure }) => figure)),
      ]),
    },
    sentences: quoted ? onOtherScores(figures, quoted.basis.scope) : [],
  };
}

function onOtherScores({ judges, main, judgesTried }: Figures, scope: 'sample' | 'population'): string[] {
  const [judge, ...others] = judges;
  const [lead] = main.judge;
  const { inText } = TITLES[lead];
  const scored = others
    .slice(0, 3)
    .map(
      (other) =>
        `${other.name} ${withInterval((other.unseen ?? other)[scope]?.[lead])}${other.tuned && !other.unseen ? ' (on its tuning items)' : ''}`,
    );
  return present([
    judge.tuned &&
      judge.unseen &&
      `With the tuning items too, ${inText} is ${withInterval(judge[scope]?.[lead])}, which flatters a judge that came after a look at them.`,
    others.length > 0 &&
      `Other judges' ${inText}${[judge, ...others].some(({ tuned }) => tuned) ? ', each on its own items' : ''}: ${listed([...scored, ...others.slice(3).map(({ name }) => name)], 3)}.`,
    judgesTried > 1 && `${count(judgesTried, 'judge')} have been tried on these items.`,
    ...others.flatMap(tasteSentences),
  ]);
}

/** A table of the rate or the mean, by the judge and by people. */
export function levelsTable(
  figures: Figures,
  heading: string,
  parts: { name: string; rates: Rates; items?: Table['rows'][number]['items'] }[],
): Table {
  const { word, format } = levelWords(figures);
  const judge = figures.judges.at(0)?.name;
  const rows = parts.map(({ name, rates, items }) => {
    const { judged, corrected } = levelIn(rates);
    const way = lean(rates);
    const byJudge = judge === undefined ? [] : [judged === null ? NOT_AVAILABLE : format(judged)];
    return {
      cells: [name, ...byJudge, markedCell(corrected, format), whole(corrected?.n ?? 0)],
      meaning:
        way &&
        (canQuotePeople(figures) ? `The judge ${way} this ${word}.` : 'The judge and people clearly differ.'),
      items,
    };
  });
  return {
    columns: [heading, ...(judge === undefined ? [] : [`By ${judge}`]), 'Corrected by people', 'n'],
    rows,
    notes: present([
      `Corrected: the ${word} if people had labelled every item, not just n.`,
      judge !== undefined &&
        levelIn(figures).judged === null &&
        `${judge} has no ${word} of its own, as it wasn't run on every item.`,
      ...marksExplained(parts.map(({ rates }) => levelIn(rates).corrected)),
    ]),
  };
}

/** Each model's rate or mean as judged and as corrected, and whether the models differ. */
function levelsSection(figures: Figures): Section | undefined {
  if (levelIn(figures).corrected?.value == null) return undefined;
  const models = (figures.breakdowns.model ?? []).map((row) => ({ name: row.value, rates: row }));
  return {
    id: 'main-levels',
    title: `The ${levelWords(figures).noun}${models.length > 0 ? ' of each model' : ''}`,
    table: levelsTable(figures, 'Model', models.length > 0 ? models : [{ name: 'All', rates: figures }]),
    sentences: modelSentences(figures),
    charts: mainLevelsChart(figures, 'rates'),
  };
}

function winRatesSection(figures: Figures): Section {
  const { winRates = [], judges } = figures;
  const isThin = ({ sample }: Matchup): boolean => sample.people.n < THIN_BELOW;
  const isCorrected = winRates.some(({ winRate }) => winRate);
  const figuresIn = ({ winRate, sample }: Matchup) =>
    isCorrected ? [winRate] : [sample.people, ...sample.judges.map((one) => one.winRate)];
  const byJudge = isCorrected && judges.length > 0;
  const headings = isCorrected
    ? ['Corrected by people']
    : ['By people', ...judges.map(({ name }) => `By ${name}`)];
  const rows = winRates.map((row) => ({
    cells: present([
      row.model,
      isThin(row) ? `${row.against} (thin)` : row.against,
      byJudge && (row.judgeWinRate === null ? NOT_AVAILABLE : percent(row.judgeWinRate)),
      ...figuresIn(row).map((figure) => cell(figure, percent)),
      whole(row.sample.people.n),
      isCorrected && percent(row.coveredShare ?? 0),
    ]),
  }));
  return {
    id: 'main-levels',
    title: `The win rate of each pair of models${isCorrected ? '' : ', on the labelled items'}`,
    charts: mainLevelsChart(figures, 'rates'),
    table: {
      columns: present([
        'Model',
        'Against',
        byJudge && `By ${judges[0].name}`,
        ...headings,
        'n',
        isCorrected && 'Covered',
      ]),
      rows,
      notes: present([
        'A tie counts as half a win, and it makes no difference which of the two was A.',
        winRates.some(isThin) && THIN_NOTE,
        winRates.length === MOST_ROWS && `Only the ${MOST_ROWS} pairs of models with most items are shown.`,
        ...reasonsFor(winRates.flatMap(figuresIn)),
      ]),
    },
  };
}

/** A row for each question on the screen, if there are several. `task` is the one that the report is about. */
export function questionsSection(
  questions: QuestionRow[] | undefined,
  task: string | undefined,
): Section | undefined {
  if (!questions) return undefined;
  const figures = questions.flatMap((row) => [row.people, row.judge?.score, levelIn(row).corrected]);
  const people = figureColumn(questions.map(({ main }) => main.amongPeople));
  const judge = figureColumn(questions.map(({ main }) => main.judge[0]));
  const unweighted = questions.filter(
    (row) => row.people?.value != null && row.peopleScope !== (row.judge?.scope ?? row.peopleScope),
  );
  const notes = present([
    describeJudges(questions),
    unweighted.length > 0 &&
      `People's figure is the sample's for ${listed(unweighted.map((row) => row.task))}.`,
    marksExplained(figures).length > 0 && "A question's own report explains its marks.",
    `What follows is about ${task}.`,
  ]);
  return {
    id: 'questions',
    title: `The ${questions.length} questions of this sample`,
    table: {
      columns: [
        'Question',
        'n',
        `People${people.heading}`,
        `Judge${judge.heading}`,
        'Outcome',
        'Corrected by people',
      ],
      rows: questions.map((row, index) => ({
        cells: [
          row.task,
          whole(row.items),
          people.prefixes[index] + markedCell(row.people),
          row.judge ? judge.prefixes[index] + markedCell(row.judge.score) : NOT_AVAILABLE,
          row.judge?.outcome ?? NOT_AVAILABLE,
          markedCell(levelIn(row).corrected, levelWords(row).format),
        ],
      })),
      notes: [notes.join(' ')],
    },
  };
}

/** A column's figure is named in its heading, or in each cell where the questions' scales differ. */
function figureColumn(names: FigureName[]): { heading: string; prefixes: string[] } {
  const titles = names.map((name) => TITLES[name].short);
  const isShared = new Set(titles).size === 1;
  return {
    heading: isShared ? `: ${TITLES[names[0]].inText}` : '',
    prefixes: titles.map((title) => (isShared ? '' : `${title} `)),
  };
}

function describeJudges(questions: QuestionRow[]): string {
  const judges = questions.map(({ task, judge }) => {
    if (!judge) return `none for ${task}`;
    const basis = describeBasis({ ...judge, where: {}, isDrawn: true, coveredShare: 1 });
    const items = judge.scope === 'sample' || judge.restsOn !== 'all' ? `, ${basis}` : '';
    return `${judge.name} for ${task}${items}`;
  });

  return `Judges: ${judges.join('; ')}.`;
}
