// contract.txt holds what the manual shows, or has shown in a release. Nothing else is pinned, and nothing is ever taken out.
import { copyFileSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createProgram } from '../../server/cli/program.js';
import { unique } from '../../server/core/collections.js';
import { packagePath } from '../../server/core/package.js';
import { routes } from '../../server/http/app.js';
import * as exported from '../../server/index.js';
import { runJson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { readPage } from '../support/manual.js';
import { tour } from '../support/tour.js';

const FIGURE = ['value', 'low', 'high', 'n'];
const isFigure = (value) => FIGURE.every((key) => Object.hasOwn(value ?? {}, key));

/** Every key of a reply, as [its object's path, the key]. A Figure is pinned as one word. */
function* keysIn(value, path) {
  if (Array.isArray(value)) for (const entry of value) yield* keysIn(entry, `${path}[]`);
  else if (typeof value === 'object' && value !== null) {
    for (const [key, inner] of Object.entries(value)) {
      const name = /^[\da-f]{8,}$/.test(key) ? 'HASH' : key.replaceAll(' ', '_');
      yield [path, isFigure(inner) ? `${name}=Figure` : name];
      // A document is for the page alone.
      if (!isFigure(inner) && key !== 'document') yield* keysIn(inner, `${path}.${name}`);
    }
  }
}

function* factsOf(replies) {
  for (const command of createProgram().commands) {
    const name = `flags of ${command.name()}`;
    for (const { flags, argChoices = [] } of command.options)
      for (const choice of ['', ...argChoices]) yield [name, flags.replace(/ .*/, `=${choice}`)];
    for (const { argChoices = [] } of command.registeredArguments)
      for (const choice of argChoices) yield [name, choice];
  }
  for (const { method, path, access } of routes)
    yield [`routes for the ${access}`, `${method.toUpperCase()}:${path}`];
  for (const name of Object.keys(exported)) yield ['exports', name];
  // These give the Report, or a command's JSON, whose keys are pinned once.
  const { agree, 'GET /api/report': report, 'GET /api/report/page': page, ...rest } = replies;
  const { 'GET /api/compare': compare, 'GET /api/rates': rates, ...own } = rest;
  for (const [name, reply] of Object.entries(own))
    for (const one of name.includes('/api/') ? reply : [reply]) yield* keysIn(one, `${name} $`);
  for (const [reply, like, more] of [
    [agree, 'report', []],
    [report[0], 'report', []],
    [page[0].report, 'report', []],
    [compare[0], 'compare', ['tables', 'document']],
    [rates[0], 'rates', ['tables', 'document', 'fields']],
  ])
    expect(Object.keys(reply).sort()).toEqual([...Object.keys(replies[like]), ...more].sort());
}

/** The keys that come only with scores, pairs or several questions. Those named after labels are left out. */
async function factsOnOtherScales() {
  const cwd = tempFolder();
  copyFileSync(new URL('../fixtures/format-4/study.db', import.meta.url), join(cwd, 'judgecheck.db'));
  const facts = [];
  for (const task of ['attempt', 'clarity', 'helpful', 'preference'])
    facts.push(...keysIn(await runJson(['report', '--task', task], { cwd }), 'report $'));
  return facts.filter(([path]) => !/confusion|perLabel|[sS]hares|breakdowns/.test(path));
}

/** A key is shown if its own name and those on the way to it all stand in code in the manual. */
function shownIn(manual) {
  const code = manual.match(/```[^]*?```|`.+?`/g).join(' ');
  const words = new Set(code.match(/[\w-]+/g));
  return ([where, name]) => {
    if (where.startsWith('routes')) return code.includes(name.replace(':', ' '));
    const [source, path = ''] = where.split(' $');
    const keys = [...path.split(/\W+/), name.split('=')[0]].filter(Boolean);
    return (!source.includes('/api/') || code.includes(source)) && keys.every((key) => words.has(key));
  };
}

it('keeps every command, flag, route, export and JSON key that the manual shows', async () => {
  const pinned = readFileSync(new URL('contract.txt', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .flatMap((line) => {
      const [where, names] = line.split(': ');
      return names.split(' ').map((name) => `${where}: ${name}`);
    });
  const facts = [...factsOf(await tour(tempFolder())), ...(await factsOnOtherScales())];
  const pages = readdirSync(packagePath('docs')).filter((page) => page.endsWith('.md'));
  const manual = pages.map((page) => readPage(`docs/${page}`)).join('\n');

  const present = new Set(facts.map((fact) => fact.join(': ')));
  expect(
    pinned.filter((fact) => !present.has(fact)),
    'gone, which breaks scripts',
  ).toEqual([]);
  expect(
    unique(facts.filter(shownIn(manual)).map((fact) => fact.join(': '))).filter(
      (fact) => !pinned.includes(fact),
    ),
    'new: add them to contract.txt',
  ).toEqual([]);
});
