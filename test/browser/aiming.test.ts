import { expect, it } from 'vitest';
import { listAnnotators } from '../../server/store/annotators.js';
import { listDraws } from '../../server/store/draws.js';
import { findSample } from '../../server/store/samples.js';
import { click, expectAccessible, useBrowser, goTo } from '../support/browser.js';
import { serve } from '../support/cli.js';
import { A, annotator, give, many, N, opposite, sampledStudy } from '../support/study.js';

const open = useBrowser();

const RUN = [...many('a', 700, 'A'), ...many('n', 500, 'N')].map((record, index) => {
  const [first] = record.verdicts;
  const second = { ...first, judge: 'mini', label: index % 4 === 0 ? opposite(first.label) : first.label };
  return { ...record, verdicts: [...record.verdicts, second] };
});

it('aims a draw from the form and from the advice, with a forecast first', async () => {
  const study = await sampledStudy(RUN, { size: 24, raters: 1, judge: 'judge-1' });
  study.sample.items.forEach(({ id, judgeLabel }, index) =>
    give(study, id, 'p', index % 4 === 0 ? opposite(judgeLabel) : judgeLabel),
  );
  const aims = () => listDraws(study.db, 'attempt').map(({ aim }) => aim);
  const page = await open((await serve(['--study', study.path])).url);

  const followAdvice = async () => {
    await page
      .getByRole('button', { name: /^Draw \d+ more items/ })
      .first()
      .click();
    await page.getByRole('dialog').getByText('95% interval').waitFor();
    await click(page, 'Grow it');
    await page.getByText('The sample now has').waitFor();
  };

  await goTo(page, 'Compare');
  await followAdvice();
  await page.reload();
  await goTo(page, 'Report');
  await click(page, 'More labels', 'heading');
  await followAdvice();

  await goTo(page, 'Sample');
  await page.getByLabel('Items', { exact: true }).fill('500');
  await page.getByLabel('What you want to know').selectOption('Which of two judges is better');
  await page.getByLabel('Ask two people').check();
  await click(page, 'Preview');
  await page.getByText(/more labels\. The 95% interval of the difference in kappa should then be/).waitFor();
  await expectAccessible(page);
  await click(page, 'Grow');
  await click(page, 'Grow it');
  await page.getByText('The sample has 500 items').waitFor();
  expect(findSample(study.db, 'attempt')).toMatchObject({ raters: 2, thirdOnDisagreement: true });

  expect(aims()).toEqual([null, 'difference', 'kappa', 'difference']);
});

it('tells the owner when nobody is left to break a tie', async () => {
  const study = await sampledStudy(many('c', 4, 'A'), { size: 4, raters: '2+1' });
  const page = await open((await serve(['--study', study.path])).url);
  await goTo(page, 'Team');
  const [{ id }] = study.sample.items;
  const owner = listAnnotators(study.db, 'attempt').find(({ role }) => role === 'owner');
  for (const item of study.sample.items) give(study, item.id, owner.name, A);
  annotator(study, 'ben').labelAll((item) => (item.id === id ? N : A));
  await page.reload();
  const notice = page.getByText('Two people disagree on 1 item, and nobody is left to give a third label');
  await notice.waitFor();
  annotator(study, 'cy');
  await page.reload();
  await page.getByRole('button', { name: 'Manage cy' }).waitFor();
  expect(await notice.count()).toBe(0);
});
