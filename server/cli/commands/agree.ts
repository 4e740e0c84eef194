import type { Command } from 'commander';
import type { LabelFlags } from '../../formats/labels/label-table.js';
import { command, list, repeated } from '../flags.js';
import { withColumnFlags } from '../label-flags.js';
import { show, status, warn } from '../output.js';

export function agree(program: Command): void {
  withColumnFlags(
    command(
      program,
      'agree <files...>',
      'the report of any label table, with no study',
      'agree labels.csv --raters ana,ben --judge gpt',
    ),
  )
    .option('--judge <column>', "a column of a judge's labels; can be repeated", repeated)
    .option('--reference <column>', 'a column of adjudicated labels')
    .option('--labels <labels>', "every label; a judge's answer outside them counts as failed", list)
    .option('--positive <labels>', 'the labels that precision, recall and F1 are about', list)
    .option('--by <columns>', 'columns to break the figures down by (default: category,turn,model)', list)
    .option('--out <folder>', 'write the paper bundle')
    .action(async (files: string[], flags: LabelFlags & { out?: string; json?: boolean }) => {
      const [{ readLabelFiles }, { buildReport }, { reportText }] = await Promise.all([
        import('../../formats/labels/label-table.js'),
        import('../../report/report.js'),
        import('../../report/render/text.js'),
      ]);
      const { table, notices } = await readLabelFiles(files, flags);
      [...notices, ...(flags.json ? table.warnings : [])].forEach(warn);
      status('Resampling…');
      const report = buildReport(table);
      status('');
      if (flags.out) {
        const [{ bundleOf }, { writeBundle }] = await Promise.all([
          import('../../report/bundle.js'),
          import('../../actions/bundle.js'),
        ]);
        writeBundle(bundleOf(report, table), flags.out);
      }
      show(
        flags,
        report,
        () => reportText(report),
        flags.out
          ? `open report.html in ${flags.out}.`
          : 'add --out DIR for tables, charts and a methods paragraph.',
      );
    });
}
