// simulate.py wrote this folder's tables, and expected.py their figures by scikit-learn, SciPy and statsmodels.
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, it } from 'vitest';
import { buildReport } from '../../server/actions/gather-findings.js';
import { compareJudges } from '../../server/estimate/compare/comparison.js';
import { wholeRun } from '../../server/estimate/part.js';
import { agreementReport } from '../../server/index.js';
import { expectClose } from '../support/close.js';
import { labelTable } from '../support/label-table.js';

const stored = (file) => readFileSync(new URL(file, import.meta.url), 'utf8');
const { tables } = JSON.parse(stored('expected.json'));

const readRows = (name) =>
  parse(stored(`${name}.csv`), { columns: true, cast: (cell) => (cell === '' ? undefined : cell) });

const asItem = ({ ana, ben, cy, judge, judgeB, ruling }) => ({
  ratings: { ana, ben, cy },
  verdicts: { judge, judgeB },
  reference: ruling,
});

/** The rows as the estimator takes them. With `drawn`, they are a sample from strata of known size. */
function asTable(rows, spec, { drawn }) {
  const byStratum = (value) => Object.fromEntries(rows.map((row) => [row.stratum, value(row)]));
  const items = rows.map(({ ana, ben, cy, score, ...rest }) => ({
    ...rest,
    ratings: { ana, ben, cy },
    score: score && Number(score),
  }));
  const design = {
    strata: byStratum((row) => Number(row.stratumSize)),
    groups: byStratum((row) => row.group),
  };
  const range = spec.scale === 'interval' ? [0, 100] : undefined;
  return labelTable({ ...spec, range, items, ...(drawn && design) });
}

/** Each figure's value, without its interval. */
function points(node) {
  if (typeof node !== 'object' || node === null) return node;
  if ('value' in node) return node.value;
  return Object.fromEntries(Object.entries(node).map(([key, inner]) => [key, points(inner)]));
}

const judgesIn = (report, scope) =>
  Object.fromEntries(report.judges.map((judge) => [judge.name, points(judge[scope])]));

describe.each(tables)('the table $name', ({ name, spec, ...expected }) => {
  const rows = readRows(name);
  const { auc, ...withoutScores } = expected.unweighted.judge;
  let report;
  beforeAll(() => {
    report = agreementReport(rows.map(asItem), spec);
  });

  it('gives the judges’ figures, without ties and missing answers', () => {
    expect(report.ties).toBe(expected.ties);
    expectClose(judgesIn(report, 'sample'), { ...expected.unweighted, judge: withoutScores });
  });

  it('weights them to the whole run', () => {
    const weighted = buildReport(asTable(rows, spec, { drawn: true }));
    expectClose(judgesIn(weighted, 'population'), expected.weighted);
    expectClose(points(weighted), expected.corrected);
  });

  if (auc !== undefined) {
    it('gives the AUC of the judge’s scores', () => {
      expectClose(buildReport(asTable(rows, spec, { drawn: false })).judges[0].sample.auc.value, auc);
    });
  }

  if (spec.scale !== 'nominal') return;

  it('gives Cohen’s kappa for each two people, on the items that they share', () => {
    const byNames = (pairs) =>
      Object.fromEntries(pairs.map(({ a, b, cohenKappa }) => [[a, b].sort(), points(cohenKappa)]));
    expectClose(byNames(report.humans.pairs), byNames(expected.pairs));
  });

  it('gives Fleiss’ kappa on the items that everyone labelled', () => {
    const complete = rows.filter(({ ana, ben, cy }) => ana && ben && cy);
    const items = complete.map((row) => ({ ratings: asItem(row).ratings }));
    expectClose(agreementReport(items, spec).humans.fleissKappa.value, expected.fleissKappa);
  });

  it('gives Wilson’s interval for each person’s share of each label', () => {
    const shares = Object.fromEntries(report.labelShares.map((row) => [row.name, row.shares]));
    expectClose(shares, expected.shares);
  });

  it('gives McNemar’s exact test between the judges', () => {
    const { figures } = compareJudges(wholeRun(asTable(rows, spec, { drawn: false })), ['judge', 'judgeB']);
    expectClose(figures, expected.mcnemar);
  });
});
