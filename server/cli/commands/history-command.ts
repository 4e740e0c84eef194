import type { Command } from 'commander';
import { UsageError } from '../../core/errors.js';
import { studyCommand, withStudy, type StudyFlags } from '../study-flags.js';
import { whileBusy } from '../output.js';

export function history(program: Command): void {
  studyCommand(
    program,
    'history',
    'whether the judge still holds: a row for each run',
    'history --judge main',
  )
    .option('--judge <name>', "the judge to follow (default: each run's own)")
    .action(async (flags: StudyFlags & { judge?: string }) => {
      const [{ studyHistory }, { historyDocument }, { showDocument }] = await Promise.all([
        import('../../actions/study-history.js'),
        import('../../report/history-document.js'),
        import('../print-results.js'),
      ]);
      if (flags.run !== undefined)
        throw new UsageError({ problem: 'The history is of every run.', fix: 'Leave out --run.' });
      const shown = await whileBusy('Resampling…', () =>
        withStudy(flags, (db, task) => {
          const found = studyHistory(db, task, flags.judge);
          return {
            result: { rows: found.rows },
            document: historyDocument(found, { study: flags.study, task: task.name }),
          };
        }),
      );
      showDocument(flags, shown);
    });
}
