// `--out` replaces what judgecheck wrote, whole, and nothing else.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { exportToFile } from '../../server/actions/export.js';
import { writeBundle } from '../../server/actions/write-bundle.js';
import { BIN, run } from '../support/cli.js';
import { tempFile, tempFolder } from '../support/files.js';
import { GOOD, judgedStudy } from '../support/judged-study.js';
import { importPaths, newStudy } from '../support/study.js';

const TABLE = 'item,rater_1,rater_2,judge\n1,yes,yes,yes\n2,no,no,yes\n3,no,no,no\n';

function contents(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => !path.startsWith('.'));
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

let study;
beforeAll(async () => {
  study = await judgedStudy({ gpt: GOOD }, { conversations: 120, sample: { size: 36 } });
});
const reportArgs = (folder, ...more) => ['report', '--study', study.path, '--out', folder, ...more];
const report = (...args) => run(reportArgs(...args));

describe('a bundle', () => {
  it('is not written over the table that it comes from, even an earlier bundle’s', async () => {
    const folder = tempFolder();
    const table = tempFile('labels.csv', TABLE, folder);
    const refused = await run(['agree', table, '--out', folder]);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/which this command reads/) });
    expect(contents(folder)).toEqual({ 'labels.csv': TABLE });

    const paper = tempFolder();
    await report(paper);
    const before = contents(paper);
    expect((await run(['agree', join(paper, 'labels.csv'), '--out', paper])).code).toBe(2);
    expect(contents(paper)).toEqual(before);
  });

  it('is not written over a file of the user’s, or one that they have edited', async () => {
    const folder = tempFolder();
    tempFile('methods.tex', 'Mine.', folder);
    expect((await report(folder)).stderr).toMatch(/would overwrite .*methods\.tex/);
    expect(contents(folder)).toEqual({ 'methods.tex': 'Mine.' });

    rmSync(join(folder, 'methods.tex'));
    await report(folder);
    appendFileSync(join(folder, 'results.md'), 'My own sentence.');
    const before = contents(folder);
    expect((await report(folder)).stderr).toMatch(/would overwrite .*results\.md/);
    expect(contents(folder)).toEqual(before);
  });

  it('replaces all of an earlier one, and only that', async () => {
    const [folder, fresh] = [tempFolder(), tempFolder()];
    await Promise.all([report(folder, '--include-text'), report(fresh)]);
    expect(contents(folder)).toHaveProperty(['texts.csv']);
    const own = { 'notes.txt': 'Notes', [join('tables', 'mine.tex')]: '\\begin{table}' };
    for (const [path, text] of Object.entries(own)) tempFile(path, text, folder);
    expect((await report(folder)).code).toBe(0);
    expect(contents(folder)).toEqual({ ...contents(fresh), ...own });
  });

  it('takes back its moves if one fails', async () => {
    const folder = tempFolder();
    await writeBundle({ 'a.md': 'old' }, folder);
    tempFile('charts', 'A file where a folder must go.', folder);
    const before = contents(folder);
    await expect(writeBundle({ 'a.md': 'new', 'charts/b.svg': 'new' }, folder)).rejects.toThrow();
    expect(contents(folder)).toEqual(before);
  });

  it.skipIf(process.platform === 'win32')('leaves the earlier one whole when the disk fills', async () => {
    const folder = tempFolder();
    await report(folder, '--include-text');
    const before = contents(folder);
    // A limit on file size fails writes as a full disk does.
    const command = ['bash', process.execPath, BIN, ...reportArgs(folder)];
    const { stderr } = spawnSync('bash', ['-c', 'trap "" XFSZ; ulimit -f 40; exec "$@"', ...command]);
    expect(`${stderr}`).toContain(`${folder}: The disk is full`);
    expect(contents(folder)).toEqual(before);
    expect(readdirSync(folder).filter((name) => name.startsWith('.'))).toEqual([]);
  });

  it.each([
    ['as it begins to write', (name) => name.startsWith('.'), 'old'],
    ['as the first file is replaced', (name) => !name.startsWith('.'), 'new'],
  ])('is whole after a kill %s', async (_, isTheMoment, expected) => {
    const [folder, fresh] = [tempFolder(), tempFolder()];
    await Promise.all([report(folder, '--include-text'), report(fresh)]);
    const bundles = { old: contents(folder), new: contents(fresh) };
    const child = spawn(process.execPath, [BIN, ...reportArgs(folder)], { stdio: 'ignore' });
    const watcher = watch(folder, (_event, name) => isTheMoment(name) && child.kill('SIGKILL'));
    await once(child, 'exit');
    watcher.close();
    // A busy machine may deliver the first kill late, and the new bundle is as right then.
    await expect.poll(() => contents(folder)).toBeOneOf([bundles[expected], bundles.new]);
    expect((await report(folder)).code).toBe(0);
    expect(contents(folder)).toEqual(bundles.new);
  });
});

describe('an export', () => {
  const exportTo = (kind, file) => exportToFile(study.db, study.task, kind, file);

  it.each(['labels', 'conversations', 'disagreements', 'people', 'sheet', 'label-studio'])(
    'of %s replaces an earlier one, and no other file',
    async (kind) => {
      const file = join(tempFolder(), 'out');
      await exportTo(kind, file);
      expect(await exportTo(kind, file)).toContain(file);
      const own = tempFile('own.csv', TABLE);
      await expect(exportTo(kind, own)).rejects.toThrow(/no earlier export/);
      expect(readFileSync(own, 'utf8')).toBe(TABLE);
    },
  );

  it('keeps a sheet that has a label in it', async () => {
    const file = join(tempFolder(), 'sheet.csv');
    await exportTo('sheet', file);
    appendFileSync(file, 'abc,ana,attempt,,,,\n');
    await expect(exportTo('sheet', file)).rejects.toThrow(/someone has filled in/);
  });

  it('keeps a log that the study was made from', async () => {
    const folder = join(tempFolder(), 'logs');
    mkdirSync(folder);
    const log = join(folder, 'log.jsonl');
    await exportTo('conversations', log);
    const other = newStudy();
    await importPaths(other, [log]);
    await expect(exportToFile(other.db, other.task, 'conversations', log)).rejects.toThrow(/was made from/);
  });
});
