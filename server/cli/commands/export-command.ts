import { Argument, type Command, Option } from 'commander';
import type { ExportKind } from '../../actions/export.js';
import { UsageError } from '../../core/errors.js';
import type { Harness } from '../../core/recipe.js';
import type { Task } from '../../core/task.js';
import { listed } from '../../core/text.js';
import type { Bundle } from '../../report/bundle.js';
import type { Db } from '../../store/database.js';
import { studyCommand, suggest, withStudy, type StudyFlags } from '../study-flags.js';
import { printAll, sayNext, show, warn } from '../output.js';

const NEXT: Record<ExportKind, (flags: StudyFlags) => string> = {
  labels: () => 'open it in a spreadsheet, or get its report with `judgecheck agree FILE`.',
  items: () =>
    'open it in a spreadsheet or a data frame. Weigh by its column "weight" for figures on the whole run.',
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

interface Flags extends StudyFlags {
  out?: string;
  judge?: string;
  for?: Harness;
  includeText?: boolean;
}

type FolderKind = 'judge' | 'release';

export function exportCommand(program: Command): void {
  studyCommand(program, 'export', 'write out what the study holds', 'export labels --out labels.csv')
    .addArgument(new Argument('<what>').choices([...Object.keys(NEXT), 'judge', 'release']))
    .option(
      '--judge <name>',
      'the judge to export, to list the disagreements of, or to weigh items or a release for',
    )
    .addOption(
      new Option('--for <tool>', 'where an exported judge is to run').choices([
        'inspect',
        'promptfoo',
        'json',
      ] satisfies Harness[]),
    )
    .option(
      '--out <path>',
      'the file to write (default: standard output), or the folder for a judge or a release',
    )
    .option('--include-text', "put the items' text in a release")
    .action((kind: ExportKind | FolderKind, flags: Flags) => {
      if (flags.for && kind !== 'judge') throw new UsageError({ problem: '--for goes with `export judge`.' });
      if (flags.includeText && kind !== 'release')
        throw new UsageError({ problem: '--include-text goes with `export release`.' });
      if (kind === 'release') return exportRelease(flags);
      return kind === 'judge' ? exportJudge(flags) : exportFile(kind, flags);
    });
}

async function exportFile(kind: ExportKind, flags: Flags): Promise<void> {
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
}

async function exportJudge({ for: harness, ...flags }: Flags): Promise<void> {
  if (!harness)
    throw new UsageError({
      problem: 'Say where the judge is to run, with --for inspect, promptfoo or json.',
    });
  const { judgeFolder } = await import('../../actions/export-judge.js');
  await writeFolder(
    flags,
    (db, task) => judgeFolder(db, task, flags.judge, harness),
    'its README.md says how well the judge did, and how to run it.',
  );
}

async function exportRelease(flags: Flags): Promise<void> {
  const { studyRelease } = await import('../../actions/study-release.js');
  await writeFolder(
    flags,
    (db, task) => studyRelease(db, task, flags),
    'read its README.md, and add a licence. `judgecheck agree FOLDER` redoes the result from it.',
  );
}

async function writeFolder(
  { out, ...flags }: Flags,
  make: (db: Db, task: Task) => Bundle,
  next: string,
): Promise<void> {
  if (!out) throw new UsageError({ problem: 'This export is a folder. Name it with --out.' });
  const { writeBundle } = await import('../../actions/write-bundle.js');
  const files = await withStudy(flags, async (db, task) => {
    const bundle = make(db, task);
    await writeBundle(bundle, out, [db.name]);
    return Object.keys(bundle);
  });
  show(flags, { folder: out, files }, () => `Wrote ${listed(files)} to ${out}.`, next);
}
