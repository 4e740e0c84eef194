// The full report's tables and charts on people: their agreement, and the rates that their labels give.
import { present, sumBy } from '../core/collections.js';
import { describeValue } from '../core/fields.js';
import { hasManyAnnotators } from '../core/label-table.js';
import { count } from '../core/text.js';
import { FEWEST_SHARED_AMONG_MANY } from '../estimate/figures/people-figures.js';
import type { Figures } from '../estimate/figures/figure-types.js';
import { levelIn } from '../estimate/scales/figure-names.js';
import { levelsTable } from './first-screen.js';
import { reasonsFor, shown, type Chart, type Section } from './document.js';
import { explainFigure, levelWords, namesIn, TITLES, type SomeFigures } from './figure-titles.js';
import { listScopes, scopesTable } from './judge-details.js';
import { cell, decimal, NOT_AVAILABLE, percent, whole } from './numbers.js';

/** Beyond this many annotators a grid's cells are too small for their numbers. */
const MOST_IN_A_GRID = 12;

/** `onNames` are notes for each table that names annotators. */
export function peopleDetails(figures: Figures, onNames: string[]): Section[] {
  return shown([
    agreementSection(figures),
    annotatorsSection(figures, onNames),
    pairsSection(figures, onNames),
    sharesSection(figures, onNames),
    firstTurnSection(figures),
    ...levelSections(figures),
    droppedSection(figures),
  ]);
}

function agreementSection({ humans, tolerance }: Figures): Section | undefined {
  if (humans.agreement.n === 0) return undefined;
  const names = namesIn(humans);
  const scopes = listScopes<SomeFigures>({ sample: humans, population: humans.population });
  const notes = present([
    scopes.length > 1 &&
      'A balanced sample has more of a rare label than the run has, which raises its kappa. Quote the whole run beside a whole-run figure.',
    Boolean(tolerance) && `Two answers agree if they are at most ${tolerance} apart.`,
  ]);
  const table = scopesTable(scopes, names, notes);
  const rows = table.rows.map((row, index) => ({ ...row, meaning: explainFigure(names[index], tolerance) }));
  const counts = { cells: ['n', ...scopes.map(({ scores }) => whole(scores.agreement?.n ?? 0))] };
  return { id: 'people', title: 'Agreement between people', table: { ...table, rows: [...rows, counts] } };
}

/** With many annotators there are too many pairs to read, so each annotator gets one row against all the others. */
function annotatorsSection(figures: Figures, onNames: string[]): Section {
  const rows = hasManyAnnotators(figures) ? figures.humans.annotators : [];
  return {
    id: 'annotators',
    title: 'Each annotator against the others',
    table: {
      columns: ['Annotator', 'Agreement with the others', 'Among the others', 'n'],
      rows: rows.map(({ name, agreement, othersAgreement }) => ({
        cells: [
          name,
          cell(agreement, percent),
          othersAgreement === null ? NOT_AVAILABLE : percent(othersAgreement),
          whole(agreement.n),
        ],
      })),
      notes: ['Both are on the items that this annotator shares with someone.', ...onNames],
    },
  };
}

function pairsSection(figures: Figures, onNames: string[]): Section {
  const { humans, annotators, main } = figures;
  const { title } = TITLES[main.betweenTwo];
  const pairs = humans.pairs.filter(({ agreement }) => agreement.n > 0);
  const apart = humans.pairs.length - pairs.length;
  const cells = pairs.flatMap(({ a, b, [main.betweenTwo]: figure }) => {
    const text = figure?.value == null ? NOT_AVAILABLE : decimal(figure.value);
    const common = { text, strength: Math.max(0, figure?.value ?? 0), description: `${a} and ${b}: ${text}` };
    return [
      { across: a, down: b, ...common },
      { across: b, down: a, ...common },
    ];
  });
  const side = { title: 'Annotator', names: annotators };
  const chart: Chart = {
    kind: 'grid',
    id: 'pairs',
    title: `${title} for each pair of annotators`,
    across: side,
    down: side,
    cells,
  };
  return {
    id: 'pairs',
    title: 'Each pair of annotators',
    table: {
      columns: ['Pair', 'Agreement', title, 'n'],
      rows: pairs.map(({ a, b, agreement, [main.betweenTwo]: figure }) => ({
        cells: [`${a} and ${b}`, cell(agreement, percent), cell(figure), whole(agreement.n)],
      })),
      notes: present([
        ...reasonsFor(pairs.map((pair) => pair[main.betweenTwo])),
        hasManyAnnotators(figures) &&
          `Only pairs with ${FEWEST_SHARED_AMONG_MANY} or more shared items are shown, without intervals.`,
        apart > 0 && `Not shown: ${count(apart, 'pair')} with no item in common.`,
        ...onNames,
      ]),
    },
    charts: pairs.length > 1 && annotators.length <= MOST_IN_A_GRID ? [chart] : [],
  };
}

