// The `item,annotator,label` table of a study, in and out.
import { InputError } from '../../core/errors.js';
import { fold } from '../../core/text.js';
import type { Entry, LabelStatus } from '../../study/ledger.js';
import { toCsv } from '../csv.js';
import { columnIndex, describeColumns, isMissing } from '../table.js';
import { itemOf, type AnswerFlags } from './answers.js';
import type { Layout } from './columns.js';
import { readLayouts } from './files.js';

const STATUSES: LabelStatus[] = ['counted', 'tiebreak', 'late', 'excluded'];

export interface LabelRow {
  where: string;
  item: string;
  annotator: string;
  text: string;
  note?: string;
  /** As JSON. */
  marks?: string;
  status: LabelStatus;
  mined: boolean;
  ruling?: { label: string; reason: string };
}

/** The rows that hold a label, and how many had none. */
export async function readLabelRows(
  paths: string[],
  flags: AnswerFlags,
): Promise<{ rows: LabelRow[]; empty: number; notices: string[] }> {
  // Naming no judge keeps a verdict column from being guessed.
  const { layouts, notices } = await readLayouts(paths, { ...flags, judge: [] });
  const rows = layouts.flatMap((layout) => rowsOf(layout, flags));
  const given = rows.filter(({ text }) => !isMissing(text));
  return { rows: given, empty: rows.length - given.length, notices };
}

function rowsOf({ table, id, ratings, status }: Layout, { idPattern }: AnswerFlags): LabelRow[] {
  if (id < 0)
    throw new InputError({
      where: table.path,
      problem: 'there is no "item" column.',
      fix: describeColumns(table),
    });
  const [note, marks, ruling, reason] = ['note', 'marks', 'adjudicated', 'adjudication_reason'].map((name) =>
    columnIndex(table, name),
  );
  return table.rows.flatMap(({ where, cells }) =>
    ratings.map(({ column, annotator }): LabelRow => ({
      where,
      item: cells[id] && itemOf(where, cells[id], idPattern),
      annotator: typeof annotator === 'string' ? annotator : cells[annotator],
      text: cells[column],
      note: cells[note] || undefined,
      status: STATUSES.find((known) => known === fold(cells[status] ?? '')) ?? 'counted',
      marks: cells[marks] || undefined,
      mined: cells[status] === 'mined',
      ruling: cells[ruling] ? { label: cells[ruling], reason: cells[reason] ?? '' } : undefined,
    })),
  );
}

/** Each person's latest label on each item. */
export function labelsCsv(ledger: Entry[]): string {
  return toCsv(
    [
      'item',
      'annotator',
      'label',
      'note',
      'status',
      'adjudicated',
      'adjudication_reason',
      'conversation',
      'turn',
      'guidelines',
      'time',
      'marks',
    ],
    ledger.flatMap(({ id, kind, labels, ruling, conversation, turn }) =>
      labels.map(({ person, label, note, status, guidelines, createdAt, marks }) => [
        id,
        person.name,
        label,
        note,
        kind === 'mined' && status === 'counted' ? kind : status,
        ruling?.label,
        ruling?.reason,
        conversation,
        turn || null,
        guidelines,
        new Date(createdAt).toISOString(),
        marks,
      ]),
    ),
  );
}
