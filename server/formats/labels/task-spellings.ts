import { unique } from '../../core/collections.js';
import type { TerminalRemark } from '../../core/remark.js';
import { mapped } from '../../core/spelling.js';
import { answerRules, meantLabel, type Task } from '../../core/task.js';
import { findName } from '../../core/text.js';
import { describeReadings } from './spellings.js';

/** Announces the answers that were read as a label of the task, but are neither its name nor its title. */
export function describeSpellings(
  task: Task,
  answers: Iterable<string>,
  map?: [string, string][],
): TerminalRemark[] {
  const { read } = answerRules(task);
  const titles = task.labels.map(({ title }) => title);
  const isPlain = (text: string): boolean => (read(text) ?? findName(titles, text)) !== undefined;
  const guesses = unique(answers).flatMap((text): [string, string][] => {
    const label = meantLabel(task, text, map);
    return label === undefined || isPlain(mapped(text, map)) ? [] : [[text, label]];
  });
  return describeReadings(new Map(guesses));
}
