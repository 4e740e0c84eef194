// Records that hold all of an item's labels in a list, as Argilla, doccano and APE's scripts write them.
import { unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { findName, fold, listed } from '../../core/text.js';
import { isObject } from '../json.js';
import { columnIndex, columnKey, excerpt, type Table, type TableStream } from '../table.js';
import { firstRows } from '../tables/header.js';
import { TABLE_LIMITS, tooMany } from '../tables/limits.js';
import { cellValue } from '../tables/records.js';
import { listIn } from './cells.js';
import type { LabelFlags } from './flags.js';
import { LABELS, namesAnAnnotator } from './names.js';

const ANSWER_KEYS = [...LABELS, 'value', 'response', 'verdict', 'vote'];

/** Paths to three lists that run side by side. */
export interface NestedLabels {
  label: string;
  rater: string;
  status: string;
}

/** The list that the flags name, or else the one whose entries each have an annotator and an answer. */
export async function findNestedLabels(
  table: TableStream,
  flags: LabelFlags,
): Promise<NestedLabels | undefined> {
  if (flags.raters || (flags.layout && flags.layout !== 'long')) return undefined;
  const questions = new Map<string, NestedLabels>();
  const search = (path: string, value: unknown): void => {
    if (isObject(value)) for (const [key, inner] of Object.entries(value)) search(`${path}.${key}`, inner);
    const keys = keysOfLists(value);
    const rater = keys.find(namesAnAnnotator);
    const named = flags.label?.startsWith(`${path}.`) ? flags.label.slice(path.length + 1) : undefined;
    const label = named ?? ANSWER_KEYS.flatMap((name) => keys.filter((key) => columnKey(key) === name)).at(0);
    if (rater && label)
      questions.set(path, { label: `${path}.${label}`, rater: `${path}.${rater}`, status: `${path}.status` });
  };
  for (const { cells } of await firstRows(table.rows, 1000))
    cells.forEach((cell, index) => search(table.columns[index], cellValue(cell)));
  // Argilla's flat export has a column for each of the lists.
  for (const rater of table.columns.filter((column) => column.endsWith('.responses.users'))) {
    const question = rater.replace('.responses.users', '');
    questions.set(question, {
      label: `${question}.responses`,
      rater,
      status: `${question}.responses.status`,
    });
  }

  if (flags.label) {
    const named = [...questions.values()].find(({ label }) => label === flags.label);
    return named && { ...named, rater: flags.rater ?? named.rater };
  }
  if (flags.rater || questions.size === 0) return undefined;
  if (flags.field === undefined && questions.size === 1) return [...questions.values()][0];
  const paths = [...questions.keys()];
  const names = paths.map((path) => path.slice(path.lastIndexOf('.') + 1));
  const wanted = flags.field ?? '';
  const chosen = findName(paths, wanted) ?? paths.find((_, index) => findName([names[index]], wanted));
  if (chosen !== undefined) return questions.get(chosen);
  throw unclearQuestion(table.path, names, flags.field);
}

/** The keys that lead to a list: those of a list's entries, or those under which an object has one. */
function keysOfLists(value: unknown): string[] {
  if (Array.isArray(value)) return unique(value.filter(isObject).flatMap((entry) => Object.keys(entry)));
  return isObject(value) ? Object.keys(value).filter((key) => Array.isArray(value[key])) : [];
}

export function unclearQuestion(where: string, questions: string[], field: string | undefined): InputError {
  const problem =
    field === undefined
      ? "it isn't clear which question holds the labels."
      : `nobody answered a question "${field}".`;
  const fix =
    questions.length > 0
      ? `Pass --field with one of ${listed(questions.map(excerpt), 40)}.`
      : 'It has no answer to a Choices, Pairwise, Rating or Number question.';
  return new InputError({ where, problem, fix });
}

/** Gives each entry of the list of labels a row. Drafts and discarded answers become empty. */
export function spreadLists(
  table: Table,
  names: Partial<NestedLabels>,
): { table: Table; unsubmitted: number } {
  const [label, rater, status] = [names.label, names.rater, names.status].map((name) =>
    name === undefined ? -1 : columnIndex(table, name),
  );
  let [size, unsubmitted] = [0, 0];
  const rows = table.rows.flatMap((row) => {
    const { where, cells } = row;
    const [labels, raters, statuses] = [label, rater, status].map((column) => listIn(cells[column] ?? ''));
    if (!labels) return row;
    if (rater >= 0 && (raters?.length ?? 0) !== labels.length)
      throw new InputError({
        where,
        problem: `${names.label} and ${names.rater} are lists of different lengths.`,
      });
    size += labels.length;
    if (size * cells.length > TABLE_LIMITS.heldCells)
      throw tooMany(table.path, TABLE_LIMITS.heldCells, 'cell');
    return (labels.length > 0 ? labels : ['']).map((text, index) => {
      const counts = !/(^|\.)(draft|discarded)$/.test(fold(statuses?.[index] ?? ''));
      unsubmitted += Number(!counts);
      const own = cells.with(label, counts ? text : '');
      return { where, cells: rater < 0 ? own : own.with(rater, raters?.[index] ?? '') };
    });
  });
  return { table: { ...table, rows }, unsubmitted };
}
