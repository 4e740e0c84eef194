// What `sample` and `serve` share.
import type { Command } from 'commander';
import { decimalNumber, list, wholeNumber } from './flags.js';

export function withSampleFlags(command: Command): Command {
  return command
    .option('--size <n>', 'how many items the sample should have (default: 96)', wholeNumber(1))
    .option('--by <fields>', "what to balance besides the judge's label (default: model,turn,category)", list)
    .option('--raters <n>', 'labels for each item (default: 3)', wholeNumber(1, 100))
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
    .option('--seed <seed>', 'fixes the draw (default: 1)')
    .option('--judge <name>', 'the judge to balance by, where the task has several');
}
