import { stringify } from 'csv-stringify/sync';
import { fold } from '../core/text.js';

export type CsvValue = string | number | null | undefined;

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay numbers. */
export function toCsv(columns: readonly string[], rows: readonly (readonly CsvValue[])[]): string {
  const guard = (value: CsvValue): CsvValue =>
    typeof value === 'string' && /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  // Semicolons and tabs are quoted too, as some spreadsheets split on them.
  return stringify(
    [columns, ...rows].map((row) => row.map(guard)),
    { quoted_match: /[;\t\r]/ },
  );
}

/** The user's columns follow ours, and give way where the names clash. */
export function withOwnColumns(ours: string[], theirs: string[]): string[] {
  return [
    ...ours,
    ...theirs.map((name) => (ours.some((one) => fold(one) === fold(name)) ? `own_${name}` : name)),
  ];
}
