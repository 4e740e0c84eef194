import { type Command, Option } from 'commander';
import type { JudgeResult, JudgeOptions } from '../../actions/judge.js';
import type { TypedRecipe } from '../../actions/recipes.js';
import type { Task } from '../../core/task.js';
import { count } from '../../core/text.js';
import { money } from '../../core/usage.js';
import type { Db } from '../../store/database.js';
import {
  afterJudging,
  name,
  studyCommand,
  untunedOption,
  wholeNumber,
  withStudy,
  type StudyFlags,
  pairs,
  list,
} from '../study-flags.js';
import {
  estimateText,
  modelSettings,
  nothingWorked,
  showOutcome,
  tallyText,
  underControl,
  withModelFlags,
  type ModelFlags,
} from '../model-run.js';
import { show, hasOnlyFailures } from '../output.js';

interface Flags
  extends StudyFlags, ModelFlags, TypedRecipe, Pick<JudgeOptions, 'all' | 'tuning' | 'repeats' | 'untuned'> {}

const OF_A_MODEL = ['model', 'prompt', 'template', 'answer', 'map', 'temperature', 'reasoningEffort'];

export function judge(program: Command): void {
  const declared = studyCommand(
    program,
    'judge',
    'run a judge on the sample: a model, your own program, or a panel',
    'judge --name mini --model MODEL --dry-run',
  )
    .requiredOption('--name <name>', 'what to call this judge', name)
    .option(
      '--model <model>',
      "the model's name on the server; a judge that has been run keeps its own",
      name,
    )
    .option('--from <judge>', "make a version: take this judge's settings, except those given", name)
    .addOption(untunedOption())
    .option('--prompt <file>', "a system prompt in place of the task's")
    .addOption(
      new Option(
        '--template <file>',
        'your own prompt, sent as it is, with placeholders such as {{response}}',
      ).conflicts('prompt'),
    )
    .option(
      '--answer <regex>',
      'finds the answer in a reply to a template: the first group of its last match',
    )
    .option('--map <from=to>', "read a template's answer as a label; can be repeated", pairs)
    .option('--reasoning-effort <level>', 'for a reasoning model, such as none, low or high', name)
    .addOption(
      new Option(
        '--command <command>',
        'your own program, which reads an item as JSON and prints {"label": …}',
      )
        .argParser(name)
        .conflicts(OF_A_MODEL),
    )
    .addOption(
      new Option('--panel <judges>', 'store the vote of these judges')
        .argParser(list)
        .conflicts([...OF_A_MODEL, 'command', 'repeats']),
    )
    .addOption(
      new Option('--tuning', 'judge only the tuning items, while you improve a prompt').conflicts('all'),
    )
    .option('--all', 'judge every item, not only the sample')
    .option(
      '--repeats <n>',
      'judge each item this often, to see how well it agrees with itself',
      wholeNumber(1, 20),
    );
  withModelFlags(declared).action(async (flags: Flags) => {
    const [{ runJudge }, { resolveJudge }, { readPrompt }, { readText }] = await Promise.all([
      import('../../actions/judge.js'),
      import('../../actions/recipes.js'),
      import('../../formats/files.js'),
      import('../../core/text-file.js'),
    ]);
    const typed = {
      ...flags,
      ...modelSettings(flags),
      prompt: flags.prompt === undefined ? undefined : readPrompt(flags.prompt),
      template: flags.template === undefined ? undefined : readText(flags.template),
    };
    const options = (db: Db, task: Task): JudgeOptions => ({ ...typed, ...resolveJudge(db, task, typed) });
    if (flags.dryRun) {
      const { estimateJudge } = await import('../../actions/judge-cost.js');
      const { result } = await withStudy(flags, (db, task) =>
        underControl(flags, (control) => estimateJudge(db, task, options(db, task), control)),
      );
      return show(flags, result, () => estimateText(result), 'run it again without --dry-run.');
    }
    const { result, stop } = await withStudy(flags, (db, task) =>
      underControl(flags, (control, onProgress) =>
        runJudge(db, task, options(db, task), control, onProgress),
      ),
    );
    const retry = result.failures.length > 0 ? 'try the failures again with --retry-failed, or ' : '';
    showOutcome(flags, {
      result,
      error: result.remaining > 0 ? stop : totalFailure(result, flags),
      text: resultText(result),
      next: retry + afterJudging(flags, result.tuned),
    });
  });
}

/** Known failures that fail again, beside items that have labels, are no failure of the command. */
function totalFailure(result: JudgeResult, { retryFailed }: Flags): Error | undefined {
  const allNewFailed = result.judged > 0 && result.newFailures === result.judged && !retryFailed;
  return allNewFailed || hasOnlyFailures(result.verdicts) ? nothingWorked('Every item failed.') : undefined;
}

function resultText({
  name,
  judged,
  remaining,
  inputTokens,
  outputTokens,
  cost,
  ...tally
}: JudgeResult): string {
  return [
    `Judged ${count(judged, 'item')}${remaining > 0 ? `, with ${remaining} to go` : ''}: ${count(inputTokens, 'input token')}, ${count(outputTokens, 'output token')}, cost ${money(cost)}.`,
    tallyText(name, tally),
  ].join('\n');
}
