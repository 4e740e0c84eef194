import type { Fields } from '../../core/fields.js';
import type { Estimate, Figure } from '../../core/figure.js';
import type { AnswerRules } from '../../core/scales/rules.js';
import type { Closeness } from '../../stats/alt-test.js';
import type { Evidence } from '../bootstrap.js';
import type { Phantoms, Statistic, Row } from '../statistic.js';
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
  /** A few scores for setting an annotator beside a judge. The first must measure agreement beyond chance. */
  ceiling: Statistic<ScoreFigures>;
  /** The first of the main scores alone, for the judge whose answers are in this column. */
  mainScore(rows: readonly Row[], weights: ArrayLike<number>, judge: number): Estimate;
  /** Figures that take more of an item than its reference, or other items. */
  further?: { people: Further[]; judge(name: string): Further[] };
  /** The mean value of the references, which is a rate for labels, and the names that it goes by. */
  level: Statistic<{ level: Figure }>;
  forLevel: Needs;
  /** Why no one rate or mean describes these items, as with pairs of many different models. Undefined if one does. */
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
