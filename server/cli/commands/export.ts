import { Argument, type Command } from 'commander';
import type { ExportKind } from '../../actions/export.js';
import { UsageError } from '../../core/errors.js';
import { studyCommand, suggest, withStudy, type StudyFlags } from '../flags.js';
import { printAll, sayNext, show, warn } from '../output.js';

const NEXT: Record<ExportKind, (flags: StudyFlags) => string> = {
  labels: () => 'open it in a spreadsheet, or get its report with `judgecheck agree FILE`.',
  conversations: () => 'read it into another study with `judgecheck import FILE --study OTHER`.',
  disagreements: (flags) =>
    `fill in its column "kind", and bring that back with ${suggest(flags, 'errors --kinds FILE')}.`,
  people: () => 'open it in a spreadsheet, and pay each person for their labels or their time.',
  sheet: (flags) =>
    `have each person fill in annotator and label on a copy, and bring those back with ${suggest(flags, 'import-labels FILE…')}.`,
  'label-studio': (flags) =>
    `load it into a Label Studio project with its labeling config (${suggest(flags, 'export label-studio-config')}), and bring the labels back with ${suggest(flags, 'import-labels FILE')}.`,
  'label-studio-config': (flags) =>
    `paste it into a Label Studio project, and load the tasks of ${suggest(flags, 'export label-studio')}.`,
};

export function exportCommand(program: Command): void {
  studyCommand(program, 'export', 'write out what the study holds', 'export labels --out labels.csv')
    .addArgument(new Argument('<what>').choices(Object.keys(NEXT)))
    .option('--judge <name>', 'for disagreements: only this judge')
    .option('--out <file>', 'where to write (default: standard output)')
    .action(async (kind: ExportKind, flags: StudyFlags & { out?: string; judge?: string }) => {
      const { out } = flags;
      if (flags.json && !out)
        throw new UsageError({ problem: 'An export has a format of its own, so --json needs --out.' });
      const { EXPORTS, exportToFile } = await import('../../actions/export.js');
      const opening = { anyTask: kind === 'conversations' };
      if (out) {
        const files = await withStudy(
          flags,
          (db, task) => exportToFile(db, task, kind, out, { ...flags, warn }),
          opening,
        );
        return show(flags, { file: out }, () => `Wrote ${files.join(' and ')}.`, NEXT[kind](flags));
      }
      await withStudy(flags, (db, task) => printAll(EXPORTS[kind](db, task, { ...flags, warn })), opening);
      sayNext(NEXT[kind](flags));
    });
}
