import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { studyComparison } from '../../server/actions/study-comparison.js';
import { importVerdicts } from '../../server/actions/import-verdicts.js';
import { studyReport } from '../../server/actions/report.js';
import { countBy, sumBy } from '../../server/core/collections.js';
import { mix } from '../../server/core/hash.js';
import { planAimedDraw } from '../../server/sampling/aimed.js';
import { outcomesFor, spreadOfInfluence } from '../../server/sampling/influence.js';
import { readLedger } from '../../server/study/ledger.js';
import { drawSample, previewSample } from '../../server/study/sampling/draw.js';
import { tempFile } from '../support/files.js';
import { A, conversation, give, importRecords, many, N, opposite, sampledStudy } from '../support/study.js';

const KAPPA = { aim: 'kappa', labels: [A, N], positive: [A] };
const range = (from, size) => Array.from({ length: size }, (_, index) => from + index);
const repeated = (counts) => Object.entries(counts).flatMap(([label, times]) => Array(times).fill(label));
const drawnByStratum = ({ strata }) => Object.fromEntries(strata.map(({ name, drawn }) => [name, drawn]));

function cell(group, from, size, fields = {}) {
  const units = range(from, size);
  return { group, fields, verdicts: [group], units, lots: units.map((unit) => mix(unit, 7)) };
}

function plan(cells, allotment, { earlier = undefined, ...more } = {}) {
  const taken = earlier?.strata.flatMap(({ picked }) => picked) ?? [];
  return planAimedDraw({
    cells,
    history: {
      draws: earlier ? [{ kind: 'aimed', strata: earlier.strata }] : [],
      takenBy: new Map(taken.map((unit) => [unit, 0])),
    },
    reserved: new Set(taken),
    target: KAPPA,
    references: new Map(),
    allotment,
    sideGroups: [],
    where: {},
    seed: '1',
    ...more,
  });
}

const placesIn = ({ strata }) => strata.map(({ picked }) => picked.length);

/** References for a draw's items, with this many attempts in each stratum. */
function labelled({ strata }, attempts) {
  return new Map(
    strata.flatMap(({ picked }, stratum) =>
      picked.map((unit, index) => [unit, index < attempts[stratum] ? A : N]),
    ),
  );
}

describe('groups of 9,000 and 1,000, where people find attempts in 66 of 72 and in 9 of 24', () => {
  const cells = [cell(A, 0, 9000), cell(N, 9000, 1000)];
  const first = plan(cells, 96);

  it('get places by the roots of their sizes, 3 to 1', () => {
    expect([placesIn(first), first.steeredBy]).toEqual([[72, 24], 0]);
  });

  it('have the shares, influences and scores that are worked out by hand', () => {
    const outcomes = outcomesFor(KAPPA, [
      { size: 9000, verdicts: [A], references: repeated({ [A]: 66, [N]: 6 }) },
      { size: 1000, verdicts: [N], references: repeated({ [A]: 9, [N]: 15 }) },
    ]);
    // (66 + 0.5 + 4) / 77 and (9 + 0.5) / 29
    expect(outcomes.map(([{ chance }]) => chance.toFixed(3))).toEqual(['0.916', '0.328']);
    const influences = outcomes.flat().map(({ influence }) => (1e4 * influence).toFixed(3));
    expect(influences).toEqual(['0.068', '-2.702', '-2.907', '3.639']);
    const scores = [9000, 1000].map(
      (size, index) => size * spreadOfInfluence([{ size, outcomes: outcomes[index] }]),
    );
    expect(scores.map((score) => score.toFixed(3))).toEqual(['0.693', '0.307']);
  });

  it('then share 96 more as 61 and 35', () => {
    const second = plan(cells, 96, { earlier: first, references: labelled(first, [66, 9]) });
    expect([placesIn(second), second.steeredBy]).toEqual([[61, 35], 96]);
  });

  it('keep a floor for a group in which nobody has found an error', () => {
    // For the rate, the scores are 9000 × sd(0.5) = 4500 and 1000 × sd(0.5 / 29) = 130, which would leave the second
    // group 28 of 1,000 items. Its floor is 1000 / 2 / 4 = 125.
    const references = labelled(first, [34, 0]);
    const second = plan(cells, 904, { earlier: first, references, target: { ...KAPPA, aim: 'rate' } });
    expect(placesIn(second)).toEqual([875 - 72, 125 - 24]);
  });
});

