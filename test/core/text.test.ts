import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { shellWord } from '../../server/core/text.js';

it.skipIf(process.platform === 'win32')('quotes any word so that a shell hands it on unchanged', () => {
  const word = fc.string({ unit: fc.constantFrom(...'a \'"\\$`!%;*~#&()\né'), minLength: 1 });
  const words = fc.sample(word, { seed: 1, numRuns: 500 });
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(shellWord).join(' ')}`]);
  expect(String(printed).split('\0').slice(0, -1)).toEqual(words);
});
