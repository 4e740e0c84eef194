import type { Estimate } from '../core/figure.js';
import {
  agreementFromMargins,
  chanceAgreement,
  NO_SHARED_ITEM,
  type Confusion,
  findMargins,
} from './cohen-kappa.js';
import { NEGLIGIBLE, ratio } from './ratio.js';

export type DetectionScores = Record<'precision' | 'recall' | 'specificity' | 'f1', Estimate>;
export type JudgeScores = DetectionScores & Record<'accuracy' | 'cohenKappa' | 'macroF1' | 'mcc', Estimate>;

/** How well the judge finds the `positive` labels, taken as one side against all the others. */
export function detectionScores(confusion: Confusion, positive: readonly number[]): DetectionScores {
  let hits = 0;
  let falseAlarms = 0;
  let misses = 0;
  let rejections = 0;
  for (let reference = 0; reference < confusion.length; reference++) {
    const cells = confusion[reference];
    const isPositive = positive.includes(reference);
    for (let answer = 0; answer < cells.length; answer++) {
      const saysPositive = positive.includes(answer);
      if (isPositive && saysPositive) hits += cells[answer];
      else if (isPositive) misses += cells[answer];
      else if (saysPositive) falseAlarms += cells[answer];
      else rejections += cells[answer];
    }
  }
  const total = hits + falseAlarms + misses + rejections;
  const score = (part: number, whole: number, reason: string): Estimate => {
    if (total === 0) return NO_SHARED_ITEM;
    if (positive.length === 0) return { value: null, reason: 'no label is named as positive' };
    return ratio(part / total, whole / total, reason);
  };
  return {
    precision: score(hits, hits + falseAlarms, 'the judge never gives this label'),
    recall: score(hits, hits + misses, 'people never give this label'),
    specificity: score(rejections, rejections + falseAlarms, 'people never give another label'),
    f1: score(2 * hits, 2 * hits + falseAlarms + misses, 'neither people nor the judge give this label'),
  };
}

/** The plain average of each label's F1, over the labels that someone gave. */
export function macroF1(confusion: Confusion, { total, rows, columns } = findMargins(confusion)): Estimate {
  if (total === 0) return NO_SHARED_ITEM;
  let sum = 0;
  let labelsGiven = 0;
  for (let label = 0; label < rows.length; label++) {
    const given = rows[label] + columns[label];
    if (given < NEGLIGIBLE) continue;
    sum += (2 * confusion[label][label]) / total / given;
    labelsGiven++;
  }
  return { value: sum / labelsGiven };
}

/** Matthews' correlation, in Gorodkin's (2004) form for any number of labels. */
export function matthewsCorrelation(confusion: Confusion, margins = findMargins(confusion)): Estimate {
  if (margins.total === 0) return NO_SHARED_ITEM;
  const spread = (shares: number[]): number => shares.reduce((rest, share) => rest - share ** 2, 1);
  const ofReference = spread(margins.rows);
  const ofJudge = spread(margins.columns);
  if (Math.min(ofReference, ofJudge) < NEGLIGIBLE) {
    return { value: null, reason: 'people or the judge give every item the same label' };
  }
  return { value: (margins.diagonal - chanceAgreement(margins)) / Math.sqrt(ofReference * ofJudge) };
}

export function judgeScores(confusion: Confusion, positive: readonly number[]): JudgeScores {
  const margins = findMargins(confusion);
  const { agreement, cohenKappa } = agreementFromMargins(margins);
  const { precision, recall, specificity, f1 } = detectionScores(confusion, positive);
  return {
    accuracy: agreement,
    cohenKappa,
    precision,
    recall,
    specificity,
    f1,
    macroF1: macroF1(confusion, margins),
    mcc: matthewsCorrelation(confusion, margins),
  };
}
