// Whether the id tells a table's items apart, and joins the same items across files.
import { groupBy, sumBy, unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { count, fold, listed } from '../../core/text.js';
import { type Row, columnKey, describeColumns, excerpt, firstColumn, type Columns } from '../table.js';
import { plainId, rowId } from './cells.js';
import { isLong, type Layout } from './columns.js';
import type { LabelFlags } from './flags.js';
import { LABELS, TEXTS } from './names.js';

const IS_A_REMARK = /time|date|_at$|note|comment|reason|rationale/i;

export function unclearId(table: Columns): InputError {
  return new InputError({
    where: table.path,
    problem: `it isn't clear which column names the item. ${describeColumns(table)}`,
    fix: 'Pass --id COL, or --id COL,COL where it takes several.',
  });
}

/** The columns, apart from answers and remarks, in which rows that share an id differ. */
function differingColumns({ table, ratings, judges, reference }: Layout, groups: Row[][]): string[] {
  const answers = [...[...ratings, ...judges].map(({ column }) => column), reference];
  const differs = (column: number): boolean =>
    groups.some((rows) => rows.some(({ cells }) => cells[column] !== rows[0].cells[column]));
  return table.columns.filter(
    (name, column) => name !== '' && !IS_A_REMARK.test(name) && !answers.includes(column) && differs(column),
  );
}

/**
 * Deals with rows that share an id, and in a long table an annotator, but differ. `joins` says that the id is
 * needed to join other files or a study, so that row numbers can't stand in for it.
 */
export function settleRepeats(layout: Layout, flags: LabelFlags, joins: boolean, warnings: string[]): Layout {
  const { table, id, ratings } = layout;
  if (id.length === 0 || ratings.some(({ kind }) => kind === 'nameless')) return layout;
  const raters = ratings.flatMap((rating) => (rating.kind === 'by column' ? rating.annotatorColumn : []));
  const named = table.rows.filter(({ cells }) => rowId(cells, id) !== '');
  const groups = groupBy(named, ({ cells }) =>
    [plainId(rowId(cells, id)), ...raters.map((at) => fold(cells[at]))].join('\n'),
  );
  const repeated = [...groups.values()].filter((rows) => rows.length > 1);
  if (repeated.length === 0) return layout;

  const idName = id.map((column) => table.columns[column]).join(',');
  const differing = repeated.filter(
    (rows) => unique(rows.map(({ cells }) => JSON.stringify(cells))).length > 1,
  );
  const [first, second] = differing.at(0) ?? repeated[0];
  const problem =
    `rows share a value of ${idName}${raters.length > 0 ? ' and an annotator' : ''}, ` +
    `such as "${excerpt(rowId(first.cells, id))}" at ${first.where} and ${second.where}.`;
  const isOnePerson =
    (ratings.length === 1 && LABELS.includes(columnKey(table.columns[ratings[0].column]))) || flags.label;
  const couldBeLong = !isLong(layout) && isOnePerson && !flags.layout;
  const needsId = isLong(layout) || couldBeLong || joins || Boolean(flags.id);
  if (differing.length > 0 && !needsId) {
    warnings.push(
      `${table.path}: different ${problem} Each row counts as an item; --id names the columns that tell items apart.`,
    );
    return { ...layout, id: [] };
  }
  const apart = differingColumns(layout, differing);
  // Many repeats suggest a wrong id. A stray one is an answer given twice, which is refused later if the two answers
  // differ.
  const isPattern = differing.length > 0 && repeated.length >= Math.max(2, groups.size / 10);

  if (isPattern && (couldBeLong || apart.length > 0) && (!flags.id || hasConflict(layout, differing))) {
    const asItems =
      'If they are different items, name all the columns that tell them apart with --id COL,COL.';
    const asPeople =
      "If they are different people's labels, pass --rater COL, or --layout long where no column names them.";
    const fix = couldBeLong ? `${asItems} ${asPeople}` : asItems;
    const differ = apart.length > 0 ? ` They differ in ${listed(apart.map(excerpt))}.` : '';
    throw new InputError({ where: table.path, problem: problem + differ, fix });
  }
  const merged = sumBy(repeated, (rows) => rows.length - 1);
  warnings.push(
    `${table.path}: ${problem} They count as one, which folds in ${count(merged, 'row')}; --id names the columns that tell items apart.`,
  );
  return layout;
}

function hasConflict({ ratings, judges }: Layout, groups: { cells: string[] }[][]): boolean {
  return groups.some((rows) =>
    [...ratings, ...judges].some(
      ({ column }) => unique(rows.map(({ cells }) => fold(cells[column])).filter(Boolean)).length > 1,
    ),
  );
}

/**
 * Files that each number their own rows would join unrelated items, so this warns where joined rows differ in their
 * text.
 */
export function mismatchedTexts(layouts: Layout[]): string[] {
  const seen = new Map<string, { where: string; text: string; layout: Layout }>();
  for (const layout of layouts.length > 1 ? layouts : []) {
    const column = firstColumn(layout.table, TEXTS);
    const name = layout.table.columns[column];
    for (const { where, cells } of column < 0 ? [] : layout.table.rows) {
      const [id, text] = [plainId(rowId(cells, layout.id)), fold(cells[column])];
      if (id === '' || text === '') continue;
      const key = `${columnKey(name)} ${id}`;
      const earlier = seen.get(key) ?? { where, text, layout };
      if (earlier.text !== text && earlier.layout !== layout)
        return [
          `${where} and ${earlier.where} are joined as item "${excerpt(id)}", but differ in ${name}. To join on that, pass --id ${name}.`,
        ];
      seen.set(key, earlier);
    }
  }
  return [];
}
