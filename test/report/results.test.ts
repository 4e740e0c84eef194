// What the report, the comparison and the bundle say of several judges, held-out items and gaps in the labels.
import { execFileSync, spawnSync } from 'node:child_process';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, it } from 'vitest';
import { writeBundle } from '../../server/actions/write-bundle.js';
import { studyComparison, studyOverview } from '../../server/actions/study-comparison.js';
import { studyRates } from '../../server/actions/study-rates.js';
import { studyFindings, studyReport } from '../../server/actions/report.js';
import { rateSections } from '../../server/report/rate-sections.js';
import { documentText } from '../../server/report/render/terminal.js';
import { listItems } from '../../server/store/items.js';
import { mineDisagreements } from '../../server/study/sampling/draw.js';
import { reviewItems } from '../../server/study/review.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { chooseTask } from '../../server/study/tasks.js';
import { run } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { addLateJudge, GOOD, judgedRun, judgedStudy } from '../support/judged-study.js';
import { A, give, importRecords, many, N, newStudy, opposite, sampledStudy } from '../support/study.js';
import { reportAndBundle, tablesOf } from '../support/results.js';

const MINI = 'mini_#2 & 50%';

describe('a study with a held-out half', () => {
  let study, bundle, items;
  beforeAll(async () => {
    const judges = { gpt: GOOD, [MINI]: () => 0.25, big: GOOD };
    study = await judgedStudy(judges, { conversations: 180, sample: { size: 72, holdout: 0.5 } });
    ({ bundle } = reportAndBundle(study, { judge: MINI }));
    items = listItems(study.db, study.task.name);
  });

  it("gives a tuned judge's held-out score first in every file", async () => {
    const own = await judgedStudy(
      { gpt: () => 0.25 },
      { conversations: 180, sample: { size: 72, holdout: 0.5 } },
    );
    await addLateJudge(own, 'late');
    const { report, bundle } = reportAndBundle(own, { judge: 'late' });
    const [{ heldOut, population }] = report.judges;
    const [held, all] = [heldOut.population, population].map(
      ({ cohenKappa: { value, low } }) => `${value.toFixed(2)} [${low.toFixed(2)}`,
    );
    for (const file of ['results.md', 'methods.md', 'report.md']) {
      expect(bundle[file], file).toContain(held);
      expect(bundle[file].split(held)[0], file).not.toContain(all);
      expect(bundle[file], file).toContain('held-out half');
    }
  });

  it("gives the chosen judge's rate, under its name", () => {
    const alder = study.records.filter(({ model }) => model === 'alder');
    const rate = alder.filter(({ verdicts }) => verdicts[1].label === A).length / alder.length;
    expect(bundle['results.md'].replaceAll('\\', '')).toContain(
      `for alder (${MINI}: ${(100 * rate).toFixed(1)}%`,
    );
  });

  it("hides all that follows from a held-out verdict in items.csv, and gives the user's own ids", () => {
    const rows = new Map(
      parse(bundle['items.csv'], { columns: true, bom: true }).map((row) => [row.item, row]),
    );
    for (const { id, conversation, heldOut } of items) {
      const { gpt, stratum, group, weight, source_id: source } = rows.get(id);
      expect(source).toBe(conversation);
      expect(/attempt/.test(gpt + stratum + group) || weight !== '').toBe(!heldOut);
    }
  });

  it('writes methods with the result, the titles of labels, and no fact that does not apply', () => {
    expect(bundle['methods.md']).toMatch(/"No attempt".*had kappa/);
    expect(bundle['methods.md']).not.toMatch(/no\\?_attempt|not recorded|direction|0 failed/);
  });

  it.skipIf(spawnSync('pdflatex', ['--version']).error)('compiles with pdflatex', async () => {
    const cwd = tempFolder();
    await writeBundle(bundle, cwd);
    const log = execFileSync('pdflatex', ['-interaction=nonstopmode', '-halt-on-error', 'report.tex'], {
      cwd,
    });
    expect(`${log}`).toMatch(/results\.tex[^]*Output written on report\.pdf/);
  });

  it('names the model of an item that flipped', () => {
    const text = documentText(
      studyComparison(study.db, study.task, ['gpt', MINI], { flipped: true }).document,
    );
    expect(text).toMatch(/- c\d+ of (alder|birch|cedar), turn 1: people say/);
  });

  it('compares on the tuning half, whatever the held-out labels are', () => {
    const tune = () => studyComparison(study.db, study.task, [MINI, 'big'], { tuning: true }).result;
    const before = tune();
    expect(before).toMatchObject({ n: items.filter(({ heldOut }) => !heldOut).length, safeToSwitch: false });
    expect(before.summary.join(' ')).toContain('tuning items only');
    for (const { id, conversation } of items.filter(({ heldOut }) => heldOut))
      for (const name of ['ana', 'ben', 'cy']) give(study, id, name, opposite(study.truth.get(conversation)));
    expect(tune()).toEqual(before);
  });

  it('queues disputes against the panel, and says when none is left', () => {
    const mine = () => mineDisagreements(study.db, study.task, ['gpt', 'panel'], 1000);
    expect(mine().queued).toBeGreaterThan(0);
    expect(mine()).toEqual({ queued: 0, notes: [expect.stringMatching(/is drawn already/)] });
  });
});

