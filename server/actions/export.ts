import { plainText } from '../core/dialogue.js';
import { questionFor, type Task } from '../core/task.js';
import { wholeRun } from '../estimate/part.js';
import { conversationLine } from '../formats/own-format.js';
import { toCsv, type CsvValue, withOwnColumns } from '../formats/csv.js';
import { labelStudioConfig, labelStudioTasks } from '../formats/labels/label-studio-tasks.js';
import { replyColumns } from '../formats/labels/study-labels.js';
import { itemsTable } from '../report/items-table.js';
import { allConversations, readUnit, metadataKeys } from '../store/conversations.js';
import { snapshot, type Db } from '../store/database.js';
import { readKinds } from '../store/error-kinds.js';
import { listItems } from '../store/items.js';
import { confirmSample } from '../store/samples.js';
import { verdictsOfConversation } from '../store/verdicts.js';
import { blindText, type BlindText } from '../study/blind.js';
import { type Work, listWork } from '../study/crowd/crowd-members.js';
import { requireJudge } from '../study/judge-choice.js';
import { readLedger, type Entry } from '../study/ledger.js';
import { recordLook } from '../study/tuning.js';
import { readLabelTable } from '../study/read-table.js';
import { labelledEntries, listableEntries, reviewed, judgeResult } from '../study/review.js';
import { requireSample } from '../study/sampling/stored-sample.js';
import { refuseUsersFile } from './earlier-export.js';
import { refuseStudy, writeWhole } from './output-file.js';

/** A pair's replies are added only with their `sides`, which a blind export lacks. */
const asPlainText = ({ text, sides = [] }: { text: BlindText; sides?: string[] }): string =>
  [
    ...text.messages.map((message) => `${message.role}: ${plainText(message)}`),
    ...sides.map((side, index) => `[${side}] ${text.replies?.[index]}`),
    ...(text.target === undefined ? [] : [`[Target] ${text.target}`]),
  ].join('\n\n');

export interface ExportOptions {
  judge?: string;
  warn?(text: string): void;
}

/** A conversation's values for some keys of the user's own metadata. */
function ownFields(db: Db, unit: number, keys: string[]): CsvValue[] {
  const { metadata } = readUnit(db, unit).conversation;
  return keys
    .map((key) => (Object.hasOwn(metadata, key) ? metadata[key] : null))
    .map((value) => (typeof value === 'string' || value === null ? value : JSON.stringify(value)));
}

