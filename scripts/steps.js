// Plain JavaScript with no dependencies: this runs before anything is installed.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const bin = join(root, 'dist/server/cli/main.js');
export const tsc = join(root, 'node_modules/typescript/bin/tsc');
export const vite = join(root, 'node_modules/vite/bin/vite.js');
const VITE_CONFIGS = ['vite.config.js', 'vite.server.config.js'];

/**
 * Runs a program with its output on stderr, which keeps stdout free for `--json`.
 * @param {string} program
 * @param {string[]} args
 */
export async function run(program, args) {
  const child = spawn(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
  const [status] = await once(child, 'exit').catch((error) => [error.message]);
  if (status === 0) return;
  console.error(`Set-up stopped: ${[program, ...args].join(' ')} failed (${status ?? 'it was killed'}).`);
  process.exit(1);
}

/** @param {string[]} paths Files and folders, from the project's root. */
function fingerprint(paths) {
  const hash = createHash('sha256').update(process.versions.modules);
  /** @param {string} path */
  const add = (path) => {
    const full = join(root, path);
    if (statSync(full).isFile()) hash.update(path).update(readFileSync(full));
    else for (const name of readdirSync(full).sort()) add(`${path}/${name}`);
  };
  paths.forEach(add);
  return hash.digest('hex');
}

/**
 * Does the work unless the stamp shows that it was done for these very sources.
 * @param {string} stamp
 * @param {string[]} sources
 * @param {() => Promise<void>} work
 */
async function unlessFresh(stamp, sources, work) {
  const file = join(root, stamp);
  const wanted = fingerprint(sources);
  if (existsSync(file) && readFileSync(file, 'utf8') === wanted) return;
  await work();
  writeFileSync(file, wanted);
}

/** @param {string[]} given */
function npm(...given) {
  // An outer npm hands down its flags, and those of a global install would send this one elsewhere.
  const args = [...given, '--prefix', root, '--global=false', '--location=project', '--dry-run=false'];
  // On Windows npm is a batch file, which can't be started without a shell; its script can.
  const script = process.env.npm_execpath;
  return script ? run(process.execPath, [script, ...args]) : run('npm', args);
}

export function install() {
  return unlessFresh('node_modules/.judgecheck-stamp', ['package-lock.json'], async () => {
    console.error('Installing dependencies.');
    // The one script that matters compiles SQLite, which only Nodes before 22.14 need (see server/store/driver.ts).
    await npm(
      'install',
      '--include=dev',
      '--include=optional',
      '--ignore-scripts',
      '--no-save',
      '--no-audit',
      '--no-fund',
    );
    if (Number(process.versions.napi) < 10) await buildSqlite();
  });
}

async function buildSqlite() {
  const probe = "new (require('better-sqlite3'))(':memory:')";
  const loads = () => spawnSync(process.execPath, ['--eval', probe], { cwd: root }).status === 0;
  if (loads()) return;
  console.error(
    `Building SQLite for Node ${process.versions.node}. Where it has to be compiled, this takes two to three silent minutes.`,
  );
  await npm('rebuild', 'better-sqlite3');
  // npm passes over an optional dependency that fails to build.
  if (loads()) return;
  console.error(
    "Set-up stopped: SQLite couldn't be built. Use Node 22.14 or later, or install a C++ compiler, make and Python.",
  );
  process.exit(1);
}

export function build() {
  const sources = ['server', 'client', 'package-lock.json', 'tsconfig.json', ...VITE_CONFIGS];
  return unlessFresh('dist/.stamp', sources, async () => {
    console.error('Building.');
    rmSync(join(root, 'dist'), { recursive: true, force: true });
    await Promise.all(
      VITE_CONFIGS.map((config) =>
        run(process.execPath, [vite, 'build', '--config', config, '--logLevel', 'warn']),
      ),
    );
    chmodSync(bin, 0o755);
  });
}

/** Type declarations, which only the packed package needs. */
export function buildTypes() {
  return run(process.execPath, [tsc, '--project', 'server', '--noCheck', '--emitDeclarationOnly']);
}
