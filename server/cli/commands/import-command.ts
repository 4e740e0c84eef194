import { InvalidArgumentError, type Command } from 'commander';
import type { ImportResult } from '../../actions/import-logs.js';
import { studyCommand, suggest, untunedOption, withStudy, type StudyFlags } from '../study-flags.js';
import { importText, prepareImport, withImportFlags, type ImportFlags } from '../importing.js';
import { hasOnlyFailures, show } from '../output.js';

interface Flags extends StudyFlags, ImportFlags {
  judge?: string;
}

function judgeName(typed: string): string {
  if (typed.trim() === '') throw new InvalidArgumentError('It needs a name.');
  return typed.normalize().trim();
}

function nextStep({ chosen, verdicts }: ImportResult<string>, flags: Flags): string {
  const tallies = Object.values(verdicts);
  if (tallies.length > 0 && tallies.every(hasOnlyFailures))
    return 'mend the cause and import again, as every verdict counts as failed.';
  return chosen > 0
    ? `add any further labels with ${suggest(flags, 'import-labels FILE…')}, then read ${suggest(flags, 'report')}.`
    : `draw or grow the sample with ${suggest(flags, 'sample')}.`;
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
      show(flags, result, () => importText(result), nextStep(result, flags));
    });
}
