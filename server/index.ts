// What the package exports for people's own scripts. docs/statistics.md has examples.
export type { Estimate, Figure } from './core/figure.js';
export { agreementReport, type LabelledItem, type ReportOptions } from './actions/from-items.js';
export type { BreakdownRow, JudgeReport, Report, ScaleReport, Scores } from './report/exported-types.js';
export { altTest, type AltTest } from './stats/alt-test.js';
export { cohenKappa, pairAgreement, type Confusion } from './stats/cohen-kappa.js';
export {
  designWeights,
  effectiveSize,
  type DesignWeights,
  type StratumCounts,
} from './stats/design-weights.js';
export { groupAgreement, type GroupAgreement, type LabelCounts } from './stats/group-agreement.js';
export { judgeScores, macroF1, matthewsCorrelation, type JudgeScores } from './stats/judge-scores.js';
export { majority } from './core/scales/nominal.js';
export { mcnemarP } from './stats/mcnemar.js';
export { wilson } from './stats/wilson.js';
