// What levels and numbers have in common: correlations, errors, a mean, and their phantoms.
import { mean } from 'simple-statistics';
import { countBy } from '../../core/collections.js';
import type { Figure } from '../../core/figure.js';
import type { LabelTable } from '../../core/label-table.js';
import { groupFinder } from '../../core/scales/bins.js';
import type { AnswerRules } from '../../core/scales/rules.js';
import { pearson } from '../../stats/correlation.js';
import { meanOfGaps } from '../../stats/gaps.js';
import { kendall } from '../../stats/kendall.js';
import { midRanks, newSorter, zeros, type Column } from '../../stats/ranks.js';
import { difference } from '../../stats/ratio.js';
import { bootstrap, type Evidence } from '../bootstrap.js';
import type { Random, Row, Statistic, Phantoms, Estimates } from '../statistic.js';
import { referenceAndVerdicts } from '../usable.js';
import { errorsAsReferencesFall, meanValue, middleValue, referenceThenOthers } from './common.js';
import type { ScoreFigures, Scores } from './figure-names.js';
import { type Scale } from './scale.js';

/** In simulation, Spearman's interval covers too seldom where the true value is above this. */
const NEARLY_PERFECT = 0.95;
const NEARLY_PERFECT_CAVEAT = `above ${NEARLY_PERFECT}, Spearman's interval misses the true value too often, if only by little`;

export interface Numbers {
  rules: AnswerRules;
  code(answer: string): number;
  /** The number that a code stands for. */
  value(code: number): number;
  /** A code anywhere on the scale. */
  anyCode(random: Random): number;
  /** The lowest and the highest answer. */
  ends: [string, string];
  /** Scores of its own, from the codes of the references and of the judge's answers. */
  moreScores?(references: Column, verdicts: Column, weights: Column): Estimates<ScoreFigures>;
}

type Shared = Omit<Scale, 'main' | 'amongPeople' | 'betweenTwo' | 'details'>;

export function numericScale(table: LabelTable, numbers: Numbers): Shared {
  const { rules, code, value, ends } = numbers;
  const [least, most] = rules.bounds;
  const farthestFrom = (number: number): string => (number > (least + most) / 2 ? ends[0] : ends[1]);
  let findBin: ((verdict: string) => string) | undefined;
  return {
    ...rules,
    code,
    phantoms: numericPhantoms(numbers),
    classify: (verdict) => (findBin ??= binsOfFirstJudge(table, rules))(verdict),

    scoring: () => judgeScores(numbers),
    score: (evidence) => scoreWithCaveat(evidence, numbers),
    ceiling: {
      row: referenceThenOthers,
      hasManyRows: true,
      measure(rows, weights) {
        const [references, answers] = [column(rows, 0, value), column(rows, 1, value)];
        return {
          pearson: pearson(references, answers, weights),
          meanAbsoluteError: meanOfGaps(references, answers, weights, Math.abs),
        };
      },
    },
    mainScore(rows, weights, judge) {
      const [references, verdicts] = [0, judge].map((index) => midRanks(column(rows, index, value), weights));
      return pearson(references, verdicts, weights);
    },
    level: { ...meanValue(value), hasManyRows: true },
    forLevel: referenceAndVerdicts(),
    nameLevel: (judgeMean, correctedMean) => ({
      judgeRate: null,
      correctedRate: null,
      judgeMean,
      correctedMean,
    }),

    differences(evidence) {
      const figures = bootstrap(evidence, secondMinusFirst(value));
      return { n: figures.biasDifference.n, ...figures };
    },
    criteria(rows, weights, judge) {
      const asGain = (gap: number): number => -Math.abs(gap) / (most - least || 1);
      return { error: meanOfGaps(column(rows, 0, value), column(rows, judge, value), weights, asGain) };
    },
    worstErrors: (evidence) =>
      errorsAsReferencesFall(evidence, (reference) => code(farthestFrom(value(reference)))),
    closeness: (answer, others) => -Math.abs(rules.value(answer) - mean(others.map(rules.value))),
    against: (answer) => farthestFrom(rules.value(answer)),
  };
}

