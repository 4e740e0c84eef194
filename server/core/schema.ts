import { z } from 'zod';
import { fold } from './text.js';

/** One of some keywords, in any letter case. */
export function keyword<const Word extends string>(words: readonly [Word, ...Word[]]): z.ZodType<Word> {
  return z.preprocess((value) => (typeof value === 'string' ? fold(value) : value), z.enum(words));
}

/** A name or id, which files write as text or as a number. */
export const nameSchema = z
  .union([z.string(), z.number()], 'expected text')
  .transform((value) => String(value).normalize().trim());

export function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message;
}

/** The first thing wrong, with the key that it is wrong at. */
export function firstIssue(error: z.ZodError): string {
  return describeIssue(error.issues[0]);
}
