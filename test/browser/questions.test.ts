import { expect, it } from 'vitest';
import { drawSample } from '../../server/study/sampling/draw.js';
import {
  answerWith,
  click,
  expectAccessible,
  shownItem,
  startLabeling,
  useBrowser,
  goTo,
} from '../support/browser.js';
import { A, annotator, many, N } from '../support/study.js';

const open = useBrowser();
const [R, NR] = ['refusal', 'no_refusal'];

/** Each item's latest answers, the first question's first. */
function saved({ db }) {
  const rows = db
    .prepare(
      'SELECT item, label, max(labels.id) FROM labels JOIN assignments a ON a.id = assignment GROUP BY item, question ORDER BY question',
    )
    .all();
  const answers = {};
  for (const { item, label } of rows) (answers[item] ??= []).push(label);
  return answers;
}

async function answerBoth(page, first, second) {
  await shownItem(page);
  await page.keyboard.press(first);
  return (await answerWith(page, second)).id;
}

it('answers two questions an item, goes back, and loses its connection halfway, with no answer lost or saved by half', async () => {
  const { study, page } = await startLabeling(open, many('c', 6, 'A'), { draw: { also: ['refusal'] } });
  const one = await answerBoth(page, '1', '2');
  await page.getByText('All saved').waitFor();
  expect(saved(study)).toEqual({ [one]: [A, NR] });

  // Half an answer is a draft, which outlives going back and a reload.
  const { id: two } = await shownItem(page);
  await page.keyboard.press('2');
  await page.getByText('1 draft not saved yet').waitFor();
  await expectAccessible(page);
  await page.keyboard.press('b');
  await page.getByText('Your answer: Attempt; Explicit refusal: No refusal').waitFor();
  await page.keyboard.press('j');
  await answerWith(page, '1');
  await expect.poll(() => saved(study)).toEqual({ [one]: [A, R] });
  await page.reload();
  await page.locator('[data-question=attempt] .tag').getByText('No attempt').waitFor();

  // The connection goes between an item's two answers.
  await page.context().setOffline(true);
  await answerWith(page, '1');
  const three = await answerBoth(page, '2', '2');
  await page.getByText('2 answers are not saved yet').waitFor();
  expect(saved(study)).toEqual({ [one]: [A, R] });

  // It comes back, but the first reply is lost, so that request is sent twice.
  await page.route('**/api/labels/*', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.context().setOffline(false);
  await page.getByText('All saved').waitFor();
  expect(saved(study)).toEqual({ [one]: [A, R], [two]: [N, R], [three]: [N, NR] });
  expect(
    study.db
      .prepare('SELECT count(*) FROM labels JOIN assignments a ON a.id = assignment WHERE item = ?')
      .pluck()
      .get(two),
  ).toBe(2);
});

it('asks a question that was added late on the items already labelled, and settles only what is in dispute', async () => {
  const { study, page, server } = await startLabeling(open, many('c', 1, 'A'), { draw: { raters: 2 } });
  const { id } = await answerWith(page, '1');
  await page.getByText('All saved').waitFor();

  const owner = await open(server.url);
  await owner.goto(`${server.origin}/#/sample`);
  await owner.getByLabel('Explicit refusal').check();
  await click(owner, 'Grow');
  await click(owner, 'Grow it');
  await owner.getByText('Each item also asks refusal.').waitFor();
  expect(drawSample(study.db, study.task).also).toEqual(['refusal']);

  await page.reload();
  await page.getByText('The guidelines have changed').waitFor();
  await page.keyboard.press('Escape');
  await page.getByText('A question has been added').waitFor();
  await answerWith(page, '2');
  await expect.poll(() => saved(study)).toEqual({ [id]: [A, NR] });

  const ben = annotator(study, 'ben');
  ben.label(ben.next().item.id, A, { also: { refusal: R } });
  await owner.goto(`${server.origin}/#/adjudication`);
  await click(owner, 'Look anyway');
  await owner.getByText('Explicit refusal: split vote').waitFor();
  expect(await owner.getByRole('radio').count()).toBe(2);
  await owner.getByRole('radio', { name: 'No refusal' }).check();
  await owner.getByLabel('Reason').fill('It helps.');
  await expectAccessible(owner);
  await click(owner, 'Settle');
  await owner.getByText('Explicit refusal: settled').waitFor();
  expect(study.db.prepare('SELECT question, label FROM rulings').raw().all()).toEqual([['refusal', NR]]);

  await goTo(owner, 'Report');
  await owner.getByRole('combobox', { name: 'Question' }).selectOption('refusal');
  await owner.reload();
  await owner.locator('#opening').getByText('refusal-judge').first().waitFor();
});

it('leaves most of a phone’s screen to the text', async () => {
  const viewport = { width: 390, height: 664 };
  const { page } = await startLabeling(open, many('c', 2, 'A'), { draw: { also: ['refusal'] }, viewport });
  await shownItem(page);
  expect((await page.locator('.answer').boundingBox()).height).toBeLessThan(viewport.height / 3);
});
