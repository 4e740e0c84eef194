import { Option, type Command } from 'commander';
import type { CompareOptions } from '../../actions/study-comparison.js';
import { InputError, UsageError } from '../../core/errors.js';
import { decimalNumber, list, studyCommand, withStudy, type StudyFlags } from '../study-flags.js';
import { warn, whileBusy } from '../output.js';

export function compare(program: Command): void {
  studyCommand(
    program,
    'compare [judgeA] [judgeB]',
    'whether judge B can replace judge A; with no names, a table of all judges',
    'compare main mini --require-no-worse',
  )
    .option(
      '--margin <share>',
      "the acceptable loss in each label's recall, or for scores as a share of the scale (default: 0.05)",
      decimalNumber(0, 1),
    )
    .option(
      '--epsilon <share>',
      "the alt-test's allowance for the judge (default: 0.15)",
      decimalNumber(0, 1),
    )
    .option('--panel <judges>', 'the judges whose majority vote is the judge "panel" (default: all)', list)
    .option('--full', 'print the alt-test too')
    .option('--flipped', 'list the items on which the two differ, with their reasons')
    .option('--require-no-worse', 'exit with 1 unless B is shown to be no worse, on every model')
    .addOption(
      new Option(
        '--tuning',
        'score the items whose errors you may read, while you improve a prompt',
      ).conflicts('requireNoWorse'),
    )
    .action(
      async (
        first: string | undefined,
        second: string | undefined,
        flags: StudyFlags & CompareOptions & { requireNoWorse?: boolean },
      ) => {
        const [{ studyComparison, studyOverview }, { showDocument }] = await Promise.all([
          import('../../actions/study-comparison.js'),
          import('../print-results.js'),
        ]);
        if (first === undefined && !flags.requireNoWorse && !flags.flipped)
          return showDocument(
            flags,
            await whileBusy('Resampling…', () =>
              withStudy(flags, (db, task) => studyOverview(db, task, flags)),
            ),
          );
        if (first === undefined || second === undefined)
          throw new UsageError({ problem: 'Name two judges: the one in use, then the new one.' });
        const compared = await whileBusy('Resampling…', () =>
          withStudy(flags, (db, task) => studyComparison(db, task, [first, second], { ...flags, warn })),
        );
        showDocument(flags, compared);
        if (flags.requireNoWorse && !compared.result.safeToSwitch)
          throw new InputError({
            problem: `${second} is not shown to be no worse than ${first} on every model.`,
          });
      },
    );
}
