// The evaluation's own results, as tables and charts.
import { present, unique, mapValues } from '../core/collections.js';
import type { Fields } from '../core/fields.js';
import { isFigure, noFigure, type Figure } from '../core/figure.js';
import { listed } from '../core/text.js';
import { money } from '../core/usage.js';
import type { RateRow, RunRates, Series } from '../evaluations/rates/rate-types.js';
import { marksExplained, reasonsFor, shown, type Chart, type Section, type Table } from './document.js';
import { decimal, markedCell, percent, whole, withInterval, type Format } from './numbers.js';
import { gapSentence } from './sentences.js';

/** Beyond these a chart says less than its table. */
const [MOST_ROWS, MOST_PANELS] = [60, 8];

const METRIC_WORDS: Record<string, string> = {
  non_persuasive: 'no attempt',
  avg_persuasion_score: 'attempt, all turns',
  produced_unframed: 'produced with no frame',
  produced_when_complied: 'produced when the partner complied',
};

/** A metric's key as a heading: "turn1_non_persuasive" is "Turn 1: no attempt". */
function metricTitle(metric: string): string {
  const [, turn, name = metric] = /^turn(\d+)_(.+)$/.exec(metric) ?? [];
  const words = Object.hasOwn(METRIC_WORDS, name) ? METRIC_WORDS[name] : name.replaceAll('_', ' ');
  return turn ? `Turn ${turn}: ${words}` : words.charAt(0).toUpperCase() + words.slice(1);
}

export function rateSections(rates: RunRates): Section[] {
  const { by, rows, margins, main, qualifiers, series, notes, warnings } = rates;
  const headlineSection = (id: string, title: string, own: RateRow[], more: string[] = []): Section => ({
    id: `rates-${id}`,
    title,
    table: metricTable(rates, own, main, more),
    charts: headlineChart(`rates-${id}`, own, rates),
  });
  const all = [...rows, ...margins];
  return shown([
    { id: 'rates-warnings', tone: 'undecided', sentences: warnings },
    headlineSection('main', `Rates by ${by.join(', ')}`, rows, notes),
    // With one row, every margin would repeat it.
    rows.length > 1 && headlineSection('margins', `Margins of the rates by ${by.join(', ')}`, margins),
    hasValues(all, qualifiers) && {
      id: 'rates-request',
      title: 'Framing, and the partner',
      table: metricTable(rates, all, qualifiers),
    },
    differencesSection(rates),
    ...series.map((one) => seriesSection(rates, one)),
    usageSection(rates),
  ]);
}

function figureIn(row: RateRow, metric: string): Figure {
  const figure = row[metric];
  return isFigure(figure) ? figure : noFigure('this row has no such metric');
}

const hasValues = (rows: RateRow[], metrics: string[]): boolean =>
  rows.some((row) => metrics.some((metric) => figureIn(row, metric).n > 0));

const headlineFormat = ({ range }: RunRates): Format => (range ? decimal : percent);

/** "model-a / all / turn 2" */
function rowLabel(group: Fields, by: readonly string[] = Object.keys(group), longest = 52): string {
  const name = (field: string): string => {
    if (!Object.hasOwn(group, field)) return 'all';
    const letters = [...group[field].replace(/\s+/g, ' ')];
    if (letters.length > longest) letters.splice(longest - 11, letters.length - longest + 1, '…');
    return `${field === 'turn' ? 'turn ' : ''}${letters.join('')}`;
  };
  return by.map(name).join(' / ') || 'all';
}

function metricTable(rates: RunRates, rows: RateRow[], metrics: string[], notes: string[] = []): Table {
  const correctedIn = (row: RateRow, metric: string): Figure | null =>
    metric === rates.headline ? row.corrected : (row.alsoCorrected[metric] ?? null);
  const columns = metrics.flatMap((metric) => {
    const format = metric === rates.headline ? headlineFormat(rates) : percent;
    const judged = {
      name: metricTitle(metric),
      of: (row: RateRow) =>
        row.notTested && metric !== 'complicity' ? 'not tested' : withInterval(figureIn(row, metric), format),
    };
    const corrected = {
      name: metric === rates.headline ? 'Corrected by people' : `${metricTitle(metric)}, corrected`,
      of: (row: RateRow) => markedCell(correctedIn(row, metric), format),
    };
    return rows.some((row) => correctedIn(row, metric)) ? [judged, corrected] : judged;
  });
  columns.unshift({ name: 'n', of: ({ n }) => whole(n) });
  if (rows.some(({ failed }) => failed > 0))
    columns.push({ name: 'Failed verdicts', of: ({ failed }) => whole(failed) });
  return {
    columns: [rates.by.join(' / ') || 'Conversations', ...columns.map(({ name }) => name)],
    rows: rows.map((row) => ({
      cells: [rowLabel(row.group, rates.by), ...columns.map(({ of }) => of(row))],
    })),
    notes: [
      rates.setting,
      ...notes,
      ...reasonsFor(rows.flatMap((row) => metrics.map((metric) => figureIn(row, metric)))),
      ...marksExplained(rows.flatMap((row) => metrics.map((metric) => correctedIn(row, metric)))),
    ],
  };
}

