import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { buildReport, findingsOn } from '../../server/actions/gather-findings.js';
import { binNames, groupFinder, quintileCuts } from '../../server/core/scales/bins.js';
import { compareJudges } from '../../server/estimate/compare/comparison.js';
import { wholeRun } from '../../server/estimate/part.js';
import { buildBundle } from '../../server/report/bundle.js';
import { comparisonSummary } from '../../server/report/comparison-sections.js';
import { kendall } from '../../server/stats/kendall.js';
import { expectClose, values } from '../support/close.js';
import { labelTable } from '../support/label-table.js';
import { screenOfTable } from '../support/results.js';

const ORDINAL = { scale: 'ordinal', labels: ['1', '2', '3', '4', '5'] };
const INTERVAL = { scale: 'interval', range: [0, 100] };

/** `'112:3'` is an item that three people rate 1, 1 and 2, and the judge 3. A second judge may follow. */
function items(rows) {
  return rows.map((row) => {
    const [ratings, judge, judgeB] = row.split(':');
    return { ratings: { ...[...ratings] }, judge, ...(judgeB && { judgeB }) };
  });
}

describe('worked by hand', () => {
  it('scores a judge on levels', () => {
    // References 1 2 3 4 against 2 2 4 5. The judge's mid-ranks are 1.5 1.5 3 4, so Spearman is 4.5 / √(5 × 4.5).
    // Five pairs are ordered alike and one is tied. The covariance is 1.375, and the variances are 1.25 and 1.6875.
    const report = buildReport(
      labelTable({ ...ORDINAL, items: items(['112:2', '223:2', '333:4', '445:5']) }),
    );
    expectClose(values(report.judges[0].sample), {
      spearman: 4.5 / Math.sqrt(22.5),
      kendall: 5 / Math.sqrt(30),
      pearson: 1.375 / Math.sqrt(1.25 * 1.6875),
      weightedKappa: 2.75 / (1.25 + 1.6875 + 0.75 ** 2),
      bias: 0.75,
      meanAbsoluteError: 0.75,
      accuracy: 0.25,
      withinOne: 1,
    });
    expect(report).toMatchObject({ scale: 'ordinal', ties: 0, correctedRate: null, correctedMean: null });
    expect(report.judges[0].sample.cohenKappa).toBeUndefined();
  });

  it('measures agreement on numbers', () => {
    // Within items the squares add up to 2 + 2, and in all to 20. Alpha is 1 − 3 × 8 / (4 × 20); ICC is (16 − 2) / (16 + 2).
    const { humans } = buildReport(labelTable({ ...INTERVAL, items: items(['13:2', '57:6']) }));
    expectClose(values(humans), { krippendorffAlpha: 0.7, icc: 14 / 18, agreement: 1 });
  });

  it('takes the lower of two levels as the reference, and their middle for the bias', () => {
    const { judges, answer } = buildReport(labelTable({ ...ORDINAL, items: items(['13:2', '44:4']) }));
    expectClose(values(judges[0].sample), { bias: 0, meanAbsoluteError: 0.5 });
    expect(answer.blocks[0].table.notes[0]).toMatch(/On 1 item the ratings split evenly/);
  });

  it('cuts at the quintiles, and gives a maximum on a cut its own bin', () => {
    const cuts = (counts) => quintileCuts(new Map(Object.entries(counts)), Number);
    expect(cuts({ 10: 1, 20: 1, 30: 1, 40: 1, 50: 1 })).toEqual(['10', '20', '30', '40']);
    expect(binNames(cuts({ 0: 25, 50: 5, 90: 5, 100: 65 }))).toEqual(['up to 0', 'over 0 to 90', 'over 90']);
    expect(['0', '0.5', '90', '100'].map(groupFinder(['0', '90'], Number))).toEqual([
      'up to 0',
      'over 0 to 90',
      'over 0 to 90',
      'over 90',
    ]);
    expect(cuts({ 7: 9 })).toEqual([]);
  });
});

it("gives Kendall's tau as visiting every pair does", () => {
  const item = fc.tuple(fc.nat(4), fc.nat(6), fc.integer({ min: 1, max: 9 }));
  const property = fc.property(fc.array(item, { minLength: 2, maxLength: 25 }), (all) => {
    const sum = (term) =>
      all.reduce((total, a) => all.reduce((inner, b) => inner + a[2] * b[2] * term(a, b), total), 0);
    const side = (column) => (a, b) => Math.sign(a[column] - b[column]);
    const spread = Math.sqrt(sum((a, b) => side(0)(a, b) ** 2) * sum((a, b) => side(1)(a, b) ** 2));
    const { value } = kendall(...[0, 1, 2].map((column) => all.map((one) => one[column])));
    if (spread === 0) expect(value).toBeNull();
    else expect(value).toBeCloseTo(sum((a, b) => side(0)(a, b) * side(1)(a, b)) / spread, 10);
  });
  fc.assert(property, { seed: 13, numRuns: 200 });
});

