// The manual names what exists, and all of it. guides.test.ts runs its commands.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { commandReference } from '../../scripts/reference.js';
import { createProgram } from '../../server/cli/program.js';
import { packagePath } from '../../server/core/package.js';
import { routes } from '../../server/http/app.js';
import { judgeRoutes } from '../../server/http/judge-routes.js';
import { setupRoutes } from '../../server/http/setup-routes.js';
import { run } from '../support/cli.js';
import { commandsIn, readPage } from '../support/manual.js';

const filesIn = (folder, ending) =>
  readdirSync(packagePath(folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);

const MANUAL = filesIn('docs', '.md');
const PAGES = ['README.md', 'CHANGELOG.md', ...MANUAL];
const { commands } = createProgram();
const COMMANDS = commands.map((command) => [command.name(), command]);

const anchorFor = (heading) =>
  heading
    .toLowerCase()
    .replace(/^#+ |[^\w -]/g, '')
    .replaceAll(' ', '-');

it.each(PAGES)('%s shows only commands and flags that exist', (page) => {
  for (const [name, ...args] of commandsIn(readPage(page))) {
    const known = commands.find((command) => command.name() === name)?.options.map(({ long }) => long);
    expect(known, `judgecheck ${name}`).toBeDefined();
    const unknown = args.filter((word) => word.startsWith('--') && !known.includes(word));
    expect(unknown, `judgecheck ${name}`).toEqual([]);
  }
});

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
  for (const [link, file, anchor] of readPage(page).matchAll(/(?:\]\(|src=")([^):#"]*)(?:#([^)]+))?[)"]/g)) {
    const target = readPage(file ? join(dirname(page), file) : page);
    if (anchor) expect(target.match(/^#+ .+/gm).map(anchorFor), link).toContain(anchor);
  }
});

it('has the pages that the code points to', () => {
  const source = filesIn('server', '.ts').map(readPage).join('\n');
  const named = [...source.matchAll(/(?:manualPage\('|docs\/)([\w/-]+)/g)].map(
    ([, name]) => `docs/${name}.md`,
  );
  expect(named).not.toEqual([]);
  expect(named.filter((page) => !PAGES.includes(page))).toEqual([]);
});

it.each(MANUAL)('%s names only flags that exist', (page) => {
  const known = ['--help', ...commands.flatMap(({ options }) => options.map(({ long }) => long))];
  const ofOtherTools = ['--log_samples', '--max-old-space-size'];
  const named = [...readPage(page).matchAll(/`(?:[a-z-]+ )*(--[\w-]+)/g)].map(([, flag]) => flag);
  expect(named.filter((flag) => ![...known, ...ofOtherTools].includes(flag))).toEqual([]);
});

it('has a current reference of commands', () => {
  expect(readPage('docs/commands.md'), 'Run `npm run docs`.').toBe(commandReference());
});

it('names only files that exist in the architecture', () => {
  const paths = readPage('docs/architecture.md').match(/(?<=`)[\w-]+\/[\w./-]*(?=`)/g);
  const exists = (path) => existsSync(packagePath(path)) || existsSync(packagePath('server', path));
  expect(paths.filter((path) => !exists(path))).toEqual([]);
});

it('lists every route but those that serve only the pages', () => {
  const nameOf = ({ method, path }) => `${method.toUpperCase()} ${path}`;
  const forPages = [...setupRoutes, ...judgeRoutes].map(nameOf).filter((name) => name !== 'POST /api/logs');
  const promised = routes
    .map(nameOf)
    .filter((name) => ![...forPages, 'GET /api/report/release'].includes(name));
  const listed = readPage('docs/http.md').match(/(?<=`)[A-Z]+ \/api[^`]+/g);
  expect(listed.sort()).toEqual(promised.sort());
});

it('has every page in the README', () => {
  expect(MANUAL.filter((page) => !readPage('README.md').includes(page))).toEqual([]);
});

it.each(COMMANDS)('%s --help has an example that parses', async (name, command) => {
  const { stdout } = await run([name, '--help']);
  const [[shown, ...args]] = commandsIn(`\`${stdout.split('Example:')[1].trim()}\``);
  expect([shown, command.parseOptions(args).unknown]).toEqual([name, []]);
});
