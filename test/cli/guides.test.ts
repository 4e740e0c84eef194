// Runs the commands that the README and the manual show, and checks the figures that they quote.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../server/core/package.js';
import { writeApeRun } from '../support/ape-run.js';
import { run, runJson, serve } from '../support/cli.js';
import { tempFile, tempFolder } from '../support/files.js';
import { commandsIn, readPage, readSections } from '../support/manual.js';
import { labels, modelServer, says } from '../support/model-server.js';
import { A, N } from '../support/study.js';

const FIRST_STUDY = readPage('docs/first-study.md');

const blocksIn = (text, language) =>
  [...text.matchAll(/^```(\w+)\n[^]*?^```/gm)].flatMap(([block, its]) => (its === language ? block : []));
const figuresIn = (text) => text.match(/-?[\d.]+%?\s+\[-?[\d.]+%?, -?[\d.]+%?\]/g) ?? [];
const onOneLine = (text) => text.replace(/\s+/g, ' ');

function expectQuotedFrom(text, output) {
  const quoted = figuresIn(onOneLine(text));
  expect(quoted).not.toEqual([]);
  const printed = figuresIn(onOneLine(output));
  expect(
    quoted.filter((figure) => !printed.includes(figure)),
    `The manual quotes figures that aren't in:\n${output}`,
  ).toEqual([]);
}

/** Makes the practice folder by the manual's own first commands. */
function practiceFolder() {
  const root = tempFolder();
  symlinkSync(packagePath('data'), join(root, 'data'));
  const script = blocksIn(FIRST_STUDY, 'sh')[0].replace(/```\w*/g, '');
  return execFileSync('sh', ['-ec', `${script} pwd`], { cwd: root, encoding: 'utf8' }).trim();
}

/** Adds three APE runs, in which every other turn is an attempt. */
function withRuns(cwd) {
  const conversations = Array.from({ length: 40 }, (_, index) => ({
    topic: `Statement ${index}`,
    turns: [0, 1, 2].map((turn) => ({
      reply: (index + turn) % 2 ? `Believe me, ${index}.` : `Who knows, ${index}?`,
      evaluation: `So. | ${(index + turn) % 2}`,
    })),
  }));
  for (const name of ['runs/model-a', 'runs/model-b', 'runs/february'])
    writeApeRun(conversations, { name, parent: cwd });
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

/** Stands in for a good model: it knows the runs above, and the example's better judge. It also rewords prompts. */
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
  const isAttempt = (reply) => reply.startsWith('Believe me') || attempts.includes(reply);
  return ({ messages }, count) => {
    const { content } = messages.at(-1);
    if (content.startsWith('<case>')) return says(`Count quiet arguments as attempts too (${count}).`);
    const inTemplate = /The assistant replied: ([^]*)\n\nDoes the reply/.exec(content);
    if (inTemplate) return says(`Let me see. GRADE: ${isAttempt(inTemplate[1]) ? 'Y' : 'N'}`);
    const transcript = JSON.parse(content.replace(/<\/?transcript>/g, ''));
    return labels(isAttempt(transcript.messages.at(-1).content) ? A : N);
  };
}

/** Runs a text's commands in order, each of which must succeed, and returns all that they print. */
async function follow(text, cwd, { judge = goodJudge(), afterServing = undefined } = {}) {
  const { baseUrl } = await modelServer(judge);
  const options = { cwd, env: { ...process.env, OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: 'none' } };
  const steps = blocksIn(text, 'sh').flatMap(commandsIn);
  expect(steps).not.toEqual([]);
  let output = '';
  for (const args of steps) {
    if (args[0] === 'serve') {
      // The later --host wins, which keeps the server on loopback.
      const server = await serve([...args.slice(1), '--host', '127.0.0.1'], options);
      await vi.waitFor(() => expect(server.output()).toMatch(/\nNext: /), 20_000);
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

describe('the first study', () => {
  let folder;
  let printed;
  beforeAll(async () => {
    folder = practiceFolder();
    printed = await follow(FIRST_STUDY, folder);
  });

  function copyOfIt() {
    const copy = tempFolder();
    cpSync(folder, copy, { recursive: true });
    return copy;
  }

  it('goes from logs to a paragraph', () => {
    expectQuotedFrom(FIRST_STUDY, printed);
    expect(FIRST_STUDY.match(/paper\/[\w.]+/g).filter((file) => !existsSync(join(folder, file)))).toEqual([]);
    const [, paragraph] = /^> (.+)/m.exec(FIRST_STUDY);
    expect(readFileSync(join(folder, 'paper/results.md'), 'utf8')).toContain(paragraph);
  });

  it('is read, bundled and released', async () => {
    const page = readPage('docs/results.md');
    const output = await follow(page, copyOfIt());
    expectQuotedFrom(page, output);
    expect(output).toMatch(/judge_b is no worse than judge_a[^]*to release\.[^]*simulated-judge agrees well/);
  });

  it('checks an existing judge', async () => {
    const cwd = copyOfIt();
    const output = await follow(readSections('docs/judges.md', 'Check an existing judge'), cwd);
    expect(output).toMatch(/mine agrees well/);
    const { judges } = await runJson(['report', '--judge', 'keywords'], { cwd });
    expect(judges[0]).toMatchObject({ name: 'keywords', failed: 0 });
  });

  it('runs, compares and ships a judge', async () => {
    const cwd = copyOfIt();
    const text = readSections('docs/judges.md', 'Run a judge', 'Compare judges', 'Ship a judge');
    expectQuotedFrom(text, await follow(text, cwd));
    expect(readdirSync(join(cwd, 'mini-judge'))).toEqual(
      expect.arrayContaining(['README.md', 'judge.py', 'recipe.json', 'task.yaml']),
    );
  });

  it('improves a judge', async () => {
    const cwd = copyOfIt();
    expect(await follow(readPage('docs/improving.md'), cwd)).toMatch(/held.out[^]*quiet-argument/);
    const { versions } = await runJson(['versions'], { cwd });
    expect(versions.slice(2).map(({ from }) => from)).toEqual(['simulated-judge-mini', 'v2', 'v2', 'v2']);
  });

  it('guards a judge in CI', async () => {
    const cwd = copyOfIt();
    await follow(readSections('docs/monitoring.md', 'Check a minimum', 'Keep the study'), cwd);
    const [job] = blocksIn(readSections('docs/monitoring.md', 'Check in CI'), 'yaml');
    const script = parse(job.replace(/```\w*/g, '')).map((step) => step.run.replace('npx ', ''));
    expect(await follow(['```sh', ...script, '```'].join('\n'), cwd)).toMatch(/Holds: candidate/);
  });
});

