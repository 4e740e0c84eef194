// One person's answers to the questions on a screen.
import { InputError } from '../../core/errors.js';
import { listed } from '../../core/text.js';
import type { Annotator } from '../../store/annotators.js';
import { listUnfinished, type Assignment } from '../../store/assignments.js';
import type { Db } from '../../store/database.js';
import { latestLabel } from '../../store/labels.js';
import { furtherQuestions, type Question } from '../../store/questions.js';
import type { Offer } from '../assignment.js';
import type { Answer } from '../item-state.js';
import { requireLabel } from '../tasks.js';

export interface ScreenAnswers {
  /** For the first question that the item asks. */
  label: string;
  /** For the others, by task. */
  also?: Record<string, string>;
  /** The version of the guidelines that the page showed, for a label that was sent later than it was given. */
  guidelines?: number;
}

/**
 * Each question with its answer, or an error, so that none is saved without the rest. A page from before a
 * question was added couldn't ask it; its answers are kept, and the item comes again.
 */
export function requireAnswers(
  asked: Question[],
  { label, also = {}, guidelines = Infinity }: ScreenAnswers,
): Answer[] {
  const [first, ...others] = asked;
  const given = new Map([...Object.entries(also), [first.task.name, label]]);
  const missing = others.filter(({ task, since }) => !given.has(task.name) && since <= guidelines);
  if (missing.length > 0) {
    throw new InputError({
      problem: `The answers to an item are saved together, and these have none for ${quoted(missing.map(({ task }) => task.name))}.`,
    });
  }
  return asked.flatMap((question) => {
    const typed = given.get(question.task.name);
    return typed === undefined ? [] : { question: question.task, label: requireLabel(question.task, typed) };
  });
}

export function refuseUnasked([, ...further]: Question[], { also = {} }: ScreenAnswers): void {
  const unasked = Object.keys(also).filter((name) => !further.some(({ task }) => task.name === name));
  if (unasked.length > 0)
    throw new InputError({ problem: `This sample has no further question ${quoted(unasked)}.` });
}

function quoted(names: string[]): string {
  return listed(names.map((name) => `"${name}"`));
}

/** A person's latest answers to an item's further questions, where it has any. */
export function furtherAnswers(db: Db, { task }: Annotator, { id }: Assignment): Pick<ScreenAnswers, 'also'> {
  const answers = furtherQuestions(db, task).flatMap(({ task: { name } }): [string, string][] => {
    const latest = latestLabel(db, id, name);
    return latest ? [[name, latest.label]] : [];
  });
  return answers.length > 0 ? { also: Object.fromEntries(answers) } : {};
}

/**
 * The items that a person labelled before a question was added, which they get again. Someone who joined by the
 * open link doesn't, as that would lengthen what they agreed to do.
 */
export function unfinishedItems(db: Db, annotator: Annotator): Offer[] {
  const comesAgain =
    !annotator.joined && !annotator.excluded && furtherQuestions(db, annotator.task).length > 0;
  return comesAgain ? listUnfinished(db, annotator) : [];
}
