import { mean } from 'simple-statistics';
import { answerRules, type Task } from '../../core/task.js';
import { groupAgreement } from '../../stats/group-agreement.js';
import { listAnnotators, type Annotator } from '../../store/annotators.js';
import { listAttempts, type Attempt } from '../../store/calibration.js';
import type { Db } from '../../store/database.js';
import { listItems } from '../../store/items.js';
import { furtherQuestions } from '../../store/questions.js';
import { findReference, type Ruling } from '../../store/rulings.js';
import { findSample } from '../../store/samples.js';
import { blindText, exampleText, type BlindItem, type BlindText } from '../blind.js';
import { askedWith } from '../questions/asked.js';
import { asShown, shownRuling } from '../shown.js';
import { CHECKS_ONLY } from './attempts.js';
import {
  calibrationItem,
  feedbackOn,
  isPending,
  markAttempt,
  referenceFor,
  scoreOn,
  type Feedback,
  type Score,
} from './exercises.js';
import { isWaiting } from './rounds.js';

export interface AttemptResult extends Score, Pick<Attempt, 'round' | 'outcome'> {}

/** The scores are on one task's questions, or by default on all. */
export function attemptResults(db: Db, annotator: Annotator, only?: string): AttemptResult[] {
  return listAttempts(db, annotator.id).map(({ id, round, outcome }) => ({
    round,
    outcome,
    ...scoreOn(markAttempt(db, id), only),
  }));
}

export interface Review extends AttemptResult {
  misses: { item: BlindItem; feedback: Feedback }[];
  /** Each task's own score, where the screen has several. */
  byTask?: (Score & { task: string })[];
}

/** A person's own latest finished attempt, with what they got wrong. */
export function reviewCalibration(db: Db, task: Task, annotator: Annotator): Review | null {
  const attempt = listAttempts(db, annotator.id).findLast(({ outcome }) => outcome !== 'open');
  if (!attempt) return null;
  const marked = markAttempt(db, attempt.id);
  const misses = marked
    .filter(({ isCorrect }) => isCorrect === false)
    .map((miss) => ({
      item: calibrationItem(db, task, miss.exercise, annotator.optOuts),
      feedback: feedbackOn(db, miss),
    }));
  const byTask = askedWith(db, task).map(({ task: { name } }) => ({ task: name, ...scoreOn(marked, name) }));
  const { round, outcome } = attempt;
  return { round, outcome, ...scoreOn(marked), misses, ...(byTask.length > 1 && { byTask }) };
}

export interface DiscussedItem {
  /** The id of a real item; null for a worked example. */
  item: string | null;
  text: BlindText;
  reference: Ruling | null;
  answers: { annotator: string; label: string | null; note: string | null }[];
}

export interface Discussion {
  round: number;
  /** Among people's first attempts, before they had seen any answer. */
  agreement: number | null;
  fleissKappa: number | null;
  items: DiscussedItem[];
}

/** Everyone's first answers in each round, side by side, latest round first. */
export function discussions(db: Db, task: Task): Discussion[] {
  const rounds = findSample(db, task.name)?.round ?? 0;
  const realItems = listItems(db, task.name);
  const annotators = listAnnotators(db, task.name);
  return Array.from({ length: rounds }, (_, index) => rounds - index).map((round) => {
    const given = annotators.flatMap(({ id, name }) => {
      const first = listAttempts(db, id).find((attempt) => attempt.round === round);
      return (first ? markAttempt(db, first.id) : [])
        .filter(({ exercise, question }) => question.name === task.name && !isPending(exercise))
        .map(({ exercise, label, note }) => ({ ...exercise, label, note, annotator: name }));
    });
    const subjects = [
      ...realItems
        .filter((item) => item.round === round)
        .map(({ id, unit }) => ({ example: null, item: id, text: blindText(db, task, unit) })),
      ...task.examples.map((_, example) => ({ example, item: null, text: exampleText(task, example) })),
    ];
    const items = subjects
      .map((subject): DiscussedItem => {
        const reference = referenceFor(db, task, subject);
        return {
          item: subject.item,
          text: subject.text,
          reference: reference ? { label: reference.label, reason: reference.reason } : null,
          answers: given
            .filter(({ example, item }) => example === subject.example && item === subject.item)
            .map(({ annotator, label, note }) => ({ annotator, label, note })),
        };
      })
      .filter(({ item, answers }) => item !== null || answers.length > 0);
    return { round, ...roundAgreement(task, items), items: items.map((item) => shownItem(db, task, item)) };
  });
}

function shownItem(db: Db, task: Task, { reference, answers, ...rest }: DiscussedItem): DiscussedItem {
  return {
    ...rest,
    reference: reference && asShown(db, task, rest.item, reference),
    answers: answers.map((answer) => asShown(db, task, rest.item, answer)),
  };
}

function roundAgreement(task: Task, items: DiscussedItem[]): Pick<Discussion, 'agreement' | 'fleissKappa'> {
  const { matches, takesScores } = answerRules(task);
  const answered = items.map(({ answers }) => answers.flatMap(({ label }) => label ?? []));
  const shares = answered
    .filter(({ length }) => length > 1)
    .map((labels) =>
      mean(labels.flatMap((a, index) => labels.slice(index + 1).map((b) => Number(matches(a, b))))),
    );
  const counts = answered.map((labels) =>
    task.labels.map(({ name }) => labels.filter((label) => label === name).length),
  );
  return {
    agreement: shares.length > 0 ? mean(shares) : null,
    // Fleiss' kappa counts a near miss as fully wrong, so it doesn't suit scores.
    fleissKappa: takesScores ? null : groupAgreement(counts).fleissKappa.value,
  };
}

/** The real items of every round, with no one's answers, for the owner to give references. */
export function calibrationItems(
  db: Db,
  task: Task,
  { withChecks = false } = {},
): (Omit<DiscussedItem, 'answers'> &
  FurtherReferences & { item: string; round: number | null; waits: boolean })[] {
  const sample = findSample(db, task.name);
  const findFurther = furtherReferences(db, task);
  return listItems(db, task.name)
    .filter(({ kind, round }) => kind === 'calibration' && (withChecks || round !== CHECKS_ONLY))
    .map(({ id, unit, round }) => ({
      item: id,
      round,
      waits: isWaiting({ round }, sample),
      text: blindText(db, task, unit),
      reference: shownRuling(db, task, id, findReference(db, id, task.name)),
      ...findFurther(id),
    }));
}

interface FurtherReferences {
  /** The owner's answers to the further questions, by task. */
  also?: Record<string, Ruling | null>;
}

function furtherReferences(db: Db, task: Task): (item: string) => FurtherReferences {
  const names = furtherQuestions(db, task.name).map((other) => other.task.name);
  if (names.length === 0) return () => ({});
  return (item) => ({
    also: Object.fromEntries(
      names.map((name) => [name, shownRuling(db, task, item, findReference(db, item, name))]),
    ),
  });
}
