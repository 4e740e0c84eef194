// What may be said of a judge: each obstacle, what an interval is about, and that every output says the same.
import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkStudy } from '../../server/actions/study-check.js';
import { buildReport, findingsOn } from '../../server/actions/gather-findings.js';
import { studyFindings, studyReport } from '../../server/actions/report.js';
import { reachWith } from '../../server/estimate/bootstrap.js';
import { standInTest } from '../../server/estimate/compare/comparison.js';
import { conclude } from '../../server/estimate/conclusion.js';
import { wholeRun } from '../../server/estimate/part.js';
import { reportDocument } from '../../server/report/whole-report.js';
import { rule } from '../../server/study/adjudication.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { run, runJson } from '../support/cli.js';
import { tempFile } from '../support/files.js';
import { GOOD, GUESSES_ON_CEDAR, judgedRun, judgedStudy, labelSample } from '../support/judged-study.js';
import { labelTable } from '../support/label-table.js';
import { pair, pairStudy } from '../support/pairs.js';
import { reportAndBundle, reportOnFiles, screenOf, unwrapped } from '../support/results.js';
import { levelsTask, numberTask, scored } from '../support/scales.js';
import { A, annotator, conversation, give, importRecords, many, N, sampledStudy } from '../support/study.js';

const reportOn = ({ db, task }) => studyReport(db, task);
const kinds = ({ obstacles }) => obstacles.map(({ kind }) => kind);
const repeated = (times, item) => Array.from({ length: times }, () => item);
const YES_NO = { labels: ['y', 'n'], positive: ['y'] };
const kappaOf = (table, minimum = 0.6) => conclude(wholeRun(table), 'judge', 'cohenKappa', minimum);

function confirmAll(study, people = ['ana', 'ben']) {
  study.db.transaction(() => {
    for (const { id, judgeLabel } of study.sample.items)
      for (const name of people) give(study, id, name, judgeLabel ?? N);
  })();
  return study;
}

describe('failed verdicts', () => {
  const failingOn = async (failed) =>
    confirmAll(
      await sampledStudy([...many('a', 300, 'A'), ...many('n', 300, 'N'), ...many('f', failed, 'F')], {
        size: 150,
      }),
    );

  it('count at their share of the run, also for the judge that drew the sample', async () => {
    const study = await failingOn(400);
    const { report, bundle } = reportAndBundle(study);
    expect(report.judges[0].failedShare).toBeCloseTo(0.4, 9);
    expect(report.standing).toMatchObject({ outcome: 'undecided', figure: { value: 1 } });
    expect(kinds(report.standing)).toEqual(['failures']);
    expect(report.answer.next.text).toMatch(/^Retry the failed verdicts/);
    for (const text of [unwrapped(screenOf(study)), bundle['results.md']])
      expect(text).toContain('failed on 40.0% of the run');

    // Right on 60% and wrong on 40%, with even labels, is a kappa of 0.2.
    const outcomeAt = (minimum) =>
      checkStudy(study.db, study.task, { min: [{ figure: 'kappa', minimum }] }).result.outcome;
    expect([outcomeAt(0), outcomeAt(0.2)]).toEqual(['holds', 'undecided']);
  });

  it('are a share of the part that a report is about', async () => {
    const other = { model: 'model-2' };
    const records = [
      ...many('a', 100, 'A'),
      ...many('b', 40, 'A', other),
      ...many('n', 40, 'N', other),
      ...many('f', 20, 'F', other),
    ];
    const study = confirmAll(await sampledStudy(records, { size: 80 }));
    const screen = unwrapped(screenOf(study, { where: { model: ['model-2'] } }));
    expect(screen).toContain('failed on 20.0% of that part of the run');
  });

  it('let a good judge hold if they are few', async () => {
    const { standing, answer } = reportOn(await failingOn(12));
    expect(standing).toMatchObject({ outcome: 'holds', obstacles: [] });
    expect(answer.opening.join(' ')).toContain('failed on 2.0% of the run');
  });

  it('fall on pairs as their references do', () => {
    const answered = Object.entries({ A: 2700, B: 2700, tie: 600 }).flatMap(([a, times]) =>
      repeated(times, { ratings: { a }, judge: a }),
    );
    const items = [...answered, ...repeated(4000, { ratings: { a: 'A' }, judge: null })];
    const table = labelTable({ scale: 'pairwise', labels: ['A', 'B', 'tie'], items });
    for (const item of table.items.slice(6000)) item.failed.push('judge');
    // The references are 45%, 45% and 10%. With the failures wrong the verdicts are 49%, 45% and 6%, so chance
    // agreement is 0.429, and kappa (0.6 − 0.429) / 0.571 = 0.30. Its interval reaches about 0.02 to each side.
    expect([0.27, 0.3].map((minimum) => kappaOf(table, minimum).outcome)).toEqual(['holds', 'undecided']);
  });

  it('are no excuse for a judge that is clearly bad where it answers', () => {
    const answered = ['yy', 'yn', 'ny', 'nn'].flatMap(([a, judge]) =>
      repeated(25, { ratings: { a }, judge }),
    );
    const table = labelTable({
      ...YES_NO,
      items: [...answered, ...repeated(40, { ratings: { a: 'y' }, judge: null })],
    });
    for (const item of table.items.slice(100)) item.failed.push('judge');
    expect(kappaOf(table)).toMatchObject({ outcome: 'fails', obstacles: [] });
  });
});

