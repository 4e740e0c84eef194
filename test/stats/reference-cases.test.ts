import { describe, expect, it } from 'vitest';
import { buildReport } from '../../server/report/report.js';
import { codingOf } from '../../server/report/scores.js';
import { observe, viewOf } from '../../server/report/weighting.js';
import { altTest } from '../../server/stats/alt-test.js';
import { bootstrap } from '../../server/stats/bootstrap.js';
import { pairAgreement } from '../../server/stats/cohen-kappa.js';
import { tabulate } from '../../server/stats/confusion.js';
import { groupAgreement } from '../../server/stats/group-agreement.js';
import { majority } from '../../server/stats/majority.js';
import { mcnemarP } from '../../server/stats/mcnemar.js';
import {
  amongPeople,
  judgeAgainstPeople,
  judgeDifference,
  positiveRate,
} from '../../server/stats/statistics.js';
import { wilson } from '../../server/stats/wilson.js';
import { describeShared, sharedJson } from '../support/files.js';

function labelTable({ labels, positive, raters, items, strata, groups }) {
  const given = (record) => new Map(Object.entries(record).filter(([, label]) => label != null));
  const names = Object.keys(strata ?? {});
  const rated = items.map(({ id, ratings, judge, judgeB, stratum }) => ({
    id,
    ratings: given(ratings),
    reference: majority(given(ratings).values()),
    adjudicated: false,
    verdicts: given({ judge, judgeB }),
    fields: {},
    stratum: strata ? names.indexOf(stratum) : null,
    unanswered: null,
  }));
  const design = strata && {
    strata: names.map((name, id) => ({ id, name, group: groups[name], population: strata[name] })),
    parts: names.map((name, stratum) => ({ stratum, fields: {}, verdict: null, population: strata[name] })),
    setApart: null,
    drawnByJudge: true,
    outside: 0,
    harmfulCategories: [],
  };
  return {
    labels,
    positive,
    annotators: raters.filter((name) => rated.some(({ ratings }) => ratings.has(name))),
    judges: items.some((item) => 'judgeB' in item) ? ['judge', 'judgeB'] : ['judge'],
    items: rated,
    design: design ?? { unknown: 'no strata' },
    fields: [],
    facts: null,
    sources: [],
    warnings: [],
  };
}

/** Every key of `expected` must be matched: null by null, and a number to 1e-6. */
function expectClose(actual, expected, path = '') {
  if (typeof expected === 'number') {
    expect(actual, path).toBeTypeOf('number');
    expect(Math.abs(actual - expected), `${path}: ${actual} is not ${expected}`).toBeLessThan(1e-6);
  } else if (typeof expected !== 'object' || expected === null) expect(actual, path).toBe(expected);
  else
    for (const [key, value] of Object.entries(expected)) expectClose(actual?.[key], value, `${path}.${key}`);
}

const values = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, figure]) => [name, figure.value]));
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
  const coding = codingOf(table);
  const pairs = raters.flatMap((a, index) =>
    raters.slice(index + 1).map((b) => {
      const both = weighted.filter(({ item }) => item.ratings.has(a) && item.ratings.has(b));
      const codes = both.map(({ item }) => [a, b].map((name) => coding.code(item.ratings.get(name))));
      const figures = values(
        pairAgreement(
          tabulate(
            codes,
            both.map(({ weight }) => weight),
            coding,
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
    const [report, view] = [buildReport(table), viewOf(table)];
    const judges = (scope) =>
      Object.fromEntries(report.judges.map((judge) => [judge.name, judgeBlock(table, judge[scope])]));
    const pairable = table.items.filter(({ ratings }) => ratings.size > 1);
    const complete = pairable.filter(({ ratings }) => ratings.size === table.annotators.length).length;
    const people = peopleBlock(table, view.labelled);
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
      weighted: view.population && {
        ...peopleBlock(table, view.population),
        ...judges('population'),
        weights: Object.fromEntries(report.method.strata.map(({ name, weight }) => [name, weight])),
        uncoveredShare: 1 - report.coverage.coveredShare,
        effectiveN: report.coverage.effectiveN,
      },
    };
    expectClose(actual, given.expected);
  });

  it.each(cases.intervals)(
    '$scope intervals of $table',
    ({ table: name, scope: named, replicates, expected }) => {
      const table = tableNamed(name);
      const scope = named === 'weighted' ? 'population' : 'sample';
      const coding = codingOf(table);
      const resample = (codesOf, statistic) =>
        bootstrap(observe(viewOf(table)[scope], codesOf), statistic, { scope, replicates });
      const codes =
        (...judges) =>
        (item) =>
          [item.reference, ...judges.map((judge) => item.verdicts.get(judge))].map(coding.code);
      const withKappa = (scores) => ({ ...scores, kappa: scores.cohenKappa });
      const people = resample(
        (item) => countsOf(table, item),
        amongPeople(table.labels.length, table.annotators.length),
      );
      const figures = {
        ...people,
        itemAgreement: people.agreement,
        fleissKappaGeneral: people.fleissKappa,
        gwetAC1: people.gwetAc1,
        judge: {
          ...withKappa(resample(codes('judge'), judgeAgainstPeople(coding, 'sampling'))),
          humanPositiveRate: resample(codes(), positiveRate(coding)).rate,
        },
        judgeB: withKappa(resample(codes('judgeB'), judgeAgainstPeople(coding, 'other'))),
        difference: withKappa(
          resample(codes('judge', 'judgeB'), judgeDifference(coding, ['sampling', 'other'])),
        ),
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
