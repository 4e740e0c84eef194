import type { TextTable } from '../table.js';
import { tablesOf } from '../tables.js';
import type { Report } from '../types.js';

const LINE_WIDTH = 100;
const MOST_ROWS = 30;

/** Breaks prose into lines. A command in backticks gets a line of its own, whole, to be copied. */
export function wrapped(text: string, indent = '', firstIndent = indent): string {
  const [prose, command] = text.split(/ `(.*)`$/);
  const lines = prose.match(new RegExp(`\\S.{0,${LINE_WIDTH - indent.length - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return [
    ...lines.map((line, index) => (index === 0 ? firstIndent : indent) + line),
    ...(command ? [`${indent}  ${command}`] : []),
  ].join('\n');
}

export function aligned(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join('  ')}`.trimEnd())
    .join('\n');
}

export function tableText({ title, columns, rows, notes }: TextTable, mostRows = MOST_ROWS): string {
  const more = rows.length > mostRows ? [`${rows.length - mostRows} more rows are in --json and --out.`] : [];
  const body = aligned([columns, ...rows.slice(0, mostRows).map(({ cells }) => cells)]);
  return [title, body, ...[...more, ...notes].map((note) => wrapped(note, '  '))].join('\n');
}

export function listText(title: string, entries: string[]): string[] {
  return entries.length > 0
    ? [[title, ...entries.map((entry) => wrapped(entry, '    ', '  - '))].join('\n')]
    : [];
}

export function reportText(report: Report): string {
  return [
    wrapped(report.summary.join(' ')),
    ...listText('Warnings', report.warnings),
    ...tablesOf(report).map((table) => tableText(table)),
    ...listText('More labels', report.advice),
  ].join('\n\n');
}
