import busboy from 'busboy';
import { createWriteStream, mkdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { finished, pipeline } from 'node:stream/promises';
import type { ImportResult } from '../actions/import-logs.js';
import { explainSystemError, InputError, messageOf } from '../core/errors.js';
import type { Context } from './route.js';

const MAX_UPLOAD_BYTES = 4 * 1024 ** 3;
const MAX_UPLOAD_FILES = 5000;

/** Imports a form's `logs` files, which keep their folders, with its optional `topics` file. */
export async function importUpload({ request, background, task }: Context): Promise<ImportResult> {
  const root = await mkdtemp(join(tmpdir(), 'judgecheck-upload-'));
  const folder = join(root, 'logs');
  // Messages name files as the user knows them, not by their temporary place.
  const asUploaded = (text: string): string =>
    text
      .replaceAll(folder + sep, '')
      .replaceAll(folder, 'The upload')
      .replaceAll(join(root, 'topics') + sep, '');
  try {
    mkdirSync(folder);
    const topics = await receive(request, root);
    const result = await background.run('import', task, { folder, topics });
    return {
      ...result,
      skipped: result.skipped.map(({ where, reason }) => ({
        where: asUploaded(where),
        reason: asUploaded(reason),
      })),
      notices: result.notices.map(asUploaded),
    };
  } catch (error) {
    throw error instanceof InputError ? new InputError({ problem: asUploaded(error.message) }) : error;
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

/** Streams the files to disk, and returns the path of the topics file if there is one. */
async function receive(request: IncomingMessage, root: string): Promise<string | undefined> {
  if (!(Number(request.headers['content-length']) <= MAX_UPLOAD_BYTES)) {
    throw new InputError({
      problem: 'An upload must state its length, and be at most 4 GB.',
      fix: 'Use `judgecheck import` for larger logs.',
    });
  }
  let topics: string | undefined;
  const writes: Promise<unknown>[] = [];
  try {
    const form = busboy({
      headers: request.headers,
      preservePath: true,
      defParamCharset: 'utf8',
      limits: { files: MAX_UPLOAD_FILES },
    });
    form.on('filesLimit', () => form.destroy(new Error(`it has more than ${MAX_UPLOAD_FILES} files`)));
    form.on('file', (field, stream, { filename = '' }) => {
      const parts = filename
        .split(/[\\/]/)
        .filter((part) => !/^\.*$/.test(part))
        .map((part) => part.replace(/[\p{Cc}:*?"<>|]/gu, '_'));
      const path = join(root, field === 'topics' ? 'topics' : 'logs', ...parts);
      if (field === 'topics') topics = path;
      const save = async (): Promise<void> => {
        stream.on('error', () => undefined);
        mkdirSync(dirname(path), { recursive: true });
        await pipeline(stream, createWriteStream(path, { flags: 'wx' }));
      };
      writes.push(save().catch((error: Error) => form.destroy(error).errored ?? error));
    });
    request.once('error', (error) => form.destroy(error));
    await finished(request.pipe(form));
    const failure = (await Promise.all(writes)).find(Boolean);
    if (failure) throw failure;
    return topics;
  } catch (error) {
    request.resume();
    await Promise.all(writes);
    throw new InputError({ problem: `The upload failed: ${explainSystemError(error) ?? messageOf(error)}` });
  }
}