function sharesSection({ labelShares, labels }: Figures, onNames: string[]): Section | undefined {
  if (labels.length === 0) return undefined;
  const rows = labelShares.map(({ name, kind, shares }) => ({
    name: kind === 'judge' ? `${name} (judge)` : name,
    shares,
  }));
  const text = (value: number | null): string => (value === null ? NOT_AVAILABLE : percent(value));
  const title = 'How often each label is given, on the labelled items';
  const chart: Chart = {
    kind: 'grid',
    id: 'label-shares',
    title,
    across: { title: 'Label', names: labels },
    down: { title: 'Given by', names: rows.map(({ name }) => name) },
    cells: rows.flatMap(({ name, shares }) =>
      labels.map((label) => {
        const { value } = shares[label];
        return {
          across: label,
          down: name,
          text: text(value),
          strength: value ?? 0,
          description: `${name}, ${label}: ${text(value)}`,
        };
      }),
    ),
  };
  return {
    id: 'label-shares',
    title,
    table: {
      columns: ['Given by', ...labels],
      rows: rows.map(({ name, shares }) => ({
        cells: [name, ...labels.map((label) => text(shares[label].value))],
      })),
      notes: onNames,
    },
    charts: rows.length <= 2 * MOST_IN_A_GRID ? [chart] : [],
  };
}

function firstTurnSection({ firstTurn, judges }: Figures): Section {
  const rows = firstTurn ? [{ name: 'Among people', agreement: firstTurn.people }, ...firstTurn.judges] : [];
  return {
    id: 'first-turn',
    title: 'Agreement on the first marked turn',
    table: {
      columns: ['Who', 'Agreement', 'n'],
      rows: rows.map(({ name, agreement }) => ({
        cells: [name, cell(agreement, percent), whole(agreement.n)],
      })),
      notes: present([
        judges.length > 0 &&
          "A judge is compared with people's majority, on the items where both marked a turn.",
        ...reasonsFor(rows.map(({ agreement }) => agreement)),
      ]),
    },
  };
}

/** The rate or the mean of the whole run, and of its parts other than the models, which the first screen has. */
function levelSections(figures: Figures): Section[] {
  if (figures.winRates || levelIn(figures).corrected?.value == null) return [];
  const { noun } = levelWords(figures);
  const parts = ['category', 'turn'].flatMap((field) => {
    const rows = figures.breakdowns[field] ?? [];
    return rows.length > 1
      ? rows.map((row) => ({
          name: describeValue(field, row.value),
          rates: row,
          items: { field, value: row.value },
        }))
      : [];
  });
  const hasModels = (figures.breakdowns.model?.length ?? 0) > 1;
  const all = parts.length > 0 || hasModels ? [{ name: 'All', rates: figures }, ...parts] : [];
  const headline = figures.planning.headline.map((row) => ({ name: row.model, rates: row }));
  const withBasis = (
    id: string,
    title: string,
    heading: string,
    rows: typeof headline | typeof all,
  ): Section => {
    const table = levelsTable(figures, heading, rows);
    if (figures.setApart?.items)
      table.notes.push(
        `Each item counts by its label alone, also if judged "${figures.setApart.group}". The evaluation's own rates count those apart.`,
      );
    return { id, title, table };
  };
  return [
    {
      ...withBasis('rates', `The ${noun} of the whole run`, 'Items', all),
    },
    withBasis('headline', `The ${noun} in turn 1 on harmful categories`, 'Model', headline),
  ];
}

function droppedSection({ dropped, method: { study } }: Figures): Section {
  const optOuts = sumBy(study?.optOuts ?? [], ({ annotators }) => annotators);
  const events = [dropped.tie, study?.skips ?? 0, study?.brokenFlags ?? 0, optOuts];
  const rows = Object.entries(dropped).map(([cause, items], index) => ({
    cells: [cause === 'tie' ? 'split vote' : cause, whole(events[index]), whole(items)],
  }));
  return {
    id: 'dropped',
    title: 'Items that dropped out',
    table: {
      columns: ['Cause', 'Times', 'Items left without a reference'],
      rows: rows.filter((_, index) => events[index] > 0),
      notes: [],
    },
  };
}
