// A simulated study with a judge that gives numbers, from its draw to the report, rates and compare.
import { expect, it } from 'vitest';
import { studyComparison } from '../../server/actions/study-comparison.js';
import { studyRates } from '../../server/actions/study-rates.js';
import { documentText } from '../../server/report/render/terminal.js';
import { readLedger } from '../../server/study/ledger.js';
import { mineDisagreements } from '../../server/study/sampling/draw.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { tempFile } from '../support/files.js';
import { conversation, give, importRecords, newStudy } from '../support/study.js';
import { reportAndBundle } from '../support/results.js';

const TASK =
  'name: clarity\nscale: interval\nrange: [0, 100]\nquestion: How clear is it?\nguidelines: Rate it.\n';
const close = (value) => ({ value: expect.closeTo(value, 9) });

/** Turn n of 80 deserves n points. One judge gives 20 more. The other is right, but 15 too low on the last ten. */
async function scoredStudy(size) {
  const study = newStudy(tempFile('clarity.yaml', TASK));
  const verdict = (judge, score) => ({ task: 'clarity', judge, turn: 1, label: `${score}` });
  const records = Array.from({ length: 80 }, (_, n) =>
    conversation(`c${n}`, 'A', {
      model: n < 40 ? 'weak' : 'strong',
      verdicts: [verdict('generous', n + 20), verdict('strict', n < 70 ? n : n - 15)],
    }),
  );
  await importRecords(study, records);
  const sample = drawSample(study.db, study.task, { size, judge: 'generous', by: ['model'], calibration: 0 });
  for (const { id, conversation: name } of readLedger(study.db, study.task))
    give(study, id, 'p', name.slice(1));
  return { ...study, sample };
}

it("balances the draw over the fifths of the judge's scores", async () => {
  const { db, task, sample } = await scoredStudy(20);
  const fifths = sample.items.map(({ judgeLabel }) => Math.floor((Number(judgeLabel) - 20) / 16));
  expect(fifths.sort().join('')).toBe('00001111222233334444');
  const { report } = reportAndBundle({ db, task });
  expect(report).toMatchObject({
    judgeMean: expect.closeTo(59.5, 9),
    judges: [{ population: { bias: close(20) } }, {}],
  });
  expect(Math.abs(report.correctedMean.value - 39.5)).toBeLessThan(4);
  expect(mineDisagreements(db, task, [], 99).queued).toBe(60);
});

it('gives the true means and errors once all is labelled', async () => {
  const { db, task } = await scoredStudy(80);
  const { report, bundle } = reportAndBundle({ db, task });
  expect(report.breakdowns.model).toMatchObject([
    { value: 'strong', judgeMean: expect.closeTo(79.5, 9), correctedMean: close(59.5) },
    { value: 'weak', judgeMean: expect.closeTo(39.5, 9), correctedMean: close(19.5) },
  ]);
  expect(bundle['report.md']).toMatch(/puts the mean score at 59\.50, and people at 39\.50/);
  expect(bundle['report.md']).not.toMatch(/undefined|NaN|5950/);
  expect(studyRates(db, task).rows).toMatchObject([
    { mean: close(79.5), corrected: close(59.5) },
    { mean: close(39.5), corrected: close(19.5) },
  ]);
  const { result: comparison, document } = studyComparison(db, task, ['generous', 'strict']);
  expect(comparison).toMatchObject({
    conclusion: 'better',
    population: { meanAbsoluteErrorDifference: close(150 / 80 - 20) },
  });
  expect(documentText(document)).toMatch(/weak, all +39\.50 +19\.50 +-20\.00/);
});
