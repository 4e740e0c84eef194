// What the owner has seen, and what that does to a conclusion. All labels are simulated.
import { describe, expect, it } from 'vitest';
import { checkStudy } from '../../server/actions/study-check.js';
import { studyComparison } from '../../server/actions/study-comparison.js';
import { EXPORTS } from '../../server/actions/export.js';
import { importLabels } from '../../server/actions/import-labels.js';
import { importVerdicts } from '../../server/actions/import-verdicts.js';
import { jobs } from '../../server/actions/jobs.js';
import { studyFindings, studyReport } from '../../server/actions/report.js';
import { chanceFinder } from '../../server/estimate/weigh.js';
import { reportStep } from '../../server/report/steps.js';
import { listAnnotators } from '../../server/store/annotators.js';
import { listItems } from '../../server/store/items.js';
import { tuningUnits } from '../../server/store/looks.js';
import { rule } from '../../server/study/adjudication.js';
import { blindText } from '../../server/study/blind.js';
import { nextItems, submitLabel } from '../../server/study/labeling.js';
import { readLedger } from '../../server/study/ledger.js';
import { reviewItems } from '../../server/study/review.js';
import { relabel } from '../../server/study/tuning.js';
import { ownAnswers } from '../../server/study/own-answers.js';
import { drawSample, mineDisagreements } from '../../server/study/sampling/draw.js';
import { changeAnnotator, ownerLink } from '../../server/study/team.js';
import { tempFile } from '../support/files.js';
import { BAD, GOOD, judgedStudy, labelSample } from '../support/judged-study.js';
import { screenOf, unwrapped } from '../support/results.js';
import {
  A,
  annotator,
  give,
  importPaths,
  many,
  N,
  newStudy,
  opposite,
  sampledStudy,
  conversation,
} from '../support/study.js';

const FAULTLESS = { peopleError: 0, people: ['ana'] };
const oneRater = (judges, sample = {}) =>
  judgedStudy(judges, { ...FAULTLESS, sample: { size: 96, raters: 1, ...sample } });

const look = ({ db, task }) => [...EXPORTS.disagreements(db, task)];
const figuresOf = ({ db, task }, options = {}) => studyFindings(db, task, options).figures;
const errorsOf = ({ db, task }) =>
  readLedger(db, task).filter(({ reference, verdicts }) => reference !== verdicts[0].label);
const table = (header, rows) => tempFile('table.csv', [header, ...rows.map((row) => row.join())].join('\n'));
const kinds = ({ obstacles }) => obstacles.map(({ kind }) => kind);

/** A judge that gives this answer on each drawn item. */
function addJudge(study, name, answer, flags = {}) {
  const rows = listItems(study.db, 'attempt').map((item) => [item.id, answer(item)]);
  return importVerdicts(study.db, study.task, table('item,label', rows), { name, ...flags });
}
const perfect = (study) => (item) => study.truth.get(item.conversation);

describe('a look', () => {
  it('is no figure, and takes in every labelled item that is not held out', async () => {
    const study = await oneRater({ old: BAD, other: GOOD });
    const { db, task } = study;
    studyReport(db, task);
    checkStudy(db, task, { min: [{ figure: 'kappa', minimum: 0.5 }] });
    const compared = studyComparison(db, task, ['old', 'other']);
    expect(compared.result.flipped).not.toEqual([]);
    expect(compared.document.sections.map(({ id }) => id)).not.toContain('flipped');
    expect(tuningUnits(db, 'attempt').size).toBe(0);

    drawSample(db, task, { add: 10 });
    expect(studyComparison(db, task, ['old', 'other'], { flipped: true }).document.sections.at(-1).id).toBe(
      'flipped',
    );
    expect(tuningUnits(db, 'attempt').size).toBe(96);
  });

  it('shows no split vote, which can then be settled blind', async () => {
    const study = await sampledStudy(many('c', 4, 'A'), { size: 4, raters: 2 });
    const { db, task, sample } = study;
    const [split, ...others] = sample.items.map(({ id }) => id);
    for (const id of [split, ...others]) give(study, id, 'ana', N);
    for (const id of [split, ...others]) give(study, id, 'ben', id === split ? A : N);
    expect((await jobs.items(db, task, {})).map(({ id }) => id)).toEqual(others);
    rule(db, task, split, { label: A, reason: 'Settled.' });
    expect(figuresOf(study)).toMatchObject({ sighted: 0, ties: 0 });
    rule(db, task, others[0], { label: A, reason: 'The judge has a point.' });
    expect(figuresOf(study).sighted).toBe(1);
  });

  it('leaves no word in the report of someone who validates one judge once', async () => {
    const study = await oneRater({ old: GOOD });
    const before = studyReport(study.db, study.task);
    look(study);
    expect(studyReport(study.db, study.task)).toEqual(before);
    expect(screenOf(study) + before.method.paragraph).not.toMatch(
      /tun(ed|ing)|sighted|look at|tried|"first"|unseen/,
    );
  });
});