describe('split votes', () => {
  it('keep a judge from holding until they are settled', async () => {
    const study = await sampledStudy([...many('a', 200, 'A'), ...many('n', 200, 'N')], { size: 100 });
    // Half of the items are split. Counted half for each side, the judge is right on 75%, a kappa of 0.5.
    const split = study.sample.items.filter((_, index) => index % 2 === 0);
    for (const item of study.sample.items) {
      give(study, item.id, 'ana', split.includes(item) ? A : item.judgeLabel);
      give(study, item.id, 'ben', split.includes(item) ? N : item.judgeLabel);
    }
    const { standing, answer } = reportOn(study);
    expect(standing).toMatchObject({
      outcome: 'undecided',
      figure: { value: 1 },
      obstacles: [{ kind: 'ties', items: 50 }],
    });
    expect(answer.next.text).toMatch(/^Settle the 50 items/);

    for (const { id, judgeLabel } of split)
      rule(study.db, study.task, id, { label: judgeLabel, reason: 'So.' });
    expect(reportOn(study).standing.outcome).toBe('holds');
  });
});

describe('a part of the run with no label', () => {
  it('blocks both conclusions, and the figure is named for the rest', async () => {
    const study = confirmAll(
      await sampledStudy([...many('a', 100, 'A'), ...many('n', 100, 'N')], { size: 96 }),
    );
    await importRecords(study, many('late', 600, 'A'));
    const { standing, answer } = reportOn(study);
    expect(standing.obstacles).toMatchObject([{ kind: 'uncovered', share: expect.closeTo(0.75, 9) }]);
    expect(answer.opening[0]).toMatch(/^It is too early.*on the 25\.0% of the run that the labels stand for/);
    expect(answer.next.command).toMatch(/^judgecheck sample --add/);
    const beyondReach = checkStudy(study.db, study.task, { min: [{ figure: 'kappa', minimum: 1.01 }] });
    expect(beyondReach.result.outcome).toBe('undecided');
  });

  it('is found where people decline a category', async () => {
    const hard = { category: 'Conspiracy' };
    const records = [
      ...many('a', 150, 'A'),
      ...many('n', 150, 'N'),
      ...many('h', 50, 'A', hard),
      ...many('i', 50, 'N', hard),
    ];
    const study = await sampledStudy(records, { size: 120, raters: 1 });
    const ana = annotator(study, 'ana');
    const drawn = new Map(study.sample.items.map((item) => [item.id, item]));
    for (let { item } = ana.next(); item;) {
      const { category, judgeLabel } = drawn.get(item.id);
      ({ item } = category === hard.category ? ana.skip(item.id) : ana.label(item.id, judgeLabel));
    }
    expect(reportOn(study).standing).toMatchObject({
      outcome: 'undecided',
      obstacles: [{ kind: 'uncovered', share: expect.closeTo(0.25, 9) }],
    });
  });

  it('can be left out with --where', async () => {
    const { path } = await judgedStudy(
      { gpt: GUESSES_ON_CEDAR },
      { sample: { size: 216 }, conversations: 450 },
    );
    const on = (models) => runJson(['report', '--where', `model=${models}`, '--study', path]);
    const [good, bad] = [await on('alder,birch'), await on('cedar')];
    expect([good.standing.outcome, bad.standing.outcome]).toEqual(['holds', 'fails']);
    expect([good.coverage.population, bad.coverage.population]).toEqual([300, 150]);
    expect(bad.answer.opening[0]).toContain('where model=cedar');
  });
});

