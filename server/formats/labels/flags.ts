import type { ScaleName } from '../../core/scales/rules.js';
import { commaList } from '../../core/text.js';
import { columnIndex, type Columns } from '../table.js';

/** What the user says of label files. A column can be a dotted path. */
export interface LabelFlags {
  layout?: 'wide' | 'long' | 'people' | 'counts';
  sheet?: string;
  /** The path to the list of records in a JSON document. */
  rows?: string;
  /** One column, or several with commas between. */
  id?: string;
  /** The part of the id on which files join: its first group, or else the whole match. */
  idPattern?: RegExp;
  /** The columns that are items, where a row is a person. */
  items?: RegExp;
  raters?: string[];
  rater?: string;
  label?: string;
  judge?: string[];
  reference?: string;
  by?: string[];
  /** The question, in an export that has several. */
  field?: string;
  scale?: ScaleName;
  labels?: string[];
  /** A column of the first judge's scores, beside its yes-or-no verdicts. */
  score?: string;
  /** For pairs: each judge's column of answers with B shown first, and `[role, column]` for replies and models. */
  swapped?: string[];
  /** As `swapped`, but there A means the reply that was shown first. */
  swappedByPlace?: string[];
  columns?: [string, string][];
  /** Answers to be read as another: `[from, to]`. */
  map?: [string, string][];
  positive?: string[];
  /** Each Label Studio export is one person's, though they are of one project. */
  personPerFile?: boolean;
  /** Where there is a task: whether an answer means one of its labels. */
  isLabel?: (answer: string) => boolean;
}

/** The columns of `--id`. One column's own name may hold a comma. */
export function idNames(table: Columns, id: string | undefined): string[] {
  if (id === undefined) return [];
  return columnIndex(table, id) >= 0 ? [id] : commaList(id);
}

/** The columns that the flags name, apart from judges, who may be raters instead. */
export function namedColumns(table: Columns, flags: LabelFlags): string[] {
  const { id, raters = [], rater, label, reference, score, by = [], layout, labels = [] } = flags;
  const ofPairs = [
    ...(flags.swapped ?? []),
    ...(flags.swappedByPlace ?? []),
    ...(flags.columns ?? []).map(([, column]) => column),
  ];
  const votes = layout === 'counts' ? labels : [];
  return [
    ...idNames(table, id),
    ...raters,
    rater,
    label,
    reference,
    score,
    ...by,
    ...votes,
    ...ofPairs,
  ].flatMap((name) => name ?? []);
}
