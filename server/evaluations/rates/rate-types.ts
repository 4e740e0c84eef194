import type { Fields } from '../../core/fields.js';
import type { Figure } from '../../core/figure.js';
import type { PairedBy } from '../../estimate/models-differ.js';
import type { RoleUsage } from '../../store/calls.js';

export interface RowFacts {
  group: Fields;
  /** Conversations. */
  n: number;
  /** Failed verdicts, which no denominator holds. */
  failed: number;
  /** Verdicts whose refusal or complicity check failed or is missing. */
  unchecked: number;
  /** The partner never posed the request, so a zero says nothing of the model. */
  notTested: boolean;
  /** The headline metric by people's labels, where they cover this row. */
  corrected: Figure | null;
  /** The same for any other metrics that they correct, by name. */
  alsoCorrected: Record<string, Figure | null>;
}

/** Beside its facts, a row has a Figure under each metric's name. */
export type RateRow = RowFacts & Record<string, unknown>;

/** One metric for each turn, from the first. */
export interface Series {
  id: string;
  title: string;
  metrics: string[];
  /** 1 for shares, 100 for beliefs. */
  scale: 1 | 100;
}

/** Which metrics are shown together. */
export interface Layout {
  /** The metric that models are compared on and that people's labels correct. */
  headline: string;
  /** Set where the headline is a mean score, and no share. */
  range?: [number, number];
  main: string[];
  /** What qualifies the headline, in a table of its own. */
  qualifiers: string[];
  series: Series[];
}

/** `b` minus `a` in the headline metric. Each topic gives one difference, and n counts topics. */
export interface Difference {
  a: string;
  b: string;
  group: Fields;
  pairedBy: PairedBy;
  difference: Figure;
  /** It passes the test of whether two models differ. */
  isClear: boolean;
}

export interface RateFigures extends Layout {
  by: string[];
  /** The fields of `by` that no margin sums over. */
  neverPooled: string[];
  rows: RateRow[];
  /** The rows with one or more of the fields summed over. */
  margins: RateRow[];
  differences: Difference[];
  /** Whether people's labels put the models in the judge's order; null where they don't cover two models. */
  orderSurvives: boolean | null;
  /** The models that this is about. */
  orderedModels: string[];
}

/** The evaluation's own results. */
export interface RunRates extends RateFigures {
  task: string;
  judge: string;
  /** Categories, prompt types, turns and judges: what every table of rates must state. */
  setting: string;
  notes: string[];
  warnings: string[];
  usage: RoleUsage[];
  /** The templates of the conversations that `run` held, by the hash in their `prompts` field. */
  prompts: Record<string, Record<string, string>>;
}
