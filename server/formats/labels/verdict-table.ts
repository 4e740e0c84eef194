// A table with one judge's verdict on an item in each row.
import { InputError } from '../../core/errors.js';
import { columnIndex, columnKey, describeColumns, firstColumn, type Columns, type Table } from '../table.js';
import { KEY_COLUMN } from '../tables/one-object.js';
import { openTables } from '../tables/open-table.js';
import { answerText, itemName, rowId } from './cells.js';
import { refuseObjects } from './misreadings.js';
import { findLayout } from './columns.js';
import { requireColumns } from './read-layouts.js';
import { idNames, type LabelFlags } from './flags.js';
import { expectedBy, IDS, obviousLabelColumns, RATIONALES } from './names.js';
import { unclearId } from './repeats.js';
import { isScoreCell, readScore } from './score-cells.js';
import { plainSource } from './plain-tables.js';

export interface VerdictRow {
  where: string;
  item: string;
  text: string;
  rationale?: string;
  score?: number;
}

/** `judge` is the judge's name, which may be that of its column. */
export async function readVerdictRows(
  path: string,
  judge: string,
  flags: LabelFlags,
): Promise<{ rows: VerdictRow[]; notices: string[] }> {
  const sheets = await openTables(path, expectedBy(flags), flags);
  const hasId = (sheet: Columns): boolean =>
    flags.id !== undefined
      ? idNames(sheet, flags.id).some((name) => columnIndex(sheet, name.split('.')[0]) >= 0)
      : firstColumn(sheet, [...IDS, KEY_COLUMN]) >= 0;
  const withItems = sheets.some(hasId) ? sheets.filter(hasId) : sheets.slice(0, 1);
  const notices = sheets
    .filter((sheet) => !withItems.includes(sheet))
    .map((sheet) => `${sheet.path}: left out, as this sheet names no items.`);

  const rows: VerdictRow[] = [];
  for (const sheet of withItems) {
    const label = flags.label ?? verdictColumn(sheet, judge, flags);
    // The one column of answers is read as a person's would be.
    const own = { ...flags, label: undefined, raters: [label] };
    const source = await plainSource(sheet, judge, own, notices);
    requireColumns([source], own);
    const { table, id } = findLayout(source, own, true);
    if (id.length === 0) throw unclearId(table);
    const [answers, rationale] = [columnIndex(table, label), firstColumn(table, RATIONALES)];
    refuseObjects({ table, ratings: [], judges: [{ column: answers, name: judge }], reference: -1 });
    notices.push(
      `${table.path}: items from ${id.map((column) => table.columns[column]).join(',')}; verdicts from ${table.columns[answers]}.`,
    );
    const score = scoreColumn(table, answers, flags, notices);

    for (const { where, cells } of table.rows)
      rows.push({
        where,
        item: itemName(where, rowId(cells, id), flags.idPattern),
        text: answerText(cells[answers], flags.map),
        rationale: cells[rationale] || undefined,
        score: score < 0 ? undefined : readScore(where, cells[score]),
      });
  }
  return { rows, notices };
}

function verdictColumn(table: Columns, judge: string, flags: LabelFlags): string {
  const ids = flags.id ? idNames(table, flags.id).map(columnKey) : [...IDS, KEY_COLUMN];
  const judges = obviousLabelColumns(table).judge;
  const rest = table.columns.filter((name) => ![...ids, ...RATIONALES].includes(columnKey(name)));
  // In a table that has people's labels too, "label" may be theirs.
  const column = firstColumn(table, [
    ...(columnIndex(table, 'item') >= 0 ? ['label'] : []),
    judge,
    'verdict',
    ...(judges.length === 1 ? judges : []),
    'label',
    ...(rest.length === 1 ? rest : []),
    ...(flags.score ? [] : ['score']),
  ]);
  if (column >= 0) return table.columns[column];
  throw new InputError({
    where: table.path,
    problem: `a table of verdicts needs the columns "item" and "label". ${describeColumns(table)}`,
    fix: 'Name others with --id COL and --label COL.',
  });
}

/** Without `--score`, a column that is called "score" counts only if it holds numbers. */
function scoreColumn(table: Table, answers: number, flags: LabelFlags, notices: string[]): number {
  const score = columnIndex(table, flags.score ?? 'score');
  if (score < 0 || score === answers) return -1;
  const counts = flags.score !== undefined || table.rows.every(({ cells }) => isScoreCell(cells[score]));
  const name = table.columns[score];
  notices.push(
    `${table.path}: ${counts ? `scores from ${name}` : `left out ${name}, as not all of it is numbers`}.`,
  );
  return counts ? score : -1;
}
