import type { Command } from 'commander';
import { count } from '../../core/text.js';
import { studyCommand, suggest, wholeNumber, withStudy, type StudyFlags } from '../flags.js';
import { show } from '../output.js';

export function mine(program: Command): void {
  studyCommand(
    program,
    'mine [judges...]',
    'queue items on which judges disagree; their labels enter no figure',
    'mine gpt-4o mini --size 30',
  )
    .option('--size <n>', 'the most items to queue', wholeNumber(1), 20)
    .action(async (judges: string[], flags: StudyFlags & { size: number }) => {
      const { mineDisagreements } = await import('../../study/mining.js');
      const result = await withStudy(flags, (db, task) => mineDisagreements(db, task, judges, flags.size));
      const next =
        result.queued > 0
          ? `once they are labelled, read them with ${suggest(flags, 'export disagreements')}.`
          : 'both judges need verdicts outside the sample, which `judge --all` gives.';
      show(flags, result, () => `Queued ${count(result.queued, 'item')}.`, next);
    });
}
