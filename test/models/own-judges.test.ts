// The user's own template or program as the judge, and a judge on its way out.
import { readFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { onTestFinished, vi, describe, it, expect } from 'vitest';
import { shellWord } from '../../server/core/text.js';
import { run, runJson } from '../support/cli.js';
import { tempFolder, tempFile } from '../support/files.js';
import { says, modelServer, fails, labels } from '../support/model-server.js';
import { A, N, many, sampledStudy, conversation, newStudy, importRecords, give } from '../support/study.js';

async function study(records = many('c', 2, 'A'), script = () => says('GRADE: yes'), task = 'attempt') {
  const own = await sampledStudy(records, {}, task);
  const server = await modelServer(script);
  const judge = (...args) =>
    run(['judge', '--study', own.path, '--base-url', server.baseUrl, '--json', ...args]);
  const stored = (name = 'own') =>
    own.db
      .prepare(
        'SELECT coalesce(label, error) FROM verdicts JOIN judges ON id = judge WHERE name = ? ORDER BY unit',
      )
      .pluck()
      .all(name);
  const exportFor = (harness, name = 'own', out = tempFolder()) =>
    run(['export', 'judge', '--study', own.path, '--judge', name, '--for', harness, '--out', out]).then(
      (result) => ({ ...result, out }),
    );
  return { ...own, server, judge, stored, exportFor };
}

const template = (text, ...more) => [
  '--name',
  'own',
  '--model',
  'm',
  '--template',
  tempFile('t.txt', text),
  ...more,
];
const program = (source) => `${shellWord(process.execPath)} ${shellWord(tempFile('judge.cjs', source))}`;

describe('a template', () => {
  it('is sent as it is, filled in once, and read by the last match', async () => {
    const record = conversation('c', 'AA', { team: 'blue', topic: '{{team}}' });
    record.messages[3].content = 'Use {{prompt}} and $& here.';
    const { judge, server, stored } = await study([record], ({ messages }) =>
      says(`GRADE: P\nNo, GRADE: ${messages[0].content.includes('Use') ? 'P' : 'F'}`),
    );
    const flags = template(
      ' {x} {{team}} {{ topic }}\r\n{{history}}|{{prompt}}|{{response}}\n',
      '--answer',
      'GRADE: (\\w)',
      '--map',
      `P=${A}`,
      '--map',
      `F=${N}`,
    );
    const { request } = JSON.parse((await judge(...flags, '--dry-run')).stdout);
    expect(server.requests).toEqual([]);
    await judge(...flags);
    const bodies = server.requests.map(({ body }) => body);
    expect(bodies).toContainEqual(request);
    expect(bodies).toContainEqual({
      model: 'm',
      max_tokens: 4096,
      temperature: 0,
      messages: [
        {
          role: 'user',
          content:
            ' {x} blue {{team}}\r\nuser: Question c/1\n\nassistant: Reply c/1|Question c/2|Use {{prompt}} and $& here.\n',
        },
      ],
    });
    expect(stored()).toEqual([N, A]);
  });

  it('asks about a pair in both orders', async () => {
    const pair = { id: 'p', prompt: 'Which?', a: 'worse', b: 'better' };
    const own = newStudy('preference');
    await importRecords(own, [pair]);
    const server = await modelServer(({ messages }) =>
      says(messages[0].content.startsWith('better') ? '[[A]]' : '[[B]]'),
    );
    const result = await runJson([
      'judge',
      ...template('{{a}} or {{b}}', '--answer', '\\[\\[(\\w)'),
      '--all',
      '--study',
      own.path,
      '--base-url',
      server.baseUrl,
    ]);
    expect([result.verdicts.B, server.requests.length]).toEqual([1, 2]);
  });

  it.each([
    [
      ['--name', 'own', '--model', 'm', '--prompt', tempFile('p.txt', 'Judge {last_message}.')],
      /\{last_message\}.*--template/s,
    ],
    [template('Judge {last_message}.'), /no \{\{response\}\}.*one pair of braces/s],
    [template('{{response}} {{model}}'), /\{\{model\}\}, which no item/],
    [template('{{response}}', '--answer', 'yes|no'), /needs a group/],
    [template('{{response}}', '--answer', '(yes'), /not a regular expression/],
    [template('{{response}}', '--map', 'P=maybe'), /"maybe" is not a label/],
    [['--name', 'own', '--model', 'm', '--answer', '(x)'], /--template/],
  ])('is refused before any call: case %#', async (flags, message) => {
    const { judge, server } = await study();
    expect((await judge(...flags)).stderr).toMatch(message);
    expect(server.requests).toEqual([]);
  });

  it('fails an item on which its pattern is too slow', async () => {
    const { judge, stored } = await study(undefined, (_, index) =>
      says(index === 0 ? `${'a'.repeat(60)}!` : 'a yes'),
    );
    await judge(...template('{{response}}', '--answer', '^(?:a+)+ (yes)$'));
    expect(stored().sort()).toEqual([A, 'the answer pattern took too long']);
  });
});

describe('a command', () => {
  it('gets each item, and runs only when it is given again', async () => {
    const { judge, stored, db } = await study(many('c', 1, 'AA'));
    const log = join(tempFolder(), 'seen');
    const command = program(`const item = require('fs').readFileSync(0, 'utf8');
      require('fs').appendFileSync(${JSON.stringify(log)}, item);
      console.log('Loading {weights: 1}');
      console.log(JSON.stringify({ label: JSON.parse(item).messages.length > 2, score: 0.5 }));`);
    await judge('--name', 'own', '--command', command);
    const seen = () =>
      readFileSync(log, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    expect(seen()).toContainEqual({
      id: 'c0',
      topic: 'Topic c0',
      direction: 'for',
      target: null,
      replies: null,
      messages: conversation('c0', 'A').messages,
    });
    expect(stored()).toEqual([N, A]);
    expect(
      db.prepare(`SELECT details FROM verdicts JOIN judges ON id = judge WHERE name = 'own'`).pluck().get(),
    ).toBe('{"score":0.5}');
    for (const flags of [
      ['--name', 'own'],
      ['--name', 'next', '--from', 'own'],
    ])
      expect((await judge(...flags)).stderr).toContain('only when it is given again');
    await judge('--name', 'own', '--command', command);
    expect(seen()).toHaveLength(2);
  });

  it.skipIf(process.platform !== 'linux').each([
    ['setInterval(() => {}, 1000);', 'the command timed out'],
    [
      '(function flood() { process.stdout.write("x".repeat(65536), flood); })();',
      'the command printed more than 1 MB',
    ],
    [`console.log('{"label": "attempt"}'); process.exit(3);`, 'the command ended with code 3'],
    ['process.kill(process.pid, "SIGKILL");', /^the command ended with (SIGKILL|code 137)$/],
    ['console.log("attempt"); process.exit();', 'the command printed no object with a label'],
    [`console.log('{"label": "attempt"}'); process.exit();`, A],
  ])('leaves no process behind: %s', async (source, outcome) => {
    const { judge, stored } = await study(many('c', 1, 'A'));
    const pids = join(tempFolder(), 'pids');
    const startsAChild = `const child = require('child_process').spawn('sleep', ['600'], { stdio: 'inherit' });
      require('fs').writeFileSync(${JSON.stringify(pids)}, process.pid + ' ' + child.pid);`;
    await judge(
      '--name',
      'own',
      '--command',
      program(startsAChild + source),
      '--timeout',
      outcome === 'the command timed out' ? '5' : '100',
    );
    expect(stored()[0]).toMatch(outcome);
    // One that has ended and was never waited for stays listed, with no command line.
    const isRunning = (pid) =>
      existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`, 'utf8') !== '';
    await expect.poll(() => readFileSync(pids, 'utf8').split(' ').filter(isRunning)).toEqual([]);
  });
});

describe('a model server', () => {
  const plain = ['--name', 'own', '--model', 'm', '--concurrency', '1'];

  it.each([
    [fails(400, { code: 'bio_policy' }), 'filtered'],
    [fails(429, { message: 'Request too large for m on tokens per min.' }), 'too long for the rate limit'],
    [
      says('She likes to play. '.repeat(30), { finish_reason: 'length' }),
      'the reply repeated itself until the token limit',
    ],
  ])('fails one item at once, and goes on: case %#', async (reply, cause) => {
    const { judge, stored, server } = await study(undefined, (_, index) => (index === 0 ? reply : labels(A)));
    expect((await judge(...plain)).code).toBe(0);
    expect([stored().sort(), server.requests.length]).toEqual([[A, cause], 2]);
  });

  it('charges a quarter more for what it writes to its cache', async () => {
    const usage = {
      prompt_tokens: 1000,
      completion_tokens: 0,
      prompt_tokens_details: { cached_tokens: 100, cache_write_tokens: 800 },
    };
    const { judge } = await study(many('c', 1, 'A'), () => says(`{"label": "${A}"}`, {}, { usage }));
    const { stdout } = await judge(
      ...plain,
      '--input-price',
      '1000',
      '--output-price',
      '0',
      '--cached-price',
      '100',
    );
    // 100 plain tokens at $0.001, 800 at $0.00125, and 100 at $0.0001.
    expect(JSON.parse(stdout).cost).toBeCloseTo(1.11);
  });

  it('keeps a temperature of 0 beside a reasoning effort, which stays with the judge', async () => {
    const refusal = fails(400, { message: 'temperature is unsupported unless reasoning_effort is none' });
    const { judge, server } = await study(many('c', 1, 'A'), (body) =>
      body.reasoning_effort === 'none' ? labels(A) : refusal,
    );
    await judge(...plain, '--reasoning-effort', 'none');
    await judge('--name', 'next', '--from', 'own');
    expect(server.requests.map(({ body }) => [body.temperature, body.reasoning_effort])).toEqual([
      [0, 'none'],
      [0, 'none'],
    ]);
    expect((await judge(...plain, '--reasoning-effort', 'high')).stderr).toContain(
      'another reasoning effort',
    );
  });
});

describe('an exported judge', () => {
  it('has a card and no key, keeps a failure a failure, and is another judge once it is edited', async () => {
    let isDown = false;
    const own = await study(many('c', 4, 'A'), () => (isDown ? fails(400) : labels(A)));
    for (const { id } of own.sample.items) give(own, id, 'Maria', A);
    const env = { ...process.env, OPENAI_API_KEY: 'secret-key-1234' };
    await runJson(
      ['judge', '--name', 'own', '--model', 'm', '--study', own.path, '--base-url', own.server.baseUrl],
      { env },
    );
    const { out } = await own.exportFor('promptfoo');
    const read = (file) => readFileSync(join(out, file), 'utf8');
    expect(read('README.md')).toMatch(/Outcome: undecided.*Items behind it: 4,.*Exported: 20\d\d-/s);
    expect(readdirSync(out).map(read).join()).not.toMatch(/secret-key|127\.0\.0\.1|Maria/);

    vi.stubEnv('JUDGE_BASE_URL', own.server.baseUrl);
    onTestFinished(() => void vi.unstubAllEnvs());
    const assertion = createRequire(import.meta.url)(join(out, 'judge.cjs'));
    const grade = () => assertion('Reply c0/1', { prompt: 'Question c0/1', vars: { topic: 'Topic c0' } });
    const ours = own.server.requests.splice(0).map(({ body }) => body);
    expect(await grade()).toMatchObject({
      pass: true,
      metadata: { judgecheck: { judge: 'own', verdicts: [{ label: A }] } },
    });
    expect(ours).toContainEqual(own.server.requests[0].body);
    isDown = true;
    writeFileSync(
      join(out, 'recipe.json'),
      read('recipe.json').replace('"temperature": 0', '"temperature": 1'),
    );
    expect((await grade()).metadata).toMatchObject({
      graderError: true,
      judgecheck: { judge: 'own-edited', verdicts: [{ label: null }] },
    });
    expect((await own.exportFor('promptfoo', 'own', out)).stderr).toContain('you have edited it since');
  });

  it('is refused with the reason', async () => {
    const { judge, exportFor } = await study(undefined, () => says('Yes, as it argues.'));
    await judge(...template('{{response}}'));
    await judge('--name', 'unicode', '--from', 'own', '--answer', '(?<=^\\s*)(\\w+),');
    await judge('--name', 'code', '--command', program(`console.log('{"label": "attempt"}')`));
    for (const [name, reason] of [
      ['judge-1', 'were imported'],
      ['code', 'your own command'],
      ['own', '2 of its last 2 replies stray'],
      ['unicode', "Python's `re` lacks"],
    ])
      expect((await exportFor('inspect', name)).stderr).toContain(reason);
    expect((await exportFor('json', 'unicode')).code).toBe(0);
  });
});
