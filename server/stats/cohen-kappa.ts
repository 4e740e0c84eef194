// Cohen's kappa, and the confusion table that it comes from.
import type { Estimate } from '../core/figure.js';
import { zeros } from './ranks.js';
import { beyondChance } from './ratio.js';

/**
 * Items (or their weights) by two raters' labels: rows are the reference, columns the other rater.
 * Columns past the last row hold answers that are no label, and are always wrong.
 */
export type Confusion = readonly (readonly number[])[];

export interface Margins {
  total: number;
  /** The share of the total on the diagonal, in each row and in each column. */
  diagonal: number;
  rows: number[];
  columns: number[];
}

// These run in every replicate of the bootstrap, so they keep to plain loops.
export function findMargins(confusion: Confusion): Margins {
  const rows = zeros(confusion.length);
  const columns = zeros(confusion[0]?.length ?? 0);
  let total = 0;
  let diagonal = 0;
  for (let row = 0; row < rows.length; row++) {
    for (let column = 0; column < columns.length; column++) {
      rows[row] += confusion[row][column];
      columns[column] += confusion[row][column];
    }
    total += rows[row];
    diagonal += confusion[row][row];
  }
  for (let row = 0; row < rows.length; row++) rows[row] /= total;
  for (let column = 0; column < columns.length; column++) columns[column] /= total;
  return { total, diagonal: diagonal / total, rows, columns };
}

interface Shape {
  /** How many labels there are. */
  labels: number;
  /** How many different answers the second rater can give, if more than the labels. */
  answers?: number;
}

/** Sums the weights of `[reference, …]` rows by their first code and the one at `column`. */
export function tabulate(
  answers: readonly (readonly number[])[],
  weights: ArrayLike<number>,
  shape: Shape,
  column = 1,
): number[][] {
  const confusion: number[][] = [];
  while (confusion.length < shape.labels) confusion.push(zeros(shape.answers ?? shape.labels));
  for (let index = 0; index < answers.length; index++) {
    const codes = answers[index];
    confusion[codes[0]][codes[column]] += weights[index];
  }
  return confusion;
}

type PairAgreement = Record<'agreement' | 'cohenKappa', Estimate>;

export const NO_SHARED_ITEM = { value: null, reason: 'no item has an answer from both' } as const;

export function chanceAgreement({ rows, columns }: Margins): number {
  return rows.reduce((chance, share, label) => chance + share * columns[label], 0);
}

/** Two raters' plain agreement, and their agreement beyond chance (Cohen 1960). */
export function pairAgreement(confusion: Confusion): PairAgreement {
  return agreementFromMargins(findMargins(confusion));
}

export function agreementFromMargins(margins: Margins): PairAgreement {
  if (margins.total === 0) return { agreement: NO_SHARED_ITEM, cohenKappa: NO_SHARED_ITEM };
  return {
    agreement: { value: margins.diagonal },
    cohenKappa: beyondChance(
      margins.diagonal,
      chanceAgreement(margins),
      'both give every item the same label',
    ),
  };
}

export function cohenKappa(confusion: Confusion): Estimate {
  return pairAgreement(confusion).cohenKappa;
}
