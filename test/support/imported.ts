import { EXPORTS } from '../../server/actions/export.js';
import { chooseTask } from '../../server/study/tasks.js';
import { tempFile } from './files.js';
import { importPaths, newStudy } from './study.js';

export const PASS_OR_FAIL = 'labels: [pass, fail]';

/** A study about a shipped task, or about one that has these lines. */
export function studyAbout(task) {
  if (!task.includes(':')) return newStudy(task);
  const study = newStudy();
  const file = tempFile('own.yaml', `name: own\nquestion: Is it usable?\nguidelines: Decide.\n${task}\n`);
  return { ...study, task: chooseTask(study.db, file) };
}

/** Imports one file, and adds what the study then holds and all that was said. `columns` is as typed. */
export async function imported(
  content,
  { task = 'attempt', name = 't', columns = '', study = studyAbout(task), ...options } = {},
) {
  const roles = columns ? columns.split(',').map((pair) => pair.split('=')) : undefined;
  const result = await importPaths(study, [tempFile(name, content)], { columns: roles, ...options });
  return {
    ...result,
    study,
    stored: [...EXPORTS.conversations(study.db)].map((line) => JSON.parse(line)),
    said: [...result.notices, ...result.skipped.map(({ reason }) => reason)].join('\n'),
  };
}
