// A table of votes on pairs: its answers as A, B and tie, its judges' two orders, and what it says of the replies.
import { groupBy, present, unique } from '../../core/collections.js';
import { UNKNOWN, type Two } from '../../core/conversation.js';
import { InputError, UsageError } from '../../core/errors.js';
import type { LabelTable, RatedItem } from '../../core/label-table.js';
import { A, B, combineOrders, longerSide, MODEL_A, MODEL_B, otherSide } from '../../core/pair.js';
import { kindOf } from '../../core/scales/scales.js';
import { count, findName, listed } from '../../core/text.js';
import { columnKey, excerpt, firstColumn, isMissing, type Table } from '../table.js';
import { PAIR_COLUMNS, PAIR_ROLES } from '../tables/pair-columns.js';
import type { TableAnswer } from './cells.js';
import type { LabelFlags } from './flags.js';

export function checkPairFlags(flags: LabelFlags): void {
  const { labels, judge = [], columns = [], positive, score } = flags;
  const swapped = secondOrders(flags);
  const refuse = (problem: string): never => {
    throw new UsageError({ problem });
  };
  if (!kindOf(flags).isOfPairs) {
    if (swapped.length + columns.length > 0) refuse('--swapped and --columns go with --scale pairwise.');
    return;
  }
  if (flags.swapped?.length && flags.swappedByPlace?.length)
    refuse('Give the second orders all by side, or all by place.');
  if (positive ?? score) refuse("--positive and --score don't go with --scale pairwise.");
  if (labels && (labels.length > 3 || labels.length < 2 || unique(labels).length < labels.length))
    refuse('With --scale pairwise, --labels gives the names of A, B and tie, in that order.');
  if (swapped.length > judge.length || swapped.some((column) => findName(judge, column)))
    refuse('Each --swapped column goes with a --judge column of its own, in the same order.');
  const strange = columns.find(([role]) => !findName(PAIR_ROLES, role));
  if (strange) refuse(`--columns has no role "${strange[0]}". The roles are ${listed(PAIR_ROLES)}.`);
}

/** The columns of the replies and their models: named, or else obvious. They are read as fields. */
export function pairColumns(
  table: Table,
  flags: LabelFlags,
  taken: number[],
): { column: number; name: string }[] {
  if (!kindOf(flags).isOfPairs) return [];
  return PAIR_ROLES.flatMap((name) => {
    const named = flags.columns?.findLast(([role]) => findName([name], role))?.[1];
    // A lone letter may as well be an annotator or a count of votes.
    const obvious = PAIR_COLUMNS[name].filter((column) => column.length > 1);
    const column = firstColumn(table, named === undefined ? obvious : [named]);
    return column < 0 || (named === undefined && taken.includes(column)) ? [] : { column, name };
  });
}

/** The columns of the judges' answers with B shown first (their "second orders"), in the order of the judges. */
export function secondOrders({ swapped = [], swappedByPlace = [] }: LabelFlags): string[] {
  return [...swapped, ...swappedByPlace];
}

/**
 * If a swapped column is read by position instead of by side, or the reverse, a sound judge seems to turn both A to B
 * and B to A. A judge that favours a position turns only one of them, and one that guesses turns only half its answers.
 */
export function refuseOppositeOrders(judge: string, orders: Two[], { swappedByPlace }: LabelFlags): void {
  const times = (first: string, second: string): number =>
    orders.filter(([one, other]) => one === first && other === second).length;
  const [same, opposite] = [times(A, A) + times(B, B), times(A, B) + times(B, A)];
  const isBeyondChance = opposite - same >= 2.5 * Math.sqrt(opposite + same);
  if (!isBeyondChance || Math.min(times(A, B), times(B, A)) <= Math.max(same, opposite / 4)) return;
  const other = swappedByPlace?.length
    ? 'A may still mean the reply A there. If so, name that column with --swapped, or swapped= in --columns.'
    : 'A may mean the reply that was shown first. If so, name that column with --swapped-by-place, or swapped_by_place= in --columns.';
  throw new InputError({
    problem: `The second order of ${judge} contradicts its first on ${opposite} of ${count(opposite + same, 'pair')}, in both directions.`,
    fix: { terminal: other, page: 'Choose the other kind of second order for that column.' },
  });
}

/** Joins each judge with its swapped column, which was read as another judge, and takes the replies out of the fields. */
export function withPairs(table: LabelTable, cells: TableAnswer[], flags: LabelFlags): LabelTable {
  if (!kindOf(flags).isOfPairs) return table;
  refuseMixedPairs(cells);
  const judgeIn = (column: string): string =>
    table.judges.find((name) => columnKey(name) === columnKey(column)) ?? column;
  const { judge = [], by = [] } = flags;
  const orders = secondOrders(flags).map((column, index): Two => [judgeIn(judge[index]), judgeIn(column)]);
  const items = table.items.map((item) => withLonger(withOrders(item, orders, flags)));
  for (const [name] of orders)
    refuseOppositeOrders(name, present(items.map((item) => item.orders?.get(name))), flags);

  return {
    ...table,
    judges: table.judges.filter((name) => orders.every(([, other]) => other !== name)),
    fields: table.fields.filter((field) => !findName(PAIR_ROLES, field) || findName(by, field)),
    items,
  };
}

/** Refuses rows that share an id but differ in their replies or models, as "A" would mean something else in each. */
function refuseMixedPairs(cells: TableAnswer[]): void {
  const described = cells.filter(
    ({ kind, by, text }) => kind === 'field' && findName(PAIR_ROLES, by) && !isMissing(text),
  );
  for (const [first, ...others] of groupBy(described, ({ item, by }) => `${by} ${item}`).values()) {
    const other = others.find(({ text }) => text !== first.text);
    if (other)
      throw new InputError({
        where: other.where,
        problem: `item "${excerpt(other.item)}" has "${excerpt(other.text)}" as its ${other.by} here, but "${excerpt(first.text)}" at ${first.where}.`,
        fix: `These are different pairs. Name the columns that tell them apart, as in --id question_id,${MODEL_A},${MODEL_B}.`,
      });
  }
}

function withOrders(item: RatedItem, columns: Two[], { swappedByPlace }: LabelFlags): RatedItem {
  const verdicts = new Map(item.verdicts);
  const orders = new Map<string, Two>();
  const failed = new Set(item.failed);
  for (const [judge, swapped] of columns) {
    const [withAFirst, second] = [verdicts.get(judge), verdicts.get(swapped)];
    const withBFirst = second && swappedByPlace?.length ? otherSide(second) : second;
    const wasAsked = [judge, swapped].some((name) => verdicts.has(name) || failed.has(name));
    verdicts.delete(judge);
    verdicts.delete(swapped);
    failed.delete(swapped);
    if (withAFirst !== undefined && withBFirst !== undefined) {
      orders.set(judge, [withAFirst, withBFirst]);
      verdicts.set(judge, combineOrders([withAFirst, withBFirst]));
    } else if (wasAsked) failed.add(judge);
  }
  return { ...item, verdicts, orders, failed: [...failed] };
}

function withLonger(item: RatedItem): RatedItem {
  const { a = UNKNOWN, b = UNKNOWN, ...fields } = item.fields;
  return a === UNKNOWN || b === UNKNOWN ? item : { ...item, fields, longer: longerSide([a, b]) };
}
