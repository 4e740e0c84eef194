// What a statistic is given, and what it gives, in the sample and in each replicate.
import type { Estimate } from '../core/figure.js';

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

export type Random = () => number;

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

export interface Statistic<Figures> {
  row(answers: Answers): Row;
  /** `random` is given for a replicate, and not for the estimate. */
  measure(rows: readonly Row[], weights: ArrayLike<number>, random?: Random): Estimates<Figures>;
  /**
   * The figure describes this run, so only unlabelled items are uncertain. Any other figure describes a judge, or
   * people.
   */
  isAboutThisRun?: boolean;
  /** Whether an item counts toward n, and can be a phantom's donor. By default every one does. */
  counts?(answers: Answers): boolean;
  /** Any item can be a donor: one that happens not to count, such as a pair that is a tie, stands for others that would. */
  allDonate?: boolean;
  /** Nearly every item may have a row of its own, so that a large table is slow to resample. */
  hasManyRows?: boolean;
}

export type Estimates<Figures> = { [Name in keyof Figures]: Estimate };
