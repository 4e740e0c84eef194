import { existsSync, readdirSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { unique } from '../core/collections.js';
import { DEFAULT_TASK, PAIR_TASK } from '../core/defaults.js';
import { InputError, ConflictError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import { answerRules, describeMisfit, labelNames, type Task } from '../core/task.js';
import { findName, listed, shellWord } from '../core/text.js';
import { listAnnotators } from '../store/annotators.js';
import { listAttempts } from '../store/calibration.js';
import { write, type Db } from '../store/database.js';
import { judgedTasks } from '../store/judges.js';
import { holdsOnlyPairs } from '../store/pairs.js';
import { firstQuestion, isAsked } from '../store/questions.js';
import { sampledTasks } from '../store/samples.js';
import { getSetting } from '../store/settings.js';
import {
  findTask,
  listTasks,
  saveTask,
  storedTask,
  guidelinesVersion,
  addGuidelines,
} from '../store/stored-tasks.js';
import { adoptGuidelines } from './questions/guidelines.js';
import { readTaskFile, readWithQuestions, type TaskFile } from './task-file.js';

export function builtInNames(): string[] {
  return readdirSync(packagePath('data/tasks')).map((file) => file.replace(/\.yaml$/, ''));
}

/** The study's own copy of a task, or else the built-in one. */
export function knownTask(db: Db, typed: string): Task | undefined {
  const stored = findName(listTasks(db), typed);
  if (stored) return findTask(db, stored);
  const builtIn = findName(builtInNames(), typed);
  return builtIn === undefined ? undefined : readTaskFile(packagePath('data/tasks', `${builtIn}.yaml`));
}

/** The tasks that the study is likeliest to be about: the one chosen on the page, else those with a sample, else with verdicts, else that it has stored. */
function likelyTasks(db: Db): string[] {
  const chosen = getSetting(db, 'task');
  if (chosen !== undefined) return [firstQuestion(db, chosen)];
  const sampled = sampledTasks(db);
  const judged = judgedTasks(db);
  const onlyPairs = holdsOnlyPairs(db);
  const usual = onlyPairs ? PAIR_TASK : DEFAULT_TASK;
  const fits = (name: string): boolean => {
    const task = knownTask(db, name);
    return task !== undefined && (!onlyPairs || task.unit === 'pair');
  };
  // Serving an empty study stores the usual task, which says nothing of what the user wants.
  const stored = listTasks(db).filter((name) => name !== usual);
  const further = stored.flatMap((name) => findTask(db, name)?.also ?? []);
  const others = unique([...judged, ...stored]).filter((name) => fits(name) && !further.includes(name));
  const likely = sampled.length > 0 ? sampled : others;
  return likely.length === 0 || likely.includes(usual) ? [usual] : likely;
}

/**
 * The task that `--task` names. Left out, it is the one that the study is about. Where that is unclear, a command
 * that can do with `anyTask` gets the usual one, and any other asks.
 */
export function chooseTask(db: Db, nameOrFile?: string, { anyTask = false } = {}): Task {
  const likely = nameOrFile === undefined ? likelyTasks(db) : [nameOrFile];
  if (likely.length > 1 && !anyTask)
    throw new InputError({
      problem: `Which task do you mean? The study has ${listed(likely)}.`,
      fix: { terminal: `Name one, as in --task ${shellWord(likely[0])}.` },
    });
  const wanted = likely.length > 1 ? DEFAULT_TASK : likely[0];
  const known = knownTask(db, wanted);
  if (known) return known;
  if (existsSync(wanted) && statSync(wanted).isFile()) return keepTaskFile(db, readWithQuestions(wanted));
  throw noSuchTask(db, `"${wanted}" is neither a task nor a task file.`);
}

/** A task by its name alone: a name that came from a page or a task file is never read as a path. */
export function requireTask(db: Db, name: string): Task {
  const known = knownTask(db, name);
  if (!known) throw noSuchTask(db, `There is no task "${name}".`);
  return known;
}

export function taskNames(db: Db): string[] {
  return unique([...listTasks(db), ...builtInNames()]);
}

function noSuchTask(db: Db, problem: string): InputError {
  return new InputError({ problem, fix: `The tasks are ${listed(taskNames(db))}.` });
}

function keepTaskFile(db: Db, { task, written }: TaskFile): Task {
  if (written.length === 0) return keepTask(db, task);
  return write(db, () => {
    for (const question of written) keepTask(db, question);
    return keepTask(db, task);
  });
}

/** A further question is answered on the first one's screen, so its judges must read what that shows. */
export function onScreenOf({ showSystem }: Task, task: Task): Task {
  return Boolean(showSystem) === Boolean(task.showSystem)
    ? task
    : { ...task, showSystem: Boolean(showSystem) };
}

/** Keeps a copy of the task in the study, so that its labels keep their meaning when files change. */
export function keepTask(db: Db, given: Task): Task {
  const first = firstQuestion(db, given.name);
  const task = first === given.name ? given : onScreenOf(storedTask(db, first), given);
  if (isDeepStrictEqual(findTask(db, task.name), task)) return task;
  return write(db, () => {
    const stored = findTask(db, task.name);
    if (stored) checkChange(db, stored, task);
    saveTask(db, task);
    if (stored?.guidelines !== task.guidelines) adoptGuidelines(db, task, stored);
    return task;
  });
}

function checkChange(db: Db, stored: Task, changed: Task): void {
  const differs = (part: (task: Task) => unknown): boolean => !isDeepStrictEqual(part(stored), part(changed));
  const refuse = (what: string): never => {
    throw new InputError({
      problem: `The study is already using the task "${stored.name}", and this file changes its ${what}.`,
      fix: {
        text: 'Give the changed task another name.',
        terminal: `Or pass --task ${stored.name} to go on with the study's copy.`,
      },
    });
  };
  if (isAsked(db, stored.name) && differs((task) => [task.unit, labelNames(task), task.setApart])) {
    refuse('unit, labels or setApart');
  }
  if (isAsked(db, stored.name) && differs(({ scale, range }) => [scale, range])) refuse('scale or range');
  if (isAsked(db, stored.name) && differs(({ showSystem = false }) => showSystem))
    refuse('showSystem, and so the text that its labels are about');
  const calibrated = listAnnotators(db, stored.name).some(({ id }) => listAttempts(db, id).length > 0);
  if (
    calibrated &&
    differs(({ examples }) =>
      examples.slice(0, stored.examples.length).map(({ messages, replies }) => [messages, replies]),
    )
  ) {
    refuse('worked examples, which people have answered (new ones can go at the end)');
  }
}

/** The task's own spelling of a label, or an error that says what it takes. */
export function requireLabel(task: Task, typed: string): string {
  const label = answerRules(task).read(typed);
  if (label !== undefined) return label;
  throw new InputError({ problem: `${describeMisfit(task, typed)}.` });
}

/**
 * Adds a version. Earlier ones stay, since each label names the version that it was given under. `replaces` is
 * the version that the writer takes to be in use.
 */
export function reviseGuidelines(db: Db, task: Task, text: string, replaces?: number): void {
  write(db, () => {
    const current = guidelinesVersion(db, task.name);
    if (replaces !== undefined && replaces !== current)
      throw new ConflictError({
        problem: `Version ${current} of the guidelines is in use, not version ${replaces}.`,
      });
    addGuidelines(db, task.name, text);
  });
}
