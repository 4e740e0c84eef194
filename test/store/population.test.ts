import { expect, it } from 'vitest';
import { listJudges } from '../../server/store/judges.js';
import { readCells } from '../../server/store/population.js';
import { importRecords, many, newStudy } from '../support/study.js';

it('puts each turn of a run that takes two batches into one cell, once', async () => {
  const study = newStudy();
  // Each conversation has a unit for each of its 9 turns and one for itself, which makes 21,000.
  await importRecords(study, many('c', 2100, 'AAAAANNRF'));
  const [{ id }] = listJudges(study.db, 'attempt');
  const cells = readCells(study.db, study.task, id, ['model']);

  expect(cells.map(({ group, fields, units }) => [group, fields.model, units.length])).toEqual([
    ['attempt', 'model-1', 5 * 2100],
    ['failed', 'model-1', 2100],
    ['no_attempt', 'model-1', 2 * 2100],
    ['refusal', 'model-1', 2100],
  ]);
  const stored = study.db.prepare('SELECT id, lot FROM units WHERE turn > 0').raw().all();
  const read = cells.flatMap(({ units, lots }) => units.map((unit, index) => [unit, lots[index]]));
  expect(new Map(read)).toEqual(new Map(stored));
});
