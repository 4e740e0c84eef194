// Every change to an item: its labels, rulings and places, and whose labels count. Call these in a write transaction.
import { unique } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Marks } from '../core/marks.js';
import { answerRules, type Task } from '../core/task.js';
import { updateAnnotator, type Annotator } from '../store/annotators.js';
import {
  ensureAssignment,
  listLabelledItems,
  releaseAll,
  setPurpose,
  setState,
  type Assignment,
} from '../store/assignments.js';
import { pardon } from '../store/crowd.js';
import type { Db } from '../store/database.js';
import { listItems, nextPosition, runOfItem, type Item } from '../store/items.js';
import { hasRequest, insertLabel, latestLabel, withdrawLabels, type NewLabel } from '../store/labels.js';
import { findTuning, noteExclusion, noteRelabelling } from '../store/looks.js';
import {
  asksThirdOnDisagreement,
  countTakenPlaces,
  PLACE_KINDS,
  readPlaces,
  recountAnswers,
  setPlaces,
  startPass,
  type Places,
  addOrdinaryPlaces,
} from '../store/places.js';
import { firstQuestion, sampleId, type Question } from '../store/questions.js';
import { insertRuling, type Ruling, type StoredRuling } from '../store/rulings.js';
import { inRun } from '../store/runs.js';
import { findSample, type Sample } from '../store/samples.js';
import { storedTask } from '../store/stored-tasks.js';
import {
  answersInForce,
  answersInPass,
  isAgreed,
  isCounted,
  isSettled,
  readRecord,
  type ItemAnswers,
  type LabelStatus,
  type PlacedLabel,
} from './item-answers.js';
import { askedWith } from './questions/asked.js';

export interface Answer {
  question: Task;
  label: string;
  /** Left out, the note of this person's label before it stays. */
  note?: string;
  marks?: Marks;
}

type Provenance = Omit<NewLabel, 'assignment' | 'question' | 'label' | 'note' | 'marks'>;

/** A person's answers on a screen that they were given. A request counts once, so a late retry can't undo a change of mind. */
export function saveAnswers(
  db: Db,
  assignment: Assignment,
  answers: Answer[],
  {
    annotator,
    requestId,
    guidelines,
    now,
  }: { annotator: Annotator; requestId?: string; guidelines: number; now: number },
): void {
  const { screen, purpose, pass } = assignment;
  if (requestId !== undefined && hasRequest(db, screen, annotator.id, requestId)) return;
  answers.forEach((answer, index) => {
    const wasShown =
      annotator.role === 'owner' && findTuning(db, screen, answer.question.name)?.shownPass === pass;
    appendLabel(db, assignment, answer, {
      // The first answer carries the request's id for all of them.
      requestId: index === 0 ? (requestId ?? null) : null,
      imported: 0,
      source: null,
      guidelines,
      afterLook: Number(annotator.hasLooked),
      sighted: Number(wasShown && changeIsSighted(db, answer.question, screen)),
      createdAt: now,
    });
  });
  if (purpose === 'calibration' || purpose === 'check') return setState(db, assignment.id, 'labelled');
  if (assignment.state !== 'labelled') takePlace(db, assignment, firstOpenPlace(db, screen));
  reviewPlaces(db, answers[0].question, screen);
}

/** Passes an item on to someone else, and takes back any label that this person gave it. */
export function saveSkip(
  db: Db,
  task: Task,
  annotator: Annotator,
  assignment: Assignment,
  { broken, reason }: { broken: boolean; reason?: string },
): void {
  const { id, screen, state, purpose } = assignment;
  if (
    state === 'labelled' &&
    annotator.role === 'owner' &&
    askedWith(db, task).some((asked) => findTuning(db, screen, asked.task.name))
  )
    throw new InputError({
      problem:
        "You may have seen the judge's verdict on this item, so your label can be changed but not taken back.",
    });
  setState(db, id, broken ? 'broken' : 'skipped', reason || null);
  if (state !== 'labelled') return;
  withdrawLabels(db, id);
  if (purpose === 'check') return;
  recountAnswers(db, screen);
  reviewPlaces(db, task, screen);
}

export interface ImportedLabel extends Omit<Answer, 'question'> {
  item: string;
  annotator: Annotator;
  /** Its status in an export. A late label or a tiebreak is imported as such, and not as an ordinary label. */
  status?: LabelStatus;
  /** The item's adjudication. */
  ruling?: Ruling;
}

