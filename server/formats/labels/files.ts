import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { byName } from '../../core/text.js';
import { readTable } from '../table.js';
import { expectedBy, fileOwners, layoutsOf, type ColumnFlags, type Layout } from './columns.js';
import { asLongTable, isLabelStudio } from './label-studio.js';

/** The files themselves, and for a folder the tables directly in it. */
function labelFilesIn(paths: string[]): string[] {
  return paths.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
    // Office keeps a lock file, "~$name", beside an open sheet.
    const names = readdirSync(path).filter((name) => /^[^.~].*\.(csv|tsv|xlsx|jsonl?)$/i.test(name));
    if (names.length === 0) throw new InputError({ where: path, problem: 'this folder has no label table.' });
    return names.sort(byName).map((name) => join(path, name));
  });
}

/** Reads label tables and Label Studio exports alike, and finds what their columns hold. */
export async function readLayouts(
  given: string[],
  flags: ColumnFlags,
): Promise<{ layouts: Layout[]; notices: string[] }> {
  const paths = labelFilesIn(given);
  const owners = fileOwners(paths);
  const read = await Promise.all(
    paths.map(async (path, index) => {
      const table = await readTable(path, expectedBy(flags));
      return isLabelStudio(table)
        ? asLongTable(table, flags, { name: owners[index], alone: paths.length === 1 })
        : { table, notice: undefined };
    }),
  );
  return {
    layouts: layoutsOf(
      read.map(({ table }) => table),
      flags,
    ),
    notices: read.flatMap(({ notice }) => notice ?? []),
  };
}
