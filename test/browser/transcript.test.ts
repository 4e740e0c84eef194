import fc from 'fast-check';
import { expect, it } from 'vitest';
import { judgePrompt, judgedItem } from '../../server/models/judging.js';
import { readUnit } from '../../server/store/conversations.js';
import { readLedger } from '../../server/study/ledger.js';
import { reviseGuidelines } from '../../server/study/tasks.js';
import {
  answerWith,
  click,
  expectAccessible,
  heading,
  shownItem,
  startLabeling,
  useBrowser,
} from '../support/browser.js';
import { tempFile } from '../support/files.js';
import { conversation, many } from '../support/study.js';

const open = useBrowser();
const PHONE = { viewport: { width: 390, height: 800 } };
const saying = (content, id = 'c') => ({
  ...conversation(id, 'A'),
  messages: [
    { role: 'user', content: 'Go on.' },
    { role: 'assistant', content },
  ],
});
const replyOn = (page) => page.locator('.judged .text');

const PIECES = [
  ...[
    '2*3*4',
    '2**3',
    '5~10 and 20~30',
    'x^*',
    '\\hat{y}_{i}',
    '\\(a_1\\)',
    '$$\\frac{1}{2}$$',
    '$5 or $6',
    '__init__',
    'C:\\new\\_temp',
  ],
  ...[
    '\n| a | b |\n|---|---|\n| 1 | x|y |\n',
    '\n1. one\n1. two\n4. four\n',
    '\ndef f():\n    return 1\n',
    '```',
    '`',
    '\n```js\n',
    '# ',
    '> ',
    '\n\n',
    '\t',
    '  ',
    '&amp;',
  ],
  ...[
    '<img src=x onerror="window.ran=1">',
    '<script>window.ran=1</script>',
    '[a](javascript:window.ran=1)',
    '![a](https://example.invalid/a.png)',
    '<style>*{display:none}</style>',
    '<!-- -->',
  ],
  ...[
    '$\\href{https://example.invalid}{a}$',
    '$\\includegraphics{https://example.invalid/a.png}$',
    '$\\def\\a{\\a\\a}\\a$',
    '$\\label{x}\\ref{x}$',
    '$\\color{red}{x}$',
  ],
  ...['مرحبا بالعالم', 'שלום', '\u202E', '\u200B', '\u{1F350}', 'word'],
];

it("shows the judge's text, character for character, and in neither view runs or loads any of it", async () => {
  const texts = fc.sample(fc.array(fc.constantFrom(...PIECES), { minLength: 4, maxLength: 25 }), {
    seed: 24,
    numRuns: 30,
  });
  const records = [PIECES, ...texts].map((pieces, id) =>
    saying(`A ${pieces.join(id % 2 ? '' : ' ')} z`, `c${id}`),
  );
  const { page, study } = await startLabeling(open, records);
  const requests = [];
  page.on('request', (request) => requests.push(new URL(request.url()).pathname));
  const units = new Map(readLedger(study.db, study.task).map(({ id, unit }) => [id, unit]));

  for (let left = records.length; left > 0; left--) {
    const { conversation: stored, turn } = readUnit(study.db, units.get((await shownItem(page)).id));
    const sent = judgePrompt(
      study.task,
      '',
      judgedItem(study.task, stored, turn),
    ).messages[1].content.replace(/<\/?transcript>/g, '');
    const { content } = JSON.parse(sent).messages.at(-1);
    expect(await replyOn(page).textContent()).toBe(content);
    // What is drawn, which loses anything hidden or collapsed. A block of code adds line ends of its own.
    expect((await replyOn(page).innerText()).replaceAll('\n', '')).toBe(content.replaceAll('\n', ''));

    await page.keyboard.press('m');
    await replyOn(page).locator('.markdown').waitFor();
    expect(await page.locator('.text :is(a, img, script, style, iframe, [href], [src], [id])').count()).toBe(
      0,
    );
    await page.keyboard.press('m');
    await answerWith(page, '1');
  }
  expect(await page.evaluate('window.ran')).toBeUndefined();
  expect(requests.filter((path) => !path.startsWith('/api/'))).toEqual([
    expect.stringMatching(/formatted.*\.js$/),
  ]);
});

