import { randomBytes } from 'node:crypto';
import { OPEN_LINK_DEFAULTS } from '../../core/defaults.js';
import { ConflictError, InputError, RefusedError } from '../../core/errors.js';
import { digest } from '../../core/hash.js';
import type { OpenLink } from '../../core/open-link.js';
import type { Task } from '../../core/task.js';
import { fold } from '../../core/text.js';
import { getAnnotator, insertAnnotator, listAnnotators } from '../../store/annotators.js';
import { countPeopleAdmitted, listJoinings, markJoined } from '../../store/crowd.js';
import { write, type Db } from '../../store/database.js';
import { addOpenToken, findOpenLink, findTaskByOpenToken, saveOpenLink } from '../../store/open-links.js';
import type { Clock } from '../assignment.js';
import { keepTask } from '../tasks.js';
import { cleanName, issueToken, newToken } from '../team.js';

export interface OpenInvitation {
  url: string;
  token: string;
}

export function requireOpenLink(db: Db, task: Task): OpenLink {
  const link = findOpenLink(db, task.name);
  if (link) return link;
  throw new InputError({
    problem: 'This task has no open link.',
    step: { text: 'Make one', action: { kind: 'visit', page: 'crowd', words: ['invite', '--open'] } },
  });
}

/** Makes a link that anyone can join by. Earlier ones keep working, under the same settings. */
export function openLink(db: Db, task: Task, change: Partial<OpenLink>, origin: string): OpenInvitation {
  return write(db, () => {
    keepTask(db, task);
    const code = randomBytes(4).toString('hex').toUpperCase();
    const link = { ...OPEN_LINK_DEFAULTS, code, ...findOpenLink(db, task.name), ...change };
    saveOpenLink(db, task.name, checked(link));
    const token = newToken();
    addOpenToken(db, task.name, digest(token));
    // The token can't ask the server anything, so the link itself tells the page where the id is.
    const idParam = link.idParam === OPEN_LINK_DEFAULTS.idParam ? '' : `&idParam=${link.idParam}`;
    return { url: `${origin}/#join=${token}${idParam}`, token };
  });
}

function checked(link: OpenLink): OpenLink {
  if (link.exitCode !== link.code) return link;
  throw new InputError({
    problem: 'The exit code must differ from the completion code, which only work earns.',
  });
}

export function changeOpenLink(db: Db, task: Task, change: Partial<OpenLink>): void {
  write(db, () => saveOpenLink(db, task.name, checked({ ...requireOpenLink(db, task), ...change })));
}

/** The name of the task that this token lets people join. */
export function taskWithOpenToken(db: Db, token: string): string | undefined {
  return findTaskByOpenToken(db, digest(token));
}

/** Someone who leaves makes way for another. Each newcomer reads items, so joinings stop at this many per person wanted. */
const JOININGS_PER_PERSON_WANTED = 3;

/** A known id is refused, as anyone who had the link could otherwise take over that person's work. */
export function join(
  db: Db,
  task: Task,
  { id: typedId, requestId }: { id: string; requestId?: string },
  { now, leaseMs }: Clock,
): { token: string } {
  const id = cleanName(typedId);
  const request = requestId === undefined ? null : digest(requestId);
  return write(db, () => {
    const joinings = listJoinings(db, task.name);
    const retried = joinings.find(
      (one) => request !== null && one.request === request && fold(one.joinedAs) === fold(id),
    );
    if (retried) return { token: issueToken(db, getAnnotator(db, retried.annotator)) };

    const known = [
      ...listAnnotators(db, task.name).map(({ name }) => name),
      ...joinings.map(({ joinedAs }) => joinedAs),
    ];
    if (known.map(fold).includes(fold(id)))
      throw new ConflictError({
        problem: 'Someone has already joined under this ID.',
        fix: 'If that was you, go on in the browser where you began, or ask the researcher for a private link.',
      });
    const { people } = requireOpenLink(db, task);
    if (
      joinings.length >= JOININGS_PER_PERSON_WANTED * people ||
      countPeopleAdmitted(db, task.name, now - leaseMs, now) >= people
    )
      throw new RefusedError({ problem: 'This study is full. Thank you for your interest.' });

    const annotator = insertAnnotator(db, task.name, id, 'annotator');
    markJoined(db, annotator, now, request);
    return { token: issueToken(db, annotator) };
  });
}
