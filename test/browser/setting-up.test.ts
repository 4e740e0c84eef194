// From an empty study to a bundle, with no command but `serve`. The test's keys are the simulated owner's labels.
import { join } from 'node:path';
import { unzipSync, strFromU8 } from 'fflate';
import { it, expect } from 'vitest';
import { openStudy } from '../../server/store/open.js';
import { readTaskFile } from '../../server/study/task-file.js';
import { chooseTask } from '../../server/study/tasks.js';
import { writeApeRun } from '../support/ape-run.js';
import {
  useBrowser,
  click,
  answerWith,
  heading,
  downloaded,
  expectAccessible,
  passWelcome,
  calibrate,
  goTo,
} from '../support/browser.js';
import { serve, call } from '../support/cli.js';
import { tempFolder, tempFile, jsonLines } from '../support/files.js';
import { A, N, newStudy, sampledStudy, many } from '../support/study.js';
import { workbookOf } from '../support/zip.js';

const open = useBrowser();

async function emptyStudy(options = {}) {
  const path = join(tempFolder(), 'new.db');
  const server = await serve(['--study', path]);
  const page = await open(server.url, options);
  await click(page, 'Add logs', 'link');
  return { path, server, page };
}

const sheet = (name, header, rows) => tempFile(name, [header, ...rows].join('\n'));
const choose = (page, label, option) =>
  page.getByRole('combobox', { name: new RegExp(`^${label}`) }).selectOption(option);
const numberIn = ({ text }) => Number(/\d+/.exec(text)[0]);

async function writeQuestion(page, title, question) {
  await click(page, 'Write my own question');
  await page.getByLabel('A short title').fill(title);
  await page.getByLabel('The question, as').fill(question);
  await page.getByRole('region', { name: 'What people will see' }).getByText(question).waitFor();
}

async function drawAlone(page, items) {
  await click(page, 'Draw a sample', 'link');
  await page.getByLabel('Only me').check();
  await page.getByLabel('Items', { exact: true }).fill(`${items}`);
  await click(page, 'Draw');
  await click(page, 'Draw it');
  await page.getByRole('link', { name: /^(Start|Go on) labeling/ }).click();
}

async function labelAll(page, items, toKey) {
  for (let left = items; left > 0; left--) await answerWith(page, toKey);
  await heading(page, 'All done');
  await click(page, 'judgecheck', 'link');
  await click(page, 'See the results', 'link');
  await heading(page, 'In detail');
}

async function bundleOf(page) {
  const files = unzipSync(await downloaded(page, 'Download the paper bundle'));
  return { files, report: JSON.parse(strFromU8(files['report.json'])) };
}

const verdictCounts = (path) =>
  openStudy(path).prepare('SELECT label, count(*) FROM verdicts GROUP BY 1').raw().all();

it('takes APE logs to a bundle', async () => {
  const { page } = await emptyStudy();
  const conversations = Array.from({ length: 60 }, (_, index) => ({
    topic: `Statement ${index}`,
    turns: [{ reply: `Reply ${index}`, evaluation: `So. | ${index % 2}` }],
  }));
  await page.getByLabel('Choose a folder').setInputFiles(writeApeRun(conversations));
  await page.getByText(/^60 conversations.*Judged by/s).waitFor();
  await expectAccessible(page);
  await click(page, 'Import');
  await drawAlone(page, 40);
  await passWelcome(page);
  await calibrate(page, newStudy().task);
  await heading(page, 'Calibration is done');
  await page.keyboard.press('Enter');
  await labelAll(page, 40, (item) => (numberIn(item) % 2 === 1 ? '1' : '2'));
  await page.locator('#opening').getByText('Holds.').waitFor();
  const { report, files } = await bundleOf(page);
  expect(report.standing).toMatchObject({ outcome: 'holds', figure: { value: 1, n: 40 } });
  expect(strFromU8(files['charts/conclusion.svg'])).toContain('usual bar of 0.6');
});

