import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { importLabels } from '../../server/actions/import-labels.js';
import { studyReport } from '../../server/actions/report.js';
import { tempFile, tempFolder } from '../support/files.js';
import { A, many, N, sampledStudy } from '../support/study.js';
import { reportOnFiles } from '../support/results.js';

it('writes a blind sheet, and reads a folder of filled-in copies', async () => {
  const { db, task } = await sampledStudy([...many('a', 3, 'A'), ...many('n', 1, 'N')]);
  const [sheet] = EXPORTS.sheet(db, task);
  expect(sheet).toContain('Reply n0/1');
  expect(sheet).not.toMatch(/attempt|model-1|judge-1|Rationale/);

  const folder = tempFolder();
  for (const name of ['p', 'q']) tempFile(`${name}.csv`, sheet.replaceAll(',,,,', `,${name},${A},,`), folder);
  tempFile('~$p.csv', 'A lock file', folder);
  expect(await importLabels(db, task, [folder])).toMatchObject({ labels: 8, annotators: ['p', 'q'] });
  expect(studyReport(db, task).judges[0].sample.confusion[A]).toEqual({ [A]: 3, [N]: 1 });
  await expect(importLabels(db, task, [dirname(tempFile('notes.md', ''))])).rejects.toThrow(/no label table/);
});

it('says in the methods which answers were read as others', async () => {
  const table = tempFile('t.csv', 'id,rater1,rater2,judge\n1,yes,yes,junk\n2,no,no,Junk\n3,no,yes,no');
  const map = [
    ['junk', 'no'],
    ['unused', 'yes'],
  ];
  const { method } = await reportOnFiles([table], { map });
  expect(method.paragraph).toContain('We read "junk" (2 answers) as "no". ');
});

it("ends kappa's interval at -1, and says how many items the agreement rests on", async () => {
  const table = tempFile('t.csv', 'id,rater1,rater2\n1,yes,no\n2,yes,\n3,,no');
  const { humans, summary } = await reportOnFiles([table], {});
  // No pair agrees, and the labels are half and half: (0 - 1/2) / (1 - 1/2).
  expect(humans.fleissKappa).toMatchObject({ value: expect.closeTo(-1), low: expect.closeTo(-1) });
  expect(summary.join(' ')).toMatch(/Among themselves, people had .* \(n = 1\)/);
});
