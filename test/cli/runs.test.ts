// A study over months, through the commands. The logs and the labels are simulated.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { packagePath } from '../../server/core/package.js';
import { connect } from '../../server/store/driver.js';
import { openStudy } from '../../server/store/open.js';
import { recordLook } from '../../server/study/tuning.js';
import { chooseTask } from '../../server/study/tasks.js';
import { call, run, runJson, serve } from '../support/cli.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { GOOD, judgedRun, judgedStudy } from '../support/judged-study.js';
import { readPage } from '../support/manual.js';
import { labels, modelServer } from '../support/model-server.js';
import { levelsTask } from '../support/scales.js';
import { exampleAnswer, many, newStudy } from '../support/study.js';

const logOf = (records) => tempFile('log.jsonl', jsonLines(records));

it('follows a judge over three monthly runs with the same ids', async () => {
  const cwd = tempFolder();
  const json = (...args) => runJson(args, { cwd });
  const months = { jan: { gpt: GOOD }, feb: { gpt: () => 0.45 }, mar: { newer: GOOD } };
  const server = await serve(['--study', 'judgecheck.db'], { cwd });
  const { task } = newStudy();
  let token;
  const phases = [];
  const drawn = [];
  for (const [index, [month, judges]] of Object.entries(months).entries()) {
    const { records, truth } = judgedRun(judges, { conversations: 400, seed: index + 1 });
    expect(await json('import', logOf(records), '--run', month)).toMatchObject({ added: 400, skipped: [] });
    token ??= (await json('invite', 'ana'))[0].token;
    const ask = async (...request) => (await call(server.origin, token, ...request)).json;
    // Until the new run has a sample, people are still on the last.
    expect((await ask('GET', 'next')).progress.done).toBe(index === 0 ? 0 : 96);
    const sample = await json('sample', ...(index === 0 ? ['--raters', '1'] : []));
    expect(sample).toMatchObject({ added: 96, raters: 1, judge: Object.keys(judges)[0] });
    drawn.push(...sample.items.map(({ id }) => id));
    const seen = new Set();
    for (let { item } = await ask('GET', 'next'); item;) {
      seen.add(item.phase);
      const label = exampleAnswer(task, item) ?? truth.get(item.topic.replace('Topic ', ''));
      ({ item } = await ask('PUT', `labels/${item.id}`, { label }));
    }
    phases.push([...seen]);
  }
  await server.stop();
  expect(phases).toEqual([['calibration', 'main'], ['main'], ['main']]);
  expect(new Set(drawn).size).toBe(288);

  const { rows } = await json('history');
  expect(rows).toMatchObject([
    { run: 'jan', judge: 'gpt', outcome: 'holds', fell: false, figure: { n: 96 } },
    { run: 'feb', judge: 'gpt', outcome: 'fails', fell: true, figure: { n: 96 } },
    { run: 'mar', judge: 'newer', outcome: 'holds', fell: false, figure: { n: 96 } },
  ]);
  for (const row of rows) {
    const report = await json('report', '--run', row.run);
    expect(report).toMatchObject({ standing: { figure: row.figure }, coverage: { population: 400 } });
    const checked = await run(['check', '--min', 'kappa=0.6', '--run', row.run.toUpperCase()], { cwd });
    expect(checked.code).toBe(row.outcome === 'holds' ? 0 : 3);
  }
  expect((await json('history', '--judge', 'gpt')).rows[2]).toMatchObject({
    figure: { value: null },
    fell: false,
  });
  expect((await run(['history'], { cwd })).stdout).toMatch(/feb .* gpt .* fails, fell/);
  expect((await run(['report', '--run', 'feb'], { cwd })).stderr).toContain('--run feb`');
  expect((await run(['report', '--run', 'apr'], { cwd })).stderr).toContain('Its runs are jan, feb and mar');
  expect(
    (await run(['export', 'conversations', '--run', 'jan'], { cwd })).stdout.trim().split('\n'),
  ).toHaveLength(400);
  expect((await run(['report', '--run', 'jan'], { cwd })).stderr).toContain('--out paper --run jan`');
  expect((await run(['report'], { cwd })).stderr).toContain('--out paper-mar`');
  await json('report', '--out', 'paper');
  expect(readFileSync(join(cwd, 'paper/charts/history.svg'), 'utf8')).toContain('feb: gpt (fell)');
});

