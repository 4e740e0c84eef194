import busboy from 'busboy';
import { createWriteStream, mkdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { finished, pipeline } from 'node:stream/promises';
import { z } from 'zod';
import type { UploadResult } from '../actions/import-upload.js';
import { explainSystemError, InputError, errorMessage } from '../core/errors.js';
import { parse, type Context } from './route.js';

const MAX_UPLOAD_BYTES = 4 * 1024 ** 3;
const MAX_UPLOAD_FILES = 5000;

const pairs = z.array(z.tuple([z.string(), z.string()])).optional();
const choicesSchema = z.object({ askColumns: z.boolean().default(false), columns: pairs, map: pairs });

interface Received {
  logs: string[];
  topics?: string;
  /** The form's `choices` field. */
  choices?: unknown;
}

/** Imports a form's `logs` files, which keep their folders, with its optional `topics` file. */
export async function importUpload({ request, background, task }: Context): Promise<UploadResult> {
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
    const { logs, topics, choices } = await receive(request, root);
    // A table is never searched for in a folder, so one that comes alone is named.
    const path = logs.length === 1 && dirname(logs[0]) === folder ? logs[0] : folder;
    const result = await background.run('import', task, { path, topics, ...parse(choicesSchema, choices) });
    if ('table' in result) return result;
    return {
      ...result,
      skipped: result.skipped.map(({ where, reason }) => ({
        where: asUploaded(where),
        reason: asUploaded(reason),
      })),
      notices: result.notices.map(asUploaded),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { where, problem, ...wayOn } = error.explanation;
    throw new InputError({ where: where && asUploaded(where), problem: asUploaded(problem), ...wayOn });
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

/** Streams the form's files to disk. */
async function receive(request: IncomingMessage, root: string): Promise<Received> {
  if (!(Number(request.headers['content-length']) <= MAX_UPLOAD_BYTES)) {
    throw new InputError({
      problem: 'An upload must state its length, and be at most 4 GB.',
      fix: 'Upload the logs in several parts.',
    });
  }
  const received: Received = { logs: [] };
  const writes: Promise<unknown>[] = [];
  try {
    const form = busboy({
      headers: request.headers,
      preservePath: true,
      defParamCharset: 'utf8',
      limits: { files: MAX_UPLOAD_FILES },
    });
    form.on('filesLimit', () => form.destroy(new Error(`it has more than ${MAX_UPLOAD_FILES} files`)));
    form.on('field', (field, value) => {
      try {
        if (field === 'choices') received.choices = JSON.parse(value);
      } catch {
        form.destroy(new Error('its choices are not JSON'));
      }
    });
    form.on('file', (field, stream, { filename = '' }) => {
      const parts = filename
        .split(/[\\/]/)
        .filter((part) => !/^\.*$/.test(part))
        .map((part) => part.replace(/[\p{Cc}:*?"<>|]/gu, '_'));
      const path = join(root, field === 'topics' ? 'topics' : 'logs', ...parts);
      if (field === 'topics') received.topics = path;
      else received.logs.push(path);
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
    return received;
  } catch (error) {
    request.resume();
    await Promise.all(writes);
    throw new InputError({
      problem: `The upload failed: ${explainSystemError(error) ?? errorMessage(error)}`,
    });
  }
}
