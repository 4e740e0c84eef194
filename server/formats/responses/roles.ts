// Which columns of a table of responses hold the conversation: from `--columns`, or else from obvious names.
import { mapProperties, unique } from '../../core/collections.js';
import { PAIR_TASK } from '../../core/defaults.js';
import { InputError } from '../../core/errors.js';
import { manualPage } from '../../core/package.js';
import type { Remark } from '../../core/remark.js';
import type { Task } from '../../core/task.js';
import { listed } from '../../core/text.js';
import { UNIT_NAMES, UNITS, type UnitName } from '../../core/units.js';
import { isOfObjects } from '../labels/cells.js';
import type { Layout } from '../labels/columns.js';
import type { ReadOptions } from '../log-format.js';
import {
  columnIndex,
  columnKey,
  describeColumns,
  firstColumn,
  noSuchColumn,
  type Columns,
  type Expects,
  type Table,
} from '../table.js';
import { KEY_COLUMN } from '../tables/one-object.js';
import { PAIR_COLUMNS } from '../tables/pair-columns.js';

/** The roles that one column has, with the names by which it is found unasked. */
const SINGLE = {
  response: ['response', 'completion', 'output', 'reply', 'answer', 'assistant'],
  messages: ['messages', 'conversation', 'conversations'],
  model: ['model'],
  topic: ['topic', 'statement'],
  category: ['category'],
  direction: ['direction'],
  rationale: ['rationale', 'judge_rationale', 'explanation'],
  ...PAIR_COLUMNS,
  // Never guessed: annotators are shown the target, and a column such as "reference" may hold a label instead.
  target: [],
};
const PROMPTS = ['prompt', 'input', 'question', 'user', 'user_input', 'instruction'];
const CONVERSATION_IDS = ['id', 'conversation_id', KEY_COLUMN];
/** These are left to the reader of label tables. */
export const LABEL_ROLES = ['judge', 'swapped', 'swapped_by_place', 'human', 'reference', 'rater', 'label'];
const MAY_REPEAT = ['prompt', 'id', 'judge', 'swapped', 'swapped_by_place', 'human'];
const ROLES = ['prompt', ...Object.keys(SINGLE), 'id', ...LABEL_ROLES];
/** Columns that list an agent's steps. Reading only such a row's input and output would lose all the work between them. */
const STEPS = ['observations', 'spans', 'steps', 'trajectory', 'child_runs'];

const ownRoles = (unit: UnitName): string[] => [...UNITS[unit].replyRoles, ...UNITS[unit].otherRoles];
const NOT_FOR_ALL = UNIT_NAMES.flatMap(ownRoles);

export type GivenRoles = [role: string, column: string][];
/** Indexes of columns; -1 where the table has none. */
export type Roles = Record<keyof typeof SINGLE, number> & Record<'prompt' | 'id', number[]>;

export function rolesFor({ unit }: Task): string[] {
  return ROLES.filter((role) => ownRoles(unit).includes(role) || !NOT_FOR_ALL.includes(role));
}

export function namedAs(given: GivenRoles, wanted: string): string[] {
  return given.flatMap(([role, column]) => (role === wanted && column !== '' ? column : []));
}

/** The columns of text that `--columns` names. A file that has them is read as a table, whatever else its records hold. */
export function namedTexts(given: GivenRoles): string[] {
  return ['prompt', 'response', 'messages', 'a', 'b'].flatMap((role) => namedAs(given, role));
}

export function checkRoles(given: GivenRoles, task: Task): void {
  const refuse = (problem: string, fix?: Remark): never => {
    throw new InputError({ problem, fix });
  };
  for (const [role] of given) {
    if (!ROLES.includes(role))
      refuse(`A column can't have the role "${role}".`, `The roles are ${listed(rolesFor(task), 25)}.`);
    if (!rolesFor(task).includes(role) && task.unit === 'pair')
      refuse(
        `The task "${task.name}" is about pairs, so it has no role "${role}".`,
        'Name the replies with a and b, and their models with model_a and model_b.',
      );
    if (!rolesFor(task).includes(role))
      refuse(`The task "${task.name}" is not about pairs, so it has no role "${role}".`, {
        terminal: `Add --task ${PAIR_TASK}, or a task of your own with "unit: pair".`,
      });

    const columns = unique(namedAs(given, role));
    const onceForEach = {
      terminal: 'Import the table once for each, with its own --model.',
      page: 'Import the table once for each.',
    };
    if (!MAY_REPEAT.includes(role) && columns.length > 1)
      refuse(
        `The role "${role}" is given to ${listed(columns)}, but only one column can have it.`,
        role === 'response' ? onceForEach : 'Keep one.',
      );
  }
  const [bySide, byPosition] = ['swapped', 'swapped_by_place'].map((role) => namedAs(given, role).length);
  if (bySide + byPosition > namedAs(given, 'judge').length || (bySide > 0 && byPosition > 0))
    refuse(
      'Each swapped column goes with a judge column of its own, in the same order. They are all by side, or all by place.',
    );
}

export function expectedRoles(given: GivenRoles): Expects {
  const obvious = [...PROMPTS, ...Object.values(SINGLE).flat(), ...CONVERSATION_IDS].filter(
    ({ length }) => length > 1,
  );
  const names = [...obvious, ...given.map(([, column]) => columnKey(column))];
  return (column) => names.includes(columnKey(column));
}

