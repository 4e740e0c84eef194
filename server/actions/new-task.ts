import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { InputError, UsageError } from '../core/errors.js';
import { packagePath } from '../core/package.js';

/** Writes the commented template into the current folder, and returns the file's name. */
export function writeTaskTemplate(name: string): string {
  if (!/^[\w-]+$/.test(name))
    throw new UsageError({ problem: "A task's name takes only letters, digits, _ and -." });
  const file = `${name}.yaml`;
  if (existsSync(file))
    throw new InputError({ where: file, problem: 'this file exists.', fix: 'Choose another name.' });
  const template = readFileSync(packagePath('data/task-template.yaml'), 'utf8');
  writeFileSync(file, template.replace('my-task', `"${name}"`));
  return file;
}
