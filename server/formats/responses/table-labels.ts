// The labels and verdicts in a table of responses. They are read as `agree` reads them, and joined to the rows.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { otherSide } from '../../core/pair.js';
import { mapped } from '../../core/spelling.js';
import { answerRules, meantLabel } from '../../core/task.js';
import { fold, plainName } from '../../core/text.js';
import { answersIn, answersInRow, requireJudges, twoAnswers } from '../labels/answers.js';
import type { TableAnswer } from '../labels/cells.js';
import { refuseObjects } from '../labels/misreadings.js';
import { answersAtTop, findLayout, holdsPeople, isLong, type Layout } from '../labels/columns.js';
import { layoutsOf, requireColumns } from '../labels/read-layouts.js';
import type { LabelFlags } from '../labels/flags.js';
import { IDS, soundsLikeAPerson } from '../labels/names.js';
import { ownerNames, plainSource, standIn } from '../labels/plain-tables.js';
import { secondOrders } from '../labels/votes.js';
import type { ReadOptions } from '../log-format.js';
import { columnIndex, columnKey, isMissing, type Columns, type Row, type TableStream } from '../table.js';
import { TABLE_LIMITS } from '../tables/limits.js';
import { KEY_COLUMN } from '../tables/one-object.js';
import { LABEL_ROLES, namedAs, type Roles } from './roles.js';

/** As many rows as the reader of label tables looks at to tell what the columns hold. */
const TELLING_ROWS = 1000;

/** What is said of one item, each answer as it was written. */
export interface ItemAnswers {
  /** Where several rows make the item, the id that they share. */
  id?: string;
  people: { annotator: string; text: string }[];
  reference?: string;
  /** An answer that is undefined is a failure. A judge's second order counts as another judge. */
  judges: Map<string, string | undefined>;
}

export interface TableLabels {
  layout: Layout;
  flags: LabelFlags;
  /** The answers near the top of the table, or all of them. */
  seen: TableAnswer[];
  notices: string[];
  /** The answers for a row's item. Undefined if the row is left out, or an earlier row has already given that item. */
  take(row: Row): ItemAnswers | undefined;
}

function labelFlags({ columns: given = [], onlyNamed, field, task, map }: ReadOptions): LabelFlags {
  const all = (role: string): string[] | undefined =>
    given.some(([other]) => other === role) ? namedAs(given, role) : undefined;
  const one = (role: string): string | undefined => namedAs(given, role).at(0);
  const isLongTable = (one('rater') ?? one('label')) !== undefined;
  return {
    id: all('id')?.join(','),
    raters: all('human') ?? (onlyNamed && !isLongTable ? [] : undefined),
    rater: one('rater'),
    label: one('label'),
    judge: all('judge'),
    swapped: all('swapped'),
    swappedByPlace: all('swapped_by_place'),
    reference: one('reference'),
    by: [],
    field,
    map,
    isLabel: (text) => meantLabel(task, text, map) !== undefined,
  };
}

/** The columns of text lose their names, so that an "answer" or a "user" among them passes for no label or rater. */
function withTextsHidden(
  table: TableStream,
  roles: Roles,
  { columns: given = [] }: ReadOptions,
): TableStream {
  const ofLabels = [...LABEL_ROLES, 'id']
    .flatMap((role) => namedAs(given, role))
    .map((name) => columnIndex(table, name));
  const texts = Object.values(roles).flat();
  const isHidden = table.columns.map(
    (name, column) =>
      texts.includes(column) && !ofLabels.includes(column) && ![...IDS, KEY_COLUMN].includes(columnKey(name)),
  );
  async function* rows(): AsyncGenerator<Row> {
    for await (const { where, cells } of table.rows())
      yield {
        where,
        cells: cells.map((cell, column) => (isHidden[column] && cell.length > 20 ? standIn(cell) : cell)),
      };
  }
  return { ...table, columns: table.columns.map((name, column) => (isHidden[column] ? '' : name)), rows };
}

/** Which columns hold labels, going by the top of the table. */
export async function findLabels(
  table: TableStream,
  roles: Roles,
  options: ReadOptions,
): Promise<{ layout: Layout; flags: LabelFlags }> {
  const hidden = withTextsHidden(table, roles, options);
  async function* rows(): AsyncGenerator<Row> {
    let taken = 0;
    for await (const row of hidden.rows()) {
      yield row;
      if (++taken === TELLING_ROWS) return;
    }
  }
  const flags = labelFlags(options);
  const top = await plainSource({ ...hidden, size: 1, unread: [], rows }, ownerNames([table])[0], flags, []);
  requireColumns([top], flags);
  const layout = findLayout(top, flags, true);
  if (arePeoplesLabels(layout, flags, options)) return { layout, flags };

  const judge = flags.judge ?? layout.judges.map(({ name }) => name);
  const without = { ...flags, raters: [], judge, reference: layout.table.columns[layout.reference] };
  return { layout: findLayout({ ...top, known: undefined }, without, true), flags: without };
}

/** Beside texts, a "label" or a "rating" is as often about another question than the task's. */
function arePeoplesLabels(layout: Layout, flags: LabelFlags, { task, map }: ReadOptions): boolean {
  if (layout.ratings.length === 0 || flags.raters || flags.label) return true;
  const [{ column }] = layout.ratings;
  const name = layout.table.columns[column];
  const answers = answersAtTop(layout.table, column);
  if (isLong(layout)) return flags.rater !== undefined || answers.some((text) => flags.isLabel?.(text));
  if (soundsLikeAPerson(name)) return true;
  const { read } = answerRules(task);
  return columnKey(name) !== 'answer' && answers.every((text) => read(mapped(text, map)) !== undefined);
}

