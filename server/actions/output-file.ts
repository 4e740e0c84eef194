// What `--out` may write over, and how one file is written.
import { createWriteStream, existsSync, realpathSync, statSync } from 'node:fs';
import { access, constants, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { explainSystemError, InputError, UsageError } from '../core/errors.js';
import type { Db } from '../store/database.js';

const DATABASE_HEADER = 'SQLite format 3\0';

/** Whether two paths lead to one file, also through a link or another letter case. */
function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return first !== undefined && first.isFile() && first.dev === second?.dev && first.ino === second.ino;
}

export function refuseInput(file: string, inputs: readonly string[]): void {
  if (inputs.some((input) => isSameFile(file, input)))
    throw new UsageError({
      problem: `--out would overwrite ${file}, which this command reads. Nothing was written.`,
      fix: 'Choose another name.',
    });
}

/** Refuses a path whose file is a study or a part of one. */
export async function refuseStudy(db: Db, file: string): Promise<void> {
  for (const path of new Set([file, file.replace(/-(wal|shm)$/, '')])) {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) continue;
    // The open study mustn't be read here: closing any handle on a file ends the process's locks on it.
    if (isSameFile(path, db.name)) throw new UsageError({ problem: '--out names the study itself.' });
    if ((await readStart(path, DATABASE_HEADER.length)) === DATABASE_HEADER)
      throw new UsageError({
        problem: `--out would overwrite ${path}, which is a study or another database.`,
        fix: 'Choose another name.',
      });
  }
}

export async function readStart(path: string, bytes: number): Promise<string> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(bytes)).finally(() => file.close());
  return buffer.toString('utf8', 0, bytesRead);
}

/** Writes all of the text or none: the file gets its name, and replaces an older one, only once it is whole. */
export async function writeWhole(file: string, pieces: Iterable<string>): Promise<void> {
  if (!existsSync(dirname(file)))
    throw new InputError({ where: file, problem: 'there is no such folder.', fix: 'Create it first.' });
  const older = statSync(file, { throwIfNoEntry: false });
  // A pipe or a device can't be replaced.
  if (older && !older.isFile()) return pipeline(pieces, createWriteStream(file));
  if (older) await access(file, constants.W_OK);
  const target = older ? realpathSync(file) : file;
  const partial = `${target}.${process.pid}.partial`;
  try {
    const handle = await open(partial, 'w', older?.mode);
    await pipeline(pieces, handle.createWriteStream());
    await rename(partial, target);
  } catch (error) {
    const explanation = explainSystemError(error);
    throw explanation ? new InputError({ where: file, problem: explanation.replace(partial, file) }) : error;
  } finally {
    await rm(partial, { force: true });
  }
}
