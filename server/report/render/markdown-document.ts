// A document as Markdown. Its charts are links to the files beside it.
import { present } from '../../core/collections.js';
import { commandFor, type Step, type Target } from '../../core/step.js';
import { printable } from '../../core/text.js';
import { withMeanings, type Document, type Section, type Table } from '../document.js';

/** Names come from logs and tables, and must not become links, images, HTML, cell borders or escape codes. */
function escape(text: string): string {
  return printable(text.replace(/\s+/g, ' ')).replace(/[\\`*_|<>&#~$]|\[(?![-\d][^\]]*\](?![([:]))/g, '\\$&');
}

/** A command stays code. Its fence is longer than any run of backticks inside it. */
function stepMarkdown({ text, action }: Step, target: Target): string {
  if (!action) return `${escape(text)}.`;
  const command = commandFor(action, target);
  const fence = '`'.repeat(command.split('`').length);
  return `${escape(text)}: ${fence} ${printable(command.replace(/\s+/g, ' '))} ${fence}`;
}

function tableMarkdown(table: Table): string[] {
  const { columns, rows, notes } = withMeanings(table);
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const lines = [
    line(columns.map(escape)),
    line(columns.map((_, index) => (index === 0 ? ':--' : '--:'))),
    ...rows.map(({ cells }) => line(cells.map(escape))),
  ];
  return [lines.join('\n'), ...notes.map(escape)];
}

function sectionMarkdown(section: Section, target: Target, heading: string): string[] {
  const { title, table, sentences = [], list = [], charts = [], steps = [] } = section;
  const entries = [...list.map(escape), ...steps.map((step) => stepMarkdown(step, target))];
  return present([
    title !== undefined && `${heading} ${escape(title)}`,
    ...(table ? tableMarkdown(table) : []),
    sentences.length > 0 && escape(sentences.join(' ')),
    entries.length > 0 && entries.map((entry) => `- ${entry}`).join('\n'),
    ...charts.flatMap((chart) => [`![Chart](charts/${chart.id}.svg)`, `${escape(chart.title)}.`]),
  ]);
}

/** `level` is that of its title. */
export function documentMarkdown({ title, target, sections, next }: Document, level = 1): string {
  const heading = '#'.repeat(level);
  const blocks = present([
    `${heading} ${escape(title)}`,
    ...sections.flatMap((section) => sectionMarkdown(section, target, `${heading}#`)),
    next && `**Next:** ${stepMarkdown(next, target)}`,
  ]);
  return `${blocks.join('\n\n')}\n`;
}
