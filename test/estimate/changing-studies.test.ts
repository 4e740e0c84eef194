// Simulated studies that are grown, mined and judged again, with the truth of every turn known.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { studyComparison } from '../../server/actions/study-comparison.js';
import { importVerdicts } from '../../server/actions/import-verdicts.js';
import { studyReport } from '../../server/actions/report.js';
import { sumBy } from '../../server/core/collections.js';
import { InputError } from '../../server/core/errors.js';
import { runEvidence } from '../../server/estimate/evidence.js';
import { wholeRun } from '../../server/estimate/part.js';
import { scaleFor } from '../../server/estimate/scales/scale-for.js';
import { referenceAndVerdicts } from '../../server/estimate/usable.js';
import { listAnnotators } from '../../server/store/annotators.js';
import { readLedger } from '../../server/study/ledger.js';
import { mineDisagreements } from '../../server/study/sampling/draw.js';
import { readLabelTable } from '../../server/study/read-table.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { changeAnnotator } from '../../server/study/team.js';
import { rule } from '../../server/study/adjudication.js';
import { tempFile } from '../support/files.js';
import { A, conversation, give, importRecords, N, newStudy, opposite } from '../support/study.js';
import { reportAndBundle } from '../support/results.js';

/** `turn(index)` gives a turn's `truth`, its `first` verdict, perhaps a `second`, and its fields. */
async function simulatedStudy(size, turn) {
  const study = newStudy();
  const { db, task } = study;
  const truths = new Map();
  const self = {
    ...study,
    truths,
    async importMore(more) {
      const records = Array.from({ length: more }, () => {
        const id = `c${truths.size}`;
        const { truth, first, second, ...fields } = turn(truths.size);
        truths.set(id, { truth, first, second, ...fields });
        const record = conversation(id, first === A ? 'A' : 'N', fields);
        if (second) record.verdicts.push({ task: 'attempt', judge: 'second', turn: 1, label: second });
        return record;
      });
      await importRecords(study, records);
    },
    draw: (options) => drawSample(db, task, { judge: 'judge-1', calibration: 0, ...options }),
    items: () => readLedger(db, task).map((entry) => ({ ...entry, ...truths.get(entry.conversation) })),
    unlabelled: () => self.items().filter(({ labels }) => labels.length === 0),
    label: (items = self.unlabelled(), name = 'p') =>
      db.transaction(() => items.forEach(({ id, truth }) => give(study, id, name, truth)))(),
    judge(name, answer) {
      const rows = self.items().map((item) => `${item.id},${answer(item)}`);
      return importVerdicts(db, task, tempFile('v.csv', ['item,label', ...rows].join('\n')), { name });
    },
    report: () => studyReport(db, task),
    compare: (second) => studyComparison(db, task, ['judge-1', second]).result,
  };
  await self.importMore(size);
  return self;
}

const alternating = (index) => (index % 2 ? A : N);
const wrongEvery = (period, index) =>
  index % period === 0 ? opposite(alternating(index)) : alternating(index);

describe('a second judge with verdicts on the first draw only', () => {
  async function grown(secondAnswer) {
    const study = await simulatedStudy(800, (index) => ({
      truth: alternating(index),
      first: index < 400 ? alternating(index) : opposite(alternating(index)),
      category: index < 400 ? 'easy' : 'hard',
    }));
    study.draw({ size: 40 });
    await study.judge('later', secondAnswer);
    study.draw({ add: 200, where: { category: ['hard'] } });
    study.label();
    return study;
  }

  it('has the kappa of the whole run, and no failures', async () => {
    // It is right on one half and wrong on the other, so its kappa is 0.
    const report = (await grown(({ first }) => first)).report();
    expect(report.judges[1]).toMatchObject({ failed: 0, unjudged: 200 });
    expect(report.judges[1].population.cohenKappa).toMatchObject({ value: expect.closeTo(0, 9), n: 40 });
    expect([...report.warnings, report.method.paragraph].join()).not.toMatch(/200 failed|no label on 200/);
  });

  it('is not called worse than its equal', async () => {
    const { population, conclusion } = (await grown(({ first }) => first)).compare('later');
    expect([population.kappaDifference.value, conclusion]).toEqual([0, 'too few labels to tell']);
  });
});

it('keeps every figure when a mined study grows and nothing more is labelled', async () => {
  // The first judge is wrong on one turn in 11, and the second differs from it just there.
  const study = await simulatedStudy(2200, (index) => ({
    truth: alternating(index),
    first: wrongEvery(11, index),
    second: alternating(index),
  }));
  study.draw({ size: 120 });
  mineDisagreements(study.db, study.task, [], 170);
  study.label();
  const before = study.report();
  study.draw({ add: 800 });
  const after = study.report();
  expect(after.judges[0].population.cohenKappa).toMatchObject({ value: expect.closeTo(9 / 11, 9), n: 290 });
  expect([after.judges[0].population, after.correctedRate]).toEqual([
    before.judges[0].population,
    before.correctedRate,
  ]);
});

it("gives no corrected rate while a group's only labelled item is a tie", async () => {
  const study = await simulatedStudy(100, (index) => ({
    truth: alternating(index),
    first: alternating(index),
  }));
  study.draw({ size: 10 });
  const [tied] = study.items().filter(({ truth }) => truth === N);
  study.label([...study.items().filter(({ truth }) => truth === A), tied]);
  give(study, tied.id, 'q', A);
  expect(study.report()).toMatchObject({
    correctedRate: { value: null, reason: expect.stringMatching(/"no_attempt".*split votes/) },
    coverage: { coveredShare: 0.5 },
  });
});

