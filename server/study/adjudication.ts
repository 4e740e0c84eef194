import { ConflictError, InputError, NotFoundError } from '../core/errors.js';
import { answerRules, shownLabels, type Task } from '../core/task.js';
import { byName } from '../core/text.js';
import { write, type Db } from '../store/database.js';
import { findItem, type Item } from '../store/items.js';
import { countTakenPlaces } from '../store/places.js';
import type { Ruling } from '../store/rulings.js';
import { blindText, type BlindText } from './blind.js';
import { scoreAgain } from './calibration/attempts.js';
import { startRoundIfReferenced } from './calibration/rounds.js';
import { answersInForce, isAgreed, isUsed, readRecord } from './item-answers.js';
import { closeAskedPlace, openAskedPlace, saveRuling } from './item-state.js';
import { readLedger } from './ledger.js';
import { askedWith } from './questions/asked.js';
import { shownLabel, shownRuling, withPositionAsSide } from './shown.js';
import { requireLabel } from './tasks.js';

/** An item on which people differ by more than the tolerance. It names neither the judge's verdict nor who gave which label. */
export interface Dispute {
  item: string;
  /** The question that they differ on. An item has a dispute for each. */
  task: string;
  text: BlindText;
  /** Published values: `tie` is an even split vote, and `split` any other disagreement. */
  kind: 'tie' | 'split';
  labels: { label: string; note: string | null }[];
  /** It wants another label, and someone can still give it. */
  waiting: boolean;
  /** It wants another label, and only someone new to the team could give it. */
  needsColleague: boolean;
  /** The owner asked for one more label, which hasn't come. */
  asked: boolean;
  /** The reasons of those who flagged it as broken. */
  flags: string[];
  ruling: Ruling | null;
}

/** Open disputes first, and among them evenly split votes first. */
export function disputes(db: Db, task: Task): Dispute[] {
  const rank = ({ ruling, waiting, kind }: Dispute): number =>
    (ruling ? 4 : 0) + (waiting ? 2 : 0) + (kind === 'tie' ? 0 : 1);
  return askedWith(db, task)
    .flatMap((asked) => disputesOn(db, asked.task))
    .sort((a, b) => rank(a) - rank(b));
}

function disputesOn(db: Db, task: Task): Dispute[] {
  const rules = answerRules(task);
  const shown = answerRules({ ...task, labels: shownLabels(task) });
  return readLedger(db, task).flatMap((entry): Dispute[] => {
    const used = entry.labels.filter(isUsed);
    const given = used.map(({ label }) => label);
    if (isAgreed(rules, entry) && !entry.ruling) return [];
    return [
      {
        item: entry.id,
        task: task.name,
        text: blindText(db, task, entry.unit),
        kind: rules.evenSplit(given) ? 'tie' : 'split',
        // Sorted, as the order of answering would say whose they are.
        labels: used
          .map(({ label, note }) => ({ label: shownLabel(db, task, entry.id, label), note }))
          .sort(
            (a, b) => shown.position(a.label) - shown.position(b.label) || byName(a.note ?? '', b.note ?? ''),
          ),
        waiting: entry.waiting,
        needsColleague: entry.answers < entry.wanted && !entry.waiting,
        asked: entry.places.asked > countTakenPlaces(db, entry.id).asked,
        flags: entry.skips.flatMap(({ state, reason }) => (state === 'broken' ? (reason ?? '') : [])),
        ruling: shownRuling(db, task, entry.id, entry.ruling),
      },
    ];
  });
}

function requireItem(db: Db, task: Task, id: string): Item {
  const item = findItem(db, task.name, id);
  if (!item) throw new NotFoundError({ problem: 'There is no such item.' });
  return item;
}

/** Settles a dispute, or gives a calibration item its reference. Null withdraws the ruling, and `onlyNew` never replaces one. */
export function rule(db: Db, task: Task, id: string, ruling: Ruling | null, { onlyNew = false } = {}): void {
  write(db, () => {
    const item = requireItem(db, task, id);
    const { reviewed } = answersInForce(answerRules(task), readRecord(db, id, task.name));
    if (ruling && item.kind !== 'calibration' && item.answers === 0 && !reviewed.labels.some(isUsed)) {
      throw new InputError({ problem: 'Nobody has labelled this item, so there is nothing to settle.' });
    }
    if (onlyNew && reviewed.ruling) {
      throw new ConflictError({
        problem: 'This item got its answer somewhere else meanwhile, so yours is not saved.',
        fix: 'Withdraw that one to give yours.',
      });
    }
    const kept = ruling && {
      ...ruling,
      label: requireLabel(task, withPositionAsSide(db, task, id, ruling.label)),
    };
    saveRuling(db, task, item, kept);
    if (item.kind !== 'calibration') return;
    scoreAgain(db, task);
    if (ruling) startRoundIfReferenced(db, task, item);
  });
}

export function askOneMore(db: Db, task: Task, id: string): void {
  write(db, () => {
    const item = requireItem(db, task, id);
    if (item.kind === 'calibration')
      throw new InputError({ problem: 'Everyone answers a calibration item already.' });
    openAskedPlace(db, task, item);
  });
}

export function cancelOneMore(db: Db, task: Task, id: string): void {
  write(db, () => closeAskedPlace(db, requireItem(db, task, id).id));
}
