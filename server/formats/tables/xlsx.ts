import readWorkbook from 'read-excel-file/node';
import { errorMessage, InputError } from '../../core/errors.js';
import { tooLarge } from '../../core/text-file.js';
import type { Row } from '../table.js';
import { Archive } from '../zip.js';
import { TABLE_LIMITS, tooMany } from './limits.js';

const EXCEL_ROWS = 1_048_576;

/** The sheets of a workbook that hold anything. */
export async function readSheets(path: string): Promise<{ name: string; rows: Row[] }[]> {
  await checkSize(path);
  const sheets = await readWorkbook(path).catch((error: unknown) => {
    throw unreadable(path, errorMessage(error));
  });
  const asText = (value: unknown): string =>
    value instanceof Date ? (value.toJSON() ?? '') : String(value ?? '').trim();
  return sheets
    .map(({ sheet, data }) => ({
      name: sheet,
      rows: data.flatMap((cells, index) =>
        cells.some(asText) ? { where: `${path}, ${sheet}, row ${index + 1}`, cells: cells.map(asText) } : [],
      ),
    }))
    .filter(({ rows }) => rows.length > 0);
}

function unreadable(path: string, cause: string): InputError {
  return new InputError({
    where: path,
    problem: `this is not an Excel workbook that can be read (${cause.slice(0, 200)}).`,
  });
}

/** The library unpacks whatever it is given, and fills in every empty cell up to the last one in use. */
async function checkSize(path: string): Promise<void> {
  const archive = await Archive.open(path);
  try {
    let [bytes, cells] = [0, 0];
    for (const name of archive.names) {
      const content = await archive.read(name);
      bytes += content.length;
      if (bytes > TABLE_LIMITS.workbookBytes)
        throw tooLarge(path, 'this workbook, unpacked,', TABLE_LIMITS.workbookBytes);
      const { rows, columns, lastColumn } = usedRange(path, new TextDecoder().decode(content));
      // An empty row costs about as much as four cells.
      cells += rows * Math.max(columns, 4);
      if (cells > TABLE_LIMITS.workbookCells) {
        const fix = `A sheet reaches to ${lastColumn}${rows}. Delete stray cells and rows, or save it as CSV.`;
        throw tooMany(path, TABLE_LIMITS.workbookCells, 'cell', fix);
      }
    }
  } finally {
    archive.close();
  }
}

function usedRange(path: string, xml: string): { rows: number; columns: number; lastColumn: string } {
  const range = { rows: 0, columns: 0, lastColumn: 'A' };
  if (!xml.includes('sheetData')) return range;
  for (const [tag] of xml.matchAll(/<(?:[\w.-]+:)?(?:c|row)\s[^<]*/g)) {
    for (const [, address] of tag.matchAll(/[\s:]r\s*=\s*["']([^"']*)/g)) {
      const [, letters, row] = /^([A-Z]{0,3})(\d+)$/.exec(address) ?? [];
      if (row === undefined || Number(row) > EXCEL_ROWS)
        throw unreadable(path, `it has a cell at "${address}"`);
      range.rows = Math.max(range.rows, Number(row));
      const column = [...letters].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
      // A cell that closes at once has a style and no value.
      if (column > range.columns && !/^[^>]*\/>\s*$/.test(tag))
        Object.assign(range, { columns: column, lastColumn: letters });
    }
  }
  return range;
}
