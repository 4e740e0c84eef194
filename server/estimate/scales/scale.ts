import type { Fields } from '../../core/fields.js';
import type { Estimate, Figure } from '../../core/figure.js';
import type { AnswerRules } from '../../core/scales/rules.js';
import type { Closeness } from '../../stats/alt-test.js';
import type { Evidence } from '../bootstrap.js';
import type { Needs } from '../usable.js';
import type {
  Differences,
  MainFigures,
  PairAgreement,
  PairScores,
  PeopleAgreement,
  Rates,
  ScoreDetails,
  ScoreFigures,
  Scores,
} from './figure-names.js';

/** All that depends on what an answer can be: how to make a reference, which figures there are, and their phantoms. */
export interface Scale extends AnswerRules {
  /** An answer as a number, for the statistics below. */
  code(answer: string): number;
  phantoms: Phantoms;
  /** Sorts the items of a table without strata into classes, by the first judge's verdict. */
  classify(verdict: string): string;
  main: MainFigures;

  amongPeople: Statistic<PeopleAgreement>;
  betweenTwo: Statistic<PairAgreement>;
  /** A judge against the reference: the bare statistic, and its finished figures. */
  scoring(): Statistic<ScoreFigures>;
  score(evidence: Evidence): Scores;
  /** What only a full report adds to those. */
  details(evidence: Evidence): ScoreDetails;
  /** A few scores for an annotator beside a judge, the first of them beyond chance. */
  ceiling: Statistic<ScoreFigures>;
  /** The first of the main scores alone, for the judge whose answers are in this column. */
  mainScore(rows: readonly Row[], weights: ArrayLike<number>, judge: number): Estimate;
  /** Figures that take more of an item than its reference, or other items. */
  further?: { people: Further[]; judge(name: string): Further[] };
  /** The mean value of the references, which is a rate for labels, and the names that it goes by. */
  level: Statistic<{ level: Figure }>;
  forLevel: Needs;
  /** Why these items have no level in common, if they have none. */
  whyNoLevel?(holders: readonly { fields: Fields }[]): string | undefined;
  nameLevel(judged: number | null, corrected: Figure | null): Rates;

  /** The second judge minus the first. */
  differences(evidence: Evidence): Differences;
  /** What a switch of judges is decided on, by name. Higher is better, and the unit is the scale's span. */
  criteria(rows: readonly Row[], weights: ArrayLike<number>, judge: number): Record<string, Estimate>;
  /** What failed verdicts are counted as, to test a conclusion. The shares add up to 1. */
  worstErrors(evidence: Evidence): { reference: number; verdict: number; share: number }[];
  closeness: Closeness;
  /** An answer that makes this one as wrong as can be. `given` are people's answers on the item. */
  against(answer: string, given: string[]): string | undefined;
}

export interface Further {
  needs: Needs;
  statistic: Statistic<PairScores>;
}

export type Random = () => number;

/** What a figure takes from one item, with each answer as a number. */
export interface Answers {
  reference: number | undefined;
  /** The answers between which the votes split evenly, if they do. */
  sides?: number[];
  verdicts: number[];
  ratings: number[];
  /** A number that is no answer: a judge's score beside its label, or the longer side of a pair. */
  score?: number;
  /** How much the item counts in a rate. */
  vote: number;
  /** Where a part of the run is set against the rest: which of them it lies in. */
  isInside?: boolean;
}

/** What a statistic keeps of an item's answers. Items with equal rows are resampled together. */
export type Row = readonly number[];

export type Estimates<Figures> = { [Name in keyof Figures]: Estimate };

export interface Statistic<Figures> {
  row(answers: Answers): Row;
  /** `random` is given for a replicate, and not for the estimate. */
  measure(rows: readonly Row[], weights: ArrayLike<number>, random?: Random): Estimates<Figures>;
  /** It describes this run, so labelled items leave no doubt. Any other figure describes a judge, or people. */
  isAboutThisRun?: boolean;
  /** Whether an item counts toward n, and can be a phantom's donor. By default every one does. */
  counts?(answers: Answers): boolean;
  /** Any item can be a donor: one that happens not to count, such as a tied pair, stands for others that would. */
  allDonate?: boolean;
  /** Nearly every item may have a row of its own, so that a large table is slow to resample. */
  hasManyRows?: boolean;
}

/** A real item that a phantom is made after. */
export interface Donor {
  answers: Answers;
  /** For each of its verdicts, whether that judge defined its class, and so would say the same of all items in it. */
  isFixed: boolean[];
  /** What its class is known by: the sampling judge's verdict, two judges' verdicts that differ, or nothing. */
  classVerdicts: number[];
}

/** How to make up an item that the sample might have missed. */
export interface Phantoms {
  /** A phantom's weight in the whole run, as a share of a real item's. */
  size: number;
  /** `classShare` is its class's share of all the unlabelled items. */
  imagine(donor: Donor, random: Random, classShare: number): Answers;
}

/** The reference, then whoever is scored against it: judges, or an annotator. */
export function referenceThenOthers({ reference = 0, verdicts, ratings }: Answers): Row {
  const row = [reference];
  for (const verdict of verdicts) row.push(verdict);
  for (const rating of ratings) row.push(rating);
  return row;
}
