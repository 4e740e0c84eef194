// A program that moves a staged bundle into its folder. If any move fails, it takes back the others.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage, explainSystemError } from '../core/errors.js';

export interface Swap {
  folder: string;
  /** Holds the incoming files under `new`. */
  staging: string;
  outgoing: string[];
  incoming: string[];
}

const { folder, staging, outgoing, incoming }: Swap = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const done: [from: string, to: string][] = [];

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
  done.push([from, to]);
}

function removeEmptied(subfolder: string): void {
  const path = join(folder, subfolder);
  if (subfolder === '.' || !existsSync(path) || readdirSync(path).length > 0) return;
  rmdirSync(path);
  removeEmptied(dirname(subfolder));
}

try {
  for (const path of outgoing) move(join(folder, path), join(staging, 'old', path));
  for (const path of incoming) move(join(staging, 'new', path), join(folder, path));
  for (const path of outgoing) removeEmptied(dirname(path));
} catch (error) {
  for (const [from, to] of done.toReversed()) move(to, from);
  process.stderr.write(explainSystemError(error) ?? errorMessage(error));
  process.exitCode = 1;
}
rmSync(staging, { recursive: true, force: true });