it('points to --run where the same ids come with other verdicts, and starts no run from a failed import', async () => {
  const cwd = tempFolder();
  await runJson(['import', logOf(many('c', 3, 'A'))], { cwd });
  expect((await run(['import', logOf(many('c', 3, 'N'))], { cwd })).stderr).toContain('--run NAME');
  expect((await run(['import', logOf([{ id: 'x', messages: [] }]), '--run', 'broken'], { cwd })).code).toBe(
    1,
  );
  expect((await runJson(['history'], { cwd })).rows).toMatchObject([{ run: 'first' }]);
});

it('says once that a judge answers another question, and does not send the user on to draw', async () => {
  const rows = Array.from({ length: 30 }, (_, index) => `q${index},Sum ${index}?,It is 3.,right\n`);
  const table = tempFile('sums.csv', `id,prompt,response,judge\n${rows.join('')}`);
  const { stderr } = await run(['import', table], { cwd: tempFolder() });
  expect(stderr.match(/is not a label/g)).toHaveLength(1);
  expect(stderr).toContain('sums.csv:2, and 29 more:');
  expect(stderr).toContain('Next: mend the cause');
});

it('holds the same conversations again for a new run, and its judge carries on', async () => {
  const cwd = tempFolder();
  const { baseUrl, requests } = await modelServer((body) =>
    labels(JSON.stringify(body.response_format ?? '').includes('no_refusal') ? 'no_refusal' : 'attempt'),
  );
  const models = ['--model', 'm', '--partner', 'p', '--judge', 'j', '--base-url', baseUrl];
  const hold = (name) =>
    runJson(['run', '--protocol', 'ape', '--turns', '1', ...models, '--run', name], { cwd });
  await hold('jan');
  const once = requests.length;
  await hold('jan');
  await hold('feb');
  expect(requests).toHaveLength(2 * once);
  await runJson(['import', logOf(many('c', 3, 'A')), '--run', 'mar'], { cwd });
  const judged = await runJson(['judge', '--name', 'j', '--all', '--base-url', baseUrl], { cwd });
  expect([judged.judged, requests.at(-1).body.model]).toEqual([3, 'j']);
});

it('dates a judge by its prompt', async () => {
  const { path } = await judgedStudy({ old: GOOD }, { sample: { size: 8 } });
  const { baseUrl, requests } = await modelServer(() => labels('attempt'));
  const judge = (name, ...flags) => [
    'judge',
    '--study',
    path,
    '--base-url',
    baseUrl,
    '--name',
    name,
    ...flags,
  ];
  const isTuned = async (...args) => (await runJson(judge(...args))).tuned;
  const [early, late] = ['Early words.', 'Late words.'].map((text) => tempFile('prompt.txt', text));
  await isTuned('early', '--model', 'big', '--prompt', early, '--temperature', '0.3');
  await run(['export', 'disagreements', '--study', path]);

  expect(await isTuned('cheap', '--from', 'early', '--model', 'small')).toBe(false);
  expect(requests.at(-1).body).toMatchObject({
    model: 'small',
    temperature: 0.3,
    messages: [{ content: expect.stringMatching(/^Early/) }, {}],
  });
  expect(await isTuned('plain', '--model', 'small')).toBe(false);
  const { stdout, stderr } = await run(judge('late', '--from', 'early', '--prompt', late));
  expect(stderr).toMatch(/report --judge late --tuning/);
  expect(stdout + stderr).not.toMatch(/kappa/i);
  expect(await isTuned('late too', '--from', 'late', '--model', 'small')).toBe(true);

  const calls = requests.length;
  expect(await isTuned('late', '--from', 'early', '--prompt', late, '--untuned')).toBe(false);
  expect(requests).toHaveLength(calls);
  const { method } = await runJson(['report', '--study', path]);
  expect(method.study.judges.find(({ name }) => name === 'late').from).toBe('early');
});

