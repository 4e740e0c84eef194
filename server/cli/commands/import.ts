import { InvalidArgumentError, type Command } from 'commander';
import { studyCommand, suggest, untunedOption, withStudy, type StudyFlags } from '../flags.js';
import { importText, prepareImport, withImportFlags, type ImportFlags } from '../importing.js';
import { show } from '../output.js';

interface Flags extends StudyFlags, ImportFlags {
  judge?: string;
}

function judgeName(typed: string): string {
  if (typed.trim() === '') throw new InvalidArgumentError('It needs a name.');
  return typed.normalize().trim();
}

export function importCommand(program: Command): void {
  const declared = studyCommand(
    program,
    'import <paths...>',
    'add logs to the study; folders are searched',
    'import runs --topics topics.jsonl',
  );
  withImportFlags(declared)
    .option('--judge <name>', "the name of the logs' judge, in place of the one in them", judgeName)
    .addOption(untunedOption())
    .action(async (paths: string[], flags: Flags) => {
      const result = await withStudy(flags, await prepareImport(paths, flags, flags.judge), { adds: true });
      show(
        flags,
        result,
        () => importText(result),
        result.chosen > 0
          ? `add any further labels with ${suggest(flags, 'import-labels FILE…')}, then read ${suggest(flags, 'report')}.`
          : `draw or grow the sample with ${suggest(flags, 'sample')}.`,
      );
    });
}