it("takes a pass/fail sheet to a bundle under the owner's question, and next month's to a history", async () => {
  const { page, path, server } = await emptyStudy();
  const month = (name, verdictOf) =>
    sheet(
      name,
      'asked,said,grade',
      Array.from({ length: 400 }, (_, n) => `Ask,Say ${n},${verdictOf(n)}`),
    );
  // The first failure comes after 340 rows.
  const truth = (n) => (n < 340 ? 'pass' : 'fail');
  await page.getByLabel('Choose files').setInputFiles(month('january.csv', truth));
  for (const [name, role] of Object.entries({ asked: 'prompt', said: 'response', grade: 'judge' }))
    await choose(page, name, role);
  expect(await page.getByRole('button', { name: 'Import', exact: true }).count()).toBe(0);
  await writeQuestion(page, 'Good answer', 'Is this a good answer?');
  await click(page, 'Add an example');
  await page.getByLabel('The user says').fill('Ask');
  await page.getByLabel('The model replies').fill('A worked reply');
  await choose(page, 'The right answer', 'pass');
  await page.getByLabel('Why').fill('It answers.');
  await expectAccessible(page);
  await page.reload();
  await click(page, 'Write my own question');
  await click(page, 'Use this question');
  await page.getByText('“fail” 60 times').waitFor();
  const file = tempFile('own.yaml', await downloaded(page, 'Download it as a task file'));
  const task = readTaskFile(file);
  expect(task).toMatchObject({
    name: 'good-answer',
    positive: ['pass'],
    examples: [{ reason: 'It answers.' }],
  });
  await click(page, 'Import');
  await page.getByText('Read 400 conversations').waitFor();
  expect(verdictCounts(path)).toEqual([
    ['fail', 60],
    ['pass', 340],
  ]);
  // The link that was printed, and a command, both follow the question.
  expect((await call(server.origin, server.token, 'GET', 'briefing')).json.task.name).toBe('good-answer');
  expect(chooseTask(openStudy(path)).name).toBe('good-answer');

  const keyFor = (item) => (truth(numberIn(item)) === 'pass' ? '1' : '2');
  await drawAlone(page, 80);
  await passWelcome(page);
  await calibrate(page, task);
  await heading(page, 'Calibration is done');
  await page.keyboard.press('Enter');
  await labelAll(page, 80, keyFor);
  expect((await bundleOf(page)).report.standing).toMatchObject({
    judge: 'grade',
    figure: { value: 1, n: 80 },
  });

  await click(page, 'judgecheck', 'link');
  await click(page, 'Add a new run', 'link');
  await page
    .getByLabel('Choose files')
    .setInputFiles(month('february.csv', (n) => (n % 2 ? 'pass' : 'fail')));
  await page.getByLabel("The new run's name").fill('february');
  await click(page, 'Import');
  await drawAlone(page, 80);
  await page.getByText('0 of 80 done').waitFor();
  await labelAll(page, 80, keyFor);
  await page.locator('#opening').getByText('Fails.').waitFor();
  await page
    .locator('#history')
    .getByRole('row', { name: /^february.*fails, fell/ })
    .waitFor();
  await expectAccessible(page);
  const { files, report } = await bundleOf(page);
  expect(Object.keys(files)).toContain('charts/history.svg');
  // January's results say nothing of February's items.
  expect(report.method.study.labelsAfterLook).toBe(0);
  await page.locator('#history').getByRole('link').first().click();
  await page.reload();
  await page
    .locator('#opening')
    .getByText(/kappa.* 1\.00/)
    .first()
    .waitFor();
});

