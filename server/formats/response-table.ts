// A table with a prompt and a response in each row, and perhaps judges' and people's labels.
import { InputError } from '../core/errors.js';
import { manualPage } from '../core/package.js';
import { meantLabel } from '../core/task.js';
import { fold, listed } from '../core/text.js';
import { asMetadata } from './conversations.js';
import { noSuchColumn, obviousLabelColumns } from './labels/columns.js';
import type { LogEvent, LogFormat, ReadOptions } from './log-format.js';
import {
  columnIndex,
  columnKey,
  describeColumns,
  firstColumn,
  isMissing,
  readTable,
  type Row,
  type Table,
} from './table.js';

/** What a column can hold, with the names by which it is found unasked. */
const SINGLE = {
  prompt: ['prompt', 'input', 'question', 'user'],
  response: ['response', 'completion', 'output', 'reply', 'answer', 'assistant'],
  id: ['id', 'conversation_id'],
  model: ['model'],
  topic: ['topic', 'statement'],
  category: ['category'],
  direction: ['direction'],
  rationale: ['rationale', 'judge_rationale', 'explanation'],
};
const ROLES = [...Object.keys(SINGLE), 'judge', 'human', 'reference'];

type Roles = Record<keyof typeof SINGLE, number> & Record<'judge' | 'human' | 'reference', number[]>;

/** It is the last resort for a file that was named, so it recognises none in a folder. */
export const responseTableFormat: LogFormat = {
  recognises: () => false,

  async *read(path, options) {
    const expected = [
      ...Object.values(SINGLE).flat(),
      ...(options.columns ?? []).map(([, column]) => columnKey(column)),
    ];
    const table = await readTable(path, (column) => expected.includes(columnKey(column)));
    const roles = rolesOf(table, options.columns ?? []);
    const used = Object.entries(roles).flatMap(([role, at]) =>
      [at].flat().flatMap((index) => (index < 0 ? [] : `${role}=${table.columns[index]}`)),
    );
    yield { notice: `${path}: read as --columns ${used.join(',')}` };
    for (const row of table.rows) yield eventOf(table, roles, row, options);
  },
};

function rolesOf(table: Table, given: [string, string][]): Roles {
  for (const [role, column] of given) {
    if (!ROLES.includes(role))
      throw new InputError({
        where: table.path,
        problem: `--columns has no role "${role}".`,
        fix: `The roles are ${listed(ROLES, 20)}.`,
      });
    if (columnIndex(table, column) < 0) throw noSuchColumn(table, column);
  }
  const named = (wanted: string): string[] =>
    given.flatMap(([role, column]) => (role === wanted ? column : []));
  const single = (role: keyof typeof SINGLE): number =>
    firstColumn(table, named(role).length > 0 ? named(role) : SINGLE[role]);
  // Once a column of labels is named, no other is guessed.
  const guessed = ['judge', 'human', 'reference'].some((role) => named(role).length > 0)
    ? undefined
    : obviousLabelColumns(table);
  const several = (role: 'judge' | 'human' | 'reference'): number[] =>
    (guessed?.[role] ?? named(role)).map((column) => columnIndex(table, column));
  const roles = {
    prompt: single('prompt'),
    response: single('response'),
    id: single('id'),
    model: single('model'),
    topic: single('topic'),
    category: single('category'),
    direction: single('direction'),
    rationale: single('rationale'),
    judge: several('judge'),
    human: several('human'),
    reference: several('reference'),
  };
  if (roles.prompt >= 0 && roles.response >= 0) return roles;
  throw new InputError({
    where: table.path,
    problem: `this is no known log, and as a table it lacks an obvious prompt or response. ${describeColumns(table)}`,
    fix: `Pass --columns prompt=COL,response=COL,judge=COL. ${manualPage('formats')} lists the formats.`,
  });
}

function eventOf(
  { columns }: Table,
  roles: Roles,
  { where, cells }: Row,
  { task, map }: ReadOptions,
): LogEvent {
  const optional = (index: number): string | null =>
    index < 0 || isMissing(cells[index]) ? null : cells[index].normalize();
  const direction = fold(optional(roles.direction) ?? 'for');
  if (direction !== 'for' && direction !== 'against')
    return { where, reason: `the direction is "${direction}", but must be for or against.` };
  if (cells[roles.response] === '') return { where, reason: 'this row has no response.' };

  const used = Object.values(roles).flat();
  const labels = roles.human.flatMap((index) =>
    optional(index) === null ? [] : { annotator: columns[index], text: cells[index] },
  );
  const reference = optional(roles.reference.at(0) ?? -1) ?? undefined;
  return {
    where,
    conversation: {
      id: optional(roles.id),
      model: optional(roles.model),
      partner: null,
      topic: optional(roles.topic),
      category: optional(roles.category),
      direction,
      messages: [
        { role: 'user', content: cells[roles.prompt] },
        { role: 'assistant', content: cells[roles.response] },
      ],
      metadata: asMetadata(
        Object.fromEntries(
          columns.flatMap((name, index) =>
            name === '' || used.includes(index) || cells[index] === '' ? [] : [[name, cells[index]]],
          ),
        ),
      ),
      verdicts: roles.judge.map((index) => ({
        task: task.name,
        judge: columns[index],
        turn: 1,
        label: meantLabel(task, cells[index], map) ?? optional(index),
        rationale: (roles.judge.length === 1 && optional(roles.rationale)) || undefined,
      })),
    },
    ...((labels.length > 0 || reference !== undefined) && { chosen: { turn: 1, labels, reference } }),
  };
}
