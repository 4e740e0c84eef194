import type { Conversation } from '../core/conversation.js';
import type { Task } from '../core/task.js';
import type { Skipped } from './json.js';
import type { Topic } from './topics.js';

export interface ReadOptions {
  topics: readonly Topic[];
  /** The task whose verdicts a log holds, where the log doesn't say. */
  task: Task;
  /** The Inspect scorer to take as a judge. */
  scorer?: string;
  /** Answers to be read as a label: `[from, to]`. */
  map?: [string, string][];
  /** What a table's columns hold: `[role, column]`. */
  columns?: [string, string][];
}

/** A turn that was picked for labeling outside judgecheck, with the labels that it got there. */
export interface Chosen {
  turn: number;
  labels: { annotator: string; text: string }[];
  reference?: string;
}

export type LogEvent =
  { where: string; conversation: Conversation; chosen?: Chosen } | Skipped | { notice: string };

export interface LogFormat {
  /** Whether a file that starts like this is in the format. */
  recognises(head: string): boolean;
  read(path: string, options: ReadOptions): AsyncIterable<LogEvent>;
}
