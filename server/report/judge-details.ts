// The full report's tables on its main judge, and a row for each other judge.
import { present, sumBy, typedKeys, unique } from '../core/collections.js';
import { isFigure } from '../core/figure.js';
import { count, slug } from '../core/text.js';
import type { Scope } from '../estimate/bootstrap.js';
import type { BothScopes } from '../estimate/figures/judge-against-people.js';
import type { BreakdownRow, Figures, JudgeReport } from '../estimate/figures/figure-types.js';
import {
  PAIR_SCORE_NAMES,
  type FullScores,
  type MainFigures,
  type ScoreName,
  type Scores,
} from '../estimate/scales/figure-names.js';
import { reasonsFor, shown, THIN_NOTE, type Section, type Table } from './document.js';
import { figureCell, namesIn, TITLES, type FigureName, type SomeFigures } from './figure-titles.js';
import { percent, plain, smallPercent, whole } from './numbers.js';
import { FEWEST_LEVELS_FOR_WITHIN_ONE } from './sentences.js';

const NEED_A_POSITIVE: FigureName[] = ['precision', 'recall', 'specificity', 'f1'];
const SCOPE_NAMES: Record<Scope, string> = { sample: 'Labelled sample', population: 'Whole run' };

interface Scoped<Value> {
  scope: Scope;
  name: string;
  scores: Value;
}

/** The scopes that have figures. The sample's are left out where the weights change nothing. */
export function listScopes<Value extends object>({ sample, population }: BothScopes<Value>): Scoped<Value>[] {
  const values = (scores: object): string =>
    Object.values(scores)
      .filter(isFigure)
      .map(({ value, n }) => `${value?.toFixed(6)} ${n}`)
      .join();
  const repeats = population !== null && values(sample) === values(population);
  return present([
    !repeats && { scope: 'sample' as const, name: SCOPE_NAMES.sample, scores: sample },
    population && { scope: 'population' as const, name: SCOPE_NAMES.population, scores: population },
  ]);
}

function reasonsAmong(all: (SomeFigures | null)[], names: FigureName[]): string[] {
  return reasonsFor(all.flatMap((figures) => names.map((name) => figures?.[name])));
}

/** A row for each figure, and a column for each scope. */
export function scopesTable(
  scopes: { name: string; scores: SomeFigures }[],
  names: FigureName[],
  notes: string[] = [],
): Table {
  return {
    columns: ['Figure', ...scopes.map(({ name }) => name)],
    rows: names.map((name) => ({
      cells: [TITLES[name].title, ...scopes.map(({ scores }) => figureCell(scores, name))],
      meaning: TITLES[name].meaning,
    })),
    notes: [
      ...notes,
      ...reasonsAmong(
        scopes.map(({ scores }) => scores),
        names,
      ),
    ],
  };
}

/** `onNames` are notes for each table that names annotators. */
export function judgeDetails(figures: Figures, onNames: string[]): Section[] {
  const judge = figures.judges.at(0);
  if (!judge) return [];
  const own = shown([
    scoresSection(figures, judge),
    tastesSection(judge),
    ...listScopes(judge).map((scoped) => differingSection(figures, judge, scoped)),
    perLabelSection(figures, judge),
    thresholdSection(judge),
    ceilingSection(judge, onNames),
    whatIfSection(figures, judge),
    ...Object.entries(figures.breakdowns).map(
      ([field, rows], at) => rows.length > 1 && breakdownSection(figures, field, at),
    ),
  ]);
  const quoted = figures.judges.map((one) => {
    const { name, failedShare, unjudged } = one;
    const { sample, population } = one.unseen ?? one;
    return {
      name: one.tuned && !one.unseen ? `${name} (tuned)` : name,
      failedShare,
      unjudged,
      sample,
      population,
    };
  });
  return [
    ...own.map((section) => ({ ...section, id: `judge-1-${section.id}` })),
    ...shown([
      quoted.length > 1 && {
        id: 'judges',
        title: 'All judges against people',
        table: judgesTable(quoted, figures.main),
      },
    ]),
  ];
}

/** A row for each judge, on the whole run if that can be had. */
export function judgesTable(
  judges: (BothScopes & { name: string; failedShare: number; unjudged: number })[],
  main: MainFigures,
): Table {
  const quoted = judges.map((judge) => ({ judge, scores: judge.population ?? judge.sample }));
  const names: ScoreName[] =
    quoted.at(0)?.scores.recall?.value != null ? [...main.judge, 'recall', 'specificity'] : main.judge;
  const isAnyWeighted = judges.some(({ population }) => population);
  return {
    columns: ['Judge', ...names.map((name) => TITLES[name].short), 'Failed', 'n'],
    rows: quoted.map(({ judge: { name, population, failedShare, unjudged }, scores }) => ({
      cells: [
        isAnyWeighted && !population ? `${name}, sample only` : name,
        ...names.map((figure) => figureCell(scores, figure)),
        smallPercent(failedShare),
        `${whole(scores.n)}${unjudged > 0 ? ` (+${unjudged} not run)` : ''}`,
      ],
    })),
    notes: [
      `The figures are for the ${isAnyWeighted ? 'whole run' : 'labelled items only'}, and leave out the share on which a judge failed.`,
      ...reasonsAmong(
        quoted.map(({ scores }) => scores),
        names,
      ),
    ],
  };
}

