// Reads label files of any kind, and finds what their columns hold.
import { groupBy } from '../../core/collections.js';
import { InputError, UsageError } from '../../core/errors.js';
import { findName, listed } from '../../core/text.js';
import { columnIndex, describeColumns, excerpt, noSuchColumn, columnKey } from '../table.js';
import { PAIR_ROLES } from '../tables/pair-columns.js';
import type { Source } from './cells.js';
import { keepRankings, refuseObjects, refuseQuestionAsLabel, refuseVoteLists } from './misreadings.js';
import { findLayout, holdsPeople, isLong, type Layout } from './columns.js';
import { namedColumns, type LabelFlags } from './flags.js';
import { soundsLikeAPerson, soundsLikeAJudge, soundsLikeNoLabel, soundsLikeAnAnswer } from './names.js';
import { mismatchedTexts, settleRepeats, unclearId } from './repeats.js';
import { readSources } from './plain-tables.js';
import { checkPairFlags } from './votes.js';

const BLANKS = [
  'Say what a row is, and add --judge COL for a judge:',
  '  an item          --raters COL,COL',
  '  a label          --id COL --rater COL --label COL',
  '  a person         --layout people --rater COL --items REGEX',
  '  counts of votes  --layout counts --labels COL,COL',
  'With a file for each person, --label COL is enough. --layout long takes labels whose givers have no names,',
  'and --rows PATH a list inside a JSON document.',
].join('\n');

export interface Reading {
  layouts: Layout[];
  notices: string[];
  /** What may make the figures wrong. */
  warnings: string[];
}

/** `forStudy`: the labels must join a study, so each needs its item's id. */
export async function readLayouts(paths: string[], flags: LabelFlags, forStudy = false): Promise<Reading> {
  checkFlags(flags);
  checkPairFlags(flags);
  const notices: string[] = [];
  return layoutsOf(await readSources(paths, flags, notices), flags, notices, forStudy);
}

export function layoutsOf(
  sources: Source[],
  flags: LabelFlags,
  notices: string[],
  forStudy = false,
): Reading {
  requireColumns(sources, flags);
  const found = sources.map((source) => findLayout(source, flags, sources.length === 1));
  for (const layout of found) refuseSeveralQuestions(layout, flags);
  const layouts = withLabels(found, notices);
  nameByFile(layouts);
  refuseQuestionAsLabel(layouts, flags);

  const joins = forStudy || layouts.length > 1;
  for (const layout of layouts) {
    refuseObjects(layout);
    refuseVoteLists(layout);
    // A long table needs an id to group its rows, unless it was reshaped here: then the rows of one record are one
    // item.
    if (layout.id.length === 0 && (joins || (isLong(layout) && !layout.known))) throw unclearId(layout.table);
  }
  keepRankings(layouts, notices);
  const warnings: string[] = [];
  const settled = layouts.map((layout) => settleRepeats(layout, flags, joins, warnings));
  return { layouts: settled, notices, warnings: [...warnings, ...mismatchedTexts(settled)] };
}

function checkFlags({ layout, items, labels, raters, rater, label }: LabelFlags): void {
  const refuse = (problem: string): never => {
    throw new UsageError({ problem });
  };
  if (items && layout !== 'people') refuse('--items goes with --layout people.');
  if (layout === 'counts' && (labels ?? []).length < 2)
    refuse('--layout counts needs --labels, with the columns of votes.');
  if (raters && layout && layout !== 'wide') refuse(`--raters doesn't go with --layout ${layout}.`);
  if (rater && (layout === 'wide' || layout === 'counts'))
    refuse(`--rater doesn't go with --layout ${layout}.`);
  if (label && (layout === 'people' || layout === 'counts'))
    refuse(`--label doesn't go with --layout ${layout}.`);
}

export function requireColumns(sources: Source[], flags: LabelFlags): void {
  const [{ table }] = sources;
  const named = namedColumns(table, flags.layout === 'people' ? { ...flags, rater: undefined } : flags);
  const absent = named.find((name) => sources.every((source) => columnIndex(source.table, name) < 0));
  if (absent !== undefined) throw noSuchColumn(table, absent);
}

/** Every file must hold labels. A workbook may have other sheets too, such as the instructions. */
function withLabels(layouts: Layout[], notices: string[]): Layout[] {
  const holdsLabels = (layout: Layout): boolean =>
    holdsPeople(layout) || layout.judges.length > 0 || layout.score >= 0;
  // A codebook's "label" column lists the labels, with no item beside them.
  const score = (layout: Layout): number => (holdsLabels(layout) ? 1 + Number(layout.id.length > 0) : 0);
  const isSpare = (layout: Layout): boolean =>
    layouts.some((other) => other.table.file === layout.table.file && score(other) > score(layout));
  const kept = layouts.filter((layout) => !isSpare(layout));
  const largest = kept.toSorted((a, b) => b.table.rows.length - a.table.rows.length)[0];
  const unclear = kept.some(holdsPeople) ? kept.find((layout) => !holdsLabels(layout)) : largest;
  if (unclear)
    throw new InputError({
      where: unclear.table.path,
      problem: `it isn't clear which columns hold people's labels. ${describeColumns(unclear.table)}`,
      fix: BLANKS,
    });
  for (const { table } of layouts.filter(isSpare))
    notices.push(`${table.path}: left out, as this sheet has no obvious items with labels.`);
  return kept;
}

