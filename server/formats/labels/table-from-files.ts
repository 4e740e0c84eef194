// Turns label files, with no study, into what the report takes.
import { basename } from 'node:path';
import type { LabelTable } from '../../core/label-table.js';
import { count } from '../../core/text.js';
import { asPartlyLabelled } from '../../sampling/partly-labelled.js';
import { hashFile } from '../files.js';
import { answersIn, isNameless } from './answers.js';
import { buildLabelTable } from './build-table.js';
import type { TableAnswer } from './cells.js';
import { warnOfNames } from './doubts.js';
import { describeLayout, readLayouts, type Reading } from './read-layouts.js';
import type { LabelFlags } from './flags.js';
import { labelFilesIn } from './plain-tables.js';
import { spellAnswers } from './spellings.js';
import { withPairs } from './votes.js';

export async function readLabelFiles(
  paths: string[],
  flags: LabelFlags,
): Promise<{ table: LabelTable; notices: string[]; paths: string[] }> {
  const { answers, notices, warnings, isAnyNameless, isJoined } = await readAnswers(paths, flags);
  const table = tableFromAnswers(answers, flags);
  const files = labelFilesIn(paths);
  for (const path of files) table.sources.push({ name: basename(path), sha256: await hashFile(path) });
  // The report may be published, and so names no folder.
  const withoutFolders = (text: string): string =>
    files.reduce((short, path) => short.replaceAll(path, () => basename(path)), text);
  table.warnings.unshift(...warnings.map(withoutFolders));
  if (isAnyNameless) table.nameless = true;

  const joined = table.items.filter(({ ratings, verdicts }) => ratings.size + verdicts.size > 1).length;
  if (isJoined)
    notices.push(
      `${joined} of ${count(table.items.length, 'item')} joined: they have answers from more than one rater.`,
    );
  return { table, notices, paths: files };
}

export function tableFromAnswers(cells: TableAnswer[], flags: LabelFlags): LabelTable {
  const spelled = spellAnswers(cells, flags);
  const warnings = [...spelled.warnings, ...warnOfNames(spelled.answers)];
  return asPartlyLabelled(withPairs(buildLabelTable(cells, { ...spelled, warnings }), cells, flags));
}

interface Answers extends Omit<Reading, 'layouts'> {
  answers: TableAnswer[];
  isAnyNameless: boolean;
  isJoined: boolean;
}

/** A function of its own, so that the tables' memory can be freed before the items are built. */
export async function readAnswers(paths: string[], flags: LabelFlags): Promise<Answers> {
  const { layouts, notices, warnings } = await readLayouts(paths, flags);
  return {
    answers: answersIn(layouts, flags),
    notices: [...notices, ...layouts.map((layout) => describeLayout(layout))],
    warnings,
    isAnyNameless: layouts.some(isNameless),
    isJoined: layouts.length > 1,
  };
}
