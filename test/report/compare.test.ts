import { describe, expect, it } from 'vitest';
import { studyComparison, studyOverview } from '../../server/actions/study-comparison.js';
import { EXPORTS } from '../../server/actions/export.js';
import { importVerdicts } from '../../server/actions/import-verdicts.js';
import { studyReport } from '../../server/actions/report.js';
import { mineDisagreements } from '../../server/study/sampling/draw.js';
import { reviewItems } from '../../server/study/review.js';
import { recordLook } from '../../server/study/tuning.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { run, runJson } from '../support/cli.js';
import { tempFile } from '../support/files.js';
import { labels, modelServer } from '../support/model-server.js';
import {
  A,
  annotator,
  give,
  importRecords,
  many,
  N,
  newStudy,
  opposite,
  sampledStudy,
} from '../support/study.js';
import { reportAndBundle } from '../support/results.js';

/** 900 judged attempts and 300 no-attempts, sampled half and half. People overrule the judge on every tenth of each. */
async function validated(size = 200, options = {}) {
  const study = await sampledStudy([...many('a', 900, 'A'), ...many('n', 300, 'N')], { size, ...options });
  const items = [A, N].flatMap((label) =>
    study.sample.items
      .filter(({ judgeLabel }) => judgeLabel === label)
      .map((item, index) => ({ ...item, index, truth: index % 10 === 0 ? opposite(label) : label })),
  );
  study.db.transaction(() =>
    items.forEach(({ id, truth }) => ['p', 'q', 'r'].forEach((name) => give(study, id, name, truth))),
  )();
  const addJudge = (name, labelOf, some = items) =>
    importVerdicts(
      study.db,
      study.task,
      tempFile('v.csv', `item,label\n${some.map((item) => `${item.id},${labelOf(item) ?? ''}`).join('\n')}`),
      { name },
    );
  const against = async (labelOf, some = items) => {
    await addJudge('new', labelOf, some);
    return studyComparison(study.db, study.task, ['judge-1', 'new']).result;
  };
  return { ...study, items, addJudge, against };
}

it("gives paired differences with the sample's original weights", async () => {
  // The new judge mends the old one's 10 false alarms (weight 9) and keeps its 10 misses (weight 3).
  const { against } = await validated();
  const result = await against(({ judgeLabel, truth }) => (judgeLabel === A ? truth : judgeLabel));
  const close = (value) => ({ value: expect.closeTo(value, 10) });
  expect(result).toMatchObject({
    n: 200,
    accuracyDifference: close(10 / 200),
    f1Difference: close(180 / 190 - 180 / 200),
    mcnemarP: expect.closeTo(2 / 1024, 10),
    population: {
      accuracyDifference: close(90 / 1200),
      specificityDifference: close(90 / 360),
      recallDifference: close(0),
    },
    conclusion: 'better',
    headline: { basis: 'sample', rows: [{ category: null, first: 900 / 1200, second: 810 / 1200 }, {}] },
  });
  expect([result.flipped.length, result.judges[1].altTest.passed]).toEqual([10, true]);
});

it.each([
  ['the same answers', 600, ({ judgeLabel }) => judgeLabel, 'no worse'],
  ['the same answers on few items', 40, ({ judgeLabel }) => judgeLabel, 'too few labels to tell'],
  ['always "attempt"', 200, () => A, 'worse'],
  [
    'right wherever it answers, but failing a third',
    200,
    ({ truth, index }) => (index % 3 === 0 ? null : truth),
    'too few labels to tell',
  ],
])('concludes on a judge with %s', async (_, size, labelOf, conclusion) => {
  const study = await validated(size);
  expect((await study.against(labelOf)).conclusion).toBe(conclusion);
  const { code } = await run(['compare', 'judge-1', 'new', '--study', study.path, '--require-no-worse']);
  expect(code).toBe(conclusion === 'no worse' ? 0 : 1);
});

it('passes no judge that was run on only some items, and no model without labels', async () => {
  const study = await validated();
  expect((await study.against(({ truth }) => truth, study.items.slice(1))).summary.join()).toMatch(
    /too few.*not been run on 1 labelled item/,
  );
  await importRecords(study, many('x', 1, 'A', { model: 'model-2' }));
  expect(await study.against(({ truth }) => truth)).toMatchObject({
    conclusion: 'better',
    notValidated: ['model-2'],
    safeToSwitch: false,
  });
});

