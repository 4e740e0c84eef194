import { InputError } from '../../core/errors.js';
import { count } from '../../core/text.js';

/** Past one of these a table is refused, rather than left to exhaust memory or time. */
export const TABLE_LIMITS = {
  /** As in Excel. */
  columns: 16_384,
  rowCharacters: 16_000_000,
  /** Rows times columns, empty cells included. */
  jsonCells: 50_000_000,
  rowGroupBytes: 1_000_000_000,
  workbookCells: 5_000_000,
  workbookBytes: 128 * 1024 * 1024,
  /** For tables of labels, verdicts and topics, which are kept in memory. */
  heldRows: 500_000,
  heldCells: 10_000_000,
  answers: 1_500_000,
};

export function tooMany(where: string, limit: number, noun: string, fix?: string): InputError {
  return new InputError({ where, problem: `this is more than the limit of ${count(limit, noun)}.`, fix });
}
