// Label files as rows for a study to store.
import { InputError } from '../../core/errors.js';
import { mapped } from '../../core/spelling.js';
import { fold } from '../../core/text.js';
import { UNITS, type UnitName } from '../../core/units.js';
import type { LabelStatus } from '../../study/item-answers.js';
import { columnIndex, isMissing } from '../table.js';
import { annotatorName } from './answers.js';
import { answerText, itemName, rowId } from './cells.js';
import { isByMachine, type Layout } from './columns.js';
import { describeLayout, readLayouts } from './read-layouts.js';
import type { LabelFlags } from './flags.js';

const STATUSES: LabelStatus[] = ['counted', 'tiebreak', 'late', 'excluded'];

/** The columns of a blind sheet that hold a pair's replies, in the order in which they are shown. */
export function replyColumns(unit: UnitName): string[] {
  return UNITS[unit].positions.map(({ name }) => `${name}_reply`);
}

export interface LabelRow {
  where: string;
  item: string;
  annotator: string;
  /** Another name under which the study may already have the annotator. */
  alias?: string;
  text: string;
  note?: string;
  /** As JSON. */
  marks?: string;
  status: LabelStatus;
  mined: boolean;
  /** It is from a blind sheet of pairs. */
  isBlind?: boolean;
  ruling?: { label: string; reason: string };
}

/** The rows that hold a label, and how many had none. `isLabel` keeps a label such as "N/A" from counting as none. */
export async function readLabelRows(
  paths: string[],
  flags: LabelFlags,
  isLabel: (text: string) => boolean,
): Promise<{ rows: LabelRow[]; empty: number; notices: string[] }> {
  // Naming no judge keeps a verdict column from being guessed.
  const { layouts, notices, warnings } = await readLayouts(paths, { ...flags, judge: [] }, true);
  const rows = layouts.flatMap((layout) => labelRows(layout, flags));
  const given = rows.filter(({ text }) => !isMissing(mapped(text, flags.map)) || isLabel(text));
  // A table that `export labels` wrote leaves nothing to guess.
  const readings = layouts
    .filter(({ status }) => status < 0)
    .map((layout) => describeLayout(layout, extraColumns(layout)));
  return { rows: given, empty: rows.length - given.length, notices: [...notices, ...readings, ...warnings] };
}

function extraColumns({ table }: Layout): number[] {
  return ['note', 'marks', 'adjudicated', 'adjudication_reason'].map((name) => columnIndex(table, name));
}

function labelRows(layout: Layout, { idPattern, map }: LabelFlags): LabelRow[] {
  const { table, id, ratings, status, aliases } = layout;
  const [note, marks, ruling, reason] = extraColumns(layout);
  const isBlind = replyColumns('pair').every((name) => columnIndex(table, name) >= 0);
  const byPeople = table.rows.filter((row) => !isByMachine(layout, row));
  return byPeople.flatMap((row) =>
    ratings.map((rating): LabelRow => {
      const { where, cells } = row;
      const annotator = annotatorName(row, rating);
      if (annotator === undefined)
        throw new InputError({
          where: table.path,
          problem: "this table doesn't say whose each label is, which a study must know.",
          fix: 'Name that column with --rater, or get the figures from `judgecheck agree`.',
        });
      return {
        where,
        item: rowId(cells, id) && itemName(where, rowId(cells, id), idPattern),
        annotator,
        alias: aliases?.get(annotator),
        text: answerText(cells[rating.column], map),
        note: cells[note] || undefined,
        status: STATUSES.find((known) => known === fold(cells[status] ?? '')) ?? 'counted',
        marks: cells[marks] || undefined,
        isBlind,
        mined: cells[status] === 'mined',
        ruling: cells[ruling] ? { label: cells[ruling], reason: cells[reason] ?? '' } : undefined,
      };
    }),
  );
}
