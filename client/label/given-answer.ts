import type { Marks } from '../../server/core/marks.js';
import { labelTitle, type TaskView } from '../shared/words.js';

/** All that a person can enter on an item. The controls edit it, a draft keeps it, and the outbox sends it. */
export interface Answer {
  /** Null before they choose, and for a skip or flag, whose reason is the note. */
  label: string | null;
  note: string;
  marks?: Marks;
  /** For the questions after the first, by task. */
  also?: Record<string, string>;
  broken?: boolean;
}

export const BLANK: Answer = { label: null, note: '' };

export function isSameAnswer(first: Answer, second: Answer): boolean {
  const essence = ({ label, note, marks, also = {}, broken = false }: Answer): string =>
    JSON.stringify([label, note.trim(), marks, Object.entries(also).sort(), broken]);
  return essence(first) === essence(second);
}

/** An answer in a few words, without its note. */
export function describeAnswer(task: TaskView, answer: Answer): string {
  const { label, also = {}, broken } = answer;
  if (label === null) return broken ? 'Flagged as broken' : 'Skipped';
  const further = (task.also ?? [])
    .filter(({ name }) => Object.hasOwn(also, name))
    .map((question) => `${question.title}: ${labelTitle(question, also[question.name])}`);
  return [describeLabel(task, answer), ...further].join('; ');
}

/** The answer to one question. */
export function describeLabel(task: TaskView, { label, marks }: Answer): string {
  if (!marks) return labelTitle(task, label);
  const turns = `${marks.turns.length === 1 ? 'turn' : 'turns'} ${marks.turns.join(', ')}`;
  const flags = (task.marks?.flags ?? []).filter(({ name }) => marks[name]).map(({ title }) => title);
  return [labelTitle(task, label), turns, ...flags].join(' · ');
}
