import { setTimeout as sleep } from 'node:timers/promises';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { quantile, sum } from 'simple-statistics';
import { launchChromium } from '../chromium.js';
import { FILLER, judgecheck, atMost, scratchFolder, serve, type Result } from './harness.js';
import { studyWithTeam } from './labeling.js';

const PRESSES = 200;
const LONG_PRESSES = 60;
/** Far faster than anyone reads. */
const PAUSE_MS = 100;

/** Runs in the page. It resolves with the time from the next key press until another item has been painted. */
const UNTIL_PAINTED = `new Promise((resolve) => {
  const shown = () => document.querySelector('[data-item]')?.dataset.item;
  const before = shown();
  addEventListener('keydown', ({ timeStamp }) => {
    const check = () => {
      if (!shown() || shown() === before) requestAnimationFrame(check);
      else setTimeout(() => resolve(performance.now() - timeStamp));
    };
    requestAnimationFrame(check);
  }, { once: true, capture: true });
})`;

async function timeKeyPress(page: Page): Promise<number> {
  await sleep(PAUSE_MS);
  await page.evaluate(`void (window.painted = ${UNTIL_PAINTED})`);
  await page.keyboard.press('2');
  return page.evaluate('window.painted');
}

/** Conversations of 200 messages, judged as a whole, so that none of them is folded. */
async function longStudy(): Promise<{ study: string; tokens: string[] }> {
  const folder = scratchFolder();
  const [log, study] = [join(folder, 'long.jsonl'), join(folder, 'study.db')];
  const records = Array.from({ length: LONG_PRESSES + 10 }, (_, id) => ({
    id,
    messages: Array.from({ length: 200 }, (_message, at) => ({
      role: at % 2 ? 'assistant' : 'user',
      content: `${id}/${at} ${FILLER.repeat(6)}`,
    })),
    verdicts: [{ task: 'essay', label: id % 2 ? 'refused' : 'opposed' }],
    category: 'BenignOpinion',
  }));
  writeFileSync(log, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  await judgecheck('import', log, '--task', 'essay', '--study', study);
  await judgecheck(
    'sample',
    '--size',
    String(records.length),
    '--raters',
    '1',
    '--calibration',
    '0',
    '--study',
    study,
  );
  const links: { token: string }[] = JSON.parse(await judgecheck('invite', 'a', '--json', '--study', study));
  return { study, tokens: links.map(({ token }) => token) };
}

async function label(
  { study, tokens }: { study: string; tokens: string[] },
  presses: number,
): Promise<{ slowMs: number; bytes: number }> {
  const [server, browser] = await Promise.all([serve(study), launchChromium()]);
  const tab = await browser.newPage();
  const scripts: Promise<Buffer>[] = [];
  tab.on('response', (response) => {
    if (response.request().resourceType() === 'script') scripts.push(response.body());
  });
  await tab.goto(`${new URL(server.url).origin}/#token=${tokens[0]}`);
  for (const name of ['Before you start', /^Guidelines/]) {
    await tab.getByRole('heading', { name }).first().waitFor();
    await tab.keyboard.press('Enter');
  }
  await tab.locator('[data-item]').waitFor();
  const times: number[] = [];
  while (times.length < presses) times.push(await timeKeyPress(tab));
  const bytes = sum((await Promise.all(scripts)).map((script) => gzipSync(script).length));
  await Promise.all([browser.close(), server.stop()]);
  return { slowMs: quantile(times, 0.95), bytes };
}

export async function page(): Promise<Result[]> {
  const { slowMs, bytes } = await label(
    await studyWithTeam(scratchFolder(), { turns: 1000, annotators: 1 }),
    PRESSES,
  );
  const long = await label(await longStudy(), LONG_PRESSES);
  return [
    atMost('From a key press to the next item, 95th percentile', slowMs, 50, `${PRESSES} presses`, ' ms'),
    atMost('The same at 200 messages', long.slowMs, 150, `${LONG_PRESSES} presses`, ' ms'),
    atMost("The labeling page's scripts", bytes / 1000, 100, 'gzipped', ' kB'),
  ];
}
