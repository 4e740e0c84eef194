// Rows that are not to be counted: those that the tool which wrote a table marks so, and what is written below it.
import { count, listed } from '../../core/text.js';
import { columnIndex, columnKey, type Row, type Table } from '../table.js';

/** Each tool is recognised by a column that only it writes (`sign`), as "status" means something else in other tables. */
const MARKS = [
  { tool: 'Mechanical Turk', sign: 'AssignmentStatus', column: 'AssignmentStatus', values: ['rejected'] },
  {
    tool: 'Prolific',
    sign: 'Submission id',
    column: 'Status',
    values: ['rejected', 'returned', 'timed-out', 'screened out'],
  },
  { tool: 'Argilla', sign: 'user_id', column: 'status', values: ['draft', 'discarded'] },
  { tool: 'Prodigy', sign: '_task_hash', column: 'answer', values: ['ignore'] },
  { tool: 'Appen', sign: '_unit_id', column: '_tainted', values: ['true'] },
  {
    tool: 'Qualtrics',
    sign: 'ResponseId',
    column: 'Status',
    values: ['survey preview', 'survey test', 'spam'],
  },
];

const NAMES_A_FIGURE =
  /^((grand )?totals?|sum|count|mean|average|(\S+ )?(agreement|accuracy|kappa)|krippendorff\S* alpha) ?[:=]?$/i;

/** A name and only numbers: "Total,3,3" or "Cohen's kappa,0.5". */
function isSummary({ cells }: Row): boolean {
  const [name = '', ...figures] = cells.filter(Boolean);
  return NAMES_A_FIGURE.test(name) && figures.every((cell) => /^[\d.,% -]+$/.test(cell));
}

/** The index after the last row of data. People put totals, figures and remarks below it. */
function endOfData({ rows }: Table): number {
  const isLone = ({ cells }: Row): boolean => !cells.slice(1).some(Boolean);
  const startsWithWords = ({ cells }: Row): boolean => cells[0].includes(' ');
  const data = rows.filter((row) => !isLone(row) && !isSummary(row));
  if (data.length === 0) return rows.length;
  // Where the first column holds the items' text, words on their own are an item with no labels yet.
  const allowsRemarks = !data.some(startsWithWords);
  const isRemark = (row: Row): boolean => allowsRemarks && isLone(row) && startsWithWords(row);
  return rows.findLastIndex((row) => !isSummary(row) && !isRemark(row)) + 1;
}

export function countedRows(table: Table, notices: string[]): Table {
  let rows = table.rows.slice(0, endOfData(table));
  const below = table.rows.slice(rows.length);
  if (below.length > 0)
    notices.push(
      `${below[0].where}: left out the last ${count(below.length, 'row')}, as totals or remarks below the table.`,
    );
  for (const { tool, sign, column, values } of MARKS) {
    if (columnIndex(table, sign) < 0) continue;
    const at = columnIndex(table, column);
    const kept = rows.filter(({ cells }) => !values.map(columnKey).includes(columnKey(cells[at] ?? '')));
    if (kept.length < rows.length)
      notices.push(
        `${table.path}: left out ${count(rows.length - kept.length, 'row')} that ${tool} marks in ${column} (${listed(values)}).`,
      );
    rows = kept;
  }
  return { ...table, rows };
}
