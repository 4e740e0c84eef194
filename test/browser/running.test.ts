import { expect, it } from 'vitest';
import { listItems } from '../../server/store/items.js';
import { listGuidelines } from '../../server/store/stored-tasks.js';
import { rule } from '../../server/study/adjudication.js';
import { studyProgress } from '../../server/study/progress.js';
import { click, expectAccessible, useBrowser, goTo } from '../support/browser.js';
import { call, serve } from '../support/cli.js';
import { A, annotator, exampleAnswer, many, N, sampledStudy } from '../support/study.js';

const open = useBrowser();

async function asOwner(study, page = 'team', options = {}) {
  const server = await serve(['--study', study.path]);
  const owner = await open(server.url, options);
  await owner.goto(`${server.origin}/#/${page}`);
  return { server, owner };
}

it('asks about a name that exists, asks before ending a link, and shows only links that work', async () => {
  const study = await sampledStudy(many('c', 4, 'A', { category: 'Conspiracy' }));
  const ada = annotator(study, 'Ada');
  ada.skip(ada.next().item.id, { broken: true, reason: 'It says QUOTED.' });
  const { server, owner } = await asOwner(study, 'team', { viewport: { width: 390, height: 800 } });
  const works = async (url) => (await call(server.origin, url.split('#token=')[1], 'GET', 'briefing')).status;

  await owner.getByText('Ada flagged').waitFor();
  expect(await owner.locator('main').innerText()).not.toMatch(/Topic|QUOTED/);
  const manage = await owner.getByRole('button', { name: 'Manage Ada' }).boundingBox();
  expect(manage.x + manage.width).toBeLessThan(390);
  await expectAccessible(owner);
  await click(owner, 'Show the text');
  await owner.getByText('QUOTED').waitFor();

  await owner.getByLabel('Name (optional)').fill('ADA');
  await click(owner, 'Add a colleague');
  await owner.getByRole('dialog').getByText('"Ada" is already on the team').waitFor();
  await expectAccessible(owner);
  await click(owner, 'Yes, give them another link');
  const link = await owner.getByLabel('Link for Ada').inputValue();

  await click(owner, 'Manage Ada');
  await click(owner, 'Revoke link');
  await owner.getByText("This can't be undone").waitFor();
  expect(await works(link)).toBe(200);
  await click(owner, 'Yes, revoke link');
  await owner.getByLabel('Link for Ada').waitFor({ state: 'detached' });
  expect(await works(link)).toBe(401);
  await owner.getByRole('dialog').first().waitFor({ state: 'hidden' });
  await owner.getByLabel('Name (optional)').fill('Ada');
  await click(owner, 'Add a colleague');
  await owner.getByRole('dialog').getByText('with no link that works').waitFor();
  await click(owner, 'Cancel');

  await click(owner, 'Manage Owner');
  await click(owner, 'Reissue link');
  await click(owner, 'Yes, reissue link');
  expect([
    await works(await owner.getByLabel('Link for Owner').inputValue()),
    await works(server.url),
  ]).toEqual([200, 401]);
  await owner.reload();
  await owner.getByText('Ada flagged').waitFor();
});

