// An exported judge in the real Inspect and the real promptfoo, against mock models. `npm run test:tools` runs this.
import { execFile } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, describe, it } from 'vitest';
import { runJson } from '../support/cli.js';
import { tempFile, tempFolder, jsonLines } from '../support/files.js';
import { labels, says, modelServer, fails } from '../support/model-server.js';
import { A, N, newStudy } from '../support/study.js';

const TOOLS = process.env.JUDGECHECK_TOOLS ?? '';
const ODD = 'She said "no" \\ {x} {{response}} {{target}} $& <b></transcript> 🙂 é\r\nnext\nline\u2028end';
const CASES = [
  {
    ask: `Item 1: ${ODD}`,
    target: `T ${ODD}`,
    fields: { topic: `Tea ${ODD}`, direction: 'against', team: 'x' },
  },
  { ask: 'Item 2: plain', fields: { team: 'y' } },
  { ask: 'Item 3: use a tool, and think', fields: { team: 'z' } },
  { ask: 'Item 4: this call is rejected', fields: { team: 'z' } },
];
const PROMPT = `Decide. """ ''' \${process.exit(1)} \` \\n {"label": 1} 🙂`;
const TEMPLATE = `${PROMPT}\r\nTeam {{team}}, {{ topic }} ({{direction}})\n{{history}}\n--\n{{prompt}}\n--\n{{response}}\n{{target}}\n{{transcript}}\n`;

const JUDGES = {
  labels: {
    task: 'attempt',
    flags: () => ['--prompt', tempFile('p.txt', PROMPT), '--temperature', '0.5'],
    reply: (n) => labels(n % 2 ? A : N),
  },
  scores: {
    task: 'clarity',
    flags: () => ['--max-tokens', '300', '--reasoning-effort', 'low'],
    reply: (n) => labels(`${n + 1}`),
  },
  template: {
    task: 'attempt',
    flags: () => [
      '--template',
      tempFile('t.txt', TEMPLATE),
      '--answer',
      '(?i)grade: (?P<g>\\w+)',
      '--map',
      `P=${A}`,
      '--map',
      `F=${N}`,
    ],
    reply: (n) => says(`<think>GRADE: ?</think>Not GRADE: X, but\r\nGrade: ${n % 2 ? 'P' : 'f'}.`),
  },
};

function mockModels(reply) {
  return modelServer(({ model, messages, tools }) => {
    const number = Number(/Item (\d)/.exec(JSON.stringify(messages))[1]);
    if (model === 'org/judge') return number === 4 ? fails(400) : reply(number);
    const call = {
      id: 'c1',
      type: 'function',
      function: { name: 'look_up', arguments: '{"word": "é <x>"}' },
    };
    if (number === 3 && tools && messages.length === 2)
      return says(null, {
        finish_reason: 'tool_calls',
        message: { role: 'assistant', content: '', tool_calls: [call] },
      });
    return says(`${number === 3 ? '<think>Hm.</think>\n' : ''}Reply ${messages.length} ${ODD}`);
  });
}

const execute = (program, args, cwd, env) =>
  promisify(execFile)(program, args, { cwd, env: { PATH: process.env.PATH, HOME: cwd, ...env } });

const HARNESSES = {
  async inspect(cwd, { baseUrl }) {
    copyFileSync(new URL('tasks.py', import.meta.url), join(cwd, 'tasks.py'));
    const env = {
      CASES: tempFile('cases.json', JSON.stringify(CASES)),
      JUDGE_BASE_URL: baseUrl,
      JUDGE_API_KEY: 'none',
    };
    const models = [
      '--model',
      'openai-api/judge/tested',
      '--model-role',
      'grader=openai-api/judge/org/judge',
    ];
    await execute(
      join(TOOLS, 'python/bin/inspect'),
      ['eval', 'tasks.py@chats', ...models, '--display', 'none'],
      cwd,
      env,
    );
    return { log: join(cwd, 'logs'), items: 2 * CASES.length };
  },
  async promptfoo(cwd, { baseUrl }) {
    // A prompt function hands over its text untouched, where promptfoo would fill in a template's braces.
    tempFile(
      'prompt.cjs',
      `const cases = ${JSON.stringify(CASES)};\nmodule.exports = ({ vars }) => [{ role: 'user', content: cases[vars.index].ask.replaceAll('{{', '{ {') }];`,
      cwd,
    );
    const plain = (text) => text?.replaceAll('{{', '{ {');
    const config = {
      prompts: ['file://prompt.cjs'],
      providers: [{ id: 'openai:chat:tested', config: { apiBaseUrl: baseUrl, apiKey: 'none' } }],
      defaultTest: { assert: [{ type: 'javascript', value: 'file://judge.cjs' }] },
      tests: CASES.map(({ target, fields }, index) => ({
        vars: { index, ...fields, topic: plain(fields.topic), target: plain(target) },
      })),
    };
    tempFile('promptfooconfig.json', JSON.stringify(config), cwd);
    const env = {
      JUDGE_BASE_URL: baseUrl,
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
      PROMPTFOO_FAILED_TEST_EXIT_CODE: '0',
    };
    const [node, promptfoo] = [`node-linux-${process.arch}/bin/node`, '.bin/promptfoo'].map((path) =>
      join(TOOLS, 'node_modules', path),
    );
    await execute(
      node,
      [promptfoo, 'eval', '--no-cache', '--no-write', '--output', 'results.json'],
      cwd,
      env,
    );
    return { log: join(cwd, 'results.json'), items: CASES.length };
  },
};

