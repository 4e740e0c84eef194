import { InvalidArgumentError, Option, type Command } from 'commander';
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
  run?: string;
  json?: boolean;
}

export function command(program: Command, usage: string, description: string, example: string): Command {
  return program
    .command(usage)
    .description(description)
    .option('--json', 'print one JSON document')
    .option('--encoding <name>', 'the encoding of the files that are not UTF-8, such as windows-1252')
    .hook('preAction', async (own) => {
      const flags = own.opts<{ encoding?: string }>();
      const { encoding } = flags;
      // The encoding is set here for the whole process, so it is removed from the flags that the command sees.
      delete flags.encoding;
      if (encoding !== undefined) (await import('../core/text-file.js')).useEncoding(encoding);
    })
    .addHelpText('after', `\nExample:\n  judgecheck ${example}`);
}

export function studyCommand(...declaration: Parameters<typeof command>): Command {
  return command(...declaration)
    .option('--study <file>', `the study (default: ${DEFAULT_STUDY})`)
    .option('--task <name|file>', 'the task (default: the one that the study is about)')
    .option('--run <name>', 'the run (default: the latest)', name);
}

interface Opening {
  /** The command adds conversations, so it may start a study or a run. */
  adds?: boolean;
  create?: boolean;
  /** It works whichever task the study is about. */
  anyTask?: boolean;
}

/** Opens the study for some work. Closing it afterwards folds SQLite's write-ahead log back into the one file. */
export async function withStudy<Result>(
  flags: StudyFlags,
  work: (db: Db, task: Task) => Result | Promise<Result>,
  { adds = false, create = adds, anyTask = adds }: Opening = {},
): Promise<Result> {
  const [{ openStudy }, { networkWarning }, { useRun }, { chooseRun }, { chooseTask }] = await Promise.all([
    import('../store/open.js'),
    import('../store/study-file.js'),
    import('../store/runs.js'),
    import('../study/run-choice.js'),
    import('../study/tasks.js'),
  ]);
  if (!create && !flags.study && !existsSync(DEFAULT_STUDY) && existsSync(DEMO_STUDY))
    warn(`For the demo, add --study ${DEMO_STUDY}.`);
  const db = openStudy(flags.study ?? DEFAULT_STUDY, { create });
  try {
    const warning = networkWarning(db.name);
    if (warning) warn(warning);
    useRun(db, chooseRun(db, flags.run, { mayStart: adds }));
    return await work(db, chooseTask(db, flags.task, { anyTask }));
  } catch (error) {
    // The code that threw didn't know --study, --task and --run, so they are added to its suggested command here.
    const target = { study: flags.study, task: flags.task, run: flags.run, isTaskTyped: true };
    if (error instanceof InputError) error.message = inTerminal(error.explanation, target);
    throw error;
  } finally {
    db.close();
  }
}

/** A command to suggest, for the same study, task and run. */
export function suggest({ study, task, run }: StudyFlags, words: string): string {
  return `\`judgecheck ${words}${study ? ` --study ${shellWord(study)}` : ''}${task ? ` --task ${shellWord(task)}` : ''}${run ? ` --run ${shellWord(run)}` : ''}\``;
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
  // A column's own name may hold a comma.
  const entries = text.replace(/,\s*$/, '').split(/,(?=\s*\w+\s*=)/);
  return entries.reduce((all, entry) => pairs(entry, all), earlier);
}

export function untunedOption(): Option {
  return new Option('--untuned', "state that reading a judge's errors played no part in making this one");
}

/** What to do with a judge that has just got verdicts. A tuned one's score on unseen items waits until it is final. */
export function afterJudging(flags: StudyFlags & { name: string }, isTuned: boolean): string {
  if (!isTuned) return `see it beside the others with ${suggest(flags, 'compare')}.`;
  const onTuning = suggest(flags, `report --judge ${shellWord(flags.name)} --tuning`);
  return `this judge came after you could read the errors, so try it on those items with ${onTuning}. Leave out --tuning only once it is final. If they played no part in it, repeat this command with --untuned.`;
}
