import { sumBy } from '../collections.js';
import { quintileCuts } from './bins.js';
import type { AnswerRules, ScaleKind, ScaleSpec, Unsettled } from './rules.js';

/** Numbers are kept to nine decimals, so that floating-point error can't make equal averages differ. */
const DECIMALS = 9;
export const ROUNDING = 10 ** -DECIMALS;

export const OFF_THE_SCALE = 'score outside the scale';

const PLAIN_NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** In a number such as "1,234", the comma may mark thousands or decimals. */
const AMBIGUOUS_NUMBER = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** A number as files write it, with a decimal point or a decimal comma. */
export function readNumber(text: string): number | undefined {
  const plain = text.normalize('NFKC').trim().replace('−', '-');
  if (!PLAIN_NUMBER.test(plain) || AMBIGUOUS_NUMBER.test(plain)) return undefined;
  const number = Number(plain.replace(',', '.'));
  return Number.isFinite(number) ? number : undefined;
}

function spellNumber(number: number): string {
  return String(Number(number.toFixed(DECIMALS)));
}

export function numberTolerance({
  range: [least, most] = [0, 0],
  tolerance,
}: Pick<ScaleSpec, 'range' | 'tolerance'>): number {
  return tolerance ?? Number(spellNumber((most - least) / 10));
}

/** What a slider moves by: 1 from 0 to 100, 0.1 from 1 to 5, and 0.01 from 0 to 1. */
export function numberStep([least, most]: readonly [number, number]): number {
  return Math.min(1, Number(`1e${Math.ceil(Math.log10(most - least)) - 2}`));
}

export const INTERVAL: ScaleKind = {
  title: 'A number, such as 0 to 100',
  usual: { scale: 'interval', labels: [], positive: [], range: [0, 100] },
  declares: ['range'],
  isOfPairs: false,
  rules: intervalRules,
};

export function intervalRules(spec: ScaleSpec): AnswerRules {
  const { labels, positive, range } = spec;
  const [least, most] = range ?? [-Infinity, Infinity];
  const tolerance = numberTolerance(spec);
  const matches = (a: string, b: string): boolean => Math.abs(Number(a) - Number(b)) <= tolerance + ROUNDING;
  const expected = range ? `a number from ${least} to ${most}` : 'a number';
  return {
    problems: () => [
      (range === undefined || range[0] >= range[1]) && [
        'range',
        'give the least and the greatest number, as in [0, 100]',
      ],
      labels.length > 0 && ['labels', 'numbers have no labels; for levels, use "scale: ordinal"'],
      positive.length > 0 && ['positive', 'numbers have no positive label'],
    ],
    defaultPositive: [],
    read(text) {
      const number = readNumber(text);
      return number !== undefined && number >= least && number <= most ? spellNumber(number) : undefined;
    },
    expected,
    takesScores: true,
    aimsByVerdict: false,
    judgeAnswer: () => ({ words: expected, schema: { type: 'number' }, misfit: OFF_THE_SCALE }),
    control: 'number',
    keys: [],
    value: Number,
    bounds: [least, most],
    reference: (answers) =>
      answers.length > 0 ? spellNumber(sumBy(answers, Number) / answers.length) : null,
    evenSplit: () => undefined,
    referenceName: 'average',
    matches,
    tolerance,
    leeway: tolerance > 0 ? `${spellNumber(tolerance)} ${tolerance === 1 ? 'point' : 'points'}` : null,
    needsThird: (a, b) => !matches(a, b),
    chooseCuts: (verdicts) => quintileCuts(verdicts, Number),
    position: Number,
  };
}

/** The scale of a table, which has no task to declare it. Of the judges' answers, only the numbers count. */
export function inferRange(people: string[], judges: string[]): ScaleSpec | Unsettled {
  // From people's answers alone, so that adding a judge's column can't change how often people agree.
  const tolerance = numberTolerance({ range: numberRange(people) });
  const range = numberRange([...people, ...judges]);
  return findWord(people) ?? { scale: 'interval', labels: [], positive: [], range, tolerance };
}

export function findWord(answers: string[]): Unsettled | undefined {
  const words = answers.filter((answer) => readNumber(answer) === undefined);
  if (words.length === 0) return undefined;
  return { problem: 'is not a number', answer: words[0], needsLevels: words.length === answers.length };
}

export function numberRange(answers: string[]): [number, number] {
  const numbers = answers.flatMap((answer) => readNumber(answer) ?? []).sort((a, b) => a - b);
  return [numbers.at(0) ?? 0, numbers.at(-1) ?? 0];
}
