// What a page shows of a table, so that its owner can say what each column holds.
import { sumBy, unique, remembered } from '../../core/collections.js';
import type { ScaleSpec } from '../../core/scales/rules.js';
import type { Task } from '../../core/task.js';
import { type FoundAnswer, AnswerTally } from '../answer-tally.js';
import { answerText } from '../labels/cells.js';
import { columnKey, excerpt, isMissing, type TableStream } from '../table.js';
import { firstRows } from '../tables/header.js';
import { openTables } from '../tables/open-table.js';
import { leaves, withPaths } from '../tables/paths.js';
import { cellValue } from '../tables/records.js';
import { findLabels } from './table-labels.js';
import { presetOf } from './read.js';
import { expectedRoles, findRoles, describeRoles, rolesFor, LABEL_ROLES } from './roles.js';

const MOST_PATHS = 40;
const PREVIEW = { rows: 4, characters: 300 };

export interface ColumnOutline {
  /** A value inside a column of objects has a dotted path. */
  name: string;
  example: string;
  /** Its cells in the first rows, cut short. */
  cells: string[];
  /** The role that its name suggests. */
  role: string | null;
  /** From every row. */
  answers: FoundAnswer[];
  /** The answers that mean none of the task's labels. */
  strangeAnswers: string[];
  /** It has too many different values to list them. */
  isText: boolean;
  scale: ScaleSpec | null;
}

export interface TableOutline {
  columns: ColumnOutline[];
  rows: number;
  /** The sheets of a workbook that has several, and the one whose columns these are. */
  sheets: string[];
  sheet: string | null;
  roles: string[];
  /** The roles whose cells are answers to the question. */
  answerRoles: string[];
}

/** Undefined for a known tool's table, which leaves nothing to ask. With no `sheet`, every one is counted. */
export async function outlineTables(
  paths: string[],
  task: Task,
  sheet?: string,
): Promise<TableOutline | undefined> {
  const opened = (await Promise.all(paths.map((path) => openTables(path, expectedRoles([]))))).flat();
  const named = opened.filter((table) => table.sheet === sheet);
  const chosen = named.length > 0 && sheet !== undefined ? named : opened;
  // A sheet of notes has few cells.
  const [main] = chosen.toSorted((a, b) => b.size * b.columns.length - a.size * a.columns.length);
  const preset = presetOf(main, {});
  if (preset && !preset.mayHaveMore) return undefined;

  const [first] = await firstRows(main.rows);
  const cellIn = (name: string): string => first.cells[main.columns.indexOf(name)];
  const leafPaths = main.nested
    .flatMap((name) => leaves(name, cellValue(cellIn(name))))
    .map(({ name }) => name)
    .slice(0, MOST_PATHS);
  const table = await withPaths(main, leafPaths);
  const top = { ...table, rows: await firstRows(table.rows) };
  const options = { task, topics: [] };
  const roles = findRoles(top, options);
  const obvious = describeRoles(table, roles, (await findLabels(table, roles, options)).layout);
  const alike = chosen.filter(({ columns }) =>
    columns.some((name) => name !== '' && main.columns.includes(name)),
  );
  const tallies = await tallyColumns(await Promise.all(alike.map((one) => withPaths(one, leafPaths))), task);

  const columns = top.columns.map((name, index): ColumnOutline => {
    const cells = top.rows.map((row) => row.cells[index]);
    const { answers, isText, scale } = tallies(columnKey(name));
    return {
      name,
      example: excerpt(cells.find((cell) => !isMissing(cell)) ?? ''),
      cells: cells.slice(0, PREVIEW.rows).map((cell) => cell.slice(0, PREVIEW.characters)),
      role: obvious.find(([, column]) => column === name)?.[0] ?? null,
      answers,
      strangeAnswers: answers.filter(({ isReadable }) => !isReadable).map(({ text }) => text),
      isText,
      scale,
    };
  });
  // A list of objects may be the dialogue.
  const isOffered = ({ name }: ColumnOutline): boolean =>
    name !== '' && (!main.nested.includes(name) || cellIn(name).startsWith('[{'));
  return {
    columns: columns.filter(isOffered),
    rows: sumBy(alike, ({ size }) => size),
    sheets: unique(opened.flatMap((one) => one.sheet ?? [])),
    sheet: main.sheet ?? null,
    roles: rolesFor(task),
    answerRoles: LABEL_ROLES.filter((role) => role !== 'rater'),
  };
}

async function tallyColumns(tables: TableStream[], task: Task): Promise<(key: string) => AnswerTally> {
  const tallyFor = remembered<string, AnswerTally>(() => new AnswerTally(task));
  for (const table of tables) {
    const tallies = table.columns.map((name) => tallyFor(columnKey(name)));
    for await (const { cells } of table.rows())
      tallies.forEach((tally, index) => tally.add(tally.isText ? cells[index] : answerText(cells[index])));
  }
  return tallyFor;
}
