import { randomBytes } from 'node:crypto';
import { ConflictError, InputError, NotFoundError } from '../core/errors.js';
import { digest } from '../core/hash.js';
import type { Task } from '../core/task.js';
import { fold } from '../core/text.js';
import {
  addToken,
  deleteTokens,
  findByToken,
  hasToken,
  insertAnnotator,
  listAnnotators,
  updateAnnotator,
  type Annotator,
} from '../store/annotators.js';
import { releaseAll } from '../store/assignments.js';
import { forgetJoinRequest } from '../store/crowd.js';
import { write, type Db } from '../store/database.js';
import { setExcluded } from './item-state.js';
import { keepTask } from './tasks.js';

const MAX_NAME_LENGTH = 100;

export interface Invitation {
  name: string;
  token: string;
  url: string;
}

export function cleanName(typed: string): string {
  const name = typed.normalize().trim().replace(/\s+/g, ' ');
  if (name.length > 0 && name.length <= MAX_NAME_LENGTH && !/\p{Cc}/u.test(name)) return name;
  throw new InputError({ problem: `A name needs 1 to ${MAX_NAME_LENGTH} printable characters.` });
}

/** Names that differ only in case are one person. */
function findAnnotator(db: Db, task: string, name: string): Annotator | undefined {
  return listAnnotators(db, task).find((annotator) => fold(annotator.name) === fold(name));
}

export function ensureAnnotator(
  db: Db,
  task: Task,
  typed: string,
  role: Annotator['role'] = 'annotator',
): Annotator {
  const name = cleanName(typed);
  return findAnnotator(db, task.name, name) ?? insertAnnotator(db, task.name, name, role);
}

export function requireAnnotator(db: Db, task: Task, id: number): Annotator {
  const annotator = listAnnotators(db, task.name).find((candidate) => candidate.id === id);
  if (!annotator) throw new NotFoundError({ problem: 'There is no such annotator.' });
  return annotator;
}

export function newToken(): string {
  return randomBytes(24).toString('hex');
}

/** Only a hash is stored, so a link can be shown once and never again. */
export function issueToken(db: Db, annotator: Annotator): string {
  const token = newToken();
  addToken(db, annotator.id, digest(token));
  return token;
}

function issueLink(db: Db, annotator: Annotator, origin: string): Invitation {
  const token = issueToken(db, annotator);
  return { name: annotator.name, token, url: `${origin}/#token=${token}` };
}

export function annotatorWithToken(db: Db, token: string): Annotator | undefined {
  return findByToken(db, digest(token));
}

/** A link for each name. Someone who is already known gets one more link to the same work. */
export function invite(db: Db, task: Task, names: string[], origin: string): Invitation[] {
  return write(db, () => {
    keepTask(db, task);
    return names.map((name) => {
      const annotator = ensureAnnotator(db, task, name);
      if (annotator.role === 'annotator') return issueLink(db, annotator, origin);
      throw new InputError({
        problem: `"${annotator.name}" is the name of ${annotator.role === 'owner' ? 'the owner' : 'a simulated annotator'}.`,
        fix: 'Choose another.',
      });
    });
  });
}

/** Invites one person, under a numbered name if they are given none. `onlyNew` refuses the name of an annotator. */
export function addAnnotator(
  db: Db,
  task: Task,
  { name, onlyNew }: { name?: string; onlyNew?: boolean },
  origin: string,
): Invitation & { id: number } {
  const chosen = name ? cleanName(name) : freeName(db, task, 'Colleague');
  const namesake = findAnnotator(db, task.name, chosen);
  if (onlyNew && namesake?.role === 'annotator') {
    const link = hasToken(db, namesake.id) ? '' : ', with no link that works';
    throw new ConflictError({ problem: `"${namesake.name}" is already on the team${link}.` });
  }
  const [invitation] = invite(db, task, [chosen], origin);
  return { ...invitation, id: ensureAnnotator(db, task, chosen).id };
}

/** The first of "Annotator 1", "Annotator 2", … that nobody has. */
function freeName(db: Db, task: Task, stem: string): string {
  let number = 1;
  while (findAnnotator(db, task.name, `${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

export function ensureOwner(db: Db, task: Task): Annotator {
  const name = findAnnotator(db, task.name, 'Owner') ? freeName(db, task, 'Owner') : 'Owner';
  const known = listAnnotators(db, task.name).find(({ role }) => role === 'owner');
  return known ?? insertAnnotator(db, task.name, name, 'owner');
}

export function ownerLink(db: Db, task: Task, origin: string): Invitation {
  return write(db, () => issueLink(db, ensureOwner(db, keepTask(db, task)), origin));
}

/** Also forgets the request by which they joined, as repeating it would give them a new link. */
function endLinks(db: Db, { id }: Annotator): void {
  deleteTokens(db, id);
  forgetJoinRequest(db, id);
}

/** Ends a person's links and frees their items for others. Their labels stay. */
export function revoke(db: Db, annotator: Annotator): void {
  if (annotator.role === 'owner')
    throw new InputError({ problem: 'That would lock you out.', fix: 'Reissue your link instead.' });
  write(db, () => {
    endLinks(db, annotator);
    releaseAll(db, annotator.id);
  });
}

/** A new link that replaces all of a person's earlier ones. */
export function reissue(db: Db, annotator: Annotator, origin: string): Invitation {
  if (annotator.role === 'simulated') throw new InputError({ problem: 'A simulated annotator has no link.' });
  return write(db, () => {
    endLinks(db, annotator);
    return issueLink(db, annotator, origin);
  });
}

/** Renames a person, or leaves their labels out of the figures, which reopens their items for others. */
export function changeAnnotator(
  db: Db,
  annotator: Annotator,
  change: { name?: string; excluded?: boolean },
): void {
  write(db, () => {
    if (change.name !== undefined) {
      if (annotator.role === 'simulated')
        throw new InputError({ problem: 'A simulated annotator keeps a name that says so.' });
      const name = cleanName(change.name);
      const namesake = findAnnotator(db, annotator.task, name);
      if (namesake && namesake.id !== annotator.id)
        throw new InputError({ problem: `Someone is already called "${namesake.name}".` });
      updateAnnotator(db, annotator.id, { name });
    }
    if (change.excluded !== undefined) setExcluded(db, annotator, change.excluded);
  });
}