/** Files that each have one column of the same name ("human") are a file for each annotator. */
function nameByFile(layouts: Layout[]): void {
  const ratings = layouts.flatMap(({ ratings, owner }) => ratings.map((rating) => ({ rating, owner })));
  const names = new Set(
    ratings.map(({ rating }) => (rating.kind === 'named' ? rating.annotator : undefined)),
  );
  if (ratings.length < 2 || names.size > 1) return;
  for (const { rating, owner } of ratings) if (rating.kind === 'named') rating.annotator = owner;
}

function describeRoles({
  table: { columns },
  id,
  ratings,
  judges,
  reference,
  score,
  status,
  source,
  reading,
}: Layout): string {
  const nameAt = (column: number): string => excerpt(columns[column]);
  const people = ratings.map((rating) => {
    if (rating.kind === 'by column') return `${nameAt(rating.column)} by ${nameAt(rating.annotatorColumn)}`;
    return `${nameAt(rating.column)}${rating.kind === 'nameless' ? ' by nameless people' : ''}`;
  });
  const parts = [
    reading ?? `items from ${id.length === 0 ? 'the row number' : listed(id.map(nameAt))}`,
    people.length > 0 &&
      reading === undefined &&
      `${ratings[0].kind === 'votes' ? 'counts of votes' : "people's labels"} from ${listed(people)}`,
    judges.length > 0 && `verdicts from ${listed(judges.map(({ column }) => nameAt(column)))}`,
    source >= 0 && `verdicts from the rows that ${nameAt(source)} marks as a machine's`,
    score >= 0 && `scores from ${nameAt(score)}`,
    reference >= 0 && `the reference from ${nameAt(reference)}`,
    status >= 0 && 'only the rows whose status is "counted"',
  ];
  return parts.filter(Boolean).join('; ');
}

/** Announces how a table was read, and which columns were not. */
export function describeLayout(layout: Layout, alsoUsed: number[] = []): string {
  const { table, id, ratings, judges, reference, score, status, source, fields } = layout;
  const used = new Set([
    ...[...id, reference, score, status, source, ...alsoUsed],
    ...[...ratings, ...judges, ...fields].map(({ column }) => column),
    ...ratings.flatMap((rating) => (rating.kind === 'by column' ? rating.annotatorColumn : [])),
  ]);
  const usedNames = [...used]
    .flatMap((column) => table.columns[column] ?? [])
    .filter((name) => name.includes('.'));
  const isWithin = (name: string): boolean => usedNames.some((path) => path.startsWith(`${name}.`));
  const unused = table.columns.filter((name, column) => name !== '' && !used.has(column) && !isWithin(name));
  const parts = [
    table.headerAt !== undefined && `the header at ${table.headerAt}`,
    describeRoles(layout),
    ...fields
      .filter(({ name }) => findName(PAIR_ROLES, name))
      .map(({ column, name }) => `${name} from ${excerpt(table.columns[column])}`),
    unused.length > 0 && `not used: ${listed(unused.map(excerpt))}`,
  ];
  return `${table.path}: ${parts.filter(Boolean).join('; ')}.`;
}

// Wide tables with a column for each rater and question: rater1_polite, rater1_true, judge_polite.

const namesARater = (part: string): boolean => soundsLikeAPerson(part) || soundsLikeAJudge(part);

/** What is left of a column's name when the rater is taken off its start or its end. */
function questionIn(column: string): string | undefined {
  const key = columnKey(column);
  const [, first = '', after] = /^([^_.]+(?:_\d+)?)[_.](\p{L}{3}.*)$/u.exec(key) ?? [];
  const [, before, last = ''] = /^(\p{L}{3}.*?)[_.](\p{L}[^_.]*(?:_\d+)?)$/u.exec(key) ?? [];
  if (soundsLikeNoLabel(column) || soundsLikeAnAnswer(after ?? '')) return undefined;
  if (namesARater(first)) return after;
  return namesARater(last) && !soundsLikeAnAnswer(before) ? before : undefined;
}

/** Answers to different questions would pass for different people's. */
function refuseSeveralQuestions({ table, known }: Layout, flags: LabelFlags): void {
  if (flags.raters || flags.label || flags.rater || flags.layout === 'counts' || known) return;
  const isPerson = (column: string): boolean => !soundsLikeAJudge(column);
  const questions = [...groupBy(table.columns, questionIn)].flatMap(([question, columns]) =>
    question !== undefined && columns.length > 1 && columns.some(isPerson) ? { question, columns } : [],
  );
  if (questions.length < 2) return;
  const names = questions.map(({ question }) => excerpt(question));
  throw new InputError({
    where: table.path,
    problem: `its columns seem to answer several questions: ${listed(names)}. ${describeColumns(table)}`,
    fix: "Name one question's columns with --raters COL,COL and --judge COL.",
  });
}
