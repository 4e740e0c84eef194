// A release in the libraries that its readers use.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, dirname } from 'node:path';
import { promisify } from 'node:util';
import { it, expect } from 'vitest';
import { studyReport } from '../../server/actions/report.js';
import { runJson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { tunedStudy, SCALES } from '../support/improving.js';

const python = (code, cwd) =>
  promisify(execFile)(join(process.env.JUDGECHECK_TOOLS ?? '', 'python/bin/python'), ['-c', code], {
    cwd,
    env: { HOME: tempFolder(), HF_HUB_OFFLINE: '1' },
  });

it.each([
  ['labels', 'cohenKappa'],
  ['scores', 'weightedKappa'],
  ['pairs', 'cohenKappa'],
])("has a card whose Python gives the report's kappa, and loads as a data set: %s", async (name, figure) => {
  const study = await tunedStudy(SCALES[name]);
  const out = join(tempFolder(), 'release');
  await runJson([
    'export',
    'release',
    '--out',
    out,
    '--include-text',
    '--judge',
    'tuned',
    '--study',
    study.path,
  ]);
  const [, code] = /```python\n([^]*?)```/.exec(readFileSync(join(out, 'README.md'), 'utf8'));
  const { unseen } = studyReport(study.db, study.task, [], 'tuned').judges[0];
  expect(Number((await python(code, out)).stdout)).toBeCloseTo(unseen.population[figure].value, 9);

  const sizes = `from datasets import load_dataset
items = load_dataset("release", split="train")
others = [load_dataset("json", data_files=f"release/{name}.jsonl", split="train") for name in ("verdicts", "texts")]
print(len(items), *map(len, others), "reference" in items.column_names)`;
  expect((await python(sizes, dirname(out))).stdout.trim()).toBe('100 200 100 True');
});
