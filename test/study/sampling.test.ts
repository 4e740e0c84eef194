import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { studyReport } from '../../server/actions/report.js';
import { countBy, sumBy } from '../../server/core/collections.js';
import { mix } from '../../server/core/hash.js';
import { listItems } from '../../server/store/items.js';
import { currentRun, useRun, ensureRun } from '../../server/store/runs.js';
import { drawSample, previewSample } from '../../server/study/sampling/draw.js';
import { planBalancedDraw } from '../../server/sampling/balanced.js';
import { A, conversation, give, importRecords, many, N, newStudy, sampledStudy } from '../support/study.js';

const CATEGORIES = ['c1', 'c2', 'c3', 'c4', 'c5', 'c6'];
const grid = (letters, models = ['m1', 'm2']) =>
  models.flatMap((model) =>
    CATEGORIES.flatMap((category) =>
      letters.map((turns, index) =>
        conversation(`${model}-${category}-${index}`, turns, { model, category }),
      ),
    ),
  );
const EVEN = grid(['AAA', 'AAA', 'AAA', 'AAA', 'AAA', 'NNN', 'NNN', 'NNN']);
const tally = (items, key) => Object.fromEntries(countBy(items, (item) => item[key]));
const ids = ({ items }) => items.map(({ id }) => id);

describe('a first draw', () => {
  it('balances the labels, then each field', async () => {
    const { items, strata } = (await sampledStudy(EVEN)).sample;
    expect(tally(items, 'judgeLabel')).toEqual({ [A]: 48, [N]: 48 });
    expect(tally(items, 'model')).toEqual({ m1: 48, m2: 48 });
    expect(tally(items, 'turn')).toEqual({ 1: 32, 2: 32, 3: 32 });
    for (const n of Object.values(tally(items, 'category'))) expect(Math.abs(n - 16)).toBeLessThanOrEqual(1);
    expect(strata).toHaveLength(72);
    for (const { name, population, drawn } of strata)
      expect([population, [1, 2].includes(drawn)]).toEqual([name.startsWith(A) ? 5 : 3, true]);
  });

  it("gives a short cell's places to its own label first", async () => {
    const { sample } = await sampledStudy(
      [...many('a', 50, 'AA'), ...many('b', 30, 'AN'), ...many('c', 2, 'NN')],
      { size: 40 },
    );
    expect(sample.strata.map(({ drawn }) => drawn)).toEqual([10, 10, 2, 18]);
    expect(sample.notes).toEqual([
      expect.stringMatching(/1 cell fell short.*no_attempt \/ model-1 \/ turn 1/),
    ]);
  });

  it('gives them to another label when its own runs out', async () => {
    const { sample } = await sampledStudy([...many('a', 594, 'A'), ...many('n', 6, 'N')]);
    expect(tally(sample.items, 'judgeLabel')).toEqual({ [A]: 90, [N]: 6 });
    expect(sample.notes).toEqual([expect.stringMatching(/"no_attempt" fell short/)]);
  });

  it('gives refusals and failed verdicts a tenth, in a stratum for each model', async () => {
    const { strata, items } = (
      await sampledStudy([...EVEN, ...grid(['RRF']).map((one) => ({ ...one, id: `side-${one.id}` }))], {
        size: 120,
      })
    ).sample;
    const side = strata.filter(({ name }) => /^(refusal|failed)/.test(name));
    expect(side.map(({ name, population, drawn }) => [name, population, drawn])).toEqual([
      ['failed / m1', 6, 3],
      ['failed / m2', 6, 3],
      ['refusal / m1', 12, 3],
      ['refusal / m2', 12, 3],
    ]);
    expect(items.filter(({ stratum }) => stratum.startsWith(`${A} /`))).toHaveLength(54);
  });

  it('merges along the last field when cells outnumber places, and stays spread over it', async () => {
    const { strata, items, notes } = (await sampledStudy(EVEN, { size: 48 })).sample;
    expect(strata.map(({ drawn }) => drawn)).toEqual(Array(12).fill(4));
    expect(new Set(items.map(({ stratum, category }) => `${stratum} ${category}`)).size).toBe(48);
    expect(notes[0]).toMatch(/merged over category/);
  });

  it('is fixed by the seed, whatever the order of import', async () => {
    const first = ids((await sampledStudy(EVEN, { seed: '7' })).sample);
    expect(ids((await sampledStudy(EVEN.toReversed(), { seed: '7' })).sample)).toEqual(first);
    expect(ids((await sampledStudy(EVEN, { seed: '8' })).sample).sort()).not.toEqual(first.sort());
  });

  it('balances by metadata, and lists the fields when one is unknown', async () => {
    const study = newStudy();
    await importRecords(study, [
      ...many('a', 9, 'A', { "it's.odd": true }),
      ...many('b', 3, 'A', { "it's.odd": 0.5 }),
      ...many('c', 3, 'A'),
    ]);
    expect(() => drawSample(study.db, study.task, { by: ['colour'] })).toThrow(
      /The fields are model,.*it's\.odd/,
    );
    const { strata } = drawSample(study.db, study.task, { by: ["it's.odd"], size: 6 });
    expect(strata.map(({ name, drawn }) => [name, drawn])).toEqual(
      ['0.5', 'true', 'unknown'].map((value) => [`attempt / ${value}`, 2]),
    );
  });

  it('asks for --judge where there are two, and previews without storing', async () => {
    const study = newStudy();
    const other = conversation('x', 'A');
    other.verdicts[0].judge = 'judge-2';
    await importRecords(study, [...many('a', 3, 'A'), other]);
    expect(() => drawSample(study.db, study.task)).toThrow(/--judge/);
    expect(previewSample(study.db, study.task, { judge: 'judge-1' }).notes).toContainEqual(
      expect.stringMatching(/1 turn with no verdict/),
    );
    expect(drawSample(study.db, study.task, { judge: 'judge-2' }).items).toHaveLength(1);
  });
});

