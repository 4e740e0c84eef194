import { Argument, type Command } from 'commander';
import type { LabelFlags } from '../../formats/labels/flags.js';
import { command } from '../study-flags.js';
import { withTableFlags } from '../label-flags.js';
import { show, warn } from '../output.js';

export function task(program: Command): void {
  const declared = command(
    program,
    'task',
    'write a commented task file for a question of your own',
    'task new sycophancy',
  )
    .addArgument(new Argument('<action>').choices(['new']))
    .argument('<name>')
    .option(
      '--from <table>',
      'take the labels from a table; the other flags say how to read it, as for agree',
    );
  withTableFlags(declared).action(
    async (_action: 'new', name: string, flags: LabelFlags & { from?: string; json?: boolean }) => {
      const { json, from, scale, ...ofTable } = flags;
      if (from === undefined && Object.keys(ofTable).length > 0)
        declared.error('These flags need a table: add --from FILE.');
      const { writeTaskTemplate } = await import('../../actions/new-task.js');
      const { file, notices } = await writeTaskTemplate(name, flags);
      notices.forEach(warn);
      show(
        { json },
        { file },
        () => `Wrote ${file}.`,
        `edit it, then pass --task ${file} to \`judgecheck import\` or \`judgecheck serve\`.`,
      );
    },
  );
}
