import { z } from 'zod';
import { groupBy, unique } from '../core/collections.js';
import type { Two } from '../core/conversation.js';
import { REPLY_LENGTH } from '../core/fields.js';
import { UNLABELLED, type LabelTable, type PeoplesAnswers, type RatedItem } from '../core/label-table.js';
import { marksIn } from '../core/marks.js';
import { SIDES, longerSide } from '../core/pair.js';
import { scaleSpec, type Task } from '../core/task.js';
import { byName } from '../core/text.js';
import { UNITS } from '../core/units.js';
import { aheadOfTheQueue } from '../estimate/hand-picked.js';
import { asPartlyLabelled } from '../sampling/partly-labelled.js';
import { readUnit } from '../store/conversations.js';
import { snapshot, type Db } from '../store/database.js';
import { labelsByUnit } from '../store/judge-pairs.js';
import { listJudges, type Judge } from '../store/judges.js';
import { storedMarks } from '../store/labels.js';
import { listLateVerdicts, tuningUnits, type LateVerdict } from '../store/looks.js';
import { readOutcomes } from '../store/outcomes.js';
import { readCells } from '../store/population.js';
import { listSources, unfinishedImports } from '../store/sources.js';
import { requireFields } from './field-choices.js';
import { isCounted, isUsed, type ItemAnswers } from './item-answers.js';
import { requireJudge } from './judge-choice.js';
import { blindEntry, readLedger, skipCause, type Entry } from './ledger.js';
import { readDesign } from './read-design.js';
import { isGiven } from './sampling/given.js';
import { requireSample, mainJudge } from './sampling/stored-sample.js';
import { studyFacts } from './study-facts.js';

/** The fields that a report is broken down by: the usual ones, the sample's, and any that are asked for. */
export function reportFields(db: Db, task: Task, asked: readonly string[] = []): string[] {
  const usual = task.unit === 'turn' ? ['category', 'turn', 'model'] : ['category', 'model'];
  // A pair has two replies and so no one length. It gets figures of its own on length.
  const length = task.unit === 'pair' ? [] : [REPLY_LENGTH];
  return unique([...usual, ...requireSample(db, task).fields, ...requireFields(db, asked), ...length]);
}

/** The study's drawn items as the estimator takes them. Calibration items never get in. `judge` is put first. */
export function readLabelTable(db: Db, task: Task, by: readonly string[] = [], judge?: string): LabelTable {
  return snapshot(db, () => {
    const sample = requireSample(db, task);
    const fields = reportFields(db, task, by);
    const read = unique([...fields, ...UNITS[task.unit].modelFields]);
    const reviewed = drawnEntries(readLedger(db, task, read));
    const ledger = reviewed.map(blindEntry);
    const late = listLateVerdicts(db, task.name);
    const readTuning = tuningReader(db, task, late);
    const judges = judgesInOrder(db, task, ledger, judge ?? mainJudge(db, task, sample));
    const drawn = isGiven(db, task)
      ? undefined
      : readDesign(db, task, sample, ledger, read, [], judges.at(0));
    const items = reviewed
      // On Node 20, objects that begin with a spread each get a shape of their own, which slows every figure.
      .map((entry) => ({
        slice: drawn?.sliceByUnit.get(entry.unit),
        ...ratedItem(task, blindEntry(entry)),
        ...readTuning(entry),
        ...(entry.beforeReview && { afterReview: peoplesAnswers(entry) }),
        ...(task.unit === 'pair' && pairFacts(db, entry)),
      }))
      .sort((a, b) => byName(a.id, b.id));
    const table: LabelTable = {
      ...scaleSpec(task),
      annotators: unique(items.flatMap(({ ratings }) => [...ratings.keys()])).sort(byName),
      judges: judges.map(({ name }) => name),
      fields,
      items,
      design: drawn?.design ?? { unknown: 'the items were chosen elsewhere, by a draw that is not known' },
      facts: studyFacts(db, task, sample, ledger, late),
      sources: listSources(db),
      unfinishedImports: unfinishedImports(db),
      readConversations: (name) =>
        readOutcomes(db, {
          judge: requireJudge(db, task, name).id,
          fields: unique([...PAIRING_FIELDS, ...read]).filter(isOfConversation),
        }),
      warnings: [],
    };
    return drawn
      ? table
      : withRestOfRun(db, task, table, { ledger, judges, fields: read, first: sample.judge });
  });
}

function tuningReader(db: Db, task: Task, late: LateVerdict[]): (entry: Entry) => Pick<RatedItem, 'tuned'> {
  const tuning = tuningUnits(db, task.name);
  const tunedByUnit = groupBy(
    late.filter(({ vouched }) => !vouched),
    ({ unit }) => unit,
  );
  return ({ unit }) =>
    tuning.has(unit) ? { tuned: tunedByUnit.get(unit)?.map(({ judge }) => judge) ?? [] } : {};
}

const PAIRING_FIELDS = ['model', 'partner', 'direction'];
const isOfConversation = (field: string): boolean => field !== 'turn' && field !== REPLY_LENGTH;

interface Given {
  ledger: Entry[];
  judges: Judge[];
  fields: string[];
  /** The judge that the study had first. */
  first: number | null;
}

