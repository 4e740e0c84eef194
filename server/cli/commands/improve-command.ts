import type { Command } from 'commander';
import type { ImproveOptions } from '../../actions/improve.js';
import { shellWord } from '../../core/text.js';
import { money } from '../../core/usage.js';
import {
  type StudyFlags,
  studyCommand,
  name,
  wholeNumber,
  decimalNumber,
  withStudy,
  suggest,
} from '../study-flags.js';
import {
  type ModelFlags,
  withModelFlags,
  modelSettings,
  underControl,
  costText,
  showOutcome,
} from '../model-run.js';
import { show, warn } from '../output.js';

interface Flags extends StudyFlags, ModelFlags, Pick<ImproveOptions, 'judge' | 'writer' | 'rounds'> {
  writerInputPrice?: number;
  writerOutputPrice?: number;
}

export function improveCommand(program: Command): void {
  const declared = studyCommand(
    program,
    'improve',
    "have a model reword a judge's prompt from its errors",
    'improve --judge main --writer MODEL --dry-run',
  )
    .requiredOption('--judge <name>', 'the judge to begin from', name)
    .requiredOption(
      '--writer <model>',
      'the model that rewords, on the same server; --temperature is its',
      name,
    )
    .option('--rounds <n>', 'how many rewordings to try', wholeNumber(1, 20), 3)
    .option('--writer-input-price <dollars>', "if the writer's differs from --input-price", decimalNumber(0))
    .option(
      '--writer-output-price <dollars>',
      "if the writer's differs from --output-price",
      decimalNumber(0),
    );
  withModelFlags(declared).action(async (flags: Flags) => {
    const [{ estimateImprovement, improve }, { improvementSentences }] = await Promise.all([
      import('../../actions/improve.js'),
      import('../../report/error-sections.js'),
    ]);
    const {
      writerInputPrice: inputPrice = flags.inputPrice,
      writerOutputPrice: outputPrice = flags.outputPrice,
    } = flags;
    const options = {
      ...flags,
      ...modelSettings(flags),
      writerPrices: modelSettings({ ...flags, inputPrice, outputPrice }).prices,
    };
    const { result: estimate } = await withStudy(flags, (db, task) =>
      underControl(flags, (control) => estimateImprovement(db, task, options, control)),
    );
    if (flags.dryRun)
      return show(flags, estimate, () => costText(estimate), 'run it again without --dry-run.');
    warn(costText(estimate));
    await (await import('../print-results.js')).confirmLook(flags);
    const { result, stop } = await withStudy(flags, (db, task) =>
      underControl(flags, (control, onProgress) => improve(db, task, options, control, onProgress)),
    );
    showOutcome(flags, {
      result,
      error: stop,
      text: [...improvementSentences(result), `Cost: ${money(result.cost)}.`].join('\n'),
      next: `see what changed with ${suggest(flags, 'versions')}. Once you have chosen, ${suggest(flags, `report --judge ${shellWord(result.best)}`)} scores it on unseen items, or says how to get some.`,
    });
  });
}
