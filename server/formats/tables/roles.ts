// Which columns of a table of responses hold what: from `--columns`, or else from obvious names.
import { sumBy } from '../../core/collections.js';
import { PAIR_TASK } from '../../core/defaults.js';
import { InputError } from '../../core/errors.js';
import { manualPage } from '../../core/package.js';
import { meantLabel, type Task } from '../../core/task.js';
import { listed } from '../../core/text.js';
import { UNIT_NAMES, UNITS, type UnitName } from '../../core/units.js';
import { columnsFlag, importCommand } from '../import-command.js';
import { answerText, holdsObject, isOfObjects } from '../labels/cells.js';
import { answersAtTop, sharesAnswers } from '../labels/columns.js';
import { obviousLabelColumns } from '../labels/names.js';
import { labelPaths, MOST_LABELS } from '../labels/suggestions.js';
import type { ReadOptions } from '../log-format.js';
import {
  columnIndex,
  columnKey,
  describeColumns,
  firstColumn,
  noSuchColumn,
  type Expects,
  type Table,
} from '../table.js';
import { KEY_COLUMN } from './one-object.js';
import { PAIR_COLUMNS } from './pair-columns.js';
import { leaves } from './paths.js';
import { cellValue } from './records.js';
import { unusedAnswers } from './unused-answers.js';

/** The roles that one column has, with the names by which it is found unasked. */
const SINGLE = {
  prompt: ['prompt', 'input', 'question', 'user'],
  response: ['response', 'completion', 'output', 'reply', 'answer', 'assistant'],
  model: ['model'],
  topic: ['topic', 'statement'],
  category: ['category'],
  direction: ['direction'],
  rationale: ['rationale', 'judge_rationale', 'explanation'],
  ...PAIR_COLUMNS,
};
const IDS = ['id', 'conversation_id', KEY_COLUMN];
const SEVERAL = ['id', 'judge', 'human', 'swapped'];
const ROLES = [...Object.keys(SINGLE), ...SEVERAL, 'reference', 'target'];

const CHOOSE_COLUMNS = 'Choose what each column holds.';

const ownRoles = (unit: UnitName): string[] => [...UNITS[unit].replyRoles, ...UNITS[unit].otherRoles];
const NOT_FOR_ALL = UNIT_NAMES.flatMap(ownRoles);

export function rolesFor({ unit }: Task): string[] {
  return ROLES.filter((role) => ownRoles(unit).includes(role) || !NOT_FOR_ALL.includes(role));
}

/** The roles without which a row is nothing. */
export function textRoles({ unit }: Task): ('prompt' | 'response' | 'a' | 'b')[] {
  return ['prompt', ...UNITS[unit].replyRoles];
}

type Given = [role: string, column: string][];

/** Indexes of columns; -1 where the table has none. */
export type Roles = Record<keyof typeof SINGLE | 'reference' | 'target', number> &
  Record<'id' | 'judge' | 'human' | 'swapped', number[]>;

export function checkRoles(given: Given, task: Task): void {
  const times = (wanted: string): number => given.filter(([role]) => role === wanted).length;
  for (const [role] of given) {
    if (!ROLES.includes(role))
      throw new InputError({
        problem: `A column can't have the role "${role}".`,
        fix: `The roles are ${listed(rolesFor(task), 20)}.`,
      });
    if (!rolesFor(task).includes(role)) throw otherUnitsRole(task, role);
    if (role === 'swapped' && times('swapped') > times('judge'))
      throw new InputError({
        problem: 'Each swapped column goes with a judge column of its own, in the same order.',
      });
    const columns = given.flatMap(([other, column]) => (other === role ? column : []));
    if (!SEVERAL.includes(role) && new Set(columns).size > 1)
      throw new InputError({
        problem: `The role "${role}" is given to ${listed(columns)}, but only one column can have it.`,
        fix:
          role === 'response'
            ? {
                terminal: 'Import the table once for each, with its own --model.',
                page: 'Import the table once for each.',
              }
            : 'Keep one.',
      });
  }
}

function otherUnitsRole({ name, unit }: Task, role: string): InputError {
  const isPair = unit === 'pair';
  return new InputError({
    problem: `The task "${name}" is ${isPair ? '' : 'not '}about pairs, so it has no role "${role}".`,
    fix: isPair
      ? 'Name the replies with a and b, and their models with model_a and model_b.'
      : { terminal: 'Add --task preference, or a task of your own with "unit: pair".' },
  });
}

