// What every result is put into. The terminal, Markdown, HTML, LaTeX and the page each draw any document.
import { present, unique } from '../core/collections.js';
import { isThin, THIN_BELOW, type Figure } from '../core/figure.js';
import type { Step, Target } from '../core/step.js';
import type { Outcome } from '../estimate/conclusion.js';
import type { ItemFilter } from '../study/review.js';

export interface Document {
  title: string;
  /** The study, task and run that the commands in its steps should name. */
  target: Target;
  sections: Section[];
  next?: Step;
}

/** Its parts are drawn in this order. */
export interface Section {
  /** Fit for a file name and a LaTeX label. */
  id: string;
  title?: string;
  /** Set on the section that words a conclusion. */
  tone?: Outcome;
  table?: Table;
  sentences?: string[];
  list?: string[];
  charts?: Chart[];
  steps?: Step[];
  /** A page keeps it closed until it is asked for. */
  isDetail?: boolean;
}

export interface Table {
  columns: string[];
  /** `items` selects the labelled items behind a row. `meaning` explains it in a sentence. */
  rows: { cells: string[]; items?: ItemFilter; meaning?: string }[];
  notes: string[];
}

/** A chart repeats numbers that a table has, so a renderer may leave out a kind that it can't draw. */
export type Chart = { id: string; title: string } & (Intervals | Grid | Scatter | Series | Costs);

/** What lies behind a mark: its labelled items, or another run's report. */
export interface Behind {
  items?: ItemFilter;
  run?: string;
}

export interface Axis {
  title: string;
  range: [number, number];
  isPercent?: boolean;
}

/** A full dot with its interval on each row, and perhaps a hollow one. `keys` says what each kind stands for. */
export interface Intervals {
  kind: 'intervals';
  axis: Axis;
  rows: ({ name: string; full?: Figure | null; hollow?: Figure | null } & Behind)[];
  keys: { full?: string; hollow?: string };
  bar?: number;
}

export interface Grid {
  kind: 'grid';
  across: { title: string; names: string[] };
  down: { title: string; names: string[] };
  /** `strength` runs from 0 to 1. */
  cells: {
    across: string;
    down: string;
    text: string;
    strength: number;
    description: string;
    items?: ItemFilter;
  }[];
}

export interface Scatter {
  kind: 'scatter';
  range: [number, number];
  points: ({ reference: number; verdict: number; amount: number } & Behind)[];
}

/** Each judge's figure against its cost. A judge that reaches the bar has a full dot. */
export interface Costs {
  kind: 'costs';
  axis: Axis;
  bar: number;
  points: { name: string; cost: number; figure: Figure; holds: boolean }[];
}

/** A figure for each turn, in a panel for each model. */
export interface Series {
  kind: 'series';
  axis: Axis;
  panels: { name: string; figures: Figure[] }[];
}

/** Leaves out sections that have nothing to show, and those whose table is empty. */
export function shown(sections: (Section | false | null | undefined)[]): Section[] {
  return present(sections).filter(({ table, sentences, list, charts, steps }) =>
    table ? table.rows.length > 0 : [sentences, list, charts, steps].some((part) => part?.length),
  );
}

export const asDetail = (section: Section): Section => ({ ...section, isDetail: true });

export type TitledTable = Table & { id: string; title: string };

export function tablesIn(sections: Section[]): TitledTable[] {
  return sections.flatMap(({ id, title = '', table }) => (table ? { id, title, ...table } : []));
}

/** A note for each reason why one of these figures, or its interval, is missing, and for each caveat. */
export function reasonsFor(figures: (Figure | null | undefined)[]): string[] {
  const notes = figures.flatMap((figure) => [
    ...(figure?.reason ? [`${figure.value === null ? 'n/a' : 'No interval'}: ${figure.reason}.`] : []),
    ...(figure?.caveat ? [`* Take with care: ${figure.caveat}.`] : []),
  ]);
  return unique(notes);
}

export const THIN_NOTE = `Thin: it rests on fewer than ${THIN_BELOW} labelled items.`;

/** The notes that go with `markedCell`. */
export function marksExplained(figures: (Figure | null | undefined)[]): string[] {
  return [...(figures.some(isThin) ? [THIN_NOTE] : []), ...reasonsFor(figures)];
}

/** The table with its rows' explanations as a last column, if it has any. */
export function withMeanings(table: Table): Table {
  if (table.rows.every(({ meaning }) => meaning === undefined)) return table;
  const rows = table.rows.map((row) => ({ ...row, cells: [...row.cells, row.meaning ?? ''] }));
  return { ...table, columns: [...table.columns, ''], rows };
}

/** A name that fits beside an axis. */
export function shortened(name: string, longest = 36): string {
  const letters = [...name];
  return letters.length > longest
    ? `${letters.slice(0, longest - 16).join('')}…${letters.slice(-15).join('')}`
    : name;
}
