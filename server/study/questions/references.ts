import type { Task } from '../../core/task.js';
import type { Db } from '../../store/database.js';
import { furtherQuestions } from '../../store/questions.js';
import { findReference, type Ruling } from '../../store/rulings.js';
import { shownRuling } from '../shown.js';

export interface FurtherReferences {
  /** The owner's answers to the further questions, by task. */
  also?: Record<string, Ruling | null>;
}

export function furtherReferences(db: Db, task: Task): (item: string) => FurtherReferences {
  const names = furtherQuestions(db, task.name).map((other) => other.task.name);
  if (names.length === 0) return () => ({});
  return (item) => ({
    also: Object.fromEntries(
      names.map((name) => [name, shownRuling(db, task, item, findReference(db, item, name))]),
    ),
  });
}
