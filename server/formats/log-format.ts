import type { Conversation } from '../core/conversation.js';
import type { Task } from '../core/task.js';
import type { Skipped } from './json.js';
import type { Topic } from './topics.js';

export interface ReadOptions {
  topics: readonly Topic[];
  /** The task whose verdicts a log holds, where the log doesn't say. */
  task: Task;
}

export type LogEvent = { where: string; conversation: Conversation } | Skipped | { notice: string };

export interface LogFormat {
  /** Whether a file that starts like this is in the format. */
  recognises(head: string): boolean;
  read(path: string, options: ReadOptions): AsyncIterable<LogEvent>;
}
