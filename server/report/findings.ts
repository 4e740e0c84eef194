import { type Target } from '../core/step.js';
import type { QuestionRow } from '../estimate/figures/question-row.js';
import type { Figures } from '../estimate/figures/figure-types.js';
import type { Part } from '../estimate/part.js';

/** All that a report is written from. */
export interface Findings {
  run: Part;
  figures: Figures;
  /** Only where the sample is asked several questions. */
  questions?: QuestionRow[];
  target: Target;
}