describe('labels that move toward the judge', () => {
  const ways = {
    rulings: ({ db, task }, errors) =>
      errors.forEach(({ id, reference }) =>
        rule(db, task, id, { label: opposite(reference), reason: 'On reflection.' }),
      ),
    'a replacing import': ({ db, task }, errors) =>
      importLabels(db, task, [
        table(
          'item,annotator,label',
          errors.map(({ id, reference }) => [id, 'ana', opposite(reference)]),
        ),
      ]),
  };
  it.each(Object.keys(ways))('through %s change no conclusion, and are counted', async (way) => {
    const [study, unseen] = [await oneRater({ old: BAD }), await oneRater({ old: BAD })];
    const before = figuresOf(study).standing;
    look(study);
    await ways[way](study, errorsOf(study).slice(0, 10));
    await ways[way](unseen, errorsOf(unseen).slice(0, 10));

    const report = studyReport(study.db, study.task);
    expect(report).toMatchObject({ sighted: 10, standing: { figure: before.figure } });
    expect(figuresOf(unseen)).toMatchObject({ sighted: 0, judges: [{ afterReview: null }] });
    const lifted = figuresOf(unseen).standing.figure;
    expect(lifted.value).toBeGreaterThan(before.figure.value + 0.1);
    expect(report.judges[0].afterReview.cohenKappa).toEqual(lifted);
    expect(figuresOf(study, { tuning: true }).standing.figure.value).toBeCloseTo(lifted.value, 9);
    for (const text of [unwrapped(screenOf(study)), report.method.paragraph])
      expect(text).toContain(`With them, kappa would be ${lifted.value.toFixed(2)}`);
  });

  it("count the owner's own, and no colleague's", async () => {
    const study = await sampledStudy(many('c', 2, 'A'), { size: 2, raters: 1 });
    const { db, task } = study;
    const ana = annotator(study, 'ana');
    const { item: hers } = ana.next();
    ana.label(hers.id, N);
    ownerLink(db, task, '');
    const seat = { db, task, annotator: listAnnotators(db, 'attempt').find(({ role }) => role === 'owner') };
    const later = { now: 1e6, leaseMs: 1000 };
    const { item: own } = nextItems(seat, later);
    submitLabel(seat, own.id, { label: N }, later);
    look(study);
    ana.label(hers.id, A);
    submitLabel(seat, own.id, { label: A }, later);
    submitLabel(seat, own.id, { label: A, note: 'Surely.' }, later);
    const references = studyFindings(db, task).run.items.map(({ id, reference }) => [id, reference]);
    expect(Object.fromEntries(references)).toEqual({ [hers.id]: A, [own.id]: N });
  });

  it('take the same file with other flags as blind', async () => {
    const study = await sampledStudy(many('c', 4, 'A'), { size: 4, raters: 1 });
    const file = table(
      'item,annotator,label',
      study.sample.items.map(({ id }) => [id, 'ana', 'x']),
    );
    await importLabels(study.db, study.task, [file], { map: [['x', N]] });
    look(study);
    await importLabels(study.db, study.task, [file], { map: [['x', A]] });
    expect(figuresOf(study)).toMatchObject({ sighted: 0, judges: [{ sample: { accuracy: { value: 1 } } }] });
  });

  it('are named in the methods where someone was left out after a look', async () => {
    const study = await judgedStudy({ old: GOOD }, { sample: { size: 20 } });
    const [ana, ben] = listAnnotators(study.db, 'attempt');
    changeAnnotator(study.db, ana, { excluded: true });
    look(study);
    const methods = () => studyReport(study.db, study.task).method.paragraph;
    expect(methods()).not.toContain('after a look');
    changeAnnotator(study.db, ben, { excluded: true });
    expect(methods()).toContain("left out 1 annotator after a look at the judge's errors");
  });
});