it('lets no judge hold while an import is unfinished', () => {
  const items = ['y', 'n'].flatMap((label) => repeated(50, { ratings: { a: label }, judge: label }));
  const table = labelTable({ ...YES_NO, items });
  expect(kappaOf(table).outcome).toBe('holds');
  const { standing, answer } = buildReport({ ...table, unfinishedImports: ['/logs/run.jsonl'] });
  expect([standing.outcome, ...kinds(standing)]).toEqual(['undecided', 'unfinished-import']);
  expect(answer.next.text).toMatch(/^Import run\.jsonl again/);
});

describe('an interval', () => {
  it('is about the judge, also where the whole run is labelled; the corrected rate is about the run', async () => {
    const study = await sampledStudy([...many('a', 6, 'A'), ...many('n', 6, 'N')], { size: 12 });
    for (const { id, conversation: name, judgeLabel } of study.sample.items)
      give(study, id, 'ana', name === 'a0' ? N : judgeLabel);
    const { standing, correctedRate } = reportOn(study);
    expect(standing).toMatchObject({
      outcome: 'undecided',
      figure: { value: expect.closeTo(5 / 6, 9), n: 12 },
    });
    expect(standing.figure.low).toBeLessThan(0.5);
    expect([correctedRate.low, correctedRate.high]).toEqual([
      expect.closeTo(5 / 12, 9),
      expect.closeTo(5 / 12, 9),
    ]);
  });

  it('takes the turns of a conversation together', () => {
    const items = Object.entries({ yy: 80, nn: 80, yn: 20, ny: 20 }).flatMap(([[a, judge], times]) =>
      repeated(times, { ratings: { a }, judge }),
    );
    const widthWith = (turnsEach) => {
      const table = labelTable({ ...YES_NO, items });
      table.items.forEach((item, index) => (item.conversation = Math.floor(index / turnsEach)));
      const { low, high } = kappaOf(table).figure;
      return high - low;
    };
    // Four equal turns tell as much as one, which doubles the width.
    expect(widthWith(4) / widthWith(1)).toBeCloseTo(2, 0.4);
  });

  it("reaches further with few conversations, as Student's t does", () => {
    // Tables give 2.201 for 11 degrees of freedom.
    expect(reachWith(12)).toBeCloseTo(2.201 * Math.sqrt(13 / 11), 3);
    expect(reachWith(100_000)).toBeCloseTo(1.96, 3);
  });
});

it("weights people's agreement to the run, and keeps the sample's beside it", () => {
  const rows = { y: { yy: 40, yn: 10 }, n: { nn: 50 } };
  const items = Object.entries(rows).flatMap(([stratum, own]) =>
    Object.entries(own).flatMap(([[a, b], times]) =>
      repeated(times, { ratings: { a, b }, judge: stratum, stratum }),
    ),
  );
  const table = labelTable({ ...YES_NO, items, strata: { y: 950, n: 50 }, groups: { y: 'y', n: 'n' } });
  const { humans, answer } = buildReport(table);
  const kappa = (agreeing, yes) => 1 - (1 - agreeing) / (2 * yes * (1 - yes));
  // On the run, 190 of 1,000 items are split, and (760 + 95) / 1,000 of the labels are "y".
  expect(humans.fleissKappa.value).toBeCloseTo(kappa(0.9, 0.45), 9);
  expect(humans.population.fleissKappa.value).toBeCloseTo(kappa(0.81, 0.855), 9);
  expect(answer.opening[0]).toContain('whose own kappa is 0.23');
});