/** Answers to one question that were made elsewhere. Returns how many labels are new or changed. */
export function importAnswers(
  db: Db,
  question: Task,
  labels: ImportedLabel[],
  source: number | null = null,
): number {
  const isFirstQuestion = firstQuestion(db, question.name) === question.name;
  const hasThirdPlaces = findSample(db, question.name)?.thirdOnDisagreement;
  // Settled before any row is stored, so that the order of the rows makes no difference.
  const items = unique(labels.map(({ item }) => item));
  const sighted = new Set(items.filter((item) => changeIsSighted(db, question, item, source)));

  let added = 0;
  for (const { item, annotator, status = 'counted', ruling, ...answer } of labels) {
    const assignment = ensureAssignment(db, item, annotator.id);
    const replaces = latestLabel(db, assignment.id, question.name) !== undefined;
    const isAdded = appendLabel(
      db,
      assignment,
      { ...answer, question },
      {
        requestId: null,
        imported: Number(status === 'counted' || status === 'excluded'),
        source,
        guidelines: null,
        afterLook: 0,
        sighted: Number(replaces && sighted.has(item)),
        createdAt: Date.now(),
      },
    );
    added += Number(isAdded);
    // An answer to a further question shares the place of this person's answer to the first.
    if (isFirstQuestion && !replaces) {
      const extra = hasThirdPlaces && countTakenPlaces(db, item).tiebreak === 0 ? 'tiebreak' : 'asked';
      takePlace(db, assignment, status === 'tiebreak' ? extra : 'ordinary');
      if (status === 'tiebreak')
        changePlaces(db, item, ({ asked }, taken) => ({ asked: Math.max(asked, taken.asked) }));
    }
    if (ruling && answersOn(db, question, item).ruling?.label !== ruling.label)
      appendRuling(db, question, item, ruling, { source, sighted: Number(sighted.has(item)) });
  }
  const leftOut = labels.filter(({ status, annotator }) => status === 'excluded' && !annotator.excluded);
  for (const annotator of unique(leftOut.map((one) => one.annotator))) setExcluded(db, annotator, true);
  for (const item of items) reviewPlaces(db, question, item);
  return added;
}

/** The owner's answer for an item. Null withdraws the one before it. */
export function saveRuling(db: Db, question: Task, item: Item, ruling: Ruling | null): void {
  const sighted = Number(changeIsSighted(db, question, item.id));
  appendRuling(db, question, item.id, ruling, { source: null, sighted });
  if (item.kind === 'calibration') return;
  const isOpen = ({ task }: Question): boolean => {
    const answers = answersInPass(answerRules(task), readRecord(db, item.id, task.name));
    return !answers.ruling && !isAgreed(answerRules(task), answers);
  };
  if (ruling && !askedWith(db, question).some(isOpen)) closeAskedPlace(db, item.id);
  reviewPlaces(db, question, item.id);
}

/** Leaves a person's labels out of every run's figures, which reopens their items for others, or counts them again. */
export function setExcluded(db: Db, annotator: Annotator, excluded: boolean): void {
  updateAnnotator(db, annotator.id, { excluded });
  if (!excluded) pardon(db, annotator.id);
  else if (!annotator.excluded) noteExclusion(db, annotator.id);
  releaseAll(db, annotator.id);
  const task = storedTask(db, annotator.task);
  for (const item of listLabelledItems(db, annotator.id)) {
    recountAnswers(db, item);
    reviewPlaces(db, task, item);
  }
}

/** Opens one more place on a full item. Asking again before it is filled changes nothing. */
export function openAskedPlace(db: Db, task: Task, item: Item): void {
  if (item.answers < item.wanted) return;
  const { labels } = answersInPass(answerRules(task), readRecord(db, item.id, task.name));
  // Imported labels can fill more places than the item had.
  const counted = labels.filter(isCounted).length;
  changePlaces(db, item.id, ({ ordinary, asked }) => ({
    ordinary: Math.max(ordinary, counted),
    asked: asked + 1,
  }));
  // A late label was given blind, so it serves as well as a new one.
  const late = labels.find(({ status }) => status === 'late');
  if (late) setPurpose(db, late.assignment, 'asked');
}

/** Closes the place that `openAskedPlace` opened, unless a label has taken it. */
export function closeAskedPlace(db: Db, item: string): void {
  changePlaces(db, item, ({ asked }, taken) => ({ asked: Math.min(asked, taken.asked) }));
}

/** Gives the sample's items the places that its new settings ask for. */
export function changeRaters(db: Db, task: Task, before: Sample, after: Sample): void {
  const leavesThirds = before.thirdOnDisagreement && !after.thirdOnDisagreement;
  if (before.raters === after.raters && before.thirdOnDisagreement === after.thirdOnDisagreement) return;
  addOrdinaryPlaces(db, sampleId(db, task.name), after.raters - before.raters);
  if (!before.thirdOnDisagreement && !after.thirdOnDisagreement) return;
  for (const { id } of listItems(db, task.name).filter(({ kind }) => kind !== 'calibration')) {
    // If every item now gets a third label, earlier tiebreaks become ordinary labels.
    if (leavesThirds && after.raters > 2)
      for (const { assignment } of placedLabels(db, task, id, 'tiebreak'))
        setPurpose(db, assignment, 'ordinary');
    if (leavesThirds) changePlaces(db, id, (_, taken) => ({ tiebreak: Math.min(1, taken.tiebreak) }));
    reviewPlaces(db, task, id);
  }
}

