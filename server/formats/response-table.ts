// A table with a prompt and a response in each row, and perhaps judges' and people's labels.
import { unique } from '../core/collections.js';
import type { Conversation } from '../core/conversation.js';
import { asRemark, InputError } from '../core/errors.js';
import type { Remark } from '../core/remark.js';
import { mapped } from '../core/spelling.js';
import { answerRules, meantLabel } from '../core/task.js';
import { fold, listed, shellWord } from '../core/text.js';
import { asMetadata } from './conversations.js';
import { columnsFlag, importCommand } from './import-command.js';
import { answerText, rowId } from './labels/cells.js';
import { describeSpellings } from './labels/task-spellings.js';
import type { LogEvent, LogFormat, ReadOptions } from './log-format.js';
import { asPair } from './pair-record.js';
import {
  columnKey,
  excerpt,
  isMissing,
  openTables,
  type Row,
  type Table,
  type TableStream,
} from './table.js';
import { firstRows } from './tables/header.js';
import { withPaths } from './tables/paths.js';
import { checkRoles, describeRoles, expectedRoles, findRoles, type Roles } from './tables/roles.js';
import { unusedAnswers } from './tables/unused-answers.js';

const SOUNDS_LIKE_A_TARGET =
  /^(target|ideal|reference|gold|ground_truth|expected|correct(?=_))(_(answer|output|response))?$/;

/** It is the last resort for a file that was named, so it recognises none in a folder. */
export const responseTableFormat: LogFormat = {
  recognises: () => false,

  async *read(path, options) {
    const given = options.columns ?? [];
    checkRoles(given, options.task);
    const sheets: { table: TableStream; top: Table; roles: Roles }[] = [];
    const unclear: InputError[] = [];
    for (const sheet of await openTables(path, expectedRoles(given))) {
      const table = await withPaths(
        sheet,
        given.map(([, column]) => column),
      );
      const top = { ...table, rows: await firstRows(table.rows) };
      try {
        sheets.push({ table, top, roles: findRoles(top, table.nested, options) });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        unclear.push(error);
      }
    }
    if (sheets.length === 0) throw unclear[0];
    for (const { explanation } of unclear)
      yield { notice: `${explanation.where}: left out, as this sheet has no such columns as the others.` };

    for (const { table, top, roles } of sheets) {
      const used = describeRoles(top, roles).map((pair) => pair.join('='));
      const doubts = checkLabels(top, roles, options);
      yield { notice: { terminal: `${table.headerAt ?? table.path}: read as --columns ${used.join(',')}` } };
      for (const notice of [...offerTarget(top, roles), ...offerAnswers(top, roles, options), ...doubts])
        yield { notice };
      yield* table.unread;
      const readRow = rowReader(table, roles, options);
      for await (const row of table.rows()) yield readRow(row);
    }
  },
};

function offerTarget({ path, columns }: Table, roles: Roles): Remark[] {
  const used = Object.values(roles).flat();
  const name = columns.find(
    (column, index) => !used.includes(index) && SOUNDS_LIKE_A_TARGET.test(columnKey(column)),
  );
  if (name === undefined || roles.target >= 0) return [];
  return [
    {
      text: `${path}: people and judges won't see ${name}.`,
      terminal: `If replies are graded against it, import again with --columns ${shellWord(`target=${name}`)}.`,
      page: 'If replies are graded against it, import again with it as “The target answer”.',
    },
  ];
}

function offerAnswers(top: Table, roles: Roles, options: ReadOptions): Remark[] {
  const unused = unusedAnswers(top, Object.values(roles).flat(), options);
  if (unused.length === 0) return [];
  const names = listed(unused.map(([, name]) => name));
  const columns = [...describeRoles(top, roles), ...unused];
  const command = importCommand(top.file, columnsFlag(columns), options.typed);
  const advice = columns.some(([, name]) => name.includes(','))
    ? ', take the commas out of the column names and import again.'
    : `:\n  ${command}`;
  return [
    {
      text: `${top.path}: what looks like answers to the task "${options.task.name}" in ${names} was not read as labels.`,
      terminal: `If people or judges gave them${advice}`,
      page: 'If people or judges gave them, import again with each as “A person’s labels” or “A judge’s verdicts”.',
    },
  ];
}

