import type { Figure } from '../core/figure.js';
import type { DropCause, Recoding, StudyFacts } from '../core/label-table.js';
import type { JudgeScores } from '../stats/judge-scores.js';

export type ScoreName = keyof JudgeScores;

export interface Scores extends Record<ScoreName, Figure> {
  /** By reference, then by the judge's label: items in the sample, estimated items in the whole run. */
  confusion: Record<string, Record<string, number>>;
}

export interface FullScores extends Scores {
  perLabel: Record<string, Record<'precision' | 'recall' | 'f1', Figure>>;
}

/** `sample` scores the labelled items as they are. `population` weights them to stand for the whole run. */
export interface BothScopes<Value = Scores> {
  sample: Value;
  population: Value | null;
}

export type Scope = keyof BothScopes;

/** An annotator and the judge, each against the other annotators' majority, on the same items. */
export interface CeilingRow {
  annotator: string;
  person: Record<'accuracy' | 'cohenKappa' | 'f1', Figure>;
  judge: Record<'accuracy' | 'cohenKappa' | 'f1', Figure>;
}

export interface JudgeReport extends BothScopes<FullScores> {
  name: string;
  /** Labelled items on which it gave no label. */
  failed: number;
  ceiling: CeilingRow[];
  /** The scores if the judge were right, or wrong, on every item that dropped out; null if none did. */
  bounds: { allRight: BothScopes; allWrong: BothScopes } | null;
  /** The scores against the plain majority; null if nothing was adjudicated. */
  withoutAdjudication: BothScopes | null;
  /** The scores on the held-out half alone, if the sample has one. */
  heldOut: BothScopes | null;
}

export interface Humans extends Record<
  'agreement' | 'fleissKappa' | 'krippendorffAlpha' | 'gwetAc1',
  Figure
> {
  pairs: { a: string; b: string; agreement: Figure; cohenKappa: Figure }[];
}

/** The share of the positive label in some part of the run. */
export interface Rates {
  /** According to the sampling judge: a count of its readable verdicts, not an estimate. */
  judgeRate: number | null;
  correctedRate: Figure | null;
}

export interface BreakdownRow extends Rates {
  value: string;
  /** Labelled items. */
  n: number;
  /** Too few of them to conclude much. */
  thin: boolean;
  /** The share of this part of the run that lies in strata with a labelled item. */
  coveredShare: number | null;
  humans: Pick<Humans, 'agreement' | 'fleissKappa'>;
  judges: (BothScopes & { name: string })[];
}

export interface Coverage {
  /** Items in the strata. */
  population: number;
  coveredShare: number;
  uncovered: { name: string; population: number }[];
  /** Items in the study that no stratum holds. */
  outside: number;
  /** How many equally weighted items the labelled ones are worth. */
  effectiveN: number;
}

/** What would narrow an interval to ±0.10. */
export interface Need {
  moreItems: number;
  moreLabels: number;
  /** Null where the items are drawn already and only wait for labels. */
  command: string | null;
}

export interface Planning {
  kappa: (Need & { strata: string[] }) | null;
  /** Each model's rate in the first turn on harmful categories. */
  headline: (Need & Rates & { model: string })[];
}

/** A report without its words. */
export interface Figures extends Rates {
  /** Items with at least one label. */
  items: number;
  drawn: number;
  labels: string[];
  positive: string[];
  annotators: string[];
  /** Labelled items with no reference. */
  ties: number;
  adjudicated: number;
  heldOut: { items: number; judgesTried: number } | null;
  /** Labelled items that stay out of the sample scores: refusals. */
  setApart: { group: string; items: number } | null;
  /** Items with no reference, by cause. */
  dropped: Record<DropCause, number>;
  humans: Humans;
  /** Agreement on the first marked turn, for a task with marks: among people, and each judge with their majority. */
  firstTurn: { people: Figure; judges: { name: string; agreement: Figure }[] } | null;
  /** Wilson intervals. */
  labelShares: { name: string; kind: 'annotator' | 'judge'; shares: Record<string, Figure> }[];
  judges: JudgeReport[];
  /** Why `population` is null, when it is. */
  populationReason: string | null;
  coverage: Coverage | null;
  breakdowns: Record<string, BreakdownRow[]>;
  planning: Planning;
  method: {
    version: string;
    replicates: number;
    study: StudyFacts | null;
    recoded: Recoding[];
    strata: {
      name: string;
      group: string;
      population: number;
      drawn: number;
      labelled: number;
      weight: number | null;
    }[];
    hashes: { sources: { name: string; sha256: string }[]; labels: string };
  };
}

export interface Report extends Figures {
  summary: string[];
  warnings: string[];
  /** What more labels would buy, in words. */
  advice: string[];
  method: Figures['method'] & { paragraph: string };
}
