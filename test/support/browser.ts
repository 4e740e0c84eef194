import { readFileSync } from 'node:fs';
import { AREAS } from '../../client/shared/pages.js';
import axe from 'axe-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchChromium } from '../../scripts/chromium.js';
import { serve } from './cli.js';
import { annotator, many, sampledStudy } from './study.js';

/** Returns a function that opens a link in a new browser profile. Any script error or blocked load fails the test. */
export function useBrowser() {
  let browser;
  let faults = [];
  beforeAll(async () => void (browser = await launchChromium()));
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    const seen = faults;
    faults = [];
    expect(seen).toEqual([]);
  });
  afterAll(() => browser.close());
  return async (url, options = {}) => {
    const context = await browser.newContext(options);
    context.on('weberror', (fault) => faults.push(fault.error().message));
    context.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    context.on(
      'request',
      (request) => /^(blob:)?https?:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    const page = await context.newPage();
    await page.goto(url);
    return page;
  };
}

export const heading = (page, name) => page.getByRole('heading', { name }).first().waitFor();

export const click = (page, name, role = 'button') =>
  page.getByRole(role, { name, exact: true }).first().click();

/** Goes to one of the owner's pages by its area and its tab. */
export async function goTo(page, title) {
  const area = AREAS.find(({ pages }) => pages.some((one) => one.title === title));
  if (!area) return click(page, title, 'link');
  const link = (nav, name) =>
    page.getByRole('navigation', { name: nav }).getByRole('link', { name, exact: true });
  const tab = link(area.title, title);
  if (!(await tab.count())) await link('Study', area.title).click();
  if (area.pages.length > 1) await tab.click();
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), click(page, button)]);
  return readFileSync(await download.path());
}

export async function expectAccessible(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(`${axe.source}; axe.run()`);
    expect(violations.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html.slice(0, 200)}`)).toEqual(
      [],
    );
  }
}

export async function passWelcome(page) {
  await heading(page, 'Before you start');
  await page.keyboard.press('Enter');
  await heading(page, /^Guidelines/);
  await page.keyboard.press('Enter');
}

/** A study that wants one label an item, and one annotator's page past the welcome. */
export async function startLabeling(open, records = many('c', 8, 'A'), { task, draw, ...options } = {}) {
  const study = await sampledStudy(records, { raters: 1, ...draw }, task);
  const ada = annotator(study, 'a');
  const server = await serve(['--study', study.path]);
  const url = `${server.origin}/#token=${ada.token}`;
  const page = await open(url, options);
  page.on('dialog', (dialog) => dialog.accept());
  await passWelcome(page);
  const stored = () =>
    study.db
      .prepare(
        'SELECT item, label, note FROM labels JOIN assignments a ON a.id = assignment WHERE attempt IS NULL ORDER BY labels.id',
      )
      .raw()
      .all();
  return { study, ada, server, url, page, stored };
}

/** The item on the screen, with its text shown. */
export async function shownItem(page) {
  const article = page.locator('article[data-item]');
  const id = await article.getAttribute('data-item');
  if (await page.locator('.veil').count()) await page.keyboard.press('Space');
  return { id, text: (await article.locator('.message').last().locator('.text').innerText()).trim() };
}

/** Presses a key for the item on the screen, and waits until it has gone. */
export async function answerWith(page, toKey) {
  const item = await shownItem(page);
  await page.keyboard.press(typeof toKey === 'string' ? toKey : toKey(item));
  await page.locator(`[data-item="${item.id}"]`).waitFor({ state: 'detached' });
  return item;
}

/** One attempt at the worked examples by keyboard, with the first `misses` answered wrongly. */
export async function calibrate(page, task, misses = 0) {
  const letters = (text) => text.replace(/[^a-z]/gi, '').slice(0, 40);
  const order = [];
  for (let index = 0; index < task.examples.length; index++) {
    const { id, text } = await shownItem(page);
    const example = task.examples.find(({ messages }) => letters(messages.at(-1).content) === letters(text));
    const right = task.labels.findIndex(({ name }) => name === example.label);
    await page.keyboard.press(String(1 + (index < misses ? (right + 1) % task.labels.length : right)));
    await page.getByText(index < misses ? 'The answer is' : 'Right:').waitFor();
    expect(await page.locator('.answer').innerText()).toContain(example.reason.slice(0, 30));
    await page.keyboard.press('Enter');
    await page.locator(`[data-item="${id}"]`).waitFor({ state: 'detached' });
    order.push(text);
  }
  return order;
}
