// Turns label files, with no study, into what the report takes.
import { basename } from 'node:path';
import type { LabelTable } from '../../core/label-table.js';
import { count } from '../../core/text.js';
import { asPartlyLabelled } from '../../sampling/partly-labelled.js';
import { hashFile } from '../files.js';
import { answersIn, isNameless, type TableAnswer } from './answers.js';
import { buildLabelTable } from './build-table.js';
import { describeLayout, readLayouts } from './files.js';
import type { LabelFlags } from './flags.js';
import { labelFilesIn } from './sources.js';
import { spellAnswers } from './spellings.js';
import { withPairs } from './votes.js';

export async function readLabelFiles(
  paths: string[],
  flags: LabelFlags,
): Promise<{ table: LabelTable; notices: string[]; paths: string[] }> {
  const {
    result: table,
    layouts,
    notices,
    warnings,
  } = await readLayouts(paths, flags, {
    finish: (reading, own) => tableFromAnswers(answersIn(reading.layouts, own), own),
  });
  const files = labelFilesIn(paths);
  for (const path of files) table.sources.push({ name: basename(path), sha256: await hashFile(path) });
  // The report may be published, and so names no folder.
  const withoutFolders = (text: string): string =>
    files.reduce((short, path) => short.replaceAll(path, () => basename(path)), text);
  table.warnings.unshift(...warnings.map(withoutFolders));
  if (layouts.some(isNameless)) table.nameless = true;

  notices.push(...layouts.map((layout) => describeLayout(layout)));
  const joined = table.items.filter(({ ratings, verdicts }) => ratings.size + verdicts.size > 1).length;
  if (layouts.length > 1)
    notices.push(
      `${joined} of ${count(table.items.length, 'item')} joined: they have answers from more than one rater.`,
    );
  return { table, notices, paths: files };
}

export function tableFromAnswers(cells: TableAnswer[], flags: LabelFlags): LabelTable {
  return asPartlyLabelled(withPairs(buildLabelTable(cells, spellAnswers(cells, flags)), cells, flags));
}
