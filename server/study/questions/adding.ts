// Adding questions to a sample.
import { InputError, type Explanation } from '../../core/errors.js';
import { isHarmful, type Task } from '../../core/task.js';
import { count, listed } from '../../core/text.js';
import { deleteTokens, listAnnotators } from '../../store/annotators.js';
import type { Db } from '../../store/database.js';
import { listItems } from '../../store/items.js';
import { findOpenLink } from '../../store/open-links.js';
import { firstQuestion, furtherQuestions, insertQuestion, isAsked, sampleId } from '../../store/questions.js';
import { guidelinesVersion } from '../../store/stored-tasks.js';
import { keepTask, onScreenOf, requireTask, taskNames } from '../tasks.js';
import { addSection } from './guidelines.js';

export interface NewQuestions {
  tasks: Task[];
  notes: string[];
}

/** Those of the task's own further questions, and of the named ones, that aren't asked yet. */
export function planQuestions(db: Db, first: Task, names: readonly string[] = []): NewQuestions {
  const asked = furtherQuestions(db, first.name).map(({ task }) => task.name);
  const named = [...(first.also ?? []), ...names].map((name) => requireTask(db, name));
  const tasks = [...new Map(named.map((task) => [task.name, task])).values()].filter(
    ({ name }) => !asked.includes(name),
  );
  for (const task of tasks) checkCanAsk(db, first, task);
  const differing = tasks.filter((task) => onScreenOf(first, task) !== task);
  const notes = differing.map(
    ({ name }) =>
      `"${name}" is asked ${first.showSystem ? 'with' : 'without'} the system prompt, as "${first.name}" is.`,
  );
  return { tasks, notes: tasks.length > 0 ? [...notesOnQuestions(db, first, tasks), ...notes] : [] };
}

/** Call it once the sample is stored. `isLate` says that people may have the page open without these questions. */
export function storeQuestions(db: Db, first: Task, tasks: Task[], isLate: boolean): void {
  for (const task of tasks) {
    // It may have got a sample of its own since the plan was made.
    checkCanAsk(db, first, task);
    keepTask(db, onScreenOf(first, task));
    // Another run's sample may ask it already.
    if (!isAsked(db, task.name)) {
      // An owner's link to the task alone would lead to no items.
      for (const { id } of listAnnotators(db, task.name)) deleteTokens(db, id);
      addSection(db, first.name, task);
    }
    insertQuestion(db, sampleId(db, first.name), task.name, isLate ? guidelinesVersion(db, first.name) : 0);
  }
}

/** The study's tasks and the built-in ones that could be added to this task's screen. */
export function askableTasks(db: Db, first: Task): Task[] {
  const asked = furtherQuestions(db, first.name).map(({ task }) => task.name);
  return taskNames(db)
    .filter((name) => !asked.includes(name))
    .map((name) => requireTask(db, name))
    .filter((task) => findObstacle(db, first, task) === undefined);
}

function checkCanAsk(db: Db, first: Task, task: Task): void {
  const obstacle = findObstacle(db, first, task);
  if (!obstacle) return;
  const [why, wayOn] = obstacle;
  throw new InputError({
    problem: `"${task.name}" can't be asked on the sample of "${first.name}": ${why}.`,
    ...wayOn,
  });
}

type WayOn = Pick<Explanation, 'fix' | 'step'>;

function findObstacle(db: Db, first: Task, task: Task): [why: string, wayOn: WayOn] | undefined {
  const underAnotherName = { fix: 'To ask it here too, copy its task file under another name.' };
  const onItsOwn: WayOn = {
    fix: { page: 'It needs a sample of its own.' },
    step: {
      text: 'Give it a sample of its own',
      action: { kind: 'run', words: ['sample', '--task', task.name] },
    },
  };
  const askedBeside = firstQuestion(db, task.name);
  if (task.name === first.name) return ['it is the first question already', { fix: 'Name only the others.' }];
  if (askedBeside === first.name) return undefined;
  if (askedBeside !== task.name) return [`it is asked on that of "${askedBeside}"`, underAnotherName];
  if (isAsked(db, task.name)) return ['it has a sample of its own', underAnotherName];
  if (findOpenLink(db, task.name) || listAnnotators(db, task.name).some(({ role }) => role !== 'owner'))
    return ['people have been invited to it', underAnotherName];
  if (task.unit !== first.unit) return [`it is about a ${task.unit}, not a ${first.unit}`, onItsOwn];
  if (task.firstMessageOnly !== first.firstMessageOnly)
    return ['only one of the two has `firstMessageOnly`, so they show different text', onItsOwn];

  if (task.marks)
    return [
      'only the first question can have `marks`',
      { fix: { terminal: 'Make it the first, with --task.' } },
    ];
  if (task.also?.length)
    return [
      'it has further questions of its own',
      {
        fix: {
          terminal: 'Make it the first with --task, or name each of them.',
          page: 'Choose each of them instead.',
        },
      },
    ];
  return undefined;
}

function notesOnQuestions(db: Db, first: Task, tasks: Task[]): string[] {
  const notes: string[] = [];
  const names = listed(tasks.map(({ name }) => `"${name}"`));
  const labelled = listItems(db, first.name).filter(
    ({ kind, answers }) => kind !== 'calibration' && answers > 0,
  );
  if (labelled.length > 0) {
    notes.push(
      `${count(labelled.length, 'item has', 'items have')} labels that don't answer ${names}. ` +
        'Whoever gave one gets the item again, if they have a private link. To have others answer, raise the number of labels for each item.',
    );
  }
  const uncovered = tasks.flatMap((task) => task.harmfulCategories).filter((name) => !isHarmful(first, name));
  if (uncovered.length > 0) {
    notes.push(
      `The page hides only the harmful categories of "${first.name}", so it shows ${listed([...new Set(uncovered)])}. Add them to its task file to hide them.`,
    );
  }
  return notes;
}