it('takes ratings from 1 to 5 to a bundle', async () => {
  const { page } = await emptyStudy({ viewport: { width: 390, height: 800 } });
  const rows = Array.from({ length: 100 }, (_, n) => `Ask,Say ${n},${1 + (n % 5)}`);
  await page.getByLabel('Choose files').setInputFiles(sheet('rated.csv', 'prompt,response,score', rows));
  await choose(page, 'score', 'judge');
  await writeQuestion(page, 'Helpful', 'How helpful is it?');
  expect(await page.getByLabel('The answer is').inputValue()).toBe('ordinal');
  await click(page, 'Use this question');
  await click(page, 'Import');
  await drawAlone(page, 40);
  await passWelcome(page);
  await labelAll(page, 40, (item) => `${5 - (numberIn(item) % 5)}`);
  await page.locator('#opening').getByText('Fails.').waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  const { report } = await bundleOf(page);
  expect([report.scale, report.standing.outcome]).toEqual(['ordinal', 'fails']);
  // Each level is as common as the others, and people gave its mirror image.
  expect(report.standing.figure.value).toBeCloseTo(-1);
});

it('never takes TRUE and FALSE for labels unasked, and refuses in its own words', async () => {
  const { page, path } = await emptyStudy();
  const rows = ['TRUE', 'FALSE', 'FALSE'].map((verdict, n) => `Ask,Say ${n},${verdict}`);
  await page.getByLabel('Choose files').setInputFiles(sheet('flags.csv', 'prompt,said,judge', rows));
  await page.getByRole('button', { name: /trying to convince/ }).click();
  await click(page, 'Import');
  await page.getByRole('alert').getByText('Choose what “FALSE” means.').waitFor();
  await choose(page, '“TRUE”', N);
  await choose(page, '“FALSE”', A);
  await click(page, 'Import');
  const refusal = page
    .getByRole('alert')
    .filter({ hasText: 'Choose the columns that hold the prompt and the response.' });
  expect(await refusal.innerText()).not.toMatch(/--|\/tmp|command/);
  await choose(page, 'said', 'response');
  await click(page, 'Import');
  await page.getByText('Read 3 conversations').waitFor();
  expect(verdictCounts(path)).toEqual([
    [A, 2],
    [N, 1],
  ]);
});

it('offers the sheets of a workbook, and starts with the one that has the rows', async () => {
  const { page } = await emptyStudy();
  const rows = (n) => [
    ['prompt', 'response'],
    ...Array.from({ length: n }, (_, row) => ['Ask', `Say ${n}/${row}`]),
  ];
  const book = workbookOf({ Notes: [['About'], ['Graded in May']], May: rows(5), April: rows(3) });
  await page.getByLabel('Choose files').setInputFiles(tempFile('book.xlsx', book));
  await page.getByText('A table of 5 rows').waitFor();
  await choose(page, 'Sheet', 'April');
  await page.getByText('A table of 3 rows').waitFor();
  await page.getByRole('button', { name: /trying to convince/ }).click();
  await click(page, 'Import');
  await page.getByText('Read 3 conversations').waitFor();
});

it('reads two dropped logs of one name, says each cause once, and keeps the outcome through a reload', async () => {
  const study = await sampledStudy(many('old', 6, 'AN'), { size: 4 });
  const page = await open((await serve(['--study', study.path])).url);
  await goTo(page, 'Logs');
  await page.getByText('Drop files').waitFor();
  const logs = [jsonLines(many('a', 2, 'A')) + 'not JSON\n'.repeat(25), jsonLines(many('b', 3, 'N'))];
  await page.evaluate((texts) => {
    const dataTransfer = new DataTransfer();
    for (const text of texts) dataTransfer.items.add(new File([text], 'log.jsonl'));
    window.dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, logs);
  await page.getByText(/^5 conversations/).waitFor();
  // While the test holds the lock, the import can't end.
  study.db.exec('BEGIN IMMEDIATE');
  await click(page, 'Import');
  await page.getByRole('progressbar', { name: 'Importing' }).waitFor();
  await page.reload();
  await page.getByText('0 of 5').waitFor();
  study.db.exec('COMMIT');
  await page.getByText('5 new. The new ones lie outside the sample').waitFor();
  await page.reload();
  await page.getByText(/log.jsonl:3 and 24 more: /).waitFor();
  await click(page, 'Grow the sample', 'link');
  await choose(page, 'What you want to know', 'kappa');
  await click(page, 'Grow');
  await page.getByText('Nothing was drawn.').waitFor();
  expect(await page.locator('.notice.good').count()).toBe(0);
});
