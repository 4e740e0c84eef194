import { Option, type Command } from 'commander';
import { allWorded } from '../../core/remark.js';
import { count, listed } from '../../core/text.js';
import type { SampleOptions } from '../../study/sampling/draw.js';
import {
  conditions,
  studyCommand,
  suggest,
  wholeNumber,
  withStudy,
  type StudyFlags,
} from '../study-flags.js';
import { show, warn } from '../output.js';
import { sampleOptions, withSampleFlags } from '../sampling.js';

interface Flags extends StudyFlags, SampleOptions {
  dryRun?: boolean;
}

export function sample(program: Command): void {
  withSampleFlags(
    studyCommand(program, 'sample', 'draw a sample, or grow it', 'sample --size 240 --raters 3'),
  )
    .addOption(new Option('--add <n>', 'grow by this many items').argParser(wholeNumber(1)).conflicts('size'))
    .option('--where <field=values>', 'draw only matching items; can be repeated', conditions)
    .option('--dry-run', 'show the draw and a forecast, and store nothing')
    .action(async (flags: Flags) => {
      const [{ drawSample, previewSample }, { aligned }] = await Promise.all([
        import('../../study/sampling/draw.js'),
        import('../../report/render/terminal.js'),
      ]);

      const drawn = await withStudy(flags, async (db, task) =>
        (flags.dryRun ? previewSample : drawSample)(db, task, await sampleOptions(db, flags)),
      );
      const result = { ...drawn, notes: allWorded(drawn.notes, 'terminal') };
      result.notes.forEach(warn);
      const { grid, items, added, raters, thirdOnDisagreement, seed, also, outlook } = result;
      const labels = `${count(raters, 'label')} each${thirdOnDisagreement ? ' and a third on disagreement' : ''}`;
      const asksAlso = also.length > 0 ? ` Each label also answers ${listed(also, Infinity)}.` : '';
      const total = `The sample ${flags.dryRun ? 'would have' : 'has'} ${count(items.length, 'item')} (${added} new), ${labels}, seed ${seed}.${asksAlso}`;
      const next = flags.dryRun
        ? 'run it again without --dry-run.'
        : flags.holdout !== undefined && added === 0
          ? `once it is labelled, read the other items' errors with ${suggest(flags, 'errors')}.`
          : `label it with ${suggest(flags, 'serve')}.`;
      show(
        flags,
        result,
        () => `${aligned([grid.columns, ...grid.rows])}\n\n${total}${outlook ? `\n${outlook}` : ''}`,
        next,
      );
    });
}
