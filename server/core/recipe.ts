// A recipe holds all that defines a judge that judgecheck runs itself. With another recipe it is another judge.
import { z } from 'zod';
import { unique } from './collections.js';

const modelKeys = {
  model: z.string(),
  temperature: z.number().nullable(),
  reasoningEffort: z.string().optional(),
};

export const recipeSchema = z.union([
  // Our messages and answer format, around the user's system prompt.
  z.object({ ...modelKeys, prompt: z.string() }),
  // The user's own message, and the pattern that finds the answer in a reply.
  z.object({
    ...modelKeys,
    template: z.string(),
    answer: z.string().optional(),
    map: z.array(z.tuple([z.string(), z.string()])).optional(),
  }),
  z.object({ command: z.string() }),
  z.object({ panel: z.array(z.string()) }),
]);

export type Recipe = z.output<typeof recipeSchema>;
export type ModelRecipe = Extract<Recipe, { model: string }>;
export type TemplateRecipe = Extract<Recipe, { template: string }>;
export type RecipeKind = 'prompt' | 'template' | 'command' | 'panel';

export function recipeKind(recipe: Recipe): RecipeKind {
  if ('prompt' in recipe) return 'prompt';
  if ('template' in recipe) return 'template';
  return 'command' in recipe ? 'command' : 'panel';
}

export const callsModel = (recipe: Recipe | undefined): recipe is ModelRecipe =>
  recipe !== undefined && 'model' in recipe;

/** The text that can be reworded. */
export const wordingOf = (recipe: ModelRecipe): string =>
  'prompt' in recipe ? recipe.prompt : recipe.template;

export function reworded(recipe: ModelRecipe, wording: string): ModelRecipe {
  return 'prompt' in recipe ? { ...recipe, prompt: wording } : { ...recipe, template: wording };
}

/** The parts in which two recipes differ, in words. */
export function recipeChanges(before: Recipe | undefined, after: Recipe): string[] {
  const [old, fresh]: Record<string, unknown>[] = [before ?? {}, after];
  const changed = unique([...Object.keys(old), ...Object.keys(fresh)]).filter(
    (key) => JSON.stringify(old[key]) !== JSON.stringify(fresh[key]),
  );
  return changed.map(
    (key) => ({ reasoningEffort: 'reasoning effort', answer: 'answer pattern' })[key] ?? key,
  );
}

/** Where an exported judge can run. */
export const HARNESSES = ['inspect', 'promptfoo', 'json'] as const;
export type Harness = (typeof HARNESSES)[number];
