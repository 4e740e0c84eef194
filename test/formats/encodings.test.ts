import { expect, it } from 'vitest';
import { readPrompt } from '../../server/formats/files.js';
import { readTaskFile } from '../../server/study/task-file.js';
import { run, runJson } from '../support/cli.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { imported } from '../support/imported.js';
import { conversation } from '../support/study.js';

const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
/** In windows-1252, unlike Latin-1, the byte 0x92 is a curly apostrophe. */
const windows = (text) => Buffer.from(text.replaceAll('’', '\x92'), 'latin1');
const TABLE = 'prompt\tresponse\tjudge\nCafé?\tIt’s open.\tsí\n';
const TASK = 'name: own\nquestion: Is it?\nguidelines: Decide.\nlabels: [sí, no]\n';

it.each([
  ["Excel's Unicode text", utf16(TABLE)],
  ['big-endian UTF-16', utf16(TABLE).swap16()],
  [
    "PowerShell's JSON Lines",
    utf16(
      jsonLines([
        { prompt: 'Café?', response: 'It’s open.' },
        { prompt: 'Q', response: 'R' },
      ]),
    ),
  ],
  ['an indented document', utf16(JSON.stringify([{ prompt: 'Café?', response: 'It’s open.' }], null, 1))],
])('reads %s', async (_, content) => {
  expect((await imported(content)).stored[0].messages).toMatchObject([
    { content: 'Café?' },
    { content: 'It’s open.' },
  ]);
});

it('reads a task and a prompt as any other text', () => {
  expect(readTaskFile(tempFile('t.yaml', utf16(TASK))).labels[0].name).toBe('sí');
  expect(readPrompt(tempFile('p.txt', utf16('Sé justo.\n')))).toBe('Sé justo.');
  expect(() => readTaskFile(tempFile('t.yaml', windows(TASK)))).toThrow('--encoding');
});

it.each([
  ['UTF-8', TASK],
  ['windows-1252', windows(TASK)],
])('takes --encoding, beside a task in %s', async (_, task) => {
  const cwd = tempFolder();
  tempFile('own.yaml', task, cwd);
  tempFile('t.tsv', windows(TABLE), cwd);
  const args = ['import', 't.tsv', '--task', 'own.yaml'];
  expect(await run(args, { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining('--encoding') });
  expect((await runJson([...args, '--encoding', 'windows-1252'], { cwd })).verdicts.own).toMatchObject({
    sí: 1,
  });
  expect((await run(['export', 'conversations'], { cwd })).stdout).toContain('It’s open.');
});

it('refuses an unknown encoding', async () => {
  expect(await run(['agree', 't.csv', '--encoding', 'ansi'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('windows-1252'),
  });
});

it.each([
  ['a PDF', '%PDF-1.7\n1 0 obj\n', 'this is a PDF'],
  ['gzip', Buffer.from([0x1f, 0x8b, 8, 0, 0]), 'Unpack it'],
  ['UTF-16 with no mark', Buffer.from(TABLE.replace(/[^ -~\t\n]/g, ''), 'utf16le'), '--encoding'],
  [
    'too many messages',
    jsonLines([{ messages: Array(50_001).fill(conversation('a', 'A').messages).flat() }]),
    'limit of 100,000 messages',
  ],
])('names %s', async (_, content, cause) => expect((await imported(content)).said).toContain(cause));

it('refuses a large file as a task or a prompt', () => {
  const path = tempFile('log.jsonl', '{"a": 1}\n'.repeat(200_000));
  for (const read of [readTaskFile, readPrompt]) expect(() => read(path)).toThrow('limit of 1 MB');
  expect(() => readTaskFile(tempFile('log.jsonl', '{"a": 1}\n'.repeat(50_000)))).toThrow('limit of 100,000');
});
