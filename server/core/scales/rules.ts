// What an answer can be, and how answers compare. estimate/scales/ adds each scale's figures to these rules.

export const SCALE_NAMES = ['nominal', 'ordinal', 'interval', 'pairwise'] as const;
export type ScaleName = (typeof SCALE_NAMES)[number];

/** A scale as a task or a table declares it. */
export interface ScaleSpec {
  scale: ScaleName;
  /** The labels, or the levels from the lowest. Numbers have none. */
  labels: string[];
  positive: string[];
  /** The least and the greatest number. */
  range?: [number, number];
  /** How far apart two answers may be and still match, in steps or in points. */
  tolerance?: number;
}

/** What is known of a scale before a task or a table declares anything. */
export interface ScaleKind {
  /** As the task editor offers it. */
  title: string;
  /** What a new question on it starts from. */
  usual: ScaleSpec;
  /** What a task declares. `labels` are any words, so that an answer outside them can be one more. */
  declares: readonly ('labels' | 'levels' | 'positive' | 'range')[];
  /** An answer picks between two replies. */
  isOfPairs: boolean;
  rules(spec: ScaleSpec): AnswerRules;
}

/** Why no scale follows from a table's answers. `answer` is one that stands in the way, and `instead` a scale that takes it. */
export interface Unsettled {
  problem: string;
  answer?: string;
  instead?: ScaleName;
  needsLevels?: boolean;
}

/** How a judge is asked for its answer, and how that is read. */
export interface JudgeAnswer {
  /** For the prompt: 'one of "yes", "no"'. */
  words: string;
  schema: object;
  /** Left out, it is read as an answer in a file is: by a level's title too, or from "4/5". */
  read?: (text: string) => string | undefined;
  /** The error of a verdict whose answer can't be read. */
  misfit: string;
}

/** Answers are kept as text: a label's name, a level's name, or a number in its shortest spelling. */
export interface AnswerRules {
  /** The checks of what a task file declares. Each is false if it passes. */
  problems(): ([key: string, message: string] | false)[];
  /** For a task file that names no positive label. */
  defaultPositive: string[];
  /** The answer that a text spells, if it is on the scale. */
  read(text: string): string | undefined;
  /** Ends a sentence: "one of yes, no", "a number from 0 to 100". */
  expected: string;
  /** Answers have an order, so a score in a file or a reply is an answer as it stands. */
  takesScores: boolean;
  /** An aimed draw can go by judges' verdicts, as each is right or wrong. Otherwise it goes by the groups' sizes. */
  aimsByVerdict: boolean;
  judgeAnswer(): JudgeAnswer;
  /** What people answer with: a choice among the labels, or a number within `bounds`. */
  control: 'choice' | 'number';
  /** The key on the keyboard for each label. */
  keys: string[];
  /** What an answer adds to the run's rate or mean, and the least and most that it can add. */
  value(answer: string): number;
  bounds: [number, number];
  /** What people's answers come to together. Null is a split vote, or no answer. */
  reference(answers: readonly string[]): string | null;
  /** The answers between which they split evenly, if they do. */
  evenSplit(answers: readonly string[]): string[] | undefined;
  referenceName: string;
  matches(a: string, b: string): boolean;
  /** The task's tolerance, or the scale's default. Null where answers have no distance. */
  tolerance: number | null;
  /** How far apart answers may be and still match: "1 level", "10 points". Null if they must be equal. */
  leeway: string | null;
  /** Whether two people's answers differ enough to ask a third, under `--raters 2+1`. */
  needsThird(a: string, b: string): boolean;
  /** Where to cut these verdicts into bins, or null if each verdict is a group of its own. */
  chooseCuts(verdicts: ReadonlyMap<string, number>): string[] | null;
  /** Orders answers, for bins. */
  position(answer: string): number;
}
