import { groupBy, unique } from '../core/collections.js';
import { allOrNothing } from '../core/errors.js';
import { digest } from '../core/hash.js';
import { marksIn, marksSchema, type Marks } from '../core/marks.js';
import { allWorded } from '../core/remark.js';
import { describeMisfit, meantLabel, type Task } from '../core/task.js';
import { fold } from '../core/text.js';
import { hashFile } from '../formats/files.js';
import { twoAnswers } from '../formats/labels/answers.js';
import type { LabelFlags } from '../formats/labels/flags.js';
import { labelFilesIn } from '../formats/labels/plain-tables.js';
import { describeSpellings } from '../formats/labels/spellings.js';
import { readLabelRows, type LabelRow } from '../formats/labels/study-labels.js';
import { excerpt } from '../formats/table.js';
import { listAnnotators } from '../store/annotators.js';
import { write, type Db } from '../store/database.js';
import { listItems } from '../store/items.js';
import { labelHistory } from '../store/labels.js';
import { importId } from '../store/sources.js';
import { importAnswers, type ImportedLabel } from '../study/item-state.js';
import { requireSample } from '../study/sampling/stored-sample.js';
import { ensureAnnotator } from '../study/team.js';
import { itemFinder } from './item-finder.js';
import { withSides } from './pair-answers.js';

/** Two people can agree on fewer labels than this by chance. */
const FEWEST_TO_SUSPECT = 10;

export interface LabelImport {
  /** Labels in the files, and those of them that the study didn't have. */
  labels: number;
  added: number;
  /** Rows with no label. */
  empty: number;
  /** How many items the labels are on. */
  items: number;
  annotators: string[];
  notices: string[];
}

/** Adds labels made elsewhere: all of them, or none and a list of what is wrong. */
export async function importLabels(
  db: Db,
  task: Task,
  paths: string[],
  flags: LabelFlags = {},
): Promise<LabelImport> {
  requireSample(db, task);
  const read = await readLabelRows(paths, flags, (text) => meantLabel(task, text, flags.map) !== undefined);
  const known = new Set(listAnnotators(db, task.name).map(({ name }) => fold(name)));
  const rows = read.rows.map((row) =>
    row.alias && known.has(fold(row.alias)) ? { ...row, annotator: row.alias } : row,
  );
  const sided = withSides(db, task, rows, flags.map);
  const stored = storeLabelRows(
    db,
    task,
    sided.rows,
    sided.map,
    await Promise.all(labelFilesIn(paths).map(hashFile)),
  );
  const newcomers = stored.annotators.filter((name) => !known.has(fold(name)));
  const notices = [
    ...read.notices,
    ...allWorded(
      describeSpellings(
        task,
        rows.map(({ text }) => text),
        flags.map,
      ),
      'terminal',
    ),
    ...warnOfCopies(db, task, newcomers),
  ];
  return { ...stored, empty: read.empty, notices };
}

/** A file that was renamed between two imports brings the same person's labels under a second name. */
function warnOfCopies(db: Db, task: Task, newcomers: string[]): string[] {
  const people = listAnnotators(db, task.name).filter(({ excluded }) => !excluded);
  const earlier = people.filter(({ name }) => !newcomers.includes(name));
  if (earlier.length === 0 || newcomers.length === 0) return [];
  const histories = groupBy(labelHistory(db, task.name), ({ annotator }) => annotator);
  const latest = new Map(
    people.map(({ id }) => [id, new Map(histories.get(id)?.map(({ item, label }) => [item, label]))]),
  );
  const repeats = (copy: number, original: number): boolean => {
    const labels = [...(latest.get(original) ?? [])];
    return (
      labels.length >= FEWEST_TO_SUSPECT &&
      labels.every(([item, label]) => latest.get(copy)?.get(item) === label)
    );
  };
  return people
    .filter(({ name }) => newcomers.includes(name))
    .flatMap((copy) => {
      const original = earlier.find(({ id }) => repeats(copy.id, id));
      return original
        ? `"${copy.name}" is new, and repeats every label of "${original.name}". If they are one person, exclude one on the Team page, or they count twice.`
        : [];
    });
}

/** `contents` are the hashes of the files that the rows come from. */
export function storeLabelRows(
  db: Db,
  task: Task,
  given: LabelRow[],
  map: [string, string][],
  contents: string[],
): Omit<LabelImport, 'empty' | 'notices'> {
  return write(db, () => {
    const items = new Map(
      listItems(db, task.name).flatMap((item) => (item.kind === 'calibration' ? [] : [[item.id, item]])),
    );
    const findItem = itemFinder([...items.values()]);
    const rows = given.map((row) => ({ ...row, item: findItem(row.item)?.id ?? row.item }));
    // Mined items were drawn where judges disagree, so this study may lack them. Their rows are then skipped, not
    // refused.
    const wanted = rows.filter(({ item, mined }) => !mined || items.has(item));
    const checked = checkRows(task, wanted, new Set(items.keys()), map);
    const people = new Map(
      [...groupBy(checked, ({ annotator }) => fold(annotator))].map(([key, [first]]) => [
        key,
        ensureAnnotator(db, task, first.annotator),
      ]),
    );
    const labels = checked.flatMap(
      ({ item, annotator, text, note, marks, status, ruling }): ImportedLabel[] => {
        const person = people.get(fold(annotator));
        if (!person) return [];
        return [
          {
            item,
            annotator: person,
            label: text,
            note,
            marks: marksIn(task, text, parseMarks(marks)),
            status,
            ruling,
          },
        ];
      },
    );
    const added = importAnswers(db, task, labels, importId(db, digest(contents.toSorted())));
    return {
      labels: labels.length,
      added,
      items: unique(labels.map(({ item }) => item)).length,
      annotators: [...people.values()].map(({ name }) => name),
    };
  });
}

/** The rows with their labels spelled as in the task, and each person's answer once. */
function checkRows(task: Task, rows: LabelRow[], items: Set<string>, map: [string, string][]): LabelRow[] {
  const problems: string[] = [];
  const spelled = (where: string, typed: string): string => {
    const label = meantLabel(task, typed, map);
    if (label === undefined) problems.push(`${where}: ${describeMisfit(task, excerpt(typed))}.`);
    return label ?? typed;
  };
  const answers = new Map<string, LabelRow>();
  for (const given of rows) {
    const { where, item, annotator, ruling } = given;
    const row = {
      ...given,
      text: spelled(where, given.text),
      ruling: ruling && { ...ruling, label: spelled(where, ruling.label) },
    };
    if (!items.has(item)) problems.push(`${where}: "${excerpt(item)}" is not an item of the sample.`);
    if (given.marks && !parseMarks(given.marks))
      problems.push(`${where}: the marks should be JSON such as {"turns":[2]}.`);
    if (annotator === '') problems.push(`${where}: this label has no annotator.`);
    const key = `${item} ${fold(annotator)}`;
    const earlier = answers.get(key) ?? row;
    if (earlier.text !== row.text)
      problems.push(twoAnswers(annotator, item, earlier, row).message.split('\n')[0]);
    answers.set(key, earlier);
  }
  allOrNothing(
    problems,
    {
      terminal:
        'Correct these rows, or rename a label with --map FROM=TO. ' +
        'For labels of another question, `judgecheck task new NAME --from FILE` starts a task.',
      page: 'Correct these rows.',
    },
    { text: 'List the sample’s items', action: { kind: 'run', words: ['sample', '--json'] } },
  );
  return [...answers.values()];
}

function parseMarks(json = ''): Marks | undefined {
  try {
    return marksSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
