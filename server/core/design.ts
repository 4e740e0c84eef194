// How a sample was drawn: what the samplers decide and the estimator reads.
import type { Fields } from './fields.js';

/** The group of items that were drawn without a verdict from the sampling judge. */
export const UNJUDGED = 'unjudged';

/** The run's units that share a group and the values of some fields. */
export interface Cell {
  /** The sampling judge's label. Failed verdicts, and items that the task sets apart, have groups of their own. */
  group: string;
  fields: Fields;
  units: number[];
  /** For each unit, a random number that its content fixes. */
  lots: number[];
}

export interface StratumDefinition {
  group: string;
  /** The `--by` fields, in order, on which all of its items have one value. The other fields may vary within it. */
  fixed: [field: string, value: string][];
  /** What tells it from other strata with the same fields: a later draw, or a `--where`. */
  qualifiers: string[];
  /** The judges that the draw names give its items different labels. */
  contested?: boolean;
}

export interface Stratum extends StratumDefinition {
  members: number[];
}

/** The strata of a `mined` draw hold only contested items. Those of any other hold the whole run. */
export type DrawKind = 'balanced' | 'aimed' | 'mined';

/** The figure whose interval an aimed draw should narrow: a judge's kappa, the corrected rate, or two judges' difference in kappa. */
export const AIMS = ['kappa', 'rate', 'difference'] as const;
export type Aim = (typeof AIMS)[number];

export interface Draw {
  kind: DrawKind;
  /** The draw was planned as if the tuning items weren't in the sample, so that a tuned judge gets unseen ones. */
  afresh?: boolean;
  strata: StratumDefinition[];
  /** Set if the draw named exactly two judges, and both covered the whole run. */
  pair: [string, string] | null;
}

/** Items of the run that are alike in all that decides their chance of being drawn. */
export interface Slice {
  size: number;
  fields: Fields;
  group: string;
  /** The sampling judge's label today, which a retry may have given to an item of the failed group. */
  verdict: string | null;
  /** The mean of its verdicts, where `verdict` is a bin of scores. */
  meanScore?: number;
  /** Set where a report is about another judge than the sampling one: its readable verdicts, and the sum of their values. */
  judged?: { verdicts: number; sum: number };
  /** For each judge that was asked about the whole run, on how many of them it failed. */
  failed?: ReadonlyMap<string, number>;
  /** For each draw, the index of their stratum; null where the draw didn't hold them. */
  strata: (number | null)[];
  /** The index of the draw that took them, if one did. */
  takenBy: number | null;
}

export interface Design {
  /** Oldest first. */
  draws: Draw[];
  /** They add up to the covered run. */
  slices: Slice[];
  samplingJudge: string | null;
  /** The group that stays out of the sample scores (refusals), if the task has one. */
  setApart: string | null;
  /** Items in the study that no draw covers. */
  outside: Outside[];
  /** Nobody recorded a draw. The labelled items are taken to be picked at random within each verdict. */
  isAssumed?: boolean;
  /** Set for a further question, which has no sampling judge and sets nothing apart. */
  firstQuestion?: FirstQuestion;
}

export interface Outside {
  size: number;
  fields: Fields;
  cause: 'imported later' | 'no verdict';
}

export interface FirstQuestion {
  task: string;
  /** The first question's groups of failed verdicts and of items set apart, which get only a small allotment. */
  sideGroups: string[];
}

/** Whether a draw continues the balance of earlier ones. Several such draws in a row are like one larger draw. */
export const keepsTheBalance = ({ kind, afresh }: Pick<Draw, 'kind' | 'afresh'>): boolean =>
  kind === 'balanced' && !afresh;

/** The index of the latest draw whose strata cover the whole run. A mined draw's strata don't. */
export function latestWholeDraw(draws: readonly { kind: DrawKind }[]): number {
  return draws.findLastIndex(({ kind }) => kind !== 'mined');
}

/** "attempt / model-a / turn 2 / Conspiracy" */
export function stratumName({ group, fixed, qualifiers }: StratumDefinition): string {
  const values = fixed.map(([field, value]) => (field === 'turn' ? `turn ${value}` : value));
  return [[group, ...values].join(' / '), ...qualifiers.map((qualifier) => `(${qualifier})`)].join(' ');
}
