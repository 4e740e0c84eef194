import readWorkbook from 'read-excel-file/node';
import { InputError, messageOf } from '../core/errors.js';
import { LIMITS, tooLarge } from './files.js';
import type { Row } from './table.js';
import { Archive } from './zip.js';

/** The rows of a workbook's first sheet that has any. */
export async function readSheetRows(path: string): Promise<Row[]> {
  // The library unpacks whatever it is given, so the sizes are checked first.
  const archive = await Archive.open(path);
  try {
    let unpacked = 0;
    for (const name of archive.names) {
      unpacked += (await archive.read(name)).length;
      if (unpacked > LIMITS.wholeFileBytes)
        throw tooLarge(path, 'this workbook, unpacked,', LIMITS.wholeFileBytes);
    }
  } finally {
    archive.close();
  }
  const sheets = await readWorkbook(path).catch((error: unknown) => {
    throw new InputError({
      where: path,
      problem: `this is not an Excel workbook that can be read (${messageOf(error)}).`,
    });
  });
  const { sheet = '', data = [] } = sheets.find((candidate) => candidate.data.length > 0) ?? {};
  const cellOf = (value: unknown): string =>
    value instanceof Date ? value.toISOString() : String(value ?? '').trim();
  return data
    .map((cells, index) => ({ where: `${path}, ${sheet}, row ${index + 1}`, cells: cells.map(cellOf) }))
    .filter(({ cells }) => cells.some(Boolean));
}
