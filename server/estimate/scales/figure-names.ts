// The figures of all scales. A report has those of its own scale, and lacks the others.
import type { Figure } from '../../core/figure.js';
import type { JudgeScores } from '../../stats/judge-scores.js';

type Some<Name extends string> = Partial<Record<Name, Figure>>;

export interface PeopleAgreement extends Some<'fleissKappa' | 'gwetAc1' | 'icc'> {
  agreement: Figure;
  krippendorffAlpha: Figure;
}

export interface PairAgreement extends Some<'cohenKappa' | 'weightedKappa' | 'pearson'> {
  agreement: Figure;
}

export const PAIR_SCORE_NAMES = [
  'agreementWithTies',
  'agreementWithoutTies',
  'positionConsistency',
  'firstPreference',
  'longerPreference',
  'peopleLongerPreference',
  'longerPreferenceGap',
] as const;
export type PairScoreName = (typeof PAIR_SCORE_NAMES)[number];
export type PairScores = Some<PairScoreName>;

export type ScoreName =
  | PairScoreName
  | keyof JudgeScores
  | 'spearman'
  | 'kendall'
  | 'pearson'
  | 'bias'
  | 'meanAbsoluteError'
  | 'weightedKappa'
  | 'withinOne'
  | 'auc'
  | 'bestThreshold';

export type ScoreFigures = Some<ScoreName>;

export interface Scores extends ScoreFigures {
  /** The items that are scored. */
  n: number;
  /** By reference, then by the judge's answer: items in the sample, estimated items in the whole run. */
  confusion?: Record<string, Record<string, number>>;
}

export type FullScores = Scores & ScoreDetails;

export interface ScoreDetails {
  perLabel?: Record<string, Record<'precision' | 'recall' | 'f1', Figure>>;
  /** For numbers, instead of `confusion`: the items, gathered on a grid. */
  points?: { reference: number; verdict: number; amount: number }[];
}

/** The share of the positive label in some part of the run, or for scores their mean. */
export interface Rates {
  /** According to the report's first judge: a count of its readable verdicts, not an estimate. Null unless it was run on every item. */
  judgeRate: number | null;
  correctedRate: Figure | null;
  judgeMean?: number | null;
  correctedMean?: Figure | null;
  /** For pairs, A's share of the wins, with a tie as half. */
  judgeWinRate?: number | null;
  winRate?: Figure | null;
}

export type DifferenceName =
  `${'f1' | 'kappa' | 'accuracy' | 'recall' | 'specificity' | 'meanAbsoluteError' | 'bias' | 'spearman'}Difference`;

/** The second judge minus the first, on the items that both labelled. */
export interface Differences extends Some<DifferenceName> {
  n: number;
  /** Each label's recall. With two labels these are recall and specificity. */
  labelRecallDifferences?: Record<string, Figure>;
}

/** The figures to show where there is room for few. */
export interface MainFigures {
  amongPeople: keyof PeopleAgreement;
  betweenTwo: keyof PairAgreement;
  /** The first measures agreement beyond chance, and is at most 1. */
  judge: ScoreName[];
  level: 'correctedRate' | 'correctedMean' | 'winRate';
}

/** The rate, the mean or the win rate, whichever there is. */
export function levelIn(rates: Rates): { judged: number | null; corrected: Figure | null } {
  return {
    judged: rates.judgeWinRate ?? rates.judgeMean ?? rates.judgeRate,
    corrected: rates.winRate ?? rates.correctedMean ?? rates.correctedRate,
  };
}

/** Only the keys of the level, from an object that has more. */
export function levelKeys(rates: Rates): Rates {
  const { judgeRate, correctedRate, judgeMean, correctedMean, judgeWinRate, winRate } = rates;
  if (winRate !== undefined) return { judgeRate, correctedRate, judgeWinRate, winRate };
  return { judgeRate, correctedRate, ...(correctedMean !== undefined && { judgeMean, correctedMean }) };
}
