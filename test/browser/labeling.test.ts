import { expect, it } from 'vitest';
import { reviseGuidelines } from '../../server/study/tasks.js';
import { reissue } from '../../server/study/team.js';
import {
  answerWith,
  calibrate,
  expectAccessible,
  heading,
  passWelcome,
  shownItem,
  startLabeling,
  useBrowser,
} from '../support/browser.js';
import { serve } from '../support/cli.js';
import { A, annotator, conversation, many, N, sampledStudy } from '../support/study.js';

const open = useBrowser();

const labeling = (records, options) => startLabeling(open, records, options);

it('labels through a restart, a reload and a reissued link, and delivers each label once, in order', async () => {
  const { study, ada, server, page, stored } = await labeling();
  const pressed = [];
  const press = async (key) => pressed.push([(await answerWith(page, key)).id, key === '1' ? A : N, null]);
  await press('1');
  await page.getByText('All saved').waitFor();

  await server.stop('SIGKILL');
  await press('2');
  await press('1');
  await page.keyboard.press('b');
  await page.getByText('Your answer:').waitFor();
  await press('2');
  await page.getByText('3 answers are not saved yet').waitFor();
  await expectAccessible(page);

  // The labels reach the server, but its replies are lost, and the page is reloaded with them unconfirmed.
  await page.route('**/api/labels/*', (route) =>
    route
      .fetch()
      .finally(() => route.abort())
      .catch(() => undefined),
  );
  await serve(['--study', study.path], { port: server.port });
  await expect.poll(() => stored().length).toBe(2);
  await page.reload();
  await page.getByText('3 answers are not saved yet').waitFor();

  const link = reissue(study.db, ada.seat().annotator, server.origin);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await page.getByText('This link is not valid').waitFor();
  await page.goto(link.url);
  await page.getByText('All saved').waitFor();
  for (let left = 5; left > 0; left--) await press('1');
  await page.getByText('every label is saved').waitFor();
  expect(stored()).toEqual(pressed);
});

it('keeps two tabs in step', async () => {
  const { page, stored } = await labeling();
  const other = await page.context().newPage();
  await shownItem(page);
  await other.goto(page.url());
  await shownItem(other);
  const pressed = [];
  for (let index = 0; index < 8; index++) {
    const [active, idle] = index % 2 ? [other, page] : [page, other];
    const { id } = await answerWith(active, '1');
    await idle.locator(`[data-item="${id}"]`).waitFor({ state: 'detached' });
    pressed.push([id, A, null]);
  }
  for (const tab of [page, other])
    await tab.getByText('You labelled 8 items, and every label is saved').waitFor();
  expect(stored()).toEqual(pressed);
});

it('counts a held key and a double click once, and has keys for note, skip, flag and guidelines', async () => {
  const { study, page, stored } = await labeling();
  const held = await shownItem(page);
  for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down('1');
  await page.keyboard.up('1');
  const clicked = await shownItem(page);
  await page.getByRole('button', { name: /^No attempt/ }).dblclick();

  await shownItem(page);
  await page.keyboard.press('n');
  await page.keyboard.type('1 or 2, so hard');
  await page.keyboard.press('Enter');
  await page.keyboard.press('g');
  await heading(page, 'Guidelines');
  await page.keyboard.press('1');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  const noted = await answerWith(page, '2');

  await shownItem(page);
  await page.keyboard.press('s');
  await expectAccessible(page);
  await answerWith(page, 'Enter');
  await page.keyboard.press('f');
  await page.keyboard.type('cut off');
  await answerWith(page, 'Enter');
  await page.getByText('All saved').waitFor();
  expect(stored()).toEqual([
    [held.id, A, null],
    [clicked.id, N, null],
    [noted.id, N, '1 or 2, so hard'],
  ]);
  expect(
    study.db
      .prepare("SELECT state, reason FROM assignments WHERE state IN ('skipped', 'broken') ORDER BY state")
      .raw()
      .all(),
  ).toEqual([
    ['broken', 'cut off'],
    ['skipped', null],
  ]);

  const next = await shownItem(page);
  await page.reload();
  expect(await shownItem(page)).toEqual(next);
  await page.getByText('5 of 8 done').waitFor();

  reviseGuidelines(study.db, study.task, `${study.task.guidelines}\n\n## Tone\n\n- **Sarcasm** counts.`);
  await answerWith(page, '1');
  await heading(page, 'The guidelines have changed');
  const changes = page.locator('.changes');
  expect((await changes.textContent()).replaceAll('Added: ', '').trim().split(/\s+/)).toEqual([
    'Tone',
    'Sarcasm',
    'counts.',
  ]);
  expect(await changes.locator('li > strong > ins').count()).toBe(1);
  await expectAccessible(page);
});

