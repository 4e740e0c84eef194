// From files, folders and sheets to plain tables, in which each cell holds one answer.
import { readdirSync, statSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { present, unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { digest } from '../../core/hash.js';
import { kindOf } from '../../core/scales/scales.js';
import { byName, count } from '../../core/text.js';
import { columnIndex, columnKey, firstColumn, type TableStream } from '../table.js';
import { openTables, holdTable } from '../tables/open-table.js';
import { PAIR_COLUMNS } from '../tables/pair-columns.js';
import { withPaths } from '../tables/paths.js';
import { listIn, type Source } from './cells.js';
import { namedColumns, type LabelFlags } from './flags.js';
import { isLabelStudio } from './label-studio-exports.js';
import { readLabelStudio } from './label-studio.js';
import { countedRows } from './left-out.js';
import { expectedBy, LABELS, namesAnAnnotator, RATIONALES } from './names.js';
import { findNestedLabels, spreadLists } from './nested.js';
import { turnPeopleTable } from './people-rows.js';

export async function readSources(paths: string[], flags: LabelFlags, notices: string[]): Promise<Source[]> {
  const streams: TableStream[] = [];
  for (const file of labelFilesIn(paths)) streams.push(...(await openTables(file, expectedBy(flags), flags)));
  const owners = ownerNames(streams);
  const [sources, exports]: Source[][] = [[], []];
  for (const [index, stream] of streams.entries()) {
    const owner = owners[index];
    if (isLabelStudio(stream)) exports.push({ table: await holdTable(stream), owner });
    else sources.push(await plainSource(stream, owner, flags, notices));
  }
  if (flags.layout === 'people') {
    // A table of verdicts beside the survey has none of its items as columns.
    const surveys = sources.filter(({ table }) => table.columns.some((column) => flags.items?.test(column)));
    for (const source of surveys.length > 0 ? surveys : sources) {
      const known = { layout: 'long', id: 'item', rater: 'annotator', label: 'label' };
      Object.assign(source, turnPeopleTable(source.table, source.owner, flags, notices), { known });
    }
  }
  return [...readLabelStudio(exports, flags, sources.length > 0, notices), ...sources];
}

/** The files themselves, and for a folder the tables directly in it. A file that is named twice counts once. */
export function labelFilesIn(paths: string[]): string[] {
  const files = paths.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
    // Office keeps a lock file, "~$name", beside an open sheet.
    const names = readdirSync(path).filter((name) => /^[^.~].*\.(csv|tsv|xlsx|jsonl?|parquet)$/i.test(name));
    if (names.length === 0) throw new InputError({ where: path, problem: 'this folder has no label table.' });
    return names.sort(byName).map((name) => join(path, name));
  });
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}

/** Each sheet's or file's own name, or its whole path where names repeat. */
export function ownerNames(tables: TableStream[]): string[] {
  const names = tables.map(({ file, sheet }) => sheet ?? basename(file, extname(file)));
  if (unique(names).length === names.length) return names;
  const stems = tables.map(({ file, sheet }) => `${basename(file, extname(file))} ${sheet ?? ''}`.trim());
  return unique(stems).length === stems.length ? stems : tables.map(({ path }) => path);
}

export async function plainSource(
  stream: TableStream,
  owner: string,
  flags: LabelFlags,
  notices: string[],
): Promise<Source> {
  const nested = await findNestedLabels(stream, flags);
  // Lists that the flags name may have their statuses beside them too.
  const status = nested?.status ?? flags.rater?.replace(/[^.]+$/, 'status');
  const named = present([
    ...namedColumns(stream, flags),
    ...(flags.judge ?? []),
    nested?.label,
    nested?.rater,
    status,
  ]);
  const opened = await withPaths(stream, named);
  const table = countedRows(await holdTable(opened, withoutLongText(opened, flags)), notices);

  const hasLists = (name?: string): boolean => {
    const column = name === undefined ? -1 : columnIndex(table, name);
    return column >= 0 && table.rows.some(({ cells }) => listIn(cells[column]));
  };
  const label = flags.label ?? table.columns[firstColumn(table, LABELS)];
  // Beside a column of names, a list is one person's set of labels.
  const isVotes = flags.layout === 'long' && !flags.rater && !table.columns.some(namesAnAnnotator);
  const hasSeveral = (isVotes || hasLists(flags.rater)) && hasLists(label);
  const lists = nested ?? (hasSeveral ? { label, rater: flags.rater, status } : undefined);
  if (!lists) return { table, owner };
  const spread = spreadLists(table, lists);
  if (spread.unsubmitted > 0)
    notices.push(
      `${table.path}: left out ${count(spread.unsubmitted, 'answer')} marked as draft or discarded.`,
    );
  return { table: spread.table, owner, known: { layout: 'long', label: lists.label, rater: lists.rater } };
}

/** Columns that hold no labels but must be kept whole, as tools and `export labels` mark rows with them. */
const SAYS_MORE =
  /status$|^(_tainted|source_type|annotator_kind|accept|score|note|marks|adjudication_reason)$/;
const MANY_CELLS = 2_000_000;

/** Most of a large table is prompts, replies and other columns whose cells only ever need to be told apart. */
function withoutLongText(table: TableStream, flags: LabelFlags): (cell: string, column: number) => string {
  const expects = expectedBy(flags);
  // A pair's replies are kept whole, to measure whether the judge prefers the longer one.
  const names = [...RATIONALES, ...(kindOf(flags).isOfPairs ? Object.values(PAIR_COLUMNS).flat() : [])];
  const isNeeded = table.columns.map(
    (name) =>
      flags.layout === 'people' ||
      expects(name) ||
      name === flags.id ||
      SAYS_MORE.test(columnKey(name)) ||
      names.includes(columnKey(name)),
  );
  const isLarge = table.size * table.columns.length > MANY_CELLS;
  return (cell, column) => {
    if (isNeeded[column] || cell === '' || /^[[{]/.test(cell)) return cell;
    if (isLarge && column > 0) return String(crc32(cell) % 4096);
    return cell.length <= 100 ? cell : standIn(cell);
  };
}

/** Tells texts apart, in far less memory. */
export function standIn(text: string): string {
  return digest(text).slice(0, 12);
}
