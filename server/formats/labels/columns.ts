// Which columns of a label table hold what: from flags, or else from obvious names.
import { basename, extname } from 'node:path';
import { unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { columnIndex, columnKey, describeColumns, firstColumn, type Table } from '../table.js';

export interface ColumnFlags {
  id?: string;
  raters?: string[];
  rater?: string;
  label?: string;
  judge?: string[];
  reference?: string;
  by?: string[];
  /** The question, in a Label Studio export. */
  field?: string;
}

/** Indexes of columns; -1 where the table has none. */
export interface Layout {
  table: Table;
  id: number;
  /** Columns of people's labels, each with the name of its annotator or the column that gives one for each row. */
  ratings: { column: number; annotator: string | number }[];
  judges: { column: number; name: string }[];
  reference: number;
  /** Only in a table that `export labels` wrote: another table's "status" is its own affair. */
  status: number;
  fields: { column: number; name: string }[];
}

const PERSON = '(annotator|rater|coder|labell?er|worker|reviewer|human|person)';
const IDS = [
  'item',
  'item_id',
  'id',
  'idx',
  'uid',
  'uuid',
  'example_id',
  'sample_id',
  'task_id',
  'question_id',
  'index',
];
const LABELS = ['label', 'human_label', 'annotation', 'answer', 'rating', 'choice'];
const REFERENCES = [
  'reference',
  'adjudicated',
  'adjudicated_label',
  'final_label',
  'gold',
  'gold_label',
  'ground_truth',
];
const FIELDS = ['category', 'turn', 'model'];
const NAMES_A_RATER = new RegExp(`^(${PERSON}(_?(id|name|slot|email))?|user(_?(id|name))?)$`);
const IS_A_RATER = new RegExp(
  `^((${PERSON}|annotation|label|r)_?\\d+|${PERSON}(_.+)?|annotation_[a-z])(_label)?$`,
);
const IS_A_JUDGE = /(^|_)(judge|verdict|evaluator|grader|llm|gpt|claude|gemini)/;
const IS_NO_LABEL =
  /(^|_)(notes?|comments?|rationale|reason(ing)?|explanation|confidence|time|date|id|name|model|prompt|text|output|response|count|agreement|error)$/;

export function soundsLikeAJudge(name: string): boolean {
  return IS_A_JUDGE.test(columnKey(name)) && !IS_A_RATER.test(columnKey(name));
}

/** Whether a name is likely that of a column, to tell the header from rows above it. */
export function expectedBy(flags: ColumnFlags): (column: string) => boolean {
  const { id, raters = [], rater, label, judge = [], reference } = flags;
  const named = [id, ...raters, rater, label, ...judge, reference].flatMap((name) =>
    name ? columnKey(name) : [],
  );
  const known = [...named, ...IDS, ...LABELS, ...REFERENCES, ...FIELDS];
  return (column) =>
    known.includes(columnKey(column)) ||
    [NAMES_A_RATER, IS_A_RATER, IS_A_JUDGE].some((pattern) => pattern.test(columnKey(column)));
}

export function layoutsOf(tables: Table[], flags: ColumnFlags): Layout[] {
  const required = [
    flags.id,
    ...(flags.raters ?? []),
    flags.rater,
    flags.label,
    flags.reference,
    ...(flags.by ?? []),
  ];
  for (const name of required) {
    if (name !== undefined && tables.every((table) => columnIndex(table, name) < 0))
      throw noSuchColumn(tables[0], name);
  }
  const owners = fileOwners(tables.map(({ path }) => path));
  const layouts = tables.map((table, index) => layoutOf(table, flags, owners[index]));

  // Files that each have one column of the same name ("human") are a file for each annotator.
  const names = layouts.flatMap(({ ratings }) => ratings.map(({ annotator }) => annotator));
  if (names.length > 1 && typeof names[0] === 'string' && names.every((name) => name === names[0])) {
    layouts.forEach(({ ratings }, index) => ratings.forEach((rating) => (rating.annotator = owners[index])));
  }
  for (const { table, id, ratings, judges, reference } of layouts) {
    const holdsPeople = layouts.some((other) => other.ratings.length > 0 || other.reference >= 0);
    if (!holdsPeople || (ratings.length + judges.length === 0 && reference < 0)) {
      throw new InputError({
        where: table.path,
        problem: `it isn't clear which columns hold people's labels. ${describeColumns(table)}`,
        fix: 'Pass --raters A,B for a column a person, --rater COL --label COL for a row a label, or --label COL for a file a person.',
      });
    }
    if (id < 0 && (tables.length > 1 || ratings.some(({ annotator }) => typeof annotator === 'number'))) {
      throw new InputError({
        where: table.path,
        problem: `it isn't clear which column names the item. ${describeColumns(table)}`,
        fix: 'Pass --id COL.',
      });
    }
  }
  return layouts;
}

export function noSuchColumn(table: Table, name: string): InputError {
  return new InputError({
    where: table.path,
    problem: `there is no column "${name}".`,
    fix: describeColumns(table),
  });
}

function layoutOf(table: Table, flags: ColumnFlags, owner: string): Layout {
  const { columns } = table;
  const indexes = (names: readonly string[]): number[] =>
    unique(names.map((name) => columnIndex(table, name))).filter((index) => index >= 0);
  const obvious = obviousLabelColumns(table);
  // Once a flag names a column of labels, no judge or reference is guessed.
  const guessing = !(flags.raters || flags.rater || flags.label || flags.judge || flags.reference);

  const id = firstColumn(table, flags.id ? [flags.id] : IDS);
  const judges = indexes(flags.judge ?? (guessing ? obvious.judge : []));
  const reference = firstColumn(table, flags.reference ? [flags.reference] : guessing ? REFERENCES : []);
  const isFree = (index: number): boolean => ![id, reference, ...judges].includes(index);
  const label = indexes(flags.label ? [flags.label] : LABELS).find(isFree);
  const rater = indexes(
    flags.rater ? [flags.rater] : columns.filter((column) => NAMES_A_RATER.test(columnKey(column))),
  ).find(isFree);
  const wide = (names: readonly string[]): Layout['ratings'] =>
    indexes(names)
      .filter(isFree)
      .map((column) => ({ column, annotator: columns[column] }));

  const ratings = ((): Layout['ratings'] => {
    if (flags.raters) return wide(flags.raters);
    if (label !== undefined && rater !== undefined) return [{ column: label, annotator: rater }];
    if (flags.rater) return [];
    const people = flags.label ? [] : wide(obvious.human);
    if (people.length > 0) return people;
    return label === undefined ? [] : [{ column: label, annotator: owner }];
  })();
  return {
    table,
    id,
    ratings,
    judges: judges.map((column) => ({ column, name: columns[column] })),
    reference,
    status: columnIndex(table, 'adjudication_reason') < 0 ? -1 : columnIndex(table, 'status'),
    fields: (flags.by ?? FIELDS).flatMap((name) => indexes([name]).map((column) => ({ column, name }))),
  };
}

/** The name of each file's annotator: the file's own, or its path where names repeat. */
export function fileOwners(paths: string[]): string[] {
  const stems = paths.map((path) => basename(path, extname(path)));
  return unique(stems).length === stems.length ? stems : paths;
}

/** The columns whose names say that they hold a judge's, a person's or the adjudicated labels. */
export function obviousLabelColumns({ columns }: Table): Record<'judge' | 'human' | 'reference', string[]> {
  const labelled = columns.filter((column) => !IS_NO_LABEL.test(columnKey(column)));
  const isPerson = (key: string): boolean =>
    IS_A_RATER.test(key) && (key === 'human' || !NAMES_A_RATER.test(key));
  return {
    judge: labelled.filter(soundsLikeAJudge),
    // A lone "annotator" column holds names, not labels.
    human: labelled.filter((column) => isPerson(columnKey(column))),
    reference: columns.filter((column) => REFERENCES.includes(columnKey(column))).slice(0, 1),
  };
}