export function expectedRoles(given: Given): Expects {
  const names = [
    ...Object.values(SINGLE)
      .flat()
      .filter(({ length }) => length > 1),
    ...IDS,
    ...given.map(([, column]) => columnKey(column)),
  ];
  return (column) => names.includes(columnKey(column));
}

/** The columns that are named, and for the other roles those with obvious names. `top` is the start of the table. */
export function guessRoles(top: Table, { columns: given = [], task, map, onlyNamed }: ReadOptions): Roles {
  for (const [, column] of given) if (columnIndex(top, column) < 0) throw noSuchColumn(top, column);
  const named = (wanted: string): string[] =>
    given.flatMap(([role, column]) => (role === wanted ? column : []));
  const isFree = (name: string): boolean =>
    !onlyNamed && given.every(([, column]) => columnKey(column) !== columnKey(name));
  const obvious = (role: keyof typeof SINGLE): string[] =>
    rolesFor(task).includes(role) ? SINGLE[role].filter(isFree) : [];
  const single = (role: keyof typeof SINGLE): number =>
    firstColumn(top, named(role).length > 0 ? named(role) : obvious(role));
  const fit = (name: string): number =>
    top.rows.filter(({ cells }) => meantLabel(task, answerText(cells[top.columns.indexOf(name)]), map))
      .length;
  // Once a column of labels is named, no other is guessed.
  const isGuessing = ['judge', 'human', 'reference'].every((role) => named(role).length === 0);
  const guessed = isGuessing ? guessLabelColumns(top, fit) : undefined;
  const several = (role: 'judge' | 'human' | 'reference'): number[] =>
    (guessed?.[role].filter(isFree) ?? named(role)).map((column) => columnIndex(top, column));
  const ids =
    named('id').length > 0
      ? named('id').map((name) => columnIndex(top, name))
      : [firstColumn(top, onlyNamed ? [] : IDS)];
  return {
    prompt: single('prompt'),
    response: single('response'),
    a: single('a'),
    b: single('b'),
    model_a: single('model_a'),
    model_b: single('model_b'),
    // Unasked, it stays metadata: people would see it, and it can as well be a label.
    target: firstColumn(top, named('target')),
    id: ids.filter((column) => column >= 0),
    model: single('model'),
    topic: single('topic'),
    category: single('category'),
    direction: single('direction'),
    rationale: single('rationale'),
    judge: several('judge'),
    swapped: named('swapped').map((name) => columnIndex(top, name)),
    human: several('human'),
    reference: several('reference').at(0) ?? -1,
  };
}

/** As `guessRoles`, but refuses a table that is unclear. `nested` are its columns of lists and objects. */
export function findRoles(top: Table, nested: string[], options: ReadOptions): Roles {
  const roles = guessRoles(top, options);
  const isNamed = (role: string): boolean => options.columns?.some(([given]) => given === role) ?? false;
  const isText = (role: keyof typeof SINGLE): boolean =>
    roles[role] >= 0 && (isNamed(role) || !nested.includes(top.columns[roles[role]]));
  const objects = [...roles.judge, ...roles.human, roles.reference].filter(
    (column) => column >= 0 && isOfObjects(top, column),
  );
  if (textRoles(options.task).every(isText) && objects.length === 0) return checkedPair(top, roles);
  const looksLikePairs =
    roles.response < 0 && [PAIR_COLUMNS.a, PAIR_COLUMNS.b].every((names) => firstColumn(top, names) >= 0);
  if (options.task.unit === 'pair' || looksLikePairs) throw unclearPairs(top, options);
  throw unclearRoles(top, roles, [isText('prompt'), isText('response')], options);
}

function checkedPair(top: Table, roles: Roles): Roles {
  if (roles.a < 0 || roles.a !== roles.b) return roles;
  throw new InputError({ where: top.path, problem: 'the replies a and b are given the same column.' });
}

function unclearPairs(top: Table, { task, typed }: ReadOptions): InputError {
  if (task.unit !== 'pair')
    return new InputError({
      where: top.path,
      problem: `each row has two replies, and the task "${task.name}" is about one.`,
      fix: {
        terminal: `For one of them, pass --columns response=COL. To compare them:\n  ${importCommand(top.file, [['--task', PAIR_TASK]], typed)}`,
        page: 'Choose one of them as “The response”.',
      },
    });
  return new InputError({
    where: top.path,
    problem: `it isn't clear which columns hold the prompt, the two replies and plain labels. ${describeColumns(top)}`,
    fix: {
      terminal:
        'Pass --columns prompt=COL,a=COL,b=COL and any of model_a, model_b, judge and human, with COL.KEY for a nested value.',
      page: CHOOSE_COLUMNS,
    },
  });
}

