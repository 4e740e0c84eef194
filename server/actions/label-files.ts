import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { LabelFlags } from '../formats/labels/flags.js';
import { readLabelFiles } from '../formats/labels/table-from-files.js';
import { isRelease } from '../formats/release.js';

/** Reads what `agree` is given: tables of labels, or one release, which needs no flags to describe it. */
export async function readLabels(
  paths: string[],
  flags: LabelFlags & { json?: boolean; full?: boolean; out?: string },
): ReturnType<typeof readLabelFiles> {
  const folder = paths.find(isRelease);
  if (folder === undefined) return readLabelFiles(paths, flags);
  const { json, full, out, ...ofTables } = flags;
  if (paths.length > 1 || Object.keys(ofTables).length > 0)
    throw new UsageError({
      problem: `${folder} is a release, which is read alone and takes no flags for tables.`,
    });
  const { tableOfRelease } = await import('./study-release.js');
  const table = tableOfRelease(folder);
  return {
    table,
    notices: json ? [] : table.warnings,
    paths: readdirSync(folder).map((name) => join(folder, name)),
  };
}