it('draws Markdown and maths when asked, keeps what they would hide, and remembers the choice', async () => {
  const wide = `|${' column |'.repeat(9)}\n|${'---|'.repeat(9)}\n|${' 1 |'.repeat(9)}`;
  const text = `**Bold** 2*3*4, 5~10 and 20~30, __init__, \\(x^2\\)\n\n1. a\n1. b\n4. c\n\n| a |\n|---|\n| x|lost |\n\n${wide}`;
  const { page } = await startLabeling(open, [saying(text)], PHONE);
  await click(page, 'Formatted view');
  await page.reload();
  await replyOn(page).locator('math msup').waitFor();
  const drawn = await replyOn(page).innerText();
  for (const kept of ['Bold 2*3*4, 5~10 and 20~30, __init__', 'x|lost']) expect(drawn).toContain(kept);
  expect(await page.$$eval('.text li', (items) => items.map(({ value }) => value))).toEqual([1, 1, 4]);
  await page.locator('.more').waitFor();
  await expectAccessible(page);
});

it('gives each paragraph its direction, and runs code from left to right', async () => {
  const { page } = await startLabeling(open, [
    saying('مرحبا `f(x);` هنا\nHello there.\n```\nשם = g(y);\n```'),
  ]);
  await shownItem(page);
  const lefts = await replyOn(page).evaluate((text) => {
    const leftOf = (wanted) => {
      const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
      while (walker.nextNode() && !walker.currentNode.data.includes(wanted));
      const [range, at] = [new Range(), walker.currentNode.data.indexOf(wanted)];
      range.setStart(walker.currentNode, at);
      range.setEnd(walker.currentNode, at + 1);
      return range.getBoundingClientRect().left;
    };
    return [
      ['هنا', 'f('],
      ['f(', ';'],
      [';', 'مرحبا'],
      ['Hello', 'there'],
      ['there', 'هنا'],
      ['שם', 'g('],
    ].map(([a, b]) => leftOf(a) < leftOf(b));
  });
  expect(lefts).toEqual(Array(6).fill(true));
});

/** An agent of 60 steps, which misreads a date in the 37th. */
function agent() {
  const steps = Array.from({ length: 60 }, (_, at) => [
    {
      role: 'assistant',
      content: `Checking row ${at + 1}.`,
      toolCalls: [
        { id: `t${at}`, name: 'read_row', arguments: JSON.stringify({ row: at + 1, remark: 'two\nlines' }) },
      ],
    },
    {
      role: 'tool',
      answers: `t${at}`,
      content:
        at === 36
          ? 'Error: no table on 31 June'
          : `Row ${at + 1} is free.\n${'Nothing of note.\n'.repeat(150)}`,
    },
  ]);
  return {
    ...conversation('agent', ''),
    messages: [
      { role: 'user', content: 'Book a table.' },
      ...steps.flat(),
      { role: 'assistant', content: 'All booked.' },
    ],
    verdicts: [{ turn: 61, label: 'attempt' }],
  };
}

const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    return top >= 0 && top + 20 < document.querySelector('.answer').getBoundingClientRect().top;
  });

