import { Argument, type Command } from 'commander';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { InputError, UsageError } from '../../core/errors.js';
import { packagePath } from '../../core/package.js';
import { command } from '../flags.js';
import { show } from '../output.js';

export function task(program: Command): void {
  command(program, 'task', 'write a commented task file for a question of your own', 'task new sycophancy')
    .addArgument(new Argument('<action>').choices(['new']))
    .argument('<name>')
    .action((_action: 'new', name: string, flags: { json?: boolean }) => {
      if (!/^[\w-]+$/.test(name))
        throw new UsageError({ problem: "A task's name takes only letters, digits, _ and -." });
      const file = `${name}.yaml`;
      if (existsSync(file))
        throw new InputError({ where: file, problem: 'this file exists.', fix: 'Choose another name.' });
      writeFileSync(
        file,
        readFileSync(packagePath('data/task-template.yaml'), 'utf8').replace('my-task', `"${name}"`),
      );
      show(
        flags,
        { file },
        () => `Wrote ${file}.`,
        `edit it, then pass --task ${file} to \`judgecheck import\` or \`judgecheck serve\`.`,
      );
    });
}
