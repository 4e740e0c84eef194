import { designOf, type LabelTable } from '../core/label-table.js';
import { toCsv } from '../formats/csv.js';
import { chartsOf } from './charts/agreement.js';
import { rateCharts } from './charts/rates.js';
import { pseudonymousLabels } from './pseudonyms.js';
import { rateTables } from './rates/tables.js';
import type { RunRates } from './rates/types.js';
import { figuresCsv } from './render/figures-csv.js';
import { chartSvg, reportHtml } from './render/html.js';
import { documentLatex, latexText, tableLatex } from './render/latex.js';
import { methodsMarkdown, reportMarkdown } from './render/markdown.js';
import { withPseudonyms } from './report.js';
import { tablesOf } from './tables.js';
import type { Report } from './types.js';

/** File contents by their path in the bundle. */
export type Bundle = Record<string, string>;

/** What a paper needs. It names no annotator and holds no conversation text. */
export function bundleOf(named: Report, table: LabelTable, rates?: RunRates): Bundle {
  const report = withPseudonyms(named, table);
  const tables = [
    ...tablesOf(report, ['Annotators are numbered at random.']),
    ...(rates ? rateTables(rates) : []),
  ];
  const charts = [...chartsOf(report), ...(rates ? rateCharts(rates) : [])].map((chart) => ({
    ...chart,
    svg: chartSvg(chart),
  }));
  return {
    'report.html': reportHtml(report, tables, charts),
    'report.md': reportMarkdown(report, tables),
    'report.tex': documentLatex(tables),
    'report.json': `${JSON.stringify(report, null, 2)}\n`,
    'methods.md': methodsMarkdown(report),
    'methods.tex': `${latexText(report.method.paragraph)}\n`,
    'figures.csv': figuresCsv(report),
    ...(rates && { 'rates.json': `${JSON.stringify(rates, null, 2)}\n` }),
    'labels.csv': pseudonymousLabels(table),
    'items.csv': itemsCsv(table, report),
    ...Object.fromEntries(tables.map((one) => [`tables/${one.id}.tex`, tableLatex(one)])),
    ...Object.fromEntries(charts.map(({ id, svg }) => [`charts/${id}.svg`, svg])),
  };
}

/** With labels.csv, all that is needed to compute the figures again, but for held-out verdicts. */
function itemsCsv(table: LabelTable, { method }: Report): string {
  const strata = new Map(designOf(table)?.strata.map(({ id }, index) => [id, method.strata[index]]));
  return toCsv(
    ['item', 'reference', ...table.judges, ...table.fields, 'stratum', 'group', 'weight'],
    table.items.map(({ id, reference, verdicts, fields, stratum, heldOut }) => {
      const own = strata.get(stratum ?? -1);
      return [
        id,
        reference,
        ...table.judges.map((judge) => (heldOut ? 'held out' : verdicts.get(judge))),
        ...table.fields.map((field) => fields[field]),
        own?.name,
        own?.group,
        own?.weight,
      ];
    }),
  );
}
