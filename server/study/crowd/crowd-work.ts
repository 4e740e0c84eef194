// What differs for a person who joined by the open link: a quota, hidden checks, a stop and a code.
import { InputError } from '../../core/errors.js';
import type { OpenLink } from '../../core/open-link.js';
import { getAnnotator } from '../../store/annotators.js';
import { listAnswered, type Assignment } from '../../store/assignments.js';
import { countWork, listGivenChecks, listUnseenChecks, markFinished } from '../../store/crowd.js';
import { hasRequest } from '../../store/labels.js';
import { findSample } from '../../store/samples.js';
import { ITEMS_HELD, type Choice } from '../assignment.js';
import { currentAttempt } from '../calibration/attempts.js';
import type { Progress, Next } from '../next.js';
import type { Seat } from '../seat.js';
import { isVouchedFor, mixInChecks } from './hidden-checks.js';
import { requireOpenLink } from './link.js';
import { CALIBRATION_ATTEMPTS, failedAttempts, faultInCalibration, faultInLabels, stop } from './stop.js';

/** A person may be sent this many items for each that they are to label, which leaves room for honest skips. */
const READ_PER_LABEL = 3;

/** A skipped item is not counted, or skipping would earn the code. */
function quotaLeft({ db, annotator }: Seat, { quota }: OpenLink): number {
  return quota === null ? Infinity : Math.max(0, quota - countWork(db, annotator.id).labelled);
}

function readingLeft({ db, annotator }: Seat, { quota }: OpenLink): number {
  return quota === null ? Infinity : Math.max(0, READ_PER_LABEL * quota - countWork(db, annotator.id).sent);
}

/** Going back must not get round the quota or the checks. A label that they gave can always be changed. */
export function guardCrowdLabel(seat: Seat, { screen, state }: Assignment, requestId?: string): void {
  const { db, task, annotator } = seat;
  if (state === 'labelled' || (requestId !== undefined && hasRequest(db, screen, annotator.id, requestId)))
    return;
  const link = requireOpenLink(db, task);
  if (quotaLeft(seat, link) === 0)
    throw new InputError({ problem: 'You have labelled as many items as this study asks of one person.' });
  if (state === 'leased' || state === 'released' || link.checks === 0 || isVouchedFor(seat)) return;
  const isRecent = listAnswered(db, annotator)
    .slice(-ITEMS_HELD)
    .some((answered) => answered.screen === screen);
  if (!isRecent)
    throw new InputError({
      problem: 'You skipped this item a while ago, and it has been passed on to others.',
    });
}

export function crowdChoice(seat: Seat): Choice {
  const link = requireOpenLink(seat.db, seat.task);
  return {
    most: quotaLeft(seat, link),
    mostNew: readingLeft(seat, link),
    among: (fresh, held) => mixInChecks(seat, link.checks, held, fresh),
  };
}

/** Stops a person if their latest answer calls for it. Returns the seat as it is afterwards. */
export function afterAnswer(seat: Seat, phase: 'calibration' | 'main'): Seat {
  const { db, task, annotator } = seat;
  if (!annotator.joined || annotator.excluded || requireOpenLink(db, task).checks === 0) return seat;
  const fault = phase === 'main' ? faultInLabels(seat) : endsInFailure(seat) && faultInCalibration(seat);
  if (fault) stop(seat, fault);
  return { db, task, annotator: getAnnotator(db, annotator.id) };
}

/** Marks the person's calibration attempt if it is complete, and says whether it failed. */
function endsInFailure(seat: Seat): boolean {
  const { db, task, annotator } = seat;
  const before = failedAttempts(seat).length;
  const sample = findSample(db, task.name);
  if (sample) currentAttempt(db, task, sample, annotator);
  return failedAttempts(seat).length > before;
}

/** Only work earns the code. Nobody who has worked should have to wait for others' leases to run out. */
function atTheEnd(seat: Seat, link: OpenLink, progress: Progress): Progress {
  const { db, annotator } = seat;
  const { labelled, skipped } = countWork(db, annotator.id);
  const mayReadOn = readingLeft(seat, link) > 0;
  const foundNothingLeft = mayReadOn && labelled > 0 && labelled + skipped <= READ_PER_LABEL * labelled;
  if (annotator.finished || quotaLeft(seat, link) === 0 || foundNothingLeft) {
    if (!annotator.finished) markFinished(db, annotator.id);
    return { ...progress, total: progress.done, code: link.code };
  }
  const exit = { ...progress, exitCode: link.exitCode ?? undefined };
  if (!mayReadOn) return { ...exit, total: progress.done, ended: true, endedFor: 'skips' };
  // The items that others hold may come free.
  return { ...exit, total: Math.min(progress.total, progress.done + quotaLeft(seat, link)) };
}

export function crowdProgress(seat: Seat, { item, progress }: Next): Progress {
  const { db, task, annotator } = seat;
  const link = requireOpenLink(db, task);

  if (annotator.excluded || !findSample(db, task.name)) {
    const isInCalibration =
      annotator.excluded && annotator.clearedRound === 0 && failedAttempts(seat).length > 0;
    return {
      ...progress,
      exitCode: link.exitCode ?? undefined,
      ...(isInCalibration && { endedFor: 'calibration' }),
    };
  }
  if (item === null) return atTheEnd(seat, link, progress);
  const calibration =
    progress.calibration && link.checks > 0
      ? {
          ...progress.calibration,
          attemptsLeft: Math.max(1, CALIBRATION_ATTEMPTS - failedAttempts(seat).length),
        }
      : progress.calibration;
  // The total includes every check that could still come, so that its changes don't reveal which items were checks.
  const held = listGivenChecks(db, annotator, task.name).filter(({ state }) => state === 'leased');
  const checksLeft = held.length + (link.checks === 0 ? 0 : listUnseenChecks(db, annotator).length);
  const left = progress.total - progress.done + checksLeft;
  const total = progress.done + Math.min(left, quotaLeft(seat, link));
  // A code that was earned stays, though items come free or the quota is raised.
  return { ...progress, calibration, total, ...(annotator.finished && { code: link.code }) };
}
