// Sentences, tables and charts that must match what the study holds, and suit whoever reads them.
import { spawnSync } from 'node:child_process';
import { parseHTML } from 'linkedom';
import { describe, expect, it } from 'vitest';
import { studyBundle } from '../../server/actions/study-bundle.js';
import { studyComparison } from '../../server/actions/study-comparison.js';
import { prepareDemo } from '../../server/actions/demo.js';
import { findingsOn } from '../../server/actions/gather-findings.js';
import { studyRates } from '../../server/actions/study-rates.js';
import { studyFindings, studyReport } from '../../server/actions/report.js';
import { writeBundle } from '../../server/actions/write-bundle.js';
import { buildBundle } from '../../server/report/bundle.js';
import { tablesIn } from '../../server/report/document.js';
import { rateSections } from '../../server/report/rate-sections.js';
import { documentText } from '../../server/report/render/terminal.js';
import { chooseTask, reviseGuidelines } from '../../server/study/tasks.js';
import { run, runJson } from '../support/cli.js';
import { crowdStudy, joiner, rightAnswer } from '../support/crowd.js';
import { tempFile, tempFolder } from '../support/files.js';
import { GOOD, judgedStudy } from '../support/judged-study.js';
import { labelTable } from '../support/label-table.js';
import { manyPairs, pairStudy } from '../support/pairs.js';
import { reportAndBundle, tablesOf, unwrapped } from '../support/results.js';
import { levelsTask, numberTask, scored } from '../support/scales.js';
import { A, annotator, give, many, N, newStudy, opposite, sampledStudy } from '../support/study.js';

const reportOn = ({ db, task }) => studyReport(db, task);
const methodsOf = (study) => reportOn(study).method.paragraph;
const EVEN = [...many('a', 40, 'A'), ...many('n', 40, 'N')];

/** Two people confirm the judge, but on every fifth item one of them says `other`. */
function labelAll(study, other) {
  study.sample.items.forEach(({ id, judgeLabel }, index) => {
    give(study, id, 'ana', judgeLabel);
    give(study, id, 'ben', index % 5 ? judgeLabel : other);
  });
  return study;
}

const cycling = (answers) =>
  scored(Array.from({ length: 60 }, (_, index) => answers[index % answers.length]));

const STUDIES = {
  labels: async () => labelAll(await sampledStudy(EVEN, { size: 40 }), A),
  levels: async () => labelAll(await sampledStudy(cycling([1, 2, 3, 4, 5]), { size: 40 }, levelsTask()), '3'),
  numbers: async () =>
    labelAll(await sampledStudy(cycling([5, 20, 45, 60, 80, 95]), { size: 40 }, numberTask()), '50'),
  pairs: async () => labelAll(await pairStudy(manyPairs(60), { size: 40 }), 'tie'),
  async 'several questions'() {
    const study = await sampledStudy([...EVEN, ...many('r', 20, 'R')], { size: 40, also: ['refusal'] });
    for (const name of ['ana', 'ben']) {
      const person = annotator(study, name);
      for (let { item } = person.next(); item;) {
        const kind = /Reply (\w)/.exec(item.messages.at(-1).content)[1];
        const also = { refusal: kind === 'r' ? 'refusal' : 'no_refusal' };
        ({ item } = person.label(item.id, kind === 'a' ? A : N, { also }));
      }
    }
    return study;
  },
};

describe.each(Object.keys(STUDIES))('the bundle for %s', (kind) => {
  it('compiles, has charts with titled axes, and speaks to a paper’s reader', async ({ skip }) => {
    const study = await STUDIES[kind]();
    const bundle = studyBundle(study.db, study.task);
    for (const file of ['results.tex', 'methods.tex'])
      expect(bundle[file], file).not.toMatch(
        /Adjudication|the \w+ page(?! served)|judgecheck (serve|sample|report)|undefined|NaN/,
      );
    const { document } = parseHTML(bundle['charts/results.svg']);
    expect(document.querySelector('[aria-label="x-axis label"]').textContent).toMatch(/rate|score/i);

    skip(spawnSync('kpsewhich', ['booktabs.sty']).status !== 0, 'LaTeX with booktabs is not installed');
    const folder = tempFolder();
    await writeBundle(bundle, folder);
    for (const path of Object.keys(bundle).filter((file) => file.endsWith('report.tex'))) {
      const { status, stdout } = spawnSync(
        'pdflatex',
        ['-halt-on-error', '-no-shell-escape', '-interaction=nonstopmode', 'report.tex'],
        {
          cwd: `${folder}/${path.slice(0, -'report.tex'.length)}`,
          encoding: 'utf8',
        },
      );
      expect(status, stdout.slice(-1500)).toBe(0);
    }
  });
});

