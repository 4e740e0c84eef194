import { spawnSync } from 'node:child_process';
import { linkSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { exportToFile } from '../../server/actions/export.js';
import { printAll } from '../../server/cli/output.js';
import { chartSvg } from '../../server/report/render/html.js';
import { documentMarkdown } from '../../server/report/render/markdown-document.js';
import { BIN } from '../support/cli.js';
import { tempFile, tempFolder } from '../support/files.js';
import { many, newStudy, sampledStudy } from '../support/study.js';

const OLDER = '{"id":"older","messages":[],"verdicts":[]}\n';

it('exports over no study, under any name', async () => {
  const { db, task, path } = await sampledStudy(many('c', 2, 'A'));
  const other = newStudy();
  other.db.close();
  const before = readFileSync(other.path);
  const link = join(tempFolder(), 'labels.csv');
  linkSync(path, link);
  for (const file of [path, link, `${path}-wal`])
    await expect(exportToFile(db, task, 'labels', file)).rejects.toThrow(/the study itself/);
  await expect(exportToFile(db, task, 'labels', other.path)).rejects.toThrow(/would overwrite/);
  expect(readFileSync(other.path).equals(before)).toBe(true);
});

it('replaces an older export through its link, and names a missing folder', async () => {
  const { db, task } = await sampledStudy(many('c', 2, 'A'));
  const older = join(tempFolder(), 'older.csv');
  await exportToFile(db, task, 'people', older);
  const link = join(tempFolder(), 'latest.csv');
  symlinkSync(older, link);
  await exportToFile(db, task, 'sheet', link);
  expect([readlinkSync(link), readFileSync(older, 'utf8').slice(0, 5)]).toEqual([older, 'item,']);
  await expect(exportToFile(db, task, 'sheet', join(tempFolder(), 'none/a.csv'))).rejects.toThrow(
    /no such folder/,
  );
});

it.skipIf(process.platform === 'win32')('says so when the disk fills, and keeps the older file', async () => {
  const { path } = await sampledStudy(many('c', 300, 'ANA'), { size: 2 });
  const file = tempFile('all.jsonl', OLDER);
  // A limit on file size fails writes as a full disk does.
  const limited = (words) => {
    const script = `trap "" XFSZ; ulimit -f 100; exec "$@" ${words}`;
    const command = [process.execPath, BIN, 'export', 'conversations', '--study', path];
    return spawnSync('bash', ['-c', script, 'bash', ...command], { cwd: dirname(file), encoding: 'utf8' });
  };
  expect(limited('--out all.jsonl')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^all.jsonl: The disk is full.*\n$/),
  });
  expect([readdirSync(dirname(file)), readFileSync(file, 'utf8')]).toEqual([['all.jsonl'], OLDER]);
  expect(limited('> cut.jsonl')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^The output is incomplete/),
  });
});

it('shows control characters as text on a terminal, and keeps them in a pipe', async () => {
  const printed = async (isTTY) => {
    const write = vi.fn(() => true);
    const stdout = vi.spyOn(process, 'stdout', 'get').mockReturnValue({ isTTY, write });
    await printAll(['a\x1b[2J\x9b\tb\n']).finally(() => stdout.mockRestore());
    return write.mock.calls.join('');
  };
  expect(await printed(true)).toBe('a\\u001b[2J\\u009b\tb\n');
  expect(await printed(false)).toBe('a\x1b[2J\x9b\tb\n');
});

it('writes only characters that XML allows into a chart', () => {
  const name = 'judge\x1b\x00\uFFFF';
  const axis = { title: 'Rate', range: [0, 1] };
  const svg = chartSvg({ kind: 'intervals', id: 'a', title: name, axis, rows: [{ name }], keys: {} });
  expect(svg.match(/judge\uFFFD{3}/g)).toHaveLength(2);
});

it('writes no escape code into Markdown', () => {
  const sections = [{ id: 'a', sentences: ['a\x1bc\x07'] }];
  expect(documentMarkdown({ title: 'Methods', target: {}, sections })).toBe('# Methods\n\na\uFFFDc\uFFFD\n');
});