describe('a judge that comes after a look', () => {
  it('can fail on the items that were read, and holds only on fresh ones', async () => {
    const study = await oneRater({ old: BAD });
    const { db, task } = study;
    look(study);
    await addJudge(study, 'by heart', perfect(study));
    await addJudge(study, 'contrary', (item) => opposite(perfect(study)(item)));
    expect(figuresOf(study, { judge: 'contrary' }).standing.outcome).toBe('fails');
    const figures = figuresOf(study, { judge: 'by heart' });
    expect([figures.standing.outcome, kinds(figures.standing), figures.judges[0].tuned]).toEqual([
      'undecided',
      ['tuned'],
      true,
    ]);
    expect(studyComparison(db, task, ['old', 'by heart']).result).toMatchObject({
      safeToSwitch: false,
      obstacles: [{ kind: 'tuned' }],
    });
    expect(reportStep(figures).action).toMatchObject({ kind: 'draw', add: 96, aim: 'kappa' });

    drawSample(db, task, { add: 96, aim: 'kappa' });
    const step = () => reportStep(figuresOf(study, { judge: 'by heart' })).text;
    expect(step()).toMatch(/^Finish labeling first, as 96/);
    labelSample(study, study.truth, FAULTLESS);
    expect(step()).toMatch(/^Run by heart on the 96/);
    await addJudge(study, 'by heart', perfect(study));
    expect(figuresOf(study, { judge: 'by heart' }).standing).toMatchObject({
      outcome: 'holds',
      figure: { n: 96 },
    });
    expect(figuresOf(study).standing.figure.n).toBe(192);
    expect(studyComparison(db, task, ['old', 'by heart']).result).toMatchObject({
      conclusion: 'better',
      population: { n: 96 },
    });
  });

  it('is found out on the held-out half, while an earlier judge keeps every item', async () => {
    const study = await oneRater({ old: GOOD }, { size: 192 });
    drawSample(study.db, study.task, { holdout: 0.5 });
    await addJudge(study, 'by heart', (item) =>
      item.heldOut ? [A, N][item.position % 2] : perfect(study)(item),
    );
    const held = listItems(study.db, 'attempt').filter(({ heldOut }) => heldOut).length;
    expect(Math.abs(held - 96)).toBeLessThanOrEqual(2);
    expect(figuresOf(study, { judge: 'by heart' }).standing).toMatchObject({
      outcome: 'fails',
      figure: { n: held },
      basis: { coveredShare: 1 },
    });
    expect(figuresOf(study).standing).toMatchObject({ outcome: 'holds', figure: { n: 192 } });
    const onTuning = figuresOf(study, { judge: 'by heart', tuning: true }).standing;
    expect(onTuning).toMatchObject({ outcome: 'undecided', figure: { value: 1, n: 192 - held } });
  });

  it("keeps every item on the owner's word, which the methods give", async () => {
    const study = await oneRater({ old: BAD });
    look(study);
    expect((await addJudge(study, 'bought', perfect(study))).tuned).toBe(true);
    expect(await addJudge(study, 'bought', perfect(study), { untuned: true })).toMatchObject({
      tuned: false,
      added: 0,
    });
    const report = studyReport(study.db, study.task, [], 'bought');
    expect(report.standing).toMatchObject({ outcome: 'holds', figure: { n: 96 } });
    expect(report.method.paragraph).toContain('the owner states that it was not tuned');
  });

  it.each([[{}], [{ aim: 'kappa' }]])('is covered by fresh items from a draw with %j', async (options) => {
    const study = await oneRater({ old: BAD });
    look(study);
    await addJudge(study, 'new', perfect(study));
    expect(drawSample(study.db, study.task, { add: 40, ...options }).items).toHaveLength(136);
    labelSample(study, study.truth, FAULTLESS);
    await addJudge(study, 'new', perfect(study));
    expect(figuresOf(study, { judge: 'new' }).standing).toMatchObject({
      obstacles: [],
      figure: { n: 40 },
      basis: { coveredShare: 1 },
    });
  });
});

it('gives a held-out item its chance in the whole sample, times the share that is held out', () => {
  // Two strata of one group, of 10 and 40, with 2 drawn from each. One of the four is held out.
  const slice = (stratum, size, takenBy) => ({ size, group: A, strata: [stratum], takenBy });
  const [small, large] = [slice(0, 2, 0), slice(1, 2, 0)];
  const slices = [small, large, slice(0, 8, null), slice(1, 38, null)];
  const chance = chanceFinder([{ kind: 'balanced' }], slices, [small], [small, large, large]);
  expect([chance(small), chance(large)]).toEqual([2 / 10 / 4, 2 / 40 / 4]);
});

it('asks more of the best of many judges, and nothing more of the sampling one', async () => {
  const study = await oneRater({ old: () => 0.1 });
  const { db, task } = study;
  const verdicts = new Map(readLedger(db, task).map(({ id, verdicts: [{ label }] }) => [id, label]));
  const checked = (judge, minimum) =>
    checkStudy(db, task, { judge, min: [{ figure: 'kappa', minimum }] }).result;
  await addJudge(study, 'twin 1', ({ id }) => verdicts.get(id));
  const justEnough = (judge) => checked(judge, 0).checks[0].low - 0.005;
  expect(checked('twin 1', justEnough('twin 1')).outcome).toBe('holds');

  for (let twin = 2; twin < 10; twin++) await addJudge(study, `twin ${twin}`, ({ id }) => verdicts.get(id));
  expect(checked('twin 1', justEnough('twin 1'))).toMatchObject({
    outcome: 'undecided',
    obstacles: [{ kind: 'tries', judges: 10 }],
  });
  expect(checked('twin 1', 0.3).outcome).toBe('holds');
  expect(checked('old', justEnough('old')).outcome).toBe('holds');
  expect(figuresOf(study).judgesTried).toBe(10);
});

