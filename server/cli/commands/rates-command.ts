import type { Command } from 'commander';
import type { RateOptions } from '../../actions/study-rates.js';
import type { Step } from '../../core/step.js';
import { list, studyCommand, withStudy, type StudyFlags } from '../study-flags.js';
import { warn, whileBusy } from '../output.js';

export function rates(program: Command): void {
  studyCommand(
    program,
    'rates',
    "the evaluation's own results, with people's correction where there are labels",
    'rates --by model,turn',
  )
    .option(
      '--by <fields>',
      'what to group by (default: model,category; for essay, partner,model,topic)',
      list,
    )
    .option('--judge <name>', "whose verdicts to count (default: the sample's judge)")
    .option(
      '--check-judge <name>',
      'whose refusal or complicity verdicts come first (default: the same name, then the earliest)',
    )
    .action(async (flags: StudyFlags & RateOptions) => {
      // By default the heap may grow to four times what is in use, which here is a record for each conversation.
      const { setFlagsFromString } = await import('node:v8');
      setFlagsFromString('--heap-growing-percent=50');
      const [{ studyRates }, { rateSections }, { showDocument }] = await Promise.all([
        import('../../actions/study-rates.js'),
        import('../../report/rate-sections.js'),
        import('../print-results.js'),
      ]);
      const result = await whileBusy('Counting…', () =>
        withStudy(flags, (db, task) => studyRates(db, task, flags)),
      );
      if (flags.json) result.warnings.forEach(warn);
      const next: Step = {
        text: 'Check the judge behind these rates',
        action: { kind: 'visit', page: 'label' },
      };
      const target = { study: flags.study, task: result.task, run: flags.run };
      showDocument(flags, {
        result,
        document: { title: 'Rates', target, sections: rateSections(result), next },
      });
    });
}