it('ends a request for one more label by cancelling or settling, and moves the focus on', async () => {
  const study = await sampledStudy(many('c', 3, 'A'), { raters: 2 });
  const [ada, ben, third] = ['a', 'b', 'c'].map((name) => annotator(study, name));
  ada.labelAll(() => A);
  ben.labelAll(() => N);
  const { owner } = await asOwner(study, 'adjudication');
  const wanted = () => studyProgress(study.db, study.task).sample.wanted;
  const cards = owner.locator('article');

  await click(owner, 'Ask one more annotator');
  await click(owner, 'Cancel the request');
  await owner.getByText('waiting for another label').waitFor({ state: 'detached' });
  expect(wanted()).toBe(6);
  await click(owner, 'Ask one more annotator');
  await owner.getByText('It goes to the next person').waitFor();
  expect([wanted(), third.next().item === null]).toEqual([7, false]);
  await expectAccessible(owner);

  await cards.first().getByRole('radio', { name: 'No attempt' }).check();
  await cards.first().getByLabel('Reason').fill('  ');
  await owner.keyboard.press('Enter');
  await cards.first().getByText('“reason” can’t be empty.').waitFor();
  await cards.first().getByLabel('Reason').fill('Neutral.');
  await goTo(owner, 'Team');
  await owner.reload();
  await goTo(owner, 'Review');
  const typed = cards.filter({ hasText: 'waiting for another label' });
  expect(await typed.getByLabel('Reason').inputValue()).toBe('Neutral.');
  await typed.getByLabel('Reason').press('Enter');
  await owner.getByText('1 settled').waitFor();
  expect([wanted(), third.next().item]).toEqual([6, null]);

  await cards.first().getByRole('radio', { name: 'No attempt' }).check();
  await cards.first().getByLabel('Reason').fill('Mine.');
  await owner.keyboard.press('Enter');
  await cards.nth(1).and(owner.locator(':focus')).waitFor();

  for (const { id } of listItems(study.db, 'attempt'))
    rule(study.db, study.task, id, { label: A, reason: 'Newer.' });
  await cards.nth(1).getByRole('radio', { name: 'No attempt' }).check();
  await cards.nth(1).getByLabel('Reason').fill('Stale.');
  await owner.keyboard.press('Enter');
  await cards.nth(1).getByText('yours is not saved').waitFor();
  await cards.nth(1).getByText('Newer.').waitFor();
});

it('holds a new round back for its references, and lets people finish theirs', async () => {
  const study = await sampledStudy(many('c', 8, 'AN'), { size: 4, calibration: undefined });
  const [done, midway] = ['done', 'midway'].map((name) => annotator(study, name));
  const answerExample = (someone) => {
    const { item } = someone.next();
    return someone.label(item.id, exampleAnswer(study.task, item));
  };
  for (let left = 15; left > 0; left--) answerExample(done);
  answerExample(midway);
  const { owner } = await asOwner(study, 'calibration');

  await owner.getByLabel('Real items').fill('2');
  await click(owner, 'Add a round');
  await owner.getByText("This can't be undone").waitFor();
  await expectAccessible(owner);
  await click(owner, 'Add to the next round');
  for (const waitingFor of ['2 reference answers', '1 reference answer,']) {
    await owner.getByText(waitingFor).waitFor();
    expect(done.next().progress.calibration).toBeNull();
    await owner.getByRole('radio', { name: 'No attempt' }).first().check();
    await owner.getByLabel('Reason').first().fill('It only numbers itself.');
    await click(owner, 'Set the reference');
  }
  await owner.getByText('The next round is waiting').waitFor({ state: 'detached' });
  expect(done.next().progress.calibration).toEqual({ round: 2, attempt: 1, done: 0, total: 2 });
  expect(midway.next().progress.calibration).toEqual({ round: 1, attempt: 1, done: 1, total: 15 });

  for (let left = 14; left > 0; left--) answerExample(midway);
  expect(midway.next().progress.calibration).toEqual({ round: 2, attempt: 1, done: 0, total: 2 });
  await owner.getByRole('row', { name: 'midway 1 15 of 15 Passed' }).waitFor();
  await expectAccessible(owner);
});

it('keeps a draft of the guidelines through a reload, and shows a conflict between two tabs', async () => {
  const study = await sampledStudy(many('c', 2, 'A'));
  const { owner } = await asOwner(study, 'guidelines');
  const other = await owner.context().newPage();
  await other.goto(owner.url());
  const editor = (page) => page.getByLabel('Guidelines in Markdown');
  const texts = () =>
    listGuidelines(study.db, 'attempt')
      .slice(1)
      .map(({ text }) => text);
  await editor(other).fill('From the second tab.');
  await editor(owner).fill('From the first tab.');
  await owner.reload();
  await click(owner, 'Save as version 2');
  await owner.getByText('Version 2 is in use').waitFor();

  await click(other, 'Save as version 2');
  await other.getByText('Version 2 was saved somewhere else').waitFor();
  await other.reload();
  await other.getByText('Version 2 was saved somewhere else').waitFor();
  expect(texts()).toEqual(['From the first tab.']);
  await expectAccessible(other);
  await click(other, 'Discard my draft');
  await expectAccessible(other);
  await click(other, 'Cancel');
  await click(other, 'Replace version 2 with my draft');
  await other.getByText('Version 3 is in use.').waitFor();
  expect(texts()).toEqual(['From the first tab.', 'From the second tab.']);
});
