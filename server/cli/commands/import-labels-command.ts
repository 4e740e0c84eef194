import type { Command } from 'commander';
import { count, listed } from '../../core/text.js';
import type { LabelFlags } from '../../formats/labels/flags.js';
import { studyCommand, suggest, withStudy, type StudyFlags } from '../study-flags.js';
import { withColumnFlags } from '../label-flags.js';
import { show, warn } from '../output.js';

export function importLabels(program: Command): void {
  const declared = studyCommand(
    program,
    'import-labels <files...>',
    'add labels made elsewhere: a table with item, annotator and label, or Label Studio exports',
    'import-labels labels.csv',
  );
  withColumnFlags(declared).action(async (files: string[], flags: StudyFlags & LabelFlags) => {
    const action = await import('../../actions/import-labels.js');
    const result = await withStudy(flags, (db, task) => action.importLabels(db, task, files, flags));
    const { labels, items, added, empty, annotators, notices } = result;
    notices.forEach(warn);
    const words = (): string =>
      `Read ${count(labels, 'label')} by ${listed(annotators) || 'nobody'}, joined to ${count(items, 'item')}; ${added} new or changed.${empty > 0 ? ` Left out: ${count(empty, 'empty answer')}.` : ''}`;
    show(flags, result, words, `see the figures with ${suggest(flags, 'report')}.`);
  });
}
