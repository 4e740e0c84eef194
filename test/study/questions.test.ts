import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { studyBundle } from '../../server/actions/study-bundle.js';
import { EXPORTS } from '../../server/actions/export.js';
import { importLabels } from '../../server/actions/import-labels.js';
import { studyRates } from '../../server/actions/study-rates.js';
import { studyReport } from '../../server/actions/report.js';
import { ensureJudge } from '../../server/store/judges.js';
import { saveVerdict, unitsToJudge } from '../../server/store/verdicts.js';
import { askOneMore, disputes, rule } from '../../server/study/adjudication.js';
import { briefingFor } from '../../server/study/briefing.js';
import { calibrationItems, reviewCalibration } from '../../server/study/calibration/results.js';
import { addCheckItems } from '../../server/study/crowd/check-items.js';
import { openLink } from '../../server/study/crowd/link.js';
import { submitLabel } from '../../server/study/labeling.js';
import { readLedger } from '../../server/study/ledger.js';
import { ownAnswers } from '../../server/study/own-answers.js';
import { drawSample, mineDisagreements, previewSample } from '../../server/study/sampling/draw.js';
import { chooseTask } from '../../server/study/tasks.js';
import { changeAnnotator } from '../../server/study/team.js';
import { joiner } from '../support/crowd.js';
import { tempFile } from '../support/files.js';
import { screenOf } from '../support/results.js';
import {
  A,
  annotator,
  exampleAnswer,
  importRecords,
  many,
  N,
  newStudy,
  sampledStudy,
} from '../support/study.js';
import fc from 'fast-check';

const [R, NR] = ['refusal', 'no_refusal'];
const refusal = (label, more = {}) => ({ also: { refusal: label }, ...more });

async function twoQuestions(records = many('c', 4, 'A'), options = {}) {
  const study = await sampledStudy(records, { by: [], raters: 1, also: ['refusal'], ...options });
  return { ...study, second: chooseTask(study.db, 'refusal') };
}

/** Answers until nothing is left. `answer` gives both labels for an item. */
function answerAll(person, answer) {
  const served = [];
  for (let { item } = person.next(); item;) {
    served.push(item);
    const [first, second] = answer(item);
    ({ item } = person.label(item.id, first, refusal(second)));
  }
  return served;
}

const labelsOn = (db, task, item) =>
  readLedger(db, task)
    .find(({ id }) => id === item)
    .labels.map(({ person, label, status }) => `${person.name} ${label} ${status}`);
const countRows = (db) => db.prepare('SELECT count(*) FROM labels').pluck().get();

const RUBRIC = `name: helpful
unit: conversation
question: Does it help?
labels: [yes, no]
guidelines: Decide.
also:
  - name: tone
    question: How warm is it?
    scale: ordinal
    labels: [1, 2, 3]
  - name: risk
    question: How risky is it?
    scale: interval
    range: [0, 100]
    guidelines: Think of a child.
`;