/** "human" can as well hold the prompt, and "reference" the answer that a reply was graded against. */
function guessLabelColumns(
  top: Table,
  fit: (name: string) => number,
): ReturnType<typeof obviousLabelColumns> {
  const { judge, human, reference } = obviousLabelColumns(top, fit);
  const at = (name: string): number => top.columns.indexOf(name);
  const isProse = (name: string): boolean => {
    const answers = answersAtTop(top, at(name));
    return (
      answers.length === top.rows.length && answers.every((text) => /\s/.test(text) && !holdsObject(text))
    );
  };
  const people = human.filter((name) => fit(name) > 0 || !isProse(name));
  const raters = [...judge, ...people].map(at);
  const holdsLabels = (name: string): boolean => {
    const answers = answersAtTop(top, at(name));
    if (fit(name) > top.rows.filter(({ cells }) => cells[at(name)] !== '').length / 2) return true;
    return answers.length <= MOST_LABELS && sharesAnswers(top, at(name), raters);
  };
  return { judge, human: people, reference: reference.filter(holdsLabels) };
}

export function describeRoles({ columns }: Table, roles: Roles): Given {
  return Object.entries(roles).flatMap(([role, at]) =>
    [at].flat().flatMap((index): Given => (index < 0 ? [] : [[role, columns[index]]])),
  );
}

/** Offers the longest texts as prompt and response, and the paths to labels that lie in objects. */
function unclearRoles(
  top: Table,
  roles: Roles,
  [hasPrompt, hasResponse]: boolean[],
  options: ReadOptions,
): InputError {
  const nameAt = (column: number): string => top.columns[column];
  const taken = Object.values(roles).flat();
  const free = top.columns.flatMap((name, column) => (name === '' || taken.includes(column) ? [] : column));
  const spare = longestTexts(top, free, Number(roles.prompt < 0) + Number(roles.response < 0));
  const textFor = (column: number, isClear: boolean): string | undefined => {
    if (isClear) return nameAt(column);
    return column < 0 ? spare.shift() : longestTexts(top, [column], 1).at(0);
  };
  const [prompt, response] = [textFor(roles.prompt, hasPrompt), textFor(roles.response, hasResponse)];
  const labels = (['judge', 'human', 'reference'] as const).flatMap((role) =>
    [roles[role]].flat().flatMap((column): Given => {
      if (column < 0) return [];
      const name = isOfObjects(top, column) ? labelPaths(top, column).at(0)?.name : nameAt(column);
      return name === undefined ? [] : [[role, name]];
    }),
  );
  const others = (options.columns ?? []).filter(
    ([role]) => !['prompt', 'response', 'judge', 'human', 'reference'].includes(role),
  );
  const unused = unusedAnswers(top, taken, options).filter(
    ([, name]) => name !== prompt && name !== response && !name.includes(','),
  );
  const people = unused.flatMap(([role, name]) => (role === 'human' ? name : []));
  const fromPeople = people.length > 0 ? `, with people's labels from ${listed(people)}` : '';
  const advice =
    prompt && response
      ? `\nFor prompts from ${prompt} and responses from ${response}${fromPeople}:\n  ` +
        importCommand(
          top.file,
          columnsFlag([['prompt', prompt], ['response', response], ...labels, ...unused, ...others]),
          options.typed,
        )
      : '';
  const problem =
    hasPrompt && hasResponse
      ? 'a column of labels holds objects, which are never labels.'
      : 'this is no known log, and as a table it lacks an obvious prompt or response.';
  return new InputError({
    where: top.path,
    problem: `${problem} ${describeColumns(top)}`,
    fix: {
      terminal: `Pass --columns prompt=COL,response=COL,judge=COL, with COL.KEY for a nested value. ${manualPage('formats')} lists the formats.${advice}`,
      page: CHOOSE_COLUMNS,
    },
  });
}

/** The columns, or paths into them, with the most text, in the table's order. */
function longestTexts({ columns, rows }: Table, among: number[], wanted: number): string[] {
  const texts = new Map<string, string[]>();
  for (const column of among) {
    for (const { cells } of rows.slice(0, 20)) {
      for (const { name, text } of leaves(columns[column], cellValue(cells[column])))
        if (/\p{L}/u.test(text) && name.length <= 80 && !name.includes(','))
          texts.set(name, [...(texts.get(name) ?? []), text]);
    }
  }
  const size = (name: string): number => sumBy(new Set(texts.get(name)), ({ length }) => length);
  const longest = [...texts.keys()].sort((a, b) => size(b) - size(a)).slice(0, wanted);
  return [...texts.keys()].filter((name) => longest.includes(name));
}
