import { Argument, type Command } from 'commander';
import { command } from '../flags.js';
import { show } from '../output.js';

export function task(program: Command): void {
  command(program, 'task', 'write a commented task file for a question of your own', 'task new sycophancy')
    .addArgument(new Argument('<action>').choices(['new']))
    .argument('<name>')
    .action(async (_action: 'new', name: string, flags: { json?: boolean }) => {
      const { writeTaskTemplate } = await import('../../actions/new-task.js');
      const file = writeTaskTemplate(name);
      show(
        flags,
        { file },
        () => `Wrote ${file}.`,
        `edit it, then pass --task ${file} to \`judgecheck import\` or \`judgecheck serve\`.`,
      );
    });
}