describe('growing', () => {
  it('keeps every item and label, and splits merged cells once there is room', async () => {
    const study = await sampledStudy(EVEN, { size: 24 });
    give(study, study.sample.items[0].id, 'a', A);
    const grown = drawSample(study.db, study.task, { size: 144 });
    expect(ids(grown).slice(0, 24)).toEqual(ids(study.sample));
    expect(grown.strata.map(({ drawn }) => drawn)).toEqual(Array(72).fill(2));
    expect(studyReport(study.db, study.task).items).toBe(1);
    expect(ids(drawSample(study.db, study.task, { size: 10 }))).toEqual(ids(grown));
    expect(() => drawSample(study.db, study.task, { size: 150, seed: '2' })).toThrow(/--seed 1/);
  });

  it('makes new strata of logs imported later, which are not covered until then', async () => {
    const study = await sampledStudy([...many('a', 10, 'A'), ...many('n', 10, 'N')], { size: 4 });
    await importRecords(study, many('later', 30, 'A'));
    expect(studyReport(study.db, study.task).coverage).toMatchObject({ population: 20, outside: 30 });
    const { strata } = drawSample(study.db, study.task, { size: 8 });
    expect(strata.map(({ population, drawn }) => [population, drawn])).toEqual([
      [10, 2],
      [30, 2],
      [10, 4],
    ]);
    expect(studyReport(study.db, study.task).coverage).toMatchObject({ population: 50, outside: 0 });
  });

  it.each([96, 24])('gives new places only to what --where matches, from %i items', async (size) => {
    const study = await sampledStudy(EVEN, { size });
    const grown = drawSample(study.db, study.task, {
      size: size + 12,
      where: { Turn: ['1'], category: ['c1', 'C2'] },
    });
    expect(
      grown.items.slice(size).filter(({ turn, category }) => turn === 1 && ['c1', 'c2'].includes(category)),
    ).toHaveLength(12);
    expect(sumBy(grown.strata, ({ population }) => population)).toBe(288);
    expect(new Set(grown.strata.map(({ name }) => name)).size).toBe(grown.strata.length);
  });

  it('says what a first draw with --where leaves out, and covers it later', async () => {
    const study = await sampledStudy(EVEN, { size: 24, where: { turn: ['1'] } });
    for (const { id } of study.sample.items) give(study, id, 'a', A);
    const report = studyReport(study.db, study.task);
    expect(report.coverage.coveredShare).toBeCloseTo(1 / 3);
    expect(report.warnings).toContainEqual(
      expect.stringMatching(/192 items lay outside the part that was drawn from/),
    );
    expect(report.breakdowns.turn[1].correctedRate.value).toBeNull();
    expect(drawSample(study.db, study.task, { size: 96 }).strata.every(({ drawn }) => drawn > 0)).toBe(true);
  });
});

