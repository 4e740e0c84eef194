import { NotFoundError } from '../core/errors.js';
import { marksIn, type Marks } from '../core/marks.js';
import type { Task } from '../core/task.js';
import { countAnswered, countRemaining, findAssignment, type Assignment } from '../store/assignments.js';
import { asExercise, markAnswered, type Exercise } from '../store/calibration.js';
import { write, type Db } from '../store/database.js';
import { findItem } from '../store/items.js';
import { findSample } from '../store/samples.js';
import { guidelinesVersion } from '../store/stored-tasks.js';
import { holdItems, ITEMS_HELD, type Choice, type Clock, type Offer } from './assignment.js';
import { blindText, type BlindItem } from './blind.js';
import { currentAttempt } from './calibration/attempts.js';
import { calibrationItem, feedbackOnScreen, isPending, questionsOf } from './calibration/exercises.js';
import { afterAnswer, crowdChoice, crowdProgress, guardCrowdLabel } from './crowd/crowd-work.js';
import { saveAnswers, saveSkip } from './item-state.js';
import type { Next } from './next.js';
import { guardLabel, guardSkip, type Guarded } from './own-answers.js';
import {
  refuseUnasked,
  requireAnswers,
  unfinishedItems,
  type ScreenAnswers,
} from './questions/screen-answers.js';
import { askedWith } from './questions/asked.js';
import type { Seat } from './seat.js';
import { asKept } from './shown.js';

export function nextItems(seat: Seat, clock: Clock): Next {
  return write(seat.db, () => {
    if (!seat.annotator.joined) return offerItems(seat, clock);
    const next = offerItems(seat, clock, crowdChoice(seat));
    return { ...next, progress: crowdProgress(seat, next) };
  });
}

function offerItems({ db, task, annotator }: Seat, clock: Clock, choice?: Choice): Next {
  const sample = annotator.excluded ? undefined : findSample(db, task.name);
  const attempt = sample && currentAttempt(db, task, sample, annotator);
  const unfinished = unfinishedItems(db, annotator);
  const mainItems = (): Offer[] =>
    unfinished.length >= ITEMS_HELD || !sample
      ? unfinished
      : [...unfinished, ...holdItems(db, annotator, clock, choice)];
  const items = attempt
    ? attempt.pending.slice(0, ITEMS_HELD).map((exercise) => calibrationItem(db, task, exercise))
    : mainItems()
        .slice(0, ITEMS_HELD)
        .map(({ item, unit }) => mainItem(db, task, item, unit));
  const done = countAnswered(db, annotator) - unfinished.length;
  return {
    item: items.at(0) ?? null,
    ahead: items.slice(1),
    progress: {
      done,
      total: done + unfinished.length + (sample ? countRemaining(db, annotator) : 0),
      calibration: attempt
        ? {
            round: attempt.round,
            attempt: attempt.number,
            done: attempt.total - attempt.pending.length,
            total: attempt.total,
          }
        : null,
      guidelines: guidelinesVersion(db, task.name),
      ended: annotator.excluded,
    },
  };
}

function mainItem(db: Db, task: Task, id: string, unit: number): BlindItem {
  return { id, phase: 'main', ...blindText(db, task, unit) };
}

const notGiven = (): Error => new NotFoundError({ problem: 'This item was not given to you.' });

function requireGiven({ db, annotator }: Seat, screen: string): Assignment {
  const assignment = findAssignment(db, screen, annotator.id);
  if (!assignment) throw notGiven();
  return assignment;
}

export interface GivenLabel extends Guarded, ScreenAnswers {
  note?: string;
  marks?: Marks;
  requestId?: string;
}

/** Stores a screen's answers and leases what comes next, in one commit. A late answer is stored like any other. */
export function submitLabel(seat: Seat, screen: string, shown: GivenLabel, clock: Clock): Next {
  const { db, task, annotator } = seat;
  return write(db, () => {
    const assignment = requireGiven(seat, screen);
    const exercise = asExercise(db, assignment);
    const given = asKept(seat, exercise ? exercise.item : screen, shown);
    const asked = askedWith(db, task);
    refuseUnasked(asked, given);
    const answers = requireAnswers(exercise ? questionsOf(db, exercise) : asked, given).map((answer) => ({
      ...answer,
      note: given.note,
      marks: marksIn(answer.question, answer.label, given.marks),
    }));
    if (!exercise) guardLabel(seat, screen, given);
    if (!exercise && annotator.joined) guardCrowdLabel(seat, assignment, given.requestId);
    // In calibration only the first answer counts, as the right one is shown straight after it.
    if (!exercise || isPending(exercise)) {
      const current = guidelinesVersion(db, task.name);
      const guidelines = Math.min(current, given.guidelines ?? current);
      saveAnswers(db, assignment, answers, {
        annotator,
        requestId: given.requestId,
        guidelines,
        now: clock.now,
      });
    }
    const next = afterScreen(seat, exercise, clock);
    return exercise ? { ...next, feedback: feedbackOnScreen(db, exercise) } : next;
  });
}

function afterScreen(seat: Seat, exercise: Exercise | undefined, clock: Clock): Next {
  if (exercise) markAnswered(seat.db, exercise.id, clock.now);
  return nextItems(afterAnswer(seat, exercise ? 'calibration' : 'main'), clock);
}

/** A label that this person gave the item is taken back only by a skip that names it, and otherwise stands. */
export function skipItem(
  seat: Seat,
  item: string,
  why: Guarded & { broken: boolean; reason?: string },
  clock: Clock,
): Next {
  const { db, task, annotator } = seat;
  return write(db, () => {
    const assignment = requireGiven(seat, item);
    const exercise = asExercise(db, assignment);
    if (!exercise) guardSkip(seat, item, why);
    const canSkip = exercise
      ? isPending(exercise)
      : assignment.state !== 'labelled' || typeof why.replaces === 'string';
    if (canSkip) saveSkip(db, task, annotator, assignment, why);
    return afterScreen(seat, exercise, clock);
  });
}

export function givenItem({ db, task, annotator }: Seat, id: string): BlindItem {
  const item = findAssignment(db, id, annotator.id) && findItem(db, task.name, id);
  if (!item) throw notGiven();
  return { id, phase: 'main', ...blindText(db, task, item.unit, annotator.optOuts) };
}
