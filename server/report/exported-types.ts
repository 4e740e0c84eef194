// The Report as scripts see it where answers are labels: every figure of that scale is there, so none needs a check.
import type { Figure } from '../core/figure.js';
import type * as figures from '../estimate/figures/figure-types.js';
import type * as names from '../estimate/scales/figure-names.js';
import type * as report from './whole-report.js';

type OnOtherScales =
  | `${'judge' | 'corrected'}Mean`
  | names.PairScoreName
  | 'judgeWinRate'
  | `winRate${'' | 's'}`
  | 'icc'
  | 'spearman'
  | 'kendall'
  | 'pearson'
  | 'bias'
  | 'meanAbsoluteError'
  | 'weightedKappa'
  | 'withinOne'
  | 'points';

type NotAlways = OnOtherScales | 'auc' | 'bestThreshold' | 'minedLabels' | 'answer' | 'standing';

type OnLabels<Value> = Value extends Figure
  ? Value
  : Value extends unknown[]
    ? { [Index in keyof Value]: OnLabels<Value[Index]> }
    : Value extends object
      ? { [Key in keyof Value as Exclude<Key, NotAlways>]-?: OnLabels<Value[Key]> } & Pick<
          Value,
          keyof Value & NotAlways
        >
      : Value;

export type Report = OnLabels<report.Report>;
export type JudgeReport = OnLabels<figures.JudgeReport>;
export type BreakdownRow = OnLabels<figures.BreakdownRow>;
export type Scores = OnLabels<names.Scores>;

/** On any scale. It has the figures of its own scale, and lacks the others. */
export type ScaleReport = report.Report;
