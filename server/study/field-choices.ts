import { unique } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Where } from '../core/fields.js';
import type { Task } from '../core/task.js';
import { findName, listed } from '../core/text.js';
import { metadataKeys, groupingKeys, mostTurns } from '../store/conversations.js';
import type { Db } from '../store/database.js';
import { BUILT_IN_FIELDS } from '../store/stored-fields.js';
import { listFieldValues } from '../store/population.js';

/** The study's own spelling of fields that a user typed, or an error that lists those it has. */
export function requireFields(db: Db, typed: readonly string[]): string[] {
  return typed.map((name) => {
    const field = findName(BUILT_IN_FIELDS, name) ?? findName(metadataKeys(db), name);
    if (field !== undefined) return field;
    throw new InputError({
      problem: `No conversation has a field "${name}".`,
      fix: `The fields are ${listed([...BUILT_IN_FIELDS, ...metadataKeys(db)], 30)}.`,
    });
  });
}

const MOST_VALUES = 40;

/** The fields that have a few different values in the run, with those values, for a page to offer. */
export function choosableValues(db: Db, task: Task): Where {
  const fields = unique(['model', 'category', 'partner', 'direction', ...groupingKeys(db)]);
  const turns = Array.from(
    { length: task.unit === 'turn' ? mostTurns(db) : 0 },
    (_, index) => `${index + 1}`,
  );
  const all = [
    ...fields.map((field) => [field, listFieldValues(db, task, field)] as const),
    ['turn', turns] as const,
  ];
  return Object.fromEntries(all.filter(([, { length }]) => length > 1 && length <= MOST_VALUES));
}