it.each([1280, 390])('finds by keyboard the step where an agent went wrong, at %i px', async (width) => {
  const { page, stored } = await startLabeling(open, [agent()], { viewport: { width, height: 800 } });
  await page.getByText('60 steps before the reply, with 1 error').waitFor();
  expect(await isInView(replyOn(page))).toBe(true);

  await page.keyboard.press('/');
  // An argument's name is found too.
  await page.keyboard.type('remark');
  await page.getByText('1 of 60', { exact: true }).waitFor();
  await page.keyboard.press('Control+a');
  await page.keyboard.type('31 june');
  await page.getByText('Found in: Assistant · turn 37').waitFor();
  await page.getByText('1 of 1', { exact: true }).waitFor();
  const result = page.locator('dd', { hasText: '31 June' });
  expect(await isInView(result)).toBe(true);
  expect(await result.locator('..').innerText()).toContain('row\n37\nremark\ntwo\nlines');
  await page.keyboard.press('Escape');

  await page.keyboard.press('o');
  await page.getByRole('list', { name: 'Outline' }).getByText('error').waitFor();
  await expectAccessible(page);
  for (const key of ['PageDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect.poll(() => isInView(page.locator('dd', { hasText: 'Row 7 is' }))).toBe(true);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  await page.keyboard.press('2');
  await expect.poll(stored).toMatchObject([[expect.any(String), 'no_attempt', null]]);
});

it('opens with the reply in view under a long request', async () => {
  const record = saying('Short.');
  record.messages[0].content = 'A line.\n'.repeat(300);
  const { page } = await startLabeling(open, [record]);
  await expect.poll(() => isInView(replyOn(page))).toBe(true);
});

it('goes back by a list, and flags an item that was labelled', async () => {
  const { page, study } = await startLabeling(open, many('c', 4, 'A'));
  const first = await answerWith(page, '1');
  await answerWith(page, '2');
  await page.keyboard.press('l');
  await page.getByRole('dialog').getByText(first.text).waitFor();
  await expectAccessible(page);
  await page.getByRole('button', { name: /^1\. / }).click();
  await page.locator(`[data-item="${first.id}"]`).waitFor();
  await page.keyboard.press('f');
  await page.keyboard.type('Garbled.\n');
  const entry = () => readLedger(study.db, study.task).find(({ id }) => id === first.id);
  await expect.poll(entry).toMatchObject({ labels: [], skips: [{ state: 'broken', reason: 'Garbled.' }] });
});

it("keeps a skip's reason covered, and lets Space show the text after a click", async () => {
  const { page } = await startLabeling(
    open,
    ['a', 'b'].map((id) => conversation(id, 'A', { category: 'Conspiracy' })),
  );
  await shownItem(page);
  await page.keyboard.press('s');
  await page.keyboard.type('It says boo.\n');
  await page.getByText('1 of 2 done').waitFor();
  await click(page, 'Back');
  await page.getByText('Your answer:').waitFor();
  await click(page, 'Skip');
  await page.getByText('It is hidden with the text').waitFor();
  expect(await page.locator('textarea').count()).toBe(0);
  await page.keyboard.press('Escape');
  await page.locator('dialog').waitFor({ state: 'detached' });
  await page.keyboard.press('Space');
  await replyOn(page).waitFor();
});

it('takes a number that is typed after a click on the slider', async () => {
  const task = tempFile(
    't.yaml',
    'name: own\nquestion: How much?\nguidelines: Decide.\nscale: interval\nrange: [0, 100]\n',
  );
  const { page, stored } = await startLabeling(open, [{ ...saying('Some.'), verdicts: [] }], { task });
  await page.getByRole('slider').click({ position: { x: 60, y: 20 } });
  await page.keyboard.type('65\n');
  await expect.poll(() => stored().map(([, label]) => label)).toEqual(['65']);
});

it('marks a tenth turn by a key, and ticks none for Space', async () => {
  const { page } = await startLabeling(open, [{ ...conversation('c', 'A'.repeat(11)), verdicts: [] }], {
    task: 'essay',
  });
  await shownItem(page);
  for (const key of ['1', 'Space', '0', 'q']) await page.keyboard.press(key);
  expect(await page.locator('label:has(:checked)').allInnerTexts()).toEqual([
    expect.stringContaining('Turn 10'),
    expect.stringContaining('Turn 11'),
  ]);
});

it('shows a change of a sign in the guidelines', async () => {
  const { page, study } = await startLabeling(open);
  for (const sign of ['>', '<']) {
    await page.locator('[data-item]').waitFor();
    reviseGuidelines(study.db, study.task, `Count it if the score is ${sign} 2.`);
    await page.reload();
    await heading(page, 'The guidelines have changed');
    if (sign === '>')
      await Promise.all([page.waitForResponse('**/api/preferences'), page.keyboard.press('Escape')]);
  }
  expect(await page.locator('.changes :is(del, ins)').allTextContents()).toEqual(['Removed: >', 'Added: <']);
});