it('gives three items that share a verdict no interval of zero width, anywhere', async () => {
  const study = await simulatedStudy(50, (index) => ({ truth: alternating(index), first: A, second: A }));
  study.draw({ size: 20 });
  const withTruth = (label) => study.items().filter(({ truth }) => truth === label);
  study.label([...withTruth(A).slice(0, 2), withTruth(N)[0]]);
  const { report, bundle } = reportAndBundle(study);
  expect(report.judges[0].population.cohenKappa).toMatchObject({
    value: expect.closeTo(0),
    low: null,
    high: null,
  });
  expect(JSON.stringify([bundle['report.md'], study.compare('second').summary])).not.toContain(
    '[0.00, 0.00]',
  );
});

it("changes the models' order only where that is sure, and counts a rate that is known", async () => {
  // The first judge puts the models at 50% and 52%. The second agrees, but was run on the sample only.
  const study = await simulatedStudy(1000, (index) => {
    const first = index % 500 < (index < 500 ? 250 : 260) ? A : N;
    return { truth: first, first, model: index < 500 ? 'm1' : 'm2' };
  });
  study.draw({ size: 24 });
  study.label();
  const flipped = study.items().find(({ model, first }) => model === 'm2' && first === A);
  await study.judge('later', ({ id, first }) => (id === flipped.id ? N : first));
  const { headline } = study.compare('later');
  const models = headline.rows.filter(({ category }) => category === null);
  expect(models.map(({ first }) => first)).toEqual([0.5, 0.52]);
  expect(models[1].second).toBeLessThan(models[0].second);
  expect(headline).toMatchObject({ orderChanges: false, orderIsSure: false });
});

describe('any history', () => {
  const turn = (index) => ({
    truth: alternating(index),
    first: wrongEvery(5, index),
    second: wrongEvery(3, index),
    category: index % 7 < 2 ? 'rare' : 'usual',
    model: index % 11 < 4 ? 'm1' : 'm2',
  });
  const STEPS = {
    grow: (study, n) => study.draw({ add: n }),
    growRare: (study, n) => study.draw({ add: n, where: { category: ['rare'] } }),
    aimAtKappa: (study, n) => study.draw({ add: n, aim: 'kappa' }),
    aimAtRare: (study, n) => study.draw({ add: n, aim: 'rate', where: { category: ['rare'] } }),
    aimAtDifference: (study, n) => study.draw({ add: n, aim: 'difference', second: 'second' }),
    mine: ({ db, task }, n) => mineDisagreements(db, task, ['judge-1', 'second'], n),
    judge: (study) => study.judge('third', ({ truth }) => truth),
    import: (study, n) => study.importMore(n),
    label: (study) => study.label(),
    stopEarly: (study, n) => study.label(study.unlabelled().slice(0, n), 'q'),
    tie(study, n) {
      const item = study.items().at(n);
      if (item) give(study, item.id, 'r', opposite(item.truth));
    },
    exclude({ db, task }) {
      const annotator = listAnnotators(db, task.name).find(({ name }) => name === 'q');
      if (annotator) changeAnnotator(db, annotator, { excluded: true });
    },
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.integer({ min: 2, max: 12 }));

  function expectWeightsToAddUp({ db, task }, covered) {
    const table = readLabelTable(db, task);
    for (const judges of [[], ...table.judges.map((judge) => [judge])]) {
      const evidence = runEvidence(wholeRun(table), referenceAndVerdicts(...judges), scaleFor(table));
      if ('reason' in evidence) continue;
      expect(sumBy(evidence.observations, ({ weight }) => weight)).toBeCloseTo(covered, 8);
      expect(evidence.observations.every(({ weight }) => weight >= 1)).toBe(true);
    }
  }

  function trueKappa(turns, judge) {
    const share = (test) => turns.filter(test).length / turns.length;
    const [people, verdicts] = [share(({ truth }) => truth === A), share((one) => one[judge] === A)];
    const chance = people * verdicts + (1 - people) * (1 - verdicts);
    return (share((one) => one[judge] === one.truth) - chance) / (1 - chance);
  }

  it('has weights that add up to the covered run, and ends in the truth once all is labelled', async () => {
    const history = fc.array(step, { minLength: 4, maxLength: 10 });
    const anyAim = fc.constantFrom(undefined, 'kappa');
    const property = fc.asyncProperty(history, anyAim, anyAim, async (steps, firstAim, lastAim) => {
      const study = await simulatedStudy(60, turn);
      study.draw({ size: 10, aim: firstAim });
      let covered = 60;
      for (const [name, n] of steps) {
        try {
          const result = await STEPS[name](study, n);
          if (/^(grow|aim)/.test(name) && result.added > 0) covered = study.truths.size;
        } catch (error) {
          if (!(error instanceof InputError && /too few/.test(error.message))) throw error;
        }
        expectWeightsToAddUp(study, covered);
      }

      study.draw({ add: study.truths.size, aim: lastAim });
      study.label(study.items());
      for (const { id, truth } of study.items().filter(({ reference, truth }) => reference !== truth))
        rule(study.db, study.task, id, { label: truth, reason: 'Known.' });
      const turns = [...study.truths.values()];
      const { judges, correctedRate } = study.report();
      const exactly = (value) => ({ value: expect.closeTo(value, 9), low: expect.closeTo(value, 9) });
      expect(correctedRate).toMatchObject(
        exactly(turns.filter(({ truth }) => truth === A).length / turns.length),
      );
      expect(judges[0].population.cohenKappa.value).toBeCloseTo(trueKappa(turns, 'first'), 9);
      expect(judges[1].population.cohenKappa.value).toBeCloseTo(trueKappa(turns, 'second'), 9);
    });
    await fc.assert(property, { seed: 11, numRuns: 25, endOnFailure: true });
  });
});
