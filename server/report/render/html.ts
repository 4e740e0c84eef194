// A document as one page that loads nothing and runs nothing, and a chart as a file.
import { parseHTML } from 'linkedom';
import { present } from '../../core/collections.js';
import { commandFor, type Step, type Target } from '../../core/step.js';
import { printable } from '../../core/text.js';
import type { Chart, Document, Section, Table } from '../document.js';
import { splitInterval } from '../numbers.js';
import { drawChart } from './chart.js';

/** XML has no way to write a control character or U+FFFE and U+FFFF, so each shows as a placeholder. */
const escape = (text: string): string =>
  printable(text)
    .replace(/[\uFFFE\uFFFF]/g, '\uFFFD')
    .replace(/[&<>"]/g, (special) => `&#${special.charCodeAt(0)};`);

/** A chart as a file of its own, on white. */
export function chartSvg(chart: Chart): string {
  const svg = drawChart(chart, { document: parseHTML('<!doctype html><html></html>').document });
  svg.setAttribute('style', 'background:#fff;color:#111');
  return `${serialise(svg).replace('<svg', '<svg xmlns="http://www.w3.org/2000/svg"')}\n`;
}

/** As XML. The DOM library's own output leaves & and < bare in attributes, which an SVG file can't have. */
function serialise(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return escape(node.textContent ?? '');
  const { localName, attributes, childNodes } = node as Element;
  const written = Array.from(attributes)
    .filter(({ name }) => name !== 'xmlns')
    .map(({ name, value }) => ` ${name}="${escape(value)}"`);
  return `<${localName}${written.join('')}>${Array.from(childNodes, serialise).join('')}</${localName}>`;
}

const STYLE = `
body { font: 15px/1.55 system-ui, sans-serif; color: #111; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h2 { font-size: 1.1rem; margin-top: 2.2rem; }
table { border-collapse: collapse; border-block: 2px solid; font-variant-numeric: tabular-nums; }
thead { border-bottom: 1px solid; }
th, td { padding: 0.25rem 0.5rem; text-align: right; vertical-align: baseline; }
tr > :first-child, .meaning { text-align: left; }
td:first-child { min-width: 7em; overflow-wrap: anywhere; }
.interval { display: inline-block; white-space: nowrap; color: #555; font-size: 0.85em; }
.holds, .fails, .undecided { font-size: 1.1rem; border-left: 5px solid; padding-left: 0.8rem; }
.holds { border-color: #1a7f4b; }
.fails { border-color: #b3261e; }
.undecided { border-color: #b26a00; }
.scroll { overflow-x: auto; }
.note, .meaning, figcaption { color: #555; font-size: 0.85em; }
.note, figcaption { margin: 0.3rem 0; }
figure { margin: 1rem 0; }
svg { max-width: 100%; height: auto; }
code { overflow-wrap: anywhere; }
@page { size: A4; margin: 16mm; }
@media print {
  body { font-size: 9.5pt; margin: 0; padding: 0; }
  h2 { break-after: avoid; margin-top: 1.4rem; }
  th, td { padding: 0.15rem 0.3rem; }
  tr, figure { break-inside: avoid; }
}`;

/** A table with more columns is split into several, as no more figures with intervals fit across A4. */
const MOST_COLUMNS = 6;

/** Where room is short, an interval goes under its value. */
function cellHtml(cell: string): string {
  const [value, interval] = splitInterval(cell);
  return `<td>${escape(value)}${interval ? ` <span class="interval">${escape(interval)}</span>` : ''}</td>`;
}

/** A table of the first column and the columns from index `from` up to, but not including, `to`. */
function gridHtml({ columns, rows }: Table, from: number, to: number): string {
  const head = [columns[0], ...columns.slice(from, to)].map(
    (name) => `<th>${escape(name).replace(/[_/]/g, '$&<wbr>')}</th>`,
  );
  const body = rows.map(({ cells, meaning }) => {
    const explained = meaning ? `<td class="meaning">${escape(meaning)}</td>` : '';
    return `<tr><td>${escape(cells[0])}</td>${cells.slice(from, to).map(cellHtml).join('')}${explained}</tr>`;
  });
  if (rows.some(({ meaning }) => meaning)) head.push('<td></td>');
  return `<div class="scroll"><table><thead><tr>${head.join('')}</tr></thead><tbody>${body.join('\n')}</tbody></table></div>`;
}

function tableHtml(table: Table): string {
  const figures = table.columns.length - 1;
  const grids = Math.max(1, Math.ceil(figures / MOST_COLUMNS));
  const each = Math.ceil(figures / grids);
  const parts = Array.from({ length: grids }, (_, index) =>
    gridHtml(table, 1 + index * each, 1 + (index + 1) * each),
  );
  return parts.join('<br>') + table.notes.map((note) => `<p class="note">${escape(note)}</p>`).join('');
}

function stepHtml({ text, action }: Step, target: Target): string {
  return action ? `${escape(text)}: <code>${escape(commandFor(action, target))}</code>` : `${escape(text)}.`;
}

function sectionHtml(section: Section, target: Target, svgOf: (chart: Chart) => string): string {
  const { title, tone, table, sentences = [], list = [], charts = [], steps = [] } = section;
  const entries = [...list.map(escape), ...steps.map((step) => stepHtml(step, target))];
  return present([
    title !== undefined && `<h2>${escape(title)}</h2>`,
    table && tableHtml(table),
    sentences.length > 0 && `<p${tone ? ` class="${tone}"` : ''}>${escape(sentences.join(' '))}</p>`,
    entries.length > 0 && `<ul>${entries.map((entry) => `<li>${entry}</li>`).join('')}</ul>`,
    ...charts.map(
      (chart) => `<figure>${svgOf(chart)}<figcaption>${escape(chart.title)}</figcaption></figure>`,
    ),
  ]).join('\n');
}

export function documentHtml({ title, target, sections, next }: Document, svgOf = chartSvg): string {
  const html = (some: Section[]): string =>
    some.map((section) => sectionHtml(section, target, svgOf)).join('\n');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escape(title)}</title>
<style>${STYLE}</style>
<h1>${escape(title)}</h1>
<p class="note">Brackets hold 95% intervals.</p>
${html(sections.filter(({ isDetail }) => !isDetail))}
${next ? `<p><strong>Next:</strong> ${stepHtml(next, target)}</p>` : ''}
${html(sections.filter(({ isDetail }) => isDetail))}
</html>
`;
}
