import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { describeChecks } from '../../server/study/crowd/check-items.js';
import { changeOpenLink } from '../../server/study/crowd/link.js';
import { describeCrowd } from '../../server/study/crowd/crowd-members.js';
import {
  answerWith,
  click,
  expectAccessible,
  heading,
  passWelcome,
  useBrowser,
  goTo,
} from '../support/browser.js';
import { serve } from '../support/cli.js';
import { crowdStudy, joiner } from '../support/crowd.js';
import { hasOpenssl, serveBehindProxy } from '../support/proxy.js';
import { many, sampledStudy } from '../support/study.js';

const open = useBrowser();
const rightKey = ({ text }) => (text.endsWith('/1') ? '1' : '2');
const wrongKey = (item) => (rightKey(item) === '1' ? '2' : '1');

async function agreeAndJoin(page, id = undefined) {
  if (id) await page.getByLabel('Your participant ID').fill(id);
  await page.getByLabel('I agree to take part').check();
  await click(page, 'Join the study');
}

async function expectFitForAll(page) {
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  await expectAccessible(page);
  await page.setViewportSize({ width: 1280, height: 800 });
}

it('takes a person from the link to the code, and back to it', async () => {
  const study = await crowdStudy({ quota: 3 });
  const { origin } = await serve(['--study', study.path]);
  const link = `${origin}/?PROLIFIC_PID=p1&STUDY_ID=s#join=${study.token}`;
  const page = await open(link);
  await page.getByText('You are joining as p1').waitFor();
  await expectFitForAll(page);
  await click(page, 'Join the study');
  expect(await page.locator('input:invalid').getAttribute('type')).toBe('checkbox');
  await agreeAndJoin(page);
  await passWelcome(page);
  expect(page.url()).toBe(`${origin}/`);
  for (let left = 3; left > 0; left--) await answerWith(page, rightKey);
  await page.getByText('DONE-42').waitFor();
  await expectFitForAll(page);

  await page.goto(link);
  await page.getByText('DONE-42').waitFor();
  expect(describeCrowd(study.db, study.task).people).toMatchObject([
    { name: 'p1', labels: 3, finished: true },
  ]);

  changeOpenLink(study.db, study.task, { quota: 5 });
  await page.reload();
  await page.getByText('3 of 5 done').waitFor();
  await page.getByText('your completion code is DONE-42').waitFor();
  await expectFitForAll(page);
});

it('finds the id wherever a platform puts it, and says why someone cannot join', async () => {
  const study = await crowdStudy({ size: 4, pool: 0, people: 1 });
  const { origin } = await serve(['--study', study.path]);
  const link = `${origin}/#join=${study.token}`;
  for (const ending of ['?PROLIFIC_PID=p%201', '&PROLIFIC_PID=p+1', '&idParam=worker?worker=p%201'])
    await (await open(link + ending)).getByText('You are joining as p 1').waitFor();

  const first = await open(`${link}&PROLIFIC_PID={{%PROLIFIC_PID%}}`);
  await agreeAndJoin(first, 'Ana');
  await heading(first, 'Before you start');
  await first.goto(link);
  await agreeAndJoin(first, 'ana ');
  await heading(first, 'Before you start');

  const other = await open(link);
  for (const [id, message] of [
    ['ana', 'already joined'],
    ['ben', 'This study is full'],
  ]) {
    await agreeAndJoin(other, id);
    await other.getByRole('alert').getByText(message).waitFor();
  }
  await expectFitForAll(other);
});

