import { z } from 'zod';

/** Reads a JSON column by its schema, so that a damaged study fails here and not in a figure. */
export function parseStored<Value>(schema: z.ZodType<Value>, json: string): Value {
  return schema.parse(JSON.parse(json));
}

export const storedTexts = z.array(z.string());
export const storedNumbers = z.array(z.number());
export const storedFields = z.record(z.string(), z.string());
export const storedDetails = z.record(z.string(), z.unknown());
