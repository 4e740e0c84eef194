// What a paper needs. It names no annotator and holds no conversation text.
import { remembered } from '../core/collections.js';
import { currentStratum, referenceWeights, type StratumRow } from '../estimate/figures/coverage.js';
import type { Figures } from '../estimate/figures/figure-types.js';
import type { Part } from '../estimate/part.js';
import type { RunRates } from '../evaluations/rates/rate-types.js';
import { toCsv, type CsvValue } from '../formats/csv.js';
import { scoresSection } from './first-screen.js';
import { asDetail, tablesIn, type Section } from './document.js';
import type { Findings } from './findings.js';
import { type JudgeHistory } from './history-document.js';
import { mainLevelsChart, conclusionChart } from './pictures.js';
import { pseudonymised, pseudonymousLabels } from './pseudonyms.js';
import { rateSections } from './rate-sections.js';
import { figuresCsv } from './render/figures-csv.js';
import { chartSvg, documentHtml } from './render/html.js';
import { documentLatex, sectionsLatex, tableLatex } from './render/latex.js';
import { documentMarkdown } from './render/markdown-document.js';
import { reportDocument, writeReport } from './whole-report.js';
import { resultSentences } from './sentences.js';

/** File contents by their path in the bundle. */
export type Bundle = Record<string, string>;

/** The ids of the sections that report.tex takes from results.tex and methods.tex, and so must not repeat. */
const IN_PIECES = ['opening', 'main', 'methods'];

export function buildBundle(
  named: Findings,
  { rates, history }: { rates?: RunRates; history?: JudgeHistory } = {},
): Bundle {
  const findings = pseudonymised(named);
  const { figures, target } = findings;
  const report = writeReport(findings);
  const labels = pseudonymousLabels(named.run);
  const own = reportDocument(findings, {
    depth: 'full',
    history,
    onNames: ['Annotators are numbered at random.'],
  });
  const document = {
    ...own,
    sections: [...own.sections, ...(rates ? rateSections(rates).map(asDetail) : [])],
  };
  const pieces = [
    ...(figures.items > 0 ? [{ title: 'Results', file: 'results', sections: resultSections(figures) }] : []),
    {
      title: 'Methods',
      file: 'methods',
      sections: [{ id: 'methods', sentences: [report.method.paragraph] }],
    },
  ];
  const charts = [document, ...pieces].flatMap(({ sections }) =>
    sections.flatMap((section) => section.charts ?? []),
  );
  const svgOf = remembered(chartSvg);
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  return {
    ...Object.fromEntries(
      pieces.flatMap(({ title, file, sections }) => [
        [`${file}.md`, documentMarkdown({ title, target, sections }, 2)],
        [`${file}.tex`, sectionsLatex(sections)],
      ]),
    ),
    'report.html': documentHtml(document, svgOf),
    'report.md': documentMarkdown(document),
    'report.tex': documentLatex(
      { ...document, sections: document.sections.filter(({ id }) => !IN_PIECES.includes(id)) },
      pieces,
    ),
    'report.json': json(report),
    'figures.csv': figuresCsv(report),
    ...(history && { 'history.json': json({ rows: history.rows }) }),
    ...(rates && { 'rates.json': json(rates) }),
    'labels.csv': labels.sampled,
    ...(labels.mined !== undefined && { 'mined-labels.csv': labels.mined }),
    'items.csv': itemsCsv(named.run, figures),
    ...Object.fromEntries(
      tablesIn(document.sections).map((table) => [`tables/${table.id}.tex`, tableLatex(table)]),
    ),
    ...Object.fromEntries(charts.map((chart) => [`charts/${chart.id}.svg`, svgOf(chart)])),
  };
}

/** A paragraph, the main table and the main figure. */
function resultSections(figures: Figures): Section[] {
  const { title, table } = scoresSection(figures);
  const bare = table && { ...table, rows: table.rows.map(({ cells }) => ({ cells })) };
  const levels = mainLevelsChart(figures, 'results');
  return [
    { id: 'paragraph', sentences: resultSentences(figures) },
    {
      id: 'results',
      title,
      table: bare,
      charts: levels.length > 0 ? levels : conclusionChart(figures, 'results'),
    },
  ];
}

/**
 * With labels.csv, all that is needed to compute the figures again, but for held-out verdicts. An item's stratum,
 * group and weight follow from its verdict, so they are hidden with it.
 */
function itemsCsv(run: Part, { method }: Figures): string {
  const { table } = run;
  const findStratum = currentStratum(table);
  const weights = referenceWeights(run);
  const rows = run.items.map((item) => {
    const { id, reference, verdicts, fields, slice, heldOut, mined, source } = item;
    const unlessHeldOut = (value: CsvValue): CsvValue => (heldOut ? 'held out' : value);
    const stratum: StratumRow | undefined = method.strata[findStratum(slice) ?? -1];
    return [
      id,
      reference,
      ...table.judges.map((judge) => unlessHeldOut(verdicts.get(judge))),
      ...table.fields.map((field) => fields[field]),
      ...[stratum?.name, stratum?.group].map(unlessHeldOut),
      heldOut ? undefined : weights.get(item),
      String(mined ?? false),
      source ?? id,
    ];
  });
  return toCsv(
    [
      'item',
      'reference',
      ...table.judges,
      ...table.fields,
      'stratum',
      'group',
      'weight',
      'mined',
      'source_id',
    ],
    rows,
  );
}
