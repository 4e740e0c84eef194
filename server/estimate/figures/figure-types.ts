import type { Where } from '../../core/fields.js';
import type { Figure } from '../../core/figure.js';
import type { DropCause, Recoding, StudyFacts } from '../../core/label-table.js';
import type { ScaleName } from '../../core/scales/rules.js';
import type { Scope } from '../bootstrap.js';
import type { Conclusion, Outcome } from '../conclusion.js';
import type { ModelGap } from '../models-differ.js';
import type {
  FullScores,
  MainFigures,
  PairAgreement,
  PairScores,
  PeopleAgreement,
  Rates,
  ScoreFigures,
} from '../scales/figure-names.js';
import type { Coverage, StratumRow } from './coverage.js';
import type { Planning } from './planning.js';
import type { BothScopes } from './judge-against-people.js';

/** An annotator and the judge, each against the other annotators' reference, on the same items. */
export interface CeilingRow {
  annotator: string;
  person: ScoreFigures;
  judge: ScoreFigures;
}

export interface JudgeReport extends BothScopes<FullScores> {
  name: string;
  /** Labelled items on which it failed, and those that it was never asked about. */
  failed: number;
  unjudged: number;
  /** The share of the run on which it failed. */
  failedShare: number;
  /** Why `population` is null, when it is. */
  populationReason: string | null;
  ceiling: CeilingRow[];
  /** The scores if the judge were right, or wrong, on every item that dropped out; null if none did. */
  bounds: { allRight: BothScopes; allWrong: BothScopes } | null;
  /** The scores against the references that people's labels alone give; null if nothing was adjudicated. */
  withoutAdjudication: BothScopes | null;
  /** The scores on the held-out half alone, if the sample has one. */
  heldOut: BothScopes | null;
  /** One of its verdicts came after the owner's look at that item, so `sample` and `population` flatter it. */
  tuned: boolean;
  /** The scores without the tuned verdicts, where a conclusion leaves some out. */
  unseen: BothScopes | null;
  /**
   * Its scores with the answers that people changed in sight of verdicts: on the whole run if possible, else on the
   * sample. Null if no reference was changed.
   */
  afterReview: FullScores | null;
  /** For a judge with scores beside its labels: saying yes from its best threshold, on the held-out half. */
  atThreshold: (BothScopes<AtThreshold> & { threshold: number }) | null;
}

export type AtThreshold = Record<'balancedAccuracy' | 'recall' | 'specificity' | 'precision' | 'f1', Figure>;

export interface AnnotatorRow {
  name: string;
  /** The share of the other labels that match theirs, averaged over the items that they share. */
  agreement: Figure;
  /** The same among the others, on those items. */
  othersAgreement: number | null;
}

export interface Humans extends PeopleAgreement, PairScores {
  /** The same figures, weighted to the whole run. The other keys describe the sample. */
  population: (PeopleAgreement & PairScores) | null;
  singleLabelItems: number;
  pairs: (PairAgreement & { a: string; b: string })[];
  annotators: AnnotatorRow[];
}

export interface BreakdownRow extends Rates {
  value: string;
  /** Labelled items. */
  n: number;
  /** The row has too few labelled items to conclude much. */
  thin: boolean;
  /** The share of this part of the run that lies in strata with a reference. */
  coveredShare: number | null;
  humans: PeopleAgreement;
  judges: (BothScopes & { name: string })[];
}

/** Two models whose replies were paired. Each rate is `model`'s share of the wins, with a tie as half. */
export interface Matchup {
  model: string;
  against: string;
  /** In the whole run: by the sampling judge, and corrected by people. */
  judgeWinRate: number | null;
  winRate: Figure | null;
  coveredShare: number | null;
  /** On the labelled items, unweighted. */
  sample: { people: Figure; judges: { name: string; winRate: Figure }[] };
}

/** A row of a breakdown on which the first judge's main figure is clearly lower than on the rest of the run. */
export interface WeakPart {
  field: string;
  value: string;
  figure: Figure;
  elsewhere: Figure;
}

/** How well people agree with each other: on the whole run, if that can be had. */
export interface PeopleStanding {
  figure: Figure;
  scope: Scope;
  /** Whether it reaches the usual bar. A rare label holds kappa down among people who do agree, so AC1 must fail too. */
  outcome: Outcome;
}

/** A report without its words. */
export interface Figures extends Rates {
  /** The part of the run that it is about. Empty for all of it. */
  where: Where;
  /** Sampled items with at least one label. */
  items: number;
  drawn: number;
  /** The same counts for mined items, which enter whole-run figures only. */
  mined: { items: number; drawn: number };
  scale: ScaleName;
  /** The least and the greatest value of the rate or the mean. */
  range: [number, number];
  /** How far apart two scores may be and still match. Null for labels. */
  tolerance: number | null;
  main: MainFigures;
  labels: string[];
  positive: string[];
  annotators: string[];
  /** Labelled items with no reference, because of a split vote. Its name is a published key. */
  ties: number;
  /** The items counted in `ties`, plus, on levels, those whose ratings split evenly and whose reference is the lower one. */
  splitVotes: number;
  /** Items with a ruling or a given reference, and those of them on which anyone had disagreed. */
  adjudicated: number;
  disputesSettled: number;
  heldOut: { items: number; judgesTried: number } | null;
  /** The judges with verdicts on the conclusion's items. */
  judgesTried: number;
  /** The references that were changed after a look. No figure but `afterReview` has those changes. */
  sighted: number;
  /** Labelled items that stay out of the sample scores: refusals. */
  setApart: { group: string; items: number } | null;
  /** Items with no reference, by cause. */
  dropped: Record<DropCause, number>;
  humans: Humans;
  /** Agreement on the first marked turn, for a task with marks: among people, and each judge with their majority. */
  firstTurn: { people: Figure; judges: { name: string; agreement: Figure }[] } | null;
  /** Wilson intervals. */
  labelShares: { name: string; kind: 'annotator' | 'judge'; shares: Record<string, Figure> }[];
  /** The first is the one that the report is about. */
  judges: JudgeReport[];
  /** The judge whose verdicts the sample was drawn by. */
  samplingJudge: string | null;
  /** Whether the first judge's main figure reaches the usual bar. */
  standing: Conclusion | null;
  peopleStanding: PeopleStanding;
  weakParts: WeakPart[];
  modelGaps: ModelGap[];
  /** Why the first judge has no whole-run figures, or with no judge the run no corrected rate. */
  populationReason: string | null;
  coverage: Coverage | null;
  breakdowns: Record<string, BreakdownRow[]>;
  /** Only for pairs of named models. */
  winRates?: Matchup[];
  planning: Planning;
  method: { replicates: number; study: StudyFacts | null; recoded: Recoding[]; strata: StratumRow[] };
}
