import { InputError } from '../core/errors.js';
import { findName, listed } from '../core/text.js';
import { metadataKeys } from '../store/conversations.js';
import type { Db } from '../store/database.js';
import { BUILT_IN_FIELDS } from '../store/fields.js';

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
