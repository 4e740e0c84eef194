import { describe, expect, it } from 'vitest';
import { studyReport } from '../../server/actions/report.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { run } from '../support/cli.js';
import { BAD, GOOD, GUESSES_ON_CEDAR, judgedStudy } from '../support/judged-study.js';
import { labelTable } from '../support/label-table.js';
import { A } from '../support/study.js';
import { screenOf, screenOfTable } from '../support/results.js';

const reportOn = ({ db, task }, judge = undefined) => studyReport(db, task, [], judge);
const lines = ({ stdout, stderr }) => (stdout + stderr).trimEnd().split('\n');

describe('the first screen', () => {
  it('says that a good judge is good, which models differ, and to write it up', async () => {
    const { answer, weakParts, modelGaps } = reportOn(await judgedStudy({ gpt: GOOD }));
    expect(weakParts).toEqual([]);
    expect(answer.opening[0]).toMatch(/^gpt agrees well with the majority of three people/);
    expect(modelGaps[0]).toMatchObject({ higher: 'birch', lower: 'alder', isClear: true });
    expect(answer.next.command).toMatch(/^judgecheck report --out paper --study /);
  });

  it('says that a bad judge is bad, and to read its errors', async () => {
    const { answer } = reportOn(await judgedStudy({ gpt: BAD }));
    expect(answer.opening[0]).toMatch(/^gpt agrees too little/);
    expect(answer.next.command).toMatch(/^judgecheck errors --judge gpt /);
  });

  it('begins with a model on which the judge guesses, in at most 40 lines', async () => {
    const study = await judgedStudy({ gpt: GUESSES_ON_CEDAR });
    const printed = await run(['report', '--study', study.path]);
    expect(printed.stdout).toMatch(/^gpt is clearly worse on model cedar/);
    expect(lines(printed).length).toBeLessThanOrEqual(40);
    expect(printed.stderr).toContain(`--study "${study.path}"`);
    expect((await run(['report', '--full', '--study', study.path])).stdout).toContain('gpt by category');
  });

  it('blames the question where people disagree with each other', async () => {
    const { answer } = reportOn(await judgedStudy({ gpt: GOOD }, { peopleError: 0.3 }));
    expect(answer.next.text).toMatch(/sharpen the guidelines/);
  });

  it('asks to finish labeling before it asks for more items', async () => {
    const study = await judgedStudy({ gpt: () => 0.2 }, { sample: { size: 48 } });
    expect(reportOn(study).answer.next.command).toMatch(/^judgecheck sample --add \d+/);
    drawSample(study.db, study.task, { add: 12 });
    expect(reportOn(study).answer.next.text).toMatch(/^Finish labeling first, as 12 drawn items/);
  });

  it('marks a corrected rate that rests on few labels as thin', async () => {
    const text = screenOf(await judgedStudy({ gpt: GOOD }, { sample: { size: 12 } }));
    expect(text).toMatch(/alder .*\(thin\)/);
    expect(text).toContain('Thin: it rests on fewer than 30 labelled items.');
  });

  it.each([
    [{ scale: 'ordinal', labels: ['1', '2', '3', '4', '5'] }, 5],
    [{ scale: 'interval', range: [0, 20] }, 20],
  ])('finds the part on which a judge is backwards, on %j', (spec, top) => {
    const models = Array.from({ length: 60 }, (_, index) => `m${index % 3}`);
    const items = models.map((model, index) => {
      const score = 1 + ((index * 7) % top);
      return {
        ratings: { a: `${score}`, b: `${score}` },
        judge: `${model === 'm2' ? top + 1 - score : score}`,
      };
    });
    const table = labelTable({ ...spec, items });
    table.items.forEach((item, index) => (item.fields.model = models[index]));
    const text = screenOfTable({ ...table, fields: ['model'] });
    expect(text).toMatch(/^judge is clearly worse on model m2,[^]*its\sSpearman\sis\s-1\.00/);
    expect(text).toMatch(/Judge's bias.*\n.*mean absolute error.*\n(.*\n)?.*People's alpha/);
    expect(text.split('\n').length).toBeLessThanOrEqual(34);
  });

  it('leaves warnings out, and says so, before it grows past its lines', () => {
    const table = labelTable({ labels: ['y', 'n'], items: [{ ratings: { a: 'y', b: 'y' }, judge: 'y' }] });
    const warnings = Array.from({ length: 50 }, (_, index) => `Warning ${index}.`);
    const text = screenOfTable({ ...table, warnings });
    expect(text.split('\n').length).toBeLessThanOrEqual(34);
    expect(text).toMatch(/Warning 0\.[^]*Add --full for \d+ more warnings/);
  });
});

describe('a report on the second judge', () => {
  it("gives that judge's rate, under its name", async () => {
    const study = await judgedStudy({ gpt: GOOD, mini: ({ label }) => (label === A ? 0.5 : 0) });
    const saysYes = study.records.filter(({ verdicts }) => verdicts[1].label === A);
    const report = reportOn(study, 'mini');
    expect(report.judgeRate).toBeCloseTo(saysYes.length / study.records.length, 10);
    expect(report.correctedRate).toEqual(reportOn(study).correctedRate);
    expect(screenOf(study, { judge: 'mini' })).toMatch(/Model +By mini/);
    expect(report.method.paragraph).toContain('the verdict of gpt');
  });
});