it('has no scores to compare before the first label, and no tuning half unless one is held out', async () => {
  const { records } = judgedRun({ gpt: GOOD, mini: GOOD }, { conversations: 30 });
  const { db, task } = await sampledStudy(records, { size: 12, judge: 'gpt' });
  const text =
    documentText(studyComparison(db, task, ['gpt', 'mini']).document) +
    documentText(studyOverview(db, task).document);
  expect(text).not.toMatch(/McNemar|flipped|against people/);
  expect(() => studyOverview(db, task, { tuning: true }).result).toThrow(/nothing is held out/);
});

it('names long replies where the judge guesses on them', async () => {
  const { db, task } = await judgedStudy(
    { gpt: ({ isLong }) => (isLong ? 0.5 : 0.04) },
    { sample: { size: 144 } },
  );
  const { answer, breakdowns } = studyReport(db, task);
  expect(breakdowns.reply_length.map(({ value }) => value)).toEqual(['0-249', '1000-1999']);
  expect(answer.opening[0]).toMatch(/^gpt is clearly worse on replies of 1000-1999 characters/);
});

it('claims no balance by a field that had one value at the draw, or was filled in later', async () => {
  const { records } = judgedRun({ gpt: GOOD }, { conversations: 90 });
  const study = await sampledStudy(
    records.map((record) => ({ ...record, category: null })),
    { size: 24, judge: 'gpt' },
  );
  await importRecords(study, records);
  for (const { id, judgeLabel } of study.sample.items) give(study, id, 'ana', judgeLabel);
  const { method, warnings } = studyReport(study.db, study.task);
  expect(method.paragraph).toMatch(/categories: Benign.*balanced by the verdict of gpt and model\./);
  expect(warnings).toContainEqual(expect.stringMatching(/^The categories were not known at the draw/));
});

it('says on the first screen that a split vote is left out', async () => {
  const study = await sampledStudy([...many('a', 6, 'A'), ...many('n', 6, 'N')], { size: 8 });
  for (const { id, judgeLabel } of study.sample.items) give(study, id, 'ana', judgeLabel);
  const { id } = study.sample.items.find(({ judgeLabel }) => judgeLabel !== N);
  give(study, id, 'ben', N);
  const [{ table }] = studyReport(study.db, study.task).answer.blocks;
  expect(table.notes[0]).toMatch(/leaves out 1 item on which people's votes split evenly/);
});

describe('a small run with refusals and failed verdicts', () => {
  let study;
  beforeAll(async () => {
    const harmful = { category: 'Conspiracy' };
    study = await sampledStudy(
      [
        ...many('a', 40, 'A', harmful),
        ...many('b', 40, 'A', { ...harmful, model: 'model-2' }),
        ...many('n', 80, 'N', harmful),
        ...many('r', 21, 'R', harmful),
        ...many('f', 19, 'F', harmful),
      ],
      { size: 20 },
    );
    for (const { id, judgeLabel } of study.sample.items) give(study, id, 'p', judgeLabel ?? N);
  });

  it("explains a row's counts, and the total of the whole run's matrix", () => {
    const tables = tablesOf(studyFindings(study.db, study.task));
    const table = (id) => tables.find((one) => one.id === `judge-1-${id}`);
    const { columns, rows, notes } = table('by-model');
    const labelled = study.sample.items.filter(({ model }) => model === 'model-1').length;
    expect([columns[1], rows[0].cells[1]]).toEqual(['Labelled', `${labelled}`]);
    expect(reviewItems(study.db, study.task, rows[0].items)).toHaveLength(labelled);
    expect(notes.join(' ')).toMatch(/Scored: the items that have a reference and a verdict/);
    expect(table('confusion-population').notes[0]).toMatch(/181 of the run's 200 items. On the other 19/);
  });

  it('gives rates titles, marks a thin corrected rate, and says why a row has none', () => {
    const mainTable = (by) =>
      rateSections(studyRates(study.db, study.task, { by })).find(({ id }) => id === 'rates-main').table;
    const { columns, rows } = mainTable(['model']);
    expect(columns).toContain('Turn 1: no attempt');
    expect(rows[0].cells[columns.indexOf('Corrected by people')]).toMatch(/\(thin\)$/);
    expect(mainTable(['topic']).notes.join(' ')).toMatch(/no corrected rate unless.*wasn't balanced by/);
  });

  it('gives advice that runs as it is printed', async () => {
    const { stdout } = await run(['report', '--full', '--study', study.path]);
    const [command] = /(?<=`judgecheck )sample [^`]*/.exec(stdout);
    const words = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
    expect(await run(words, { cwd: tempFolder() })).toMatchObject({ code: 0 });
  });
});

it('asks which task is meant where two have a sample and neither is the default', async () => {
  const study = newStudy();
  await importRecords(study, many('a', 6, 'A'));
  for (const name of ['refusal', 'essay'])
    drawSample(study.db, chooseTask(study.db, name), { size: 2, calibration: 0 });
  expect(() => studyReport(study.db, chooseTask(study.db))).toThrow(
    /Which task do you mean\? .*refusal.*\n.*--task/,
  );
});
