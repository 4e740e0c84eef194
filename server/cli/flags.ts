import { InvalidArgumentError, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { DEFAULT_STUDY, DEMO_STUDY } from '../core/defaults.js';
import { InputError, inTerminal } from '../core/errors.js';
import type { Task } from '../core/task.js';
import { commaList, shellWord } from '../core/text.js';
import type { Db } from '../store/database.js';
import { warn } from './output.js';

export interface StudyFlags {
  study?: string;
  task?: string;
  json?: boolean;
}

export function command(program: Command, usage: string, description: string, example: string): Command {
  return program
    .command(usage)
    .description(description)
    .option('--json', 'print one JSON document')
    .addHelpText('after', `\nExample:\n  judgecheck ${example}`);
}

export function studyCommand(...declaration: Parameters<typeof command>): Command {
  return command(...declaration)
    .option('--study <file>', `the study (default: ${DEFAULT_STUDY})`)
    .option('--task <name|file>', 'the task (default: the one that has a sample, else attempt)');
}

/** Opens the study for some work, and closes it after, which leaves one file. */
export async function withStudy<Result>(
  flags: StudyFlags,
  work: (db: Db, task: Task) => Result | Promise<Result>,
  { create = false } = {},
): Promise<Result> {
  const [{ openStudy }, { networkWarning }, { chooseTask }] = await Promise.all([
    import('../store/open.js'),
    import('../store/study-file.js'),
    import('../study/tasks.js'),
  ]);
  if (!create && !flags.study && !existsSync(DEFAULT_STUDY) && existsSync(DEMO_STUDY))
    warn(`For the demo, add --study ${DEMO_STUDY}.`);
  const db = openStudy(flags.study ?? DEFAULT_STUDY, { create });
  try {
    const warning = networkWarning(db.name);
    if (warning) warn(warning);
    return await work(db, chooseTask(db, flags.task));
  } catch (error) {
    // An error is written without knowing the flags that its command must keep.
    const target = { study: flags.study, task: flags.task, isTaskTyped: true };
    if (error instanceof InputError) error.message = inTerminal(error.explanation, target);
    throw error;
  } finally {
    db.close();
  }
}

/** A command to suggest, for the same study and task. */
export function suggest({ study, task }: StudyFlags, words: string): string {
  return `\`judgecheck ${words}${study ? ` --study ${shellWord(study)}` : ''}${task ? ` --task ${shellWord(task)}` : ''}\``;
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number ${most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`}.`,
    );
  };
}

/** "a,b", added to what earlier uses of the flag gave. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...commaList(text)];
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function pairs(text: string, earlier: [string, string][] = []): [string, string][] {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return [...earlier, [text.slice(0, at).trim(), text.slice(at + 1).trim()]];
}

/** "field=a,b", added to what earlier uses of the flag gave. */
export function conditions(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [[field, values]] = pairs(text);
  return { ...earlier, [field]: list(values, Object.hasOwn(earlier, field) ? earlier[field] : []) };
}

export function pattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch {
    throw new InvalidArgumentError('It is not a regular expression.');
  }
}

export function httpUrl(text: string): string {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new InvalidArgumentError('Give an address that starts with http:// or https://.');
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/\/+$/, '');
}

export function decimalNumber(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    if (text.trim() !== '' && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a number ${most === Infinity ? `of ${least} or more` : `from ${least} to ${most}`}.`,
    );
  };
}

export function name(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError("It can't be empty.");
  return text.trim();
}

/** `a=1,b=2`, which can be repeated. */
export function pairList(text: string, earlier: [string, string][] = []): [string, string][] {
  return list(text).reduce((all, entry) => pairs(entry, all), earlier);
}
