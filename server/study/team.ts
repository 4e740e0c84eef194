import { randomBytes } from 'node:crypto';
import { InputError, NotFoundError } from '../core/errors.js';
import { digest } from '../core/hash.js';
import type { Task } from '../core/task.js';
import { fold } from '../core/text.js';
import {
  addToken,
  deleteTokens,
  findByToken,
  insertAnnotator,
  listAnnotators,
  updateAnnotator,
  type Annotator,
} from '../store/annotators.js';
import { releaseAll } from '../store/assignments.js';
import { write, type Db } from '../store/database.js';
import { listItems, recountAnswers } from '../store/items.js';
import { keepTask } from './tasks.js';

const MAX_NAME_LENGTH = 100;

export interface Invitation {
  name: string;
  token: string;
  url: string;
}

function cleanName(typed: string): string {
  const name = typed.normalize().trim().replace(/\s+/g, ' ');
  if (name.length > 0 && name.length <= MAX_NAME_LENGTH && !/\p{Cc}/u.test(name)) return name;
  throw new InputError({ problem: `A name needs 1 to ${MAX_NAME_LENGTH} printable characters.` });
}

/** Names that differ only in case are one person. */
function findPerson(db: Db, task: string, name: string): Annotator | undefined {
  return listAnnotators(db, task).find((person) => fold(person.name) === fold(name));
}

export function ensurePerson(
  db: Db,
  task: Task,
  typed: string,
  role: Annotator['role'] = 'annotator',
): Annotator {
  const name = cleanName(typed);
  return findPerson(db, task.name, name) ?? insertAnnotator(db, task.name, name, role);
}

export function requirePerson(db: Db, task: Task, id: number): Annotator {
  const person = listAnnotators(db, task.name).find((candidate) => candidate.id === id);
  if (!person) throw new NotFoundError({ problem: 'There is no such annotator.' });
  return person;
}

/** Only a hash is stored, so a link can be shown once and never again. */
function issueLink(db: Db, person: Annotator, origin: string): Invitation {
  const token = randomBytes(24).toString('hex');
  addToken(db, person.id, digest(token));
  return { name: person.name, token, url: `${origin}/#token=${token}` };
}

export function personWithToken(db: Db, token: string): Annotator | undefined {
  return findByToken(db, digest(token));
}

/** A link for each name. Someone who is already known gets one more link to the same work. */
export function invite(db: Db, task: Task, names: string[], origin: string): Invitation[] {
  return write(db, () => {
    keepTask(db, task);
    return names.map((name) => {
      const person = ensurePerson(db, task, name);
      if (person.role === 'annotator') return issueLink(db, person, origin);
      throw new InputError({
        problem: `"${person.name}" is the name of ${person.role === 'owner' ? 'the owner' : 'a simulated annotator'}.`,
        fix: 'Choose another.',
      });
    });
  });
}

/** Invites one person, under a numbered name if they are given none. */
export function addColleague(db: Db, task: Task, name: string | undefined, origin: string): Invitation {
  return invite(db, task, [name || freeName(db, task, 'Colleague')], origin)[0];
}

/** The first of "Annotator 1", "Annotator 2", … that nobody has. */
function freeName(db: Db, task: Task, stem: string): string {
  let number = 1;
  while (findPerson(db, task.name, `${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

export function ownerLink(db: Db, task: Task, origin: string): Invitation {
  return write(db, () => {
    keepTask(db, task);
    const name = findPerson(db, task.name, 'Owner') ? freeName(db, task, 'Owner') : 'Owner';
    const owner =
      listAnnotators(db, task.name).find(({ role }) => role === 'owner') ??
      insertAnnotator(db, task.name, name, 'owner');
    return issueLink(db, owner, origin);
  });
}

/** Ends a person's links and frees their items for others. Their labels stay. */
export function revoke(db: Db, person: Annotator): void {
  if (person.role === 'owner')
    throw new InputError({ problem: 'That would lock you out.', fix: 'Reissue your link instead.' });
  write(db, () => {
    deleteTokens(db, person.id);
    releaseAll(db, person.id);
  });
}

/** A new link in place of all of a person's earlier ones. */
export function reissue(db: Db, person: Annotator, origin: string): Invitation {
  if (person.role === 'simulated') throw new InputError({ problem: 'A simulated annotator has no link.' });
  return write(db, () => {
    deleteTokens(db, person.id);
    return issueLink(db, person, origin);
  });
}

/** Renames a person, or leaves their labels out of the figures, which reopens their items for others. */
export function changePerson(db: Db, person: Annotator, change: { name?: string; excluded?: boolean }): void {
  write(db, () => {
    if (change.name !== undefined) {
      if (person.role === 'simulated')
        throw new InputError({ problem: 'A simulated annotator keeps a name that says so.' });
      const name = cleanName(change.name);
      const namesake = findPerson(db, person.task, name);
      if (namesake && namesake.id !== person.id)
        throw new InputError({ problem: `Someone is already called "${namesake.name}".` });
      updateAnnotator(db, person.id, { name });
    }
    if (change.excluded !== undefined) {
      updateAnnotator(db, person.id, { excluded: change.excluded });
      releaseAll(db, person.id);
      for (const { id } of listItems(db, person.task)) recountAnswers(db, id);
    }
  });
}

/** From now on this person's labels are marked as given after they could have seen verdicts or others' labels. */
export function noteLook(db: Db, person: Annotator): void {
  if (!person.hasLooked) write(db, () => updateAnnotator(db, person.id, { hasLooked: true }));
}
