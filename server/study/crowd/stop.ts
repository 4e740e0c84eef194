import { sumBy } from '../../core/collections.js';
import { listAttempts, listExercises, type Attempt } from '../../store/calibration.js';
import { listFirstLabels, listUnseenChecks, markStopped } from '../../store/crowd.js';
import { blindText, type BlindText } from '../blind.js';
import { calibrationItem } from '../calibration/exercises.js';
import { askedWith } from '../questions/asked.js';
import type { Seat } from '../seat.js';
import { changeAnnotator } from '../team.js';
import { tooManyFails } from './check-rule.js';
import { listChecks } from './hidden-checks.js';

/** Speed is judged over a stretch, as up to three labels that waited offline arrive together. */
const ITEMS_TIMED = 8;
/** Some 2,500 words a minute, which is ten times the pace of ordinary reading. */
const MS_PER_CHARACTER = 4;
const LEAST_MS = 500;
/** However long a reply is, its first lines can settle the question. */
const MOST_MS = 2000;

export const CALIBRATION_ATTEMPTS = 3;

interface TimedAnswer {
  at: number;
  text: () => BlindText;
}

function leastReadingMs({ messages, replies }: BlindText): number {
  const characters = (replies?.join('') ?? messages.at(-1)?.content ?? '').length;
  return Math.min(MOST_MS, Math.max(LEAST_MS, characters * MS_PER_CHARACTER));
}

/** The answers come latest first. The one before the stretch says when it began. */
function tooFast(answers: TimedAnswer[]): string | undefined {
  if (answers.length <= ITEMS_TIMED) return undefined;
  const spentMs = answers[0].at - answers[ITEMS_TIMED].at;
  // A clock that was set back says nothing of the person.
  if (spentMs < 0 || spentMs >= ITEMS_TIMED * MOST_MS) return undefined;
  const neededMs = sumBy(answers.slice(0, ITEMS_TIMED), ({ text }) => leastReadingMs(text()));
  if (spentMs >= neededMs) return undefined;
  const seconds = (ms: number): string => (ms / 1000).toFixed(1);
  return `Answered ${ITEMS_TIMED} items in ${seconds(spentMs)} s; skimming them takes at least ${seconds(neededMs)} s.`;
}

export function faultInLabels({ db, task, annotator }: Seat): string | undefined {
  const checks = listChecks(db, task, annotator).filter(({ isPardoned }) => !isPardoned);
  const areAll =
    checks.every(({ state }) => state !== 'leased') && listUnseenChecks(db, annotator).length === 0;
  // Each question is judged alone: added up, a careful person's slips on many would look like guessing.
  const [failure] = askedWith(db, task).flatMap(
    (_, index) =>
      tooManyFails(
        checks.flatMap(({ results }) => results[index] ?? []),
        areAll,
      ) ?? [],
  );
  const answers = listFirstLabels(db, annotator.id, ITEMS_TIMED + 1).map(({ at, unit }) => ({
    at,
    text: () => blindText(db, task, unit),
  }));
  return failure ?? tooFast(answers);
}

export function failedAttempts({ db, annotator }: Seat): Attempt[] {
  return listAttempts(db, annotator.id).filter(({ outcome }) => outcome === 'failed');
}

/** Judges an attempt that has just failed. One that passes may be quick, as a person remembers the examples. */
export function faultInCalibration(seat: Seat): string | undefined {
  const { db, task } = seat;
  const failed = failedAttempts(seat);
  if (failed.length >= CALIBRATION_ATTEMPTS) return `Failed calibration ${failed.length} times.`;
  const answers = listExercises(db, failed[failed.length - 1].id)
    .flatMap((exercise) => {
      const at = exercise.answeredAt;
      return at === null ? [] : { at, text: () => calibrationItem(db, task, exercise) };
    })
    .reverse();
  const haste = tooFast(answers);
  return haste && `Failed calibration. ${haste}`;
}

/** Leaves a person's labels out, which hands their items to others. Counting them again undoes it. */
export function stop({ db, annotator }: Seat, because: string): void {
  changeAnnotator(db, annotator, { excluded: true });
  markStopped(db, annotator.id, because);
}
