// A table with a prompt and a response in each row, and perhaps judges' and people's labels.
import { unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { shellWord } from '../../core/text.js';
import { describeGrades, noScorerNamed, noSuchScorer } from '../grades.js';
import { secondOrders } from '../labels/votes.js';
import type { LogEvent, LogFormat, ReadOptions, Notice } from '../log-format.js';
import { MessageReader } from '../messages.js';
import { columnIndex, columnKey, type Columns, type Table, type TableStream } from '../table.js';
import { firstRows } from '../tables/header.js';
import { openTables } from '../tables/open-table.js';
import { lookUpIn, withColumns, withPaths } from '../tables/paths.js';
import { checkLabels, describeUnused } from './advice.js';
import { judgeOrders, readTableLabels, type TableLabels } from './table-labels.js';
import { fitsPreset, PRESETS, type Preset } from './presets.js';
import {
  aboutPairs,
  checkRoles,
  describeRoles,
  expectedRoles,
  findRoles,
  namedAs,
  namedTexts,
  requireTexts,
  type Roles,
} from './roles.js';
import { readRow } from './rows.js';

/** A table whose texts have been found. */
interface Sheet {
  table: TableStream;
  top: Table;
  roles: Roles;
  preset?: Preset;
  /** With the preset's columns. */
  options: ReadOptions;
}

/** The last resort for a file that the user named. It recognises nothing, so a search of a folder never picks it. */
export const responseTableFormat: LogFormat = {
  recognises: () => false,
  isTable: true,
  read: (path, options) => readResponses(path, options),
};

export function presetFormat(presets: Preset[]): LogFormat {
  return {
    isTable: true,
    recognises: (outline) => presets.some((preset) => fitsPreset(preset, outline)),
    read: (path, options) => readResponses(path, options, presets),
  };
}

/** The preset whose keys a table has as columns, unless the user has said where its texts are. */
export function presetOf(table: Columns, { columns = [] }: Pick<ReadOptions, 'columns'>): Preset | undefined {
  const outline = new Set(table.columns.map((name) => name.toLowerCase()));
  if (outline.has('grader reason') && outline.has('named scores'))
    throw new InputError({
      where: table.path,
      problem: "this is promptfoo's CSV, which lacks the prompts that were sent.",
      fix: 'Have promptfoo write JSON: promptfoo eval --output results.json',
    });
  const all = namedTexts(columns).length > 0 ? [] : Object.values(PRESETS).flat();
  return all.find((preset) => preset.rows === undefined && fitsPreset(preset, outline));
}

async function* readResponses(
  path: string,
  options: ReadOptions,
  presets: Preset[] = [],
): AsyncGenerator<LogEvent> {
  const given = options.columns ?? [];
  checkRoles(given, options.task);
  const rows = options.rows ?? presets[0]?.rows;
  const sheets: Sheet[] = [];
  const unclear: InputError[] = [];
  for (const table of await openTables(path, expectedRoles(given), { ...options, rows })) {
    try {
      sheets.push(await findTexts(table, options, presetOf(table, options) ?? presets[0]));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unclear.push(error);
    }
  }
  if (sheets.length === 0) throw unclear[0];
  for (const { explanation } of unclear)
    yield { notice: `${explanation.where}: left out, as this sheet has no such columns as the others.` };

  // Every sheet is checked before any is imported.
  const checked: [Sheet, TableLabels, Notice[]][] = [];
  for (const sheet of sheets) {
    const labels = await readTableLabels(sheet.table, sheet.roles, sheet.options);
    const doubts = checkLabels(labels, sheet.options).map((notice) => ({ notice }));
    checked.push([sheet, labels, [...doubts, ...describePreset(sheet)]]);
  }
  for (const [sheet, labels, doubts] of checked) yield* readSheet(sheet, labels, doubts);
}

async function findTexts(opened: TableStream, typed: ReadOptions, preset?: Preset): Promise<Sheet> {
  if (preset?.isOfPairs && typed.task.unit !== 'pair') throw aboutPairs(opened, typed.task);
  const computed = Object.entries(preset?.computed ?? {});
  const lookUp = lookUpIn(opened);
  const completed = withColumns(
    opened,
    computed.map(([name]) => name),
    (cells) => computed.map(([, compute]) => compute(lookUp(cells))),
  );

  const given = typed.columns ?? [];
  const usual = Object.entries(preset?.columns ?? {})
    .filter(([role]) => given.every(([other]) => other !== role))
    .flatMap(([role, names]) => [names].flat().map((name): [string, string] => [role, name]));
  const table = await withPaths(
    completed,
    [...given, ...usual].map(([, name]) => name),
  );
  const columns = [...given, ...usual.filter(([, name]) => columnIndex(table, name) >= 0)];
  const options = {
    ...typed,
    columns,
    onlyNamed: typed.onlyNamed || (preset !== undefined && !preset.mayHaveMore),
  };

  const top = { ...table, rows: await firstRows(table.rows) };
  const roles = findRoles(top, options);
  requireTexts(top, table.nested, roles, options);
  return { table, top, roles, preset, options };
}

/** Refuses a `--scorer` that the file lacks, and says how its grades are read. */
function describePreset({ top, preset, options }: Sheet): Notice[] {
  if (!preset?.scorers) return [];
  const lookUp = lookUpIn(top);
  const scorers = unique(top.rows.flatMap(({ cells }) => preset.scorers?.(lookUp(cells)) ?? []));
  if (options.scorer !== undefined && !scorers.includes(options.scorer))
    throw noSuchScorer(top.path, options.scorer, scorers);
  if (options.scorer === undefined && !preset.hasOverallGrade)
    return scorers.length > 0 ? [noScorerNamed(top.path, scorers)] : [];
  return [describeGrades(top.path, scorers, options)];
}

async function* readSheet(
  { table, top, roles, preset, options }: Sheet,
  labels: TableLabels,
  doubts: Notice[],
): AsyncGenerator<LogEvent> {
  const orders = secondOrders(labels.flags).map(columnKey);
  const order = labels.flags.swappedByPlace ? 'swapped_by_place' : 'swapped';
  const chosen = describeRoles(table, roles, labels.layout);
  const flag = chosen
    .map(([role, name]) => `${orders.includes(columnKey(name)) ? order : role}=${name}`)
    .join(',');
  const how = preset ? `${preset.title}: ${flag}` : `--columns ${shellWord(flag)}`;
  const isUsed = (name: string): boolean => name === '' || chosen.some(([, used]) => used === name);
  const unused = table.columns.flatMap((name, index) => (isUsed(name) ? [] : index));
  const offers = preset && !preset.mayHaveMore ? [] : describeUnused(top, unused, roles, options);
  for (const notice of [
    { terminal: `${table.headerAt ?? table.path}: read as ${how}` },
    ...labels.notices,
    ...offers,
  ])
    yield { notice };
  yield* doubts;
  yield* table.unread;

  // The parts of a longer id are worth breaking the report down by.
  const others = roles.id.length > 1 ? [...unused, ...roles.id] : unused;
  const speakers = new MessageReader(options.map);
  const reading = { table, roles, labels, orders: judgeOrders(labels), others, speakers, options };
  const lookUp = lookUpIn(table);
  for await (const row of table.rows()) {
    const event = readRow(row, reading);
    if (event && 'conversation' in event && preset) {
      const verdict =
        namedAs(options.columns ?? [], 'judge').length > 0
          ? undefined
          : preset.verdict?.(lookUp(row.cells), options);
      if (verdict) event.conversation.verdicts.push({ ...verdict, task: options.task.name, turn: 1 });
      event.mayRepeat = preset.hasRepeats;
    }
    if (event) yield event;
  }
  yield* speakers.notices(table.path);
}
