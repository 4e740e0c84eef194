import type { Command } from 'commander';
import { count } from '../../core/text.js';
import { studyCommand, suggest, withStudy, type StudyFlags } from '../study-flags.js';
import { show } from '../output.js';

export function relabel(program: Command): void {
  studyCommand(
    program,
    'relabel',
    "give the sample's items back to people, blind and in a new order",
    'relabel --held-out',
  )
    .option('--held-out', 'ask only the held-out half again')
    .action(async (flags: StudyFlags & { heldOut?: boolean }) => {
      const looks = await import('../../study/tuning.js');
      const result = await withStudy(flags, (db, task) => looks.relabel(db, task, flags));
      const words = (): string =>
        `${count(result.items, 'item comes', 'items come')} back to people, for ${count(result.labels, 'label')}. Each keeps its reference until the new answers are in.`;
      show(flags, result, words, `keep ${suggest(flags, 'serve')} running. Everyone's link works as before.`);
    });
}
