import { aims } from './migrations/4-aims.js';
import { categories } from './migrations/4-categories.js';
import { crowd } from './migrations/4-crowd.js';
import { draws } from './migrations/4-draws.js';
import { imports } from './migrations/4-imports.js';
import { pairs } from './migrations/4-pairs.js';
import { places } from './migrations/4-places.js';
import { questions } from './migrations/4-questions.js';
import { replyLengths } from './migrations/4-reply-lengths.js';
import { scales } from './migrations/4-scales.js';
import { runsAndLooks } from './migrations/5-runs-and-looks.js';
import { released } from './migrations/released.js';

export interface Migration {
  name: string;
  sql: string;
}

/** A study's format version is the number of these that it has had. */
export const migrations: Migration[] = [
  ...released,
  {
    name: '004 what each draw and each place was for',
    sql: [imports, categories, places, draws, scales, crowd, aims, questions, pairs, replyLengths].join(''),
  },
  { name: '005 runs, and what the owner has seen', sql: runsAndLooks },
];
