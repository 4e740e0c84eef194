import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { studyCommand, suggest, withStudy, type StudyFlags } from '../flags.js';
import { show } from '../output.js';

export function backup(program: Command): void {
  studyCommand(
    program,
    'backup <file>',
    'copy the study, even while people are labeling',
    'backup backups/monday.db',
  ).action(async (file: string, flags: StudyFlags) => {
    if (existsSync(file))
      throw new InputError({
        where: file,
        problem: 'this file exists, and a backup never overwrites one.',
        fix: 'Choose another name.',
      });
    const { copyStudy } = await import('../../store/open.js');
    await withStudy(flags, (db) => copyStudy(db, file));
    show(
      flags,
      { file },
      () => `Copied the study to ${file}.`,
      `keep it safe. It is a whole study: ${suggest({ study: file }, 'serve')} opens it.`,
    );
  });
}
