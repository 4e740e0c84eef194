import { beforeAll, describe, expect, it } from 'vitest';
import { checkStudy } from '../../server/actions/study-check.js';
import { recordLook } from '../../server/study/tuning.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { run } from '../support/cli.js';
import {
  addLateJudge,
  GOOD,
  GUESSES_ON_CEDAR,
  judgedRun,
  judgedStudy,
  labelSample,
} from '../support/judged-study.js';
import { importRecords, many, sampledStudy } from '../support/study.js';

const kappa = (minimum) => [{ figure: 'kappa', minimum }];
const check = ({ db, task }, options) => checkStudy(db, task, options).result;
const outcomes = ({ checks }) => checks.map(({ part, outcome }) => `${part} ${outcome}`);

describe('a judge that guesses on one model, and a good one', () => {
  let study;
  beforeAll(async () => {
    study = await judgedStudy({ gpt: GUESSES_ON_CEDAR, big: GOOD }, { sample: { size: 144 } });
  });
  const command = (...args) => run(['check', '--study', study.path, ...args]);

  it('exits with 0 where it holds and 3 where it fails', async () => {
    const holds = await command('--min', 'kappa=0.5', '--min', 'recall=0.6', '--judge', 'big');
    expect(holds).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Holds: big/) });
    const fails = await command('--min', 'kappa=0.5', '--each', 'model', '--json');
    expect(fails.code).toBe(3);
    expect(outcomes(JSON.parse(fails.stdout))).toEqual([
      'model=alder holds',
      'model=birch holds',
      'model=cedar fails',
    ]);
  });

  it('checks a part of the run', () => {
    const result = check(study, { min: kappa(0.5), where: { Model: ['alder', 'birch'] } });
    expect(outcomes(result)).toEqual(['model=alder,birch holds']);
  });

  it('refuses a figure for which lower is better, or that the task lacks', () => {
    const attempt = (figure) => () => check(study, { min: [{ figure, minimum: 0.1 }] });
    expect(attempt('meanAbsoluteError')).toThrow(/nearer to 0 is better/);
    expect(attempt('spearman')).toThrow(/Choose among kappa, accuracy/);
  });

  it('exits with 4 where it is undecided, and gives a command that narrows it enough', async () => {
    const [{ value, low }] = check(study, { min: kappa(0) }).checks;
    const minimum = (low + 0.01).toFixed(2);
    const { code, stdout } = await command('--min', `kappa=${minimum}`, '--json');
    const { next, advice } = JSON.parse(stdout);
    expect([code, advice]).toEqual([4, expect.stringMatching(/^About [\d,]+ more labels/)]);
    const words = next.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
    expect((await run(words.slice(1))).code).toBe(0);
    expect(check(study, { min: kappa(Number(minimum)) }).advice).toMatch(/finish labeling first/i);
    labelSample(study, study.truth);
    // The estimate moves too, so all that can be promised is an interval that would have cleared the minimum.
    const [after] = check(study, { min: kappa(Number(minimum)) }).checks;
    expect(after.value - after.low).toBeLessThan(value - Number(minimum));
  });

  it("doesn't pass a model that joined after the draw", async () => {
    const { records } = judgedRun({ gpt: GOOD, big: GOOD }, { conversations: 100 });
    await importRecords(
      study,
      records.map((record) => ({ ...record, id: `new ${record.id}`, model: 'zelkova' })),
    );
    const each = check(study, { min: kappa(0.3), judge: 'big', each: 'model' });
    expect(each.checks.at(-1)).toMatchObject({ part: 'model=zelkova', value: null, outcome: 'undecided' });
    expect(each.next).toMatch(/sample --add 96 --where model=zelkova --study/);
    expect(check(study, { min: kappa(0.3), judge: 'big' }).outcome).toBe('undecided');
  });
});

it('says to label the held-out items where none is labelled yet', async () => {
  const study = await judgedStudy({ gpt: GOOD }, { sample: { size: 100 }, conversations: 300 });
  recordLook(study.db, study.task, 'items');
  drawSample(study.db, study.task, { add: 100, holdout: 0.5 });
  await addLateJudge(study, 'late');
  expect(check(study, { min: kappa(0.6) }).outcome).toBe('holds');
  expect(check(study, { min: kappa(0.6), judge: 'late' })).toMatchObject({
    outcome: 'undecided',
    advice: expect.stringMatching(/^Finish labeling first/),
  });
});

it('aims a draw at kappa only for the judge that the sample is drawn by', async () => {
  const study = await judgedStudy({ gpt: GOOD, big: GOOD }, { sample: { size: 48 }, conversations: 300 });
  const nextFor = (judge) => {
    const [{ value }] = check(study, { min: kappa(0), judge }).checks;
    return check(study, { min: kappa(value - 0.01), judge }).next;
  };
  expect(nextFor('gpt')).toMatch(/--add \d+ --aim kappa --study/);
  expect(nextFor('big')).toMatch(/--add \d+ --study/);
});

it('never lets a null figure hold', async () => {
  const study = await sampledStudy([...many('a', 6, 'A'), ...many('n', 6, 'N')]);
  expect(check(study, { min: kappa(-1) })).toMatchObject({
    outcome: 'undecided',
    checks: [{ value: null, reason: 'no item is labelled yet' }],
    next: expect.stringMatching(/^judgecheck serve --study /),
  });
});
