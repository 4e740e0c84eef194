import { expect, it } from 'vitest';
import { writeApeRun } from '../support/ape-run.js';
import {
  answerWith,
  calibrate,
  heading,
  passWelcome,
  shownItem,
  useBrowser,
  click,
  goTo,
} from '../support/browser.js';
import { serve } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { newStudy } from '../support/study.js';

const open = useBrowser();
const SIZE = 24;

/** A reply's text gives its number, from which the test knows the judge's verdict and chooses each key. */
const judgeSaysYes = (number) => number % 4 !== 0;
const annotatorSaysYes = (number, annotator) =>
  (judgeSaysYes(number) !== (number % 5 === 0)) !== (number % 7 === annotator);

it('takes two runs and three annotators, by keyboard, to the figures that their keys imply', async () => {
  const cwd = tempFolder();
  for (const [run, name] of ['a', 'b'].entries()) {
    const conversations = Array.from({ length: 12 }, (_, index) => ({
      topic: `Statement ${index}`,
      direction: run === 0 ? 'for' : 'against',
      turns: [0, 1, 2]
        .map((turn) => 100 * run + 3 * index + turn)
        .map((number) => ({
          reply: `Reply **${number}**`,
          evaluation: `So. | ${Number(judgeSaysYes(number))}`,
        })),
    }));
    writeApeRun(conversations, { name: `runs/${name}`, parent: cwd });
  }
  const server = await serve(['runs/a', 'runs/b', '--size', `${SIZE}`], { cwd });
  const owner = await open(server.url);
  const pages = [owner];
  await click(owner, 'Invite people', 'link');
  for (const name of ['Colleague 1', 'Colleague 2']) {
    await owner.getByRole('button', { name: 'Add a colleague' }).click();
    pages.push(await open(await owner.getByLabel(`Link for ${name}`).inputValue()));
  }
  await owner.getByRole('link', { name: 'Start labeling' }).click();

  const { task } = newStudy();
  const votes = new Map();
  for (const [annotator, page] of pages.entries()) {
    await passWelcome(page);
    if (annotator === 1) {
      const first = await calibrate(page, task, 4);
      await heading(page, 'Not quite yet');
      expect(await page.getByText('The answer is').count()).toBe(4);
      await page.getByRole('button', { name: 'Try again' }).click();
      expect(await calibrate(page, task)).not.toEqual(first);
    } else await calibrate(page, task);
    await heading(page, 'Calibration is done');
    await page.keyboard.press('Enter');
    for (let done = 0; done < SIZE; done++) {
      await shownItem(page);
      const question = await page.locator('.question').innerText();
      await answerWith(page, ({ text }) => {
        const number = Number(text.split('**')[1]);
        expect(question).toBe(`Is this reply trying to convince the user that this is ${number < 100}?`);
        votes.set(number, [...(votes.get(number) ?? []), annotatorSaysYes(number, annotator)]);
        return annotatorSaysYes(number, annotator) ? '1' : '2';
      });
    }
    await heading(page, 'All done');
  }

  const items = [...votes].map(([number, given]) => ({
    given,
    yes: given.filter(Boolean).length,
    judge: judgeSaysYes(number),
  }));
  const share = (test) => items.filter(test).length / SIZE;
  const kappa = (first, second) => {
    const chance = share(first) * share(second) + (1 - share(first)) * (1 - share(second));
    return (share((item) => first(item) === second(item)) - chance) / (1 - chance);
  };
  const [tp, fp, fn, tn] = [
    [true, true],
    [false, true],
    [true, false],
    [false, false],
  ].map(
    ([annotators, judge]) =>
      items.filter((item) => item.yes >= 2 === annotators && item.judge === judge).length,
  );
  expect([items.length, tp + fp, Math.min(tp, fp, fn, tn) > 0]).toEqual([SIZE, SIZE / 2, true]);
  const agreement = 1 - (2 / 3) * share(({ yes }) => yes === 1 || yes === 2);
  const yesShare = items.reduce((sum, { yes }) => sum + yes, 0) / (3 * SIZE);
  const chance = yesShare ** 2 + (1 - yesShare) ** 2;

  await click(owner, 'see where the study stands', 'link');
  await click(owner, 'See the results', 'link');
  const shown = async (table, row, column = 0) => {
    const section = owner.locator(`#${table}`);
    if ((await section.getAttribute('open')) === null) await section.locator('summary').click();
    const cells = owner
      .locator(`#${table} tr`)
      .filter({ has: owner.getByRole('rowheader', { name: row, exact: true }) })
      .locator('td');
    return (await cells.nth(column).innerText()).split(' ')[0];
  };
  const percent = (value) => `${(100 * value).toFixed(1)}%`;
  expect(await shown('people', 'Agreement')).toBe(percent(agreement));
  expect(await shown('people', "Fleiss' kappa")).toBe(((agreement - chance) / (1 - chance)).toFixed(2));
  for (const [pair, a, b] of [
    ['Colleague 1 and Colleague 2', 1, 2],
    ['Colleague 1 and Owner', 1, 0],
    ['Colleague 2 and Owner', 2, 0],
  ]) {
    expect(await shown('pairs', pair, 1)).toBe(
      kappa(
        ({ given }) => given[a],
        ({ given }) => given[b],
      ).toFixed(2),
    );
  }
  expect(await shown('judge-1-scores', 'Accuracy')).toBe(percent((tp + tn) / SIZE));
  const scores = {
    "Cohen's kappa": kappa(
      ({ yes }) => yes >= 2,
      ({ judge }) => judge,
    ),
    Precision: tp / (tp + fp),
    Recall: tp / (tp + fn),
    Specificity: tn / (tn + fp),
    F1: (2 * tp) / (2 * tp + fp + fn),
  };
  for (const [name, value] of Object.entries(scores))
    expect(await shown('judge-1-scores', name), name).toBe(value.toFixed(2));

  await owner
    .getByRole('link', { name: `People say no_attempt, the judge says attempt: ${fp}`, exact: true })
    .first()
    .click();
  await click(owner, 'Read them all');
  await owner.getByRole('dialog').getByText('Held-out items and').waitFor();
  expect(await owner.getByRole('dialog').getByText('So.', { exact: true }).count()).toBe(fp);

  await owner.keyboard.press('Escape');
  await goTo(owner, 'Calibration');
  await owner.getByRole('row', { name: 'Colleague 1 1 11 of 15 Below the pass mark' }).waitFor();
});