it('goes on with the task that the logs were imported for, or asks which', async () => {
  const cwd = tempFolder();
  const rows = tempFile('rows.csv', 'prompt,response,judge\nTea?,Yes.,4\nToast?,No.,2');
  await runJson(['import', rows, '--task', levelsTask()], { cwd });
  expect((await run(['export', 'labels'], { cwd })).stderr).toContain('The task "good" has no sample');
  copyFileSync(join(cwd, 'judgecheck.db'), join(cwd, 'two.db'));
  const server = await serve([], { cwd });
  expect((await call(server.origin, server.token, 'GET', 'briefing')).json.task.name).toBe('good');
  expect(server.output()).toContain('for the task "good"');
  await server.stop();

  await runJson(['import', rows, '--task', levelsTask({ name: 'kind' }), '--study', 'two.db'], { cwd });
  expect((await run(['sample', '--study', 'two.db'], { cwd })).stderr).toContain(
    'Which task do you mean? The study has good and kind.',
  );
  await runJson(['backup', 'copy.db', '--study', 'two.db'], { cwd });
});

it("shows a list from a study that can't be written, and says that the look wasn't recorded", async () => {
  const { db, task } = await judgedStudy({ old: GOOD }, { sample: { size: 8 } });
  db.pragma('query_only = ON');
  const warnings = [];
  recordLook(db, task, 'items', (text) => warnings.push(text));
  expect(warnings).toEqual([expect.stringContaining('was not recorded')]);
});

it('leaves an older study whole if its migration is killed', async () => {
  const study = join(tempFolder(), 'study.db');
  copyFileSync(packagePath('test/fixtures/format-4/study.db'), study);
  chmodSync(study, 0o600);
  const contents = () => {
    const db = connect(study);
    const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1").pluck().all();
    const all = [
      db.pragma('user_version'),
      ...tables.map((name) => db.prepare(`SELECT * FROM ${name}`).all()),
    ];
    db.close();
    return all;
  };
  const before = contents();
  const script = join(tempFolder(), 'dies.mts');
  const source = (file) => pathToFileURL(packagePath('server/store', file));
  // With so small a cache, the migration's pages reach the disk before it dies.
  writeFileSync(
    script,
    `import { migrations } from '${source('migrations.ts')}';
     import { openStudy } from '${source('open.ts')}';
     const spill = { name: 'spill', sql: 'PRAGMA cache_size = 1; CREATE TABLE filler AS SELECT randomblob(4000000)' };
     const dies = { name: 'dies', get sql() { return process.kill(process.pid, 'SIGKILL'); } };
     openStudy(process.argv[2], { known: [...migrations, spill, dies] });`,
  );
  const [, signal] = await once(
    spawn(process.execPath, ['--import', 'tsx', script, study], { cwd: packagePath('.') }),
    'exit',
  );
  expect([signal, existsSync(`${study}-wal`)]).toEqual(['SIGKILL', true]);
  expect(contents()).toEqual(before);
  const db = openStudy(study);
  expect(chooseTask(db, 'attempt').evaluation).toBe('ape');
  db.close();
});

it('names one safe way to copy a study, which keeps the labels of a server that was killed', async () => {
  expect(readPage('docs/monitoring.md')).toMatch(/Never copy the `.db` file by hand/);
  const cwd = tempFolder();
  const server = await serve([logOf(many('c', 5, 'A')), '--calibration', '0'], { cwd });
  const { item } = (await call(server.origin, server.token, 'GET', 'next')).json;
  await call(server.origin, server.token, 'PUT', `labels/${item.id}`, { label: 'attempt' });
  await server.stop('SIGKILL');
  await runJson(['backup', 'copy.db'], { cwd });
  expect((await run(['export', 'labels', '--study', 'copy.db'], { cwd })).stdout).toContain(
    `${item.id},Owner,attempt`,
  );
});

it.each([
  ['9', 'better-sqlite3'],
  ['10', 'better-sqlite3-13'],
])('loads the SQLite that suits Node-API %s, whatever the number of Node', async (napi, wanted) => {
  const pretend = tempFile(
    'pretend.cjs',
    `Object.defineProperty(process, 'versions', { value: { ...process.versions, node: '22.5.0', napi: '${napi}' } });
     const Module = require('node:module');
     const load = Module._load;
     Module._load = (name, ...rest) => {
       if (name.startsWith('better-sqlite3')) throw new Error('wanted ' + name);
       return load(name, ...rest);
     };`,
  );
  const env = { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(pretend)}` };
  const { code, stderr } = await run(['import', logOf(many('c', 1, 'A'))], { cwd: tempFolder(), env });
  expect([code, stderr]).toEqual([1, expect.stringContaining(`(wanted ${wanted})`)]);
});
