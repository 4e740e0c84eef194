import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { buildReport } from '../../server/actions/gather-findings.js';
import { combineOrders, otherSide, SIDES } from '../../server/core/pair.js';
import { ratesIn } from '../../server/estimate/figures/rates.js';
import { furtherScores, scoreJudge } from '../../server/estimate/figures/judge-against-people.js';
import { winRates } from '../../server/estimate/figures/win-rates.js';
import { wholeRun } from '../../server/estimate/part.js';
import { readLabelTable } from '../../server/study/read-table.js';
import { expectClose, values } from '../support/close.js';
import { labelTable } from '../support/label-table.js';
import { pair, pairStudy } from '../support/pairs.js';
import { give } from '../support/study.js';
import { scaleFor } from '../../server/estimate/scales/scale-for.js';

describe('swapping A and B throughout', () => {
  const side = fc.constantFrom(...SIDES);
  const rows = fc.array(
    fc.record({
      votes: fc.array(side, { minLength: 1, maxLength: 3 }),
      orders: fc.tuple(side, side),
      ruling: fc.option(side, { nil: undefined, freq: 2 }),
      longer: side,
      weight: fc.integer({ min: 1, max: 9 }),
    }),
    { minLength: 4, maxLength: 12 },
  );
  const swap = ({ votes, orders, ruling, longer, weight }) => ({
    votes: votes.map(otherSide),
    orders: orders.map(otherSide).reverse(),
    ruling: ruling && otherSide(ruling),
    longer: otherSide(longer),
    weight,
  });

  function figures(given) {
    const items = given.map(({ votes, orders, ruling }, index) => ({
      ratings: { ...votes },
      judge: combineOrders(orders),
      orders,
      ruling,
      stratum: `${index}`,
    }));
    const strata = { ...given.map(({ weight }) => weight) };
    const groups = { ...items.map(({ judge }) => judge) };
    const table = labelTable({ scale: 'pairwise', labels: SIDES, items, strata, groups });
    table.items.forEach((item, index) => (item.longer = given[index].longer));
    const run = wholeRun(table);
    const { further } = scaleFor(table);
    const { sample, population } = furtherScores(run, further.judge('judge'));
    const { accuracy, cohenKappa } = scoreJudge(run, 'judge').sample;
    const unmoved = [
      furtherScores(run, further.people).sample,
      sample,
      population,
      { accuracy, cohenKappa },
    ].map(values);
    return { unmoved, winRate: ratesIn(run).winRate.value };
  }

  it('leaves agreement and tastes unchanged, and makes the win rate one minus itself', () => {
    const property = fc.property(rows, (given) => {
      const [before, after] = [figures(given), figures(given.map(swap))];
      expectClose(after, { unmoved: before.unmoved, winRate: 1 - before.winRate });
    });
    fc.assert(property, { seed: 16, numRuns: 12 });
  });
});

describe('the win rate of each pair of models', () => {
  /** `[A's model, B's model, people's label, the judge's, how many]` */
  async function tableWith(kinds, options = {}) {
    const truth = new Map();
    const records = kinds.flatMap(([a, b, better, judge, n], kind) =>
      Array.from({ length: n }, (_, index) => {
        truth.set(`${kind}-${index}`, better);
        const record = pair(`${kind}-${index}`, { better, models: [a, b] });
        return { ...record, verdicts: [{ judge: 'logged', label: judge }] };
      }),
    );
    const study = await pairStudy(records, options);
    for (const { id, conversation } of study.sample.items) give(study, id, 'a', truth.get(conversation));
    return readLabelTable(study.db, study.task);
  }

  it('counts a model’s wins in either column, and gives A no rate of its own', async () => {
    const report = buildReport(
      await tableWith([
        ['x', 'y', 'A', 'A', 4],
        ['x', 'y', 'tie', 'B', 2],
        ['y', 'x', 'B', 'B', 3],
        ['y', 'x', 'A', 'B', 1],
        ['z', 'x', 'B', 'A', 3],
        ['z', 'x', 'A', 'A', 1],
      ]),
    );
    // By people, x takes 4 + 2 / 2 + 3 of 10 from y. By the judge, 4 + 3 + 1. z takes 1 of 4, or by the judge all.
    expectClose(report.winRates, [
      { model: 'x', against: 'y', winRate: { value: 0.8 }, judgeWinRate: 0.8 },
      { model: 'z', against: 'x', winRate: { value: 0.25 }, judgeWinRate: 1 },
    ]);
    expect(report.winRate).toMatchObject({ value: null, reason: expect.stringContaining('same model') });
  });

  it('weights a balanced sample back to the run', async () => {
    const kinds = [
      ['x', 'y', 'A', 'A', 50],
      ['y', 'x', 'B', 'B', 30],
      ['x', 'y', 'B', 'B', 10],
      ['y', 'x', 'B', 'tie', 10],
    ];
    // x wins 50 + 30 + 10 of 100, and by the judge 50 + 30 + 10 / 2.
    const [{ winRate, judgeWinRate }] = winRates(wholeRun(await tableWith(kinds, { size: 36 })));
    expectClose([winRate.value, judgeWinRate], [0.9, 0.85]);
    expect(winRate.low).toBeLessThan(0.9);
  });

  it('is the same whichever judge the report is about', async () => {
    const records = [
      pair('1', { models: ['x', 'y'] }),
      pair('2', { models: ['x', 'y'] }),
      pair('3', { models: ['y', 'x'] }),
    ].map((record) => ({
      ...record,
      verdicts: [
        { judge: 'one', label: 'tie' },
        { judge: 'two', label: record.model_a === 'x' ? 'A' : 'B' },
      ],
    }));
    const study = await pairStudy(records, { judge: 'one' });
    for (const { id } of study.sample.items) give(study, id, 'a', 'A');
    const [byOne, byTwo] = ['one', 'two'].map(
      (judge) => winRates(wholeRun(readLabelTable(study.db, study.task, [], judge)))[0],
    );
    expectClose([byOne.judgeWinRate, byTwo.judgeWinRate], [0.5, 1]);
    expectClose([byOne.winRate.value, byTwo.winRate.value], [2 / 3, 2 / 3]);
  });
});
