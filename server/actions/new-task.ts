import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { parseDocument } from 'yaml';
import { InputError, UsageError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import { rulesFor } from '../core/scales/scales.js';
import { firstIssue } from '../core/schema.js';
import { taskSchema } from '../core/task.js';
import { count, listed } from '../core/text.js';
import type { LabelFlags } from '../formats/labels/flags.js';
import { spellAnswers } from '../formats/labels/spellings.js';
import { readAnswers } from '../formats/labels/table-from-files.js';
import { excerpt } from '../formats/table.js';

/** Writes a commented task file into the current folder. `from` is a table whose labels it takes. */
export async function writeTaskTemplate(
  name: string,
  { from, ...flags }: LabelFlags & { from?: string } = {},
): Promise<{ file: string; notices: string[] }> {
  if (!/^[\w-]+$/.test(name))
    throw new UsageError({ problem: "A task's name takes only letters, digits, _ and -." });
  const file = `${name}.yaml`;
  if (existsSync(file))
    throw new InputError({ where: file, problem: 'this file exists.', fix: 'Choose another name.' });
  const template = readFileSync(
    packagePath('data/task-templates', `${flags.scale ?? 'nominal'}.yaml`),
    'utf8',
  ).replace('my-task', `"${name}"`);
  const { text, notices } =
    from === undefined ? { text: template, notices: [] } : await fromTable(template, name, from, flags);
  writeFileSync(file, text);
  return { file, notices };
}

async function fromTable(
  template: string,
  name: string,
  path: string,
  flags: LabelFlags,
): Promise<{ text: string; notices: string[] }> {
  const { answers, notices } = await readAnswers([path], flags);
  const { spec, warnings } = spellAnswers(answers, flags);
  const { labels, positive, range, tolerance = 0 } = spec;

  const task = parseDocument(
    template
      .replace('# tolerance:', 'tolerance:')
      .replace(
        /^#.*/,
        '# A judgecheck task. Its labels come from a table; write its question and guidelines.',
      ),
  );
  task.set('title', name);
  task.set('question', 'Which answer fits this reply?');
  if (range) task.set('range', task.createNode(range, { flow: true }));
  else task.set('labels', task.createNode(labels.map((label) => ({ name: label, title: label }))));
  // As in `agree`, so that the study's figures are the table's.
  if (rulesFor(spec).takesScores) task.set('tolerance', tolerance);
  const hasPositive = task.has('positive');
  if (hasPositive) task.set('positive', task.createNode(positive.length > 0 ? positive : labels.slice(0, 1)));
  task.set('guidelines', 'Give the answer that fits best.\n');
  task.set('examples', task.createNode([]));
  const { error } = taskSchema.safeParse(task.toJS());
  if (error)
    throw new InputError({
      where: path,
      problem: `a task can't have these ${count(labels.length, 'label')} (${firstIssue(error)}): ${listed(labels.map(excerpt), 12)}.`,
      fix: 'Join or drop some with --map FROM=TO, or list them all with --labels.',
    });
  const guess = positive.length > 0 ? '' : ', for want of an obvious one';
  return {
    text: String(task),
    notices: [
      ...notices,

      ...warnings,
      hasPositive
        ? `The labels are ${listed(labels, 11)}. The positive one is ${listed(positive) || labels[0]}${guess}.`
        : `An answer is ${rulesFor(spec).expected}, as in the table. Widen that in the file if the scale goes further.`,
    ],
  };
}
