import { it, expect } from 'vitest';
import { studyReport } from '../../server/actions/report.js';
import { latestLook } from '../../server/store/looks.js';
import { useBrowser, heading, click, expectAccessible, goTo } from '../support/browser.js';
import { serve, call } from '../support/cli.js';
import { SCALES, studyWithBadJudge, errsOn, RULES, mockJudge } from '../support/improving.js';
import { modelServer } from '../support/model-server.js';

const open = useBrowser();

async function runVersion(page, parent, rule) {
  await heading(page, `A new version of ${parent}`);
  const prompt = page.getByRole('textbox', { name: /^Prompt/ });
  await prompt.fill(`${await prompt.inputValue()}\n${rule}`);
  await click(page, 'Run it on the tuning items');
  await page
    .getByRole('dialog')
    .getByText(/That costs roughly \$0/)
    .waitFor();
  await click(page, 'Start');
  await click(page, 'See the versions', 'link');
}

it.each([
  ['labels', 'half'],
  ['scores', 'fresh'],
  ['pairs', 'half'],
])('goes from "fails" through kinds and two versions to "holds": %s, on %s items', async (name, unseen) => {
  const scale = SCALES[name];
  const study = await studyWithBadJudge(scale, { size: unseen === 'half' ? 160 : 60 });
  const page = await open((await serve(study.flags)).url);
  page.setDefaultTimeout(60_000);
  await click(page, 'See the results', 'link');
  await page.locator('#opening').getByText('Fails.').waitFor();
  await click(page, 'Read the errors', 'link');
  await heading(page, 'Before you read the errors');
  expect(latestLook(study.db)).toBe(0);
  await click(page, unseen === 'half' ? 'Hold out half, and read the rest' : 'Read them all');
  await heading(page, /^Error 1 of/);

  const tuning = study.sample().filter(({ heldOut }) => !heldOut);
  const wrong = tuning.filter(({ number }) => errsOn(number, ''));
  await heading(page, `Error 1 of ${wrong.length}`);
  const keys = {};
  for (let seen = 1; seen <= wrong.length; seen++) {
    await heading(page, `Error ${seen} of`);
    const id = await page.locator('[data-error]').getAttribute('data-error');
    const kind = wrong.find((item) => item.id === id).number % 4 === 0 ? 'fours' : 'threes';
    if (keys[kind]) await page.keyboard.press(keys[kind]);
    else {
      keys[kind] = `${Object.keys(keys).length + 1}`;
      await page.keyboard.press('n');
      await page.keyboard.type(`${kind}\n`);
    }
  }
  const fours = wrong.filter(({ number }) => number % 4 === 0).length;
  const threes = wrong.length - fours;
  for (const row of [`fours ${fours} `, `threes ${threes} `])
    await page.locator('#kinds').getByRole('row', { name: row }).waitFor();
  await page.keyboard.press('p');
  await page.getByText('Adjudicated').waitFor();
  expect(studyReport(study.db, study.task).sighted).toBe(1);
  await page.keyboard.press('p');
  await page.getByText('Adjudicated').waitFor({ state: 'detached' });
  await expectAccessible(page);

  await runVersion(page, 'main', RULES[0]);
  const second = page.getByRole('region', { name: 'main-v2' });
  await second.getByRole('link', { name: `${threes} items (${threes} threes)` }).waitFor();
  expect(await second.locator('ins').innerText()).toContain(RULES[0].slice(0, -1));
  await second.getByRole('link', { name: 'Read its errors' }).click();
  await runVersion(page, 'main-v2', RULES[1]);
  const third = page.getByRole('region', { name: 'main-v3' });
  await third.getByText(`It fixed ${fours} items (${fours} fours), and broke nothing.`).waitFor();
  await expectAccessible(page);

  await third.getByRole('button', { name: 'Score it on unseen items' }).click();
  await click(page, unseen === 'half' ? 'Start' : 'Grow it');
  await page.getByText(/^main-v3 judged \d+ items/).waitFor();
  if (unseen === 'fresh') {
    study.labelTheRest();
    await page.reload();
    await third.getByRole('link', { name: 'See its score on unseen items' }).click();
  } else await click(page, 'See the result of main-v3', 'link');
  await page.locator('#opening').getByText('Holds.').waitFor();
  const { standing, method } = studyReport(study.db, study.task, [], 'main-v3');
  expect(standing.figure).toMatchObject({
    value: expect.closeTo(1),
    n: unseen === 'half' ? 160 - tuning.length : 96,
  });
  expect(method.paragraph).toContain(
    `main-v3 was made after the owner could read the errors on ${tuning.length} items`,
  );
  expect(method.paragraph).toMatch(/The judge main-v3 is mock.*; it is the owner's version of main-v2\./);

  await page.goto(page.url().replace(/#.*/, '#/compare?on=unseen'));
  await page.getByText('The cheapest judge that holds is main-v3').waitFor();
  await expectAccessible(page);
});

it('stops a run, finishes it without paying twice, and takes no address from the page', async () => {
  const judge = mockJudge(SCALES.labels);
  const gate = {};
  gate.promise = new Promise((resolve) => (gate.resolve = resolve));
  let passed = 0;
  const script = async (body) => {
    if (body.messages[0].content.includes(RULES[0]) && ++passed > 5) await gate.promise;
    return judge(body);
  };
  const study = await studyWithBadJudge(SCALES.labels, { size: 40, items: 60, script });
  const server = await serve(study.flags);
  const page = await open(server.url);
  await goTo(page, 'Errors');
  await click(page, 'Read them all');
  await page.getByRole('textbox', { name: /^Prompt/ }).fill(RULES[0]);
  await click(page, 'Run it on the tuning items');
  await click(page, 'Start');
  await page.getByText('5 of 40').waitFor();
  await page.reload();
  await Promise.all([page.waitForResponse(/api\/work\//), click(page, 'Stop')]);
  gate.resolve();
  await page.getByText('It stopped before the end').waitFor();
  await goTo(page, 'Versions');
  await click(page, 'Finish the tuning items');
  await click(page, 'Start');
  await page.getByText(/^main-v2 judged/).waitFor();
  expect(passed).toBe(40);

  const other = await modelServer(judge);
  const body = {
    judge: { name: 'x', model: 'm', baseUrl: other.baseUrl, command: 'true' },
    baseUrl: other.baseUrl,
    on: 'sample',
  };
  const { json } = await call(server.origin, server.token, 'POST', 'model-work/estimate', body);
  expect(json.host).toBe(new URL(study.model.baseUrl).host);
});