function scoresSection(figures: Figures, judge: JudgeReport): Section {
  const { positive, labels, ties, setApart } = figures;
  const isOnUnseen = judge.unseen !== null && figures.standing?.basis.restsOn === 'unseen';
  const [title, apart] = isOnUnseen ? ['Unseen', judge.unseen] : ['Held out', judge.heldOut];
  const scopes = [
    ...(apart ? listScopes(apart).reverse() : []).map((scoped) => ({
      ...scoped,
      name: `${title}: ${scoped.name.toLowerCase()}`,
    })),
    ...listScopes(judge),
  ];
  const names = namesIn(judge.sample)
    .filter((name) => !PAIR_SCORE_NAMES.some((other) => other === name))
    .filter((name) => positive.length > 0 || !NEED_A_POSITIVE.includes(name))
    .filter((name) => name !== 'withinOne' || labels.length >= FEWEST_LEVELS_FOR_WITHIN_ONE);
  const leftOut = present([
    ties > 0 && `${count(ties, 'item')} with a split vote`,
    judge.failed > 0 && count(judge.failed, 'failed verdict'),
    judge.unjudged > 0 && `${count(judge.unjudged, 'item')} that it was not run on`,
    setApart !== null &&
      setApart.items > 0 &&
      `from the sample only, ${count(setApart.items, 'item')} judged "${setApart.group}"`,
  ]);
  const notes = present([
    judge.tuned &&
      (judge.unseen
        ? `Quote the ${title.toLowerCase().replace(' ', '-')} columns. The others include the tuning items, which flatter this judge.`
        : 'This judge came after a look at these items, which flatter it.'),
    listScopes(judge).length > 1 &&
      'The labelled sample is scored as it is. The whole run weights each item by its chance of being drawn, to say how the judge does on all items.',
    !judge.population && `No whole-run figures: ${judge.populationReason}.`,
    positive.length > 0 && `Positive: ${positive.join(', ')}.`,
    leftOut.length > 0 && `Left out: ${leftOut.join('; ')}.`,
    judge.sample.bias && 'Correlations ignore a judge that is always too high or too low. Bias shows that.',
    judge.sample.bestThreshold &&
      (judge.atThreshold
        ? 'The best threshold is chosen outside the held-out half.'
        : 'The best threshold is fitted to these same items, and will do a little worse on others. A held-out half would test it.'),
  ]);
  const table = scopesTable(scopes, names, notes);
  table.rows.push({ cells: ['n', ...scopes.map(({ scores }) => whole(scores.n))] });
  return {
    id: 'scores',
    title: `${judge.name} against people`,
    table,
  };
}

function tastesSection(judge: JudgeReport): Section {
  const names = PAIR_SCORE_NAMES.filter((name) => judge.sample[name]?.value != null);
  const notes = [
    "Agreement sets the verdict against each person's vote. Without ties, it leaves out a comparison in which either says tie.",
    judge.sample.longerPreference
      ? 'Length is counted in characters, on the pairs in which both the judge and a person chose a reply.'
      : "The taste for length needs the replies' text.",
  ];
  return {
    id: 'tastes',
    title: `${judge.name}: votes, order and length`,
    table: scopesTable(listScopes(judge), names, notes),
  };
}

function differingSection(
  { labels, coverage }: Figures,
  judge: JudgeReport,
  { scope, scores }: Scoped<FullScores>,
): Section {
  const { confusion } = scores;
  const id = `confusion-${scope}`;
  const title = differingTitle(judge.name, scope);
  if (!confusion) return { id, title };
  const answers = unique([...labels, ...Object.keys(confusion[labels[0]])]);
  const cells = labels.flatMap((reference) =>
    answers.map((verdict) => ({ reference, verdict, amount: confusion[reference][verdict] })),
  );
  const total = sumBy(cells, ({ amount }) => amount);

  const [commonest] = cells
    .filter(({ reference, verdict, amount }) => reference !== verdict && amount > 0)
    .sort((a, b) => b.amount - a.amount);
  const unscored = scope === 'population' && coverage ? coverage.population - Math.round(total) : 0;
  const table = {
    columns: ['People say', ...answers.map((answer) => `Judge: ${answer}`)],
    rows: labels.map((label) => ({
      cells: [label, ...answers.map((answer) => whole(confusion[label][answer]))],
    })),
    notes: present([
      commonest &&
        `No error is more common than saying "${commonest.verdict}" where people say "${commonest.reference}" (${percent(commonest.amount / total)} of items).`,
      unscored > 0 &&
        `The cells stand for ${whole(total)} of the run's ${count(coverage?.population ?? 0, 'item')}. On the other ${whole(unscored)}, the judge that the sample was drawn by failed, so no judge is scored there.`,
    ]),
  };
  return { id, title, table };
}

