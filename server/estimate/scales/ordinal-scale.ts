// Ordered levels. A level's code is its step, from 0.
import type { LabelTable } from '../../core/label-table.js';
import { levelValues, ordinalRules } from '../../core/scales/ordinal.js';
import { weightedKappa } from '../../stats/correlation.js';
import { meanOfGaps } from '../../stats/gaps.js';
import { midRanks, type Column } from '../../stats/ranks.js';
import { agreementWithin, intraclass, scoreAlpha } from '../../stats/score-agreement.js';
import type { Evidence } from '../bootstrap.js';
import type { Row } from '../statistic.js';
import { blindToConstantJudge, confusionMatrix } from './common.js';
import type { Scores } from './figure-names.js';
import { column, numericScale, sortedRatings } from './numeric.js';
import type { Scale } from './scale.js';

const within =
  (steps: number) =>
  (gap: number): number =>
    Number(Math.abs(gap) <= steps);

export function ordinalScale(table: LabelTable): Scale {
  const { labels: levels, tolerance = 0 } = table;
  const rules = ordinalRules(table);
  const values = levelValues(levels);
  const value = (step: number): number => values[step];
  const numeric = numericScale(table, {
    rules,
    code: rules.position,
    value,
    anyCode: (random) => Math.floor(random() * levels.length),
    ends: [levels[0], levels[levels.length - 1]],
    moreScores: (references, verdicts, weights) => ({
      weightedKappa: weightedKappa(references, verdicts, weights),
      accuracy: meanOfGaps(references, verdicts, weights, within(0)),
      withinOne: meanOfGaps(references, verdicts, weights, within(1)),
    }),
  });

  function score(evidence: Evidence): Scores {
    const { n, ...scores } = numeric.score(evidence);
    const confusion = confusionMatrix(evidence, levels);
    return { ...blindToConstantJudge(evidence, scores, ['weightedKappa']), n, confusion };
  }

  return {
    ...numeric,
    main: {
      amongPeople: 'krippendorffAlpha',
      betweenTwo: 'weightedKappa',
      judge: ['spearman', 'bias', 'meanAbsoluteError'],
      level: 'correctedMean',
    },
    score,
    details: () => ({}),
    amongPeople: {
      row: sortedRatings,
      counts: ({ ratings }) => ratings.length > 1,
      hasManyRows: true,
      measure(rows, weights) {
        const ranks = ranksOfLevels(levels.length, rows, weights);
        return {
          agreement: agreementWithin(rows, weights, tolerance),
          krippendorffAlpha: scoreAlpha(rows, weights, (step) => ranks[step]),
          icc: intraclass(rows, weights, value),
        };
      },
    },
    betweenTwo: {
      row: ({ ratings }) => ratings,
      measure: (rows, weights) => ({
        agreement: agreementWithin(rows, weights, tolerance),
        weightedKappa: weightedKappa(column(rows, 0), column(rows, 1), weights),
      }),
    },
  };
}

/** Each level's mid-rank among the ratings of items that have two or more. */
function ranksOfLevels(levels: number, rows: readonly Row[], weights: Column): Column {
  const steps = Array.from({ length: levels }, (_, step) => step);
  const timesGiven = new Float64Array(levels);
  rows.forEach((ratings, item) => {
    if (ratings.length > 1) for (const step of ratings) timesGiven[step] += weights[item];
  });
  return midRanks(steps, timesGiven, steps);
}
