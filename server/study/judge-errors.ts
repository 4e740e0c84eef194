// A judge's errors on the items that may be read, and the kinds that the owner sorts them into.
import { unique } from '../core/collections.js';
import { InputError, NotFoundError } from '../core/errors.js';
import { type Where, matches } from '../core/fields.js';
import type { Task } from '../core/task.js';
import { fold } from '../core/text.js';
import { type Db, write } from '../store/database.js';
import { readKinds, saveKind } from '../store/error-kinds.js';
import { findTuning } from '../store/looks.js';
import { rule } from './adjudication.js';
import { blindEntry } from './ledger.js';
import { recordLook } from './tuning.js';
import { type ReviewedItem, listableEntries, judgeResult, reviewed } from './review.js';

const LONGEST_KIND = 60;

export interface JudgeError extends ReviewedItem {
  /** Null where the judge failed. */
  verdict: string | null;
  kind: string | null;
  /** The judge is right after all, by a ruling that was made after a look. */
  isOverruled: boolean;
}

/** Failed verdicts come last. Whoever shows this list must call `recordLook`, as it reveals verdicts. */
export function listErrors(db: Db, task: Task, judge: string, where: Where = {}): JudgeError[] {
  const kinds = readKinds(db, task.name);
  const errors = listableEntries(db, task, Object.keys(where)).flatMap((entry): JudgeError[] => {
    const isRight = judgeResult(task, entry, judge) === 'right';
    // One that a ruling has made right stays in the list, so that the ruling can be taken back.
    const isOverruled = isRight && judgeResult(task, blindEntry(entry), judge) === 'wrong';
    const given = entry.verdicts.find((verdict) => verdict.judge === judge);
    if (!given || (isRight && !isOverruled) || !matches(entry.fields, where)) return [];
    const item = reviewed(db, task, entry);
    const verdicts = item.verdicts.filter((verdict) => verdict.judge === judge);
    return [{ ...item, verdicts, verdict: given.label, kind: kinds.get(entry.id) ?? null, isOverruled }];
  });
  return errors.sort((a, b) => Number(a.verdict === null) - Number(b.verdict === null));
}

/** Gives items their kinds, all or none. An empty kind takes one away, and names that differ only in case are one. */
export function sortErrors(db: Db, task: Task, sorted: [item: string, kind: string][]): void {
  write(db, () => {
    const names = unique(readKinds(db, task.name).values());
    for (const [item, typed] of sorted) {
      requireTuningItem(db, task, item);
      const kind = typed.normalize().trim().replace(/\s+/g, ' ');
      if (kind.length > LONGEST_KIND)
        throw new InputError({ problem: `A kind's name can have at most ${LONGEST_KIND} characters.` });
      names.push(kind);
      saveKind(db, item, task.name, names.find((name) => fold(name) === fold(kind)) || null);
    }
  });
}

/** Rules that the judge's verdict is the right answer. As the owner has seen it, no conclusion rests on this. */
export function overrulePeople(db: Db, task: Task, item: string, judge: string, reason?: string): void {
  requireTuningItem(db, task, item);
  const entry = listableEntries(db, task).find(({ id }) => id === item);
  const label = entry?.verdicts.find((verdict) => verdict.judge === judge)?.label;
  if (!entry || !label || judgeResult(task, entry, judge) !== 'wrong')
    throw new InputError({ problem: `"${excerptOf(item)}" is not among the errors of ${judge}.` });
  write(db, () => {
    // The item may be a tuning item only because others were held out, with no list shown. This ruling is made in sight of
    // the verdict, so record a look.
    recordLook(db, task, 'errors');
    rule(db, task, item, { label, reason: reason?.trim() || `People were wrong, and ${judge} right.` });
  });
}

const excerptOf = (item: string): string => item.slice(0, 40);

function requireTuningItem(db: Db, task: Task, item: string): void {
  if (!findTuning(db, item, task.name))
    throw new NotFoundError({ problem: `"${excerptOf(item)}" is not an item whose errors have been read.` });
}