it('lets the owner set checks, open the link, undo a stop, get the people and close it', async () => {
  const study = await sampledStudy(many('c', 20, 'AN'), { size: 10 });
  const server = await serve(['--study', study.path]);
  const owner = await open(server.url);
  await goTo(owner, 'Crowd');
  await owner.getByLabel('Items to add').fill('4');
  await click(owner, 'Add items for checks');
  await owner.getByRole('dialog').getByText("This can't be undone").waitFor();
  expect(describeChecks(study.db, study.task)).toEqual([]);
  await expectAccessible(owner);
  await click(owner, 'Yes, add');
  await owner.getByText('Added 4 items.').waitFor();
  for (let index = 0; index < 4; index++) {
    const card = owner.locator('article.card').nth(index);
    await card
      .getByRole('radio')
      .nth(Number(rightKey({ text: (await card.locator('.text').last().innerText()).trim() })) - 1)
      .check();
    await card.getByLabel('Reason').fill('Simulated.');
    await card.getByRole('button', { name: 'Set the reference' }).click();
    await owner.getByText(`With a reference: ${index + 1} of 4`).waitFor();
  }
  expect(await owner.getByText('Added 4 items.').count()).toBe(0);
  await owner.getByLabel('Completion code').fill('C0DE');
  await click(owner, 'Make the link');
  const link = await owner.getByLabel('Link for everyone').inputValue();
  await owner.getByText('the study has 4').waitFor();
  await owner.getByLabel('Items for each').fill('7');
  await click(owner, 'Save the settings');
  await owner.getByText('The settings are saved.').waitFor();

  const page = await open(link);
  await agreeAndJoin(page, 'ana');
  await passWelcome(page);
  const work = () => describeCrowd(study.db, study.task).people[0];
  for (let labels = 1; !work().excluded; labels++) {
    await answerWith(page, wrongKey);
    await expect.poll(() => work().labels).toBe(labels);
  }
  await heading(page, 'Your part has ended');
  expect(await page.locator('main').innerText()).not.toMatch(/C0DE|check/);
  await expectFitForAll(page);

  await owner.getByText('Failed 4 of their last 4 hidden checks.').waitFor();
  await expectFitForAll(owner);
  await click(owner, 'Undo the stop of ana');
  await click(owner, 'Close the link');
  await click(owner, 'Yes, close it');
  await heading(owner, /closed$/);
  for (let left = 7 - work().labels; left > 0; left--) await answerWith(page, rightKey);
  await page.getByText('C0DE').waitFor();

  const [file] = await Promise.all([
    owner.waitForEvent('download'),
    click(owner, 'People as CSV, for paying them'),
  ]);
  expect(await text(await file.createReadStream())).toMatch(/\nana,7,\d+,0,4,true,/);
  const late = await open(link);
  await agreeAndJoin(late, 'ben');
  await late.getByText('This link has been closed').waitFor();
});

it.skipIf(!hasOpenssl)('works behind an HTTPS proxy, under a path (needs openssl)', async () => {
  const study = await crowdStudy({ quota: 2 });
  const { server, publicUrl } = await serveBehindProxy(study);
  // The proxy's certificate was made for this test, and no authority has signed it.
  const selfSigned = { ignoreHTTPSErrors: true };
  const owner = await open(server.url, selfSigned);
  await goTo(owner, 'Crowd');
  await click(owner, 'Make another link');
  const link = await owner.getByLabel('Link for everyone').inputValue();

  const page = await open(`${link}&PROLIFIC_PID=p1`, selfSigned);
  await agreeAndJoin(page);
  await passWelcome(page);
  for (let left = 2; left > 0; left--) await answerWith(page, rightKey);
  await page.getByText('DONE-42').waitFor();
  expect(page.url()).toBe(`${publicUrl}/`);
  await owner.getByRole('row', { name: /^p1 Finished 2/ }).waitFor();
});

it('survives a lost reply to Join, offers to continue, and says how a skipper is paid', async () => {
  const study = await crowdStudy({ quota: 1, exitCode: 'EXIT-7' });
  const link = `${(await serve(['--study', study.path])).origin}/#join=${study.token}`;
  const page = await open(link);
  await page.route('**/api/join', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await agreeAndJoin(page, 'Ana');
  await page.getByText("The server can't be reached").waitFor();
  await page.reload();
  await agreeAndJoin(page, 'Ana');
  await passWelcome(page);

  await page.goto(link);
  await click(page, 'Continue as Ana');
  for (let done = 0; done < 3; done++) {
    await page.getByText(`${done} of `).waitFor();
    await page.locator('[data-item]').waitFor();
    await page.keyboard.press('s');
    await page.keyboard.press('Enter');
    await page.locator('dialog').waitFor({ state: 'detached' });
  }
  await page.getByText('EXIT-7').waitFor();
  expect(await page.getByText('DONE-42').count()).toBe(0);
  await expectFitForAll(page);
  expect(describeCrowd(study.db, study.task).people).toHaveLength(1);
});

it('undoes one stop for a double click', async () => {
  const study = await crowdStudy();
  for (const name of ['ana', 'ben']) joiner(study, name).work({ ms: () => 0 });
  const page = await open((await serve(['--study', study.path])).url);
  await goTo(page, 'Crowd');
  await page.getByLabel('Undo the stop of ana').hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await page.getByLabel('Undo the stop of ana').waitFor({ state: 'detached' });
    await expect.poll(() => page.getByLabel('Undo the stop of ben').isEnabled()).toBe(true);
  }
  expect(describeCrowd(study.db, study.task).people.map(({ excluded }) => excluded)).toEqual([false, true]);
});
