import { readText } from '../core/text-file.js';
import { z } from 'zod';
import { manualPage } from '../core/package.js';
import { taskSchema, type Task } from '../core/task.js';
import { labelKey } from '../core/text.js';
import { parseYaml } from '../core/yaml.js';

export interface TaskFile {
  task: Task;
  /** The questions under `also` that the file writes out. The task lists them by name. */
  written: Task[];
}

const mapping = z.record(z.string(), z.unknown(), 'expected keys and values, such as `name: clarity`');
const alsoSchema = z.preprocess(
  (also) => [also ?? []].flat(),
  z.array(z.union([z.string(), mapping], "expected a task's name, or a task written out")),
);

const fileSchema = mapping.transform(({ also, ...keys }, context): TaskFile => {
  function check<Value>(schema: z.ZodType<Value>, value: unknown, at: PropertyKey[]): Value | undefined {
    const parsed = schema.safeParse(value);
    for (const issue of parsed.error?.issues ?? [])
      context.addIssue({ ...issue, path: [...at, ...issue.path] });
    return parsed.data;
  }
  const task = check(taskSchema, keys, []);
  const listed = check(alsoSchema, also, ['also']);
  if (!task || !listed) return z.NEVER;
  if (listed.length === 0) return { task, written: [] };

  const written: Task[] = [];
  const names = [task.name];
  for (const [index, entry] of listed.entries()) {
    const question =
      typeof entry === 'string' ? undefined : check(taskSchema, withDefaults(entry, task), ['also', index]);
    const name = typeof entry === 'string' ? entry.trim() : question?.name;
    if (name === undefined) continue;
    if (names.map(labelKey).includes(labelKey(name)))
      context.addIssue({ code: 'custom', path: ['also', index], message: `"${name}" is asked twice` });
    if (question) written.push(question);
    names.push(name);
  }
  return { task: { ...task, also: names.slice(1) }, written };
});

/** A question written out under `also` shares the first one's screen, and its wording serves as its default guidelines. */
function withDefaults(keys: Record<string, unknown>, first: Task): Record<string, unknown> {
  const { unit, showSystem, firstMessageOnly, harmfulCategories, passMark } = first;
  const guidelines = typeof keys.question === 'string' ? keys.question : undefined;
  return {
    unit,
    ...(showSystem && { showSystem }),
    firstMessageOnly,
    harmfulCategories,
    passMark,
    guidelines,
    ...keys,
  };
}

export function readTaskFile(path: string): Task {
  return readWithQuestions(path).task;
}

export function readWithQuestions(path: string): TaskFile {
  return parseYaml(readText(path), fileSchema, {
    path,
    fix: `${manualPage('questions')} describes every key of a task file.`,
  });
}
