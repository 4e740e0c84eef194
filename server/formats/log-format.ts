import type { Conversation } from '../core/conversation.js';
import type { Remark } from '../core/remark.js';
import type { Task } from '../core/task.js';
import type { Skipped } from './json.js';
import type { Outline } from './outline.js';
import type { Topic } from './topics.js';

export interface ReadOptions {
  topics: readonly Topic[];
  /** The task whose verdicts a log holds, where the log doesn't say. */
  task: Task;
  /** The scorer, assertion or metric to take as a judge. */
  scorer?: string;
  /** Answers to be read as a label, or speakers as a role: `[from, to]`. */
  map?: [string, string][];
  /** What a table's columns hold: `[role, column]`. */
  columns?: [string, string][];
  /** `columns` is complete, so no role is guessed from a column's name. */
  onlyNamed?: boolean;
  /** The question, where a table's records hold labels for several. */
  field?: string;
  sheet?: string;
  /** The dotted path to the list of records in a JSON document. */
  rows?: string;
}

/** A turn that was picked for labeling outside judgecheck, with the labels that it got there. */
export interface Chosen {
  turn: number;
  labels: { annotator: string; text: string }[];
  reference?: string;
}

export interface ReadConversation {
  where: string;
  conversation: Conversation;
  chosen?: Chosen;
  /** A metadata key whose value is the same in copies of this conversation in other logs, though their ids differ. */
  sharedKey?: string;
  /** The log may hold it again, with other verdicts. */
  mayRepeat?: boolean;
}

export interface Notice {
  notice: Remark;
  /** What the user could choose: a scorer to take as the judge, and the meaning of these grades. */
  scorers?: string[];
  grades?: string[];
}

export type LogEvent = ReadConversation | Skipped<Remark> | Notice;

export interface LogFormat {
  /** Whether a file with such a record is in the format. */
  recognises(outline: Outline): boolean;
  /** It takes `--columns`. */
  isTable?: boolean;
  read(path: string, options: ReadOptions): AsyncIterable<LogEvent>;
}
