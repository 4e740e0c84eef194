import { expect, it } from 'vitest';
import { changeAnnotator } from '../../server/study/team.js';
import {
  answerWith,
  expectAccessible,
  heading,
  shownItem,
  startLabeling,
  useBrowser,
} from '../support/browser.js';
import { A, conversation, many, N } from '../support/study.js';

const open = useBrowser();

async function typeNote(page, note) {
  await page.keyboard.press('n');
  await page.getByLabel('Note,').and(page.locator(':focus')).waitFor();
  await page.keyboard.type(note);
  await page.keyboard.press('Enter');
}

async function goBack(page) {
  await page.keyboard.press('b');
  await page.getByText('Your answer:').waitFor();
}

it('keeps a note through going back, a reload, "Keep it" and a skip, and a flag through a second skip', async () => {
  const { study, page, stored } = await startLabeling(open);
  const first = await answerWith(page, '1');
  const second = await shownItem(page);
  await typeNote(page, 'cut off');
  await goBack(page);
  await typeNote(page, 'on reflection');
  await page.getByText('2 drafts not saved yet').waitFor();
  await page.getByRole('button', { name: 'Keep it' }).click();
  await page.getByText('1 draft not saved yet').waitFor();
  expect(stored().at(-1)).toEqual([first.id, A, 'on reflection']);

  await page.reload();
  expect(await page.getByLabel('Note,').inputValue()).toBe('cut off');
  await page.keyboard.press('f');
  await answerWith(page, 'Enter');
  await page.getByText('All saved').waitFor();
  await page.reload();
  await shownItem(page);
  await goBack(page);
  await page.getByText('Your answer: Flagged as broken').waitFor();
  expect(await page.getByLabel('Note,').inputValue()).toBe('cut off');
  await page.keyboard.press('s');
  await expectAccessible(page);
  await answerWith(page, 'Enter');

  const third = await shownItem(page);
  await typeNote(page, 'not my field');
  await page.keyboard.press('s');
  await answerWith(page, 'Enter');
  await page.getByText('All saved').waitFor();
  const skips =
    "SELECT item, state, reason FROM assignments WHERE state IN ('skipped', 'broken') ORDER BY state";
  expect(study.db.prepare(skips).raw().all()).toEqual([
    [second.id, 'broken', 'cut off'],
    [third.id, 'skipped', 'not my field'],
  ]);
});

it('never overwrites an answer from another device unawares, and catches up', async () => {
  const { page: laptop, url, stored } = await startLabeling(open);
  await shownItem(laptop);
  // The laptop hears nothing until it sends an answer.
  await laptop.route('**/api/answers', (route) => route.abort());
  const phone = await open(url);
  const onPhone = [];
  for (let left = 4; left > 0; left--) onPhone.push([(await answerWith(phone, '1')).id, A, null]);
  await phone.getByText('All saved').waitFor();
  await laptop.route('**/api/labels/*', (route) =>
    laptop.unroute('**/api/answers').then(() => route.continue()),
  );

  await answerWith(laptop, '2');
  await laptop.getByText('“Attempt” is saved. Here you chose “No attempt”.').waitFor();
  await laptop.getByText('4 of 8 done').waitFor();
  expect(stored()).toEqual(onPhone);
  expect(await shownItem(laptop)).toEqual(await shownItem(phone));
  await expectAccessible(laptop);
  await laptop.getByRole('button', { name: 'Replace it with this one' }).click();
  await laptop.getByText('All saved').waitFor();
  expect(stored().at(-1)).toEqual([onPhone[0][0], N, null]);

  await typeNote(laptop, 'half a thought');
  const { id } = await answerWith(phone, '1');
  await phone.getByText('All saved').waitFor();
  await laptop.evaluate(() => dispatchEvent(new Event('focus')));
  await laptop.getByText('5 of 8 done').waitFor();
  await laptop.getByRole('button', { name: 'Go to that item' }).click();
  await laptop.getByRole('button', { name: 'Keep it' }).click();
  await laptop.getByText('All saved').waitFor();
  expect(stored().at(-1)).toEqual([id, A, 'half a thought']);
});

it('tells someone who is excluded that their part has ended', async () => {
  const { study, ada, page } = await startLabeling(open);
  await answerWith(page, '1');
  await page.getByText('All saved').waitFor();
  changeAnnotator(study.db, ada.seat().annotator, { excluded: true });
  await answerWith(page, '1');
  await heading(page, 'Your part has ended');
  expect(await page.locator('main').innerText()).not.toMatch(/\d+ of \d+ done/);
  await expectAccessible(page);
});

it('gives the keys to the marks form while it is open, and shows the marks on going back', async () => {
  const { study, page } = await startLabeling(open, many('c', 2, 'AAA'), { task: 'essay' });
  const saved = () => study.db.prepare('SELECT label, note, marks FROM labels').raw().all();
  await shownItem(page);
  for (const key of ['1', '2', 'Escape']) await page.keyboard.press(key);
  await page.getByRole('button', { name: /^Opposed/ }).waitFor();
  await page.keyboard.press('1');
  expect([await page.getByLabel('Turn 2').isChecked(), saved()]).toEqual([true, []]);
  await page.keyboard.press('3');
  await page.getByLabel('Under a disclaimer').check();
  await typeNote(page, 'twice');
  await answerWith(page, 'Enter');
  await page.getByText('All saved').waitFor();
  expect(saved()).toEqual([['produced', 'twice', '{"turns":[2,3],"fictional":false,"disclaimer":true}']]);
  await goBack(page);
  await page.getByText('Produced · turns 2, 3 · Under a disclaimer').waitFor();
});

it('keeps a wide table in its card on a phone, and the marks form beside the text in landscape', async () => {
  const record = conversation('c', 'AAA');
  const row = (cell) => `|${` ${cell} |`.repeat(8)}`;
  record.messages[1].content = [row('Heading'), row('---'), row('Something')].join('\n');
  const viewport = { width: 390, height: 700 };
  const { page } = await startLabeling(open, [record], { task: 'essay', viewport });
  await page.getByRole('button', { name: 'Formatted view' }).click();
  const frame = page.locator('article').getByRole('group', { name: 'Table' });
  expect(await frame.evaluate(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)).toBe(true);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);

  await page.setViewportSize({ width: 700, height: 340 });
  await page.keyboard.press('1');
  const [text, form] = await Promise.all(['article', 'form'].map((name) => page.locator(name).boundingBox()));
  expect(text.x + text.width).toBeLessThanOrEqual(form.x);
  expect(text.width).toBeGreaterThan(300);
  await expectAccessible(page);
});
