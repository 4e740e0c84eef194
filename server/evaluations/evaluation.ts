import type { LabelTable } from '../core/label-table.js';
import type { ConversationOutcome } from '../store/outcomes.js';
import type { Metrics } from './metrics.js';

/** What people and the judge say of each sampled item on the evaluation's other task, by item id. */
export interface OtherAnswers {
  people: ReadonlyMap<string, string>;
  judge: ReadonlyMap<string, string>;
}

/** What people's labels say of the headline metric. */
export interface HeadlineLabels {
  table: LabelTable;
  /** The one turn that the headline is about, if it is about one. */
  turn?: number;
  note?: string;
  /** The same for other metrics, by name, where people have answered all that they need. */
  others?: Record<string, LabelTable>;
}

/** What an evaluation makes of its judges' verdicts. */
export interface Evaluation {
  /** The fields that its rates are grouped by, unless others are asked for. */
  by: string[];
  /** The task whose verdicts qualify this one's. */
  otherTask?: string;
  metricsFor(outcomes: ConversationOutcome[], by: string[]): Metrics;
  /** Whether these conversations never put the model to the test. */
  isUntested?(outcomes: ConversationOutcome[]): boolean;
  /** By default the references are taken as they are. */
  headlineLabels?(table: LabelTable, others: OtherAnswers, by: string[]): HeadlineLabels;
  /** What a reader must know of how it counts. */
  notesFor(by: string[]): string[];
  /** A note on how verdicts are counted where the other task's verdict failed or is missing. */
  uncheckedNote?(unchecked: number, isAnyChecked: boolean): string;
  /** Says what becomes of a conversation that broke off. */
  onFailure: string;
}
