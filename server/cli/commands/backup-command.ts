import type { Command } from 'commander';
import { studyCommand, suggest, withStudy, type StudyFlags } from '../study-flags.js';
import { show } from '../output.js';

export function backup(program: Command): void {
  studyCommand(
    program,
    'backup <file>',
    'copy the study, even while people are labeling',
    'backup backups/monday.db',
  ).action(async (file: string, flags: StudyFlags) => {
    const { backUp } = await import('../../actions/backup.js');
    await withStudy(flags, (db) => backUp(db, file), { anyTask: true });
    show(
      flags,
      { file },
      () => `Copied the study to ${file}.`,
      `keep it safe. It is a whole study: ${suggest({ study: file }, 'serve')} opens it.`,
    );
  });
}
