import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { itemsNeeded } from '../../server/estimate/figures/planning.js';
import {
  cohenKappa,
  designWeights,
  groupAgreement,
  judgeScores,
  majority,
  mcnemarP,
  wilson,
} from '../../server/index.js';

describe('worked by hand', () => {
  it('scores a two-by-two table', () => {
    // TP 20, FN 5, FP 10, TN 15. Observed 35/50; chance 0.5 × 0.6 + 0.5 × 0.4 = 0.5.
    const scores = judgeScores(
      [
        [20, 5],
        [10, 15],
      ],
      [0],
    );
    const expected = {
      accuracy: 0.7,
      cohenKappa: 0.4,
      precision: 20 / 30,
      recall: 20 / 25,
      specificity: 15 / 25,
      f1: 40 / 55,
      macroF1: (40 / 55 + 30 / 45) / 2,
      mcc: (20 * 15 - 10 * 5) / Math.sqrt(30 * 25 * 25 * 20),
    };
    for (const [name, value] of Object.entries(expected))
      expect(scores[name].value, name).toBeCloseTo(value, 12);
  });

  it('measures agreement with answers missing', () => {
    // Agreeing pairs within items: 1, 1/3, 1, so Pa = 7/9. The first label's share is (1 + 2/3 + 0 + 1)/4 = 2/3,
    // so Pe = 5/9. For alpha the paired ratings are 5 and 3, with 3 + 1 + 2 = 6 coincidences: 1 − 7 × 2/30.
    const figures = groupAgreement([
      [3, 0],
      [2, 1],
      [0, 2],
      [1, 0],
      [0, 0],
    ]);
    expect(figures.agreement.value).toBeCloseTo(7 / 9, 12);
    expect(figures.fleissKappa.value).toBeCloseTo(1 / 2, 12);
    expect(figures.gwetAc1.value).toBeCloseTo(3 / 5, 12);
    expect(figures.krippendorffAlpha.value).toBeCloseTo(8 / 15, 12);
  });

  it('gives a reason where a figure is undefined', () => {
    expect(
      cohenKappa([
        [9, 0],
        [0, 0],
      ]),
    ).toEqual({ value: null, reason: 'both give every item the same label' });
    expect(
      judgeScores(
        [
          [0, 4],
          [0, 6],
        ],
        [0],
      ),
    ).toMatchObject({ precision: { value: null }, f1: { value: 0 }, mcc: { value: null } });
    expect(groupAgreement([[1, 0]]).agreement).toEqual({
      value: null,
      reason: 'no item has labels from two people',
    });
  });

  it('never settles a tie', () => {
    expect([majority('aabc'), majority('aabb'), majority('a'), majority('')]).toEqual(['a', null, 'a', null]);
  });

  it("passes an unlabelled stratum's share to its group", () => {
    const { weights, uncoveredShare } = designWeights([
      { group: 'a', population: 60, labelled: 3 },
      { group: 'a', population: 30, labelled: 0 },
      { group: 'n', population: 10, labelled: 5 },
    ]);
    expect([weights, uncoveredShare]).toEqual([[(60 / 3) * (90 / 60), null, 2], 0.3]);
  });

  it('computes the small tests', () => {
    expect(mcnemarP(1, 5)).toBeCloseTo((2 * (1 + 6)) / 64, 12);
    // For 0 of n the upper end is z² / (n + z²).
    expect(wilson(0, 10).high).toBeCloseTo(3.841459 / 13.841459, 6);
    // 96 × (0.38 / 0.2)² = 346.6, which rounds up to 5 × 72.
    expect(itemsNeeded({ items: 96, width: 0.38, strata: 72, population: 5000 }, 0.2)).toBe(360);
    expect(itemsNeeded({ items: 96, width: 0.38, strata: 72, population: 288 }, 0.2)).toBe(288);
  });
});

it('gives the same kappa when raters swap and weights are scaled', () => {
  const row = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 3, maxLength: 3 });
  const property = fc.property(fc.array(row, { minLength: 3, maxLength: 3 }), (table) => {
    const swapped = table.map((_, column) => table.map((cells) => 1e-4 * cells[column]));
    expect(cohenKappa(swapped).value).toBeCloseTo(cohenKappa(table).value, 10);
  });
  fc.assert(property, { seed: 2 });
});
