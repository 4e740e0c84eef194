import { sumSimple } from 'simple-statistics';
import type { Estimate } from '../core/figure.js';
import { chanceAgreement, NO_SHARED_ITEM, pairAgreement } from './cohen-kappa.js';
import { marginsOf, type Confusion } from './confusion.js';
import { NEGLIGIBLE, ratio } from './ratio.js';

export type DetectionScores = Record<'precision' | 'recall' | 'specificity' | 'f1', Estimate>;
export type JudgeScores = DetectionScores & Record<'accuracy' | 'cohenKappa' | 'macroF1' | 'mcc', Estimate>;

/** How well the judge finds the `positive` labels, taken as one side against all the others. */
export function detectionScores(confusion: Confusion, positive: readonly number[]): DetectionScores {
  let [hits, falseAlarms, misses, rejections] = [0, 0, 0, 0];
  confusion.forEach((cells, reference) => {
    const isPositive = positive.includes(reference);
    cells.forEach((amount, answer) => {
      if (positive.includes(answer)) {
        if (isPositive) hits += amount;
        else falseAlarms += amount;
      } else if (isPositive) misses += amount;
      else rejections += amount;
    });
  });
  const total = hits + falseAlarms + misses + rejections;
  const score = (part: number, whole: number, reason: string): Estimate => {
    if (total === 0) return NO_SHARED_ITEM;
    if (positive.length === 0) return { value: null, reason: 'no label is named as positive (--positive)' };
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
export function macroF1(confusion: Confusion): Estimate {
  const { total, rows, columns } = marginsOf(confusion);
  if (total === 0) return NO_SHARED_ITEM;
  const scores = rows.flatMap((share, label) => {
    const given = share + columns[label];
    return given < NEGLIGIBLE ? [] : [(2 * confusion[label][label]) / total / given];
  });
  return { value: sumSimple(scores) / scores.length };
}

/** Matthews' correlation, in Gorodkin's (2004) form for any number of labels. */
export function matthewsCorrelation(confusion: Confusion): Estimate {
  const margins = marginsOf(confusion);
  if (margins.total === 0) return NO_SHARED_ITEM;
  const spread = (shares: number[]): number => shares.reduce((rest, share) => rest - share ** 2, 1);
  const [ofReference, ofJudge] = [spread(margins.rows), spread(margins.columns)];
  if (Math.min(ofReference, ofJudge) < NEGLIGIBLE) {
    return { value: null, reason: 'people or the judge give every item the same label' };
  }
  return { value: (margins.diagonal - chanceAgreement(margins)) / Math.sqrt(ofReference * ofJudge) };
}

export function judgeScores(confusion: Confusion, positive: readonly number[]): JudgeScores {
  const { agreement, cohenKappa } = pairAgreement(confusion);
  const { precision, recall, specificity, f1 } = detectionScores(confusion, positive);
  return {
    accuracy: agreement,
    cohenKappa,
    precision,
    recall,
    specificity,
    f1,
    macroF1: macroF1(confusion),
    mcc: matthewsCorrelation(confusion),
  };
}
