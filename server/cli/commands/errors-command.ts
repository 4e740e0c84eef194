import type { Command } from 'commander';
import type { ReadingOptions } from '../../actions/study-errors.js';
import { type StudyFlags, studyCommand, conditions, pairs, list, withStudy } from '../study-flags.js';
import { warn } from '../output.js';

interface Flags extends StudyFlags, ReadingOptions {
  kind?: [string, string][];
  kinds?: string;
  peopleWrong?: string[];
}

export function errors(program: Command): void {
  studyCommand(program, 'errors', "read a judge's errors, and sort them into kinds", 'errors --judge main')
    .option('--judge <name>', 'the judge (default: the one that the sample was drawn by)')
    .option('--where <field=values>', 'list matching items only; can be repeated', conditions)
    .option('--kind <item=kind>', 'give an item a kind of your own naming; can be repeated', pairs)
    .option('--kinds <file>', 'take kinds from a table with the columns item and kind')
    .option(
      '--people-wrong <items>',
      'rule that the judge is right on these items; no conclusion rests on that',
      list,
    )
    .action(async (flags: Flags) => {
      const [
        { judgeInQuestion, readKindsFile, studyErrors },
        { overrulePeople, sortErrors },
        { confirmLook, showDocument },
      ] = await Promise.all([
        import('../../actions/study-errors.js'),
        import('../../study/judge-errors.js'),
        import('../print-results.js'),
      ]);
      const kinds = [
        ...(flags.kinds === undefined ? [] : await readKindsFile(flags.kinds)),
        ...(flags.kind ?? []),
      ];
      await confirmLook(flags);
      const listing = await withStudy(flags, (db, task) => {
        if (kinds.length > 0) sortErrors(db, task, kinds);
        for (const item of flags.peopleWrong ?? [])
          overrulePeople(db, task, item, judgeInQuestion(db, task, flags.judge));
        return studyErrors(db, task, { ...flags, warn });
      });
      showDocument(flags, listing);
    });
}

export function versions(program: Command): void {
  studyCommand(
    program,
    'versions',
    "each judge's change from its parent, and what that fixed and broke",
    'versions',
  ).action(async (flags: StudyFlags) => {
    const [{ studyVersions }, { showDocument }] = await Promise.all([
      import('../../actions/study-errors.js'),
      import('../print-results.js'),
    ]);
    showDocument(flags, await withStudy(flags, studyVersions));
  });
}
