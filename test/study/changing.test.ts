// A study that its owner comes back to and changes. All labels are simulated.
import { describe, expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { studyFindings } from '../../server/actions/report.js';
import { listItems } from '../../server/store/items.js';
import { ensureRun, useRun } from '../../server/store/runs.js';
import { rule } from '../../server/study/adjudication.js';
import { blindText } from '../../server/study/blind.js';
import { calibrationItems } from '../../server/study/calibration/results.js';
import { studyProgress } from '../../server/study/progress.js';
import { drawSample, ensureSample, previewSample } from '../../server/study/sampling/draw.js';
import { tempFile } from '../support/files.js';
import { manyPairs, pairStudy } from '../support/pairs.js';
import {
  A,
  annotator,
  conversation,
  exampleAnswer,
  give,
  importPaths,
  importRecords,
  many,
  N,
  newStudy,
  sampledStudy,
} from '../support/study.js';

it('draws from a model that only a newer judge has scored', async () => {
  const study = await sampledStudy([...many('a', 60, 'A'), ...many('n', 60, 'N')], { size: 20, raters: 1 });
  const { db, task } = study;
  const labelOf = (index) => [A, N][index % 2];
  const scoredByNewer = (_, index) =>
    conversation(`new${index}`, 'A', {
      model: 'NEW',
      verdicts: [{ task: 'attempt', judge: 'newer', turn: 1, label: labelOf(index) }],
    });
  await importRecords(study, Array.from({ length: 100 }, scoredByNewer));
  const added = drawSample(db, task, { add: 40, where: { model: ['NEW'] } }).items.slice(20);
  expect(added.map(({ model }) => model)).toEqual(Array(40).fill('NEW'));

  for (const { id, conversation: source } of added) give(study, id, 'ana', labelOf(Number(source.slice(3))));
  const { standing, coverage } = studyFindings(db, task, {
    judge: 'newer',
    where: { model: ['NEW'] },
  }).figures;
  expect(standing).toMatchObject({ outcome: 'holds', figure: { value: 1, n: 40 } });
  expect(coverage).toMatchObject({ population: 100, outside: 0 });
  expect(drawSample(db, task, { add: 10 }).items).toHaveLength(70);
});

describe('a draw that nobody asked for', () => {
  async function served() {
    const study = newStudy();
    await importRecords(study, many('c', 100, 'AN'));
    ensureSample(study.db, study.task, { calibration: 0 });
    ensureSample(study.db, study.task, {});
    return study;
  }
  const OTHER = { size: 30, seed: '7', by: ['turn'] };

  it('is made again as if it had never been', async () => {
    const { db, task } = await served();
    const { sample } = await sampledStudy(many('c', 100, 'AN'), OTHER);
    expect(previewSample(db, task, OTHER).items).toEqual(sample.items);
    expect(listItems(db, 'attempt')).toHaveLength(96);
    expect(drawSample(db, task, OTHER).items).toEqual(sample.items);
    expect(() => drawSample(db, task, { seed: '8' })).toThrow('The sample was drawn with');
  });

  it('keeps the calibration that someone has begun', async () => {
    const study = newStudy();
    await importRecords(study, many('c', 100, 'AN'));
    ensureSample(study.db, study.task, { calibration: 4 });
    const ana = annotator(study, 'ana');
    const before = ana.next().item;
    expect(drawSample(study.db, study.task, OTHER).items).toHaveLength(30);
    expect([ana.next().item, calibrationItems(study.db, study.task).length]).toEqual([before, 4]);
  });

  it.each([
    ['someone has had an item', (study) => annotator(study, 'ana').next()],
    ['a sheet of it is out', ({ db, task }) => EXPORTS.sheet(db, task)],
    ['`sample` has listed it', ({ db, task }) => drawSample(db, task)],
  ])('stands once %s', async (_, show) => {
    const study = await served();
    show(study);
    expect(() => drawSample(study.db, study.task, OTHER)).toThrow('The sample was drawn with');
    expect(drawSample(study.db, study.task, { size: 30 }).items).toHaveLength(96);
  });
});

it('is finished under 2+1 once the owner has settled the ties, and open again if a ruling is withdrawn', async () => {
  const study = await sampledStudy(many('c', 3, 'A'), { size: 3, raters: '2+1' });
  const { db, task, sample } = study;
  annotator(study, 'ana').labelAll(() => A);
  annotator(study, 'ben').labelAll(() => N);
  const cy = annotator(study, 'cy');
  expect(cy.next().progress.total).toBe(3);
  for (const { id } of sample.items) rule(db, task, id, { label: A, reason: 'Settled.' });
  expect(studyProgress(db, task).sample).toMatchObject({ complete: 3, labels: 6, wanted: 6 });
  expect(cy.next().item).toBeNull();
  rule(db, task, sample.items[0].id, null);
  expect(cy.next().item.id).toBe(sample.items[0].id);
});

it('gives the cost of a question that is added to a finished study, and is unfinished until it is answered', async () => {
  const study = await sampledStudy(many('c', 5, 'A'), { size: 5, raters: 2 });
  const { db, task } = study;
  const [ana, ben] = ['ana', 'ben'].map((name) => annotator(study, name));
  for (const person of [ana, ben]) person.labelAll();
  expect(previewSample(db, task, { also: ['refusal'] }).forecast.labels).toBe(10);
  drawSample(db, task, { also: ['refusal'] });
  const answerAll = (person) =>
    study.sample.items.forEach(({ id }) => person.label(id, A, { also: { refusal: 'no_refusal' } }));
  const progress = () => studyProgress(db, task).sample;
  expect(progress()).toMatchObject({ complete: 0, labels: 0, wanted: 10 });
  answerAll(ana);
  expect([progress().labels, previewSample(db, task, {}).forecast.labels]).toEqual([5, 5]);
  answerAll(ben);
  expect(progress()).toMatchObject({ complete: 5, labels: 10 });
});

it('scores attempts again when a calibration reference is corrected', async () => {
  const study = await sampledStudy(many('c', 20, 'A'), { size: 4, calibration: 6 });
  const { db, task } = study;
  const refer = (label) =>
    calibrationItems(db, task).forEach(({ item }) => rule(db, task, item, { label, reason: 'So.' }));
  const attempts = () => studyProgress(db, task).team[0].attempts;
  const all = task.examples.length + 6;
  refer(N);
  const ana = annotator(study, 'ana');
  for (let done = 0, { item } = ana.next(); done < all; done++)
    ({ item } = ana.label(item.id, exampleAnswer(task, item) ?? A));
  expect(attempts()).toMatchObject([
    { outcome: 'failed', correct: all - 6, scored: all },
    { outcome: 'open' },
  ]);
  refer(A);
  expect(attempts()).toEqual([{ round: 1, outcome: 'passed', correct: all, scored: all }]);
  expect(ana.next().item.phase).toBe('main');
});

describe('verdicts that were imported with --map the wrong way round', () => {
  const file = () =>
    tempFile(
      'rows.csv',
      [
        'prompt,response,judge',
        ...Array.from({ length: 12 }, (_, row) => `Q${row},R${row},${row < 4 ? 'x' : 'y'}`),
      ].join('\n'),
    );
  const [WRONG, RIGHT] = [
    [N, A],
    [A, N],
  ].map(([x, y]) => ({
    map: [
      ['x', x],
      ['y', y],
    ],
  }));
  const attempts = ({ db }) =>
    db.prepare(`SELECT count(*) FROM verdicts WHERE label = 'attempt'`).pluck().get();

  it('are replaced, and with them a draw that nobody has seen', async () => {
    const study = newStudy();
    await importPaths(study, [file()], WRONG);
    ensureSample(study.db, study.task, { size: 6 });
    expect(await importPaths(study, [file()], RIGHT)).toMatchObject({ addedVerdicts: 12, skipped: [] });
    expect(attempts(study)).toBe(4);
    expect(drawSample(study.db, study.task).strata).toMatchObject([
      { group: A, population: 4, drawn: 3 },
      { group: N, population: 8, drawn: 3 },
    ]);
  });

  it('stay once a draw rests on them', async () => {
    const study = newStudy();
    await importPaths(study, [file()], WRONG);
    drawSample(study.db, study.task, { size: 6 });
    expect((await importPaths(study, [file()], RIGHT)).skipped).toHaveLength(12);
    expect(attempts(study)).toBe(8);
  });
});

it("gives a pair an id and an order that don't depend on its sides, its models or its id in the source", async () => {
  const seen = async (records) => {
    const { db, task } = await pairStudy(records, { size: 60 });
    return listItems(db, task.name).map(({ id, unit }) => [id, blindText(db, task, unit).replies]);
  };
  const pairs = manyPairs(60).map((pair) => ({ ...pair, verdicts: [] }));
  const disguised = pairs.map((pair) => ({
    ...pair,
    id: `other ${pair.id}`,
    replies: pair.replies.toReversed(),
    model_a: 'Emu-1',
    model_b: 'Gnu-2',
  }));
  const shown = await seen(pairs);
  expect(await seen(disguised)).toEqual(shown);
  const withAFirst = shown.filter(([, [first]]) => pairs.some(({ replies }) => replies[0] === first)).length;
  expect(Math.abs(withAFirst - 30)).toBeLessThan(13);
});

it('stores a long text once, and gives it back as it was', async () => {
  const long = 'Tea is a fine drink. 🍵 '.repeat(100);
  const records = many('c', 3, 'A').map((record, index) => ({
    ...record,
    messages: [
      { role: 'user', content: long },
      { role: 'assistant', content: index === 0 ? `${long}\ud83c` : `${long}${index}` },
    ],
  }));
  const study = newStudy();
  await importRecords(study, records);
  useRun(study.db, ensureRun(study.db, 'second'));
  await importRecords(study, records);
  expect(study.db.prepare('SELECT count(*) FROM texts').pluck().get()).toBe(3);
  const exported = [...EXPORTS.conversations(study.db)].map((line) => JSON.parse(line).messages);
  expect(exported).toEqual(records.map(({ messages }) => messages));
});