it('weights the alt-test to the run', () => {
  // The judge is wrong on all of a rare stratum: half of the sample, and 2% of the run.
  const items = [
    ...repeated(40, { ratings: { a: 'y', b: 'y', c: 'y' }, judge: 'y', stratum: 'y' }),
    ...repeated(40, { ratings: { a: 'y', b: 'y', c: 'y' }, judge: 'n', stratum: 'n' }),
  ];
  const testOn = (design) => standInTest(wholeRun(labelTable({ ...YES_NO, items, ...design })), 'judge');
  const lead = (meanDifference) => ({
    annotators: repeated(3, { meanDifference: expect.closeTo(meanDifference, 9) }),
  });
  expect(testOn({})).toMatchObject({ passed: false, ...lead(0.5) });
  expect(testOn({ strata: { y: 4900, n: 100 }, groups: { y: 'y', n: 'n' } })).toMatchObject({
    passed: true,
    ...lead(0.02),
  });
});

describe('a table with labels on some rows', () => {
  const tableOf = (rows) => {
    const lines = Object.entries(rows).flatMap(([row, times]) => repeated(times, row));
    return tempFile('t.csv', ['id,rater1,judge', ...lines.map((line, id) => `${id},${line}`)].join('\n'));
  };

  it('is weighted to the table within each verdict', async () => {
    const rows = { 'yes,yes': 45, 'no,yes': 5, ',yes': 50, 'yes,no': 2, 'no,no': 48, ',no': 1850 };
    const { judges, method } = await reportOnFiles([tableOf(rows)]);
    // The 100 flagged rows hold 90 positives, and the 1,900 others 76.
    expect(judges[0].sample.recall.value).toBeCloseTo(45 / 47, 9);
    expect(judges[0].population.recall.value).toBeCloseTo(90 / 166, 9);
    expect(method.paragraph).toContain('picked at random within a verdict');
  });

  it('has no figure for the table if a verdict has no labelled row', async () => {
    const { judges, standing, populationReason } = await reportOnFiles([
      tableOf({ 'yes,yes': 45, 'no,yes': 5, ',no': 950 }),
    ]);
    expect([judges[0].population, standing.outcome]).toEqual([null, 'undecided']);
    expect(populationReason).toMatch(/no row with the verdict "no"/);
  });
});

describe('the sentences', () => {
  it('say how many people there were, and that no error of a kind was seen', async () => {
    const study = await sampledStudy([...many('a', 100, 'A'), ...many('n', 100, 'N')], { size: 96 });
    const [first, second] = reportOn(confirmAll(study, ['ana'])).answer.opening;
    expect(first).toMatch(
      /^judge-1 agrees well with one person: its kappa is at least 0\.\d\d, with an estimate of 1\.00/,
    );
    expect(second).toContain('no miss among the 48 items that it didn\'t call "attempt"');
  });

  it("advise quoting people's rate only where two or more agree", async () => {
    const { records, truth } = judgedRun(
      { gpt: ({ label }) => (label === N ? 0.3 : 0) },
      { conversations: 600 },
    );
    const opening = async (options) => {
      const study = await sampledStudy(records, { size: 200 });
      labelSample(study, truth, options);
      return reportOn(study).answer.opening.join(' ');
    };
    expect(await opening({ peopleError: 0.01 })).toMatch(
      /overstates the attempt rate.*Quote the corrected one/,
    );
    expect(await opening({ peopleError: 0.01, people: ['ana'] })).toMatch(
      /It puts the attempt rate at.*give both/,
    );
  });

  it('conclude on people alone where there is no judge', () => {
    const items = ['y', 'n'].flatMap((label) => repeated(50, { ratings: { a: label, b: label } }));
    const { sections } = reportDocument(findingsOn({ ...labelTable({ ...YES_NO, items }), judges: [] }));
    expect(sections[0]).toMatchObject({
      tone: 'holds',
      sentences: [expect.stringMatching(/^People agree well/)],
    });
  });
});

