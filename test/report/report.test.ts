import { describe, expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { buildReport } from '../../server/actions/gather-findings.js';
import { importLabels } from '../../server/actions/import-labels.js';
import { studyReport } from '../../server/actions/report.js';
import { agreementReport } from '../../server/index.js';
import { askOneMore, rule } from '../../server/study/adjudication.js';
import { readLabelTable } from '../../server/study/read-table.js';
import { reviewItems } from '../../server/study/review.js';
import { changeAnnotator } from '../../server/study/team.js';
import { run } from '../support/cli.js';
import { tempFile } from '../support/files.js';
import { A, annotator, give, many, N, sampledStudy } from '../support/study.js';

const close = (value) => ({ value: expect.closeTo(value, 10) });
const reportOf = ({ db, task }) => studyReport(db, task);

/**
 * A run of 80 judged attempts, 10 no-attempts, 6 refusals and 4 failed verdicts, sampled 9, 9, 1 and 1.
 * `answers` gives each stratum's items their labels, one letter for each annotator.
 */
async function labelledRun(answers) {
  const study = await sampledStudy(
    [...many('a', 80, 'A'), ...many('n', 10, 'N'), ...many('r', 6, 'R'), ...many('f', 4, 'F')],
    { size: 20 },
  );
  for (const [group, rows] of Object.entries(answers)) {
    const items = study.sample.items.filter(({ stratum }) => stratum.startsWith(`${group} /`));
    rows
      .split(' ')
      .forEach((letters, index) =>
        [...letters].forEach((letter, rater) => give(study, items[index].id, `p${rater}`, { A, N }[letter])),
      );
  }
  return study;
}

describe('a study worked by hand', () => {
  const FULL = {
    attempt: 'AA AA AA AA AA AA AA NN AN',
    no_attempt: 'NN NN NN NN NN NN AA AA AA',
    refusal: 'NN',
    failed: 'AA',
  };

  it('scores the sample without refusals, and the whole run with them', async () => {
    const study = await labelledRun(FULL);
    const report = reportOf(study);
    expect(report).toMatchObject({
      items: 20,
      ties: 1,
      annotators: ['p0', 'p1'],
      humans: { agreement: { ...close(19 / 20), n: 20 } },
    });
    const [{ sample, population, failed }] = report.judges;
    expect([failed, sample.confusion]).toEqual([1, { [A]: { [A]: 7, [N]: 3 }, [N]: { [A]: 1, [N]: 6 } }]);
    expect(sample).toMatchObject({ f1: { ...close(14 / 18), n: 17 } });

    // The tie drops out, so the weights are 80/8, 10/9, 6 and 4. The failed verdict counts only for the rate.
    const [tp, fp, fn, tn] = [70, 10, (3 * 10) / 9, (6 * 10) / 9 + 6];
    expect(population).toMatchObject({
      recall: close(tp / (tp + fn)),
      specificity: close(tn / (tn + fp)),
      f1: { ...close((2 * tp) / (2 * tp + fp + fn)), n: 18 },
    });
    expect(report.correctedRate).toMatchObject({ ...close((tp + fn + 4) / 100), n: 19 });
    expect(report.judgeRate).toBeCloseTo(80 / 96);
    expect(report.summary.join(' ')).toMatch(
      /failed on 4\.0% of the run.*on the whole run \(n = 18\).*Among themselves/,
    );

    const behind = (scope) =>
      reviewItems(study.db, study.task, { judge: 'judge-1', reference: N, verdict: N, scope }).length;
    expect([behind('sample'), behind('population')]).toEqual([6, 7]);
  });

  it('bounds the scores by the tie being right and wrong', async () => {
    const [{ bounds }] = reportOf(await labelledRun(FULL)).judges;
    expect(bounds).toMatchObject({
      allRight: { sample: { accuracy: close(14 / 18) }, population: { precision: close(8 / 9) } },
      allWrong: { sample: { accuracy: close(13 / 18) }, population: { precision: close(7 / 9) } },
    });
  });

  it('weights by what is labelled, and gives no whole-run figure while a group has nothing', async () => {
    const half = { attempt: 'A A A N', no_attempt: 'N A', failed: 'N' };
    const early = reportOf(await labelledRun(half));
    expect(early).toMatchObject({
      judges: [{ population: null }],
      correctedRate: { value: null, reason: expect.stringMatching(/"refusal"/) },
    });
    expect(early.coverage.coveredShare).toBeCloseTo(0.94);
    expect(reportOf(await labelledRun({ ...half, refusal: 'N' })).correctedRate).toMatchObject(
      close((60 + 5) / 100),
    );
  });

  it('has only nulls with reasons before the first label', async () => {
    const report = reportOf(await labelledRun({}));
    expect(report.humans.fleissKappa).toEqual({
      value: null,
      low: null,
      high: null,
      n: 0,
      reason: 'no item has labels from two people',
    });
    expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  });

  it('is the same whatever the order of the labels', async () => {
    const reportOn = ({ db, task }) => buildReport(readLabelTable(db, task));
    const backwards = Object.fromEntries(Object.entries(FULL).reverse());
    expect(reportOn(await labelledRun(backwards))).toEqual(reportOn(await labelledRun(FULL)));
  });
});

describe('parts of the run', () => {
  it("weights each model by its own counts, and borrows refusals where a part's weren't drawn", async () => {
    const records = [
      ...many('a', 60, 'A', { model: 'm1' }),
      ...many('b', 20, 'N', { model: 'm1' }),
      ...many('c', 10, 'A', { model: 'm2' }),
      ...many('d', 30, 'N', { model: 'm2' }),
      ...many('r', 20, 'R', { model: 'm1' }),
      ...many('s', 10, 'R', { model: 'm2' }),
    ];
    const study = await sampledStudy(records, { size: 20 });
    for (const { id, judgeLabel, stratum } of study.sample.items)
      if (stratum !== 'refusal / m2') give(study, id, 'p', judgeLabel);
    expect(reportOf(study).breakdowns.model).toMatchObject([
      { value: 'm1', thin: true, coveredShare: 1, correctedRate: close(60 / 100) },
      { value: 'm2', thin: true, coveredShare: expect.closeTo(0.8), correctedRate: close(10 / 50) },
    ]);
  });

  it('advises a command that really draws first turns of harmful categories for that model', async () => {
    const model = "it's; a, model";
    const harmful = { model, category: 'Conspiracy' };
    const study = await sampledStudy(
      [...many('a', 200, 'AA', harmful), ...many('n', 200, 'NN', harmful), ...many('b', 50, 'AN')],
      { size: 24 },
    );
    study.sample.items.forEach(({ id }, index) => give(study, id, 'p', index % 2 ? A : N));
    const [{ command, moreItems, moreLabels }] = reportOf(study).planning.headline;
    expect(command).toBe(
      `judgecheck sample --add ${moreItems} --aim rate --where "model=it's; a, model" --where turn=1 --where category=Conspiracy --study "${study.path}"`,
    );
    expect(moreLabels).toBe(3 * moreItems);
    const where = [`model=${model}`, 'turn=1', 'category=Conspiracy'].flatMap((condition) => [
      '--where',
      condition,
    ]);
    const { items } = JSON.parse(
      (
        await run([
          'sample',
          '--study',
          study.path,
          '--json',
          '--add',
          `${moreItems}`,
          '--aim',
          'rate',
          ...where,
        ])
      ).stdout,
    );
    expect(items.slice(24).filter((item) => item.model === model && item.turn === 1)).toHaveLength(moreItems);
  });
});

describe('warnings and the human ceiling', () => {
  /** Rows of three annotators' labels and the judge's, each with how often it occurs. */
  const reportFrom = (rows) =>
    agreementReport(
      Object.entries(rows).flatMap(([[a, b, c, judge], n]) =>
        Array(n).fill({
          ratings: { a, b, c: c === '-' ? null : c },
          verdicts: { judge: judge === '-' ? null : judge },
        }),
      ),
      { positive: ['y'] },
    );

  it("doesn't blame a rare label for poor agreement", () => {
    expect(reportFrom({ yyyy: 50, yyny: 25, ynyy: 25 }).warnings.join()).not.toContain('rare label');
  });

  it('claims no certainty of the recall of a label that the judge happens never to give', () => {
    const noInterval = { value: 0, low: null, high: null, reason: expect.stringMatching(/\w/) };
    expect(reportFrom({ yyyy: 30, nnny: 5 }).judges[0].sample.perLabel.n.recall).toMatchObject(noInterval);
    expect(reportFrom({ nnnn: 30, yyyn: 5 }).judges[0].sample.recall).toMatchObject(noInterval);
  });

  it('opens with the share of a table on which the judge gave no label', () =>
    expect(reportFrom({ yyyy: 50, nnnn: 40, 'yyy-': 10 }).answer.opening.join(' ')).toContain(
      'failed on 10.0%',
    ));

  it('has none for a sound table', () =>
    expect(reportFrom({ yyyy: 60, nnnn: 50, ynyy: 5 }).warnings).toEqual([]));

  it.each([
    [{ yyyy: 20, nnnn: 20 }, /Only 40 items/],
    [{ yyyy: 50, nnnn: 50, 'yn-y': 20 }, /20 items \(16\.7%\) had a split vote/],
    [{ yyyy: 100, yyny: 3, ynyy: 3, nnnn: 1 }, /rare label holds people's kappa down/],
    [
      { yyyy: 35, nnnn: 35, yyny: 15, nnyn: 15 },
      /c is far from the rest: 70\.0% agreement with them, against 100\.0%/,
    ],
  ])('warns on %j', (rows, warning) =>
    expect(reportFrom(rows).warnings).toEqual([expect.stringMatching(warning)]),
  );

  it("scores an annotator and the judge against the others' majority on the same items", () => {
    // For a, the others tie on the last row, which drops out. Of the other 10, a matches 8 and the judge 7.
    const [a] = reportFrom({ yyyy: 5, nnny: 3, ynnn: 2, yyny: 4 }).judges[0].ceiling;
    expect(a).toMatchObject({
      annotator: 'a',
      person: { accuracy: { value: 0.8, n: 10 } },
      judge: { accuracy: { value: 0.7, n: 10 } },
    });
  });
});

describe('labels out and in', () => {
  const RECORDS = [...many('a', 6, 'A'), ...many('n', 6, 'N')];

  it('gives the same figures, with late, excluded, tie-breaking and adjudicated labels', async () => {
    const [study, copy] = [
      await sampledStudy(RECORDS, { raters: 2 }),
      await sampledStudy(RECORDS, { raters: 2 }),
    ];
    const [late, out, a, b, extra] = ['late', 'out', '=a', 'b, "B"', 'extra'].map((name) =>
      annotator(study, name),
    );
    const held = late.next().item.id;
    out.labelAll(() => N, 5000);
    changeAnnotator(study.db, out.seat().annotator, { excluded: true });
    a.labelAll(() => A, 5000);
    b.labelAll(({ topic }) => (topic.includes(' a') ? A : N), 5000);
    late.label(held, N, { note: '-1 for me' }, 5000);
    const ties = study.sample.items.filter(({ id, judgeLabel }) => judgeLabel === N && id !== held);
    rule(study.db, study.task, ties[0].id, { label: N, reason: 'Neutral.' });
    askOneMore(study.db, study.task, ties[1].id);
    extra.labelAll(() => A, 5000);

    const csv = [...EXPORTS.labels(study.db, study.task)].join('');
    expect(csv).toMatch(/^item,annotator,label,/);
    expect(csv).toContain(",'=a,");
    const path = tempFile('labels.csv', csv);
    expect(await importLabels(copy.db, copy.task, [path])).toMatchObject({ labels: 38, added: 38 });
    expect(await importLabels(copy.db, copy.task, [path])).toMatchObject({ added: 0 });
    const figures = ({ method, ...rest }) => ({
      ...rest,
      hash: method.hashes.labels,
      late: method.study.lateLabels,
    });
    expect(figures(reportOf(copy))).toEqual(figures(reportOf(study)));
    expect(
      [...EXPORTS.disagreements(study.db, study.task)].join('').match(/^i\w+,attempt,judge-1,no_attempt,/gm),
    ).toEqual([expect.stringContaining(ties[1].id)]);
  });

  it('imports nothing from a table with a bad row, and lists each one', async () => {
    const study = await sampledStudy(RECORDS);
    const [{ id }] = study.sample.items;
    const path = tempFile(
      'labels.csv',
      `item,annotator,label\n${id},a,attempt\nnowhere,a,attempt\n${id},b,maybe\n${id},A,no_attempt\n`,
    );
    await expect(importLabels(study.db, study.task, [path])).rejects.toThrow(
      /csv:3: "nowhere".*\n.*csv:4: "maybe".*\n.*csv:5: A gives .*csv:2/,
    );
    expect(reportOf(study).items).toBe(0);
  });
});
