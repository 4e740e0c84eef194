// What `sample` and `serve` share.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { AIMS } from '../core/design.js';
import type { Db } from '../store/database.js';
import type { SampleOptions } from '../study/sampling/draw.js';
import { decimalNumber, list, wholeNumber } from './study-flags.js';

function raters(text: string): number | '2+1' {
  if (text.replaceAll(' ', '') === '2+1') return '2+1';
  if (text.includes('+')) throw new InvalidArgumentError('Give a whole number, or 2+1.');
  return wholeNumber(1, 100)(text);
}

/** The flags, with each task file of `--also` kept in the study and given by its task's name. */
export async function sampleOptions(db: Db, flags: SampleOptions): Promise<SampleOptions> {
  const { chooseTask } = await import('../study/tasks.js');
  return { ...flags, also: flags.also?.map((nameOrFile) => chooseTask(db, nameOrFile).name) };
}

export function withSampleFlags(command: Command): Command {
  return command
    .option('--size <n>', 'how many items the sample should have (default: 96)', wholeNumber(1))
    .option('--by <fields>', "what to balance besides the judge's label (default: model,turn,category)", list)
    .option(
      '--raters <n>',
      'labels for each item (default: 3); 2+1 asks a third person only if two disagree',
      raters,
    )
    .addOption(
      new Option(
        '--aim <figure>',
        "draw the new items where they narrow this figure's interval most",
      ).choices(AIMS),
    )
    .option('--second <judge>', 'for --aim: another judge, with verdicts on the whole run')
    .option(
      '--calibration <n>',
      'real items to add to the worked examples; 0 turns calibration off',
      wholeNumber(0),
    )
    .option(
      '--holdout <share>',
      'keep this share of the items out of every list of errors, to score reworded judges on',
      decimalNumber(0.05, 0.95),
    )
    .option('--also <tasks>', 'further questions for the same screen and sample: task names or files', list)
    .option('--seed <seed>', 'fixes the draw (default: 1)')
    .option('--judge <name>', 'the judge to balance by, where the task has several');
}
