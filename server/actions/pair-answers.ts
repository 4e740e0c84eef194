// A file of answers on pairs may say first and second, as a blind export asks, or A and B.
import { allOrNothing } from '../core/errors.js';
import { A, B } from '../core/pair.js';
import { mapped } from '../core/spelling.js';
import { meantLabel, type Task } from '../core/task.js';
import { fold } from '../core/text.js';
import type { Db } from '../store/database.js';
import { findItem } from '../store/items.js';
import { withPositionAsSide } from '../study/shown.js';

interface Row {
  where: string;
  item: string;
  text: string;
  /** The row is from the blind sheet, which shows a first and a second reply but not which is A or B. */
  isBlind?: boolean;
}

/**
 * Turns positions (first, second) into sides (A, B), but only for rows with an exported item id: in other files
 * "first" may just mean column A. The returned `map` is empty if it has been applied here.
 */
export function withSides<Given extends Row>(
  db: Db,
  task: Task,
  rows: Given[],
  map: [string, string][] = [],
): { rows: Given[]; map: [string, string][] } {
  if (task.unit !== 'pair') return { rows, map };
  const problems: string[] = [];
  const translated = rows.map((row) => {
    const item = findItem(db, task.name, fold(row.item));
    const answer = mapped(row.text, map);
    if (row.isBlind && [A, B].includes(meantLabel(task, answer) ?? ''))
      problems.push(
        `${row.where}: "${answer}" names a side, but this sheet shows only a first and a second reply.`,
      );
    return { ...row, text: item ? withPositionAsSide(db, task, item.id, answer) : answer };
  });
  allOrNothing(
    problems,
    'Write first, second or tie. If A means the first here, pass --map A=first --map B=second.',
  );
  return { rows: translated, map: [] };
}