/** Gives items back to people in this order, with empty places. Their answers so far stand until they are replaced. */
export function reopenItems(db: Db, { task, raters }: Sample, items: Item[]): void {
  const next = nextPosition(db, sampleId(db, task));
  items.forEach(({ id }, index) => startPass(db, id, raters, next + index));
  noteRelabelling(db, task, items.length);
}

function answersOn(db: Db, question: Task, item: string): ItemAnswers {
  return answersInForce(answerRules(question), readRecord(db, item, question.name)).reviewed;
}

/**
 * Whether a change to this item may have been steered by its verdict: the owner has seen that beside a settled reference.
 * A label from a file (`source`) that gave the item a label before the look is no change of mind, so it stays blind.
 */
function changeIsSighted(db: Db, question: Task, item: string, source: number | null = null): boolean {
  if (!findTuning(db, item, question.name)) return false;
  const record = readRecord(db, item, question.name);
  if (source !== null && record.labels.some((label) => label.source === source && !label.sighted))
    return false;
  return isSettled(answersInForce(answerRules(question), record).blind);
}

/** Returns whether a row was added. The same answer again adds one only if it has a request id, so that a retry is known. */
function appendLabel(db: Db, assignment: Assignment, answer: Answer, provenance: Provenance): boolean {
  const { question, label } = answer;
  const latest = latestLabel(db, assignment.id, question.name);
  const isSame = latest?.label === label;
  const note = answer.note === undefined ? (latest?.note ?? null) : answer.note || null;
  const keptMarks = isSame ? latest.marks : null;
  const marks = answer.marks ? JSON.stringify(answer.marks) : keptMarks;
  if (provenance.requestId === null && isSame && latest.note === note && latest.marks === marks) return false;
  // A new note on a sighted label doesn't make it blind.
  const sighted = isSame ? latest.sighted : provenance.sighted;
  insertLabel(db, {
    ...provenance,
    assignment: assignment.id,
    question: question.name,
    label,
    note,
    marks,
    sighted,
  });
  return true;
}

function appendRuling(
  db: Db,
  question: Task,
  item: string,
  ruling: Ruling | null,
  provenance: Pick<StoredRuling, 'source' | 'sighted'>,
): void {
  const { label = null, reason = '' } = ruling ?? {};
  const pass = answersOn(db, question, item).answersPass;
  insertRuling(db, { ...provenance, item, question: question.name, pass, label, reason });
}

function takePlace(db: Db, { id, screen }: Assignment, place: keyof Places): void {
  setState(db, id, 'labelled');
  setPurpose(db, id, place);
  recountAnswers(db, screen);
}

/** On a full item, a label is an ordinary one that came late. */
function firstOpenPlace(db: Db, item: string): keyof Places {
  const { places } = readPlaces(db, item);
  if (places.tiebreak + places.asked === 0) return 'ordinary';
  const taken = countTakenPlaces(db, item);
  return PLACE_KINDS.find((kind) => taken[kind] < places[kind]) ?? 'ordinary';
}

function changePlaces(
  db: Db,
  item: string,
  change: (places: Places, taken: Places) => Partial<Places>,
): void {
  const { places } = readPlaces(db, item);
  setPlaces(db, item, { ...places, ...change(places, countTakenPlaces(db, item)) });
}

/** The labels in one kind of the item's places, late ones too. */
function placedLabels(db: Db, question: Task, item: string, place: keyof Places): PlacedLabel[] {
  const { labels } = answersInPass(answerRules(question), readRecord(db, item, question.name));
  return labels.filter(({ purpose, status }) => purpose === place && status !== 'excluded');
}

/** Under `--raters 2+1`, an item has a third place while its first two labels disagree on a question with no ruling. */
function reviewPlaces(db: Db, task: Task, id: string): void {
  if (!asksThirdOnDisagreement(db, id)) return;
  const asked = inRun(db, runOfItem(db, id), () => askedWith(db, task)).map((question) => question.task);
  const needsThird = (question: Task): boolean => {
    const rules = answerRules(question);
    const { labels, ruling } = answersInPass(rules, readRecord(db, id, question.name));
    const [first, second] = labels.filter(isCounted);
    return !ruling && second !== undefined && rules.needsThird(first.label, second.label);
  };
  const isWanted = readPlaces(db, id).places.asked === 0 && asked.some(needsThird);
  let hasThird = countTakenPlaces(db, id).tiebreak > 0;
  // Imported labels are never dropped, and a late one was given blind, so it serves as well as a new one.
  for (const { assignment, status } of placedLabels(db, asked[0], id, 'ordinary').slice(2)) {
    if (status === 'late' && (!isWanted || hasThird)) continue;
    setPurpose(db, assignment, 'tiebreak');
    hasThird = true;
  }
  changePlaces(db, id, () => ({ tiebreak: Number(isWanted || hasThird) }));
}
