import { readTable } from '../table.js';
import { expectedBy, fileOwners, layoutsOf, type ColumnFlags, type Layout } from './columns.js';
import { asLongTable, isLabelStudio } from './label-studio.js';

/** Reads label tables and Label Studio exports alike, and finds what their columns hold. */
export async function readLayouts(
  paths: string[],
  flags: ColumnFlags,
): Promise<{ layouts: Layout[]; notices: string[] }> {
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
