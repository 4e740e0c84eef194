import { expect, it } from 'vitest';
import { compareJudges } from '../../server/estimate/compare/comparison.js';
import { wholeRun } from '../../server/estimate/part.js';
import { agreementReport } from '../../server/index.js';
import { comparisonSummary } from '../../server/report/comparison-sections.js';
import { labelTable } from '../support/label-table.js';

/** 100 items with three labels each, of which every fourth is split. `name` says who gave a label. */
function items(name) {
  return Array.from({ length: 100 }, (_, item) => {
    const labels = item % 4 === 0 ? 'yyn' : item % 2 ? 'yyy' : 'nnn';
    return { ratings: Object.fromEntries([...labels].map((label, place) => [name(item, place), label])) };
  });
}

const byThree = items((_, place) => `p${place}`);
const together = ({ humans: { pairs, annotators, ...figures } }) => figures;

it('gives the same intervals for the same labels from 3 people and from 300', () => {
  const crowd = agreementReport(items((item, place) => `p${3 * item + place}`));
  expect(together(crowd)).toEqual(together(agreementReport(byThree)));
  expect([crowd.humans.annotators.length, crowd.humans.pairs]).toEqual([300, []]);
});

it('lists a pair of a crowd only with 10 shared items, and with no interval', () => {
  const name = (item, place) =>
    place < 2 && item < 19 ? `${item < 10 ? 'ten' : 'nine'} ${place}` : `p${item} ${place}`;
  expect(agreementReport(items(name)).humans.pairs).toMatchObject([
    { a: 'ten 0', b: 'ten 1', agreement: { value: 1, low: null, high: null, n: 10 } },
  ]);
});

it("leaves people's intervals as they are when a judge's column is added", () => {
  const judged = byThree.map((item, index) => ({ ...item, verdicts: { judge: `answer ${index % 40}` } }));
  expect(agreementReport(judged).humans).toEqual(agreementReport(byThree).humans);
});

it('warns of items with one label, which move Fleiss’ kappa and not its n', () => {
  const report = agreementReport([...byThree, ...Array(50).fill({ ratings: { p0: 'y' } })]);
  expect(report.humans).toMatchObject({ singleLabelItems: 50, fleissKappa: { n: 100 } });
  expect(report.warnings.join()).toMatch(/50 items have only one label/);
});

it("doesn't call someone who only breaks ties far from the rest", () => {
  const agreed = [
    ...Array(60).fill({ ratings: { a: 'y', b: 'y' } }),
    ...Array(60).fill({ ratings: { a: 'n', b: 'n' } }),
  ];
  const broken = Array.from({ length: 30 }, (_, index) => ({
    ratings: { a: 'y', b: 'n', c: index % 2 ? 'y' : 'n' },
  }));
  expect(agreementReport([...agreed, ...broken]).warnings.join()).not.toContain('c is far');
});

/** A run of about 900 with three labels, sampled by the first judge. Rows are `people, first judge, second judge`. */
function compared(rows) {
  const rated = Object.entries(rows).flatMap(([[label, judge, judgeB], n]) =>
    Array(n).fill({ ratings: { a: label }, judge, judgeB, stratum: judge }),
  );
  const strata = { y: 450, n: 450, u: rated.some(({ judge }) => judge === 'u') ? 12 : 0 };
  const groups = { y: 'y', n: 'n', u: 'u' };
  const table = labelTable({ labels: ['y', 'n', 'u'], positive: ['y'], items: rated, strata, groups });
  const { figures, grounds } = compareJudges(wholeRun(table), ['judge', 'judgeB']);
  return { ...figures, summary: comparisonSummary(figures, grounds, table).join(' ') };
}

it('finds the better judge although neither ever gives a third label', () => {
  const rows = { yyy: 130, nnn: 130, nyn: 9, yny: 8, uyy: 2 };
  expect(compared(rows)).toMatchObject({ onlyFirstRight: 0, onlySecondRight: 17, conclusion: 'better' });
});

it('says both when kappa is clearly higher and one label has too few items', () => {
  const { conclusion, summary } = compared({ yyy: 130, nnn: 130, nyn: 19, yny: 18, uuu: 3, uuy: 1 });
  expect(conclusion).toBe('too few labels to tell');
  expect(summary).toMatch(/kappa is clearly higher.*"u"|"u".*kappa is clearly higher/i);
});
