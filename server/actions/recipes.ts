// From what the user gives to a judge's whole recipe.
import { UsageError } from '../core/errors.js';
import { type Recipe, callsModel, type ModelRecipe, wordingOf } from '../core/recipe.js';
import { type Task, meantLabel, describeMisfit, taskPrompt } from '../core/task.js';
import { byName, shellWord } from '../core/text.js';
import { checkTemplate, refusePlaceholders } from '../models/template.js';
import { metadataKeys } from '../store/conversations.js';
import type { Db } from '../store/database.js';
import { findRecipe } from '../store/judges.js';
import { findJudge, requireJudge } from '../study/judge-choice.js';
import { requireMembers } from '../study/panels.js';

export interface TypedRecipe {
  name: string;
  /** The judge whose recipe fills in what isn't given. */
  from?: string;
  model?: string;
  temperature?: number;
  reasoningEffort?: string;
  prompt?: string;
  template?: string;
  answer?: string;
  map?: [string, string][];
  command?: string;
  panel?: string[];
}

export interface DefinedJudge {
  name: string;
  recipe: Recipe;
  /** The id of the judge that this one is a version of. */
  parent?: number;
}

/** With no model and no `from`, the stored recipe of the judge with this name is reused, as on a new run. */
export function resolveJudge(db: Db, task: Task, typed: TypedRecipe): DefinedJudge {
  const { name, from, command, panel } = typed;
  const isWhole = (typed.model ?? command ?? panel) !== undefined;
  const itself = isWhole ? undefined : findJudge(db, task, name);
  const parent = from === undefined ? itself : (findJudge(db, task, from) ?? requireJudge(db, task, from));
  const defined = (recipe: Recipe): DefinedJudge => ({ name, recipe, parent: parent?.id });
  if (command !== undefined) return defined({ command });
  const inherited = parent && findRecipe(db, parent.id);
  const members = panel ?? (inherited && 'panel' in inherited && !isWhole ? inherited.panel : undefined);
  if (members)
    return defined({
      panel: requireMembers(db, task, members, name)
        .map((member) => member.name)
        .sort(byName),
    });
  // A study may come from anyone, so the command that it names is only ever shown.
  if (inherited && 'command' in inherited && !isWhole)
    throw new UsageError({
      problem: `"${parent.name}" is a command, which runs only when it is given again on the command line.`,
      fix: { terminal: `If you trust it, add --command ${shellWord(inherited.command)}` },
    });
  return defined(modelRecipe(db, task, typed, callsModel(inherited) ? inherited : undefined));
}

function modelRecipe(
  db: Db,
  task: Task,
  typed: TypedRecipe,
  inherited: ModelRecipe | undefined,
): ModelRecipe {
  const model = typed.model ?? inherited?.model;
  if (model === undefined)
    throw new UsageError({
      problem:
        typed.from === undefined
          ? 'A new judge needs a model.'
          : `The verdicts of "${typed.from}" were imported, so the study doesn't know its model.`,
      fix: { terminal: 'Name one with --model.' },
    });
  const settings = {
    model,
    temperature: typed.temperature ?? inherited?.temperature ?? null,
    reasoningEffort: typed.reasoningEffort ?? inherited?.reasoningEffort,
  };
  const earlier = inherited && 'template' in inherited && typed.prompt === undefined ? inherited : undefined;
  const template = typed.template ?? earlier?.template;
  if (template !== undefined) {
    const recipe = {
      ...settings,
      template,
      answer: typed.answer ?? earlier?.answer,
      map: typed.map ?? earlier?.map,
    };
    checkTemplate(task, recipe, metadataKeys(db));
    const stray = recipe.map?.find(([, to]) => to !== '' && meantLabel(task, to) === undefined);
    if (stray) throw new UsageError({ problem: `--map: ${describeMisfit(task, stray[1])}.` });
    return recipe;
  }
  if (typed.answer ?? typed.map)
    throw new UsageError({ problem: '--answer and --map read the replies to a --template.' });
  if (typed.prompt !== undefined) refusePlaceholders(typed.prompt);
  return { ...settings, prompt: typed.prompt ?? (inherited ? wordingOf(inherited) : taskPrompt(task)) };
}
