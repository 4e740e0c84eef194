import { INTERVAL } from './interval.js';
import { NOMINAL } from './nominal.js';
import { ORDINAL } from './ordinal.js';
import { PAIRWISE } from './pairwise.js';
import type { AnswerRules, ScaleKind, ScaleName, ScaleSpec } from './rules.js';

export const SCALES: Record<ScaleName, ScaleKind> = {
  nominal: NOMINAL,
  ordinal: ORDINAL,
  interval: INTERVAL,
  pairwise: PAIRWISE,
};

/** With no scale named, answers are labels. */
export function kindOf({ scale = 'nominal' }: { scale?: ScaleName }): ScaleKind {
  return SCALES[scale];
}

export function rulesFor(spec: ScaleSpec): AnswerRules {
  return SCALES[spec.scale].rules(spec);
}

/** Whether every two of these answers match. */
export function allMatch({ matches }: AnswerRules, answers: readonly string[]): boolean {
  return answers.every((a) => answers.every((b) => matches(a, b)));
}
