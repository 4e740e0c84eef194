// Installs the real Inspect and promptfoo, and runs test/tools/ against them where only loopback exists.
// promptfoo posts to its own host even with telemetry off, so the tests never run outside that namespace.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** promptfoo needs a newer Node than judgecheck does, so it gets its own. */
const NPM_PACKAGES = ['promptfoo@0.126.0', `node-linux-${process.arch}@24.11.1`];
const root = fileURLToPath(new URL('..', import.meta.url));
const tools = process.env.JUDGECHECK_TOOLS ?? join(root, 'node_modules/.cache/tools');
const requirements = join(root, 'test/tools/requirements.txt');
/** @type {(name: string) => string} */
const python = (name) => join(tools, 'python/bin', name);
/** @type {(program: string, args: string[], env?: object) => unknown} */
const run = (program, args, env = {}) =>
  execFileSync(program, args, { cwd: root, stdio: 'inherit', env: { ...process.env, ...env } });

function install() {
  const stamp = join(tools, 'installed');
  const wanted = NPM_PACKAGES.join() + readFileSync(requirements, 'utf8');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  run('python3', ['-m', 'venv', join(tools, 'python')]);
  run(python('pip'), ['install', '--quiet', '--requirement', requirements]);
  const flags = ['--prefix', tools, '--no-audit', '--no-fund', '--ignore-scripts', '--loglevel=error'];
  run('npm', ['install', ...flags, ...NPM_PACKAGES]);
  writeFileSync(stamp, wanted);
}

if (process.platform !== 'linux')
  throw new Error('These tests need a network namespace, which only Linux has.');
install();
const sources = ['data/export', 'test/tools'];
run(python('ruff'), ['check', '--no-cache', ...sources]);
run(python('ruff'), ['format', '--no-cache', '--check', ...sources]);
run(python('mypy'), ['--strict', '--cache-dir', join(tools, 'mypy'), 'data/export']);
const withLoopback = 'ip link set lo up && exec "$@"';
const vitest = [
  process.execPath,
  join(root, 'node_modules/vitest/vitest.mjs'),
  'run',
  ...process.argv.slice(2),
];
run('unshare', ['--map-root-user', '--net', 'sh', '-c', withLoopback, 'sh', ...vitest], {
  JUDGECHECK_TOOLS: tools,
  JUDGECHECK_ISOLATED: 'yes',
});
