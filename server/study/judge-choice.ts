import { InputError } from '../core/errors.js';
import { type Recipe, recipeChanges } from '../core/recipe.js';
import type { Task } from '../core/task.js';
import { findName, listed } from '../core/text.js';
import type { Db } from '../store/database.js';
import {
  allJudges,
  findRecipe,
  hasVerdicts,
  listJudges,
  nameJudge,
  type Judge,
  saveRecipe,
  namedJudges,
} from '../store/judges.js';
import { getRun } from '../store/runs.js';
import { dropAllParts } from '../store/verdicts.js';

export function requireJudge(db: Db, task: Task, typed: string): Judge {
  const judges = listJudges(db, task.name);
  const names = judges.map(({ name }) => name);
  const judge = judges[names.indexOf(findName(names, typed) ?? typed)];
  if (judge) return judge;
  // A scorer's judges are named "scorer:model", and where it has only one, its own name will do.
  const ofScorer = judges.filter(({ name }) => findName([name.split(':')[0]], typed));
  if (ofScorer.length === 1) return ofScorer[0];
  const isInAnotherRun = findJudge(db, task, typed) !== undefined;
  throw new InputError({
    problem: isInAnotherRun
      ? `The judge "${typed}" has no verdict in the run "${getRun(db).name}".`
      : `The task "${task.name}" has no judge named "${typed}".`,
    fix: names.length > 0 ? `Its judges are ${listed(names)}.` : 'It has no verdicts yet.',
  });
}

/** In any run. */
export function findJudge(db: Db, task: Task, typed: string): Judge | undefined {
  const judges = allJudges(db, task.name);
  const name = findName(
    judges.map((judge) => judge.name),
    typed,
  );
  return judges.find((judge) => judge.name === name);
}

/** The judge that `--judge` names, or the task's only one; undefined if it has none. */
export function chooseJudge(db: Db, task: Task, typed?: string): Judge | undefined {
  if (typed !== undefined) return requireJudge(db, task, typed);
  const judges = listJudges(db, task.name);
  if (judges.length <= 1) return judges.at(0);
  throw new InputError({
    problem: `The task "${task.name}" has several judges: ${listed(judges.map(({ name }) => name))}.`,
    fix: { terminal: 'Name one with --judge.', page: 'Choose one of them.' },
  });
}

/** The id of a judge that is about to be run. A name that has verdicts is refused for any other recipe. */
export function defineJudge(
  db: Db,
  task: Task,
  typed: string,
  recipe: Recipe,
  { repeat = 1, parent = null as number | null } = {},
): number {
  const name = findJudge(db, task, typed)?.name ?? typed;
  const judge = nameJudge(db, task.name, repeat === 1 ? name : `${name} (run ${repeat})`);
  const stored = findRecipe(db, judge);
  const changed = recipeChanges(stored, recipe);
  if (changed.length > 0 && hasVerdicts(db, judge)) {
    throw new InputError({
      problem: stored
        ? `The judge "${name}" was run with another ${listed(changed)}.`
        : `"${name}" is the name of a judge whose verdicts were imported.`,
      fix: {
        terminal: 'Give this one a name of its own with --name, or for `run` with --judge-name.',
        page: 'Give this one a name of its own.',
      },
    });
  }
  if (changed.length > 0) dropAllParts(db, judge);
  saveRecipe(db, judge, recipe, {
    repeatOf: repeat === 1 ? null : nameJudge(db, task.name, name),
    parent: parent === judge ? null : parent,
  });
  return judge;
}

/** "main-v2" after "main", and "main-v3" after either. */
export function nextVersionName(db: Db, task: Task, parent: string): string {
  const stem = parent.replace(/-v\d+$/, '');
  const taken = namedJudges(db, task.name);
  let number = 2;
  while (findName(taken, `${stem}-v${number}`)) number++;
  return `${stem}-v${number}`;
}
