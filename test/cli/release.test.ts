import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { it, expect } from 'vitest';
import { isFigure } from '../../server/core/figure.js';
import { runJson, run } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { tunedStudy, SCALES, RULES } from '../support/improving.js';
import { sampledStudy, many, give } from '../support/study.js';

/** Every figure under its path. People are told apart by name, so their rows are compared as a set. */
function figuresIn(value, path = '', found = []) {
  if (isFigure(value))
    found.push([
      path.replace(/(pairs|annotators|ceiling|labelShares)\.\d+/, '$1').replace(/\.topic\.\d+/, ''),
      value,
    ]);
  else if (typeof value === 'object' && value !== null)
    for (const [key, inner] of Object.entries(value)) figuresIn(inner, `${path}.${key}`, found);
  return found;
}

const rounded = (report) =>
  figuresIn(report)
    .map(
      ([path, { value, low, high, n }]) =>
        `${path} ${[value, low, high].map((number) => number?.toFixed(9).replace(/^-(?=0\.0+$)/, ''))} ${n}`,
    )
    .sort();

it.each([
  ['labels', { by: ['topic'] }],
  ['scores', {}],
  ['pairs', {}],
])("gives the study's figures and conclusion from a release that names nobody: %s", async (name, draw) => {
  const study = await tunedStudy(SCALES[name], draw);
  const out = join(tempFolder(), 'release');
  const own = ['--study', study.path, '--judge', 'tuned'];
  await runJson(['export', 'release', '--out', out, ...own]);
  const [original, redone] = await Promise.all([runJson(['report', ...own]), runJson(['agree', out])]);
  expect(original).toMatchObject({
    sighted: 1,
    standing: { judge: 'tuned', basis: { restsOn: 'held out' } },
  });
  expect(original.method.study.thirdLabels).toBeGreaterThan(0);
  expect(rounded(original).length).toBeGreaterThan(100);
  expect(rounded(redone)).toEqual(rounded(original));
  expect([
    redone.standing,
    redone.modelGaps,
    redone.summary[0],
    redone.warnings.join().includes('edited'),
  ]).toEqual([original.standing, original.modelGaps, original.summary[0], false]);

  const everything = readdirSync(out)
    .map((file) => readFileSync(join(out, file), 'utf8'))
    .join();
  expect(everything).not.toMatch(
    /Maria|Rossi|Jon Ames|Kim Lee|Secret topic|Reply \d|Because\.|127\.0\.0\.1|judgecheck test|log\.jsonl/,
  );
  expect(everything).toContain(RULES[0]);
});

it('notices an edited release, follows the edit, and has text only when asked', async () => {
  const study = await sampledStudy(many('c', 4, 'AN'), { raters: 1 });
  for (const { id, judgeLabel } of study.sample.items) give(study, id, 'p', judgeLabel);
  const out = tempFolder();
  await runJson(['export', 'release', '--out', out, '--include-text', '--study', study.path]);
  expect(readFileSync(join(out, 'texts.jsonl'), 'utf8')).toContain('Reply c0/2');
  expect((await run(['agree', out])).stderr).toContain('Next: add --out DIR');
  const labels = join(out, 'labels.jsonl');
  const edit = (label) =>
    writeFileSync(labels, readFileSync(labels, 'utf8').replace('"label":"attempt"', `"label":"${label}"`));
  edit('no_attempt');
  const { judges, warnings } = await runJson(['agree', out]);
  expect([judges[0].sample.accuracy.value, warnings[0]]).toEqual([
    7 / 8,
    expect.stringContaining('has been edited'),
  ]);
  edit('maybe');
  expect((await run(['agree', out])).stderr).toMatch(/labels\.jsonl:\d: .*not one of attempt/);
});

it("exports a row for each item, with the user's own fields and its weight", async () => {
  const records = [
    ...many('a', 10, 'A', { team: '=red' }),
    ...many('n', 90, 'N', { team: 'blue', weight: 3 }),
  ];
  const study = await sampledStudy(records, { size: 10, raters: 1 });
  for (const { id } of study.sample.items) give(study, id, 'Maria', 'no_attempt');
  const rows = parse((await run(['export', 'items', '--study', study.path])).stdout, { columns: true });
  const seen = rows.map((row) =>
    [
      row.source_id[0],
      row.team,
      row['label: Maria'],
      row.reference,
      row['verdict: judge-1'],
      Math.round(row.weight),
      row.own_weight,
    ].join(),
  );
  // Five of ten, and five of ninety.
  expect(new Set(seen)).toEqual(
    new Set(["a,'=red,no_attempt,no_attempt,attempt,2,", 'n,blue,no_attempt,no_attempt,no_attempt,18,3']),
  );
  expect(rows).toHaveLength(10);
});