/** Where labelled rows came with others that only have verdicts, they are weighted to stand for all. */
function withRestOfRun(
  db: Db,
  task: Task,
  table: LabelTable,
  { ledger, judges, fields, first }: Given,
): LabelTable {
  const judge = judges.find(({ id }) => id === first) ?? judges.at(0);
  if (!judge) return table;
  const chosen = new Set(ledger.map(({ unit }) => unit));
  const answers = judges.map(({ id, name }) => ({ name, byUnit: labelsByUnit(db, id) }));
  const rest = readCells(db, { ...task, setApart: undefined }, judge.id, fields).flatMap((cell) =>
    cell.units
      .filter((unit) => !chosen.has(unit))
      .map((unit): RatedItem => {
        const given = answers.map(({ name, byUnit }) => ({ judge: name, label: byUnit.get(unit) }));
        return { id: `${unit}`, fields: cell.fields, ...UNLABELLED, ...verdictsAndFailures(given) };
      }),
  );
  if (rest.length === 0) return table;
  const whole = asPartlyLabelled({ ...table, items: [...table.items, ...rest] }, judge.name);
  return { ...whole, items: whole.items.slice(0, table.items.length) };
}

/** Null is a failure, and undefined a judge that was never asked. */
function verdictsAndFailures(
  given: { judge: string; label?: string | null }[],
): Pick<RatedItem, 'verdicts' | 'failed'> {
  return {
    verdicts: new Map(given.flatMap(({ judge, label }) => (label == null ? [] : [[judge, label]]))),
    failed: given.filter(({ label }) => label === null).map(({ judge }) => judge),
  };
}

/** The first, then the others that have a verdict on a drawn item. */
function judgesInOrder(db: Db, task: Task, ledger: Entry[], firstName: string | null): Judge[] {
  const first = firstName === null ? undefined : requireJudge(db, task, firstName);
  const others = listJudges(db, task.name)
    .filter(({ name }) => name !== first?.name)
    .filter(({ name }) => ledger.some(({ verdicts }) => verdicts.some(({ judge }) => judge === name)))
    .sort((a, b) => byName(a.name, b.name));
  return first ? [first, ...others] : others;
}

/**
 * The sample's items and the mined ones. A hand-picked item that was labelled before a draw selected it is
 * treated as unlabelled until the queue reaches it, or such items would dominate the draw's early labels.
 */
function drawnEntries(ledger: Entry[]): Entry[] {
  const drawn = ledger.filter(({ kind, draw }) => kind === 'main' || draw !== null);
  const waiting = aheadOfTheQueue(drawn, ({ labels, skips }) => ({
    isLabelled: labels.some(isUsed),
    isSkipped: skips.length > 0,
  }));
  const blank = {
    labels: [],
    skips: [],
    ruling: undefined,
    reference: null,
    split: undefined,
    beforeReview: undefined,
  };
  return drawn.map((entry) => (waiting.has(entry) ? { ...entry, ...blank } : entry));
}

function peoplesAnswers({ labels, ruling, reference, split }: ItemAnswers): PeoplesAnswers {
  return {
    ratings: new Map(labels.filter(isCounted).map(({ person, label }) => [person.name, label])),
    reference,
    split,
    adjudicated: ruling !== undefined || labels.some((label) => isUsed(label) && label.purpose === 'asked'),
  };
}

export function ratedItem(task: Task, entry: Entry): RatedItem {
  const { id, labels, skips, verdicts, reference, fields, closedShort } = entry;
  const isAnswered = labels.some(isCounted) || reference !== null;
  const whyUnanswered = skips.length > 0 ? skipCause(skips) : closedShort;
  return {
    id,
    source: entry.conversation,
    conversation: entry.conversationRow,
    ...peoplesAnswers(entry),
    ...verdictsAndFailures(verdicts),
    scores: new Map(
      verdicts.flatMap(({ judge, details }) =>
        typeof details?.score === 'number' ? [[judge, details.score]] : [],
      ),
    ),
    heldOut: entry.heldOut === 1,
    mined: entry.kind === 'mined',
    firstTurns: task.marks && firstMarkedTurns(task, entry),
    fields,
    unanswered: isAnswered ? null : whyUnanswered,
  };
}

function firstMarkedTurns(task: Task, { labels, verdicts }: Entry): RatedItem['firstTurns'] {
  const counted = labels.filter(isCounted);
  const judges = new Map<string, number>();
  for (const { judge, label, details } of verdicts) {
    const turn = marksIn(task, label, details)?.turns.at(0);
    if (turn !== undefined) judges.set(judge, turn);
  }
  return { people: counted.flatMap((label) => storedMarks(label)?.turns.at(0) ?? []), judges };
}

const ordersSchema = z.tuple([z.enum(SIDES), z.enum(SIDES)]);

/** What the figures on pairs take from an item, beside its labels and verdicts. */
function pairFacts(db: Db, { unit, verdicts }: Entry): Pick<RatedItem, 'orders' | 'longer'> {
  const { pair } = readUnit(db, unit).conversation;
  const orders = verdicts.flatMap(({ judge, label, details }): [string, Two][] => {
    const answers = label === null ? undefined : ordersSchema.safeParse(details?.orders).data;
    return answers ? [[judge, answers]] : [];
  });
  return { orders: new Map(orders), longer: pair && longerSide(pair) };
}
