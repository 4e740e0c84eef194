import { readFileSync } from 'node:fs';
import { manualPage } from '../core/package.js';
import { taskSchema, type Task } from '../core/task.js';
import { parseYaml } from '../core/yaml.js';

export function readTaskFile(path: string): Task {
  return parseYaml(readFileSync(path, 'utf8'), taskSchema, {
    path,
    fix: `${manualPage('tasks')} describes every key of a task file.`,
  });
}
