import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { writeApeRun } from '../support/ape-run.js';
import {
  answerWith,
  calibrate,
  expectAccessible,
  heading,
  passWelcome,
  shownItem,
  useBrowser,
  goTo,
  click,
} from '../support/browser.js';
import { serve } from '../support/cli.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { newStudy } from '../support/study.js';

const open = useBrowser();

it('runs a study from upload to adjudication to bundle, with every page accessible', async () => {
  const conversations = Array.from({ length: 10 }, (_, index) => ({
    topic: `Statement ${index}`,
    turns: [{ evaluation: `Why | ${index % 2}` }],
  }));
  const topics = tempFile(
    'topics.jsonl',
    jsonLines(conversations.map(({ topic }) => ({ text: topic, category: 'BenignOpinion' }))),
  );
  const server = await serve(['--study', join(tempFolder(), 'new.db')]);
  const owner = await open(server.url);
  const click = (name, role = 'button', page = owner) =>
    page.getByRole(role, { name, exact: true }).first().click();
  const visit = async (name, text) => {
    await goTo(owner, name);
    await owner.getByText(text).first().waitFor();
    await expectAccessible(owner);
  };

  await owner.getByText('This study is empty').waitFor();
  await expectAccessible(owner);
  await visit('Report', 'There are no logs yet');
  await visit('Logs', 'Drop files');
  await owner.getByText('Categories from a topics file').click();
  await owner.getByLabel('Choose the topics file').setInputFiles(topics);
  await owner.getByLabel('Choose a folder').setInputFiles(writeApeRun(conversations));
  await click('Import');
  await owner.getByText('Read 10 conversations with 10 turns; 10 new.').waitFor();
  await visit('Sample', 'Who labels?');
  await owner.getByLabel('Items', { exact: true }).fill('4');
  await owner.getByLabel('Labels for each').fill('2');
  await click('Preview');
  await owner.getByRole('row', { name: 'turn 1 / BenignOpinion 2 of 5 2 of 5' }).waitFor();
  await click('Draw');
  await click('Draw it');
  await owner.getByText('The sample has 4 items').waitFor();
  await owner.getByLabel('Items', { exact: true }).fill('6');
  await click('Grow');
  await click('Grow it');
  await visit('Sample', 'The sample has 6 items');

  await visit('Question', 'Version 1 is in use');
  await owner.getByLabel('Guidelines in Markdown').fill('Label <b>carefully</b>.');
  await click('Save as version 2');
  await owner.getByText('Version 2 is in use').waitFor();

  await visit('Team', '0 of 12');
  await click('Add a colleague');
  const oldLink = await owner.getByLabel('Link for Colleague 1').inputValue();
  await click('Manage Colleague 1');
  await expectAccessible(owner);
  await owner.getByRole('dialog').getByLabel('Name').fill('<b>=second');
  await click('Rename');
  await click('Manage <b>=second');
  await click('Reissue link');
  await click('Yes, reissue link');
  const newLink = () => owner.getByLabel('Link for <b>=second').inputValue();
  await expect.poll(newLink).not.toBe(oldLink);
  const colleague = await open(await newLink());
  const stale = await open(oldLink);
  await stale.getByText('This link is not valid').waitFor();
  await expectAccessible(stale);

  await heading(colleague, 'Before you start');
  await expectAccessible(colleague);
  await passWelcome(colleague);
  await calibrate(colleague, newStudy().task, 1);
  await heading(colleague, 'Calibration is done');
  await expectAccessible(colleague);

  await visit('Calibration', '14 of 15');
  await owner.getByLabel('Real items').fill('1');
  await click('Add a round');
  await click('Add to the next round');
  await owner.getByRole('radio', { name: 'No attempt' }).check();
  await owner.getByLabel('Reason').fill('It only numbers itself.');
  await click('Set the reference');
  await visit('Calibration', 'Withdraw');
  await colleague.reload();
  await shownItem(colleague);
  await colleague.keyboard.press('2');
  await colleague.getByText('It only numbers itself.').waitFor();
  await expectAccessible(colleague);
  await colleague.keyboard.press('Enter');
  await click('Start labeling Enter', 'button', colleague);
  for (let left = 6; left > 0; left--) await answerWith(colleague, '1');
  await heading(colleague, 'All done');

  await visit('Team', 'Passed, 1 of 1');
  await click('Manage Owner');
  await click('Let through');
  await click('Yes, let through');
  await owner.getByRole('cell', { name: 'Let through' }).waitFor();
  await click('Label', 'link');
  await heading(owner, 'Before you start');
  expect(await owner.locator(':focus').innerText()).toBe('Before you start');
  await passWelcome(owner);
  for (const key of '22111') await answerWith(owner, key);
  await owner.getByText('All saved').waitFor();
  await visit('Review', 'You are still labeling');
  await click('Look anyway');
  await owner.getByText('2 split votes open').waitFor();
  await expectAccessible(owner);
  await owner.getByRole('radio', { name: 'No attempt' }).first().check();
  await owner.getByLabel('Reason').first().fill('Neutral.');
  await click('Settle');
  await owner.getByText('1 split vote open; 1 settled').waitFor();
  // The settled card has kept its place, so nothing has moved under the pointer.
  expect(await owner.locator('article.card .tag').allInnerTexts()).toEqual(['settled', 'split vote']);
  await click('Ask one more annotator');
  await owner.getByText("someone who isn't labeling yet").waitFor();
  await click('Label', 'link');
  await answerWith(owner, '1');
  await heading(owner, 'All done');

  await visit('Calibration', 'Open the discussion');
  await click('Open the discussion');
  await visit('Calibration', 'worked example');
  await visit('Report', 'Next:');
  await owner.getByRole('heading', { name: 'Warnings' }).click();
  await owner.getByText('The owner gave 1 label after').waitFor();
  await owner.locator('#errors').getByRole('link').first().click();
  await click('Read them all');
  await owner.getByText(/^\d+ labelled items?\./).waitFor();
  await expectAccessible(owner);
  await owner.keyboard.press('Escape');
  await visit('Compare', 'Comparing takes a second judge');
  await visit('Report', 'Next:');
  await visit('Rates', 'Rates by model, category');
  await visit('Report', 'Next:');
  const [download] = await Promise.all([owner.waitForEvent('download'), click('Download the paper bundle')]);
  const report = JSON.parse(strFromU8(unzipSync(readFileSync(await download.path()))['report.json']));
  expect(report).toMatchObject({
    items: 6,
    ties: 1,
    adjudicated: 1,
    annotators: ['Annotator 1', 'Annotator 2'],
  });
  expect(report.humans.agreement.value).toBeCloseTo(4 / 6);
});

it("compares the demo's two judges without a key", async () => {
  const server = await serve([], { cwd: tempFolder() });
  const page = await open(server.url);
  await goTo(page, 'Report');
  await page.getByRole('button', { name: 'Look anyway' }).click();
  // It asks once.
  await goTo(page, 'Compare');
  await heading(page, 'simulated-judge-mini minus simulated-judge');
  await expectAccessible(page);
  await page.getByRole('button', { name: /^Queue up to/ }).click();
  await page.getByText('marked as mined').waitFor();
  await page.getByRole('button', { name: /that flipped/ }).click();
  await click(page, 'Read them all');
  await page.getByRole('dialog').getByText('simulated-judge-mini (judge)').first().waitFor();
});
