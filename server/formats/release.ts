// A label table as the files of a release, and back. Nothing that the estimator reads is lost on the way.
import { existsSync, statSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { groupBy } from '../core/collections.js';
import type { Two } from '../core/conversation.js';
import { InputError } from '../core/errors.js';
import { type StudyFacts, type LabelTable, knownDesign, type RatedItem } from '../core/label-table.js';
import { SCALE_NAMES } from '../core/scales/rules.js';
import { rulesFor } from '../core/scales/scales.js';
import { firstIssue } from '../core/schema.js';
import { requireFile } from '../core/text-file.js';
import { isObject } from './json.js';

export const RELEASE_FILES = {
  study: 'study.json',
  labels: 'labels.jsonl',
  verdicts: 'verdicts.jsonl',
  run: 'run.jsonl',
};
const FORMAT = 1;

const text = z.string();
const fields = z.record(text, text);
const entries = <Value>(value: z.ZodType<Value>) =>
  z.array(z.tuple([text, value])).transform((list) => new Map(list));

const labelSchema = z.object({
  item: text,
  annotator: text,
  label: text,
  use: z.enum(['counted', 'tiebreak']),
});
const verdictSchema = z.object({
  item: text,
  judge: text,
  /** Null is a failure. */
  label: text.nullable(),
  score: z.number().nullable(),
  withAFirst: text.nullable(),
  withBFirst: text.nullable(),
});
const conversationSchema = z.object({
  row: z.number(),
  fields,
  topic: text.nullable(),
  prompt: text.nullable(),
  id: text.nullable(),
  verdicts: z.array(z.object({ label: text.nullable() })),
});

const itemSchema = z.object({
  id: text,
  source: text.optional(),
  conversation: z.number().optional(),
  fields,
  /** An index into the design's slices. */
  slice: z.int().nonnegative().optional(),
  ruling: text.optional(),
  adjudicated: z.boolean(),
  heldOut: z.boolean().optional(),
  mined: z.boolean().optional(),
  tuned: z.array(text).optional(),
  afterReview: z
    .object({
      ratings: entries(text),
      reference: text.nullable(),
      split: z.array(text).optional(),
      adjudicated: z.boolean(),
    })
    .optional(),
  firstTurns: z.object({ people: z.array(z.number()), judges: entries(z.number()) }).optional(),
  longer: text.optional(),
  unanswered: z.enum(['skipped', 'flagged as broken', 'opted out']).nullable(),
});

const stratumSchema = z.object({
  group: text,
  fixed: z.array(z.tuple([text, text])),
  qualifiers: z.array(text),
  contested: z.boolean().optional(),
});
const designSchema = z.object({
  draws: z.array(
    z.object({
      kind: z.enum(['balanced', 'aimed', 'mined']),
      afresh: z.boolean().optional(),
      strata: z.array(stratumSchema),
      pair: z.tuple([text, text]).nullable(),
    }),
  ),
  slices: z.array(
    z.object({
      size: z.number(),
      fields,
      group: text,
      verdict: text.nullable(),
      meanScore: z.number().optional(),
      judged: z.object({ verdicts: z.number(), sum: z.number() }).optional(),
      failed: entries(z.number()).optional(),
      strata: z.array(z.number().nullable()),
      takenBy: z.number().nullable(),
    }),
  ),
  samplingJudge: text.nullable(),
  setApart: text.nullable(),
  outside: z.array(z.object({ size: z.number(), fields, cause: z.enum(['imported later', 'no verdict']) })),
  isAssumed: z.boolean().optional(),
  firstQuestion: z.object({ task: text, sideGroups: z.array(text) }).optional(),
});

const studySchema = z.object({
  judgecheckRelease: z.literal(FORMAT),
  scale: z.enum(SCALE_NAMES),
  labels: z.array(text),
  positive: z.array(text),
  range: z.tuple([z.number(), z.number()]).optional(),
  tolerance: z.number().optional(),
  annotators: z.array(text),
  judges: z.array(text),
  fields: z.array(text),
  design: z.union([designSchema, z.object({ unknown: text })]),
  // The estimator reads only the judges among these facts. The rest is only worded in the report's methods.
  facts: z.custom<StudyFacts>(
    (facts) => isObject(facts) && Array.isArray(facts.judges) && Array.isArray(facts.draws),
  ),
  sources: z.array(z.object({ name: text, sha256: text })),
  unfinishedImports: z.array(text).optional(),
  items: z.array(itemSchema),
});

/** What went into each item's reference besides the labels that count everywhere, by item. */
export type Settlements = Map<string, { ruling?: string; tiebreaks: [annotator: string, label: string][] }>;

const jsonLines = (records: object[]): string =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');
const withLists = (_key: string, value: unknown): unknown => (value instanceof Map ? [...value] : value);

/** `more` goes into study.json for its readers, and plays no part in the figures. */
export function releaseFiles(
  table: LabelTable,
  settlements: Settlements,
  more: object,
): Record<string, string> {
  const { items, readConversations, warnings, ...rest } = table;
  const sliceIndex = new Map(knownDesign(table)?.slices.map((slice, index) => [slice, index]));
  const labels = items.flatMap(({ id: item, ratings }) => [
    ...[...ratings].map(([annotator, label]) => ({ item, annotator, label, use: 'counted' })),
    ...(settlements.get(item)?.tiebreaks ?? []).map(([annotator, label]) => ({
      item,
      annotator,
      label,
      use: 'tiebreak',
    })),
  ]);
  const verdicts = items.flatMap(({ id: item, verdicts: given, failed, scores, orders }) =>
    [...given.keys(), ...failed].map((judge) => {
      const [withAFirst = null, withBFirst = null] = orders?.get(judge) ?? [];
      return {
        item,
        judge,
        label: given.get(judge) ?? null,
        score: scores?.get(judge) ?? null,
        withAFirst,
        withBFirst,
      };
    }),
  );
  const bare = items.map(
    ({ ratings, reference, split, verdicts: _, failed, scores, orders, slice, ...item }) => ({
      ...item,
      slice: slice && sliceIndex.get(slice),
      ruling: settlements.get(item.id)?.ruling,
    }),
  );
  const study = { judgecheckRelease: FORMAT, ...more, ...rest, items: bare };
  return {
    [RELEASE_FILES.study]: `${JSON.stringify(study, withLists, 1)}\n`,
    [RELEASE_FILES.labels]: jsonLines(labels),
    [RELEASE_FILES.verdicts]: jsonLines(verdicts),
    [RELEASE_FILES.run]: jsonLines(
      table.judges.slice(0, 1).flatMap((judge) => readConversations?.(judge) ?? []),
    ),
  };
}

export function isRelease(path: string): boolean {
  const study = join(path, RELEASE_FILES.study);
  return (
    existsSync(path) &&
    statSync(path).isDirectory() &&
    existsSync(study) &&
    readFileSync(study).includes('"judgecheckRelease"')
  );
}

/** References are worked out anew, from the labels and rulings. */
export function readRelease(folder: string): LabelTable {
  const pathOf = (file: keyof typeof RELEASE_FILES): string => join(folder, RELEASE_FILES[file]);
  const { judgecheckRelease, items, ...study } = parseRecord(
    studySchema,
    pathOf('study'),
    readWhole(pathOf('study')),
  );
  const rules = rulesFor(study);
  const ids = new Set(items.map(({ id }) => id));
  const byItem = <Row extends { item: string; label: string | null }>(
    schema: z.ZodType<Row>,
    path: string,
  ): Map<string, Row[]> => {
    const known = schema
      .refine(({ item }) => ids.has(item), 'study.json has no such item')
      .refine(
        ({ label }) => label === null || rules.read(label) === label,
        `the label is not ${rules.expected}`,
      );
    return groupBy(readRecords(known, path), ({ item }) => item);
  };
  const [labels, verdicts] = [
    byItem(labelSchema, pathOf('labels')),
    byItem(verdictSchema, pathOf('verdicts')),
  ];
  const slices = 'unknown' in study.design ? [] : study.design.slices;

  const rated = items.map(({ slice, ruling, ...item }): RatedItem => {
    const [said, judged] = [labels.get(item.id) ?? [], verdicts.get(item.id) ?? []];
    const votes = said.map(({ label }) => label);
    const byJudge = <Value>(pick: (row: (typeof judged)[number]) => Value | null): Map<string, Value> =>
      new Map(
        judged.flatMap((row): [string, Value][] => {
          const value = pick(row);
          return value === null ? [] : [[row.judge, value]];
        }),
      );
    return {
      slice: slice === undefined ? undefined : slices[slice],
      ...item,
      ratings: new Map(
        said.filter(({ use }) => use === 'counted').map(({ annotator, label }) => [annotator, label]),
      ),
      reference: ruling ?? rules.reference(votes),
      split: ruling === undefined ? rules.evenSplit(votes) : undefined,
      verdicts: byJudge(({ label }) => label),
      failed: judged.filter(({ label }) => label === null).map(({ judge }) => judge),
      scores: byJudge(({ score }) => score),
      orders: byJudge(({ withAFirst, withBFirst }): Two | null =>
        withAFirst && withBFirst ? [withAFirst, withBFirst] : null,
      ),
    };
  });
  const conversations = readRecords(conversationSchema, pathOf('run'));
  return { ...study, items: rated, readConversations: () => conversations, warnings: [] };
}

function readWhole(path: string): string {
  requireFile(path);
  return readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
}

function readRecords<Row>(schema: z.ZodType<Row>, path: string): Row[] {
  const lines = readWhole(path).split(/\r\n?|\n/);
  return lines.flatMap((line, index) =>
    line.trim() === '' ? [] : parseRecord(schema, `${path}:${index + 1}`, line),
  );
}

function parseRecord<Row>(schema: z.ZodType<Row>, where: string, json: string): Row {
  try {
    return schema.parse(JSON.parse(json));
  } catch (error) {
    const cause = error instanceof z.ZodError ? firstIssue(error) : 'it is not JSON';
    throw new InputError({
      where,
      problem: `this is not as a release has it (${cause}).`,
      fix: 'Get the release again, or upgrade judgecheck if a newer one wrote it.',
    });
  }
}
