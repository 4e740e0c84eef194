import { expect, it } from 'vitest';
import {
  answerWith,
  click,
  expectAccessible,
  heading,
  shownItem,
  startLabeling,
  useBrowser,
  goTo,
} from '../support/browser.js';
import { call, runJson, serve } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { levelsTask, numberTask, scored } from '../support/scales.js';
import { give, newStudy } from '../support/study.js';
import { ownerLink } from '../../server/study/team.js';

const open = useBrowser();

it("takes the demo's 1-5 task through calibration, labeling, a ruling and the report", async () => {
  const cwd = tempFolder();
  const server = await serve(['--demo', '--task', 'clarity'], { cwd });
  const page = await open(server.url);
  await click(page, 'Start labeling', 'link');
  await heading(page, 'Before you start');
  await page.keyboard.press('Enter');
  await page.getByText('Answers within 1 level of each other').waitFor();
  await page.keyboard.press('Enter');

  // Every answer is a 4, but for the 1 and the 2, so the 3 and the 5 are one level off.
  const { examples } = newStudy('clarity').task;
  for (let answered = 0; answered < examples.length; answered++) {
    const { id, text } = await shownItem(page);
    const { label } = examples.find(({ messages }) => messages[1].content.startsWith(text.slice(0, 6)));
    await page.keyboard.press(label < '3' ? label : '4');
    await page.getByText(['3', '5'].includes(label) ? 'Close enough' : 'Right:').waitFor();
    await page.keyboard.press('Enter');
    await page.locator(`[data-item="${id}"]`).waitFor({ state: 'detached' });
  }
  await page.getByText('You got 5 of 5 right').waitFor();
  await page.keyboard.press('Enter');

  await page.getByRole('button', { name: /4 Clear.*One careful reading is enough/ }).waitFor();
  await expectAccessible(page);
  for (const key of '153') await answerWith(page, key);
  await page.getByText('All saved').waitFor();
  const get = async (path) => (await call(server.origin, server.token, 'GET', path)).json;
  expect((await get('answers')).map(({ label }) => label)).toEqual(['1', '5', '3']);

  const disputes = await get('disputes');
  // Two ratings that differ at all are a split vote, as neither is the median.
  for (const { labels, kind } of disputes)
    expect(labels.at(-1).label - labels[0].label).toBeGreaterThan(kind === 'tie' ? 0 : 1);
  await goTo(page, 'Review');
  await page.getByRole('button', { name: /anyway/i }).click();
  const splitVotes = disputes.filter(({ kind }) => kind === 'tie').length;
  await page
    .getByText(`${splitVotes} split votes and ${disputes.length - splitVotes} other disagreement`)
    .waitFor();
  await page.getByLabel('3 (Uneven)').first().check();
  await page.getByLabel('Reason').first().fill('One sentence is tangled.');
  await click(page, 'Settle');
  await page.getByText('1 settled').waitFor();
  expect((await get('disputes')).find(({ item }) => item === disputes[0].item).ruling.label).toBe('3');

  const flags = ['--study', 'judgecheck-demo.db', '--task', 'clarity'];
  const { scale, judges } = await runJson(['report', ...flags], { cwd });
  expect(scale).toBe('ordinal');
  await page.goto(`${server.origin}/#/report`);
  const warning = page.getByRole('button', { name: /anyway/i });
  const section = page.getByRole('heading', { name: /judge against people$/ });
  await warning.or(section).waitFor();
  if (await warning.isVisible()) await warning.click();
  await section.click({ timeout: 90_000 });
  await page.getByText(judges[0].sample.spearman.value.toFixed(2)).first().waitFor();

  await server.stop();
  const again = await serve([], { cwd });
  expect((await call(again.origin, again.token, 'GET', 'briefing')).json.task.name).toBe('attempt');
});

it('labels numbers by keyboard alone, from a slider that starts unset, and settles one', async () => {
  const records = scored([10, 25, 40, 55, 70, 85, 90, 95]);
  const { page, stored, study, server } = await startLabeling(open, records, { task: numberTask() });
  const [field, slider] = [page.getByRole('textbox', { name: 'Your number' }), page.getByRole('slider')];
  expect([await field.inputValue(), await slider.getAttribute('aria-valuetext')]).toEqual(['', 'not set']);
  await expectAccessible(page);

  await page.keyboard.press('Enter');
  await page.keyboard.type('101');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('Give a number from 0 to 100.').waitFor();
  await page.keyboard.type('72,5');
  await answerWith(page, 'Enter');
  expect([await field.inputValue(), await slider.getAttribute('aria-valuetext')]).toEqual(['', 'not set']);

  await page.keyboard.type('0');
  await answerWith(page, 'Enter');
  for (const key of ['5', 'Shift+Tab', 'End', 'ArrowLeft']) await page.keyboard.press(key);
  await answerWith(page, 'Enter');
  await page.keyboard.press('b');
  await page.getByText('Your answer: 99').waitFor();
  await page.keyboard.type('30');
  await answerWith(page, 'Enter');
  await page.getByText('All saved').waitFor();
  expect(stored().map(([, label]) => label)).toEqual(['72.5', '0', '99', '30']);

  give(study, stored()[0][0], 'b', '20');
  const owner = await open(ownerLink(study.db, study.task, server.origin).url);
  await goTo(owner, 'Review');
  await owner.getByRole('button', { name: /anyway/i }).click();
  await owner.getByLabel('The right number').pressSequentially('60.5');
  await owner.getByLabel('Reason').fill('Mostly there.');
  await owner.keyboard.press('Enter');
  await owner.getByText('1 settled').waitFor();
  expect(study.db.prepare('SELECT label FROM rulings').pluck().all()).toEqual(['60.5']);
  await goTo(owner, 'Sample');
  await owner.getByRole('columnheader', { name: 'up to 25' }).waitFor();
});

it('gives each of eleven levels a key, which is its own digit where it has one', async () => {
  const task = levelsTask({ labels: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10] });
  const { page, stored } = await startLabeling(open, scored([0, 3, 7, 10]), { task });
  await shownItem(page);
  await page.setViewportSize({ width: 390, height: 760 });
  expect(await page.locator('.levels kbd:visible').allInnerTexts()).toEqual([...'0123456789']);
  for (const key of '01x') await answerWith(page, key);
  await page.getByText('All saved').waitFor();
  expect(stored().map(([, label]) => label)).toEqual(['0', '1', '10']);
});
