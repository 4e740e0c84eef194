import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { packagePath } from '../../server/core/package.js';
import { answerWith, calibrate, heading, passWelcome, useBrowser } from '../support/browser.js';
import { call, serve } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { newStudy } from '../support/study.js';

const open = useBrowser();
let project, installed, manifest;

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
const stateOf = (folder) => filesIn(folder).map((path) => [path, statSync(join(folder, path)).mtimeMs]);

/** Unpacks the tarball as npm would. Its dependencies are linked, not fetched, and no other package is in reach. */
beforeAll(() => {
  project = tempFolder();
  installed = join(project, 'node_modules/judgecheck');
  mkdirSync(installed, { recursive: true });
  const pack = [
    'pack',
    '--offline',
    '--no-update-notifier',
    '--loglevel=error',
    '--pack-destination',
    project,
  ];
  execFileSync(process.execPath, [process.env.npm_execpath, ...pack], { cwd: packagePath() });
  const tarball = readdirSync(project).find((name) => name.endsWith('.tgz'));
  execFileSync('tar', ['-xzf', `../../${tarball}`, '--strip-components=1'], { cwd: installed });
  manifest = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(project, 'node_modules', name)), { recursive: true });
    symlinkSync(packagePath('node_modules', name), join(project, 'node_modules', name), 'junction');
  }
});

it('runs the main job from the tarball, in a path with spaces, and writes nothing inside the package', async () => {
  const before = stateOf(installed);
  const server = await serve([], { cwd: project, bin: join(installed, manifest.bin.judgecheck) });
  const page = await open(server.url);
  await page.getByRole('link', { name: 'Start labeling' }).click();
  await passWelcome(page);
  await calibrate(page, newStudy().task);
  await heading(page, 'Calibration is done');
  await page.keyboard.press('Enter');
  await answerWith(page, '1');
  const get = (path) => call(server.origin, server.token, 'GET', path);
  await expect.poll(async () => (await get('report')).json.annotators.length).toBe(3);
  expect((await get('report/bundle')).text).toMatch(/^PK[^]*report\.html/);
  await server.stop();
  expect([project.includes(' '), stateOf(installed)]).toEqual([true, before]);
  expect(readdirSync(project)).toContain('judgecheck-demo.db');
});

it('depends on just the packages that its code imports', () => {
  const imported = filesIn(join(installed, 'dist/server'))
    .filter((path) => path.endsWith('.js'))
    .flatMap((path) => [
      ...readFileSync(join(installed, 'dist/server', path), 'utf8').matchAll(
        /(?:^import .*|^\} from |\bimport\()'((?:@[\w-]+\/)?\w[\w:-]*)[\w/.-]*'/gm,
      ),
    ])
    .map(([, name]) => name)
    .filter((name) => !isBuiltin(name));
  expect([...new Set(imported)].sort()).toEqual(Object.keys(manifest.dependencies));
});

it('gives scripts its functions and their types', () => {
  const script = "import { mcnemarP } from 'judgecheck'; console.log(mcnemarP(0, 3));";
  const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: project });
  // Three flips that all fall one way: 2 × (1/2)³.
  expect(Number(printed)).toBeCloseTo(0.25, 9);
  expect(statSync(join(installed, manifest.exports['.'].types)).isFile()).toBe(true);
});

it('has only file names that macOS and Windows can hold', () => {
  const paths = filesIn(installed);
  expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(paths.length);
  expect(paths.filter((path) => /[:*?"<>|]|(^|[\\/])(con|prn|aux|nul)\./i.test(path))).toEqual([]);
});
