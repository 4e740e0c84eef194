import { ConflictError } from '../core/errors.js';
import type { Marks } from '../core/marks.js';
import { findAssignment, listAnswered, type Assignment } from '../store/assignments.js';
import { hasRequest, latestLabel, storedMarks } from '../store/labels.js';
import { furtherAnswers, unfinishedItems } from './questions/screen-answers.js';
import type { Seat } from './seat.js';
import { asShown } from './shown.js';

export interface OwnAnswer {
  item: string;
  /** Null for an item that they skipped or flagged, whose reason is the note. */
  label: string | null;
  note: string | null;
  marks?: Marks;
  /** Their answers to the further questions, by task. */
  also?: Record<string, string>;
  /** A question was added after this answer, so the item will come again. */
  unfinished?: true;
  broken: boolean;
  /** Names this answer among those that they gave the item. A page can tell it without waiting for a reply. */
  revision: string;
}

function readAnswer(
  { db, task }: Seat,
  { id: assignment, screen: item, state, reason }: Assignment,
): OwnAnswer {
  const latest = latestLabel(db, assignment, task.name);
  if (!latest) return { item, label: null, note: reason, broken: state === 'broken', revision: 'skip' };
  const { label, note, requestId, id } = latest;
  return { item, label, note, marks: storedMarks(latest), broken: false, revision: requestId ?? `#${id}` };
}

/** This annotator's answers on main items, oldest first, for going back. */
export function ownAnswers(seat: Seat): OwnAnswer[] {
  return keptAnswers(seat).map((answer) => asShown(seat.db, seat.task, answer.item, answer));
}

function keptAnswers(seat: Seat): OwnAnswer[] {
  const { db, annotator } = seat;
  const unfinished = new Set(unfinishedItems(db, annotator).map(({ item }) => item));
  return listAnswered(db, annotator).map((assignment) => ({
    ...readAnswer(seat, assignment),
    ...furtherAnswers(db, annotator, assignment),
    ...(unfinished.has(assignment.screen) && { unfinished: true }),
  }));
}

function findAnswer(seat: Seat, item: string): OwnAnswer | undefined {
  const assignment = findAssignment(seat.db, item, seat.annotator.id);
  if (!assignment || assignment.state === 'leased' || assignment.state === 'released') return undefined;
  return readAnswer(seat, assignment);
}

export interface Guarded {
  /** The revision of the answer that the sender knows of, or null for none. Left out, nothing is checked. */
  replaces?: string | null;
}

const answeredElsewhere = (): Error =>
  new ConflictError({ problem: 'You have answered this item somewhere else since this page showed it.' });

/** Refuses a label that would overwrite an answer unawares. A retry overwrites nothing. */
export function guardLabel(seat: Seat, item: string, given: Guarded & { requestId?: string }): void {
  const { replaces, requestId } = given;
  if (replaces === undefined) return;
  const saved = findAnswer(seat, item);
  if (!saved || saved.revision === replaces) return;
  const isRetry = requestId !== undefined && hasRequest(seat.db, item, seat.annotator.id, requestId);
  if (!isRetry) throw answeredElsewhere();
}

/** Like `guardLabel`, for a skip. A skip has no request id, so a retry is known by having the same flag and reason. */
export function guardSkip(
  seat: Seat,
  item: string,
  why: Guarded & { broken: boolean; reason?: string },
): void {
  if (why.replaces === undefined) return;
  const saved = findAnswer(seat, item);
  if (!saved || saved.revision === why.replaces) return;
  const isRetry = saved.label === null && saved.broken === why.broken && saved.note === (why.reason || null);
  if (!isRetry) throw answeredElsewhere();
}
