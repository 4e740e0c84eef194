// Labels as people see them. A study keeps a pair's label as A or B, and a blind page has it as first or second.
// Labels of any other unit are shown as they are stored.
import { mapValues } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { POSITIONS, toPosition, toSide } from '../core/pair.js';
import type { Task } from '../core/task.js';
import { findName } from '../core/text.js';
import type { Db } from '../store/database.js';
import { findItem } from '../store/items.js';
import { showsBFirst } from '../store/pairs.js';
import type { Ruling } from '../store/rulings.js';
import type { Seat } from './seat.js';

/** `item` is null for a worked example, whose replies are shown as they are written. */
function isBFirst(db: Db, task: Task, item: string | null): boolean {
  const found = item === null ? undefined : findItem(db, task.name, item);
  return found !== undefined && showsBFirst(db, found.unit);
}

export function shownLabel(db: Db, task: Task, item: string | null, label: string): string {
  return task.unit === 'pair' ? toPosition(label, isBFirst(db, task, item)) : label;
}

/** The same for something that holds labels, such as a ruling or a person's answers. */
export function asShown<Holder extends { label: string | null; also?: Record<string, string> }>(
  db: Db,
  task: Task,
  item: string | null,
  holder: Holder,
): Holder {
  const show = (label: string): string => shownLabel(db, task, item, label);
  const { label, also } = holder;
  return { ...holder, label: label && show(label), ...(also && { also: mapValues(also, show) }) };
}

export function shownRuling(db: Db, task: Task, item: string, ruling: Ruling | undefined): Ruling | null {
  return ruling ? asShown(db, task, item, ruling) : null;
}

/** A page's answers as the study keeps them. A and B are refused: reading one back would give the order away. */
export function asKept<Given extends { label: string; also?: Record<string, string> }>(
  { db, task }: Seat,
  item: string | null,
  given: Given,
): Given {
  if (task.unit !== 'pair') return given;
  const keep = (typed: string): string => {
    if (findName(POSITIONS, typed)) return withPositionAsSide(db, task, item, typed);
    throw new InputError({ problem: `"${typed}" is not one of ${POSITIONS.join(', ')}.` });
  };
  const { label, also } = given;
  return { ...given, label: keep(label), ...(also && { also: mapValues(also, keep) }) };
}

/** For the owner and for files, which may name a pair's reply in either way. Anything else is left as it is. */
export function withPositionAsSide(db: Db, task: Task, item: string | null, typed: string): string {
  const position = task.unit === 'pair' ? findName(POSITIONS, typed) : undefined;
  return position === undefined ? typed : toSide(position, isBFirst(db, task, item));
}