describe('the plan', () => {
  function cellsOf(specs) {
    let unit = 0;
    return specs.map(([group, model, category, size]) => {
      const units = Array.from({ length: size }, () => unit++);
      return { group, fields: { model, category }, units, lots: units.map((one) => mix(one, 99)) };
    });
  }
  function draws(cells, seed, steps) {
    let strata = [];
    steps.forEach(([allotment, where = {}], index) => {
      const drawn = new Set(strata.flatMap(({ items }) => items));
      const request = {
        cells,
        drawn,
        allotment,
        where,
        seed,
        reserved: new Set(),
        fields: ['model', 'category'],
        sideGroups: ['failed'],
        drawNumber: index + 1,
      };
      const plan = planBalancedDraw({ ...request, earlier: strata.filter(({ items }) => items.length > 0) });
      strata = plan.strata.map((stratum) => ({ ...stratum, items: [...stratum.kept, ...stratum.picked] }));
    });
    return strata;
  }

  it('partitions the run, fills its places, and gives every stratum an item', () => {
    const cell = fc.tuple(
      fc.constantFrom(A, N, 'failed'),
      fc.constantFrom('m1', 'm2', 'm3'),
      fc.constantFrom(...CATEGORIES),
      fc.integer({ min: 1, max: 12 }),
    );
    const specs = fc.uniqueArray(cell, {
      minLength: 1,
      maxLength: 40,
      selector: (spec) => spec.slice(0, 3).join(),
    });
    const property = fc.property(
      specs,
      fc.integer({ min: 3, max: 60 }),
      fc.integer({ min: 1, max: 60 }),
      (given, first, more) => {
        const total = sumBy(given, (spec) => spec[3]);
        const strata = draws(cellsOf(given), 's', [[first], [more]]);
        expect(strata.flatMap(({ members }) => members).sort((a, b) => a - b)).toEqual([
          ...Array(total).keys(),
        ]);
        expect(new Set(strata.flatMap(({ items }) => items)).size).toBe(Math.min(total, first + more));
        for (const { items, members } of strata)
          expect(items.length > 0 && items.every((unit) => members.includes(unit))).toBe(true);
      },
    );
    fc.assert(property, { seed: 3, numRuns: 200 });
  });

  it.each([
    ['merged cells', [[2]]],
    ['growth within merged cells', [[2], [1]]],
    ['growth that splits them', [[3], [5]]],
  ])('gives each unit an expected weight of 1 with %s', (_, steps) => {
    const cells = cellsOf([1, 2, 3, 6].map((size, index) => [A, 'm', `c${index}`, size]));
    const totals = Array(12).fill(0);
    const RUNS = 4000;
    for (let seed = 0; seed < RUNS; seed++) {
      for (const { items, members } of draws(cells, `${seed}`, steps))
        for (const unit of items) totals[unit] += members.length / items.length / RUNS;
    }
    // A weight of at most 6 has a standard error below √(5 / 4000) = 0.035.
    for (const total of totals) expect(Math.abs(total - 1)).toBeLessThan(0.12);
  });
});

it("raises the labels that this run's items want, and leaves calibration and an earlier run alone", async () => {
  const study = await sampledStudy(many('a', 20, 'AN'), { size: 8, raters: 2 });
  const { db, task } = study;
  const earlier = currentRun(db);
  useRun(db, ensureRun(db, 'later'));
  await importRecords(study, many('b', 20, 'AN'));
  drawSample(db, task, { size: 8, raters: 2, calibration: 3 });
  const wanted = (kind) =>
    listItems(db, task.name).flatMap((item) => (item.kind === kind ? item.wanted : []));
  const calibration = wanted('calibration');
  drawSample(db, task, { raters: 4 });
  expect(wanted('main')).toEqual(Array(8).fill(4));
  expect(calibration).toHaveLength(3);
  expect(wanted('calibration')).toEqual(calibration);
  useRun(db, earlier);
  expect(wanted('main')).toEqual(Array(8).fill(2));
});
