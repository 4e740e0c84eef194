import type { Command } from 'commander';
import type { ReportOptions } from '../../actions/report.js';
import { UsageError } from '../../core/errors.js';
import { list, studyCommand, suggest, withStudy, type StudyFlags } from '../flags.js';
import { show, whileBusy } from '../output.js';

export function report(program: Command): void {
  studyCommand(
    program,
    'report',
    'how well people agree, and how well the judge agrees with them',
    'report --out paper',
  )
    .option('--out <folder>', 'write the paper bundle')
    .option('--by <fields>', 'further fields to break the figures down by', list)
    .option('--include-text', "put the items' text in the bundle")
    .action(async (flags: StudyFlags & ReportOptions) => {
      if (flags.includeText && !flags.out) throw new UsageError({ problem: '--include-text needs --out.' });
      const [{ reportOnStudy }, { reportText }] = await Promise.all([
        import('../../actions/report.js'),
        import('../../report/render/text.js'),
      ]);
      const result = await whileBusy('Resampling…', () =>
        withStudy(flags, (db, task) => reportOnStudy(db, task, flags)),
      );
      const next = flags.out
        ? `open report.html in ${flags.out}.`
        : `write tables, charts and a methods paragraph with ${suggest(flags, 'report --out DIR')}.`;
      show(flags, result, () => reportText(result), next);
    });
}