export function column(
  rows: readonly Row[],
  index: number,
  value: (code: number) => number = Number,
): number[] {
  const values = zeros(rows.length);
  for (let row = 0; row < rows.length; row++) values[row] = value(rows[row][index]);
  return values;
}

export function sortedRatings({ ratings }: { ratings: number[] }): Row {
  return ratings.toSorted((a, b) => a - b);
}

function scoreWithCaveat(evidence: Evidence, numbers: Numbers): Scores {
  const scores = bootstrap(evidence, judgeScores(numbers));
  const { spearman } = scores;
  if ((spearman.high ?? 0) >= NEARLY_PERFECT) spearman.caveat ??= NEARLY_PERFECT_CAVEAT;
  return { ...scores, n: spearman.n };
}

function judgeScores({ value, moreScores }: Numbers): Statistic<ScoreFigures & { spearman: Figure }> {
  const [sortReferences, sortVerdicts] = [newSorter(), newSorter()];
  return {
    row: (answers) => [...referenceThenOthers(answers), middleValue(answers, value)],
    hasManyRows: true,
    measure(rows, weights) {
      const references = column(rows, 0, value);
      const verdicts = column(rows, 1, value);
      const referenceOrder = sortReferences(references);
      const verdictOrder = sortVerdicts(verdicts);
      const referenceRanks = midRanks(references, weights, referenceOrder);
      const verdictRanks = midRanks(verdicts, weights, verdictOrder);
      return {
        spearman: pearson(referenceRanks, verdictRanks, weights),
        kendall: kendall(verdicts, references, weights, verdictOrder, referenceOrder),
        pearson: pearson(references, verdicts, weights),
        bias: meanOfGaps(column(rows, 2), verdicts, weights, Number),
        meanAbsoluteError: meanOfGaps(references, verdicts, weights, Math.abs),
        ...moreScores?.(column(rows, 0), column(rows, 1), weights),
      };
    },
  };
}

function secondMinusFirst(
  value: Numbers['value'],
): Statistic<Record<`${'meanAbsoluteError' | 'bias' | 'spearman'}Difference`, Figure>> {
  const sorters = [newSorter(), newSorter(), newSorter()];
  return {
    row: referenceThenOthers,
    hasManyRows: true,
    measure(rows, weights) {
      const columns = sorters.map((_, index) => column(rows, index, value));
      const ranks = columns.map((values, index) => midRanks(values, weights, sorters[index](values)));
      const [first, second] = [1, 2].map((judge) => ({
        error: meanOfGaps(columns[0], columns[judge], weights, Math.abs),
        bias: meanOfGaps(columns[0], columns[judge], weights, Number),
        spearman: pearson(ranks[0], ranks[judge], weights),
      }));
      return {
        meanAbsoluteErrorDifference: difference(first.error, second.error),
        biasDifference: difference(first.bias, second.bias),
        spearmanDifference: difference(first.spearman, second.spearman),
      };
    },
  };
}

/** A phantom is a copy of its donor. About one in each replicate has a reference from anywhere on the scale. */
function numericPhantoms({ anyCode }: Numbers): Phantoms {
  return {
    size: 1,
    imagine({ answers, isFixed }, random, classShare) {
      if (random() >= classShare) return answers;
      const reference = anyCode(random);
      const isUnanimous = random() < 0.5;
      return {
        ...answers,
        reference,
        sides: undefined,
        verdicts: answers.verdicts.map((verdict, judge) => (isFixed[judge] ? verdict : anyCode(random))),
        ratings: answers.ratings.map(() => (isUnanimous ? reference : anyCode(random))),
      };
    },
  };
}

function binsOfFirstJudge(
  { items, judges }: LabelTable,
  { chooseCuts, position }: AnswerRules,
): (verdict: string) => string {
  const verdicts = items.flatMap((item) => item.verdicts.get(judges[0]) ?? []);
  return groupFinder(chooseCuts(countBy(verdicts, String)), position);
}