it('fills its places with distinct free units, gives each stratum one, and ignores the order of the cells', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 2, maxLength: 8 });
  const property = fc.property(sizes, fc.integer({ min: 2, max: 150 }), (cellSizes, allotment) => {
    const cells = cellSizes.map((size, index) =>
      cell(index % 2 ? A : N, 100 * index, size, { topic: `t${index}` }),
    );
    const first = plan(cells, 2);
    const request = { earlier: first, references: labelled(first, [1, 1]) };
    const { strata } = plan(cells, allotment, request);
    const all = strata.flatMap(({ kept, picked }) => [...kept, ...picked]);
    expect(placesIn(first)).toEqual([1, 1]);
    expect([all.length, new Set(all).size]).toEqual(
      Array(2).fill(Math.min(allotment + 2, sumBy(cellSizes, Number))),
    );
    expect(sumBy(strata, ({ members }) => members.length)).toBe(sumBy(cellSizes, Number));
    expect(plan(cells.toReversed(), allotment, request).strata).toEqual(strata);
  });
  fc.assert(property, { seed: 3 });
});

function withSecond(records, isContested) {
  return records.map((record, index) => {
    const { label } = record.verdicts[0];
    const second = {
      task: 'attempt',
      judge: 'second',
      turn: 1,
      label: isContested(index) ? opposite(label) : label,
    };
    return { ...record, verdicts: [...record.verdicts, second] };
  });
}

/** People agree with the judge, except on every `period`-th item. */
function labelAll(study, period = Infinity) {
  const waiting = readLedger(study.db, study.task).filter(({ labels }) => labels.length === 0);
  study.db.transaction(() =>
    waiting.forEach(({ id, verdicts }, index) => {
      const label = verdicts.find(({ judge }) => judge === 'judge-1').label ?? N;
      give(study, id, 'p', (index + 1) % period === 0 ? opposite(label) : label);
    }),
  )();
}

describe('an aimed draw in a study', () => {
  const grow = ({ db, task }, options) => drawSample(db, task, options);

  it('leaves refusals and failed verdicts whole, with their tenth, and parts the rest by the second judge', async () => {
    const records = [
      ...many('a', 425, 'A'),
      ...many('n', 100, 'N'),
      ...many('r', 50, 'R'),
      ...many('f', 50, 'F'),
    ];
    const study = await sampledStudy(
      withSecond(records, (index) => index < 25 || (index >= 525 && index % 2 === 0)),
      { size: 78, aim: 'difference', second: 'second' },
    );
    // 8 places are a tenth, and the other 70 go as √400 : √25 : √100.
    expect(drawnByStratum(study.sample)).toEqual({
      'attempt (judges agree)': 40,
      'attempt (judges differ)': 10,
      'no_attempt (judges agree)': 20,
      failed: 4,
      refusal: 4,
    });
  });

  it('spends its places on the disagreements once labels show that the rest say little', async () => {
    const records = withSecond([...many('a', 500, 'A'), ...many('n', 500, 'N')], (index) => index % 10 === 0);
    const study = await sampledStudy(records, { size: 40, judge: 'judge-1' });
    labelAll(study, 10);
    const drawn = drawnByStratum(grow(study, { add: 60, aim: 'difference', second: 'second' }));
    expect(drawn['attempt (judges differ)'] + drawn['no_attempt (judges differ)']).toBeGreaterThan(55);
  });

  it('spreads over the fields in proportion, and says what that costs', async () => {
    const records = [
      ...many('a', 190, 'A', { category: 'usual' }),
      ...many('b', 10, 'A', { category: 'rare' }),
    ];
    const { sample } = await sampledStudy(records, { size: 40, aim: 'kappa' });
    expect(countBy(sample.items, ({ category }) => category).get('rare')).toBe(2);
    expect(sample.notes.join()).toContain('thinner: category=rare has 2 of the 40 items');
  });

  it.each([
    ['aimed', 'kappa'],
    ['balanced', undefined],
  ])(
    'is followed by a draw (%s) that reaches later logs, and moves no item to another group',
    async (_, aim) => {
      const study = await sampledStudy([...many('a', 200, 'A'), ...many('f', 40, 'F')], {
        size: 40,
        aim: 'kappa',
      });
      const retried = study.sample.items.filter(({ judgeLabel }) => judgeLabel === null);
      const file = tempFile('v.csv', ['item,label', ...retried.map(({ id }) => `${id},${A}`)].join('\n'));
      await importVerdicts(study.db, study.task, file, { name: 'judge-1' });
      await importRecords(study, many('late', 3, 'A'));
      const { strata } = grow(study, { add: 4, aim });
      const populations = (test) => sumBy(strata.filter(test), ({ population }) => population);
      expect(populations(({ group }) => group === 'failed')).toBe(40);
      expect(populations(({ name, drawn }) => name.endsWith('(draw 2)') && drawn > 0)).toBe(3);
      labelAll(study);
      expect(studyReport(study.db, study.task).coverage).toMatchObject({ population: 243, coveredShare: 1 });
    },
  );

  it('keeps to --where, and holds out its share of each stratum', async () => {
    const records = [...many('a', 100, 'AN', { category: 'x' }), ...many('b', 100, 'AN', { category: 'y' })];
    const study = await sampledStudy(records, { size: 20, aim: 'kappa', holdout: 0.5 });
    const grown = grow(study, { add: 20, aim: 'kappa', where: { category: ['y'] } });
    expect(grown.items.slice(20).map(({ category }) => category)).toEqual(Array(20).fill('y'));
    expect(Math.abs(grown.items.filter(({ heldOut }) => heldOut).length - 20)).toBeLessThanOrEqual(2);
    expect(sumBy(grown.strata, ({ population }) => population)).toBe(400);
  });

  it('refuses a second judge that is missing, the same, or short of the run', async () => {
    const study = await sampledStudy([...withSecond(many('a', 5, 'A'), () => true), conversation('b', 'N')], {
      size: 2,
      judge: 'judge-1',
    });
    const adding = (options) => () => grow(study, { add: 2, ...options });
    expect(adding({ aim: 'difference' })).toThrow(/--second/);
    expect(adding({ second: 'second' })).toThrow(/--aim/);
    expect(adding({ aim: 'difference', second: 'judge-1' })).toThrow(/drawn by/);
    expect(adding({ aim: 'difference', second: 'second' })).toThrow(/no verdict on 1 turn/);
  });
});

