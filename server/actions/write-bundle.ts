// Puts a bundle into a folder that may hold an earlier one, and the user's own files.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unique } from '../core/collections.js';
import { errorCode, explainSystemError, InputError, UsageError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import { listed } from '../core/text.js';
import type { Bundle } from '../report/bundle.js';
import { CHECKSUMS, earlierFiles, listedFiles, namesIn, readText, withChecksums } from './earlier-bundle.js';
import { refuseInput } from './output-file.js';
import type { Swap } from './swap-files.js';

/** A bundle is first written whole into a folder with this name and the writer's process id. */
const STAGING = '.judgecheck-partial-';

/** Replaces all of the earlier bundle's files, or none. `inputs` are the files that the command has read. */
export async function writeBundle(files: Bundle, folder: string, inputs: string[] = []): Promise<void> {
  const bundle = withChecksums(files);
  const abandoned = abandonedStagings(folder);
  // After a power cut in the middle of a swap, some files are those of the bundle that was going in.
  const halfSwapped = abandoned.flatMap((one) => listedFiles(folder, join(one, 'new', CHECKSUMS)) ?? []);
  const earlier = unique([...earlierFiles(folder), ...halfSwapped]);
  for (const path of [...earlier, ...Object.keys(bundle)]) refuseInput(join(folder, path), inputs);
  refuseUsersFiles(bundle, folder, earlier);

  const staging = join(folder, STAGING + process.pid);
  const plan = join(staging, 'plan.json');
  try {
    for (const [path, content] of Object.entries(bundle)) {
      mkdirSync(dirname(join(staging, 'new', path)), { recursive: true });
      writeFileSync(join(staging, 'new', path), content, { flush: true });
    }
    const swap: Swap = { folder, staging, outgoing: earlier, incoming: Object.keys(bundle) };
    writeFileSync(plan, JSON.stringify(swap));
  } catch (error) {
    if (existsSync(staging)) rmSync(staging, { recursive: true });
    const explanation = explainSystemError(error);
    throw explanation ? new InputError({ where: folder, problem: explanation }) : error;
  }
  await swapIn(plan, folder);
  for (const one of abandoned) rmSync(one, { recursive: true, force: true });
}

function refuseUsersFiles(bundle: Bundle, folder: string, earlier: string[]): void {
  const isInTheWay = (path: string): boolean =>
    !earlier.includes(path) &&
    lstatSync(join(folder, path), { throwIfNoEntry: false }) !== undefined &&
    readText(join(folder, path)) !== bundle[path];
  const inTheWay = Object.keys(bundle).filter(isInTheWay);
  if (inTheWay.length === 0) return;
  const them = inTheWay.length > 1 ? 'them' : 'it';
  const names = listed(inTheWay.map((path) => join(folder, path)));
  throw new UsageError({
    problem: `--out would overwrite ${names}. No earlier bundle wrote ${them}, or you have edited ${them} since. Nothing was written.`,
    fix: `Choose another folder, or move ${them} away.`,
  });
}

function abandonedStagings(folder: string): string[] {
  const stagings = namesIn(folder).filter((name) => name.startsWith(STAGING));
  const abandoned = stagings.filter((name) => hasEnded(Number(name.slice(STAGING.length))));
  return abandoned.map((name) => join(folder, name));
}

function hasEnded(processId: number): boolean {
  try {
    process.kill(processId, 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/**
 * Several files can't be renamed atomically, so a detached process moves them, and finishes even if this one is
 * killed.
 */
async function swapIn(plan: string, folder: string): Promise<void> {
  const swapper = spawn(process.execPath, [packagePath('dist/server/actions/swap-files.js'), plan], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'pipe'],
    env: { ...process.env, NODE_OPTIONS: '' },
  });
  const [said, [code]] = await Promise.all([swapper.stderr.toArray(), once(swapper, 'exit')]);
  if (code !== 0)
    throw new InputError({ where: folder, problem: `the bundle was not written. ${said.join('')}` });
}