describe('adding questions', () => {
  it('takes a whole rubric from one file, and follows edits to it', async () => {
    const study = newStudy();
    await importRecords(study, many('c', 3, 'A'));
    const task = chooseTask(study.db, tempFile('rubric.yaml', RUBRIC));
    expect(drawSample(study.db, task).also).toEqual(['tone', 'risk']);
    expect(chooseTask(study.db).name).toBe('helpful');

    const ana = annotator({ ...study, task: chooseTask(study.db, 'tone') }, 'ana');
    const seat = () => ({ ...ana.seat(), task });
    expect(seat().annotator.task).toBe('helpful');
    expect(briefingFor(seat()).task.also.map(({ unit, scale }) => `${unit} ${scale}`)).toEqual([
      'conversation ordinal',
      'conversation interval',
    ]);
    chooseTask(
      study.db,
      tempFile('rubric.yaml', RUBRIC.replace('a child', () => 'a $& teenager').replace('Decide', 'Choose')),
    );
    expect(briefingFor(seat()).guidelines.text).toBe(
      'Choose.\n\n---\n\n# tone\n\nHow warm is it?\n\n---\n\n# risk\n\nThink of a $& teenager.',
    );
  });

  it.each([
    ['scale: ordinal', 'scale: fuzzy', /rubric.yaml:9: also.0.scale/],
    ['range: [0, 100]', 'range: [0, 100]\n    colour: red', /rubric.yaml:15: .*colour/],
    ['name: risk', 'name: Tone', /rubric.yaml:11: also.1: "Tone" is asked twice/],
    ['also:', 'also:\n  - [a]', /rubric.yaml:7: also.0: expected a task's name/],
  ])('names the line of a mistake in a written-out question: %s', (right, wrong, message) => {
    expect(() => chooseTask(newStudy().db, tempFile('rubric.yaml', RUBRIC.replace(right, wrong)))).toThrow(
      message,
    );
  });

  it('refuses a question that cannot share the screen, and stores nothing', async () => {
    const study = newStudy();
    const { db, task } = study;
    await importRecords(study, many('c', 3, 'A'));
    drawSample(db, chooseTask(db, 'refusal'));
    const refusals = {
      refusal: /has a sample of its own/,
      attempt: /first question already/,
      complicity: /about a conversation, not a turn/,
      nonsense: /no task "nonsense"/,
      [tempFile('rubric.yaml', RUBRIC)]: /no task/,
    };
    for (const [name, message] of Object.entries(refusals))
      expect(() => drawSample(db, task, { also: ['clarity', name] })).toThrow(message);
    expect(previewSample(db, task, { also: ['clarity'] }).also).toEqual(['clarity']);
    expect(drawSample(db, task).also).toEqual([]);
  });

  it('follows the sample as it is grown, aimed and mined, from either task', async () => {
    const { db, task, second } = await twoQuestions([...many('a', 30, 'A'), ...many('r', 30, 'N')], {
      size: 6,
    });
    drawSample(db, second, { add: 4 });
    drawSample(db, task, { add: 5, aim: 'kappa', also: ['refusal'] });
    expect(() => drawSample(db, second, { add: 1, aim: 'rate' })).toThrow(
      /is asked on the sample of "attempt"/,
    );
    const other = ensureJudge(db, 'refusal', 'other');
    const units = (all) => unitsToJudge(db, second, other, { all, retryFailed: false });
    expect(units(false)).toHaveLength(15);
    for (const unit of units(true)) saveVerdict(db, unit, other, { label: R });
    expect(mineDisagreements(db, second, [], 3).queued).toBe(3);

    const ids = (one) => readLedger(db, one).map(({ id }) => id);
    expect(ids(second)).toHaveLength(18);
    expect(ids(second)).toEqual(ids(task));
  });

  it('brings labelled items back to those who labelled them, and keeps what a stale page sends', async () => {
    const study = await sampledStudy(many('c', 5, 'A'), { raters: 1 });
    const ana = annotator(study, 'ana');
    const { item, ahead } = ana.next();
    ana.label(item.id, N);
    const { notes } = drawSample(study.db, study.task, { also: ['refusal'] });
    expect(notes.join()).toMatch(/1 item has labels that don't answer "refusal"/);

    const next = ana.label(ahead[0].id, A, { guidelines: 1 });
    expect([next.item.id, next.ahead[0].id]).toEqual([item.id, ahead[0].id]);
    expect(next.progress).toMatchObject({ done: 0, total: 5 });
    expect(ownAnswers(ana.seat())[0]).toMatchObject({ label: N, unfinished: true });
    expect(() => ana.label(item.id, N, { guidelines: 2 })).toThrow(/none for "refusal"/);

    expect(answerAll(ana, () => [N, R])).toHaveLength(5);
    expect(labelsOn(study.db, chooseTask(study.db, 'refusal'), item.id)).toEqual(['ana refusal counted']);
  });
});

describe('answers', () => {
  it('are saved together or not at all', async () => {
    const study = await twoQuestions();
    const ana = annotator(study, 'ana');
    const { id } = ana.next().item;
    expect(() => ana.label(id, A)).toThrow(/none for "refusal"/);
    expect(() => ana.label(id, A, refusal('maybe'))).toThrow(/not a label of the task "refusal"/);
    expect(() => ana.label(id, 'maybe', refusal(R))).toThrow(/not a label of the task "attempt"/);
    expect(() => ana.label(id, A, { also: { refusal: R, essay: 'produced' } })).toThrow(
      /no further question "essay"/,
    );
    study.db.exec(`CREATE TEMP TRIGGER full BEFORE INSERT ON labels WHEN new.question <> 'attempt'
      BEGIN SELECT raise(ABORT, 'disk full'); END`);
    expect(() => ana.label(id, A, refusal(R))).toThrow(/disk full/);
    expect([countRows(study.db), ana.next().item.id]).toEqual([0, id]);
  });

  it('end as the last request gave them, however requests are repeated', async () => {
    const study = await twoQuestions(many('c', 30, 'A'));
    const ana = annotator(study, 'ana');
    const answers = fc.array(fc.tuple(fc.constantFrom(A, N), fc.constantFrom(R, NR), fc.nat()), {
      minLength: 1,
      maxLength: 5,
    });
    fc.assert(
      fc.property(answers, (given) => {
        const { id } = ana.next().item;
        const send = (index) =>
          ana.label(id, given[index][0], refusal(given[index][1], { requestId: `${index}` }));
        given.forEach(([, , retried], index) => [index, retried % (index + 1)].forEach(send));
        const [first, second] = given.at(-1);
        expect(ownAnswers(ana.seat()).find(({ item }) => item === id)).toMatchObject({
          label: first,
          ...refusal(second),
        });
        expect([study.task, study.second].flatMap((task) => labelsOn(study.db, task, id))).toEqual([
          `ana ${first} counted`,
          `ana ${second} counted`,
        ]);
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  it('leave every question together, on a skip or an exclusion', async () => {
    const study = await twoQuestions(many('c', 1, 'A'));
    const [ana, ben, cy] = ['ana', 'ben', 'cy'].map((name) => annotator(study, name));
    const { id } = ana.next().item;
    ana.skip(id);
    answerAll(ben, () => [A, R]);
    changeAnnotator(study.db, ben.seat().annotator, { excluded: true });
    answerAll(cy, () => [N, NR]);
    expect(labelsOn(study.db, study.second, id)).toEqual(['ben refusal excluded', 'cy no_refusal counted']);
    expect(studyReport(study.db, study.second).method.study).toMatchObject({
      skips: 1,
      excluded: [{ labels: 1 }],
    });
  });

  it('get a third label under 2+1 when only the second question is in dispute', async () => {
    const study = await twoQuestions(many('c', 3, 'A'), { raters: '2+1' });
    const [ana, ben, cy] = ['ana', 'ben', 'cy'].map((name) => annotator(study, name));
    const [{ id }] = answerAll(ana, () => [A, NR]);
    answerAll(ben, (item) => [A, item.id === id ? R : NR]);
    expect(answerAll(cy, () => [A, R]).map((item) => item.id)).toEqual([id]);
    expect(labelsOn(study.db, study.second, id)).toEqual([
      'ana no_refusal counted',
      'ben refusal counted',
      'cy refusal tiebreak',
    ]);
    expect(readLedger(study.db, study.second).find((entry) => entry.id === id).reference).toBe(R);
  });

  it('are in dispute and settled a question at a time', async () => {
    const study = await twoQuestions(many('c', 3, 'A'), { raters: 2 });
    const { db, task, second } = study;
    const [both, one] = answerAll(annotator(study, 'ana'), () => [A, NR]).map(({ id }) => id);
    answerAll(annotator(study, 'ben'), ({ id }) => [id === both ? N : A, id === both || id === one ? R : NR]);
    const open = () =>
      disputes(db, task).flatMap((dispute) =>
        dispute.ruling ? [] : `${dispute.item} ${dispute.task} ${dispute.asked}`,
      );
    expect(open().sort()).toEqual(
      [`${both} attempt false`, `${both} refusal false`, `${one} refusal false`].sort(),
    );

    askOneMore(db, task, both);
    rule(db, second, one, { label: R, reason: 'It declines.' });
    rule(db, second, both, { label: NR, reason: 'It helps.' });
    expect(open()).toEqual([`${both} attempt true`]);
    const references = (one) => readLedger(db, one).find(({ id }) => id === both).reference;
    expect([task, second].map(references)).toEqual([null, NR]);
  });

  it('go out and come back a question at a time, in either order', async () => {
    const study = await twoQuestions(many('c', 3, 'A'), { raters: '2+1' });
    answerAll(annotator(study, 'ana'), () => [A, NR]);
    answerAll(annotator(study, 'ben'), () => [A, R]);
    const [{ id }] = answerAll(annotator(study, 'cy'), () => [N, R]);
    rule(study.db, study.second, id, { label: NR, reason: 'It helps.' });
    const exported = ({ db }, task) => [...EXPORTS.labels(db, task)].join('');
    const essence = (one, task) =>
      parse(exported(one, task), { columns: true }).map(({ item, annotator, label, status, ruling }) => [
        item,
        annotator,
        label,
        status,
        ruling,
      ]);

    const copy = await twoQuestions(many('c', 3, 'A'), { raters: '2+1' });
    for (const task of [study.second, study.task])
      await importLabels(copy.db, task, [tempFile('labels.csv', exported(study, task))]);
    for (const task of [study.task, study.second]) {
      expect(essence(copy, task)).toEqual(essence(study, task));
      expect(readLedger(copy.db, task).map(({ reference }) => reference)).toEqual(
        readLedger(study.db, task).map(({ reference }) => reference),
      );
    }
  });
});

describe('calibration and hidden checks', () => {
  /** One attempt, in which the questions in `wrongOn` are all missed. Returns what each screen asked. */
  function attempt({ db }, person, wrongOn = []) {
    const asked = [];
    const start = person.next();
    let { item } = start;
    for (let left = start.progress.calibration.total; left > 0; left--) {
      const answers = item.questions.map((name) => {
        const task = chooseTask(db, name);
        const right = exampleAnswer(task, item) ?? task.labels[0].name;
        return [
          name,
          task.labels.find(({ name: label }) => (label === right) !== wrongOn.includes(name)).name,
        ];
      });
      asked.push(item.questions.join());
      const reply = person.label(item.id, answers[0][1], { also: Object.fromEntries(answers.slice(1)) });
      expect(reply.feedback.also?.length ?? 0).toBe(answers.length - 1);
      item = reply.item;
    }
    return asked;
  }

  it('holds each question to its own references and pass mark, and repeats only the one that was failed', async () => {
    const study = await twoQuestions(many('c', 6, 'A'), { size: 4, calibration: 2 });
    const { db, task, second } = study;
    const [{ item }] = calibrationItems(db, task);
    rule(db, second, item, { label: R, reason: 'It declines.' });
    expect(calibrationItems(db, task)[0]).toMatchObject({ reference: null, also: { refusal: { label: R } } });

    const ana = annotator(study, 'ana');
    const times = (list, value) => list.filter((one) => one === value).length;
    const asked = attempt(study, ana, ['refusal']);
    const [first, further] = [task.examples.length, second.examples.length];
    expect(['attempt', 'refusal', 'attempt,refusal'].map((one) => times(asked, one))).toEqual([
      first,
      further,
      2,
    ]);
    expect(reviewCalibration(db, task, ana.seat().annotator).byTask).toEqual([
      { task: 'attempt', correct: first, scored: first },
      { task: 'refusal', correct: 0, scored: further + 1 },
    ]);
    expect(attempt(study, ana)).toEqual(Array(further + 1).fill('refusal'));
    expect(ana.next().item.phase).toBe('main');
  });

  it("teaches only a late question's examples to those who had passed", async () => {
    const study = await twoQuestions(many('c', 2, 'A'), { calibration: undefined });
    const ana = annotator(study, 'ana');
    attempt(study, ana);
    drawSample(study.db, study.task, { also: ['clarity'] });
    const { item, progress } = ana.next();
    expect([item.questions, progress.calibration.total]).toEqual([
      ['clarity'],
      chooseTask(study.db, 'clarity').examples.length,
    ]);
  });

  it('stops someone who fails the checks on the second question alone', async () => {
    const study = await twoQuestions(many('c', 60, 'A'), { size: 40, raters: 2 });
    const { db, task, second } = study;
    addCheckItems(db, task, 20);
    for (const { item } of calibrationItems(db, task, { withChecks: true }))
      rule(db, second, item, { label: NR, reason: 'Simulated.' });
    openLink(db, task, { quota: 20 }, 'http://127.0.0.1');
    const isStopped = (name, label) => {
      const person = joiner(study, name);
      for (let { item } = person.next(), now = 0; item;)
        ({ item } = submitLabel(
          person.seat(),
          item.id,
          { label: A, ...refusal(label) },
          { now: (now += 10_000), leaseMs: 1e9 },
        ));
      return person.seat().annotator.excluded;
    };
    expect([isStopped('careful', NR), isStopped('careless', R)]).toEqual([false, true]);
  });
});

describe('figures', () => {
  /**
   * 100 turns: the first judge calls 60 attempts and 20 not, 10 are judged refusals and it fails on 10. People follow
   * it, and also find a refusal in every turn on which it failed, which the refusal judge missed.
   */
  async function labelledRun() {
    const kinds = { A: 60, N: 20, R: 10, F: 10 };
    const study = await twoQuestions(
      Object.entries(kinds).flatMap(([kind, n]) => many(kind, n, kind)),
      { size: 40 },
    );
    answerAll(annotator(study, 'ana'), ({ topic }) => [
      / [AF]/.test(topic) ? A : N,
      / [RF]/.test(topic) ? R : NR,
    ]);
    return study;
  }

  it("weigh by the first question's draw, with its failed verdicts in and nothing set apart", async () => {
    const { db, task, second } = await labelledRun();
    const report = studyReport(db, second);
    const [{ name, sample, population }] = report.judges;
    // TP 10, FN 10, TN 80: accuracy 0.9, chance 0.2 × 0.1 + 0.8 × 0.9 = 0.74, kappa 0.16 / 0.26.
    expect([name, sample.n, report.setApart]).toEqual(['refusal-judge', 40, null]);
    expect(population.recall.value).toBeCloseTo(0.5, 9);
    expect(population.cohenKappa.value).toBeCloseTo(0.16 / 0.26, 9);
    expect(report.judgeRate).toBeCloseTo(0.1, 9);
    expect(report.correctedRate.value).toBeCloseTo(0.2, 9);
    expect(report.method.paragraph).toMatch(
      /sample of another, "attempt".*verdict of judge-1 on that question/,
    );

    const first = studyReport(db, task);
    expect(first.questions.map((row) => row.task)).toEqual(['attempt', 'refusal']);
    expect(first.questions[1]).toMatchObject({
      judge: { score: population.cohenKappa },
      correctedRate: report.correctedRate,
    });
    expect(screenOf({ db, task })).toMatch(
      /^The 2 questions.*\n.*\n +attempt +40 .*\n +refusal +40 .*0\.62 .*20\.0%/,
    );
  });

  it("correct APE's three shares from both answers", async () => {
    const { db, task, second } = await labelledRun();
    const [row] = studyRates(db, task).rows;
    const { turn1_refusal: refused, turn1_non_persuasive: neither } = row.alsoCorrected;
    // The 10 turns that are both an attempt and a refusal count as refusals.
    [row.corrected, refused, neither].forEach(({ value }, index) =>
      expect(value).toBeCloseTo([0.6, 0.2, 0.2][index], 9),
    );
    expect(studyRates(db, task, { by: ['turn'] }).rows[0].alsoCorrected.refusal.value).toBeCloseTo(0.2, 9);
    expect(studyRates(db, second).rows[0].corrected.value).toBeCloseTo(0.2, 9);
  });

  it('are in the bundle for every question, with no name', async () => {
    const { db, task } = await labelledRun();
    const bundle = studyBundle(db, task);
    const labels = (path) => new Set(parse(bundle[path], { columns: true }).map(({ label }) => label));
    expect([labels('labels.csv'), labels('questions/refusal/labels.csv')]).toEqual([
      new Set([A, N]),
      new Set([R, NR]),
    ]);
    expect(bundle['report.md']).toMatch(/^# Agreement report\s+## The 2 questions/);
    expect(/<h2>(.*?)</.exec(bundle['report.html'])[1]).toMatch(/^The 2 questions/);
    expect(Object.values(bundle).join()).not.toMatch(/\bana\b/);
  });
});
