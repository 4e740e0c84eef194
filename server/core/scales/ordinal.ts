import { count, findName } from '../text.js';
import { quintileCuts } from './bins.js';
import { findWord, numberRange, OFF_THE_SCALE, readNumber } from './interval.js';
import { oneOf } from './nominal.js';
import type { AnswerRules, ScaleKind, ScaleSpec, Unsettled } from './rules.js';

/** Up to this many levels, each is a bin. */
const MOST_BINS = 5;
/** The limit for a table's scale. A task's limit is lower, as each of its levels needs a key on the keyboard. */
const MOST_LEVELS = 50;

/** Each level's number, or its step from 1 if the levels are words. */
export function levelValues(levels: readonly string[]): number[] {
  const numbers = levels.flatMap((level) => readNumber(level) ?? []);
  return numbers.length === levels.length ? numbers : levels.map((_, index) => index + 1);
}

function areLowestFirst(levels: readonly string[]): boolean {
  return !levelValues(levels).some((value, index, all) => value <= all[index - 1]);
}

const KEYS_IN_ORDER = '1234567890x';
/** Letters that the labeling page has no other use for. */
const SPARE_KEYS = 'qwrtyuipadh';

/** A level that is a digit has its own key, and no digit's key gives another level. */
function levelKeys(levels: readonly string[]): string[] {
  const isDigit = (level: string): boolean => /^\d$/.test(level);
  if (!levels.some(isDigit)) return levels.map((_, index) => KEYS_IN_ORDER.charAt(index));
  const others = levels.filter((level) => !isDigit(level));
  return levels.map((level) => {
    if (level === '10') return levels.includes('0') ? 'x' : '0';
    return isDigit(level) ? level : SPARE_KEYS.charAt(others.indexOf(level));
  });
}

export const ORDINAL: ScaleKind = {
  title: 'A level, such as 1 to 5',
  usual: { scale: 'ordinal', labels: ['1', '2', '3', '4', '5'], positive: [] },
  declares: ['levels'],
  isOfPairs: false,
  rules: ordinalRules,
};

export function ordinalRules({ labels: levels, positive, range, tolerance = 0 }: ScaleSpec): AnswerRules {
  const values = levelValues(levels);
  const position = (level: string): number => levels.indexOf(level);
  const findNumber = (number: number | undefined): string | undefined =>
    number === undefined ? undefined : levels.find((level) => readNumber(level) === number);
  const middleTwo = (answers: readonly string[]): string[] => {
    const sorted = answers.toSorted((a, b) => position(a) - position(b));
    return [Math.floor, Math.ceil].map((round) => sorted[round((answers.length - 1) / 2)]);
  };
  return {
    problems: () => [
      (levels.length < 2 || levels.length > 11) && ['labels', 'list 2 to 11 levels, lowest first'],
      !areLowestFirst(levels) && ['labels', 'list the levels lowest first'],
      positive.length > 0 && ['positive', 'levels have no positive label'],
      range !== undefined && ['range', 'it needs "scale: interval"; levels go under "labels"'],
      !Number.isInteger(tolerance) && ['tolerance', 'give a whole number of steps'],
    ],
    defaultPositive: [],
    read: (text) => findName(levels, text) ?? findNumber(readNumber(text)),
    expected: `one of ${levels.join(', ')}`,
    takesScores: true,
    aimsByVerdict: false,
    judgeAnswer: () => ({ ...oneOf(levels), misfit: OFF_THE_SCALE }),
    control: 'choice',
    keys: levelKeys(levels),
    value: (level) => values[position(level)],
    bounds: [values[0], values[values.length - 1]],
    reference: (answers) => middleTwo(answers)[0] ?? null,
    evenSplit(answers) {
      const [lower, upper] = middleTwo(answers);
      return lower === upper ? undefined : [lower, upper];
    },
    referenceName: 'lower median',
    tolerance,
    leeway: tolerance > 0 ? count(tolerance, 'level') : null,
    matches: (a, b) => Math.abs(position(a) - position(b)) <= tolerance,
    // Any difference needs a third answer, even within the tolerance: the lower median of two is just the lower one.
    needsThird: (a, b) => a !== b,
    chooseCuts: (verdicts) => (levels.length <= MOST_BINS ? null : quintileCuts(verdicts, position)),
    position,
  };
}

/** The scale of a table: the levels of `--labels`, or else every whole number that its answers span. */
export function inferLevels(people: string[], judges: string[], declared?: string[]): ScaleSpec | Unsettled {
  if (declared) return declaredLevels(declared);
  const word = findWord(people);
  if (word) return word;
  const answers = [...people, ...judges];
  const fraction = answers.find((answer) => !Number.isInteger(readNumber(answer) ?? 0));
  if (fraction !== undefined)
    return { problem: 'is not a whole number, so it is no level', answer: fraction, instead: 'interval' };
  const [least, most] = numberRange(answers);
  if (most - least >= MOST_LEVELS) {
    const answer = answers.find((text) => readNumber(text) === (-least > most ? least : most));
    const problem = `makes the levels run from ${least} to ${most}, and the limit is ${MOST_LEVELS} levels`;
    return { problem, answer, instead: 'interval' };
  }
  const labels = Array.from({ length: most - least + 1 }, (_, step) => String(least + step));
  return { scale: 'ordinal', labels, positive: [] };
}

function declaredLevels(labels: string[]): ScaleSpec | Unsettled {
  if (labels.length < 2 || labels.length > MOST_LEVELS)
    return { problem: `--labels takes 2 to ${MOST_LEVELS} levels` };
  if (!areLowestFirst(labels)) return { problem: '--labels takes each level once, lowest first' };
  return { scale: 'ordinal', labels, positive: [] };
}
