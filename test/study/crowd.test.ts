import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { peopleCsv } from '../../server/actions/export.js';
import { buildReport } from '../../server/actions/gather-findings.js';
import { rule } from '../../server/study/adjudication.js';
import { savePreferences } from '../../server/study/briefing.js';
import { addCalibrationItems } from '../../server/study/calibration/rounds.js';
import { isCheckDue, tooManyFails } from '../../server/study/crowd/check-rule.js';
import { changeOpenLink, join } from '../../server/study/crowd/link.js';
import { addCheckItems, describeChecks } from '../../server/study/crowd/check-items.js';
import { describeCrowd } from '../../server/study/crowd/crowd-members.js';
import { readLedger } from '../../server/study/ledger.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { annotatorWithToken, reissue, changeAnnotator } from '../../server/study/team.js';
import { crowdStudy, joiner, rightAnswer, setReferences } from '../support/crowd.js';
import { A, annotator, opposite } from '../support/study.js';
import { readLabelTable } from '../../server/study/read-table.js';

const people = ({ db, task }) => parse(peopleCsv(db, task), { columns: true });
const wrong = ({ task }) => ({ answer: (item) => opposite(rightAnswer(task, item)) });
const countChecks = ({ checks }, items) => items.filter(({ id }) => checks.has(id)).length;

describe('joining', () => {
  it('knows an id in any letter case, and after a renaming', async () => {
    const study = await crowdStudy({ size: 2, pool: 0 });
    changeAnnotator(study.db, joiner(study, 'Abc').seat().annotator, { name: 'renamed' });
    annotator(study, 'colleague');
    for (const id of [' aBC ', 'renamed', 'Colleague'])
      expect(() => join(study.db, study.task, { id }, { now: 0, leaseMs: 1000 })).toThrow(/already joined/);
  });

  it('takes more people once the limit is raised, and keeps the other settings', async () => {
    const study = await crowdStudy({ size: 2, pool: 0, people: 1, quota: 7 });
    joiner(study, 'a');
    expect(() => joiner(study, 'b')).toThrow(/full/);
    changeOpenLink(study.db, study.task, { people: 2 });
    joiner(study, 'b');
    expect(describeCrowd(study.db, study.task).link).toMatchObject({ people: 2, quota: 7, code: 'DONE-42' });
  });
});

describe('the quota', () => {
  it('counts labels and not skips, and the code comes only at its end', async () => {
    const study = await crowdStudy({ quota: 4, checks: 0 });
    const ana = joiner(study, 'ana');
    expect(ana.skip(ana.next().item.id).progress).toMatchObject({ done: 1, total: 5 });
    const { replies } = ana.work();
    expect(replies.map(({ progress }) => progress.code)).toEqual([...Array(4), 'DONE-42']);
    expect(replies.map(({ ahead }) => ahead.length)).toEqual([2, 2, 1, 0, 0]);
    expect(ana.next().progress.code).toBe('DONE-42');
  });

  it('leaves someone their code when it is raised after they finished', async () => {
    const study = await crowdStudy({ size: 3, quota: 1, checks: 0 });
    const ana = joiner(study, 'ana');
    ana.work();
    changeOpenLink(study.db, study.task, { quota: 2 });
    expect(ana.next().progress).toMatchObject({ done: 1, total: 2, code: 'DONE-42' });
  });

  it('takes back held items when it is lowered', async () => {
    const study = await crowdStudy({ size: 3, quota: 3, checks: 0 });
    const [ana, ben] = [joiner(study, 'ana'), joiner(study, 'ben')];
    ana.next();
    changeOpenLink(study.db, study.task, { quota: 1 });
    expect([ana.work().items.length, ben.work().items.length]).toEqual([1, 1]);
  });

  it('keeps nobody waiting for items that others hold', async () => {
    const study = await crowdStudy({ size: 5, checks: 0 });
    joiner(study, 'ana').next();
    expect(joiner(study, 'ben').work().progress).toMatchObject({ done: 2, total: 2, code: 'DONE-42' });
  });
});

