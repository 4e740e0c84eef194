import { randomUUID } from 'node:crypto';
import busboy from 'busboy';
import { createWriteStream, mkdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { finished, pipeline } from 'node:stream/promises';
import type { UploadedFiles } from '../actions/import-upload.js';
import { explainSystemError, InputError, errorMessage, ConflictError } from '../core/errors.js';
import { fold } from '../core/text.js';

const MAX_UPLOAD_BYTES = 4 * 1024 ** 3;
const MAX_UPLOAD_FILES = 5000;

export interface Received extends UploadedFiles {
  id: string;
  /** The form's `choices` field. */
  choices?: unknown;
  /** How many conversations or rows the files' outline found, as the total for the progress bar. */
  size?: number;
}

/** Files that wait in a temporary folder while the owner says how to read them, so that a reload doesn't lose them. */
export class Uploads {
  waiting: Received | undefined;
  private readonly roots = new Set<string>();

  /** Streams a form's `logs` files, which keep their folders, and its optional `topics` file to disk. */
  async receive(request: IncomingMessage): Promise<Received> {
    const root = await mkdtemp(join(tmpdir(), 'judgecheck-upload-'));
    this.roots.add(root);
    try {
      mkdirSync(join(root, 'logs'));
      return await saveForm(request, root);
    } catch (error) {
      await this.discard({ root });
      throw error;
    }
  }

  async replaceWaiting(upload: Received | undefined): Promise<void> {
    const before = this.waiting;
    this.waiting = upload;
    if (before) await this.discard(before);
  }

  require(id: string): Received {
    if (this.waiting?.id === id) return this.waiting;
    throw new ConflictError({
      problem: 'These files have been imported or replaced meanwhile.',
      fix: 'Reload the page.',
    });
  }

  /**
   * Runs `work` on an upload, which no new upload can replace meanwhile. If `work` fails, the files are kept for
   * another try.
   */
  async use<Result>(upload: Received, work: () => Promise<Result>): Promise<Result> {
    this.waiting = undefined;
    try {
      return await work();
    } catch (error) {
      this.waiting ??= upload;
      throw error;
    } finally {
      if (this.waiting !== upload) await this.discard(upload);
    }
  }

  async discard({ root }: { root: string }): Promise<void> {
    this.roots.delete(root);
    await rm(root, { recursive: true, force: true });
  }

  async close(): Promise<void> {
    await Promise.all([...this.roots].map((root) => this.discard({ root })));
  }
}

async function saveForm(request: IncomingMessage, root: string): Promise<Received> {
  if (!(Number(request.headers['content-length']) <= MAX_UPLOAD_BYTES)) {
    throw new InputError({
      problem: 'An upload must state its length, and be at most 4 GB.',
      fix: 'Upload the logs in several parts.',
    });
  }
  const received: Received = { id: randomUUID(), root, logs: [] };
  const timesSeen = new Map<string, number>();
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
      const folder = field === 'topics' ? 'topics' : 'logs';
      // Every APE run calls its log the same, and some systems ignore letter case.
      const name = fold(join(folder, ...parts));
      const copy = (timesSeen.get(name) ?? 0) + 1;
      timesSeen.set(name, copy);
      const path = join(root, folder, copy > 1 ? `file ${copy}` : '', ...parts);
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
