import type { Command } from 'commander';
import { UsageError } from '../../core/errors.js';
import type { Task } from '../../core/task.js';
import type { Report } from '../../report/types.js';
import type { Db } from '../../store/database.js';
import { list, studyCommand, suggest, withStudy, type StudyFlags } from '../flags.js';
import { show } from '../output.js';

interface Flags extends StudyFlags {
  out?: string;
  by?: string[];
  includeText?: boolean;
}

export function report(program: Command): void {
  studyCommand(
    program,
    'report',
    'how well people agree, and how well the judge agrees with them',
    'report --out paper/judge',
  )
    .option('--out <folder>', 'write the paper bundle')
    .option('--by <fields>', 'further fields to break the figures down by', list)
    .option('--include-text', "put the items' text in the bundle")
    .action(async (flags: Flags) => {
      if (flags.includeText && !flags.out) throw new UsageError({ problem: '--include-text needs --out.' });
      const { reportText } = await import('../../report/render/text.js');
      const result = await withStudy(flags, (db, task) => run(db, task, flags));
      const next = flags.out
        ? `open report.html in ${flags.out}.`
        : `write tables, charts and a methods paragraph with ${suggest(flags, 'report --out DIR')}.`;
      show(flags, result, () => reportText(result), next);
    });
}

async function run(db: Db, task: Task, flags: Flags): Promise<Report> {
  if (!flags.out) {
    const { studyReport } = await import('../../actions/report.js');
    return studyReport(db, task, flags.by);
  }
  const { studyBundle, writeBundle } = await import('../../actions/bundle.js');
  const { report, bundle } = studyBundle(db, task, flags);
  writeBundle(bundle, flags.out);
  return report;
}
