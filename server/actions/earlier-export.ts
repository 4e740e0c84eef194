// Tells an earlier export, which may be replaced, from a file of the user's own.
import { readFileSync, statSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { UsageError } from '../core/errors.js';
import { hashFile } from '../formats/files.js';
import type { Db } from '../store/database.js';
import { isSource } from '../store/sources.js';
import { readStart } from './output-file.js';

/** How much of a file is read to recognise it: enough for a first line that holds a long conversation. */
const START_BYTES = 4_000_000;

const SHEET = /^item,annotator,label,note,statement,question,text[,\r\n]/;
const CONVERSATIONS = /^\{"id":".*"messages":\[.*"verdicts":\[.*\]\}\r?\n/;
const OTHER_EXPORTS = [
  /^item,annotator,label,note,status,adjudicated,adjudication_reason,/,
  /^item,reference,judge,verdict,rationale,labels,conversation,/,
  /^item,source_id,.*,weight,held_out,tuning,mined/,
  /^annotator,labels,seconds,checks_passed,checks_failed,/,
  /^\[\s+\{\s+"data": \{\s+"item": "\w+",\s+"statement": /,
  /^<View>\s+<Text name="statement" value="\$statement"\/>/,
];

export async function refuseUsersFile(db: Db, file: string): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return;
  const objection = await whyToKeep(db, file);
  if (objection)
    throw new UsageError({
      problem: `--out would overwrite ${file}, which ${objection}. Nothing was written.`,
      fix: 'Choose another name, or move that file away.',
    });
}

async function whyToKeep(db: Db, file: string): Promise<string | undefined> {
  const start = await readStart(file, START_BYTES);
  if (SHEET.test(start)) return isFilledIn(file) ? 'is a sheet that someone has filled in' : undefined;
  if (CONVERSATIONS.test(start))
    return isSource(db, await hashFile(file)) ? 'is a log that this study was made from' : undefined;
  return OTHER_EXPORTS.some((pattern) => pattern.test(start)) ? undefined : 'is no earlier export';
}

function isFilledIn(sheet: string): boolean {
  const rows = parse(readFileSync(sheet), { from: 2, relax_column_count: true, relax_quotes: true });
  return rows.some(([, annotator, label, note]) => annotator || label || note);
}
