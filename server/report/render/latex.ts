// A document as LaTeX, which needs the packages booktabs and graphicx. It has no steps, as it is for a paper's reader.
import { present } from '../../core/collections.js';
import type { Figure } from '../../core/figure.js';
import {
  shortened,
  type Chart,
  type Document,
  type Intervals,
  type Section,
  type TitledTable,
} from '../document.js';
import { plain } from '../numbers.js';

const SHRINK_TO_FIT = '  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%';

const COMMANDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // Without braces, either would be read as an argument of the line break before it.
  '[': '{[}',
  '*': '{*}',
};

export function latexText(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\\~^<>|[*&%$#_{}]/g, (special) => COMMANDS[special] ?? `\\${special}`)
    .replace(/-(?=-)/g, '-{}')
    .replace(/"([^"]*)"/g, "``$1''")
    .replace(/(?<=^|[\s}])-(?=\d)/g, '$$-$$');
}

export function tableLatex({ id, title, columns, rows, notes }: TitledTable): string {
  const line = (cells: string[]): string => `    ${cells.map(latexText).join(' & ')} \\\\`;
  const hasIntervals = rows.some(({ cells }) => cells.some((cell) => /\d%?\]$/.test(cell)));
  const caption = [`${title}.`, ...(hasIntervals ? ['Brackets hold 95% intervals.'] : []), ...notes];
  return [
    '\\begin{table}[htbp]',
    '  \\centering\\small',
    `  \\caption{${latexText(caption.join(' '))}}`,
    `  \\label{tab:${id}}\\smallskip`,
    SHRINK_TO_FIT,
    `  \\begin{tabular}{l${'r'.repeat(columns.length - 1)}}`,
    '    \\toprule',
    line(columns),
    '    \\midrule',
    ...rows.map(({ cells }) => line(cells)),
    '    \\bottomrule',
    '  \\end{tabular}}',
    '\\end{table}\n',
  ].join('\n');
}

/** In points. */
const [AXIS, ROW, UNDER_AXIS, LETTER] = [200, 16, 30, 5];
const TICKS = [0, 0.25, 0.5, 0.75, 1];
/** More would run off the page. */
const MOST_ROWS = 30;

/** In LaTeX's own picture environment, so that it needs no further package and no image file. */
function intervalsLatex({ id, title, axis, rows, keys, bar }: Chart & Intervals): string {
  const [least, most] = axis.range;
  const margin = 10 + LETTER * Math.max(...rows.map(({ name }) => shortened(name).length));
  const height = ROW * (rows.length + 0.5);
  const across = (value: number): number => margin + (AXIS * (value - least)) / (most - least || 1);
  const put = (x: number, y: number, what: string): string => `    \\put(${x.toFixed(1)},${y}){${what}}`;
  const text = (words: string, side: string): string => `\\makebox(0,0)[${side}]{${latexText(words)}}`;
  const line = (length: number): string => `\\line(1,0){${length.toFixed(1)}}`;
  const dot = (figure: Figure | null | undefined, y: number, circle: string): string[] => {
    if (figure?.value == null) return [];
    const { value, low, high } = figure;
    const interval =
      low === null || high === null ? [] : [put(across(low), y, line(across(high) - across(low)))];
    return [...interval, put(across(value), y, circle)];
  };

  const ticks = TICKS.map((share) => least + share * (most - least)).flatMap((value) => [
    put(across(value), UNDER_AXIS, '\\line(0,-1){3}'),
    put(across(value), UNDER_AXIS - 6, text(axis.isPercent ? `${plain(100 * value)}%` : plain(value), 't')),
  ]);
  const apart = keys.full && keys.hollow ? 3 : 0;
  const marks = rows.flatMap(({ name, full, hollow }, index) => {
    const y = UNDER_AXIS + ROW * (rows.length - index);
    return [
      put(margin - 8, y, text(shortened(name), 'r')),
      ...dot(hollow, y + apart, '\\circle{4}'),
      ...dot(full, y - apart, '\\circle*{4}'),
    ];
  });
  const caption = present([
    `${title}.`,
    keys.hollow && `Hollow dots: ${keys.hollow}.`,
    keys.full && `Full dots: ${keys.full}.`,
    'Level lines are 95% intervals.',
    bar !== undefined && `The upright line is the usual bar of ${bar}.`,
  ]);
  return present([
    '\\begin{figure}[htbp]',
    '  \\centering\\small\\setlength{\\unitlength}{1pt}',
    SHRINK_TO_FIT,
    `  \\begin{picture}(${margin + AXIS + 14},${UNDER_AXIS + height})`,
    put(margin, UNDER_AXIS, line(AXIS)),
    put(margin + AXIS / 2, 0, text(axis.title, 'b')),
    bar !== undefined && put(across(bar), UNDER_AXIS, `\\line(0,1){${height}}`),
    ...ticks,
    ...marks,
    '  \\end{picture}}',
    `  \\caption{${latexText(caption.join(' '))}}`,
    `  \\label{fig:${id}}`,
    '\\end{figure}\n',
  ]).join('\n');
}

type TableWriter = (table: TitledTable) => string;

function sectionLatex(
  { id, title, table, sentences = [], list = [], charts = [] }: Section,
  writeTable: TableWriter,
): string[] {
  const prose = present([
    sentences.length > 0 && `${latexText(sentences.join(' '))}\n`,
    list.length > 0 &&
      ['\\begin{itemize}', ...list.map((entry) => `  \\item ${latexText(entry)}`), '\\end{itemize}\n'].join(
        '\n',
      ),
  ]);
  return present([
    table
      ? writeTable({ id, title: title ?? '', ...table })
      : title !== undefined && prose.length > 0 && `\\section*{${latexText(title)}}`,
    ...prose,
    ...charts.map(
      (chart) =>
        chart.kind === 'intervals' &&
        chart.rows.length > 0 &&
        chart.rows.length <= MOST_ROWS &&
        intervalsLatex(chart),
    ),
  ]);
}

/** A piece for a paper to input. */
export function sectionsLatex(sections: Section[]): string {
  return sections.flatMap((section) => sectionLatex(section, tableLatex)).join('\n');
}

/** A whole document, which inputs the files in `pieces` first, and then each table from its own file. */
export function documentLatex(
  { sections }: Document,
  pieces: { title: string; file: string }[] = [],
): string {
  const body = sections.flatMap((section) => sectionLatex(section, ({ id }) => `\\input{tables/${id}}`));
  return [
    '\\documentclass{article}',
    '\\usepackage{booktabs,graphicx}',
    '\\begin{document}',
    ...pieces.flatMap(({ title, file }) => [`\\section*{${title}}`, `\\input{${file}}`]),
    // LaTeX can hold back only so many floats at once.
    ...body.map((part, index) => (index % 8 === 0 ? `\\clearpage\n${part}` : part)),
    '\\end{document}\n',
  ].join('\n');
}