it("flags Spearman's interval for a nearly perfect judge, and for no other", () => {
  const caveat = (noise) => {
    const rated = Array.from({ length: 80 }, (_, index) => ({
      ratings: { a: `${index}` },
      judge: `${index + noise * (index % 2)}`,
    }));
    return buildReport(labelTable({ ...INTERVAL, range: [0, 200], items: rated })).judges[0].sample.spearman
      .caveat;
  };
  expect([caveat(3), caveat(80)]).toEqual([expect.stringMatching(/0\.95/), undefined]);
});

it('gives a large table the interval of a mean that the textbook gives', () => {
  // The gaps are −10 and +10 by turns, so the bias has a standard error of 10 / √2000.
  const rated = Array.from({ length: 2000 }, (_, index) => {
    const reference = 10 + index / 25;
    return { ratings: { a: `${reference}` }, judge: `${reference + (index % 2 ? 10 : -10)}` };
  });
  const { low, high } = buildReport(labelTable({ ...INTERVAL, items: rated })).judges[0].sample.bias;
  expect((high - low) / ((2 * 1.96 * 10) / Math.sqrt(2000))).toBeCloseTo(1, 0.6);
});

it('compares two judges by their mean absolute error', () => {
  const rows = ['111:2:1', '222:3:2', '333:4:3', '444:5:4', '555:5:4'].flatMap((row) => Array(20).fill(row));
  const table = labelTable({ ...ORDINAL, items: items(rows) });
  const { figures, grounds } = compareJudges(wholeRun(table), ['judge', 'judgeB']);
  expect(figures).toMatchObject({
    meanAbsoluteErrorDifference: { value: expect.closeTo(0.2 - 0.8, 9) },
    sampleConclusion: 'better',
    judges: [{ altTest: { passed: false } }, { altTest: { advantageProbability: expect.closeTo(0.8, 9) } }],
  });
  expect(comparisonSummary(figures, grounds, table).join(' ')).toMatch(
    /mean absolute error by -0\.60.*clearly lower/,
  );
  expect(compareJudges(wholeRun(table), ['judgeB', 'judge']).figures.sampleConclusion).toBe('worse');
});

it.each([ORDINAL, INTERVAL])('writes a report and a bundle on the $scale scale, in its own words', (spec) => {
  const table = labelTable({ ...spec, items: items(['112:2', '223:2', '333:4', '445:5', '155:3']) });
  const bundle = buildBundle(findingsOn(table));
  const text = [screenOfTable(table), bundle['report.md'], bundle['methods.md']].join();
  expect(text).toMatch(/Spearman[^]*bias/i);
  expect(text).not.toMatch(/undefined|NaN|Fleiss|F1|--positive|most frequent/);
  expect(bundle['charts/judge-1-confusion-sample.svg']).toContain('The judge says');
});

describe('a score beside a yes-or-no verdict', () => {
  const scored = (pairs, heldOut) =>
    pairs.map(([label, score]) => ({
      ratings: { a: label },
      judge: score > 0.5 ? 'yes' : 'no',
      score,
      heldOut,
    }));
  const TUNING = scored(
    [
      ['yes', 0.9],
      ['yes', 0.3],
      ['no', 0.2],
      ['no', 0.1],
    ],
    false,
  );
  const HELD_OUT = scored(
    [
      ['yes', 0.8],
      ['yes', 0.7],
      ['no', 0.6],
      ['no', 0.1],
    ],
    true,
  );
  const judged = (rated) =>
    buildReport(labelTable({ labels: ['yes', 'no'], positive: ['yes'], items: rated })).judges[0];

  it('gives AUC on all items, and a threshold that is chosen outside the held-out half and scored on it', () => {
    // Only 0.3 against 0.6 is in the wrong order, of 16 pairs. The held-out half alone would choose 0.7.
    expect(judged([...TUNING, ...HELD_OUT])).toMatchObject({
      sample: { auc: { value: 15 / 16, n: 8 }, bestThreshold: { value: 0.3, n: 4 } },
      atThreshold: {
        threshold: 0.3,
        sample: {
          recall: { value: 1 },
          specificity: { value: 0.5 },
          balancedAccuracy: { value: 0.75, n: 4 },
        },
      },
    });
  });

  it('scores no threshold without a held-out half', () => {
    expect(judged(TUNING)).toMatchObject({ sample: { auc: { value: 1 } }, atThreshold: null });
  });
});