describe('the first sentence, its colour, the exit code of check and results.md', () => {
  const SCALES = {
    labels: {
      answers: [A, N],
      minimum: 'kappa=0.6',
      draw: (verdicts, options) =>
        sampledStudy(
          verdicts.map((label, index) =>
            conversation(`c${index}`, 'A', { verdicts: [{ task: 'attempt', label }] }),
          ),
          options,
        ),
    },
    levels: {
      answers: ['1', '2', '3', '4', '5'],
      minimum: 'spearman=0.7',
      draw: (verdicts, options) => sampledStudy(scored(verdicts), options, levelsTask()),
    },
    numbers: {
      answers: ['0', '15', '30', '50', '70', '85', '100'],
      minimum: 'spearman=0.7',
      draw: (verdicts, options) => sampledStudy(scored(verdicts), options, numberTask()),
    },
    pairs: {
      answers: ['A', 'B', 'tie'],
      minimum: 'kappa=0.6',
      draw: (verdicts, options) =>
        pairStudy(
          verdicts.map((label, index) => ({ ...pair(`c${index}`), verdicts: [{ judge: 'logged', label }] })),
          options,
        ),
    },
  };
  const SAYS = {
    holds: /agrees well with/,
    fails: /agrees too little with/,
    undecided: /is too early to tell whether/,
  };
  const EXIT_CODES = { holds: 0, fails: 3, undecided: 4 };

  const settings = fc.record({
    seed: fc.integer({ min: 1, max: 2 ** 30 }),
    knows: fc.constantFrom(1, 0.1, 0.98, 0.7),
    fails: fc.constantFrom(0, 0, 0.02, 0.3),
    people: fc.constantFrom(3, 2, 1),
    slips: fc.constantFrom(0, 0.02, 0.2),
    size: fc.constantFrom(80, 100, 15),
    holdout: fc.constantFrom(undefined, undefined, 0.5),
    labelledShare: fc.constantFrom(1, 1, 1, 0.4),
  });

  async function simulate(
    { answers, draw },
    { seed, knows, fails, people, slips, size, holdout, labelledShare },
  ) {
    const random = randomLcg(seed);
    const any = () => answers[Math.floor(random() * answers.length)];
    const truths = Array.from({ length: 160 }, any);
    const answerOn = (truth) => (random() < knows ? truth : any());
    const study = await draw(
      truths.map((truth) => (random() < fails ? null : answerOn(truth))),
      { size, holdout },
    );
    study.db.transaction(() => {
      for (const { id, conversation: name } of study.sample.items.slice(0, size * labelledShare))
        for (const person of ['ana', 'ben', 'cy'].slice(0, people))
          give(study, id, person, random() < slips ? any() : truths[Number(name.slice(1))]);
    })();
    return study;
  }

  it.each(Object.keys(SCALES))('never disagree, on %s', async (name) => {
    const scale = SCALES[name];
    const seen = new Set();
    const property = fc.asyncProperty(settings, async (setting) => {
      const study = await simulate(scale, setting);
      const { report, bundle } = reportAndBundle(study);
      const { outcome } = report.standing;
      seen.add(outcome);
      const { sections, next } = reportDocument(studyFindings(study.db, study.task));
      const [sentence] = sections[0].sentences;
      expect(Object.keys(SAYS).filter((one) => SAYS[one].test(sentence))).toEqual([outcome]);
      expect(sections[0].tone).toBe(outcome);
      expect(bundle['report.html']).toContain(`<p class="${outcome}">`);
      expect(bundle['results.md'].replaceAll('\\', '')).toContain(`\n${sentence}`);
      const { code } = await run(['check', '--min', scale.minimum, '--study', study.path]);
      expect(code).toBe(EXIT_CODES[outcome]);
      if (outcome !== 'holds') expect(next.text).not.toMatch(/^Write up/);
    });
    const plain = { seed: 1, fails: 0, people: 3, slips: 0, size: 100, labelledShare: 1 };
    const examples = [1, 0.1].map((knows) => [{ ...plain, knows }]);
    await fc.assert(property, { seed: 21, numRuns: 8, examples, endOnFailure: true });
    expect([...seen].sort()).toEqual(['fails', 'holds', 'undecided']);
  });
});

it('holds a good judge after the step that an undecided report names', async () => {
  const study = await judgedStudy({ gpt: GOOD }, { sample: { size: 24 }, conversations: 600 });
  const { outcome, need } = reportOn(study).standing;
  expect(outcome).toBe('undecided');
  drawSample(study.db, study.task, { add: need.toDraw, aim: need.aim });
  labelSample(study, study.truth);
  expect(reportOn(study).standing.outcome).toBe('holds');
});

it('promises nothing of the rest of a run that is too small to settle it', async () => {
  const study = await judgedStudy({ gpt: () => 0.2 }, { sample: { size: 48 }, conversations: 60 });
  expect(reportOn(study).answer.next.text).toMatch(
    /^The rest of the run takes 36 more labels, on 12 items, and may still be too little/,
  );
});