describe('what is said of aimed draws', () => {
  const RUN = withSecond(
    [...many('a', 300, 'A'), ...many('n', 300, 'N', { category: 'BenignFactual' })],
    (index) => index % 20 === 0,
  );

  it('lists each draw in the methods paragraph', async () => {
    const study = await sampledStudy(RUN, { size: 20, aim: 'kappa', judge: 'judge-1', by: ['category'] });
    labelAll(study, 5);
    drawSample(study.db, study.task, { add: 10, where: { turn: ['1'] } });
    drawSample(study.db, study.task, { add: 30, aim: 'difference', second: 'second' });
    const { paragraph } = studyReport(study.db, study.task).method;
    expect(paragraph).toContain('sample of 60 (seed 1) in 3 draws.');
    expect(paragraph).toMatch(/Draw 1 \(20 items\) was aimed at [^.]*kappa[^.]*square root/);
    expect(paragraph).toMatch(
      /Draw 2 \(10 items with turn[^.]*was balanced by the verdict of judge-1 and category\./,
    );
    expect(paragraph).toMatch(
      /Draw 3 \(30 items\)[^.]*difference[^.]*whether second agreed[^.]*the 20 items labelled/,
    );
  });

  it('advises the aim for what is uncertain, unless the draw would be refused', async () => {
    const study = await sampledStudy(RUN, { size: 20, judge: 'judge-1' });
    labelAll(study, 5);
    const nextDraw = () => studyComparison(study.db, study.task, ['second', 'judge-1']).result.nextDraw;
    expect(studyReport(study.db, study.task).planning.kappa.command).toMatch(/--add \d+ --aim kappa --study/);
    expect(nextDraw()).toEqual({ add: 100, aim: 'difference', second: 'second' });
    await importRecords(study, many('late', 1, 'A'));
    expect(nextDraw()).toEqual({ add: 100 });
    drawSample(study.db, study.task, { add: 5 });
    expect(nextDraw()).toBeNull();
  });
});

describe('the forecast', () => {
  const RUN = [...many('a', 1500, 'A'), ...many('n', 1500, 'N')];

  it('has no width before there are labels, and then the width that results', async () => {
    const study = await sampledStudy(RUN, { size: 100, raters: 1 });
    const preview = (options) => previewSample(study.db, study.task, options);
    expect(preview({ add: 50 }).forecast).toEqual({ figure: 'cohenKappa', width: null, labels: 150 });
    expect(preview({ add: 50 }).outlook).toContain('If the judge errs on one item in 10');

    labelAll(study, 5);
    // Two even groups, each wrong one time in five: the rate's variance is 0.16 / 400 × (1 − 400 / 3000), and kappa
    // moves twice as far as accuracy, whose variance is 0.16 / 400.
    const rateWidth = 2 * 1.96 * Math.sqrt((0.16 / 400) * (1 - 400 / 3000));
    const [rate, kappa] = ['rate', 'kappa'].map((aim) => preview({ add: 300, aim }).forecast);
    expect([rate.figure, rate.labels]).toEqual(['correctedRate', 300]);
    expect(Math.abs(rate.width / rateWidth - 1)).toBeLessThan(0.12);
    expect(Math.abs(kappa.width / (4 * 1.96 * Math.sqrt(0.16 / 400)) - 1)).toBeLessThan(0.12);
    expect(readLedger(study.db, study.task)).toHaveLength(100);
  });
});
