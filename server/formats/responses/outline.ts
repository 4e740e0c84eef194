// What a page shows of a table, so that its owner can say what each column holds.
import { groupBy } from '../../core/collections.js';
import { meantLabel, type Task } from '../../core/task.js';
import { labelKey } from '../../core/text.js';
import { UNITS } from '../../core/units.js';
import { answerText } from '../labels/cells.js';
import { excerpt, isMissing, openTables } from '../table.js';
import { firstRows } from '../tables/header.js';
import { leaves, withPaths } from '../tables/paths.js';
import { cellValue } from '../tables/records.js';
import { findLabels } from './labels.js';
import { presetOf } from './read.js';
import { describeRoles, expectedRoles, findRoles, rolesFor } from './roles.js';

const MOST_PATHS = 40;
const MOST_ANSWERS = 12;

export interface TableOutline {
  columns: {
    /** A value inside a column of objects has a dotted path. */
    name: string;
    example: string;
    /** The role that its name suggests. */
    role: string | null;
    /** If it has few different values: those that mean none of the task's labels. */
    strangeAnswers: string[];
  }[];
  roles: string[];
  /** The roles that some column must have, unless one holds the whole dialogue. */
  needed: string[];
  /** What an answer in it can mean. For a pair these are A and B, not the buttons of a blind page. */
  labels: Task['labels'];
}

/** Of a workbook, the first sheet with rows. Undefined for a known tool's table, which leaves nothing to ask. */
export async function outlineTable(path: string, task: Task): Promise<TableOutline | undefined> {
  const [sheet] = await openTables(path, expectedRoles([]));
  const preset = presetOf(sheet, {});
  if (preset && !preset.mayHaveMore) return undefined;
  const [first] = await firstRows(sheet.rows);
  const cellIn = (name: string): string => first.cells[sheet.columns.indexOf(name)];
  const paths = sheet.nested.flatMap((name) => leaves(name, cellValue(cellIn(name)))).map(({ name }) => name);
  const table = await withPaths(sheet, paths.slice(0, MOST_PATHS));
  const top = { ...table, rows: await firstRows(table.rows) };
  const options = { task, topics: [] };
  const roles = findRoles(top, options);
  const obvious = describeRoles(table, roles, (await findLabels(table, roles, options)).layout);

  const columns = top.columns.map((name, index) => {
    const cells = top.rows.map((row) => row.cells[index]).filter((cell) => !isMissing(cell));
    // One spelling stands for all that a mapping of it would match.
    const spellings = groupBy(
      cells.map((cell) => answerText(cell)),
      labelKey,
    );
    const answers = [...spellings.values()].map(([spelling]) => spelling);
    const couldBeLabels = answers.length <= MOST_ANSWERS && answers.every(({ length }) => length <= 100);
    return {
      name,
      example: excerpt(cells.at(0) ?? ''),
      role: obvious.find(([, column]) => column === name)?.[0] ?? null,
      strangeAnswers: couldBeLabels ? answers.filter((text) => meantLabel(task, text) === undefined) : [],
    };
  });
  // A list of objects may be the dialogue.
  const offered = columns.filter(
    ({ name }) => name !== '' && (!sheet.nested.includes(name) || cellIn(name).startsWith('[{')),
  );
  return {
    columns: offered,
    roles: rolesFor(task),
    needed: ['prompt', ...UNITS[task.unit].replyRoles],
    labels: task.labels,
  };
}