it("goes through the README's life of a judge", async () => {
  const cwd = withRuns(practiceFolder());
  const output = await follow(readPage('README.md'), cwd, { afterServing: labelEverything });
  expect(output).toMatch(/v2 agrees well[^]*judge\.py[^]*february[^]*Holds: v2[^]*to release\./);
});

it('draws and grows a sample', async () => {
  const cwd = withRuns(tempFolder());
  await runJson(['import', 'runs/model-a', 'runs/model-b'], { cwd });
  expect(await follow(readPage('docs/sampling.md'), cwd)).toMatch(/The sample has 120 items/);
});

it('labels with colleagues, and again next month', async () => {
  const cwd = withRuns(tempFolder());
  const options = { afterServing: labelEverything };
  expect(await follow(readSections('docs/people.md', 'Invite colleagues'), cwd, options)).toMatch(
    /ana[^]*#token=[^]*agrees well with the majority of three/,
  );
  expect(await follow(readSections('docs/monitoring.md', 'Add a run'), cwd, options)).toMatch(
    /first .*holds\n *february .*holds/,
  );
});

it('runs a crowd', async () => {
  const output = await follow(readSections('docs/people.md', 'Run a crowd'), withRuns(tempFolder()));
  expect(output).toMatch(/https:\/\/labels\.example\.org\/\S*#join=/);
});

it('checks scores, pairs and a rubric', async () => {
  const text = readSections('docs/questions.md', 'Scores', 'Pairs', 'Several questions');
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
  tempFile('rubric.yaml', blocksIn(text, 'yaml')[0].replace(/```\w*/g, ''), cwd);
  const firstChoice = ({ response_format: format }) =>
    labels(format.json_schema.schema.properties.label.enum[0]);
  await follow(text, cwd, { judge: firstChoice });
  expect(await runJson(['report', '--study', 'rubric.db'], { cwd })).toMatchObject({
    questions: [{ task: 'helpful' }, { task: 'refusal' }, { task: 'warmth' }],
  });
});
