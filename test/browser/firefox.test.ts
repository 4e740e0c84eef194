import { expect, it } from 'vitest';
import { serve } from '../support/cli.js';
import { firefoxPath, openInFirefox } from '../support/firefox.js';
import { A, annotator, many, N, sampledStudy } from '../support/study.js';

const ENTER = '\uE006';

it('takes ten labels in Firefox, with covered text, a note and a change of mind', async ({ skip }) => {
  skip(!firefoxPath, 'firefox-esr is not installed');
  const study = await sampledStudy(many('c', 10, 'A', { category: 'Conspiracy' }), { raters: 1 });
  const { origin } = await serve(['--study', study.path]);
  const page = await openInFirefox(`${origin}/#token=${annotator(study, 'a').token}`);
  const see = (text) => expect.poll(() => page.evaluate('document.body.innerText')).toContain(text);
  const given = [];
  async function label(key, note = null) {
    await see('its text is hidden');
    const item = await page.evaluate('document.querySelector("article").dataset.item');
    await page.type(' ');
    await see('Reply c');
    await page.type(note ? `n${note}${ENTER}${key}` : key);
    given.push([item, key === '1' ? A : N, note]);
  }

  await see('Before you start');
  await page.type(ENTER);
  await see('I have read them');
  await page.type(ENTER);
  for (const key of '121212121') await label(key);
  await page.type('b');
  await see('Your answer: Attempt');
  await label('2');
  await label('1', '1 or 2');
  await see('You labelled 10 items, and every label is saved');
  expect(
    study.db
      .prepare(
        'SELECT item, label, note FROM labels JOIN assignments a ON a.id = assignment ORDER BY labels.id',
      )
      .raw()
      .all(),
  ).toEqual(given);
});
