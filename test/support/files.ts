import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, describe, it } from 'vitest';
import { packagePath } from '../../server/core/package.js';

const folders = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function tempFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'judgecheck test ')));
  return folders.at(-1);
}

export function tempFile(name, content, folder = tempFolder()) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const shared = (...parts) => packagePath('..', 'shared', ...parts);
export const sharedJson = (...parts) => JSON.parse(readFileSync(shared(...parts), 'utf8'));

/** Tests against reference data that lies beside the checkout. */
export function describeShared(name, tests) {
  if (existsSync(shared())) return describe(name, tests);
  describe(name, () => it('needs the reference data', ({ skip }) => skip('there is no ../shared folder')));
}
