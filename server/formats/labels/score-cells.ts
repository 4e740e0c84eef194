// A judge's score beside its yes-or-no verdict. Higher means more surely positive.
import { InputError } from '../../core/errors.js';
import { readNumber } from '../../core/scales/interval.js';
import { excerpt, isMissing } from '../table.js';

export function isScoreCell(text: string): boolean {
  return isMissing(text) || readNumber(text) !== undefined;
}

/** Undefined for an empty cell. */
export function readScore(where: string, text: string): number | undefined {
  if (isScoreCell(text)) return readNumber(text);
  throw new InputError({
    where,
    problem: `the score "${excerpt(text)}" is not a number.`,
    fix: 'Write it with a decimal point and no thousands separator, or leave the cell empty.',
  });
}
