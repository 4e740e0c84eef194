import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { beforeAll, expect, it } from 'vitest';
import { click, expectAccessible, heading, useBrowser, goTo } from '../support/browser.js';
import { serve } from '../support/cli.js';
import { GUESSES_ON_CEDAR, judgedStudy } from '../support/judged-study.js';
import { A } from '../support/study.js';

const open = useBrowser();
const LAPTOP = { viewport: { width: 1280, height: 800 } };
let study, server;
beforeAll(async () => {
  const judges = { gpt: GUESSES_ON_CEDAR, mini: ({ label }) => (label === A ? 0.5 : 0) };
  study = await judgedStudy(judges, { conversations: 450, sample: { size: 144, holdout: 0.5 } });
  server = await serve(['--study', study.path]);
});

async function visit(name, options = LAPTOP) {
  const page = await open(server.url, options);
  // A report is worked out afresh for each visit.
  page.setDefaultTimeout(120_000);
  await goTo(page, name);
  return page;
}

it("answers on one screen, and gives the chosen judge's rate there and in the bundle", async () => {
  const page = await visit('Report');
  const summary = page.getByRole('region', { name: 'Agreement report' });
  await summary.getByText(/gpt is clearly worse on model cedar/).waitFor();
  const { y, height } = await summary.boundingBox();
  expect(y + height).toBeLessThanOrEqual(LAPTOP.viewport.height);
  await heading(page, /^gpt by model/);
  expect(await page.getByRole('table').count()).toBe(2);
  await expectAccessible(page);

  await page.getByLabel('Judge').first().selectOption('mini');
  await page.reload();
  const alder = study.records.filter(({ model }) => model === 'alder');
  const rate = alder.filter(({ verdicts }) => verdicts[1].label === A).length / alder.length;
  await page.getByRole('columnheader', { name: 'By mini' }).waitFor();
  expect(await page.getByRole('row', { name: /^alder/ }).innerText()).toContain(
    `${(100 * rate).toFixed(1)}%`,
  );
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    click(page, 'Download the paper bundle'),
  ]);
  const files = unzipSync(readFileSync(await download.path()));
  expect(strFromU8(files['results.md'])).toContain('Against people, mini had');

  // A4 less its margins is 178 mm, or 673 px.
  await page.goto('about:blank');
  await page.setContent(strFromU8(files['report.html']));
  for (const [media, width] of [
    ['screen', 1280],
    ['print', 673],
  ]) {
    await page.emulateMedia({ media });
    await page.setViewportSize({ width, height: 800 });
    const overflowing = await page
      .locator('html, .scroll')
      .evaluateAll((all) =>
        all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent.slice(0, 60)),
      );
    expect(overflowing, media).toEqual([]);
  }
  expect(await page.locator('body').innerText()).not.toContain('`');
});

it('keeps Close in view in a long list on a phone, and Back then leaves the page', async () => {
  const page = await visit('Report');
  await page.setViewportSize({ width: 390, height: 700 });
  await click(page, 'gpt by category, whole run', 'heading');
  await page.locator('#judge-1-by-category').getByRole('link').first().click();
  await page.getByRole('button', { name: /^Show more/ }).click();
  await page.getByRole('dialog').locator('article').last().scrollIntoViewIfNeeded();
  const close = page.getByRole('button', { name: /^Close/ });
  expect((await close.boundingBox()).y).toBeGreaterThanOrEqual(0);
  await close.click();
  await page.waitForURL(/#\/report$/);
  await page.goBack();
  await heading(page, 'Your study');
});

it('groups rates by a list of fields, acts at once, and keeps the choice', async () => {
  const page = await visit('Rates');
  await page.getByRole('checkbox', { name: 'category' }).uncheck();
  await page.getByLabel('Judge').first().selectOption('mini');
  for (const reload of [false, true]) {
    if (reload) await page.reload();
    await heading(page, /^Rates by model$/);
    await page
      .getByText(/judge.*mini/i)
      .last()
      .waitFor();
    expect(await page.getByLabel('Judge').first().inputValue()).toBe('mini');
  }
  expect(await page.locator('main').innerText()).not.toContain('turn1_');
  await expectAccessible(page);
});

it('compares on the tuning half until told otherwise, with each table once', async () => {
  const page = await visit('Compare');
  await heading(page, 'mini minus gpt');
  await heading(page, 'All judges against people');
  expect(await page.getByRole('heading', { name: /against people|alt-test/ }).count()).toBe(2);
  expect(await page.getByText('tuning items only').count()).toBe(2);
  await page.getByLabel(/^Items/).selectOption({ index: 1 });
  await page.getByLabel('Acceptable loss').selectOption('0.1');
  await page.reload();
  await heading(page, 'mini minus gpt');
  await heading(page, 'All judges against people');
  expect(await page.getByText('tuning items only').count()).toBe(0);
  expect(await page.getByLabel('Acceptable loss').inputValue()).toBe('0.1');
});

it('leads from a weak part to its errors and to a draw in one click, and keeps each view in the address', async () => {
  const page = await visit('Report');
  const draw = page.getByRole('button', { name: 'Draw more of model cedar' });
  expect((await draw.boundingBox()).y).toBeLessThan(LAPTOP.viewport.height - 40);
  await draw.click();
  await page.getByRole('dialog').getByText('only where model is cedar').waitFor();
  await click(page, 'Cancel');
  await page.getByRole('link', { name: /^gpt with people: kappa/ }).waitFor();
  await page.getByRole('link', { name: 'Its errors on model cedar' }).click();
  await page
    .getByText(/^model cedar|· model cedar/)
    .first()
    .waitFor({ state: 'attached' });
  await page.goBack();
  await page.getByRole('link', { name: /^model cedar \(weak\)/ }).click();
  await page.reload();
  const cedar = study.sample.items.filter(({ model, heldOut }) => model === 'cedar' && !heldOut);
  await page.getByRole('dialog').getByText(`${cedar.length} labelled items.`).waitFor();
  await page.keyboard.press('Escape');
  await page.getByLabel('Part', { exact: false }).first().selectOption({ label: 'model alder' });
  await page.reload();
  await page.locator('#opening').getByText('where model=alder').first().waitFor();
});