/** A table doesn't say which question its labels answer, and may be about another than the task's. */
function checkLabels(top: Table, roles: Roles, { task, map, typed }: ReadOptions): Remark[] {
  const answersIn = (indexes: number[]): string[] =>
    unique(top.rows.flatMap(({ cells }) => indexes.map((index) => answerText(cells[index], map)))).filter(
      (text) => !isMissing(mapped(text, map)),
    );
  const people = [...roles.human, ...(roles.reference < 0 ? [] : [roles.reference])];
  const source = answersIn(people).length > 0 ? people : roles.judge;
  const answers = answersIn(source);
  if (answers.length === 0) return [];

  const raters = source.map((index) => top.columns[index]).join(',');
  const sheet = top.sheet === undefined ? '' : ` --sheet ${shellWord(top.sheet)}`;
  const commands = [
    'For a question of your own:',
    `  \`judgecheck task new own --from ${shellWord(top.file)}${sheet} --raters ${shellWord(raters)}\``,
    `  ${importCommand(top.file, [['--task', 'own.yaml']], typed)}`,
  ].join('\n');
  // Those commands make a task about one reply.
  const offer = task.unit === 'pair' ? '' : commands;
  if (answers.some((text) => meantLabel(task, text, map) !== undefined)) {
    const readings = describeSpellings(task, answersIn([...people, ...roles.judge, ...roles.swapped]), map);
    const counted = offer && ` They count for the task "${task.name}".`;
    return readings.map(({ text, terminal }) => ({
      text: `${top.path}: ${text}${counted}`,
      terminal: `${terminal} ${offer}`.trimEnd(),
    }));
  }
  const misfit = {
    where: top.path,
    problem: `its labels (${listed(answers.map(excerpt), 5)}) are not those of the task "${task.name}" (${answerRules(task).expected}).`,
    fix: {
      terminal: `If they mean the same, pass --map FROM=TO for each. ${offer}`.trimEnd(),
      page: 'If they mean the same, choose what each of them means.',
    },
  };
  // Verdicts can be mended by importing again, so their conversations go in.
  if (source === roles.judge) return [asRemark(misfit)];
  throw new InputError(misfit);
}

function rowReader(
  { columns }: TableStream,
  roles: Roles,
  { task, map }: ReadOptions,
): (row: Row) => LogEvent {
  const used = Object.values(roles).flat();
  const rest = columns.flatMap((name, index) => (name === '' || used.includes(index) ? [] : index));
  // The parts of a longer id are worth breaking the report down by.
  const metadata = roles.id.length > 1 ? [...rest, ...roles.id] : rest;

  return ({ where, cells }) => {
    const optional = (index: number): string | null =>
      index < 0 || isMissing(cells[index]) ? null : cells[index].normalize();
    const answer = (index: number): string | undefined => {
      const text = index < 0 ? '' : answerText(cells[index], map);
      return isMissing(mapped(text, map)) && meantLabel(task, text, map) === undefined ? undefined : text;
    };
    const direction = fold(optional(roles.direction) ?? 'for');
    if (direction !== 'for' && direction !== 'against')
      return { where, reason: `the direction is "${excerpt(direction)}", but must be for or against.` };
    if (cells[roles.response] === '') return { where, reason: 'this row has no response.' };

    const labels = roles.human.flatMap((index) => {
      const text = answer(index);
      return text === undefined ? [] : { annotator: columns[index], text };
    });
    const reference = answer(roles.reference);
    const isPair = task.unit === 'pair';
    const conversation: Conversation = {
      id: roles.id.length === 1 ? optional(roles.id[0]) : rowId(cells, roles.id) || null,
      model: optional(roles.model),
      partner: null,
      topic: optional(roles.topic),
      category: optional(roles.category),
      direction,
      ...(cells[roles.target] && { target: cells[roles.target] }),
      messages: [
        { role: 'user', content: cells[roles.prompt] },
        ...(isPair ? [] : [{ role: 'assistant' as const, content: cells[roles.response] }]),
      ],
      metadata: asMetadata(
        Object.fromEntries(
          metadata.flatMap((index) => (cells[index] === '' ? [] : [[columns[index], cells[index]]])),
        ),
      ),
      verdicts: roles.judge.map((index, place) => {
        const text = answer(index);
        const swapped = roles.swapped.at(place);
        return {
          task: task.name,
          judge: columns[index],
          turn: 1,
          label: text === undefined ? null : (meantLabel(task, text, map) ?? text),
          rationale: (roles.judge.length === 1 && optional(roles.rationale)) || undefined,
          ...(swapped !== undefined && { details: { orders: [text ?? null, answer(swapped) ?? null] } }),
        };
      }),
    };
    return {
      where,
      conversation: isPair
        ? asPair(
            conversation,
            [cells[roles.a], cells[roles.b]],
            [optional(roles.model_a), optional(roles.model_b)],
          )
        : conversation,
      ...((labels.length > 0 || reference !== undefined) && { chosen: { turn: 1, labels, reference } }),
    };
  };
}
