import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bootstrap } from '../../server/estimate/bootstrap.js';
import { runEvidence } from '../../server/estimate/evidence.js';
import { wholeRun } from '../../server/estimate/part.js';
import { scaleFor } from '../../server/estimate/scales/scale-for.js';
import { referenceAndVerdicts } from '../../server/estimate/usable.js';
import { labelTable } from '../support/label-table.js';

/** Whole-run figures of items given as `[stratum, label, verdict]`. Each stratum is a group. */
function resample(strata, answers, statistic, replicates) {
  const items = answers.map(([stratum, label, judge = 'y']) => ({ stratum, ratings: { a: label }, judge }));
  const groups = Object.fromEntries(Object.keys(strata).map((name) => [name, name]));
  const table = labelTable({ labels: ['y', 'n'], positive: ['y'], items, strata, groups });
  const scale = scaleFor(table);
  const evidence = runEvidence(wholeRun(table), referenceAndVerdicts('judge'), scale);
  if ('reason' in evidence) return {};
  if (statistic === 'rate') return { rate: bootstrap({ ...evidence, replicates }, scale.level).level };
  const { n, confusion, ...scores } = scale.score({ ...evidence, replicates });
  return scores;
}

it('gives the mid-p interval for 0 of 20 in a large run', () => {
  // The upper end solves (1 − p)^20 / 2 = 0.025.
  const { rate } = resample({ all: 2e7 }, Array(20).fill(['all', 'n']), 'rate', 40_000);
  expect(rate).toMatchObject({ value: 0, low: 0, n: 20 });
  expect(rate.high).toBeCloseTo(1 - 0.05 ** (1 / 20), 2);
});

it('has no width when the whole run is labelled', () => {
  const answers = [...'yyyn'].map((label) => ['all', label]);
  expect(resample({ all: 4 }, answers, 'rate').rate).toEqual({ value: 0.75, low: 0.75, high: 0.75, n: 4 });
});

it('holds the estimate in an interval of some width, gives no NaN, and ignores the order of items', () => {
  const label = fc.constantFrom('y', 'n', null);
  const answers = fc.array(fc.tuple(fc.constantFrom('a', 'b'), label, label), { maxLength: 15 });
  const size = fc.constantFrom(16, 40, 3000);
  const property = fc.property(answers, size, size, (given, a, b) => {
    const score = (some) => resample({ a, b }, some, 'judgeScores', 50);
    expect(score(given.toReversed())).toEqual(score(given));
    for (const { value, low, high, reason } of Object.values(score(given))) {
      if (low === null) expect(reason).toMatch(/\w/);
      else
        expect(-1 - 1e-9 <= low && low <= value && value <= high && low < high && high <= 1 + 1e-9).toBe(
          true,
        );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
