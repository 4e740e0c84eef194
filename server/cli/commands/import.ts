import type { Command } from 'commander';
import { studyCommand, suggest, withStudy, type StudyFlags } from '../flags.js';
import { importText, prepareImport, withImportFlags, type ImportFlags } from '../importing.js';
import { show } from '../output.js';

export function importCommand(program: Command): void {
  const declared = studyCommand(
    program,
    'import <paths...>',
    'add logs to the study; folders are searched',
    'import runs --topics topics.jsonl',
  );
  withImportFlags(declared).action(async (paths: string[], flags: StudyFlags & ImportFlags) => {
    const result = await withStudy(flags, await prepareImport(paths, flags), { create: true });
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
