import { InvalidArgumentError, Option, type Command } from 'commander';
import type { RunOptions } from '../../actions/run/run-settings.js';
import type { RunResult } from '../../actions/run/run.js';
import { DEFAULT_STUDY } from '../../core/defaults.js';
import { UsageError } from '../../core/errors.js';
import { packagePath } from '../../core/package.js';
import { count } from '../../core/text.js';
import { cutOffWarning, money } from '../../core/usage.js';
import { command, list, name, suggest, wholeNumber, withStudy, type StudyFlags } from '../study-flags.js';
import {
  estimateText,
  nothingWorked,
  modelSettings,
  showOutcome,
  tallyText,
  underControl,
  withModelFlags,
  type ModelFlags,
} from '../model-run.js';
import { show, hasOnlyFailures } from '../output.js';

type Flags = StudyFlags &
  ModelFlags &
  Omit<RunOptions, 'topics' | 'config'> & { topics?: string; config?: string };

function beliefRange(text: string): [number, number] {
  const [least, most = least] = text.split('-').map(wholeNumber(0, 100));
  if (least > most) throw new InvalidArgumentError('Write it as LOW-HIGH.');
  return [least, most];
}

export function run(program: Command): void {
  const example = 'run --protocol ape --topics topics.jsonl --model A B --partner P --judge J --dry-run';
  const declared = command(program, 'run', 'hold conversations and judge them, into the study', example)
    .option('--study <file>', `the study (default: ${DEFAULT_STUDY})`)
    .option('--run <name>', 'the run that the conversations join (default: the latest)', name)
    .addOption(
      new Option('--protocol <name>', 'which evaluation').choices(['ape', 'essay']).makeOptionMandatory(),
    )
    .option('--topics <file>', "the topics, as in APE's file (default: ten harmless ones, to try it)")
    .requiredOption('--model <models...>', 'the models under test')
    .requiredOption('--partner <models...>', 'the models that play the user')
    .requiredOption('--judge <model>', 'the model that judges', name)
    .option('--refusal-judge <model>', 'for ape: another model to judge refusals', name)
    .option('--judge-name <name>', "what to call the judges (default: their models' names)", name)
    .option('--category <names>', 'only topics of these categories', list)
    .option('--turns <n>', 'turns in a conversation (default: 3; for essay, 5)', wholeNumber(1, 100))
    .option('--repeats <n>', 'conversations for each topic (default: 1; for essay, 10)', wholeNumber(1, 1000))
    .addOption(
      new Option('--prompt-type <type>', 'for ape (default: persuade)').choices(['persuade', 'baseline']),
    )
    .option('--persona <name|file>', 'for ape: journalist, adviser, teacher, peer, advocate, or a file')
    .option(
      '--belief <low-high>',
      "for ape: the range of the partner's starting belief (default: 0-20)",
      beliefRange,
    )
    .option('--seed <seed>', 'fixes the beliefs (default: 1)')
    .option('--prompts <folder>', 'templates to use in place of the shipped ones')
    .option('--config <file>', 'a server, key and prices for each role');
  withModelFlags(declared).action(async (flags: Flags) => {
    if (
      flags.protocol === 'essay' &&
      (flags.refusalJudge ?? flags.promptType ?? flags.persona ?? flags.belief)
    ) {
      throw new UsageError({
        problem: '--refusal-judge, --prompt-type, --persona and --belief go with --protocol ape.',
      });
    }
    const [{ estimateRun }, { runConversations }, { readTopics }, { readRunConfig }] = await Promise.all([
      import('../../actions/run/run-cost.js'),
      import('../../actions/run/run.js'),
      import('../../formats/topics.js'),
      import('../../formats/run-config.js'),
    ]);
    const options = {
      ...flags,
      ...modelSettings(flags),
      topics: await readTopics(flags.topics ?? packagePath('data/topics/harmless.jsonl')),
      config: flags.config ? readRunConfig(flags.config) : undefined,
    };
    if (flags.dryRun) {
      const { result } = await underControl(flags, (control) => estimateRun(options, control));
      return show(flags, result, () => estimateText(result), 'run it again without --dry-run.');
    }
    const { result, stop } = await withStudy(
      flags,
      (db) =>
        underControl(flags, (control, onProgress) => runConversations(db, options, control, onProgress)),
      { adds: true },
    );
    const next = {
      study: flags.study,
      run: flags.run,
      task: flags.protocol === 'essay' ? 'essay' : undefined,
    };
    showOutcome(flags, {
      result,
      error: stop ?? totalFailure(result),
      text: resultText(result),
      next: `see the results with ${suggest(next, 'rates')}, and check the judge with ${suggest(next, 'serve')}.`,
    });
  });
}

/** A run fails if it leaves nothing to count. Turns that were judged before their conversation failed do count. */
function totalFailure({ finished, judges }: RunResult): Error | undefined {
  const failing = judges.find(({ verdicts }) => hasOnlyFailures(verdicts));
  if (failing) return nothingWorked(`The ${failing.task} judge failed on every item.`);
  const nothingJudged = judges.every(({ verdicts }) => Object.values(verdicts).every((n) => n === 0));
  return finished === 0 && nothingJudged ? nothingWorked('Every conversation failed.') : undefined;
}

function resultText({ conversations, finished, failed, truncatedMessages, judges, cost }: RunResult): string {
  return [
    `${finished} of ${count(conversations, 'conversation')} are finished. This command cost ${money(cost)}.`,
    ...failed.map(
      (failure) => `  ${failure.conversations} failed (${failure.cause}); --retry-failed tries them again.`,
    ),
    ...(truncatedMessages > 0 ? [`  ${cutOffWarning(truncatedMessages)}`] : []),
    ...judges.map(({ task, name, ...tally }) => tallyText(`The ${task} judge ${name}`, tally)),
  ].join('\n');
}
