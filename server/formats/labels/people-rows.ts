// A row for each person and a column for each item, as surveys export them.
import { countBy, unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { labelKey, listed } from '../../core/text.js';
import {
  columnIndex,
  columnKey,
  describeColumns,
  excerpt,
  noSuchColumn,
  type Columns,
  type Table,
} from '../table.js';
import { TABLE_LIMITS, tooMany } from '../tables/limits.js';
import { KEY_COLUMN, VALUE_COLUMN } from '../tables/one-object.js';
import { listIn } from './cells.js';
import type { LabelFlags } from './flags.js';
import { namesARespondent } from './names.js';

/** What survey tools record beside the answers. */
const ABOUT_THE_PERSON = new RegExp(
  `^(${[
    'id|response_?id|timestamp|(start|completion|end|recorded|last_modified)_?(time|date)|comments?|notes?|',
    'status|progress|finished|duration.*|ip_?address|(recipient|location)[a-z]+',
    'externalreference|distributionchannel|userlanguage',
  ].join('|')})$`,
);

function respondentColumn({ columns }: Columns): string | undefined {
  return columns.find((column) => column === KEY_COLUMN) ?? columns.find(namesARespondent);
}

/** The same answers with a row for each: item, annotator and label. */
export function turnPeopleTable(
  given: Table,
  owner: string,
  flags: LabelFlags,
  notices: string[],
): { table: Table; reading: string } {
  const table = given.columns.includes(VALUE_COLUMN) ? withColumnPerItem(given, owner) : given;
  const { path, columns } = table;
  const raterName = flags.rater ?? respondentColumn(table);
  const rater = raterName === undefined ? -1 : columnIndex(table, raterName);
  if (raterName !== undefined && rater < 0) throw noSuchColumn(table, raterName);
  const isItem = (column: string): boolean =>
    flags.items?.test(column) ??
    (columns.includes(KEY_COLUMN) || !(ABOUT_THE_PERSON.test(columnKey(column)) || namesARespondent(column)));
  const items = columns.flatMap((column, index) => (index !== rater && isItem(column) ? index : []));
  if (items.length === 0)
    throw new InputError({ where: path, problem: 'no column matches --items.', fix: describeColumns(table) });
  if (items.length * table.rows.length > TABLE_LIMITS.heldCells)
    throw tooMany(path, TABLE_LIMITS.heldCells, 'cell');

  const odd = flags.items ? [] : unlikeTheRest(table, items).map((index) => excerpt(columns[index]));
  if (odd.length > 0)
    notices.push(
      `${path}: the answers under ${listed(odd)} are in no other column. To leave out what is no item, pass --items REGEX.`,
    );

  // A form can ask the same question of each item.
  const uses = countBy(columns, (column) => column);
  const itemAt = (index: number): string =>
    uses.get(columns[index]) === 1 && columns[index] !== ''
      ? columns[index]
      : `${columns[index]} (column ${index + 1})`;
  const rows = table.rows.flatMap(({ where, cells }, row) =>
    items
      .filter((index) => cells[index] !== '')
      .map((index) => ({
        where,
        cells: [itemAt(index), rater < 0 ? `${owner} ${row + 1}` : cells[rater], cells[index]],
      })),
  );
  const who = rater < 0 ? 'each row' : `each value of ${columns[rater]}`;
  const span = `${items.length} columns from "${excerpt(columns[items[0]])}" to "${excerpt(columns[items[items.length - 1]])}"`;
  return {
    table: { ...table, columns: ['item', 'annotator', 'label'], rows },
    reading: `a person for ${who}; an item for each of the ${span}`,
  };
}

/** JSON has each person's answers in a list, in the items' order; or one person's, each under its item. */
function withColumnPerItem(table: Table, owner: string): Table {
  const [key, value] = [KEY_COLUMN, VALUE_COLUMN].map((name) => table.columns.indexOf(name));
  const lists = table.rows.map(({ cells }) => listIn(cells[value]) ?? []);
  if (lists.every(({ length }) => length === 0)) {
    const cells = [owner, ...table.rows.map((row) => row.cells[value])];
    const columns = [KEY_COLUMN, ...table.rows.map((row) => row.cells[key])];
    return { ...table, columns, rows: [{ where: table.path, cells }] };
  }
  if (lists.some(({ length }) => length !== lists[0].length))
    throw new InputError({
      where: table.path,
      problem: "the lists differ in length, so it isn't clear which item an answer is for.",
      fix: 'Write null for a missing answer. If each key is an item, pass --layout long.',
    });
  return {
    ...table,
    columns: [KEY_COLUMN, ...lists[0].map((_, index) => `item ${index + 1}`)],
    rows: table.rows.map(({ where, cells }, row) => ({ where, cells: [cells[key], ...lists[row]] })),
  };
}

function unlikeTheRest({ rows }: Table, items: number[]): number[] {
  const answers = items.map((index) =>
    unique(rows.map(({ cells }) => labelKey(cells[index]))).filter(Boolean),
  );
  const columnsWith = countBy(answers.flat(), (answer) => answer);
  const isOdd = (own: string[]): boolean =>
    own.length > 0 && own.every((text) => columnsWith.get(text) === 1);
  return items.length > 3 ? items.filter((_, at) => isOdd(answers[at])) : [];
}
