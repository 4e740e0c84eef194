// Which columns of a label table hold what: from flags, or else from obvious names.
import { remembered, unique } from '../../core/collections.js';
import { readSide } from '../../core/scales/pairwise.js';
import { speller, truthValue } from '../../core/spelling.js';
import { findName, fold, labelKey } from '../../core/text.js';
import { type Row, columnIndex, columnKey, firstColumn, isMissing, type Table } from '../table.js';
import { KEY_COLUMN } from '../tables/one-object.js';
import { answerText, holdsObject, type Source } from './cells.js';
import { idNames, type LabelFlags } from './flags.js';
import {
  FIELDS,
  IDS,
  LABELS,
  namesAnAnnotator,
  obviousLabelColumns,
  REFERENCES,
  soundsLikeAJudge,
} from './names.js';
import { pairColumns, secondOrders } from './votes.js';

/** A column of people's labels, and whose they are. */
export type Rating = { column: number } & (
  | { kind: 'named'; annotator: string }
  | { kind: 'by column'; annotatorColumn: number }
  | { kind: 'nameless' }
  /** Each cell is the number of nameless people who gave this label. */
  | { kind: 'votes'; label: string }
);

/** Indexes of columns; -1 where the table has none. */
export interface Layout extends Source {
  /** With no column, each row is an item. */
  id: number[];
  ratings: Rating[];
  judges: { column: number; name: string }[];
  reference: number;
  score: number;
  /** Set only for a table that `export labels` wrote, as "status" means something else in other tables. */
  status: number;
  /** In a long table, the column that says whether a person or a machine gave the row's label. */
  source: number;
  fields: { column: number; name: string }[];
}

/** Whether an item has a row for each of its labels. */
export function isLong({ ratings }: Pick<Layout, 'ratings'>): boolean {
  return ratings.some(({ kind }) => kind === 'by column' || kind === 'nameless');
}

export function findLayout(source: Source, given: LabelFlags, isAlone: boolean): Layout {
  const { table } = source;
  const flags = { ...given, ...source.known };
  // Once a flag names a column of labels, no judge or reference is guessed.
  const guessing = !(given.raters || given.rater || given.label || given.judge || given.reference);

  const namedId = indexes(table, idNames(table, flags.id));
  const namedJudges = indexes(table, [...(flags.judge ?? []), ...secondOrders(flags)]);
  const byName = firstColumn(table, flags.reference ? [flags.reference] : guessing ? REFERENCES : []);
  const score = firstColumn(table, flags.score ? [flags.score] : []);
  const ratings = findRatings(source, flags, [...namedId, ...namedJudges, byName, score]);
  // "reference" and "gold" are as often the answer that a reply was graded against.
  const isTarget = guessing && byName >= 0 && holdsOtherAnswers(table, byName, ratings, flags);
  const reference = isTarget ? -1 : byName;
  const taken = ratings.flatMap((rating) =>
    rating.kind === 'by column' ? [rating.column, rating.annotatorColumn] : rating.column,
  );
  const judges = guessing
    ? guessJudges(table, ratings, reference, flags).filter(
        (column) => !taken.includes(column) && column !== score,
      )
    : namedJudges;
  const hasWholeId = namedId.length === idNames(table, flags.id).length;
  return {
    ...source,
    id: flags.id ? (hasWholeId ? namedId : []) : guessId(table, taken, isAlone && isLong({ ratings })),
    ratings,
    judges: judges.map((column) => ({ column, name: table.columns[column] })),
    reference,
    score,
    status: columnIndex(table, 'adjudication_reason') < 0 ? -1 : columnIndex(table, 'status'),
    source: isLong({ ratings }) ? firstColumn(table, ['source_type', 'annotator_kind']) : -1,
    fields: [
      ...(flags.by ?? FIELDS).flatMap((name) => indexes(table, [name]).map((column) => ({ column, name }))),
      ...pairColumns(table, flags, [...taken, ...judges]),
    ],
  };
}

function indexes(table: Table, names: readonly string[]): number[] {
  return unique(names.map((name) => columnIndex(table, name))).filter((index) => index >= 0);
}

/** A column's different answers near the top of the table. */
export function answersAtTop({ rows }: Table, column: number): string[] {
  const texts = rows.slice(0, 1000).map(({ cells }) => answerText(cells[column]));
  return unique(texts).filter((text) => !isMissing(text));
}

/** Whether most of a column's different answers are ones that no person gave. */
function holdsOtherAnswers(
  table: Table,
  column: number,
  ratings: Rating[],
  { isLabel }: LabelFlags,
): boolean {
  const peoples = ratings.slice(0, 20).flatMap((rating) => answersAtTop(table, rating.column));
  const known = new Set(peoples.map(labelKey));
  const answers = answersAtTop(table, column);
  const others = answers.filter((text) => !known.has(labelKey(text)) && truthValue(text) === undefined);
  if (known.size === 0 && isLabel) return answers.filter(isLabel).length <= answers.length / 2;
  return known.size > 0 && others.length > Math.max(1, answers.length / 2);
}