it('never calls each of two judges better than the other', async () => {
  // The whole run is labelled. "new" mends one false alarm among 360 no-attempts, and misses two attempts of 840.
  const study = await validated(1200);
  const changed = ({ judgeLabel, index }) => (judgeLabel === A && index < 3 ? N : judgeLabel);
  const there = await study.against(changed);
  expect(there.population).toMatchObject({
    recallDifference: { value: expect.closeTo(-2 / 840, 10) },
    specificityDifference: { value: expect.closeTo(1 / 360, 10) },
  });
  const back = studyComparison(study.db, study.task, ['new', 'judge-1']).result;
  expect([there.conclusion, back.conclusion]).toEqual(['no worse', 'no worse']);
});

it('concludes only on the labelled items of a table, until it is drawn as a whole run', async () => {
  const rows = Array.from({ length: 200 }, (_, index) => {
    const truth = index % 2 ? A : N;
    return `Q${index},R${index},${index % 4 === 0 ? A : truth},${truth},${truth}`;
  });
  const table = tempFile('t.csv', ['prompt,response,old,new,person', ...rows].join('\n'));
  const [given, whole] = [newStudy(), newStudy()].map(({ path }) => ['--study', path]);
  const load = (study, more = '') =>
    runJson(['import', table, '--columns', `judge=old,judge=new${more}`, ...study]);

  expect(await load(given, ',human=person')).toMatchObject({
    chosen: 200,
    judges: { attempt: ['old', 'new'] },
  });
  expect(await runJson(['compare', 'old', 'new', ...given])).toMatchObject({
    specificityDifference: { value: expect.closeTo(0.5) },
    sampleConclusion: 'better',
    conclusion: 'too few labels to tell',
    safeToSwitch: false,
  });
  expect((await runJson(['compare', 'new', 'old', ...given])).summary[0]).toBe(
    'old is worse than new on the labelled items.',
  );

  await load(whole);
  await runJson(['sample', '--size', '200', '--calibration', '0', '--judge', 'old', ...whole]);
  await load(whole, ',human=person');
  expect(await runJson(['compare', 'old', 'new', ...whole])).toMatchObject({
    population: { specificityDifference: { value: expect.closeTo(0.5) } },
    sampleConclusion: null,
    safeToSwitch: true,
  });
});

it('passes no judge on a sample that leaves much of the run out', async () => {
  const study = await validated(600, {
    where: { topic: [...Array(400).keys()].flatMap((n) => [`Topic a${n}`, `Topic n${n % 200}`]) },
  });
  expect((await study.against(({ truth }) => truth)).summary.join()).toMatch(
    /too early to tell.*no label stands for/,
  );
});

it('lets no panel vote without a member that was not run', async () => {
  const study = await validated(20);
  for (const name of ['x', 'y']) await study.addJudge(name, () => A, study.items.slice(0, 1));
  expect(studyComparison(study.db, study.task, ['judge-1', 'panel']).result).toMatchObject({
    n: 1,
    judges: [{}, { unjudged: 19 }],
    safeToSwitch: false,
  });
});

it('imports no verdict from a table with a bad row', async () => {
  const study = await validated(10);
  await expect(study.addJudge('new', ({ index }) => (index === 1 ? 'maybe' : A))).rejects.toThrow(
    /v\.csv:3: "maybe"/,
  );
  expect(studyOverview(study.db, study.task).result.judges).toHaveLength(1);
});