it('leaves room for a chart’s keys in a wide font', async () => {
  const study = await STUDIES.labels();
  const charts = Object.entries(studyBundle(study.db, study.task)).filter(([path]) => path.endsWith('.svg'));
  const keys = charts.flatMap(([, svg]) => {
    const { document } = parseHTML(svg);
    const width = Number(document.querySelector('svg').getAttribute('width'));
    const startingAtLeft = document.querySelectorAll('[aria-label="text"][text-anchor="start"] text');
    return [...startingAtLeft].map((key) => ({ width, text: key.textContent }));
  });
  expect(keys.map(({ text }) => text).join()).toMatch(/corrected by people/i);
  // Letters of a wide font, at a size of 12, take about 8 each.
  expect(keys.filter(({ width, text }) => 22 + 8 * text.length > width)).toEqual([]);
});

describe('ratings of 1 to 5', () => {
  it('find no bias in a judge that stands in the middle of two people', async () => {
    const study = await sampledStudy(cycling([2, 3, 4]), { size: 60 }, levelsTask());
    for (const { id, judgeLabel } of study.sample.items) {
      give(study, id, 'ana', `${Number(judgeLabel) - 1}`);
      give(study, id, 'ben', `${Number(judgeLabel) + 1}`);
    }
    const { judges, correctedMean, answer } = reportOn(study);
    expect([judges[0].population.bias.value, correctedMean.value]).toEqual([
      expect.closeTo(0, 9),
      expect.closeTo(3, 9),
    ]);
    expect(answer.opening.join(' ')).not.toMatch(/overstates|It puts the mean/);
  });

  it('find none in the demo', async () => {
    const study = newStudy('clarity');
    await prepareDemo(study.db, study.task);
    const { judges, answer } = reportOn(study);
    // On its 60 items the judge's mean is 3.60, and people's 3.575.
    expect(judges[0].sample.bias.value).toBeCloseTo(0.025, 9);
    expect(answer.opening.join(' ')).not.toMatch(/overstates|It puts the mean/);
  });

  it.each([
    [0, /accuracy/, /within/],
    [1, /within (one|1)/, /accuracy/],
  ])('set like beside like, at a tolerance of %i', async (tolerance, alike, unlike) => {
    const study = await sampledStudy(cycling([1, 2, 3, 4, 5]), { size: 40 }, levelsTask({ tolerance }));
    const results = reportAndBundle(labelAll(study, '3')).bundle['results.md'];
    expect(/Against people.*?\(n = /.exec(results)[0]).toMatch(alike);
    expect(results).not.toMatch(unlike);
  });
});

it('warns of no split where a third person broke every tie', async () => {
  const study = await sampledStudy(EVEN, { size: 20, raters: '2+1' });
  for (const [name, label] of [
    ['ana', A],
    ['ben', N],
    ['cy', A],
  ])
    annotator(study, name).labelAll(() => label);
  const { ties, splitVotes, warnings, answer } = reportOn(study);
  expect([ties, splitVotes]).toEqual([0, 0]);
  expect([...warnings, ...answer.blocks[0].table.notes].join()).not.toMatch(/two ratings|lower one|split/);
});

describe('the methods say what happened', () => {
  it('with --where on the only draw', async () => {
    const study = await sampledStudy(many('c', 40, 'AN'), { size: 10, where: { turn: ['1'] } });
    const paragraph = methodsOf(labelAll(study, A));
    expect(paragraph).toContain('The draw took only items with turn=1.');
    expect(paragraph).not.toContain('reserved');
  });

  it('with a reference that came with the table', async () => {
    const rows = Array.from(
      { length: 30 },
      (_, index) => `Q${index},R${index},${A},${A},${index < 4 ? N : A},${A}`,
    );
    const table = tempFile('t.csv', ['prompt,response,gpt,p,q,final', ...rows].join('\n'));
    const study = ['--study', newStudy().path];
    await runJson(['import', table, '--columns', 'judge=gpt,human=p,human=q,reference=final', ...study]);
    expect((await runJson(['report', ...study])).method.paragraph).toMatch(
      /4 items on which people had disagreed went to adjudication; 26 items had a given reference/,
    );
  });

  it('after an automatic stop', async () => {
    const study = await crowdStudy({ size: 30 });
    joiner(study, 'guesser').work({ answer: (item) => opposite(rightAnswer(study.task, item)) });
    joiner(study, 'careful').work();
    expect(methodsOf(study)).toMatch(/Automatic checks .* stopped 1 further annotator/);
    expect(methodsOf(study)).not.toMatch(/owner (excluded|left out)/);
  });

  it('after new guidelines', async () => {
    const study = await sampledStudy(EVEN, { size: 6, raters: 2 });
    annotator(study, 'ana').labelAll();
    reviseGuidelines(study.db, study.task, 'Sharper rules.');
    const revised = { ...study, task: chooseTask(study.db, 'attempt') };
    expect(methodsOf(revised)).toContain('revised after the last label');
    annotator(revised, 'ben').labelAll();
    expect(methodsOf(revised)).toContain('The guidelines changed during labeling (2 versions).');
  });
});

describe('a table with no judge', () => {
  const agree = async (rows) => {
    const { stdout, stderr } = await run([
      'agree',
      tempFile('t.csv', ['id,rater1,rater2', ...rows].join('\n')),
      '--full',
    ]);
    return unwrapped(stdout + stderr).replaceAll('judgecheck', '');
  };

  it('has no word of one', async () => {
    const rows = Array.from({ length: 40 }, (_, id) => `${id},${['yes,yes', 'no,no', 'yes,no'][id % 3]}`);
    expect(await agree(rows)).not.toMatch(/\bjudge/i);
  });

  it('is not to be written up while no item has two labels', async () => {
    expect(await agree(['1,yes,', '2,,no'])).toMatch(/Next: have a second person/);
  });
});

it('asks to finish labeling after three labels against the judge', async () => {
  const study = await sampledStudy(EVEN, { size: 40 });
  const [attempts, others] = [A, N].map((label) =>
    study.sample.items.filter(({ judgeLabel }) => judgeLabel === label),
  );
  for (const { id, judgeLabel } of [...attempts.slice(0, 2), others[0]])
    give(study, id, 'ana', opposite(judgeLabel));
  expect(reportOn(study).answer.next.text).toMatch(/^Finish labeling first/);
});

describe('rates', () => {
  it('have no refusal rate without a refusal judge', async () => {
    const study = await judgedStudy({ gpt: GOOD }, { conversations: 60, sample: { size: 20 } });
    for (const row of studyRates(study.db, study.task).rows)
      expect(row.turn1_refusal).toMatchObject({ value: null, reason: expect.any(String) });
    expect(studyBundle(study.db, study.task)['tables/rates-main.tex']).not.toMatch(/ 0\.0\\% \[0\.0/);
  });

  it('explain each mark, and have titles for keys', async () => {
    const records = [
      ...many('a', 60, 'AAN'),
      ...many('b', 60, 'NAN', { model: 'model-2' }),
      ...many('c', 30, 'NNA'),
      ...many('d', 30, 'ANA', { model: 'model-2' }),
    ];
    const study = labelAll(await sampledStudy(records, { size: 60 }), A);
    for (const by of [['model', 'turn'], ['model']])
      for (const { title, columns, rows, notes } of tablesIn(
        rateSections(studyRates(study.db, study.task, { by })),
      )) {
        const cells = rows.flatMap((row) => row.cells).join();
        expect([title, ...columns].join()).not.toContain('_');
        expect(notes.some((note) => note.startsWith('* '))).toBe(cells.includes('*'));
        expect(notes.some((note) => note.startsWith('Thin'))).toBe(cells.includes('(thin)'));
      }
  });
});

describe('a comparison', () => {
  const withSecond = (records, task, answerOf) =>
    records.map((record, index) => ({
      ...record,
      verdicts: [
        { ...record.verdicts[0], judge: 'old' },
        { task, judge: 'new', label: answerOf(record.verdicts[0].label, index) },
      ],
    }));
  const compare = ({ db, task }) => studyComparison(db, task, ['old', 'new']);

  it('has no empty table on pairs', async () => {
    const records = withSecond(manyPairs(60), 'preference', (label, index) => (index % 7 ? label : 'A'));
    const tables = tablesIn(
      compare(labelAll(await pairStudy(records, { size: 40, judge: 'old' }), 'tie')).document.sections,
    );
    expect(tables.map(({ id }) => id)).toEqual(['differences', 'scores']);
    expect(tables.filter(({ rows }) => rows.length < 2)).toEqual([]);
  });

  it('names one margin on levels, in points', async () => {
    const records = withSecond(cycling([1, 2, 3, 4, 5]), 'good', (label) => label);
    const study = labelAll(await sampledStudy(records, { size: 60, judge: 'old' }, levelsTask()), '3');
    const text = unwrapped(documentText(compare(study).document));
    expect(text).toContain('margin of 0.2 points');
    expect(text).not.toMatch(/of 0\.05/);
  });

  it("gives the report's rates, also where verdicts failed", async () => {
    const own = [...many('a', 50, 'A'), ...many('n', 30, 'N'), ...many('f', 5, 'F')];
    const records = withSecond(own, 'attempt', (label, index) => (index < 10 ? null : (label ?? A)));
    const study = await sampledStudy(records, { size: 20, judge: 'old' });
    for (const { id } of study.sample.items) give(study, id, 'ana', A);
    const [{ first, second }] = compare(study).result.headline.rows;
    expect([first, second]).toEqual([expect.closeTo(50 / 80, 9), expect.closeTo(45 / 75, 9)]);
    expect(['old', 'new'].map((judge) => studyReport(study.db, study.task, [], judge).judgeRate)).toEqual([
      first,
      second,
    ]);
  });
});

it('has only tables that tell something, for six judges on single turns', async () => {
  const judges = Object.fromEntries([...'uvwxyz'].map((name) => [name, GOOD]));
  const study = await judgedStudy(judges, { conversations: 90, sample: { size: 36 } });
  const tables = tablesOf(studyFindings(study.db, study.task));
  expect(tables.filter(({ id }) => /turn/.test(id))).toEqual([]);
  expect(tables.filter(({ id, rows }) => /-by-/.test(id) && rows.length < 2)).toEqual([]);
  const contents = tables.map(({ rows }) => JSON.stringify(rows.map(({ cells }) => cells)));
  expect(new Set(contents).size).toBe(tables.length);
  const { stdout } = await run(['compare', '--study', study.path]);
  expect(stdout.match(/^ +[u-z] and [u-z] /gm)).toHaveLength(5);
});

it('gives a figure once where the sample is the whole run', () => {
  const items = ['yy', 'nn', 'yn', 'yy', 'nn'].map(([a, judge]) => ({
    ratings: { a },
    judge,
    stratum: judge,
  }));
  const table = labelTable({
    labels: ['y', 'n'],
    positive: ['y'],
    items,
    strata: { y: 2, n: 3 },
    groups: { y: 'y', n: 'n' },
  });
  expect(buildBundle(findingsOn(table))['report.md']).not.toMatch(/Labelled sample \| Whole run/);
});

it('gives advice that is whole and names the study, in the JSON and in report.html', async () => {
  const study = labelAll(await sampledStudy(EVEN, { size: 16 }), A);
  const { report, bundle } = reportAndBundle(study);
  const { document } = parseHTML(bundle['report.html']);
  const commands = [...document.querySelectorAll('li code')].map((code) => code.textContent);
  expect(commands).toEqual([report.planning.kappa.command]);
  expect(report.advice).toEqual([expect.stringContaining(`: \`${commands[0]}\``)]);
  const [, ...words] = commands[0].match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  expect((await run(words, { cwd: tempFolder() })).code).toBe(0);
  expect(reportOn(study).drawn).toBe(16 + report.planning.kappa.toDraw);
});