export const EXPORTS = {
  labels(db: Db, task: Task): Iterable<string> {
    requireSample(db, task);
    return [labelsCsv(snapshot(db, () => readLedger(db, task)))];
  },

  *conversations(db: Db): Iterable<string> {
    for (const conversation of allConversations(db)) {
      yield conversationLine({ ...conversation, verdicts: verdictsOfConversation(db, conversation.row) });
    }
  },

  items(db: Db, task: Task, { judge }: ExportOptions = {}): Iterable<string> {
    const table = readLabelTable(db, task, [], judge);
    const units = new Map(listItems(db, task.name).map(({ id, unit }) => [id, unit]));
    const names = metadataKeys(db).filter((key) => !table.fields.includes(key));
    return [itemsTable(wholeRun(table), { names, of: ({ id }) => ownFields(db, units.get(id) ?? 0, names) })];
  },

  people: (db: Db, task: Task): Iterable<string> => [peopleCsv(db, task)],

  /** A blind table for labeling in a spreadsheet. */
  sheet(db: Db, task: Task): Iterable<string> {
    requireSample(db, task);
    confirmSample(db, task.name);
    const rows = readLedger(db, task).map(({ id, unit }) => {
      const text = blindText(db, task, unit);
      return [
        id,
        '',
        '',
        '',
        text.topic,
        questionFor(task, text.direction),
        asPlainText({ text }),
        ...(text.replies ?? []),
      ];
    });
    const replies = replyColumns(task.unit);
    return [toCsv(['item', 'annotator', 'label', 'note', 'statement', 'question', 'text', ...replies], rows)];
  },

  'label-studio'(db: Db, task: Task): Iterable<string> {
    requireSample(db, task);
    confirmSample(db, task.name);
    return [
      labelStudioTasks(
        task,
        readLedger(db, task).map(({ id, unit }) => ({ id, ...blindText(db, task, unit) })),
      ),
    ];
  },

  'label-studio-config': (_db: Db, task: Task): Iterable<string> => [labelStudioConfig(task)],

  /** A row for each judge and item on which the judge's label doesn't match the reference. */
  disagreements(db: Db, task: Task, { judge: typed, warn }: ExportOptions = {}): Iterable<string> {
    const only = typed === undefined ? undefined : requireJudge(db, task, typed).name;
    const kinds = readKinds(db, task.name);
    const fields = metadataKeys(db);
    const rows = listableEntries(db, task).flatMap((entry) =>
      entry.verdicts
        .filter(({ judge }) => judge === (only ?? judge) && judgeResult(task, entry, judge) === 'wrong')
        .map(({ judge, label, rationale }) => {
          const item = reviewed(db, task, entry);
          const labels = item.labels
            .map((given) => `${given.annotator}: ${given.label}${given.note ? ` (${given.note})` : ''}`)
            .join('\n');
          return [
            entry.id,
            entry.reference,
            judge,
            label,
            rationale,
            labels,
            entry.conversation,
            entry.turn || null,
            entry.model,
            entry.category,
            item.text.topic,
            asPlainText(item),
            String(item.mined),
            kinds.get(entry.id),
            ...ownFields(db, entry.unit, fields),
          ];
        }),
    );
    recordLook(db, task, 'disagreements', warn);
    const columns =
      'item reference judge verdict rationale labels conversation turn model category topic text mined kind';
    return [toCsv(withOwnColumns(columns.split(' '), fields), rows)];
  },
};

export type ExportKind = keyof typeof EXPORTS;

/** Writes an export, and for Label Studio its labeling config beside it. Returns the files' names. */
export async function exportToFile(
  db: Db,
  task: Task,
  kind: ExportKind,
  file: string,
  options?: ExportOptions,
): Promise<string[]> {
  const outputs = new Map([[file, kind]]);
  if (kind === 'label-studio') outputs.set(`${file}.config.xml`, 'label-studio-config');
  for (const path of outputs.keys()) {
    await refuseStudy(db, path);
    await refuseUsersFile(db, path);
  }
  for (const [path, own] of outputs) await writeWhole(path, EXPORTS[own](db, task, options));
  return [...outputs.keys()];
}

/** The labelled items' text, which the bundle holds only when asked. */
export function textsCsv(db: Db, task: Task, ids: ReadonlySet<string>): string {
  const items = labelledEntries(db, task)
    .filter(({ id }) => ids.has(id))
    .map((entry) => reviewed(db, task, entry));
  return toCsv(
    ['item', 'topic', 'direction', 'text'],
    items.map((item) => [item.id, item.text.topic, item.text.direction, asPlainText(item)]),
  );
}

const COLUMNS: Record<string, (work: Work) => CsvValue> = {
  annotator: ({ name }) => name,
  labels: ({ labels }) => labels,
  seconds: ({ seconds }) => seconds,
  checks_passed: ({ checksPassed }) => checksPassed,
  checks_failed: ({ checksFailed }) => checksFailed,
  finished: ({ finished }) => String(finished),
  skipped: ({ skipped }) => skipped,
  excluded: ({ excluded }) => String(excluded),
  stopped_because: ({ stoppedBecause }) => stoppedBecause,
  joined_as: ({ joinedAs }) => joinedAs,
  joined_at: ({ joinedAt }) => (joinedAt === null ? null : new Date(joinedAt).toISOString()),
};

/** What is needed to pay each annotator. */
export function peopleCsv(db: Db, task: Task): string {
  const rows = listWork(db, task).map((work) => Object.values(COLUMNS).map((cell) => cell(work)));
  return toCsv(Object.keys(COLUMNS), rows);
}

/** Each person's latest label on each item. */
function labelsCsv(ledger: Entry[]): string {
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