export async function readTableLabels(
  table: TableStream,
  roles: Roles,
  options: ReadOptions,
): Promise<TableLabels> {
  const { layout, flags } = await findLabels(table, roles, options);
  const { heldRows, heldCells } = TABLE_LIMITS;
  const fitsInMemory = table.size <= heldRows && table.size * table.columns.length <= heldCells;
  if (isLong(layout) || (holdsPeople(layout) && fitsInMemory))
    return holdLabels(table, roles, flags, options);

  // Each row stands alone, so a table of any size can be streamed.
  refuseObjects(layout);
  const seen = layout.table.rows.flatMap((row) => answersInRow(layout, row, row.where, flags));
  requireJudges([layout], seen, flags.judge ?? []);
  const take = (row: Row): ItemAnswers => settle(answersInRow(layout, row, row.where, flags), options);
  return { layout, flags, seen, notices: [], take };
}

/** Reads every label first, so that a fault among them is found before anything is imported. */
async function holdLabels(
  table: TableStream,
  roles: Roles,
  flags: LabelFlags,
  options: ReadOptions,
): Promise<TableLabels> {
  const notices: string[] = [];
  const hidden = { ...withTextsHidden(table, roles, options), unread: [] };
  const source = await plainSource(hidden, ownerNames([table])[0], flags, notices);
  const { layouts, warnings } = layoutsOf([source], flags, notices);
  const [layout] = layouts;
  const seen = answersIn(layouts, flags);
  const itemAt = new Map(seen.map(({ where, item }) => [where, item]));
  refuseOtherTexts(table, layout, roles, itemAt);

  // A sheet for each person has each item again.
  const isShared =
    layout.id.length > 0 &&
    (isLong(layout) ||
      (table.sheet !== undefined &&
        layout.ratings.some((one) => one.kind === 'named' && one.annotator === table.sheet)));
  const items = new Map<string | undefined, ItemAnswers>();
  for (const [item, answers] of groupBy(seen, (answer) => answer.item))
    items.set(item, { ...settle(answers, options), id: isShared ? item : undefined });

  const take = ({ where }: Row): ItemAnswers | undefined => {
    const answers = items.get(itemAt.get(where));
    items.delete(itemAt.get(where));
    return answers;
  };
  return { layout, flags, seen, notices: [...notices, ...warnings], take };
}

/** Labels on several rows are about one item only if the rows say the same. */
function refuseOtherTexts(
  { columns }: Columns,
  { table }: Layout,
  roles: Roles,
  itemAt: Map<string, string>,
): void {
  const texts = [...roles.prompt, roles.messages, roles.response, roles.a, roles.b, roles.model];
  for (const [item, [first, ...others]] of groupBy(table.rows, ({ where }) => itemAt.get(where))) {
    for (const { where, cells } of item === undefined ? [] : others) {
      // A spreadsheet may have the text on an item's first row alone.
      const column = texts.find((at) => cells[at] && cells[at] !== first.cells[at]);
      if (column !== undefined)
        throw new InputError({
          where,
          problem: `this row has the id of ${first.where}, but differs from it in ${columns[column]}.`,
          fix: {
            terminal: 'Name all the columns that tell items apart: --columns "id=COL,id=COL".',
            page: 'Choose all the columns that tell items apart as the id.',
          },
        });
    }
  }
}

/** One answer from each person and judge, and one reference, however many rows repeat them. */
function settle(answers: TableAnswer[], { task, map }: ReadOptions): ItemAnswers {
  const meant = ({ text }: TableAnswer): string => meantLabel(task, text, map) ?? text;
  const isGiven = ({ text }: TableAnswer): boolean =>
    !isMissing(mapped(text, map)) || meantLabel(task, text, map) !== undefined;
  const settled: ItemAnswers = { people: [], judges: new Map() };
  for (const own of groupBy(
    answers,
    ({ kind, by }) => `${kind} ${kind === 'person' ? fold(by) : by}`,
  ).values()) {
    const [{ kind, by, item }] = own;
    const [first, ...others] = own.filter(isGiven);
    const other = others.find((answer) => meant(answer) !== meant(first));
    if (other) throw twoAnswers(by, item, first, other);
    if (kind === 'judge') settled.judges.set(by, first?.text);
    if (kind === 'reference') settled.reference = first?.text;
    if (kind === 'person' && first) settled.people.push({ annotator: by, text: first.text });
  }
  return settled;
}

/** Each judge's column, with that of its second order if it has one. */
export function judgeOrders({ layout, flags }: Pick<TableLabels, 'layout' | 'flags'>): Map<string, string> {
  const nameOf = (column: string): string =>
    plainName(layout.table.columns[columnIndex(layout.table, column)] ?? column);
  return new Map(secondOrders(flags).map((column, at) => [nameOf(flags.judge?.[at] ?? ''), nameOf(column)]));
}

/** An answer given with B shown first, turned so that A and B name the replies and not their positions. */
export function bySide(
  text: string | undefined,
  { swappedByPlace }: LabelFlags,
  { task, map }: ReadOptions,
): string | undefined {
  const side = text === undefined ? undefined : meantLabel(task, text, map);
  return side !== undefined && swappedByPlace ? otherSide(side) : (side ?? text);
}
