// Finds the files in a folder that an earlier bundle wrote and nobody has edited. Only those may be replaced.
import { hash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Bundle } from '../report/bundle.js';

/** Lists a bundle's files, in the form that `sha256sum --check` reads. */
export const CHECKSUMS = 'bundle.sha256';
const HEADING = '# The files of this judgecheck bundle\n';

export function withChecksums(bundle: Bundle): Bundle {
  const lines = Object.entries(bundle).map(([path, content]) => `${hash('sha256', content)}  ${path}\n`);
  return { ...bundle, [CHECKSUMS]: HEADING + lines.join('') };
}

/** A file's text with LF line ends, as Git may have changed them. Undefined unless it is a plain file. */
export function readText(path: string): string | undefined {
  const isFile = lstatSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : undefined;
}

/** The files that a list of checksums names, and that are still as it says. */
export function listedFiles(folder: string, list: string): string[] | undefined {
  const text = readText(list);
  if (!text?.startsWith(HEADING)) return undefined;
  const entries = [...text.matchAll(/^([\da-f]{64}) {2}([\w-]+(?:\/[\w-]+)*\.\w+)$/gm)];
  const unchanged = entries.filter(([, checksum, path]) => {
    const content = readText(join(folder, path));
    if (content === undefined) return false;
    return [content, readFileSync(join(folder, path))].some((form) => hash('sha256', form) === checksum);
  });
  return unchanged.map(([, , path]) => path);
}

export function earlierFiles(folder: string): string[] {
  const listed = listedFiles(folder, join(folder, CHECKSUMS));
  return listed ? [...listed, CHECKSUMS] : [];
}

export function namesIn(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}
