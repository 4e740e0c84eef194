// An exercise is one screen of calibration: a worked example with its own task's question, or a real item with several.
import { answerRules, type Task } from '../../core/task.js';
import { listExercises, type Exercise, type Subject } from '../../store/calibration.js';
import type { Db } from '../../store/database.js';
import { findItem } from '../../store/items.js';
import { latestLabel } from '../../store/labels.js';
import { firstQuestion, furtherQuestions, type Question } from '../../store/questions.js';
import { findReference, type Ruling } from '../../store/rulings.js';
import { storedTask } from '../../store/stored-tasks.js';
import { blindText, exampleText, type BlindItem } from '../blind.js';
import { shownLabel } from '../shown.js';

/** Shown after a calibration answer. `reference` is null on an item that is left for discussion. */
export interface Feedback {
  item: string;
  /** Null where they skipped. */
  given: string | null;
  reference: string | null;
  reason: string | null;
  /** The task that it is about, where that isn't the first. */
  task?: string;
  /** On the screen's other questions. */
  also?: Feedback[];
}

/** One question of an exercise, marked by today's reference. */
export interface Marked {
  exercise: Exercise;
  question: Task;
  label: string | null;
  note: string | null;
  reference: Ruling | undefined;
  /** Null until it is answered, and for an item with no reference. */
  isCorrect: boolean | null;
}

export interface Score {
  correct: number;
  /** Answers to questions that have a reference. */
  scored: number;
}

export const isPending = ({ state }: Exercise): boolean => state === 'leased';

export function questionsOf(db: Db, { questions }: Exercise): Question[] {
  return questions.map((name) => ({ task: storedTask(db, name), since: 0 }));
}

/** The answer comes from the task file or the owner, never from a judge: that would teach people to copy it. */
export function referenceFor(db: Db, task: Task, subject: Omit<Subject, 'questions'>): Ruling | undefined {
  return subject.item === null
    ? task.examples[subject.example ?? 0]
    : findReference(db, subject.item, task.name);
}

/** Nobody has to read a real item. A skipped worked example counts as a miss, or skipping would pass the round. */
function markExercise(db: Db, exercise: Exercise): Marked[] {
  return questionsOf(db, exercise).map(({ task: question }) => {
    const answer = latestLabel(db, exercise.id, question.name);
    const reference = referenceFor(db, question, exercise);
    const ifUnanswered = exercise.item === null && !isPending(exercise) ? false : null;
    const ifAnswered =
      answer && reference ? answerRules(question).matches(answer.label, reference.label) : null;
    return {
      exercise,
      question,
      label: answer?.label ?? null,
      note: answer?.note ?? exercise.reason,
      reference,
      isCorrect: answer ? ifAnswered : ifUnanswered,
    };
  });
}

export function markAttempt(db: Db, attempt: number): Marked[] {
  return listExercises(db, attempt).flatMap((exercise) => markExercise(db, exercise));
}

/** On one task's questions, or by default on all. */
export function scoreOn(marked: Marked[], task?: string): Score {
  const own = marked.filter(({ question }) => task === undefined || question.name === task);
  const marks = own.flatMap(({ isCorrect }) => isCorrect ?? []);
  return { correct: marks.filter(Boolean).length, scored: marks.length };
}

export function calibrationItem(
  db: Db,
  task: Task,
  exercise: Exercise,
  optOuts: readonly string[] = [],
): BlindItem {
  const { screen: id, item, example, questions } = exercise;
  const asksSeveral = furtherQuestions(db, task.name).length > 0;
  const screen = { id, phase: 'calibration' as const, ...(asksSeveral && { questions }) };
  if (item === null)
    return { ...screen, ...exampleText(storedTask(db, questions[0]), example), example: true };
  const unit = findItem(db, task.name, item)?.unit ?? 0;
  return { ...screen, ...blindText(db, task, unit, optOuts) };
}

export function feedbackOn(db: Db, { exercise, question, label, reference }: Marked): Feedback {
  return {
    item: exercise.screen,
    given: label && shownLabel(db, question, exercise.item, label),
    reference: reference ? shownLabel(db, question, exercise.item, reference.label) : null,
    reason: reference?.reason ?? null,
    ...(firstQuestion(db, question.name) !== question.name && { task: question.name }),
  };
}

export function feedbackOnScreen(db: Db, exercise: Exercise): Feedback {
  const [feedback, ...also] = markExercise(db, exercise).map((marked) => feedbackOn(db, marked));
  return also.length > 0 ? { ...feedback, also } : feedback;
}