/** The columns that are named, and for the other roles those with obvious names. `top` is the start of the table. */
export function findRoles(top: Table, { columns: given = [], task, onlyNamed }: ReadOptions): Roles {
  const named = (role: string): number[] =>
    namedAs(given, role).map((name) => {
      if (columnIndex(top, name) < 0) throw noSuchColumn(top, name);
      return columnIndex(top, name);
    });
  const isFree = (name: string): boolean =>
    !onlyNamed && given.every(([, column]) => columnKey(column) !== name);
  const isPlain = (name: string): boolean =>
    columnIndex(top, name) >= 0 && !isOfObjects(top, columnIndex(top, name));
  const obvious = (names: string[]): number[] =>
    [firstColumn(top, names.filter(isFree))].filter((at) => at >= 0);
  const single = (role: keyof typeof SINGLE): number => {
    const names = rolesFor(task).includes(role) ? SINGLE[role] : [];
    return (
      named(role).at(0) ??
      obvious(role === 'messages' ? names.filter((name) => !isPlain(name)) : names).at(0) ??
      -1
    );
  };
  const or = (first: number[], second: number[]): number[] => (first.length > 0 ? first : second);

  const roles = mapProperties(SINGLE, (_, role) => single(role));
  const hasDialogue = named('messages').length > 0;
  const prompt = or(named('prompt'), hasDialogue ? [] : obvious(PROMPTS));
  // In Alpaca's shape, "input" is only what the instruction is to be applied to.
  const isInputAlone = named('prompt').length === 0 && prompt[0] === columnIndex(top, 'input');
  return {
    ...roles,
    prompt: isInputAlone ? [...obvious(['instruction']), ...prompt] : prompt,
    messages: hasDialogue || prompt.length === 0 ? roles.messages : -1,
    response: hasDialogue ? (named('response').at(0) ?? -1) : roles.response,
    id: or(named('id'), onlyNamed ? [] : [firstColumn(top, CONVERSATION_IDS)].filter((at) => at >= 0)),
  };
}

/** Refuses a table in which the roles leave open what was said. `nested` are its columns of lists and objects. */
export function requireTexts(
  top: Table,
  nested: string[],
  roles: Roles,
  { columns: given = [], task }: ReadOptions,
): void {
  const isNamed = (column: number): boolean =>
    namedTexts(given).some((name) => columnIndex(top, name) === column);
  const isText = (column: number): boolean =>
    column >= 0 && (isNamed(column) || !nested.includes(top.columns[column]));
  const hasDialogue = roles.messages >= 0;
  const hasPrompt = hasDialogue || (roles.prompt.length > 0 && roles.prompt.every(isText));
  const hasReplies =
    task.unit === 'pair' ? isText(roles.a) && isText(roles.b) : hasDialogue || isText(roles.response);
  const steps = namedTexts(given).length > 0 ? -1 : firstColumn(top, STEPS);
  const hasSteps = steps >= 0 && !hasDialogue && isOfObjects(top, steps);
  if (roles.a >= 0 && roles.a === roles.b)
    throw new InputError({ where: top.path, problem: 'the replies a and b are given the same column.' });
  if (hasPrompt && hasReplies && !hasSteps) return;

  if (task.unit !== 'pair' && [PAIR_COLUMNS.a, PAIR_COLUMNS.b].every((names) => firstColumn(top, names) >= 0))
    throw aboutPairs(top, task);
  const cause = hasSteps
    ? `each row has steps in ${top.columns[steps]}, which would be lost if it were read as one prompt and response.`
    : `this is no known log, and as a table it lacks an obvious prompt or ${task.unit === 'pair' ? 'pair of replies' : 'response'}.`;
  const replies = task.unit === 'pair' ? 'a=COL,b=COL' : 'response=COL';
  throw new InputError({
    where: top.path,
    problem: cause,
    fix: {
      terminal: [
        describeColumns(top),
        `Pass --columns "prompt=COL,${replies}", or --columns messages=COL for a whole dialogue. Add judge=COL and human=COL for labels.`,
        `--rows PATH reads a list inside a JSON document. ${manualPage('logs')} lists the formats.`,
      ].join('\n'),
      page: `Choose the columns that hold the prompt and the ${task.unit === 'pair' ? 'two replies' : 'response'}.`,
    },
  });
}

export function aboutPairs({ path }: Columns, task: Task): InputError {
  return new InputError({
    where: path,
    problem: `each row has two replies, and the task "${task.name}" is about one.`,
    fix: {
      terminal: `To compare them, pass --task ${PAIR_TASK}. For one of them, pass --columns "prompt=COL,response=COL".`,
      page: 'Choose one of them as “The response”.',
    },
  });
}

/** What was chosen, as `--columns` would say it. */
export function describeRoles({ columns }: Columns, roles: Roles, labels: Layout): GivenRoles {
  const [rating] = labels.ratings;
  const isByColumn = rating?.kind === 'by column';
  const people = labels.ratings.map(({ column }) => column);
  const { prompt, id, ...single } = roles;
  const all = {
    prompt,
    ...single,
    id: isByColumn ? labels.id : id,
    judge: labels.judges.map(({ column }) => column),
    ...(isByColumn ? { rater: rating.annotatorColumn, label: people } : { human: people }),
    reference: labels.reference,
  };
  const names = (at: number | number[]): string[] =>
    [at].flat().flatMap((index) => labels.table.columns[index] || columns[index] || []);
  return Object.entries(all).flatMap(([role, at]) => names(at).map((name): [string, string] => [role, name]));
}