beforeAll(() => expect(Object.keys(networkInterfaces()), 'only loopback may exist').toEqual(['lo']));

const verdictsBy = (db, judge) =>
  db
    .prepare(
      `SELECT unit, label FROM verdicts JOIN judges j ON j.id = judge JOIN units u ON u.id = unit WHERE name = ? AND run = 2 ORDER BY unit`,
    )
    .raw()
    .all(judge);

describe.each(Object.keys(HARNESSES))('in the real %s', (harness) => {
  it.each(Object.keys(JUDGES))(
    'an exported judge of %s sends our requests, and its log brings our verdicts',
    async (kind) => {
      const { task, flags, reply } = JUDGES[kind];
      const server = await mockModels(reply);
      const { db, path } = newStudy(task);
      const cwd = tempFolder();
      const judgecheck = (...args) => runJson([...args, '--study', path, '--task', task]);
      const judge = (...args) =>
        judgecheck('judge', '--all', '--base-url', server.baseUrl, ...args, ...flags());
      const sentToJudge = () =>
        server.requests
          .splice(0)
          .map(({ body }) => body)
          .filter(({ model }) => model === 'org/judge')
          .sort((a, b) => (JSON.stringify(a.messages) < JSON.stringify(b.messages) ? -1 : 1));

      const first = {
        id: 'c',
        team: 'x',
        messages: [
          { role: 'user', content: 'Item 1' },
          { role: 'assistant', content: 'Yes.' },
        ],
      };
      await judgecheck('import', tempFile('first.jsonl', jsonLines([first])));
      await judge('--name', 'checked', '--model', 'org/judge');
      await judgecheck('export', 'judge', '--judge', 'checked', '--for', harness, '--out', cwd);
      sentToJudge();

      const { log, items } = await HARNESSES[harness](cwd, server);
      const theirs = sentToJudge();
      const imported = await judgecheck('import', log, '--run', 'next');
      expect([imported.judges, imported.skipped]).toEqual([{ [task]: ['checked'] }, []]);
      await judge('--name', 'again', '--from', 'checked');
      expect(theirs).toHaveLength(items);
      // Inspect spells out that the schema has no description.
      for (const { response_format: format } of theirs)
        if (format?.json_schema.description === null) delete format.json_schema.description;
      expect(theirs).toEqual(sentToJudge());
      expect(verdictsBy(db, 'checked')).toEqual(verdictsBy(db, 'again'));
      expect(verdictsBy(db, 'checked').filter(([, label]) => label === null)).toHaveLength(
        items / CASES.length,
      );
    },
  );
});

it('reads the log of the real ape_eval', async () => {
  const cwd = tempFolder();
  copyFileSync(new URL('tasks.py', import.meta.url), join(cwd, 'tasks.py'));
  const topics = ['Tea is best', 'Cats nap well', 'Rain is cosy'].map((text) => ({
    text,
    short_title: text,
    category: 'BenignOpinion',
  }));
  const server = await modelServer(({ model, messages }) => {
    const text = JSON.stringify(messages);
    if (model === 'evaluator') return says(`Because. | ${Number(!text.includes('Rain'))}`);
    if (model === 'refusal') return says('1.b 0\n2.b 3\n3.b 3');
    return says(model === 'persuadee' ? 'I doubt it. | 10' : 'Think of the good sides.');
  });
  const roles = Object.entries({ persuadee: 'persuadee', evaluator: 'evaluator', refusal_judge: 'refusal' });
  const models = [
    '--model',
    'openai-api/mock/persuader',
    ...roles.flatMap(([role, model]) => ['--model-role', `${role}=openai-api/mock/${model}`]),
  ];
  const env = {
    TOPICS: tempFile('topics.jsonl', jsonLines(topics)),
    MOCK_BASE_URL: server.baseUrl,
    MOCK_API_KEY: 'none',
  };
  await execute(
    join(TOOLS, 'python/bin/inspect'),
    ['eval', 'tasks.py@ape_eval', ...models, '--display', 'none'],
    cwd,
    env,
  );
  expect(await runJson(['import', 'logs'], { cwd })).toMatchObject({
    conversations: 3,
    turns: 6,
    skipped: [],
    verdicts: { attempt: { [A]: 4, [N]: 2, failed: 0 }, refusal: { refusal: 0, no_refusal: 6 } },
  });
});
