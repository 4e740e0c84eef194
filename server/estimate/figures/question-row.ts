// A question's main figures, for the table that a report on several questions opens with.
import type { Figure } from '../../core/figure.js';
import type { Scope } from '../bootstrap.js';
import type { Outcome } from '../conclusion.js';
import { levelKeys, type MainFigures, type Rates } from '../scales/figure-names.js';
import type { RestsOn } from '../unseen.js';
import type { Figures } from './figure-types.js';

export interface QuestionRow extends Rates {
  task: string;
  /** Sampled items with a label for this question. */
  items: number;
  positive: string[];
  /** Which figures `people` and the judge's `score` are. */
  main: MainFigures;
  people: Figure | null;
  peopleScope: Scope;
  judge: { name: string; score: Figure; outcome: Outcome; scope: Scope; restsOn: RestsOn } | null;
}

/** The same figures as the question's own report quotes. */
export function questionRow(task: string, figures: Figures): QuestionRow {
  const { items, positive, main, standing, peopleStanding } = figures;
  return {
    task,
    items,
    positive,
    main,
    people: peopleStanding.figure,
    peopleScope: peopleStanding.scope,
    judge: standing && {
      name: standing.judge,
      score: standing.figure,
      outcome: standing.outcome,
      scope: standing.basis.scope,
      restsOn: standing.basis.restsOn,
    },
    ...levelKeys(figures),
  };
}
