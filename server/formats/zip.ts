import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { openPromise, type Entry, type ZipFile } from 'yauzl';
import { ZSTDDecoder } from 'zstddec';
import { errorMessage, InputError } from '../core/errors.js';
import { tooLarge } from '../core/text-file.js';
import { LIMITS } from './files.js';

const ZSTD = 93;

export class Archive {
  private zstd: ZSTDDecoder | undefined;

  private constructor(
    private readonly path: string,
    private readonly zip: ZipFile,
    /** Of entries with one name, the last. */
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(path: string): Promise<Archive> {
    let zip: ZipFile | undefined;
    try {
      zip = await openPromise(path, { autoClose: false });
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
      return new Archive(path, zip, entries);
    } catch (error) {
      zip?.close();
      throw new InputError({
        where: path,
        problem: `this archive is damaged or cut off (${errorMessage(error)}).`,
      });
    }
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  /** An entry's bytes. It is never unpacked past the size that it states, which must be within the limit. */
  async read(name: string): Promise<Uint8Array> {
    const where = `${this.path}, ${name}`;
    const entry = this.entries.get(name);
    if (!entry) throw new InputError({ where, problem: 'the archive has no such entry.' });
    if (Math.max(entry.uncompressedSize, entry.compressedSize) > LIMITS.entryBytes)
      throw tooLarge(where, 'this entry', LIMITS.entryBytes);
    try {
      const isZstd = entry.compressionMethod === ZSTD;
      const stream = await this.zip.openReadStreamPromise(entry, isZstd ? { decodeFileData: false } : {});
      const stored = await buffer(stream);
      const bytes =
        isZstd && entry.uncompressedSize > 0 ? await this.unpack(stored, entry.uncompressedSize) : stored;
      // The zstd decoder gives wrong bytes for bad input, without a word.
      if (crc32(bytes) !== entry.crc32) throw new Error('its checksum is wrong');
      return bytes;
    } catch (error) {
      throw new InputError({ where, problem: `this entry is damaged (${errorMessage(error)}).` });
    }
  }

  close(): void {
    this.zip.close();
  }

  private async unpack(bytes: Uint8Array, size: number): Promise<Uint8Array> {
    this.zstd ??= new ZSTDDecoder();
    await this.zstd.init();
    return this.zstd.decode(bytes, size);
  }
}
