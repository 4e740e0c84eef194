// What differs for a person who joined by the open link: a quota, hidden checks, a stop and a code.
import type { OpenLink } from '../../core/open-link.js';
import { getAnnotator } from '../../store/annotators.js';
import { listAttempts } from '../../store/calibration.js';
import { countWork, listGivenChecks, listUnseenChecks, markFinished } from '../../store/crowd.js';
import { findSample } from '../../store/samples.js';
import type { Choice } from '../assignment.js';
import { currentAttempt } from '../calibration/attempts.js';
import type { Next, Progress, Seat } from '../labeling.js';
import { mixInChecks } from './checks.js';
import { requireOpenLink } from './link.js';
import { faultInCalibration, faultInLabels, stop } from './stop.js';

/** A skipped item is not counted, or skipping would earn the code. */
function quotaLeft({ db, annotator }: Seat, { quota }: OpenLink): number {
  return quota === null ? Infinity : Math.max(0, quota - countWork(db, annotator.id).labelled);
}

export function crowdChoice(seat: Seat): Choice {
  const link = requireOpenLink(seat.db, seat.task);
  return {
    most: quotaLeft(seat, link),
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
function endsInFailure({ db, task, annotator }: Seat): boolean {
  const countFailed = (): number =>
    listAttempts(db, annotator.id).filter(({ outcome }) => outcome === 'failed').length;
  const before = countFailed();
  const sample = findSample(db, task.name);
  if (sample) currentAttempt(db, task, sample, annotator);
  return countFailed() > before;
}

/**
 * A person has finished when there is nothing to give them now: nobody who is paid should have to wait for
 * others' leases to run out.
 */
export function crowdProgress(seat: Seat, { item, progress }: Next): Progress {
  const { db, task, annotator } = seat;
  if (annotator.excluded || !findSample(db, task.name)) return progress;
  const link = requireOpenLink(db, task);
  if (item === null) {
    if (!annotator.finished) markFinished(db, annotator.id);
    return { ...progress, total: progress.done, code: link.code };
  }
  // With every check that could still come in the total, it moves no differently after a check.
  const held = listGivenChecks(db, annotator, task.name).filter(({ state }) => state === 'leased');
  const checksLeft = held.length + (link.checks === 0 ? 0 : listUnseenChecks(db, annotator).length);
  const left = progress.total - progress.done + checksLeft;
  const total = progress.done + Math.min(left, quotaLeft(seat, link));
  // A code that was earned stays, though items come free or the quota is raised.
  return { ...progress, total, ...(annotator.finished && { code: link.code }) };
}
