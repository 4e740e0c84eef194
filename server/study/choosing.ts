// Choosing or writing the study's question on the page.
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import type { z } from 'zod';
import { DEFAULT_TASK } from '../core/defaults.js';
import { InputError } from '../core/errors.js';
import { type Task, taskSchema, labelNames } from '../core/task.js';
import { slug, findName } from '../core/text.js';
import { type Annotator, listAnnotators, moveTeam, moveTokens } from '../store/annotators.js';
import { countConversations } from '../store/conversations.js';
import type { Db } from '../store/database.js';
import { allJudges } from '../store/judges.js';
import { firstQuestion, furtherQuestions, isAsked } from '../store/questions.js';
import { getSetting, setSetting } from '../store/settings.js';
import { listGuidelines, findTask } from '../store/stored-tasks.js';
import { firstTask } from './questions/asked.js';
import { builtInNames, taskNames, requireTask, keepTask } from './tasks.js';
import { ensureOwner, issueToken } from './team.js';

export interface QuestionOffer {
  /** The study's own first. */
  tasks: (Task & { isBuiltIn: boolean })[];
  /** Whether the owner's task was chosen, and isn't only the default of an empty study. */
  isChosen: boolean;
}

export function offerQuestions(db: Db, current: Task): QuestionOffer {
  const builtIn = builtInNames();
  const tasks = taskNames(db)
    .filter((name) => firstQuestion(db, name) === name)
    .map((name) => ({ ...asInUse(db, requireTask(db, name)), isBuiltIn: builtIn.includes(name) }));
  const isChosen =
    current.name !== DEFAULT_TASK || getSetting(db, 'task') !== undefined || countConversations(db) > 0;
  return { tasks: tasks.sort((a, b) => Number(a.isBuiltIn) - Number(b.isBuiltIn)), isChosen };
}

/**
 * The task with its latest edited guidelines. A screen with several questions shares one text, so there the task
 * keeps its own.
 */
function asInUse(db: Db, task: Task): Task {
  const edited =
    furtherQuestions(db, task.name).length === 0 ? listGuidelines(db, task.name).at(-1) : undefined;
  return { ...task, guidelines: edited?.text ?? task.guidelines };
}

export function taskAsFile(db: Db, task: Task): string {
  return stringify(asInUse(db, task), { lineWidth: 110 });
}

/** Stores a question as a task. One that has no `name` is new, and is named after its title. */
export function writeQuestion(db: Db, keys: Record<string, unknown>): Task {
  const parsed = taskSchema.safeParse({ ...keys, name: keys.name ?? freeName(db, String(keys.title)) });
  if (!parsed.success) throw new InputError({ problem: describeFault(parsed.error.issues[0]) });
  const task = parsed.data;
  const stored = findTask(db, task.name);
  const answersTo = (one: Task): unknown => [one.unit, one.scale, one.range, labelNames(one).toSorted()];
  if (stored && allJudges(db, task.name).length > 0 && !isDeepStrictEqual(answersTo(stored), answersTo(task)))
    throw new InputError({
      problem: 'The study has verdicts on this question, so its answers and what it is about must stay.',
      fix: 'Write a new question instead.',
    });
  return keepTask(db, task);
}

function freeName(db: Db, title: string): string {
  const stem = slug(title) || 'question';
  let name = stem;
  for (let number = 2; findName(taskNames(db), name); number++) name = `${stem}-${number}`;
  return name;
}

function describeFault({ path: [key, index], message }: z.core.$ZodIssue): string {
  const number = typeof index === 'number' ? ` ${index + 1}` : '';
  const part =
    { labels: number ? 'Answer' : 'The answers', examples: 'Example' }[String(key)] ?? `The ${String(key)}`;
  return `${part}${number}: ${message.startsWith('Too small') ? 'a part of it is empty' : message}.`;
}

/** Turns the study to a task. Returns the token that the owner goes on with, if theirs has to stay with the old one. */
export function turnToTask(db: Db, owner: Annotator, task: Task): { token?: string } {
  keepTask(db, task);
  const first = firstTask(db, task);
  // From now on, commands that name no task mean this one.
  setSetting(db, 'task', first.name);
  if (first.name === owner.task) return {};
  if (!isAsked(db, owner.task) && listAnnotators(db, first.name).length === 0) {
    moveTeam(db, owner.task, first.name);
    return {};
  }
  const successor = ensureOwner(db, first);
  // Another tab may hold labels that it has yet to send.
  if (owner.guidelinesRead > 0) return { token: issueToken(db, successor) };
  moveTokens(db, owner.id, successor.id);
  return {};
}
