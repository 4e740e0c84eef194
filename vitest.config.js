import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('.', import.meta.url));

/** What a test imports to start a process or a browser. The server starts workers. */
const STARTERS =
  /from '(node:child_process|playwright-core|.*\/(actions\/(background|write-bundle)|http\/server)\.js)';/;
const HELPER_IMPORTS = /from '((?:\.|.*\/support)\/[\w-]+)\.js'/g;

/** These start nothing, but go through many simulated labels or damaged logs. */
const LONG_SIMULATIONS = [
  'test/estimate/changing-studies.test.ts',
  'test/formats/log-fuzz.test.ts',
  'test/study/tiebreaks.test.ts',
];

/** Whether a file imports a starter, itself or through a helper. */
function startsProcesses(file) {
  const source = readFileSync(file, 'utf8');
  const helpers = [...source.matchAll(HELPER_IMPORTS)].map(([, path]) => join(dirname(file), `${path}.ts`));
  return STARTERS.test(source) || helpers.some(startsProcesses);
}

const ALL_TESTS = 'test/**/*.test.ts';
/** These run only through `npm run test:tools`. */
const WITH_REAL_TOOLS = 'test/tools/*.test.ts';
const withProcesses = readdirSync(join(root, 'test'), { recursive: true })
  .filter((path) => path.endsWith('.test.ts') && startsProcesses(join(root, 'test', path)))
  .map((path) => `test/${path.replaceAll(sep, '/')}`);
/** Every other test is quick. */
const slowTests = [...withProcesses, ...LONG_SIMULATIONS];

export default defineConfig({
  test: {
    projects: process.env.JUDGECHECK_ISOLATED
      ? [{ extends: true, test: { name: 'tools', include: [WITH_REAL_TOOLS] } }]
      : [
          // Quick tests share their modules, as loading them afresh for each file would be much of the cost.
          {
            extends: true,
            test: {
              name: 'quick',
              include: [ALL_TESTS],
              exclude: [...slowTests, WITH_REAL_TOOLS],
              isolate: false,
            },
          },
          { extends: true, test: { name: 'slow', include: slowTests, exclude: [WITH_REAL_TOOLS] } },
        ],
    setupFiles: ['test/support/setup.ts'],
    // Generous, to catch a hang. Speed is measured by `npm run bench`.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