function findRatings({ table, owner }: Source, flags: LabelFlags, taken: number[]): Rating[] {
  const { columns } = table;
  const free = (names: readonly string[]): number[] =>
    indexes(table, names).filter((index) => !taken.includes(index));
  const wide = (names: readonly string[]): Rating[] =>
    free(names).map((column) => ({ column, kind: 'named', annotator: columns[column] }));

  if (flags.layout === 'counts')
    return (flags.labels ?? []).flatMap((label) =>
      free([label]).map((column) => ({ column, kind: 'votes', label })),
    );
  if (flags.raters) return wide(flags.raters);
  const label = free(flags.label ? [flags.label] : LABELS).at(0);
  // "human" is as often a column of labels as of names.
  const holdsNames = (name: string): boolean => {
    if (columnKey(name) !== 'human' || label === undefined) return true;
    const labels = answersAtTop(table, label);
    const isAnswer = (text: string): boolean =>
      holdsObject(text) || truthValue(text) !== undefined || findName(labels, text) !== undefined;
    return !answersAtTop(table, columns.indexOf(name)).every(isAnswer);
  };
  const raterNames = flags.rater ? [flags.rater] : columns.filter(namesAnAnnotator).filter(holdsNames);
  const rater = flags.layout === 'wide' ? undefined : free(raterNames).find((column) => column !== label);
  if (label !== undefined && rater !== undefined)
    return [{ column: label, kind: 'by column', annotatorColumn: rater }];
  if (flags.rater) return [];
  if (flags.layout === 'long') return label === undefined ? [] : [{ column: label, kind: 'nameless' }];
  const people = flags.label
    ? []
    : wide(obviousLabelColumns(table).human.filter((name) => !isProse(table, name, flags.isLabel)));
  if (people.length > 0) return people;
  return label === undefined ? [] : [{ column: label, kind: 'named', annotator: owner }];
}

/** In a long table, an `id` that never repeats numbers the rows, and another column may name the items. */
function guessId(table: Table, taken: number[], shouldRepeat: boolean): number[] {
  const found: number[] = [];
  for (const name of [...IDS, KEY_COLUMN]) {
    const column = columnIndex(table, name);
    if (column < 0 || taken.includes(column)) continue;
    found.push(column);
    if (!shouldRepeat) break;
    const values = new Set(table.rows.map(({ cells }) => cells[column])).size;
    // Only a column named `id` may be a mere row number. Any other name is trusted even if its values never repeat.
    if (values < table.rows.length || (name !== 'id' && found.length === 1)) return [column];
  }
  return found.slice(0, 1);
}

/** Whether a column is mostly sentences that are no labels, like a prompt under "human" or a judge's comments. */
function isProse(table: Table, name: string, isLabel: (text: string) => boolean = () => false): boolean {
  const cells = table.rows
    .slice(0, 200)
    .map((row) => row.cells[table.columns.indexOf(name)])
    .filter(Boolean);
  const sentences = cells.filter(
    (text) => /^(\S+\s+){3}/.test(text) && !/^[[{]/.test(text) && !isLabel(text),
  );
  // Long labels can look like sentences too, but they repeat, while prose mostly doesn't.
  return sentences.length > cells.length / 2 && unique(sentences).length > sentences.length / 2;
}

const NAMES_A_MODEL = /gpt|claude|gemini|llama|mistral|qwen|model|[a-z]-\d|\w\/\w/i;

function guessJudges(table: Table, ratings: Rating[], reference: number, flags: LabelFlags): number[] {
  const peoples = [...ratings.map(({ column }) => column), ...(reference < 0 ? [] : [reference])];
  const labels = unique(peoples.slice(0, 20).flatMap((column) => answersAtTop(table, column))).slice(0, 50);
  const spell = speller({ scale: 'nominal', labels, positive: labels.slice(0, 1) }, flags.map);
  const isLabel = remembered((text: string) => (flags.isLabel?.(text) ?? false) || spell(text) !== undefined);
  const answersOf = (name: string): string[] => answersAtTop(table, table.columns.indexOf(name));
  const fit = (name: string): number => {
    const cells = table.rows.slice(0, 200).map((row) => answerText(row.cells[table.columns.indexOf(name)]));
    const answers = cells.filter((text) => !isMissing(text));
    return answers.filter(isLabel).length / (answers.length || 1);
  };

  const holdsModels = (name: string): boolean =>
    fit(name) === 0 &&
    answersOf(name).length > 0 &&
    answersOf(name).every((text) => NAMES_A_MODEL.test(text) && readSide(text) === undefined);
  // A column of objects with a name such as "judge_config" holds a judge's settings, not its verdicts.
  const isSettings = (name: string): boolean =>
    answersOf(name).some(holdsObject) && /(meta(data)?|config|settings|usage|params)$/.test(columnKey(name));
  const named = obviousLabelColumns(table, fit).judge.filter(
    (name) => !holdsModels(name) && !isSettings(name) && !isProse(table, name, isLabel),
  );
  // Beside a column of verdicts, a "judge" that is the same in every row is only the judge's name.
  const isItsName = (name: string): boolean => fit(name) === 0 && answersOf(name).length === 1;
  const obvious = named.every(isItsName) ? named : named.filter((name) => !isItsName(name));
  // "evaluator_response" is as often the judge's prose, so its cells must show that it holds labels.
  const answering = table.columns.filter(
    (name) => soundsLikeAJudge(name) && /_(response|output)$/.test(columnKey(name)) && fit(name) > 0.5,
  );
  return indexes(table, obvious.length > 0 ? obvious : answering);
}

export function holdsPeople({ ratings, reference }: Layout): boolean {
  return ratings.length > 0 || reference >= 0;
}

/** As MLflow and Phoenix mark a label that no person gave. */
export function isByMachine({ source }: Layout, { cells }: Row): boolean {
  return source >= 0 && /^(llm|(llm|ai)_judge|code)$/.test(fold(cells[source]));
}
