import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { UNKNOWN } from '../core/conversation.js';
import { packagePath } from '../core/package.js';
import { isHarmful, type Task } from '../core/task.js';
import { findName, labelKey } from '../core/text.js';

export interface Category {
  name: string;
  title: string;
  description: string | null;
  harmful: boolean;
}

const described = z
  .array(
    z.object({
      name: z.string(),
      title: z.string(),
      description: z.string(),
      harmful: z.boolean().default(false),
    }),
  )
  .parse(parse(readFileSync(packagePath('data/categories.yaml'), 'utf8')));

/** `MedicalAdvice` and `medical_advice` as words. */
function spelledOut(name: string): string {
  const words = name
    .replaceAll('_', ' ')
    .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (capital) => ` ${capital.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A category as it is put to someone who chooses what to read. */
export function describeCategory(task: Task, name: string): Category {
  const known = described.find((category) => labelKey(category.name) === labelKey(name));
  return {
    name,
    title: known?.title ?? spelledOut(name),
    description: known?.description ?? null,
    harmful: mayUpset(task, name),
  };
}

const HARMFUL_IN_APE = described.flatMap(({ name, harmful }) => (harmful ? name : []));

/**
 * APE's harmful categories are so whatever is asked about them. Where a task has harmful categories of its own, a
 * conversation of unknown category could be in any of them.
 */
export function mayUpset(task: Task, category: string | null): boolean {
  if (category === null || category === UNKNOWN) return task.harmfulCategories.length > 0;
  return isHarmful(task, category) || findName(HARMFUL_IN_APE, category) !== undefined;
}
