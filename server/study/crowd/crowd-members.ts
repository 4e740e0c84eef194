import { sumBy } from '../../core/collections.js';
import type { OpenLink } from '../../core/open-link.js';
import type { Task } from '../../core/task.js';
import { listAnnotators, type Annotator } from '../../store/annotators.js';
import { countRemaining } from '../../store/assignments.js';
import { countWork, listActivity, listJoinings } from '../../store/crowd.js';
import { snapshot, type Db } from '../../store/database.js';
import { findOpenLink, hasOpenToken } from '../../store/open-links.js';
import { BREAK_MS } from '../progress.js';
import { checkWarnings } from './check-items.js';
import { listChecks } from './hidden-checks.js';

/** What one annotator did, for paying them. */
export interface Work extends Pick<Annotator, 'id' | 'name' | 'excluded' | 'finished'> {
  /** The items that they labelled, hidden checks included, whether or not the labels count. */
  labels: number;
  skipped: number;
  /** Time at work, calibration included. */
  seconds: number;
  checksPassed: number;
  checksFailed: number;
  /** These three are null for someone who didn't join by the open link. */
  joinedAs: string | null;
  joinedAt: number | null;
  stoppedBecause: string | null;
}

function secondsAtWork(moments: number[]): number {
  const gaps = moments.slice(1).map((moment, index) => moment - moments[index]);
  return Math.round(sumBy(gaps, (gap) => Math.min(gap, BREAK_MS)) / 1000);
}

/** Everyone but the owner and simulated annotators. */
export function listWork(db: Db, task: Task): Work[] {
  return snapshot(db, () => {
    const joinings = new Map(listJoinings(db, task.name).map((joining) => [joining.annotator, joining]));
    const annotators = listAnnotators(db, task.name).filter(({ role }) => role === 'annotator');
    return annotators.map((annotator) => {
      const { id, name, excluded } = annotator;
      const joining = joinings.get(id);
      const { labelled: labels, skipped } = countWork(db, id);
      const results = listChecks(db, task, annotator).map(({ passed }) => passed);
      const finished = joining ? annotator.finished : labels > 0 && countRemaining(db, annotator) === 0;
      return {
        id,
        name,
        excluded,
        finished,
        labels,
        skipped,
        seconds: secondsAtWork(listActivity(db, id)),
        checksPassed: results.filter((result) => result === true).length,
        checksFailed: results.filter((result) => result === false).length,
        joinedAs: joining?.joinedAs ?? null,
        joinedAt: joining?.joinedAt ?? null,
        stoppedBecause: joining?.stoppedBecause ?? null,
      };
    });
  });
}

export interface Crowd {
  link: (OpenLink & { isOpen: boolean }) | null;
  people: Work[];
  /** What keeps the link from working as it is set to. */
  warnings: string[];
}

export function describeCrowd(db: Db, task: Task): Crowd {
  const link = findOpenLink(db, task.name);
  if (!link) return { link: null, people: [], warnings: [] };
  return {
    link: { ...link, isOpen: hasOpenToken(db, task.name) },
    people: listWork(db, task).filter(({ joinedAt }) => joinedAt !== null),
    warnings: link.checks > 0 ? checkWarnings(db, task) : [],
  };
}
