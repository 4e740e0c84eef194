// What `import` and `serve` share.
import type { Command } from 'commander';
import type { ImportResult } from '../actions/import-logs.js';
import { groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import { count, listed } from '../core/text.js';
import type { Skipped } from '../formats/json.js';
import type { Db } from '../store/database.js';
import { pairList, pairs, type StudyFlags } from './study-flags.js';
import { withLocationFlags } from './label-flags.js';
import { status, warn, describeCounts } from './output.js';

const MOST_SKIPPED_SHOWN = 20;
const MOST_ALIKE_SHOWN = 3;

export interface ImportFlags {
  sheet?: string;
  rows?: string;
  field?: string;
  format?: string;
  topics?: string;
  model?: string;
  scorer?: string;
  map?: [string, string][];
  columns?: [string, string][];
}

export function withImportFlags(command: Command): Command {
  return withLocationFlags(command)
    .option('--field <question>', 'the question, in a table whose records hold labels for several')
    .option(
      '--format <name>',
      'read the files as this format, whatever they look like: inspect, sharegpt, table, …',
    )
    .option('--topics <file>', "a topics file that gives each topic's category")
    .option(
      '--scorer <name>',
      "the log's scorer, assertion or metric to take as the judge; NAME.KEY for one value of an Inspect scorer",
    )
    .option(
      '--columns <role=column,...>',
      "what a table's columns hold: prompt, response (or a and b), messages, judge, human, rater, label, id, model, … … …",
      pairList,
    )
    .option(
      '--map <from=to>',
      "read a judge's or person's answer as a label, or a speaker as a role; can be repeated",
      pairs,
    )
    .option('--model <name>', 'the name of the model under test, in place of the one in the logs');
}

/**
 * Finds the logs first, so that a wrong path leaves no empty study behind, and returns the import itself.
 * `judge` is a separate parameter, as `serve --judge` chooses a judge and must not rename the one in the logs.
 */
export async function prepareImport(
  paths: string[],
  flags: StudyFlags & ImportFlags,
  judge?: string,
): Promise<(db: Db, task: Task) => Promise<ImportResult<string>>> {
  const [{ findLogs }, { readTopics }, { importLogs, wordImport }, { keepTask }] = await Promise.all([
    import('../formats/logs.js'),
    import('../formats/topics.js'),
    import('../actions/import-logs.js'),
    import('../study/tasks.js'),
  ]);

  const found = await findLogs(paths, flags);
  const topics = flags.topics ? await readTopics(flags.topics) : [];
  return async (db, task) => {
    const onProgress = (read: number): void => status(`Importing: ${count(read, 'conversation')}`);
    const imported = await importLogs(db, found, { ...flags, judge, task, topics, onProgress });
    status('');
    // So that the next command knows the task without being told.
    if (flags.task !== undefined && imported.conversations > 0) keepTask(db, task);
    const result = wordImport(imported, 'terminal');
    const problems = describeSkipped(result.skipped);
    if (result.conversations > 0) problems.forEach(warn);
    result.notices.forEach(warn);
    // The causes come last, as they end in what to type next.
    if (result.conversations === 0)
      throw new InputError({ problem: 'No conversation could be read.', fix: problems.join('\n') });
    return result;
  };
}

/** A cause that many records share is said once. */
function describeSkipped(skipped: Skipped[]): string[] {
  const byReason = [...groupBy(skipped, ({ reason }) => reason)];
  const lines = byReason.flatMap(([reason, alike]) =>
    alike.length > MOST_ALIKE_SHOWN
      ? `${alike[0].where}, and ${alike.length - 1} more: ${reason}`
      : alike.map(({ where }) => `${where}: ${reason}`),
  );
  if (lines.length <= MOST_SKIPPED_SHOWN) return lines;
  return [...lines.slice(0, MOST_SKIPPED_SHOWN), `…and more. --json lists all ${skipped.length}.`];
}

export function importText({
  conversations,
  turns,
  pairs: pairCount,
  added,
  addedTurns,
  addedVerdicts,
  addedCategories,
  verdicts,
  judges,
}: ImportResult<string>): string {
  const tallies = Object.entries(verdicts).map(
    ([task, counts]) => `  ${task} verdicts by ${listed(judges[task])}: ${describeCounts(counts)}`,
  );
  const [read, fresh] =
    pairCount > 0 && pairCount === conversations
      ? [count(pairCount, 'pair'), count(added, 'pair')]
      : [
          `${count(conversations, 'conversation')} with ${count(turns, 'turn')}${pairCount > 0 ? ` and ${count(pairCount, 'pair')}` : ''}`,
          `${count(added, 'conversation')}, ${count(addedTurns, 'turn')}`,
        ];
  const categories =
    addedCategories > 0 ? ` Added a category to ${count(addedCategories, 'earlier conversation')}.` : '';
  return [
    `Read ${read}. New to the study: ${fresh}, ${count(addedVerdicts, 'verdict')}.${categories}`,
    ...tallies,
  ].join('\n');
}