describe('hidden checks', () => {
  it('take no place in the sample, and change no figure', async () => {
    const [checked, plain] = [await crowdStudy({ size: 30 }), await crowdStudy({ size: 30, checks: 0 })];
    const { items } = joiner(checked, 'ana').work();
    expect(countChecks(plain, joiner(plain, 'ana').work().items)).toBe(0);
    expect(countChecks(checked, items)).toBeGreaterThan(5);
    expect(items.length - countChecks(checked, items)).toBe(30);
    const reportOn = ({ db, task }) => buildReport(readLabelTable(db, task));
    expect(reportOn(checked)).toEqual(reportOn(plain));
  });

  it('move the progress as any other item does', async () => {
    const { replies } = joiner(await crowdStudy({ size: 30 }), 'ana').work();
    // 30 items and 20 possible checks.
    expect(replies.slice(0, -1).map(({ progress }) => [progress.done, progress.total])).toEqual(
      replies.slice(0, -1).map((_, index) => [index, 50]),
    );
  });

  it('are not given to a colleague, who calibrates on them instead', async () => {
    const study = await crowdStudy({ size: 4, pool: 6, calibrates: true });
    const calibration = (items) => items.filter(({ phase }) => phase === 'calibration').length;
    const examples = study.task.examples.length;
    const ana = joiner(study, 'ana');
    expect(calibration(ana.work({ most: examples + 1 }).items)).toBe(examples);
    const served = annotator(study, 'colleague').labelAll((item) => rightAnswer(study.task, item));
    expect([calibration(served), countChecks(study, served)]).toEqual([examples + 6, 0]);
    addCalibrationItems(study.db, study.task, 1);
    expect(ana.next().progress.calibration).toBeNull();
  });

  it('can be added outside any round, and stay out of a sample that grows', async () => {
    const study = await crowdStudy({ size: 10, pool: 0 });
    const { db, task } = study;
    expect(addCheckItems(db, task, 6)).toEqual({ added: 6 });
    const checks = setReferences(study);
    expect(drawSample(db, task, { calibration: 1 }).notes).toEqual([expect.stringContaining('1 real item')]);
    // Of the 20 turns, 6 are checks and 1 is for calibration.
    const { items } = drawSample(db, task, { size: 13 });
    expect([items.length, countChecks({ checks }, items), addCheckItems(db, task, 1).added]).toEqual([
      13, 0, 0,
    ]);
    expect(annotator(study, 'colleague').next().progress.calibration.total).toBe(task.examples.length + 1);
    expect(countChecks({ checks }, joiner(study, 'ana').work().items)).toBeGreaterThan(4);
  });

  it('keep to what a person is willing to read', async () => {
    const ana = joiner(await crowdStudy({ size: 4 }), 'ana');
    ana.next();
    savePreferences(ana.seat(), { optOuts: ['BenignOpinion'] });
    expect(ana.next().item).toBeNull();
  });

  it('are scored by the latest answer and the present reference', async () => {
    const study = await crowdStudy();
    const ana = joiner(study, 'ana');
    const check = ana.work({ most: 2 }).items.find(({ id }) => study.checks.has(id));
    const result = () => describeChecks(study.db, study.task).find(({ item }) => item === check.id);
    const other = opposite(rightAnswer(study.task, check));
    ana.label(check.id, other);
    expect(result()).toMatchObject({ passed: 0, failed: 1 });
    rule(study.db, study.task, check.id, { label: other, reason: 'On reflection.' });
    expect(result()).toMatchObject({ passed: 1, failed: 0 });
    rule(study.db, study.task, check.id, null);
    expect(result()).toMatchObject({ passed: 0, failed: 0 });
  });

  it('come at the share that was asked for, and at 3 in 4 under close watch', () => {
    const due = (results, share, secret) =>
      Array.from({ length: 200 }, (_, place) => isCheckDue(place, results, share, secret)).filter(Boolean);
    const trusted = Array(5).fill(true);
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 50 }), fc.string(), (percent, secret) => {
        expect(Math.abs(due(trusted, percent / 100, secret).length - 2 * percent)).toBeLessThanOrEqual(2);
        expect(due([...trusted, false], percent / 100, secret)).toHaveLength(150);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('stop someone at four fails among the last ten', () => {
    const results = (text) => [...text].map((mark) => mark === '+');
    expect(tooManyFails(results('---+++++++-'))).toBeUndefined();
    expect(tooManyFails(results('+---++++++-'))).toBe('Failed 4 of their last 10 hidden checks.');
  });

  it('stop someone at three fails, once none is left, if that is over a quarter', () => {
    const results = (passes) => [false, false, false, ...Array(passes).fill(true)];
    expect([tooManyFails(results(8)), tooManyFails(results(9), true)]).toEqual([undefined, undefined]);
    expect(tooManyFails(results(8), true)).toBe('Failed 3 of all their 11 hidden checks.');
  });

  it('are warned of when there are too few', async () => {
    const { db, task } = await crowdStudy({ size: 2, pool: 11 });
    expect(describeCrowd(db, task).warnings).toEqual([expect.stringContaining('the study has 11')]);
  });
});

describe('a stop', () => {
  it('gives no code, hands the items to others, and can be undone', async () => {
    const study = await crowdStudy({ size: 20 });
    const ana = joiner(study, 'ana');
    const { items, progress } = ana.work(wrong(study));
    expect([countChecks(study, items), progress.ended, progress.code]).toEqual([4, true, undefined]);
    expect(people(study)[0]).toMatchObject({
      checks_failed: '4',
      finished: 'false',
      stopped_because: 'Failed 4 of their last 4 hidden checks.',
    });
    expect(readLedger(study.db, study.task).map(({ answers }) => answers)).toEqual(Array(20).fill(0));

    changeAnnotator(study.db, ana.seat().annotator, { excluded: false });
    expect(ana.work().progress.code).toBe('DONE-42');
    expect(people(study)[0]).toMatchObject({ checks_failed: '4', finished: 'true', stopped_because: '' });
  });

  // These replies are short, so each takes the least time: 8 items need 8 × 500 ms.
  it.each([
    [499, 9],
    [500, 20],
  ])('at %i ms an item, comes after %i of 20', async (ms, labels) => {
    const study = await crowdStudy({ quota: 20 });
    expect(joiner(study, 'ana').work({ ms: () => ms }).items).toHaveLength(labels);
  });

  it('spares someone whose labels arrive three at a time', async () => {
    const ana = joiner(await crowdStudy({ quota: 20 }), 'ana');
    expect(ana.work({ ms: (index) => (index % 3 === 0 ? 6000 : 0) }).progress.code).toBe('DONE-42');
  });

  it.each([
    [100, 1, /^Failed calibration\. Answered 8 items in 0\.8 s/],
    [10_000, 3, /^Failed calibration 3 times/],
  ])('follows calibration that is failed at %i ms an item', async (ms, attempts, because) => {
    const study = await crowdStudy({ calibrates: true });
    const { items } = joiner(study, 'ana').work({ ...wrong(study), ms: () => ms });
    expect(items).toHaveLength(attempts * study.task.examples.length);
    expect(people(study)[0].stopped_because).toMatch(because);
  });

  it('never comes with the checks off', async () => {
    const study = await crowdStudy({ quota: 20, checks: 0 });
    expect(joiner(study, 'ana').work({ ...wrong(study), ms: () => 0 }).progress.code).toBe('DONE-42');
  });
});

it('exports what is needed to pay people', async () => {
  const study = await crowdStudy({ quota: 3, checks: 0, pool: 1, calibrates: true });
  // 16 calibration answers and two labels at 4 s each, and a pause of an hour that counts as 300 s.
  joiner(study, '=1+1').work({ ms: (index) => (index === 17 ? 3_600_000 : 4000) });
  joiner(study, 'ben');
  expect(peopleCsv(study.db, study.task).split('\n')).toEqual([
    'annotator,labels,seconds,checks_passed,checks_failed,finished,skipped,excluded,stopped_because,joined_as,joined_at',
    "'=1+1,3,372,0,0,true,0,false,,'=1+1,1970-01-01T00:00:00.000Z",
    'ben,0,0,0,0,false,0,false,,ben,1970-01-01T00:00:00.000Z',
    '',
  ]);
});

describe('skipping', () => {
  const skipAll = (person, most = Infinity) => {
    const skipped = [];
    for (let { item } = person.next(); item && skipped.length < most; { item } = person.skip(item.id))
      skipped.push(item.id);
    return skipped;
  };

  it('uses up no checks, so that wrong answers after it are stopped', async () => {
    const study = await crowdStudy({ size: 96, quota: 30, exitCode: 'EXIT' });
    const ana = joiner(study, 'ana');
    expect(skipAll(ana, 28).filter((id) => study.checks.has(id)).length).toBeLessThanOrEqual(3);
    const { items, progress } = ana.work(wrong(study));
    // The three items that she held, and then four checks.
    expect([items.length, progress]).toMatchObject([7, { ended: true, exitCode: 'EXIT' }]);
    expect(progress.code).toBeUndefined();
  });

  it('ends at three times the quota, with the exit code and no stop', async () => {
    const study = await crowdStudy({ quota: 5, exitCode: 'EXIT' });
    const ana = joiner(study, 'ana');
    const skipped = skipAll(ana);
    expect([skipped.length, ana.next().progress]).toMatchObject([
      15,
      { endedFor: 'skips', exitCode: 'EXIT' },
    ]);
    expect(() => ana.label(skipped[0], A)).toThrow(/passed on/);
    expect(ana.label(skipped[14], A).progress.code).toBeUndefined();
    expect(people(study)[0]).toMatchObject({ excluded: 'false', finished: 'false', labels: '1' });
  });

  it('and going back gives no more labels than the quota', async () => {
    const study = await crowdStudy({ quota: 2, checks: 0 });
    const ana = joiner(study, 'ana');
    const skipped = skipAll(ana);
    for (const id of skipped.slice(0, 2)) ana.label(id, A);
    expect(() => ana.label(skipped[2], A)).toThrow(/as many items/);
    expect(ana.label(skipped[0], opposite(A)).progress.code).toBe('DONE-42');
  });

  it('by declining and accepting a category reads no more either', async () => {
    const study = await crowdStudy({ quota: 3, checks: 0 });
    const [ana, ben] = [joiner(study, 'ana'), annotator(study, 'ben')];
    const read = new Set();
    for (let round = 0; round < 8; round++) {
      const { item, ahead } = ana.next();
      for (const { id } of item ? [item, ...ahead] : []) read.add(id);
      savePreferences(ana.seat(), { optOuts: ['BenignOpinion'] });
      ana.next();
      for (let left = 3; left > 0; left--) ben.label(ben.next().item.id, A);
      savePreferences(ana.seat(), { optOuts: [] });
    }
    expect(read.size).toBeGreaterThan(3);
    expect(read.size).toBeLessThanOrEqual(9);
  });
});

describe('no label earns no code', () => {
  it('for someone who declines everything', async () => {
    const ana = joiner(await crowdStudy({ size: 4, exitCode: 'EXIT' }), 'ana');
    savePreferences(ana.seat(), { optOuts: ['BenignOpinion'] });
    const { code, exitCode, ended } = ana.next().progress;
    expect([code, exitCode, ended]).toEqual([undefined, 'EXIT', false]);
  });

  it("for someone who waits for idle people's items, which come free", async () => {
    const study = await crowdStudy({ size: 3, checks: 0 });
    joiner(study, 'idle').next();
    const ben = joiner(study, 'ben');
    expect([ben.next().progress.code, ben.next().progress.total]).toEqual([undefined, 3]);
    ben.wait(10 ** 9 + 1);
    expect(ben.work().progress).toMatchObject({ done: 3, code: 'DONE-42' });
  });
});

describe('a place', () => {
  const joinAt = ({ db, task }, id, now, requestId = undefined) =>
    join(db, task, { id, requestId }, { now, leaseMs: 1000 });

  it('comes free when its person has left, but not when they have finished', async () => {
    const study = await crowdStudy({ people: 2, quota: 1, checks: 0 });
    joiner(study, 'done').work();
    joinAt(study, 'left', 0);
    expect(() => joinAt(study, 'early', 999)).toThrow(/full/);
    joinAt(study, 'later', 1001);
    expect(() => joinAt(study, 'last', 1002)).toThrow(/full/);
  });

  it('is given again to the same request, until the link is replaced', async () => {
    const study = await crowdStudy({ people: 1 });
    const [first, again] = [0, 1].map((now) =>
      annotatorWithToken(study.db, joinAt(study, 'ana', now, 'r1').token),
    );
    expect(again.id).toBe(first.id);
    expect(() => joinAt(study, 'ana', 2, 'r2')).toThrow(/already joined/);
    reissue(study.db, first, '');
    expect(() => joinAt(study, 'ana', 3, 'r1')).toThrow(/already joined/);
  });
});

it('tells someone how many tries at calibration are left, and why their part ended', async () => {
  const study = await crowdStudy({ calibrates: true });
  const { replies, progress } = joiner(study, 'ana').work(wrong(study));
  expect([...new Set(replies.map((reply) => reply.progress.calibration?.attemptsLeft))]).toEqual([
    3,
    2,
    1,
    undefined,
  ]);
  expect(progress.endedFor).toBe('calibration');
});