/** With two labels, precision, recall and specificity have said it all. */
function perLabelSection({ labels, positive }: Figures, judge: JudgeReport): Section | undefined {
  if (labels.length === 2 && positive.length > 0) return undefined;
  const { name, scores } = listScopes(judge).at(-1) ?? {};
  const { perLabel } = scores ?? {};
  if (!perLabel) return undefined;
  const names: FigureName[] = ['precision', 'recall', 'f1'];
  return {
    id: 'labels',
    title: `${judge.name}: each label, ${name?.toLowerCase()}`,
    table: {
      columns: ['Label', ...names.map((figure) => TITLES[figure].title)],
      rows: labels.map((label) => ({
        cells: [label, ...names.map((figure) => figureCell(perLabel[label], figure))],
      })),
      notes: reasonsAmong(Object.values(perLabel), names),
    },
  };
}

function thresholdSection({ name, atThreshold }: JudgeReport): Section | null {
  return (
    atThreshold && {
      id: 'threshold',
      title: `${name}: saying yes from a score of ${plain(atThreshold.threshold)}, on the held-out half`,
      table: scopesTable(listScopes(atThreshold), namesIn(atThreshold.sample)),
    }
  );
}

function ceilingSection({ name: judgeName, ceiling }: JudgeReport, onNames: string[]): Section {
  const names = typedKeys(ceiling.at(0)?.person ?? {}).slice(0, 2);
  return {
    id: 'ceiling',
    title: `Human ceiling: each annotator and ${judgeName} against the other annotators`,
    table: {
      columns: [
        'Annotator',
        ...names.flatMap((name) => [`Their ${TITLES[name].inText}`, `Judge's ${TITLES[name].inText}`]),
        'n',
      ],
      rows: ceiling.map(({ annotator, person, judge }) => ({
        cells: [
          annotator,
          ...names.flatMap((name) => [figureCell(person, name), figureCell(judge, name)]),
          whole(person[names[0]]?.n ?? 0),
        ],
      })),
      notes: [
        "Both are scored against the other annotators' reference, on the same items of the sample. Any items on which the others split evenly are left out, so this can run higher than the pairs do.",
        ...reasonsAmong(
          ceiling.flatMap(({ person, judge }) => [person, judge]),
          names,
        ),
        ...onNames,
      ],
    },
  };
}

function whatIfSection({ main }: Figures, judge: JudgeReport): Section {
  const scope = judge.population ? 'population' : 'sample';
  const cases = [
    { name: 'Right on all that dropped out', both: judge.bounds?.allRight },
    { name: 'Wrong on all that dropped out', both: judge.bounds?.allWrong },
    { name: 'Without adjudication', both: judge.withoutAdjudication },
  ].flatMap(({ name, both }) => (both?.[scope] ? { name, scores: both[scope] } : []));
  const names: FigureName[] = judge.sample.accuracy ? ['accuracy', ...main.judge] : main.judge;
  return {
    id: 'what-if',
    title: `${judge.name}: the scores on other assumptions, ${SCOPE_NAMES[scope].toLowerCase()}`,
    table: {
      columns: ['Case', ...names.map((name) => TITLES[name].short), 'n'],
      rows: cases.map(({ name: which, scores }) => ({
        cells: [which, ...names.map((name) => figureCell(scores, name)), whole(scores.n)],
      })),
      notes: reasonsAmong(
        cases.map(({ scores }) => scores),
        names,
      ),
    },
  };
}

function breakdownSection(
  { breakdowns, judges: [judge], main }: Figures,
  field: string,
  at: number,
): Section {
  const rows = breakdowns[field];
  const scope = judge.population ? 'population' : 'sample';
  const scoresIn = (row: BreakdownRow): Scores | null => row.judges[0][scope];
  const id = `by-${slug(field) || at}`;
  const title = `${judge.name} by ${field}, ${SCOPE_NAMES[scope].toLowerCase()}`;
  const rowName = ({ value, thin }: BreakdownRow): string => (thin ? `${value} (thin)` : value);
  const scored = (row: BreakdownRow): number => (scoresIn(row) ?? row.judges[0].sample).n;
  const table = {
    columns: [field, 'Labelled', 'Scored', ...main.judge.map((name) => TITLES[name].short)],
    rows: rows.map((row) => ({
      cells: [
        rowName(row),
        whole(row.n),
        whole(scored(row)),
        ...main.judge.map((name) => figureCell(scoresIn(row), name)),
      ],
      items: { field, value: row.value },
    })),
    notes: present([
      rows.some((row) => scored(row) !== row.n) && 'Scored: the items that have a reference and a verdict.',
      rows.some(({ thin }) => thin) && THIN_NOTE,
      rows.some((row) => !scoresIn(row)) &&
        "n/a: one of the judge's verdicts has no labelled item in that row.",
      ...reasonsAmong(rows.map(scoresIn), main.judge),
    ]),
  };
  return { id, title, table };
}

export function differingTitle(judge: string, scope: Scope): string {
  return `Where ${judge} and people differ: ${scope === 'sample' ? 'labelled sample' : 'whole run (estimated items)'}`;
}