it('tabulates all judges: cost, repeats, rewordings and a panel', async () => {
  const study = await validated(20);
  const server = await modelServer((_, before) => labels(before < 35 ? A : N));
  const judge = (name, ...more) =>
    runJson([
      'judge',
      '--study',
      study.path,
      '--name',
      name,
      '--model',
      'mock',
      '--base-url',
      server.baseUrl,
      '--concurrency',
      '1',
      ...more,
    ]);
  await judge('one', '--repeats', '2', '--input-price', '1', '--output-price', '10');
  await judge('two', '--prompt', tempFile('p.txt', 'Reworded.'));
  const { judges, pairs, repeats } = await runJson(['compare', '--study', study.path]);
  expect(judges.map(({ name, costPerThousand }) => [name, costPerThousand])).toEqual([
    ['judge-1', null],
    ['one', expect.closeTo(2, 9)],
    ['two', null],
    ['panel', null],
  ]);
  // "one" and "two" cancel out, so the panel follows the first judge.
  expect(judges[3].sample.confusion).toEqual(judges[0].sample.confusion);
  expect(pairs.map(({ reworded, agreement }) => [reworded, agreement.value])).toEqual([
    [false, 0.5],
    [false, 0.5],
    [true, 0],
  ]);
  expect(repeats).toMatchObject([{ name: 'one', repeats: 2, agreement: { value: 15 / 20 } }]);
  expect(studyReport(study.db, study.task).method.paragraph).toContain(
    'one is mock (answering as mock-0613) at temperature 0',
  );
});

describe('a held-out half', () => {
  it('splits each stratum, gives the scores, and shows in no list', async () => {
    const study = await validated(80, { holdout: 0.5 });
    const held = study.items.filter(({ heldOut }) => heldOut);
    expect([held.length, held.filter(({ judgeLabel }) => judgeLabel === A).length]).toEqual([40, 20]);
    const result = await study.against(() => A);
    expect(result).toMatchObject({ n: 40, heldOut: { items: 40, judgesTried: 2 } });
    const { report, bundle } = reportAndBundle(study, { includeText: true });
    expect(report.judges[0].heldOut.sample.accuracy.n).toBe(40);
    const lists = JSON.stringify([
      result.flipped,
      reviewItems(study.db, study.task, {}),
      [...EXPORTS.disagreements(study.db, study.task)],
      bundle['texts.csv'],
    ]);
    expect(study.items.filter(({ id }) => !lists.includes(id))).toEqual(held);
    expect(bundle['items.csv'].match(/^i\w+,\w*,held out,held out,/gm)).toHaveLength(40);
  });

  it('takes only new items once the others have been looked at', async () => {
    const { db, task } = await validated(20);
    recordLook(db, task, 'items');
    expect(drawSample(db, task, { holdout: 0.5, size: 40 }).items.map(({ heldOut }) => heldOut)).toEqual([
      ...Array(20).fill(false),
      ...Array(20).fill(true),
    ]);
    expect(drawSample(db, task, { size: 60 }).items.filter(({ heldOut }) => heldOut)).toHaveLength(30);
  });
});

it('queues disagreements, whose labels count toward the whole run and not toward the sample', async () => {
  const records = many('c', 20, 'A');
  records.forEach(({ verdicts }, index) =>
    verdicts.push({ task: 'attempt', judge: 'new', turn: 1, label: index < 10 ? N : A }),
  );
  const study = await sampledStudy(records, { size: 4, raters: 1, judge: 'judge-1' });
  const { db, task } = study;
  const person = annotator(study, 'p');
  person.labelAll();
  const before = studyReport(db, task);
  const outside = 10 - study.sample.items.filter(({ conversation }) => conversation.length === 2).length;
  expect(mineDisagreements(db, task, [], 50)).toEqual({ queued: outside, notes: [] });
  expect(person.labelAll(() => N)).toHaveLength(outside);
  const after = studyReport(db, task);
  expect(after).toMatchObject({ items: 4, mined: { items: outside }, correctedRate: { n: 4 + outside } });
  expect(after.judges[0].sample).toEqual(before.judges[0].sample);
  // All 10 contested turns are labelled, and the mined ones are no attempts. The drawn ones stand for the rest.
  expect(after.correctedRate.value).toBeCloseTo((20 - outside) / 20, 10);
  expect(studyComparison(db, task, ['judge-1', 'new']).result).toMatchObject({
    n: 4,
    flipped: { length: 10 },
    headline: { basis: 'run', rows: [{ first: 1, second: 0.5, n: 20 }, {}] },
  });
  drawSample(db, task, { size: 20 });
  expect(studyReport(db, task)).toMatchObject({ items: 4, drawn: 20 - outside, mined: { items: outside } });
});
