import { InvalidArgumentError, type Command } from 'commander';
import type { CheckOptions, Minimum } from '../../actions/study-check.js';
import {
  conditions,
  decimalNumber,
  name,
  pairs,
  studyCommand,
  withStudy,
  type StudyFlags,
} from '../study-flags.js';
import { whileBusy } from '../output.js';

const EXIT_CODES = { holds: 0, fails: 3, undecided: 4 };

export function check(program: Command): void {
  studyCommand(
    program,
    'check',
    'whether a judge reaches a minimum: exits with 0 if it holds, 3 if it fails, 4 if undecided',
    'check --min kappa=0.7 --each model',
  )
    .requiredOption(
      '--min <figure=value>',
      'a figure and the least that it may be; can be repeated',
      minimums,
    )
    .option('--judge <name>', 'the judge to check (default: the one that the sample was drawn by)')
    .option('--where <field=values>', 'check matching items only; can be repeated', conditions)
    .option('--each <field>', 'check each value of this field apart', name)
    .action(async (flags: StudyFlags & CheckOptions) => {
      const [{ checkStudy }, { showDocument }] = await Promise.all([
        import('../../actions/study-check.js'),
        import('../print-results.js'),
      ]);
      const checked = await whileBusy('Resampling…', () =>
        withStudy(flags, (db, task) => checkStudy(db, task, flags)),
      );
      showDocument(flags, checked);
      process.exitCode = EXIT_CODES[checked.result.outcome];
    });
}

function minimums(text: string, earlier: Minimum[] = []): Minimum[] {
  const [[figure, value]] = pairs(text);
  if (figure.endsWith('>')) throw new InvalidArgumentError('Write it as kappa=0.7.');
  return [...earlier, { figure, minimum: decimalNumber(-1, 1)(value) }];
}
