// The reply to each of an annotator's requests.
import { type BlindItem } from './blind.js';
import { type Feedback } from './calibration/exercises.js';

export interface Progress {
  /** Main items that this person has answered, and the most that they can come to. */
  done: number;
  total: number;
  calibration: {
    round: number;
    attempt: number;
    done: number;
    total: number;
    /** For someone who can be stopped: the attempts that they have, this one included. */
    attemptsLeft?: number;
  } | null;
  /** The current version of the guidelines. */
  guidelines: number;
  /** The owner, or a stop, has ended their part, so no item will come. */
  ended: boolean;
  /** For someone who joined by the open link, the completion code once they have finished. */
  code?: string;
  /** Sent instead of `code` when they have no item and haven't earned it: the owner's code for any other ending. */
  exitCode?: string;
  /** Why their part has ended, where that gives nothing away. */
  endedFor?: 'calibration' | 'skips';
}

export interface Next {
  item: BlindItem | null;
  ahead: BlindItem[];
  progress: Progress;
  feedback?: Feedback;
}
