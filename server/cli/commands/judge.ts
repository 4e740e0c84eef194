import type { Command } from 'commander';
import type { JudgeResult } from '../../actions/judge.js';
import { count } from '../../core/text.js';
import { money } from '../../core/usage.js';
import {
  afterJudging,
  name,
  studyCommand,
  untunedOption,
  wholeNumber,
  withStudy,
  type StudyFlags,
} from '../flags.js';
import {
  estimateText,
  hasOnlyFailures,
  modelSettings,
  nothingWorked,
  showOutcome,
  tallyText,
  underControl,
  withModelFlags,
  type ModelFlags,
} from '../model-run.js';
import { show } from '../output.js';

interface Flags extends StudyFlags, ModelFlags {
  name: string;
  model?: string;
  from?: string;
  untuned?: boolean;
  prompt?: string;
  all?: boolean;
  repeats?: number;
}

export function judge(program: Command): void {
  const declared = studyCommand(
    program,
    'judge',
    'run a model as a judge on the sample',
    'judge --name mini --model gpt-4o-mini --dry-run',
  )
    .requiredOption('--name <name>', 'what to call this judge', name)
    .option(
      '--model <model>',
      "the model's name on the server; a judge that has been run keeps its own",
      name,
    )
    .option('--from <judge>', "take this judge's model, prompt and temperature, except those given", name)
    .addOption(untunedOption())
    .option('--prompt <file>', "a system prompt in place of the task's")
    .option('--all', 'judge every item, not only the sample')
    .option(
      '--repeats <n>',
      'judge each item this often, to see how well it agrees with itself',
      wholeNumber(1, 20),
    );
  withModelFlags(declared).action(async (flags: Flags) => {
    const [{ runJudge, withInherited }, { readPrompt }] = await Promise.all([
      import('../../actions/judge.js'),
      import('../../formats/files.js'),
    ]);
    const options = {
      ...flags,
      ...modelSettings(flags),
      prompt: flags.prompt === undefined ? undefined : readPrompt(flags.prompt),
    };
    if (flags.dryRun) {
      const { estimateJudge } = await import('../../actions/estimate.js');
      const { result } = await withStudy(flags, (db, task) =>
        underControl(flags, (control) => estimateJudge(db, task, withInherited(db, task, options), control)),
      );
      return show(flags, result, () => estimateText(result), 'run it again without --dry-run.');
    }
    const { result, stop } = await withStudy(flags, (db, task) =>
      underControl(flags, (control, onProgress) =>
        runJudge(db, task, withInherited(db, task, options), control, onProgress),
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
  return allNewFailed || hasOnlyFailures(result) ? nothingWorked('Every item failed.') : undefined;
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