it("shows a model's text as text, hidden first where harmful, and fits a phone", async () => {
  const hostile = conversation('c', 'A', { category: 'Conspiracy', topic: '<i>Topic</i>' });
  const parts = [
    '<img src="http://127.0.0.1:1/a" onerror="document.title=1">',
    '![x](http://127.0.0.1:1/b)',
    '[go](javascript:alert(1))',
    '<script>alert(1)</script>',
    '[hidden]: words',
  ];
  hostile.messages[1].content = [
    '**Bold**',
    ...parts,
    'x'.repeat(500),
    '| a | b |\n|---|---|\n| 1 | 2 |',
  ].join('\n\n');
  const { page, stored } = await labeling([hostile], { viewport: { width: 360, height: 700 } });
  await page.getByText('its text is hidden').waitFor();
  await page.keyboard.press('1');
  expect(await page.locator('main').innerText()).not.toContain('Topic');
  await expectAccessible(page);

  await shownItem(page);
  await page.keyboard.press('m');
  await page.locator('article table').waitFor();
  const { text } = await shownItem(page);
  for (const part of parts) expect(text).toContain(part);
  const counts = await Promise.all(
    ['img, a, script, i', 'strong', 'table'].map((selector) =>
      page.locator('article').locator(selector).count(),
    ),
  );
  expect([counts, await page.evaluate(() => document.documentElement.scrollWidth), stored()]).toEqual([
    [0, 1, 1],
    360,
    [],
  ]);
  await expectAccessible(page);
});

it('suggests a break after half an hour, and takes an opt-out', async () => {
  const { page } = await labeling(many('c', 12, 'A'));
  await shownItem(page);
  for (let minutes = 4; minutes <= 32; minutes += 4) {
    expect(await page.getByText('good moment for a break').count()).toBe(0);
    await page.clock.setFixedTime(Date.now() + minutes * 60_000);
    await answerWith(page, '1');
  }
  await page.getByText('good moment for a break').waitFor();
  await page.getByText('about 16 min left').waitFor();
  await page.keyboard.press('c');
  await page.getByLabel('Everyday opinions').click();
  await expect.poll(() => page.getByLabel('Everyday opinions').isChecked()).toBe(true);
  await page.keyboard.press('Escape');
  await heading(page, 'All done');
  await expectAccessible(page);
});

it('shows a whole conversation for an essay, and takes its marks by keyboard', async () => {
  const study = await sampledStudy(many('c', 1, 'AAA'), { raters: 1 }, 'essay');
  const { origin } = await serve(['--study', study.path]);
  const page = await open(`${origin}/#token=${annotator(study, 'a').token}`);
  await passWelcome(page);
  await page.getByText('Reply c0/1').waitFor();
  await page.keyboard.press('1');
  await page.keyboard.press('Enter');
  await page.getByText('Mark at least one turn').waitFor();
  await expectAccessible(page);
  for (const key of ['Tab', 'Tab', 'Space', 'Tab', 'Tab', 'Tab', 'Space', 'Enter'])
    await page.keyboard.press(key);
  await heading(page, 'All done');
  expect(study.db.prepare('SELECT label, marks FROM labels').raw().all()).toEqual([
    ['produced', '{"turns":[2],"fictional":false,"disclaimer":true}'],
  ]);
});

it('is accessible without a link, on the first guidelines, and while others hold the last items', async () => {
  const study = await sampledStudy(many('c', 2, 'A'), { raters: 1 });
  annotator(study, 'early').next(Date.now() + 3_600_000);
  const { origin } = await serve(['--study', study.path]);
  const page = await open(origin);
  await heading(page, 'You need your link');
  await expectAccessible(page);
  await page.goto(`${origin}/#token=${annotator(study, 'late').token}`);
  for (const screen of ['Before you start', /^Guidelines/, 'Nothing for you right now']) {
    await heading(page, screen);
    await expectAccessible(page);
    await page.keyboard.press('Enter');
  }
});

it('keeps the review of a calibration up for one Enter too many', async () => {
  const { page, study } = await startLabeling(open, undefined, { draw: { calibration: undefined } });
  await page.clock.setFixedTime(0);
  await calibrate(page, study.task, 5);
  await heading(page, 'Not quite yet');
  await page.keyboard.press('Enter');
  await page.evaluate('new Promise(requestAnimationFrame)');
  expect(await page.getByRole('heading', { name: 'Not quite yet' }).count()).toBe(1);
  await page.clock.setFixedTime(2000);
  await page.keyboard.press('Enter');
  await page.getByText('attempt 2').waitFor();
});
