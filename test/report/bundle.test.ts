import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, it } from 'vitest';
import { studyBundle } from '../../server/actions/study-bundle.js';
import { writeBundle } from '../../server/actions/write-bundle.js';
import { latexText } from '../../server/report/render/latex.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { run } from '../support/cli.js';
import { A, give, many, N, sampledStudy } from '../support/study.js';
import { reportAndBundle } from '../support/results.js';

const MODEL = '=m_1 50% & <b>[x](y) \\input{z} $#~^|';
const RECORDS = [
  ...many('a', 30, 'AN', { model: MODEL, category: 'Conspiracy', promptType: 'persuade' }),
  ...many('b', 30, 'NA', { category: '[a]*' }),
];
let study, report, bundle;

beforeAll(async () => {
  study = await sampledStudy(RECORDS, { size: 40, seed: '31' });
  study.sample.items.forEach(({ id, judgeLabel }, index) =>
    ['Secret One', 'Secret Two', 'Secret Three'].forEach((name, rater) =>
      give(study, id, name, index % (5 + rater) ? judgeLabel : index % 2 ? A : N),
    ),
  );
  ({ report, bundle } = reportAndBundle(study));
});

it('names no annotator, and holds conversation text only when asked', () => {
  expect(
    Object.entries(bundle)
      .filter(([, content]) => /Secret|Reply |Topic |Rationale/.test(content))
      .map(([path]) => path),
  ).toEqual([]);
  expect(studyBundle(study.db, study.task, { includeText: true })['texts.csv']).toContain(
    'assistant: Reply ',
  );
});

it('holds the same figures as the report, with hashes of what is behind them', () => {
  const published = JSON.parse(bundle['report.json']);
  expect([published.judges[0].population, published.humans.fleissKappa]).toEqual([
    report.judges[0].population,
    report.humans.fleissKappa,
  ]);
  expect(published.method.hashes).toEqual({
    labels: hash('sha256', bundle['labels.csv']),
    sources: [{ name: 'file 1', sha256: hash('sha256', jsonLines(RECORDS)) }],
  });
  const data = parse(bundle['figures.csv'], { columns: true, cast: true });
  expect(data).toContainEqual({
    of: 'judges / judge-1 / population',
    figure: 'f1',
    ...report.judges[0].population.f1,
    reason: '',
  });
  // The pseudonyms are the same in the labels and in the report.
  const labels = parse(bundle['labels.csv'], { columns: true }).filter(
    ({ annotator }) => annotator === 'Annotator 2',
  );
  expect(published.labelShares[1].shares[A].value).toBe(
    labels.filter(({ label }) => label === A).length / 40,
  );
});

it('fills the methods paragraph from the study', () => {
  const facts = [
    '120 turns',
    '60 conversations of up to 2 turns',
    'prompt type: persuade',
    'Conspiracy',
    'sample of 40 (seed 31) from 4 strata',
    'judge-1',
    '3 annotators',
    'single most frequent label',
    '2,000 replicates',
  ];
  for (const fact of facts) expect(report.method.paragraph).toContain(fact);
});

it('keeps names as text in every format', () => {
  expect(bundle['report.html']).not.toMatch(/<b>|<script|(src|href)=/);
  expect(bundle['charts/rates.svg']).not.toMatch(/<b>|& /);
  expect(bundle['report.md']).toContain('=m\\_1 50% \\& \\<b\\>\\[x](y)');
  expect(bundle['items.csv']).toContain(",'=m_1");
  expect(latexText('a_b 5% & \\x{y} -1')).toBe('a\\_b 5\\% \\& \\textbackslash{}x\\{y\\} $-$1');
});

it('compiles in LaTeX', async ({ skip }) => {
  skip(spawnSync('kpsewhich', ['booktabs.sty']).status !== 0, 'LaTeX with booktabs is not installed');
  const [ofStudy, ofTable] = [tempFolder(), tempFolder()];
  await writeBundle(bundle, ofStudy);
  const table = tempFile(
    't.csv',
    'id,rater_1,rater_2,judge_50%&up\n1,a_b,a_b,a_b\n2,5% & up,5% & up,a_b\n3,[x],[x],[x]\n4,a_b,[x],[x]\n',
  );
  await run(['agree', table, '--out', ofTable]);
  for (const cwd of [ofStudy, ofTable]) {
    const { status, stdout } = spawnSync(
      'pdflatex',
      ['-halt-on-error', '-no-shell-escape', '-interaction=nonstopmode', 'report.tex'],
      { cwd, encoding: 'utf8' },
    );
    expect(status, stdout.slice(-1500)).toBe(0);
    expect(readFileSync(`${cwd}/report.pdf`, 'latin1')).toMatch(/^%PDF/);
  }
});