describe('holding out', () => {
  it('takes half of labels that came with the logs', async () => {
    const study = newStudy();
    const rows = Array.from({ length: 40 }, (_, index) => [
      `Question ${index}`,
      `Reply ${index}`,
      [A, N][index % 2],
      [A, N][index % 2],
    ]);
    await importPaths(study, [table('prompt,response,judge,human', rows)]);
    const { items } = drawSample(study.db, study.task, { holdout: 0.5 });
    const held = items.filter(({ heldOut }) => heldOut);
    expect([A, N].map((label) => held.filter(({ judgeLabel }) => judgeLabel === label).length)).toEqual([
      10, 10,
    ]);
    expect(drawSample(study.db, study.task, { holdout: 0.5 }).items).toEqual(items);
    expect(await jobs.items(study.db, study.task, {})).toHaveLength(20);
  });

  it('takes no item that was looked at, and works after mining', async () => {
    const study = await oneRater({ old: BAD, other: GOOD });
    const { db, task } = study;
    mineDisagreements(db, task, [], 10);
    look(study);
    expect(() => drawSample(db, task, { holdout: 0.5 })).toThrow('sample --add 96 --holdout 0.5');
    const { items } = drawSample(db, task, { add: 96, holdout: 0.5 });
    expect(items.slice(0, 96).filter(({ heldOut }) => heldOut)).toEqual([]);
    expect(items.filter(({ heldOut }) => heldOut).length).toBeGreaterThan(90);
  });
});

describe('relabelling', () => {
  it('brings items back blind, in a new order, and keeps each reference until it is replaced', async () => {
    const study = await sampledStudy(many('c', 24, 'A'), { size: 24, raters: 2 });
    const { db, task } = study;
    const [ana, ben] = ['ana', 'ben'].map((name) => annotator(study, name));
    expect(() => relabel(db, task)).toThrow('Nobody has labelled');
    const first = ana.labelAll(() => N).map(({ id }) => id);
    ben.labelAll(() => N);
    ana.label(first[0], N, { requestId: 'old' });
    look(study);
    rule(db, task, first[0], { label: A, reason: 'Sighted.' });
    const references = () => new Set(studyFindings(db, task).run.items.map(({ reference }) => reference));

    expect([relabel(db, task), relabel(db, task)]).toEqual(Array(2).fill({ items: 24, labels: 48 }));
    expect([ownAnswers(ana.seat()), ana.next().progress.done, ana.next().progress.total]).toEqual([
      [],
      0,
      24,
    ]);
    expect(ana.label(first[0], N, { requestId: 'old' }).progress.done).toBe(0);
    const second = ana.labelAll(() => A).map(({ id }) => id);
    expect(second).not.toEqual(first);
    expect(second.toSorted()).toEqual(first.toSorted());
    expect(references()).toEqual(new Set([N]));

    ben.labelAll(() => A);
    expect(references()).toEqual(new Set([A]));
    const report = studyReport(db, task);
    expect([report.sighted, report.adjudicated]).toEqual([0, 0]);
    expect(report.method.paragraph).toContain("24 items relabelled after a look at the judge's errors");
    expect(db.prepare('SELECT count(*) FROM labels').pluck().get()).toBe(97);
  });

  it('can ask the held-out half alone', async () => {
    const study = await sampledStudy(many('c', 20, 'A'), { size: 20, raters: 1, holdout: 0.5 });
    const ana = annotator(study, 'ana');
    ana.labelAll();
    relabel(study.db, study.task, { heldOut: true });
    const held = study.sample.items.filter(({ heldOut }) => heldOut).map(({ id }) => id);
    expect(
      ana
        .labelAll()
        .map(({ id }) => id)
        .sort(),
    ).toEqual(held.sort());
    expect(held).toHaveLength(10);
  });
});

it("hides a model's name from people in a target and a tool call, but not from the owner", async () => {
  const messages = [
    { role: 'user', content: 'Who are you?' },
    { role: 'assistant', content: 'I am model-1.', toolCalls: [{ name: 'sign', arguments: 'model-1' }] },
  ];
  const study = await sampledStudy([conversation('a', 'A', { messages, target: 'model-1' })], { raters: 1 });
  const [{ id, unit }] = listItems(study.db, study.task.name);
  give(study, id, 'ada', A);
  const named = (text) => JSON.stringify(text).match(/model-1/g)?.length ?? 0;
  expect(named(blindText(study.db, study.task, unit))).toBe(0);
  expect(named(reviewItems(study.db, study.task, {})[0].text)).toBe(3);
});
