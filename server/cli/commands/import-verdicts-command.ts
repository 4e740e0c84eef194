import type { Command } from 'commander';
import { count } from '../../core/text.js';
import type { LabelFlags } from '../../formats/labels/flags.js';
import {
  afterJudging,
  name,
  pairs,
  studyCommand,
  untunedOption,
  withStudy,
  type StudyFlags,
} from '../study-flags.js';
import { withItemFlags } from '../label-flags.js';
import { show, warn } from '../output.js';

export function importVerdicts(program: Command): void {
  const declared = studyCommand(
    program,
    'import-verdicts <file>',
    "add a judge's verdicts made elsewhere: a table with item and label",
    'import-verdicts verdicts.csv --name classifier',
  );
  withItemFlags(declared)
    .option('--label <column>', 'the column of verdicts')
    .option('--score <column>', 'the column of scores beside yes-or-no verdicts (default: score)')
    .requiredOption('--name <name>', 'what to call this judge', name)
    .option(
      '--map <from=to>',
      'read one answer as another, or with nothing after = as failed; can be repeated',
      pairs,
    )
    .addOption(untunedOption())
    .action(async (file: string, flags: StudyFlags & LabelFlags & { name: string }) => {
      const action = await import('../../actions/import-verdicts.js');
      const { notices, ...result } = await withStudy(flags, (db, task) =>
        action.importVerdicts(db, task, file, flags),
      );
      notices.forEach(warn);
      const words = (): string =>
        `Read ${count(result.verdicts, 'verdict')} (${result.failed} failed); ${result.added} new.`;
      show(flags, result, words, afterJudging(flags, result.tuned));
    });
}
