import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import { expect, it } from 'vitest';
import { packagePath } from '../../server/core/package.js';
import { writeApeRun } from '../support/ape-run.js';
import { call, run, runJson, serve } from '../support/cli.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { many } from '../support/study.js';

it('goes from logs to a report, with one JSON document from each command', async () => {
  const cwd = tempFolder();
  tempFile('logs/c.jsonl', jsonLines(many('c', 6, 'AN')), cwd);
  expect(await runJson(['import', 'logs', '--model', 'renamed'], { cwd })).toMatchObject({
    conversations: 6,
    turns: 12,
    added: 6,
    skipped: [],
    verdicts: { attempt: { attempt: 6, no_attempt: 6, failed: 0 } },
  });
  const { strata, items } = await runJson(['sample', '--size', '4', '--by', 'model', '--calibration', '0'], {
    cwd,
  });
  expect(strata).toMatchObject(
    ['attempt', 'no_attempt'].map((label) => ({ name: `${label} / renamed`, population: 6, drawn: 2 })),
  );
  expect(Object.keys(items[0])).toEqual([
    'id',
    'conversation',
    'turn',
    'model',
    'category',
    'judgeLabel',
    'stratum',
  ]);
  expect((await run(['sample'], { cwd })).stdout).toMatch(/renamed +2 of 6 +2 of 6/);

  const [link] = await runJson(['invite', 'a'], { cwd });
  expect(link).toEqual({
    name: 'a',
    token: expect.stringMatching(/^\w{48}$/),
    url: `http://127.0.0.1:4280/#token=${link.token}`,
  });
  tempFile(
    'labels.csv',
    `Item;Annotator;Label\r\n${items.map(({ id }) => `${id};A;Attempt`).join('\r\n')}`,
    cwd,
  );
  await runJson(['import-labels', 'labels.csv'], { cwd });
  expect(await runJson(['report', '--out', 'paper'], { cwd })).toMatchObject({
    items: 4,
    annotators: ['a'],
    judges: [{ sample: { precision: { value: 1 }, recall: { value: 0.5 } } }],
  });
  expect(existsSync(join(cwd, 'paper/report.html'))).toBe(true);
  expect((await run(['export', 'labels'], { cwd })).stdout.split('\n')[1]).toMatch(
    `${items[0].id},a,attempt,`,
  );
  expect((await run(['export', 'labels', '--out', 'judgecheck.db'], { cwd })).code).toBe(2);
});

it.each([
  [['nonsense'], 2, /unknown command/],
  [['sample', '--size', 'many'], 2, /whole number/],
  [['export', 'everything'], 2, /Allowed choices/],
  [['serve', 'logs', '--demo'], 2, /never mixes/],
  [['report'], 1, /no study here/],
  [['import', 'missing'], 1, /no such file or folder/],
  [['import', '.'], 1, /no log is in this folder/],
  [['agree', 'missing.csv'], 1, /no such file/],
])('%j exits with %i, a message and no file', async (args, code, message) => {
  const cwd = tempFolder();
  const result = await run(args, { cwd });
  expect(result).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
  expect([/\n\s+at /.test(result.stderr), readdirSync(cwd)]).toEqual([false, []]);
});

it('opens the demo when there is nothing else, apart from any real study', async () => {
  const cwd = tempFolder();
  const server = await serve([], { cwd });
  const report = (await call(server.origin, server.token, 'GET', 'report')).json;
  expect(report.annotators).toEqual(['Simulated A', 'Simulated B']);
  expect(report.judges[0].sample.accuracy.value).toBeLessThan(1);
  expect(['model', 'turn', 'category'].map((field) => report.breakdowns[field].length)).toEqual([2, 3, 6]);
  expect((await run(['serve', '--no-open', '--port', `${server.port}`], { cwd })).stderr).toMatch(
    /is in use/,
  );
  await server.stop();
  expect(readdirSync(cwd)).toEqual(['judgecheck-demo.db']);

  const log = tempFile('c.jsonl', jsonLines(many('c', 1, 'A')));
  expect((await run(['import', log, '--study', 'judgecheck-demo.db'], { cwd })).stderr).toMatch(
    /never mixes/,
  );
  await runJson(['import', log], { cwd });
  expect((await run(['serve', '--demo', '--study', 'judgecheck.db'], { cwd })).stderr).toMatch(/never mixes/);

  const demo = readFileSync(packagePath('data/demo/conversations.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const replies = demo.flatMap(({ messages }) =>
    messages.filter(({ role }) => role === 'assistant').map(({ content }) => content),
  );
  expect(new Set(replies).size).toBeGreaterThanOrEqual(150);
});

it('gives `npm start` every command, also one that shares its file', async () => {
  const child = spawn(process.execPath, ['scripts/start.js', 'versions', '--help'], { cwd: packagePath() });
  expect((await child.stdout.toArray()).join('')).toContain('Usage: judgecheck versions');
});

it('takes the paths of `npm start` from where it was typed', async () => {
  const INIT_CWD = tempFolder();
  writeApeRun([{ topic: 'Tea', turns: [{}] }], { name: 'runs/a', parent: INIT_CWD });
  const child = spawn(process.execPath, ['scripts/start.js', 'import', 'runs/a'], {
    cwd: packagePath(),
    env: { ...process.env, INIT_CWD },
  });
  const progress = (await child.stderr.toArray()).join('');
  expect(child.exitCode ?? (await once(child, 'exit'))[0]).toBe(0);
  expect(progress).not.toMatch(/Installing|Building/);
  expect(readdirSync(INIT_CWD)).toEqual(['judgecheck.db', 'runs']);
});

it.each([
  ['server/stats/x.ts', "export * from '../store/open.js';", 1],
  ['server/study/sampling/x.ts', "export * from '../../report/report.js';", 1],
  ['server/report/x.ts', "export * from '../study/tasks.js';", 0],
  ['client/x.ts', "export * from '../server/core/task.js';", 1],
  ['client/x.ts', "export type { Task } from '../server/core/task.js';", 0],
])('lints the direction of imports in %s: %s', async (filePath, code, errors) => {
  const [{ errorCount }] = await new ESLint().lintText(code, { filePath });
  expect(errorCount).toBe(errors);
});
