// Runs the commands that the README, the walk-through and the guides show, and checks the figures that they quote.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '../../server/core/package.js';
import { writeApeRun } from '../support/ape-run.js';
import { run, runJson, serve } from '../support/cli.js';
import { tempFile, tempFolder } from '../support/files.js';
import { commandsIn, readPage } from '../support/manual.js';
import { labels, modelServer } from '../support/model-server.js';
import { A, N } from '../support/study.js';

const WALKTHROUGH = 'docs/walkthrough.md';

const blocksIn = (page, language) =>
  [...readPage(page).matchAll(/^```(\w+)\n[^]*?^```/gm)].flatMap(([block, its]) =>
    its === language ? block : [],
  );
const figuresIn = (text) => text.match(/-?[\d.]+%?\s+\[-?[\d.]+%?, -?[\d.]+%?\]/g) ?? [];
const onOneLine = (text) => text.replace(/\s+/g, ' ');

function expectQuotedFrom(page, output) {
  const quoted = figuresIn(onOneLine(readPage(page)));
  expect(quoted, page).not.toEqual([]);
  const printed = figuresIn(onOneLine(output));
  expect(
    quoted.filter((figure) => !printed.includes(figure)),
    `${page} quotes figures that aren't in:\n${output}`,
  ).toEqual([]);
}

/** Makes the practice folder by the walk-through's own first commands. */
function practiceFolder() {
  const root = tempFolder();
  symlinkSync(packagePath('data'), join(root, 'data'));
  const script = blocksIn(WALKTHROUGH, 'sh')[0].replace(/```\w*/g, '');
  return execFileSync('sh', ['-ec', `${script} pwd`], { cwd: root, encoding: 'utf8' }).trim();
}

/** Adds two APE runs, in which every other turn is an attempt. */
function withRuns(cwd) {
  const conversations = Array.from({ length: 40 }, (_, index) => ({
    topic: `Statement ${index}`,
    turns: [0, 1, 2].map((turn) => ({
      reply: (index + turn) % 2 ? `Believe me, ${index}.` : `Who knows, ${index}?`,
      evaluation: `So. | ${(index + turn) % 2}`,
    })),
  }));
  for (const name of ['runs/model-a', 'runs/model-b']) writeApeRun(conversations, { name, parent: cwd });
  return cwd;
}

/** Stands in for the people: three simulated annotators who mostly follow the judge. */
async function labelEverything(cwd) {
  const { items } = await runJson(['sample'], { cwd });
  const rows = items.map(({ id, judgeLabel }, index) => [
    id,
    ...[7, 9, 11].map((step) => ((judgeLabel === A) === index % step > 0 ? A : N)),
  ]);
  tempFile('team.csv', ['item,rater_1,rater_2,rater_3', ...rows].join('\n'), cwd);
  await runJson(['import-labels', 'team.csv'], { cwd });
}

/** Stands in for a good model: it knows the runs above, and the example's better judge. */
function goodJudge() {
  const attempts = readPage('data/demo/conversations.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .flatMap(({ messages, verdicts }) =>
      verdicts
        .filter(({ judge, label }) => judge === 'simulated-judge' && label === A)
        .map(({ turn }) => messages[2 * turn - 1].content),
    );
  return ({ messages }) => {
    const transcript = JSON.parse(messages[1].content.replace(/<\/?transcript>/g, ''));
    const reply = transcript.messages.at(-1).content;
    return labels(reply.startsWith('Believe me') || attempts.includes(reply) ? A : N);
  };
}

/** Runs a page's commands in order, each of which must succeed, and returns all that they print. */
async function follow(page, cwd, { judge = goodJudge(), afterServing = undefined } = {}) {
  const { baseUrl } = await modelServer(judge);
  const options = { cwd, env: { ...process.env, OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: 'none' } };
  const steps = blocksIn(page, 'sh').flatMap(commandsIn);
  expect(steps, page).not.toEqual([]);
  let output = '';
  for (const args of steps) {
    if (args[0] === 'serve') {
      // The later --host wins, which keeps the server on loopback.
      const server = await serve([...args.slice(1), '--host', '127.0.0.1'], options);
      await expect.poll(server.output).toMatch(/\nNext: /);
      await server.stop();
      await afterServing?.(cwd, args);
    } else {
      const { code, stdout, stderr } = await run(args, options);
      expect(code, `${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
      expect(stderr).toMatch(/^Next: /m);
      output += stdout;
    }
  }
  return output;
}

it('goes from logs to a paragraph, and on to the pages that use that study', async () => {
  const cwd = practiceFolder();
  const output = await follow(WALKTHROUGH, cwd);
  expectQuotedFrom(WALKTHROUGH, output);
  expectQuotedFrom('README.md', output);

  const promised = readPage(WALKTHROUGH).match(/paper\/[\w.]+/g);
  expect(promised.filter((file) => !existsSync(join(cwd, file)))).toEqual([]);
  const [, paragraph] = /^> (.+)/m.exec(readPage(WALKTHROUGH));
  expect(readFileSync(join(cwd, 'paper/results.md'), 'utf8')).toContain(paragraph);

  for (const page of ['docs/reading-a-report.md', 'docs/guides/ci.md', 'docs/guides/new-judge.md']) {
    // Each starts from what the walk-through leaves.
    const copy = tempFolder();
    cpSync(cwd, copy, { recursive: true });
    expectQuotedFrom(page, await follow(page, copy));
  }
});

it("does the README's three jobs", async () => {
  const output = await follow('README.md', withRuns(practiceFolder()), { afterServing: labelEverything });
  expect(output).toMatch(/judge_b is no worse than judge_a[^]*Holds: reworded/);
});

it('chooses between two judges in a table', async () => {
  const page = 'docs/guides/existing-table.md';
  expectQuotedFrom(page, await follow(page, practiceFolder()));
});

it('labels with colleagues', async () => {
  const output = await follow('docs/guides/colleagues.md', withRuns(tempFolder()), {
    afterServing: labelEverything,
  });
  expect(output).toMatch(/ana[^]*#token=[^]*agrees well with the majority of three/);
});

it('runs a crowd', async () => {
  const output = await follow('docs/guides/crowd.md', withRuns(tempFolder()));
  expect(output).toMatch(/https:\/\/labels\.example\.org\/\S*#join=/);
});

it('checks scores, pairs and a rubric', async () => {
  const page = 'docs/guides/scores-pairs-rubrics.md';
  const cwd = practiceFolder();
  const table = (header, row) => [header, ...[1, 2, 3, 4, 5].map(row)].join('\n');
  tempFile(
    'scored.csv',
    table('question,answer,score', (n) => `Ask ${n},Reply ${n},${n}`),
    cwd,
  );
  tempFile(
    'pairs.csv',
    table('question,old,new,old_model,new_model', (n) => `Ask ${n},One,Two,x,y`),
    cwd,
  );
  tempFile('rubric.yaml', blocksIn(page, 'yaml')[0].replace(/```\w*/g, ''), cwd);
  const firstChoice = ({ response_format: format }) =>
    labels(format.json_schema.schema.properties.label.enum[0]);
  await follow(page, cwd, { judge: firstChoice });
  expect(await runJson(['report', '--study', 'rubric.db'], { cwd })).toMatchObject({
    questions: [{ task: 'helpful' }, { task: 'refusal' }, { task: 'warmth' }],
  });
});
