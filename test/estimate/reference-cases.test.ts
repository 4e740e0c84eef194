import { describe, expect, it } from 'vitest';
import { buildReport } from '../../server/actions/gather-findings.js';
import { isLabelled } from '../../server/core/label-table.js';
import { bootstrap } from '../../server/estimate/bootstrap.js';
import { runEvidence, sampleEvidence } from '../../server/estimate/evidence.js';
import { wholeRun } from '../../server/estimate/part.js';
import { scaleFor } from '../../server/estimate/scales/scale-for.js';
import { EVERYONES_LABELS, referenceAndVerdicts } from '../../server/estimate/usable.js';
import { weigh } from '../../server/estimate/weigh.js';
import { altTest } from '../../server/stats/alt-test.js';
import { pairAgreement, tabulate } from '../../server/stats/cohen-kappa.js';
import { effectiveSize } from '../../server/stats/design-weights.js';
import { groupAgreement } from '../../server/stats/group-agreement.js';
import { judgeScores } from '../../server/stats/judge-scores.js';
import { mcnemarP } from '../../server/stats/mcnemar.js';
import { wilson } from '../../server/stats/wilson.js';
import { expectClose, values } from '../support/close.js';
import { describeShared, sharedJson } from '../support/files.js';
import { labelTable } from '../support/label-table.js';

const countsOf = (table, item) =>
  table.labels.map((label) => [...item.ratings.values()].filter((given) => given === label).length);
const mean = (numbers) => (numbers.length > 0 ? numbers.reduce((a, b) => a + b) / numbers.length : null);

function judgeBlock(table, scores) {
  if (!scores || scores.accuracy.n === 0) return null;
  const confusion = table.labels.map((row) => table.labels.map((column) => scores.confusion[row][column]));
  const total = (rows) => rows.flat().reduce((a, b) => a + b, 0);
  return {
    ...values(scores),
    n: scores.accuracy.n,
    confusion,
    kappa: scores.cohenKappa.value,
    humanPositiveRate:
      total(confusion.filter((_, row) => table.positive.includes(table.labels[row]))) / total(confusion),
    perClass: Object.fromEntries(
      Object.entries(scores.perLabel).map(([label, figures]) => [label, values(figures)]),
    ),
  };
}

function peopleBlock(table, weighted) {
  const raters = table.annotators;
  const agreementOn = (some) =>
    values(
      groupAgreement(
        some.map(({ item }) => countsOf(table, item)),
        some.map(({ weight }) => weight),
      ),
    );
  const { agreement, fleissKappa, gwetAc1, krippendorffAlpha } = agreementOn(weighted);
  const pairs = raters.flatMap((a, index) =>
    raters.slice(index + 1).map((b) => {
      const both = weighted.filter(({ item }) => item.ratings.has(a) && item.ratings.has(b));
      const codes = both.map(({ item }) =>
        [a, b].map((name) => table.labels.indexOf(item.ratings.get(name))),
      );
      const figures = values(
        pairAgreement(
          tabulate(
            codes,
            both.map(({ weight }) => weight),
            { labels: table.labels.length },
          ),
        ),
      );
      return { a, b, n: both.length, agreement: figures.agreement, kappa: figures.cohenKappa };
    }),
  );
  return {
    pairs,
    meanPairwiseAgreement: mean(pairs.flatMap((pair) => pair.agreement ?? [])),
    itemAgreement: agreement,
    fleissKappaGeneral: fleissKappa,
    gwetAC1: gwetAc1,
    krippendorffAlpha,
    fleissKappa: agreementOn(weighted.filter(({ item }) => item.ratings.size === table.annotators.length))
      .fleissKappa,
  };
}

function mcnemarOf({ items }) {
  const onlyRight = (right, wrong) =>
    items.filter(
      ({ reference, verdicts }) =>
        verdicts.get(right) === reference && verdicts.has(wrong) && verdicts.get(wrong) !== reference,
    ).length;
  const [b, c] = [onlyRight('judge', 'judgeB'), onlyRight('judgeB', 'judge')];
  return { b, c, p: mcnemarP(b, c) };
}

