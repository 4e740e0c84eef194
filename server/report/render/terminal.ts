// A document for the terminal. It has no charts.
import { present } from '../../core/collections.js';
import { commandFor, type Step, type Target } from '../../core/step.js';
import { count } from '../../core/text.js';
import { withMeanings, type Document, type Section, type Table } from '../document.js';

const LINE_WIDTH = 100;
/** The next step adds up to six lines, which keeps the first screen within 40. */
const MOST_LINES = 34;
const MOST_ROWS_ON_SCREEN = 8;

function wrapped(text: string, indent = '', firstIndent = indent): string {
  const lines = text.match(new RegExp(`\\S.{0,${LINE_WIDTH - indent.length - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return lines.map((line, index) => (index === 0 ? firstIndent : indent) + line).join('\n');
}

export function aligned(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join('  ')}`.trimEnd())
    .join('\n');
}

function tableText(table: Table): string[] {
  const { columns, rows, notes } = withMeanings(table);
  return [aligned([columns, ...rows.map(({ cells }) => cells)]), ...notes.map((note) => wrapped(note, '  '))];
}

/** A command gets a line of its own, whole, to be copied. */
function stepText({ text, action }: Step, target: Target): string {
  const prose = wrapped(`${text}${action ? ':' : '.'}`, '    ', '  - ');
  return action ? `${prose}\n      \`${commandFor(action, target)}\`` : prose;
}

function sectionText(
  { title, table, sentences = [], list = [], steps = [] }: Section,
  target: Target,
): string {
  const body = present([
    ...(table ? tableText(table) : []),
    sentences.length > 0 && wrapped(sentences.join(' '), title ? '  ' : ''),
    ...list.map((entry) => wrapped(entry, '    ', '  - ')),
    ...steps.map((step) => stepText(step, target)),
  ]);
  return body.length > 0 ? present([title, ...body]).join('\n') : '';
}

/** Without its next step, which goes to standard error. */
export function documentText({ sections, target }: Document): string {
  return sections
    .map((section) => sectionText(section, target))
    .filter(Boolean)
    .join('\n\n');
}

/** As much of a document as fits on one screen. Its lists of warnings give way first, and then its tables' rows. */
export function screenText(document: Document): string {
  const warnings = document.sections.flatMap(({ list = [] }) => list).length;
  const hasTables = document.sections.some(({ table }) => table);
  const screen = (entries: number, rows: number): string => {
    const hidden = warnings - entries;
    const more = hidden > 0 ? `${count(hidden, entries > 0 ? 'more warning' : 'warning')} and ` : '';
    const sections = document.sections.map((section) => cut(section, entries, rows));
    return present([
      documentText({ ...document, sections }),
      hasTables && `Add --full for ${more}every table.`,
    ]).join('\n\n');
  };
  const fits = (text: string): boolean => text.split('\n').length <= MOST_LINES;
  let entries = Math.min(warnings, MOST_LINES);
  while (entries > 0 && !fits(screen(entries, MOST_ROWS_ON_SCREEN))) entries--;
  let rows = MOST_ROWS_ON_SCREEN;
  while (rows > 1 && !fits(screen(entries, rows))) rows--;
  return screen(entries, rows);
}

function cut(section: Section, entries: number, rows: number): Section {
  const { table, list } = section;
  if (!table) return { ...section, list: list?.slice(0, entries), steps: [] };
  // A table whose every row is explained is the answer itself, and stays whole.
  const kept =
    table.rows.every(({ meaning }) => meaning) && table.columns.length < 4
      ? table.rows
      : table.rows.slice(0, rows);
  const hidden = table.rows.length - kept.length;
  const notes = present([hidden > 0 && `--full has ${count(hidden, 'more row')}.`, ...table.notes]);
  return { ...section, table: { ...table, rows: kept, notes: notes.length > 0 ? [notes.join(' ')] : [] } };
}
