import type { Command } from 'commander';
import type { BundleOptions } from '../../actions/study-bundle.js';
import { UsageError } from '../../core/errors.js';
import { conditions, list, studyCommand, withStudy, type StudyFlags } from '../study-flags.js';
import { whileBusy } from '../output.js';
import type { ReportFlags } from '../print-results.js';

export function report(program: Command): void {
  studyCommand(
    program,
    'report',
    'how well people agree, and how well the judge agrees with them',
    'report --out paper',
  )
    .option('--judge <name>', 'the judge that it is about (default: the one that the sample was drawn by)')
    .option('--where <field=values>', 'report on matching items only; can be repeated', conditions)
    .option('--tuning', 'score the items whose errors you may read, while you improve a prompt')
    .option('--full', 'print every table and warning, not only the first screen')
    .option('--out <folder>', 'write the paper bundle')
    .option('--by <fields>', 'further fields to break the figures down by', list)
    .option('--include-text', "put the items' text in the bundle")
    .action(async (flags: StudyFlags & BundleOptions & ReportFlags) => {
      if (flags.includeText && !flags.out) throw new UsageError({ problem: '--include-text needs --out.' });
      const [{ studyFindings }, { prepareReport }] = await Promise.all([
        import('../../actions/report.js'),
        import('../print-results.js'),
      ]);
      const print = await whileBusy('Resampling…', () =>
        withStudy(flags, async (db, task) => {
          const findings = studyFindings(db, task, flags);
          if (flags.out) {
            // Charts take long to load, and only the bundle has them.
            const [{ studyBundle }, { writeBundle }] = await Promise.all([
              import('../../actions/study-bundle.js'),
              import('../../actions/write-bundle.js'),
            ]);
            await writeBundle(studyBundle(db, task, flags, findings), flags.out, [db.name]);
          }
          return prepareReport(findings, flags);
        }),
      );
      print();
    });
}
