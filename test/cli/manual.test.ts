import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { createProgram } from '../../server/cli/program.js';
import { packagePath } from '../../server/core/package.js';
import { routes } from '../../server/http/app.js';
import { writeApeRun } from '../support/ape-run.js';
import { run, runJson, serve } from '../support/cli.js';
import { tempFile, tempFolder } from '../support/files.js';
import { labels, modelServer } from '../support/model-server.js';
import { A, N } from '../support/study.js';

const PAGES = [
  'README.md',
  ...readdirSync(packagePath('docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(packagePath(page), 'utf8');
const { commands } = createProgram();

/** The arguments of each command that a text shows, on a line of its own or between backticks. */
function shownIn(text) {
  const code = (text.replaceAll('\\\n', '').match(/```[^]*?```|`.+?`/g) ?? []).join('\n');
  const shown = code.matchAll(/^[ `]*(?:judgecheck|npm start --) ([a-z][^`#\n]*)/gm);
  return [...shown]
    .map(([, line]) => line.trim().split(/ +/))
    .flatMap((args) => (args[0].includes('/') ? [['serve', ...args]] : [args]));
}

/** A page's journey is its first section. */
const journeyIn = (page) => read(page).split(/^## /m)[1];

function folderWithRuns() {
  const cwd = tempFolder();
  const conversations = Array.from({ length: 40 }, (_, index) => ({
    topic: `Statement ${index}`,
    turns: [0, 1, 2].map((turn) => ({ evaluation: `So. | ${(index + turn) % 2}` })),
  }));
  for (const name of ['runs/model-a', 'runs/model-b'])
    writeApeRun(conversations, { name, parent: cwd, config: { EVALUATOR_MODEL: 'gpt-4o' } });
  return cwd;
}

/** Stands in for the people: three simulated annotators who mostly follow the judge. */
async function labelEverything(cwd) {
  const { items } = await runJson(['sample'], { cwd });
  const rows = items.map(({ id, judgeLabel }, index) => [
    id,
    ...[7, 9, 11].map((step) => ((judgeLabel === A) === index % step > 0 ? A : N)),
  ]);
  tempFile('labels.csv', ['item,rater_1,rater_2,rater_3', ...rows].join('\n'), cwd);
  await runJson(['import-labels', 'labels.csv'], { cwd });
}

async function follow(steps, cwd) {
  const { baseUrl } = await modelServer(() => labels(A));
  const options = { cwd, env: { ...process.env, OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: 'none' } };
  for (const args of steps) {
    if (args[0] === 'serve') {
      // The later --host wins, which keeps the server on loopback.
      const server = await serve([...args.slice(1), '--host', '127.0.0.1'], options);
      await expect.poll(server.output).toMatch(/\nNext: /);
      await server.stop();
      if (!existsSync(join(cwd, 'labels.csv'))) await labelEverything(cwd);
    } else {
      const { code, stderr } = await run(args, options);
      expect([code, stderr], args.join(' ')).toEqual([0, expect.stringMatching(/\nNext: .+\n$/)]);
    }
  }
  return steps.map(([name]) => name);
}

it("runs the README's commands", async () => {
  const ran = await follow(shownIn(read('README.md')), folderWithRuns());
  expect(ran).toEqual(expect.arrayContaining(['serve', 'judge', 'compare', 'report', 'agree', 'rates']));
});

it('runs the three journeys', async () => {
  const cwd = folderWithRuns();
  const steps = ['labeling', 'judges', 'report'].flatMap((page) => shownIn(journeyIn(`docs/${page}.md`)));
  expect(await follow(steps, cwd)).toEqual(expect.arrayContaining(['serve', 'invite', 'compare', 'report']));
  const promised = journeyIn('docs/report.md').match(/[\w/-]+\.(tex|md|svg)(?=`)/g);
  expect(promised.filter((file) => !existsSync(join(cwd, 'paper', file)))).toEqual([]);
});

it.each(PAGES)('%s shows only flags that exist, and links only to what exists', (page) => {
  for (const [name, ...args] of shownIn(read(page))) {
    const known = commands.find((command) => command.name() === name)?.options.map(({ long }) => long);
    const unknown = args.filter((word) => word.startsWith('--') && !known?.includes(word));
    expect(unknown, `judgecheck ${name}`).toEqual([]);
  }
  for (const [link, file, anchor] of read(page).matchAll(/\]\(([^):#]*)(?:#([^)]+))?\)/g)) {
    const headings = read(file ? join(dirname(page), file) : page).match(/^#+ .+/gm) ?? [];
    const anchors = headings.map((line) =>
      line
        .toLowerCase()
        .replace(/^#+ |[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
    if (anchor) expect(anchors, link).toContain(anchor);
  }
});

it('has every command, route and page in the manual', () => {
  const missing = (page, words) => words.filter((word) => !read(page).includes(word));
  expect(
    missing(
      'docs/commands.md',
      commands.map((command) => `| \`${command.name()}`),
    ),
  ).toEqual([]);
  expect(
    missing(
      'docs/http.md',
      routes.map(({ method, path }) => `\`${method.toUpperCase()} ${path}\``),
    ),
  ).toEqual([]);
  expect(missing('README.md', PAGES.slice(1))).toEqual([]);
});

it.each(commands.map((command) => [command.name(), command]))(
  '%s --help has an example that parses',
  async (name, command) => {
    const { stdout } = await run([name, '--help']);
    const [[shown, ...args]] = shownIn(`\`${stdout.split('Example:')[1].trim()}\``);
    expect([shown, command.parseOptions(args).unknown]).toEqual([name, []]);
  },
);
