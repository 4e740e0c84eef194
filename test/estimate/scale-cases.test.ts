import { it } from 'vitest';
import { buildReport } from '../../server/actions/gather-findings.js';
import { combineOrders } from '../../server/core/pair.js';
import { comparedJudge } from '../../server/estimate/compare/comparison.js';
import { wholeRun } from '../../server/estimate/part.js';
import { scaleFor } from '../../server/estimate/scales/scale-for.js';
import { expectClose, values } from '../support/close.js';
import { describeShared, sharedJson } from '../support/files.js';
import { labelTable } from '../support/label-table.js';

const text = (answer) => (answer == null ? undefined : String(answer));

/** Each row is a stratum of its own, as large as its weight. Failed verdicts are a group of their own. */
function tableFor({ scale, levels = [], raters, rows, weights }) {
  const isBinary = scale === 'binary';
  const items = rows.map(({ ratings, judge, adjudicated }, index) => ({
    ratings: Object.fromEntries(ratings.map((answer, rater) => [raters[rater], text(answer)])),
    ...(isBinary ? { score: judge, judge: judge === null ? undefined : 'yes' } : { judge: text(judge) }),
    ruling: text(adjudicated),
    stratum: `s${index}`,
  }));
  const spec = isBinary
    ? { positive: ['yes'] }
    : { scale, range: scale === 'interval' ? [-100, 100] : undefined };
  const table = labelTable({ ...spec, labels: levels.map(String), raters, items });
  if (!weights) return table;
  const strata = Object.fromEntries(weights.map((weight, index) => [`s${index}`, weight]));
  const group = ({ judge }, index) =>
    judge === null ? 'failed' : table.items[index].reference === null ? 'tied' : 'all';
  const groups = Object.fromEntries(rows.map((row, index) => [`s${index}`, group(row, index)]));
  const weighted = labelTable({ ...spec, labels: levels.map(String), raters, items, strata, groups });
  // The reference values leave out the weight of an item with no reference.
  weighted.design.slices = weighted.design.slices.filter((slice) => slice.group !== 'tied');
  return weighted;
}

describeShared('reference values for scales from SciPy, scikit-learn and irr', () => {
  const cases = sharedJson('statistics/scale-cases.json').tables.filter(({ scale }) => scale !== 'pairwise');

  it.each(cases)('$name', (given) => {
    const table = tableFor(given);
    const report = buildReport(table);
    const scale = scaleFor(table);
    const [judge] = report.judges;
    const asGiven = (answer) => (answer === null || Number.isNaN(Number(answer)) ? answer : Number(answer));
    const rows = table.items.map(({ ratings }) =>
      scale.amongPeople.row({ ratings: [...ratings.values()].map(scale.code) }),
    );
    const { altTest, ...expected } = given.expect;
    const actual = {
      reference: table.items.map(({ reference }) => asGiven(reference)),
      humans: values(report.humans),
      weightedHumans: given.weights && values(scale.amongPeople.measure(rows, given.weights)),
      sample: values(judge.sample),
      population: judge.population && values(judge.population),
      correctedMean: report.correctedMean?.value ?? null,
    };
    expectClose(actual, expected);
    if (!altTest) return;
    // The reference gives the unweighted test, which is that of a table with no strata.
    const unweighted = { ...table, design: { unknown: 'no strata' } };
    const result = comparedJudge(wholeRun(unweighted), 'judge', altTest.epsilon).altTest;
    const raters = Object.fromEntries(
      result.annotators.map(({ name, n, meanDifference, p }) => [name, { n, meanD: meanDifference, p }]),
    );
    expectClose({ ...result, raters, epsilon: altTest.epsilon, q: 0.05 }, altTest);
  });
});

describeShared('reference values for pairs', () => {
  const cases = sharedJson('statistics/scale-cases.json').tables.filter(({ scale }) => scale === 'pairwise');

  it.each(cases)('$name', ({ levels: labels, raters, rows, weights, expect: expected }) => {
    const items = rows.map(({ ratings, judge, swapped, adjudicated }, index) => ({
      ratings: Object.fromEntries(ratings.map((answer, rater) => [raters[rater], answer])),
      ...(judge && swapped && { judge: combineOrders([judge, swapped]), orders: [judge, swapped] }),
      ruling: adjudicated,
      stratum: `s${index}`,
    }));
    const byStratum = (value) =>
      Object.fromEntries(items.map((item, index) => [item.stratum, value(item, index)]));
    const table = labelTable({
      scale: 'pairwise',
      labels,
      raters,
      items,
      strata: weights && byStratum((_, index) => weights[index]),
      groups: byStratum(({ judge }) => judge ?? 'failed'),
    });
    const report = buildReport(table);
    const { code, further } = scaleFor(table);
    const weighted = further.people.map(({ statistic: { row, measure } }) => {
      const votes = table.items.map(({ ratings }) => row({ ratings: [...ratings.values()].map(code) }));
      return weights && values(measure(votes, weights));
    });
    const actual = {
      verdicts: items.map(({ judge }) => judge ?? null),
      humans: values(report.humans),
      weightedHumans: Object.assign({}, ...weighted),
      sample: values(report.judges[0].sample),
      population: report.judges[0].population && values(report.judges[0].population),
      winRate: report.winRate?.value ?? null,
    };
    expectClose(actual, expected);
  });
});
