import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { createProgram } from '../../server/cli/program.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { levelsTask } from '../support/scales.js';
import { many, sampledStudy } from '../support/study.js';

afterEach(() => vi.restoreAllMocks());

/** Runs a command in this process, and returns all that it says. */
async function said(...words) {
  let text = '';
  for (const stream of [process.stdout, process.stderr])
    vi.spyOn(stream, 'write').mockImplementation((piece) => Boolean((text += piece)));
  await createProgram()
    .parseAsync(words, { from: 'user' })
    .catch((error) => (text += error.message));
  return text;
}

function paste(text, command, ...more) {
  const [, line] = new RegExp(`judgecheck (${command}[^\`]*)\``).exec(text);
  return said(...line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', '')), ...more);
}

/** Three people and a judge agree on every row, and another judge is always off. */
function ratings(third = 'Priya') {
  const rows = Array.from({ length: 40 }, (_, at) => {
    const score = 1 + (at % 5);
    const scores = [score, score, score, score, 1 + (score % 5)];
    return [at, `Town news number ${at}`, `Summary ${at}`, ...scores, score, 1, 'ok'].join(',');
  });
  const header = `ID,Article,Summary,Maria,Tom,${third},GPT score,Claude score,Mean,Epoch,Notes`;
  const study = ['--study', join(tempFolder(), 'my ratings.db')];
  const file = tempFile('t.csv', [header, ...rows].join('\n'));
  return { study, importing: ['import', file, '--task', levelsTask(), ...study] };
}
const JUDGES = ['GPT score', 'Claude score'];
const NO_PEOPLE = ['--columns', 'prompt=Article,response=Summary'];
const peopleUpTo = (third) => [
  '--columns',
  `human=Maria,human=Tom,human=${third},judge=${JUDGES.join(',judge=')}`,
];

it('shows the columns of an unclear table, takes them when named, and compares in plain words', async () => {
  const { study, importing } = ratings();
  const refusal = await said(...importing);
  expect(refusal).toMatch(/Maria: 1\n {2}Tom: 1/);
  expect(await said(...importing, ...NO_PEOPLE, ...peopleUpTo('Priya'))).not.toContain('not read as labels');
  expect(JSON.parse(await said('report', ...study, '--json')).humans.agreement).toMatchObject({
    value: 1,
    n: 40,
  });

  const comparison = (await said('compare', ...JUDGES, '--full', ...study)).replace(/\s+/g, ' ');
  expect(comparison).toContain('p < 0.001');
  expect(comparison).toMatch(/Winning rate: the share.*Advantage: the share/);
  expect(comparison).toContain('All items 3.00 3.00');
  expect(comparison).not.toContain('unknown 3.00');
});

it('names the columns of answers that an import left unused, and takes them in afterwards', async () => {
  const { study, importing } = ratings();
  const first = await said(...importing, ...NO_PEOPLE);
  expect(first).toMatch(/in Maria, Tom and Priya was not read as labels/);
  await said(...importing, ...NO_PEOPLE, ...peopleUpTo('Priya'));
  expect(JSON.parse(await said('report', ...study, '--json')).humans.agreement.n).toBe(40);
});

it('takes a column whose name has a comma', async () => {
  const { importing } = ratings('"Rao, Priya"');
  expect(await said(...importing, ...NO_PEOPLE, ...peopleUpTo('Rao, Priya'))).toContain('with 120 labels');
});

it('leads to a sample of the only task that has verdicts, in the same study', async () => {
  const { study, importing } = ratings();
  await said(...importing, ...NO_PEOPLE);
  const refusal = await said('compare', ...JUDGES, ...study);
  expect(refusal).toMatch(/^The task "good" has no sample/);
  expect(await said('compare', ...study, '--task', 'refusal')).toMatch(
    /sample --task refusal --study ".*ratings\.db"`/,
  );
  await paste(refusal, 'sample', '--judge', JUDGES[0]);
  expect(await said('compare', ...JUDGES, ...study)).toContain('finish labeling first');
});

it('keeps the default task in a suggested command where another would be chosen without it', async () => {
  const { path } = await sampledStudy(many('c', 4, 'AR'), { size: 4 }, 'refusal');
  expect(await said('export', 'labels', '--study', path, '--task', 'attempt')).toContain(
    `has no sample yet.\nDraw one: \`judgecheck sample --task attempt --study "${path}"\``,
  );
});

it('confirms the categories that a second import adds, once', async () => {
  const logs = tempFile('c.jsonl', jsonLines(many('c', 3, 'A', { topic: 'Tea', category: null })));
  const topics = ['--topics', tempFile('topics.jsonl', jsonLines([{ text: 'Tea', category: 'Drinks' }]))];
  const importing = ['import', logs, '--study', join(tempFolder(), 's.db')];
  await said(...importing);
  expect(await said(...importing, ...topics)).toContain('Added a category to 3 earlier conversations.');
  expect(await said(...importing, ...topics)).not.toContain('Added a category');
});
