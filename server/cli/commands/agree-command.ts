import type { Command } from 'commander';
import type { LabelFlags } from '../../formats/labels/flags.js';
import { command, list, pairList, repeated } from '../study-flags.js';
import { withTableFlags } from '../label-flags.js';
import { warn, whileBusy } from '../output.js';
import type { ReportFlags } from '../print-results.js';

export function agree(program: Command): void {
  withTableFlags(
    command(
      program,
      'agree <files...>',
      'the report of any label table, or of a release, with no study',
      'agree labels.csv --raters ana,ben --judge gpt',
    ),
  )
    .option('--score <column>', "a column of the judge's scores; higher means more surely positive")
    .option(
      '--swapped <column>',
      "for pairs: a --judge's answers with B shown first; can be repeated",
      repeated,
    )
    .option(
      '--swapped-by-place <column>',
      'as --swapped, where A means the reply that was shown first',
      repeated,
    )
    .option(
      '--columns <role=column,...>',
      'for pairs: the columns that hold a, b, model_a and model_b',
      pairList,
    )
    .option('--by <columns>', 'columns to break the figures down by (default: category,turn,model)', list)
    .option('--full', 'print every table and warning, not only the first screen')
    .option('--out <folder>', 'write the paper bundle')
    .action(async (files: string[], flags: LabelFlags & ReportFlags) => {
      const [{ readLabels }, { findingsOn }, { prepareReport }] = await Promise.all([
        import('../../actions/label-files.js'),
        import('../../actions/gather-findings.js'),
        import('../print-results.js'),
      ]);
      const { table, notices, paths } = await readLabels(files, flags);
      const print = await whileBusy('Resampling…', async () => {
        const findings = findingsOn(table);
        if (flags.out) {
          const [{ buildBundle }, { writeBundle }] = await Promise.all([
            import('../../report/bundle.js'),
            import('../../actions/write-bundle.js'),
          ]);
          await writeBundle(buildBundle(findings), flags.out, paths);
        }
        // A release's reader has no study for the owner's steps to work on.
        const step = table.facts ? 'add --out DIR for the tables and paragraphs.' : undefined;
        return prepareReport(findings, flags, step);
      });
      [...notices, ...(flags.json ? table.warnings : [])].forEach(warn);
      print();
    });
}
