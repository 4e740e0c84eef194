// Numbers. Each is its own code.
import { extent } from 'simple-statistics';
import { groupBy, sumBy } from '../../core/collections.js';
import { isLabelled, type LabelTable } from '../../core/label-table.js';
import { intervalRules, numberTolerance, ROUNDING } from '../../core/scales/interval.js';
import { pearson } from '../../stats/correlation.js';
import { agreementWithin, intraclass, scoreAlpha } from '../../stats/score-agreement.js';
import type { Evidence } from '../bootstrap.js';
import type { ScoreDetails } from './figure-names.js';
import { column, numericScale, sortedRatings } from './numeric.js';
import type { Scale } from './scale.js';

/** How finely the plot of judge against people parts the range. */
export const GRID_STEPS = 40;

export function intervalScale(table: LabelTable, judges: readonly string[]): Scale {
  const rules = intervalRules(table);
  const [least, most] = rules.bounds;
  const tolerance = numberTolerance(table) + ROUNDING;
  let seen: [number, number] | undefined;
  const numeric = numericScale(table, {
    rules,
    code: Number,
    value: Number,
    anyCode(random) {
      const [lowest, highest] = (seen ??= extentSeen(table, judges, rules.bounds));
      return lowest + random() * (highest - lowest);
    },
    ends: [`${least}`, `${most}`],
  });
  return {
    ...numeric,
    main: {
      amongPeople: 'krippendorffAlpha',
      betweenTwo: 'pearson',
      judge: ['spearman', 'bias', 'meanAbsoluteError'],
      level: 'correctedMean',
    },
    details: (evidence) => ({ points: onGrid(evidence, rules.bounds) }),
    amongPeople: {
      row: sortedRatings,
      counts: ({ ratings }) => ratings.length > 1,
      hasManyRows: true,
      measure: (rows, weights) => ({
        agreement: agreementWithin(rows, weights, tolerance),
        krippendorffAlpha: scoreAlpha(rows, weights),
        icc: intraclass(rows, weights),
      }),
    },
    betweenTwo: {
      row: ({ ratings }) => ratings,
      hasManyRows: true,
      measure: (rows, weights) => ({
        agreement: agreementWithin(rows, weights, tolerance),
        pearson: pearson(column(rows, 0), column(rows, 1), weights),
      }),
    },
  };
}

/** The lowest and highest reference or score of these judges, among the labelled items. If all are equal, the whole range. */
function extentSeen(
  { items }: LabelTable,
  judges: readonly string[],
  range: [number, number],
): [number, number] {
  const answers = items
    .filter(isLabelled)
    .flatMap(({ reference, verdicts }) => [reference, ...judges.map((judge) => verdicts.get(judge))]);
  const numbers = answers.flatMap((answer) => (answer == null ? [] : Number(answer)));
  const [lowest, highest] = numbers.length > 0 ? extent(numbers) : range;
  return lowest < highest ? [lowest, highest] : range;
}

function onGrid({ observations }: Evidence, [least, most]: [number, number]): ScoreDetails['points'] {
  const step = (most - least) / GRID_STEPS || 1;
  const snap = (number = 0): number => least + Math.round((number - least) / step) * step;
  const points = observations.map(({ answers, weight }) => ({
    reference: snap(answers.reference),
    verdict: snap(answers.verdicts[0]),
    amount: weight,
  }));
  const together = groupBy(points, ({ reference, verdict }) => `${reference} ${verdict}`);
  return [...together.values()].map((same) => ({ ...same[0], amount: sumBy(same, ({ amount }) => amount) }));
}