describeShared('reference values from scikit-learn, statsmodels, irrCAC and survey', () => {
  const cases = sharedJson('statistics/cases.json');
  const tableNamed = (wanted) => labelTable(cases.tables.find(({ name }) => name === wanted));

  it.each(cases.tables)('$name', (given) => {
    const table = labelTable(given);
    const report = buildReport(table);
    const judges = (scope) =>
      Object.fromEntries(report.judges.map((judge) => [judge.name, judgeBlock(table, judge[scope])]));
    const pairable = table.items.filter(({ ratings }) => ratings.size > 1);
    const complete = pairable.filter(({ ratings }) => ratings.size === table.annotators.length).length;
    const people = peopleBlock(
      table,
      table.items.filter(isLabelled).map((item) => ({ item, weight: 1 })),
    );
    const actual = {
      ...people,
      ...judges('sample'),
      mcnemar: mcnemarOf(table),
      counts: {
        items: report.drawn,
        labelled: report.items,
        pairable: report.humans.agreement.n,
        complete,
        ties: report.ties,
      },
      majority: table.items.map(({ reference }) => reference),
      itemAgreement: report.humans.agreement.value,
      fleissKappaGeneral: report.humans.fleissKappa.value,
      gwetAC1: report.humans.gwetAc1.value,
      krippendorffAlpha: report.humans.krippendorffAlpha.value,
      pairs: people.pairs.map((pair) => {
        const reported = report.humans.pairs.find(({ a, b }) => a === pair.a && b === pair.b);
        return reported
          ? {
              ...pair,
              n: reported.agreement.n,
              agreement: reported.agreement.value,
              kappa: reported.cohenKappa.value,
            }
          : pair;
      }),
    };
    const { weighted, ...unweighted } = given.expected;
    expectClose(actual, unweighted);
    if (!weighted) return expect(report.judges[0].population).toBeNull();

    const { items, coveredShare } = weigh(table.design, wholeRun(table), isLabelled);
    const { judge, judgeB, weights, ...rest } = weighted;
    const effectiveN = effectiveSize(items.map(({ weight }) => weight));
    expectClose({ ...peopleBlock(table, items), uncoveredShare: 1 - coveredShare, effectiveN }, rest);
    for (const { item, weight } of items)
      expect(weight).toBeCloseTo(weights[given.items.find(({ id }) => id === item.id).stratum], 6);
    if (report.ties === 0) return expectClose(judges('population'), judgeB ? { judge, judgeB } : { judge });

    // These reference values leave a tie's weight out, where the report passes it on. They check the formulas.
    const scored = items.filter(({ item }) => item.reference !== null);
    const code = (label) => table.labels.indexOf(label);
    const confusion = tabulate(
      scored.map(({ item }) => [code(item.reference), code(item.verdicts.get('judge'))]),
      scored.map(({ weight }) => weight),
      { labels: table.labels.length },
    );
    const scores = values(judgeScores(confusion, table.positive.map(code)));
    const { n, perClass, humanPositiveRate, ...expected } = judge;
    expectClose({ ...scores, kappa: scores.cohenKappa, confusion }, expected);
  });

  it.each(cases.intervals)(
    '$scope intervals of $table',
    ({ table: name, scope: named, replicates, expected }) => {
      const table = tableNamed(name);
      const scale = scaleFor(table);
      const gather = named === 'weighted' ? runEvidence : sampleEvidence;
      const evidence = (needs) => ({ ...gather(wholeRun(table), needs, scale), replicates });
      const scores = (judge) => {
        const figures = table.judges.includes(judge) && scale.score(evidence(referenceAndVerdicts(judge)));
        return { ...figures, kappa: figures.cohenKappa };
      };
      const differences =
        table.judges.length > 1 && scale.differences(evidence(referenceAndVerdicts('judge', 'judgeB')));
      const people = bootstrap(evidence(EVERYONES_LABELS), scale.amongPeople);
      const figures = {
        ...people,
        itemAgreement: people.agreement,
        fleissKappaGeneral: people.fleissKappa,
        gwetAC1: people.gwetAc1,
        judge: {
          ...scores('judge'),
          humanPositiveRate: bootstrap(evidence(referenceAndVerdicts('judge')), scale.level).level,
        },
        judgeB: scores('judgeB'),
        difference: {
          accuracy: differences.accuracyDifference,
          f1: differences.f1Difference,
          kappa: differences.kappaDifference,
        },
      };
      for (const [path, { estimate, low, high, tolerance }] of Object.entries(expected)) {
        const figure = path.split('.').reduce((node, key) => node[key], figures);
        expect(figure.value, path).toBeCloseTo(estimate, 6);
        expect(Math.abs(figure.low - low), `${path} low`).toBeLessThanOrEqual(tolerance);
        expect(Math.abs(figure.high - high), `${path} high`).toBeLessThanOrEqual(tolerance);
      }
    },
  );

  describe('tests', () => {
    it.each(cases.wilson)('Wilson, $successes of $n', ({ successes, n, expected }) => {
      expectClose(wilson(successes, n), expected ?? { low: null, high: null });
    });
    it.each(cases.mcnemar)('McNemar, $b against $c', ({ b, c, expected }) => {
      expect(mcnemarP(b, c) / expected.p).toBeCloseTo(1, 6);
    });
    it.each(cases.altTest)(
      'alt-test of $judge on $table at $epsilon',
      ({ table, judge, epsilon, q, expected }) => {
        const items = tableNamed(table).items.map(({ ratings, verdicts }) => ({
          ratings,
          verdict: verdicts.get(judge) ?? null,
        }));
        const result = altTest(items, { epsilon, q });
        const raters =
          result &&
          Object.fromEntries(
            result.annotators.map(({ name, n, meanDifference, p }) => [
              name,
              { n, meanD: meanDifference, p },
            ]),
          );
        expectClose(result && { ...result, raters }, expected);
      },
    );
  });
});
