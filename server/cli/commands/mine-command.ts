import type { Command } from 'commander';
import { allWorded } from '../../core/remark.js';
import { count } from '../../core/text.js';
import { studyCommand, suggest, wholeNumber, withStudy, type StudyFlags } from '../study-flags.js';
import { show, warn } from '../output.js';

export function mine(program: Command): void {
  studyCommand(
    program,
    'mine [judges...]',
    'draw more items among those on which judges disagree',
    'mine main mini --size 30',
  )
    .option('--size <n>', 'the most items to queue', wholeNumber(1), 20)
    .action(async (judges: string[], flags: StudyFlags & { size: number }) => {
      const { mineDisagreements } = await import('../../study/sampling/draw.js');
      const mined = await withStudy(flags, (db, task) => mineDisagreements(db, task, judges, flags.size));
      const result = { ...mined, notes: allWorded(mined.notes, 'terminal') };
      result.notes.forEach(warn);
      const next =
        result.queued > 0
          ? `once they are labelled, read them with ${suggest(flags, 'export disagreements')}.`
          : `see how the judges stand with ${suggest(flags, 'compare')}.`;
      show(flags, result, () => `Queued ${count(result.queued, 'item')}.`, next);
    });
}