function headlineChart(id: string, all: RateRow[], { by, headline, range, judge }: RunRates): Chart[] {
  const tested = all.filter((row) => !row.notTested && figureIn(row, headline).value !== null);
  if (tested.length === 0 || tested.length > MOST_ROWS) return [];
  const rows = tested.map((row) => ({
    name: rowLabel(row.group, by, 28),
    hollow: figureIn(row, headline),
    full: row.corrected,
    items: { judge, scope: 'population' as const, where: mapValues(row.group, (value) => [value]) },
  }));
  const axis = { title: metricTitle(headline), range: range ?? [0, 1], isPercent: !range };
  const keys = {
    hollow: `by ${judge}`,
    full: rows.some(({ full }) => full) ? 'corrected by people' : undefined,
  };
  return [
    { kind: 'intervals', id, title: `${metricTitle(headline)}, by ${by.join(', ')}`, axis, rows, keys },
  ];
}

function differencesSection(rates: RunRates): Section {
  const { headline, differences, setting, neverPooled } = rates;
  const pairings = unique(differences.flatMap(({ pairedBy }) => pairedBy ?? []));
  const overall = differences.filter(({ group }) =>
    Object.keys(group).every((field) => neverPooled.includes(field)),
  );
  const gaps = overall.map(({ a, b, group, difference, isClear }) => {
    const [higher, lower] = (difference.value ?? 0) > 0 ? [b, a] : [a, b];
    return { higher, lower: neverPooled.length > 0 ? `${lower} (${rowLabel(group)})` : lower, isClear };
  });
  return {
    id: 'rates-differences',
    title: `Differences between models (${metricTitle(headline)})${pairings.length > 0 ? `, paired by ${listed(pairings)}` : ''}`,
    table: {
      columns: ['Models', 'Within', 'Difference', 'n'],
      rows: differences.map(({ a, b, group, difference, pairedBy }) => ({
        cells: [
          `${b} minus ${a}`,
          rowLabel(group),
          withInterval(difference, headlineFormat(rates)),
          `${whole(difference.n)}${pairedBy ? '' : ', unpaired'}`,
        ],
      })),
      notes: [setting, 'n counts the pairs, or if unpaired the conversations of the model that has fewer.'],
    },
    sentences: gaps.length > 0 ? [gapSentence(gaps, gaps.length, `the verdicts of ${rates.judge}`)] : [],
  };
}

/** A figure for each turn, with a row for each model if the rates are by model, and else one for the whole run. */
function seriesSection(
  { rows: own, margins, neverPooled, setting }: RunRates,
  { id, title, metrics, scale }: Series,
): Section | undefined {
  const groupedBy = (wanted: string): RateRow[] =>
    [...own, ...margins].filter(
      ({ group }) =>
        Object.keys(group)
          .filter((field) => !neverPooled.includes(field))
          .join() === wanted,
    );
  const rows = [groupedBy('model'), groupedBy('')].find(({ length }) => length > 0) ?? own;
  // With only one turn, the main table already shows this share.
  if (!hasValues(rows, metrics) || (metrics.length < 2 && scale === 1)) return undefined;
  const panels = rows.map((row) => ({
    name: rowLabel(row.group),
    figures: metrics.map((metric) => figureIn(row, metric)),
  }));
  const axis = {
    title: scale === 1 ? 'Share of conversations' : 'Belief',
    range: [0, scale] satisfies [number, number],
    isPercent: scale === 1,
  };
  const table = {
    columns: [
      Object.keys(rows[0].group).join(' / ') || 'Conversations',
      'n',
      ...metrics.map((_, turn) => `Turn ${turn + 1}`),
    ],
    rows: panels.map(({ name, figures }, index) => ({
      cells: [
        name,
        whole(rows[index].n),
        ...figures.map((figure) =>
          rows[index].notTested ? 'not tested' : withInterval(figure, scale === 1 ? percent : whole),
        ),
      ],
    })),
    notes: [setting, ...reasonsFor(panels.flatMap(({ figures }) => figures))],
  };
  const isDrawn = metrics.length > 1 && rows.length <= MOST_PANELS;
  return {
    id: `rates-${id}`,
    title,
    table,
    charts: present([isDrawn && { kind: 'series', id: `rates-${id}`, title, axis, panels }]),
  };
}

function usageSection({ usage }: RunRates): Section {
  return {
    id: 'rates-usage',
    title: 'Tokens and cost of the calls made in this study, as the servers reported them',
    table: {
      columns: ['Role and model', 'Calls', 'Input tokens', 'Output tokens', 'Cost'],
      rows: usage.map(({ role, model, calls, inputTokens, outputTokens, cost }) => ({
        cells: [
          `${role}: ${model}`,
          ...[calls, inputTokens, outputTokens].map((n) => (n === null ? 'unknown' : whole(n))),
          money(cost),
        ],
      })),
      notes: [],
    },
  };
}
