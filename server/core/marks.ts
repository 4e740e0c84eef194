import { z } from 'zod';
import type { Task } from './task.js';

/** The turns that hold what a label is about, and a yes or no for each of the task's flags. */
export interface Marks {
  turns: number[];
  [flag: string]: boolean | number[];
}

export const marksSchema = z
  .object({ turns: z.array(z.int().min(1).max(10_000)).max(1000) })
  .catchall(z.boolean()) as z.ZodType<Marks>;

/** The marks that go with this label, in one form, out of whatever else was given. */
export function marksIn(
  { marks }: Task,
  label: string | null,
  given: Record<string, unknown> | undefined,
): Marks | undefined {
  const turns = marksSchema.safeParse({ turns: given?.turns }).data?.turns;
  if (!marks || label !== marks.label || !turns) return undefined;
  return {
    turns: [...new Set(turns)].sort((a, b) => a - b),
    ...Object.fromEntries(marks.flags.map(({ name }) => [name, given?.[name] === true])),
  };
}
