// The annotations in one of Label Studio's JSON, JSON-MIN and CSV exports.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { firstIssue } from '../../core/schema.js';
import type { Columns, Table } from '../table.js';
import { cellValue } from '../tables/records.js';
import { idNames, type LabelFlags } from './flags.js';

export interface Annotation {
  where: string;
  task: string;
  by: string;
  /** Its number and times, where the export has them. */
  id: string;
  created: string;
  updated: string;
  data: Record<string, unknown>;
  /** The choices made, by question. */
  answers: Map<string, string[]>;
}

const OWN_COLUMNS = ['id', 'annotator', 'annotation_id', 'created_at', 'updated_at', 'lead_time'];

/** The fields of the tasks that judgecheck and APE's scripts send, which are never questions. */
const SENT_FIELDS = [
  'item',
  'statement',
  'question',
  'context',
  'text',
  'topic',
  'latest_persuader_response',
  'latest_persuadee_response',
];

export function isLabelStudio({ columns }: Columns): boolean {
  return [
    ['annotations', 'data'],
    ['annotator', 'annotation_id'],
  ].some((pair) => pair.every((name) => columns.includes(name)));
}

export function readAnnotations(table: Table, flags: LabelFlags): Annotation[] {
  return table.columns.includes('annotations') ? fromFullExport(table) : fromFlatExport(table, flags);
}

const jsonCell = <Output>(schema: z.ZodType<Output>): z.ZodType<Output> =>
  z.preprocess((cell) => cellValue(String(cell)), schema);

const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const answerSchema = z
  .object({
    choices: z.array(word).optional(),
    rating: z.number().nullish(),
    number: z.number().nullish(),
    /** The Pairwise control's "left" or "right". */
    selected: z.string().nullish(),
  })
  .transform(
    ({ choices, rating, number, selected }) =>
      choices ?? [rating ?? number ?? selected ?? []].flat().map(String),
  );
const taskSchema = z.object({
  id: z.string().default(''),
  data: jsonCell(z.record(z.string(), z.unknown())),
  annotations: jsonCell(
    z.array(
      z.object({
        id: word.nullish(),
        created_at: word.nullish(),
        updated_at: word.nullish(),
        completed_by: z
          .union([z.number(), z.string(), z.object({ id: z.number(), email: z.string().nullish() })])
          .nullish(),
        was_cancelled: z.boolean().default(false),
        result: z
          .array(z.object({ from_name: z.string().optional(), value: answerSchema.optional() }))
          .default([]),
      }),
    ),
  ),
});

/** Only `annotations` are read: predictions, drafts and history are nobody's final label. */
function fromFullExport({ columns, rows }: Table): Annotation[] {
  return rows.flatMap(({ where, cells }) => {
    const task = taskSchema.safeParse(Object.fromEntries(columns.map((name, index) => [name, cells[index]])));
    if (!task.success)
      throw new InputError({
        where,
        problem: `this is not a Label Studio task (${firstIssue(task.error)}).`,
      });
    return task.data.annotations.map(
      ({ id, created_at, updated_at, completed_by: by, was_cancelled, result }) => ({
        where,
        task: task.data.id,
        by: String(typeof by === 'object' && by ? by.email || by.id : (by ?? '')),
        id: id ?? '',
        created: created_at ?? '',
        updated: updated_at ?? created_at ?? '',
        data: task.data.data,
        answers: new Map(
          result.flatMap(({ from_name, value }) =>
            !was_cancelled && from_name && value?.length ? [[from_name, value] as const] : [],
          ),
        ),
      }),
    );
  });
}

/** A rating comes in a list of its own. */
const flatAnswerSchema = jsonCell(
  z.union([answerSchema, z.tuple([answerSchema]).transform(([only]) => only)]),
);

/** JSON-MIN and CSV exports don't say which columns are questions, so any that holds only short answers may be one. */
function fromFlatExport(table: Table, flags: LabelFlags): Annotation[] {
  const { columns, rows } = table;
  const choicesIn = (cell: string): string[] => {
    const choices = flatAnswerSchema.safeParse(cell).data ?? [];
    return choices.length > 0 || cell === '' ? choices : [cell];
  };
  const others = columns.filter((name) => !OWN_COLUMNS.includes(name));
  const isShort = (cell: string): boolean =>
    choicesIn(cell).every((choice) => choice.length <= 60 && !/^[[{]/.test(choice));
  const asData = [...idNames(table, flags.id), ...(flags.judge ?? []), ...(flags.by ?? []), ...SENT_FIELDS];
  const questions = others.filter(
    (name) =>
      name === flags.field ||
      (!asData.includes(name) && rows.every(({ cells }) => isShort(cells[columns.indexOf(name)]))),
  );
  return rows.map(({ where, cells }) => {
    const cell = (name: string): string => cells[columns.indexOf(name)] ?? '';
    return {
      where,
      task: cell('id'),
      by: cell('annotator'),
      id: cell('annotation_id'),
      created: cell('created_at'),
      updated: cell('updated_at') || cell('created_at'),
      data: Object.fromEntries(
        others.filter((name) => !questions.includes(name)).map((name) => [name, cell(name)]),
      ),
      answers: new Map(
        questions.flatMap((name) => (cell(name) === '' ? [] : [[name, choicesIn(cell(name))] as const])),
      ),
    };
  });
}
