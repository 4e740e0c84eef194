import { expect, it } from 'vitest';
import { listItems } from '../../server/store/items.js';
import { findSample } from '../../server/store/samples.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { click, expectAccessible, useBrowser, goTo } from '../support/browser.js';
import { serve } from '../support/cli.js';
import { importRecords, many, sampledStudy } from '../support/study.js';

const open = useBrowser();

it('refuses half a condition, says what a draw changes for good, and asks first', async () => {
  const records = ['easy', 'hard'].flatMap((category) => many(category, 10, 'AN', { category }));
  const { db, path, task } = await sampledStudy(records, { size: 8, raters: 2, by: ['category'] });
  const page = await open((await serve(['--study', path])).url);
  const hard = () => listItems(db, 'attempt').filter(({ category }) => category === 'hard').length;
  await goTo(page, 'Sample');

  await page.getByLabel('Items', { exact: true }).fill('14');
  await page.getByLabel('New items from').selectOption('category');
  await click(page, 'Grow');
  await page.getByRole('alert').getByText('Tick at least one category.').waitFor();
  await page.getByRole('checkbox', { name: 'hard' }).check();
  await page.getByLabel('Labels for each').fill('3');
  await page.getByLabel('Hold out half').check();
  await click(page, 'Preview');
  for (const words of ['6 items, only where category is hard', 'then wants 3 labels', 'stay held out'])
    await page.getByText(words).waitFor();
  await click(page, 'Grow');
  await page.getByRole('dialog').getByText("can't be undone").waitFor();
  await expectAccessible(page);
  await click(page, 'Cancel');
  expect([hard(), findSample(db, 'attempt').raters]).toEqual([4, 2]);

  await click(page, 'Grow');
  await click(page, 'Grow it');
  await page.getByText('The sample has 14 items').waitFor();
  expect([hard(), findSample(db, 'attempt').raters]).toEqual([10, 3]);
  await page.reload();
  expect(await page.getByLabel('Hold out half').isChecked()).toBe(true);

  drawSample(db, task, { raters: 4 });
  await page.getByLabel('Items', { exact: true }).fill('16');
  await click(page, 'Grow');
  await click(page, 'Grow it');
  await page.getByText('The sample has 16 items').waitFor();
  expect(findSample(db, 'attempt').raters).toBe(4);
});

it('links a refusal to the page that has the way on', async () => {
  const study = await sampledStudy(many('c', 10, 'AN', { verdicts: [] }), { size: 4 });
  await importRecords(study, many('c', 10, 'AN'));
  const page = await open((await serve(['--study', study.path])).url);
  await goTo(page, 'Sample');
  await page.getByLabel('Items', { exact: true }).fill('8');
  await page.getByLabel('What you want to know').selectOption('difference');
  await click(page, 'Preview');
  await page.getByRole('alert').getByText('Or draw items on which judges differ.').waitFor();
  await expectAccessible(page);
  await click(page, 'Open Compare', 'link');
  await page.waitForURL(/#\/compare/);
});
