import { expect, it } from 'vitest';
import { z } from 'zod';
import { parse } from '../../server/http/route.js';

it.each([
  [z.string().trim().min(1), ' ', '“key” can’t be empty.'],
  [z.string().max(4000), 'x'.repeat(4001), '“key” can be at most 4,000 characters.'],
  [z.int().positive(), 0, '“key” must be more than 0.'],
  [z.int(), 1.5, '“key” must be a whole number.'],
  [z.boolean(), undefined, '“key” is missing, or of the wrong kind.'],
])('says in plain words what is wrong with a request: case %#', (schema, key, words) => {
  expect(() => parse(z.object({ key: schema }), { key })).toThrow(words);
});
