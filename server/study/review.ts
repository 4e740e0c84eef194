import type { Verdict } from '../core/conversation.js';
import { type Where, matches } from '../core/fields.js';
import { pairModels, SIDES, toPosition } from '../core/pair.js';
import { answerRules, type Task } from '../core/task.js';
import { readUnit, type StoredConversation } from '../store/conversations.js';
import type { Db } from '../store/database.js';
import { showsBFirst } from '../store/pairs.js';
import { setApartGroup } from '../store/population.js';
import { firstQuestion } from '../store/questions.js';
import type { Ruling } from '../store/rulings.js';
import { type BlindText, itemText } from './blind.js';
import { isSettled, type LabelStatus } from './item-answers.js';
import { blindEntry, hasAnswer, readLedger, type Entry } from './ledger.js';
import { reportFields } from './read-table.js';
import { currentStrata } from './sampling/stored-sample.js';

/** The labelled items behind a cell or a row of the report. */
export interface ItemFilter {
  judge?: string;
  reference?: string;
  verdict?: string;
  /** `sample` leaves out the items that the sample scores leave out. */
  scope?: 'sample' | 'population';
  field?: string;
  value?: string;
  where?: Where;
  /** For numbers: how far the reference and the verdict may lie from those given. */
  within?: number;
  /** Only those on which the judge's verdict doesn't match the reference. */
  errors?: boolean;
  /** Only those that the judge fixed or broke, against this parent of it. */
  parent?: string;
  change?: 'fixed' | 'broke';
}

/** An item with nothing hidden, for the owner. */
export interface ReviewedItem {
  id: string;
  conversation: string;
  /** It was drawn among those on which judges disagree. */
  mined: boolean;
  fields: Record<string, string>;
  text: BlindText;
  /** For a pair, whose replies here are A and then B: each one's letter, model and position on the page. */
  sides?: string[];
  reference: string | null;
  ruling: Ruling | null;
  labels: { annotator: string; label: string; note: string | null; status: LabelStatus }[];
  verdicts: Pick<Verdict, 'judge' | 'label' | 'error' | 'rationale'>[];
}

export function reviewed(db: Db, task: Task, entry: Entry): ReviewedItem {
  const { conversation, turn } = readUnit(db, entry.unit);
  return {
    id: entry.id,
    conversation: entry.conversation,
    mined: entry.kind === 'mined',
    fields: entry.fields,
    text: itemText(task, conversation, turn),
    ...(conversation.pair && { sides: describeSides(db, entry.unit, conversation) }),
    reference: entry.reference,
    ruling: entry.ruling ?? null,
    labels: entry.labels.map(({ person, label, note, status }) => ({
      annotator: person.name,
      label,
      note,
      status,
    })),
    verdicts: entry.verdicts.map(({ judge, label, error, rationale }) => ({
      judge,
      label,
      error,
      rationale,
    })),
  };
}

function describeSides(db: Db, unit: number, conversation: StoredConversation): string[] {
  const isBFirst = showsBFirst(db, unit);
  return pairModels(conversation).map((model, index) =>
    [SIDES[index], model, `people saw it ${toPosition(SIDES[index], isBFirst)}`].filter(Boolean).join(' · '),
  );
}

/** The labelled items, but for the held-out half. */
export function labelledEntries(db: Db, task: Task, fields: readonly string[] = []): Entry[] {
  return readLedger(db, task, reportFields(db, task, fields)).filter(
    (entry) => !entry.heldOut && hasAnswer(entry),
  );
}

/** Every list that sets verdicts beside labels starts here. A split vote is left out, so that it can be settled blind. */
export function listableEntries(db: Db, task: Task, fields: readonly string[] = []): Entry[] {
  return labelledEntries(db, task, fields).filter(isListable);
}

export function isListable(entry: Entry): boolean {
  return isSettled(blindEntry(entry));
}

export function reviewItems(db: Db, task: Task, filter: ItemFilter): ReviewedItem[] {
  const { judge, reference, verdict, scope, field, value, within, errors, parent = '', change } = filter;
  const where = { ...filter.where, ...(field !== undefined && { [field]: [value ?? ''] }) };
  const isAt = (answer: string | null, wanted: string | undefined): boolean =>
    wanted === undefined ||
    answer === wanted ||
    (answer !== null && within !== undefined && Math.abs(Number(answer) - Number(wanted)) <= within + 1e-9);
  const hasAnswers = (entry: Entry): boolean => {
    const people = blindEntry(entry).reference;
    const said = entry.verdicts.find((given) => given.judge === judge)?.label ?? null;
    const isWrong = judgeResult(task, blindEntry(entry), judge ?? '') === 'wrong';
    const hasChanged = !change || changeOn(task, entry, parent, judge ?? '') === change;
    return isAt(people, reference) && isAt(said, verdict) && (!errors || isWrong) && hasChanged;
  };
  const isFurther = firstQuestion(db, task.name) !== task.name;
  const apart = isFurther ? [] : currentStrata(db, task).filter(({ group }) => group === setApartGroup(task));
  return listableEntries(db, task, Object.keys(where))
    .filter(
      (entry) =>
        (entry.kind === 'main' || (scope === 'population' && entry.draw !== null)) &&
        (scope !== 'sample' || !apart.some(({ id }) => id === entry.stratum)) &&
        matches(entry.fields, where) &&
        hasAnswers(entry),
    )
    .map((entry) => reviewed(db, task, entry));
}

/** The labelled items, mined ones too, to which two judges gave different labels. */
export function flippedItems(
  db: Db,
  task: Task,
  pickLabels: (entry: Entry) => (string | null)[],
): ReviewedItem[] {
  const rules = answerRules(task);
  return listableEntries(db, task)
    .filter((entry) => {
      const [first, second] = pickLabels(entry);
      return first !== null && second !== null && !rules.matches(first, second);
    })
    .map((entry) => reviewed(db, task, entry));
}

/** `right` and `wrong` go by the entry's reference, which includes changes after a look unless it is a `blindEntry`. */
export function judgeResult(
  task: Task,
  { verdicts, reference }: Entry,
  judge: string,
): 'right' | 'wrong' | 'failed' | 'not asked' {
  const given = verdicts.find((verdict) => verdict.judge === judge);
  if (!given || reference === null) return 'not asked';
  if (given.label === null) return 'failed';
  return answerRules(task).matches(given.label, reference) ? 'right' : 'wrong';
}

/** What a version did to an item, against the judge that it came from. */
export function changeOn(
  task: Task,
  entry: Entry,
  parent: string,
  version: string,
): 'fixed' | 'broke' | undefined {
  const [before, after] = [parent, version].map((judge) => judgeResult(task, entry, judge));
  if (before === 'not asked' || after === 'not asked' || (before === 'right') === (after === 'right'))
    return undefined;
  return after === 'right' ? 'fixed' : 'broke';
}
