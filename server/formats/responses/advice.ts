// What a table of responses holds that was not read, or does not fit the task.
import { groupBy, present, unique } from '../../core/collections.js';
import type { Two } from '../../core/conversation.js';
import { allOrNothing, asRemark, InputError } from '../../core/errors.js';
import type { Remark } from '../../core/remark.js';
import { mapped } from '../../core/spelling.js';
import { answerRules, describeMisfit, meantLabel } from '../../core/task.js';
import { listed, shellWord } from '../../core/text.js';
import { answerText } from '../labels/cells.js';
import { couldBeARater } from '../labels/names.js';
import { describeSpellings } from '../labels/spellings.js';
import { refuseOppositeOrders } from '../labels/votes.js';
import type { ReadOptions } from '../log-format.js';
import { columnKey, excerpt, isMissing, type Table } from '../table.js';
import { bySide, judgeOrders, type TableLabels } from './table-labels.js';
import type { Roles } from './roles.js';

const SOUNDS_LIKE_A_TARGET =
  /^(target|ideal|reference|gold|ground_truth|expected|correct(?=_))(_(answer|output|response))?$/;
/** The share of a column's answers that must be labels of the task. It is below 1 to allow for a few typos. */
const LEAST_FIT = 0.8;

/**
 * `unused` are the columns with no role. Likely labels among them are pointed out but never read, as a difficulty from
 * 1 to 5 looks just like a rating.
 */
export function describeUnused(
  top: Table,
  unused: number[],
  roles: Roles,
  { task, map }: ReadOptions,
): Remark[] {
  const holdsAnswers = (column: number): boolean => {
    const texts = top.rows
      .map(({ cells }) => answerText(cells[column], map))
      .filter((text) => !isMissing(text));
    const labels = texts.flatMap((text) => meantLabel(task, text, map) ?? []);
    // A column that never varies is a setting.
    return (
      couldBeARater(top.columns[column]) &&
      unique(labels).length > 1 &&
      labels.length >= LEAST_FIT * texts.length
    );
  };
  const answering = unused.filter(holdsAnswers).map((column) => top.columns[column]);
  const target = unused
    .map((column) => top.columns[column])
    .find((name) => SOUNDS_LIKE_A_TARGET.test(columnKey(name)));
  return present<Remark>([
    target !== undefined &&
      roles.target < 0 && {
        text: `${top.path}: people and judges won't see ${target}.`,
        terminal: `If replies are graded against it, import again with --columns ${shellWord(`target=${target}`)}.`,
        page: 'If replies are graded against it, import again with it as “The target answer”.',
      },
    answering.length > 0 && {
      text: `${top.path}: what looks like answers to the task "${task.name}" in ${listed(answering)} was not read as labels.`,
      terminal:
        'If people or judges gave them, import again with --columns human=COL or judge=COL for each column of labels.',
      page: 'If people or judges gave them, import again with each as “A person’s labels” or “A judge’s verdicts”.',
    },
  ]);
}

/** A table doesn't say which question its labels answer, and may be about another than the task's. */
export function checkLabels(labels: TableLabels, options: ReadOptions): Remark[] {
  const { task, map } = options;
  const { table } = labels.layout;
  const given = labels.seen.filter(({ text }) => !isMissing(mapped(text, map)));
  const byPeople = given.filter(({ kind }) => kind !== 'judge');
  const telling = unique((byPeople.length > 0 ? byPeople : given).map(({ text }) => text));
  const strange = new Set(telling.filter((text) => meantLabel(task, text, map) === undefined));
  const offer = task.unit === 'pair' ? '' : ownTaskAdvice(labels, byPeople.length > 0);

  if (telling.length > 0 && strange.size === telling.length) {
    const misfit = {
      where: table.path,
      problem: `its labels (${listed(telling.map(excerpt), 5)}) are not those of the task "${task.name}" (${answerRules(task).expected}).`,
      fix: {
        terminal: `If they mean the same, pass --map FROM=TO for each. ${offer}`.trimEnd(),
        page: 'If they mean the same, choose what each of them means.',
      },
    };
    // Verdicts can be mended by importing again, so their conversations go in.
    if (byPeople.length === 0) return [asRemark(misfit)];
    throw new InputError(misfit);
  }
  allOrNothing(
    byPeople
      .filter(({ text }) => strange.has(text))
      .map(({ where, text }) => `${where}: ${describeMisfit(task, excerpt(text))}.`),
    { terminal: 'Correct these rows, or rename a label with --map FROM=TO.', page: 'Correct these rows.' },
  );
  checkOrders(labels, options);

  const counted = offer && ` They count for the task "${task.name}".`;
  return describeSpellings(
    task,
    given.map(({ text }) => text),
    map,
  ).map(({ text, terminal }) => ({
    text: `${table.path}: ${text}${counted}`,
    terminal: `${terminal} ${offer}`.trimEnd(),
  }));
}

/** The command names the very columns that were read. */
function ownTaskAdvice(
  { layout: { table, ratings, judges, reference } }: TableLabels,
  hasPeople: boolean,
): string {
  const [rating] = ratings;
  const columns = hasPeople
    ? [...ratings.map(({ column }) => column), reference]
    : judges.map(({ column }) => column);
  const reading =
    rating?.kind === 'by column'
      ? ['--rater', table.columns[rating.annotatorColumn], '--label', table.columns[rating.column]]
      : ['--raters', columns.flatMap((column) => table.columns[column] ?? []).join(',')];
  const words = [
    'task',
    'new',
    'own',
    '--from',
    table.file,
    ...(table.sheet === undefined ? [] : ['--sheet', table.sheet]),
    ...reading,
  ];
  return `For a question of your own, make a task, and import again with --task own.yaml:\n  \`judgecheck ${words.map(shellWord).join(' ')}\``;
}

function checkOrders(labels: TableLabels, options: ReadOptions): void {
  for (const [judge, swapped] of judgeOrders(labels)) {
    const orders = [...groupBy(labels.seen, ({ item }) => item).values()].map((answers): Two => {
      const [first, second] = [judge, swapped].map((name) => answers.find(({ by }) => by === name)?.text);
      return [
        meantLabel(options.task, first ?? '', options.map) ?? '',
        bySide(second, labels.flags, options) ?? '',
      ];
    });
    refuseOppositeOrders(judge, orders, labels.flags);
  }
}
