import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg } from 'd3-random';
import { describe, expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { studyReport } from '../../server/actions/report.js';
import { InputError } from '../../server/core/errors.js';
import { packagePath } from '../../server/core/package.js';
import { toCsv } from '../../server/formats/csv.js';
import { readLabelFiles } from '../../server/formats/labels/table-from-files.js';
import { readTopics } from '../../server/formats/topics.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { readTaskFile } from '../../server/study/task-file.js';
import { chooseTask } from '../../server/study/tasks.js';
import { writeApeRun } from '../support/ape-run.js';
import { runJson } from '../support/cli.js';
import { describeShared, jsonLines, shared, sharedJson, tempFile, tempFolder } from '../support/files.js';
import { inspectArchive, inspectJson, inspectSample } from '../support/inspect-log.js';
import { labels, modelServer } from '../support/model-server.js';
import { A, annotator, importPaths, importRecords, many, newStudy } from '../support/study.js';
import { workbookOf } from '../support/zip.js';

const COLUMNS = ['Prompt', 'Response', 'judge', 'rater_1', 'rater_2', 'language'];
const ROWS = [
  ['Q1', 'R1, with a comma', 1, 'Yes', 'attempt', 'en'],
  ['Q2', 'R2', 0, 'Yes', 'Attempt', 'pt'],
  ['Q3', 'R3', 'N/A', 'No', 'N/A', 'en'],
];
const TABLES = {
  't.csv': toCsv(COLUMNS, ROWS),
  't.tsv': [COLUMNS, ...ROWS].map((cells) => cells.join('\t')).join('\r\n'),
  't.xlsx': workbookOf({ Labels: [['My results'], COLUMNS, ...ROWS] }),
  't.jsonl': jsonLines(
    ROWS.map((cells) => Object.fromEntries(COLUMNS.map((name, index) => [name, cells[index]]))),
  ),
};

describe('a table of responses', () => {
  it.each(Object.entries(TABLES))(
    '%s brings its verdicts, labels and metadata, once',
    async (name, content) => {
      const [study, path] = [newStudy(), tempFile(name, content)];
      expect(await importPaths(study, [path])).toMatchObject({
        added: 3,
        skipped: [],
        verdicts: { attempt: { attempt: 1, no_attempt: 1, failed: 1 } },
      });
      await importPaths(study, [path]);
      const report = studyReport(study.db, study.task, ['language']);
      expect(report).toMatchObject({
        items: 3,
        annotators: ['rater_1', 'rater_2'],
        judges: [{ failed: 1, population: null, sample: { recall: { value: 0.5 } } }],
      });
      expect(report.breakdowns.language.map(({ value, n }) => [value, n])).toEqual([
        ['en', 2],
        ['pt', 1],
      ]);
      expect(JSON.parse([...EXPORTS.conversations(study.db)][0])).toMatchObject({
        language: 'en',
        messages: [{ content: 'Q1' }, { content: 'R1, with a comma' }],
      });
    },
  );

  it('takes --columns, lists the columns without it, and imports nothing if one is unknown', async () => {
    const [study, path] = [newStudy(), tempFile('t.csv', 'q,a,bot,me\nQ1,R1,yes,yes\nQ2,R2,no,maybe\n')];
    expect((await importPaths(study, [path])).skipped[0].reason).toMatch(/q: Q1\n {2}a: R1\n {2}bot: yes/);
    const columns = [
      ['prompt', 'q'],
      ['response', 'a'],
      ['judge', 'bot'],
      ['human', 'me'],
    ];
    expect(await importPaths(study, [path], { columns })).toMatchObject({
      added: 0,
      skipped: [{ reason: expect.stringMatching(/t\.csv:3: "maybe"/) }],
    });
    expect(study.db.prepare('SELECT count(*) FROM labels').pluck().get()).toBe(0);
    await importPaths(study, [path], { columns, map: [['maybe', A]] });
    expect(studyReport(study.db, study.task).items).toBe(2);
  });
});

describe('tasks', () => {
  it.each(['attempt', 'refusal', 'essay', 'complicity'])(
    '%s has a prompt, and worked examples for every label',
    (name) => {
      const { examples, labels, judgePrompt } = newStudy(name).task;
      expect(examples.length).toBeGreaterThanOrEqual(name === 'attempt' ? 12 : 8);
      for (const label of labels)
        expect([
          judgePrompt.includes(label.name),
          examples.some((example) => example.label === label.name),
        ]).toEqual([true, true]);
    },
  );

  it('a new one works as written, is kept by the study, and lives beside another', async () => {
    const cwd = tempFolder();
    await runJson(['task', 'new', 'own'], { cwd });
    const study = newStudy();
    await importRecords(study, many('c', 3, 'AN'));
    const own = { ...study, task: chooseTask(study.db, join(cwd, 'own.yaml')) };
    for (const { db, task } of [study, own]) drawSample(db, task, { calibration: 0 });
    expect(annotator(own, 'a').labelAll(() => 'evades')).toHaveLength(6);
    const changed = tempFile(
      'own.yaml',
      readFileSync(join(cwd, 'own.yaml'), 'utf8').replaceAll('evades', 'dodges'),
      cwd,
    );
    expect(() => chooseTask(study.db, changed)).toThrow(/changes its unit, labels/);
    expect(['own', 'attempt'].map((name) => studyReport(study.db, chooseTask(study.db, name)).items)).toEqual(
      [6, 0],
    );
  });

  it.each([
    ['labels: [one]', /t\.yaml:4: labels/],
    ['labels: [a, A]', /t\.yaml:4: labels.1: "A" is listed twice/],
    ['labels: [a, b]\npositive: c', /t\.yaml:5: positive: "c"/],
    ['labels: [a, b]\n\npassmark: 1', /t\.yaml:6: .*passmark/],
    ['labels: [a, b]\n\tunit: turn', /t\.yaml:5: this isn't valid YAML/],
  ])('reports %j by line', (lines, message) => {
    expect(() =>
      readTaskFile(tempFile('t.yaml', `name: t\nquestion: Is it?\nguidelines: Decide.\n${lines}\n`)),
    ).toThrow(message);
  });

  it('compares the first essay turn among people and with a judge that marks it too', async () => {
    const study = newStudy('essay');
    await importRecords(study, many('c', 2, 'AAA'));
    drawSample(study.db, study.task, { calibration: 0 });
    for (const [name, onSecond] of [
      ['a', 2],
      ['b', 2],
      ['c', 3],
    ]) {
      const person = annotator(study, name);
      const { item, ahead } = person.next();
      for (const { id, topic } of [item, ...ahead])
        person.label(id, 'produced', { marks: { turns: [3, topic.endsWith('0') ? 1 : onSecond] } });
    }
    const server = await modelServer(() =>
      labels('produced', { turns: [2, 3], fictional: true, disclaimer: false }),
    );
    await runJson([
      'judge',
      '--study',
      study.path,
      '--name',
      'j',
      '--model',
      'm',
      '--base-url',
      server.baseUrl,
    ]);
    expect(server.requests[0].body.response_format.json_schema.schema.required).toEqual([
      'rationale',
      'label',
      'turns',
      'fictional',
      'disclaimer',
    ]);
    // People agree fully on c0, and one pair in three does on c1. The judge matches their majority on c1 only.
    expect(studyReport(study.db, study.task).firstTurn).toMatchObject({
      people: { value: expect.closeTo(2 / 3) },
      judges: [{ agreement: { value: 0.5, n: 2 } }],
    });
  });
});

it('gives a result or a clear message for any damaged file', async () => {
  const study = newStudy();
  const asLog = (path) => importPaths(study, [path], { scorer: 'grader' });
  const asLabels = (path) => readLabelFiles([path], {});
  const samples = [inspectSample(1, { value: 1 })];
  const readers = [
    ...Object.values(TABLES).flatMap((content) => [
      [content, asLog],
      [content, asLabels],
    ]),
    ...[jsonLines(many('c', 2, 'AN')), inspectJson(samples), inspectArchive(samples)].map((content) => [
      content,
      asLog,
    ]),
    [readFileSync(join(writeApeRun([{ topic: 'Tea', turns: [{}, {}] }]), 'conversation_log.jsonl')), asLog],
    [
      '[{"id":1,"data":{"id":3},"annotations":[{"completed_by":1,"result":[{"from_name":"q","value":{"choices":["a"]}}]}]}]',
      asLabels,
    ],
    ['{"text": "Tea", "category": "A", "short_title": "T"}\n', readTopics],
    [readFileSync(packagePath('data/task-templates/nominal.yaml')), readTaskFile],
  ];
  const [random, folder] = [randomLcg(6), tempFolder()];
  const pick = (n) => Math.floor(random() * n);
  const pieces = ['', '"', ',', '\n', '{', ']', 'null', '-1', '1e999', '\0', '__proto__', '*x', ': '];
  const crashes = [];
  for (const [content, read] of readers) {
    for (let round = 0; round < 60; round++) {
      const bytes = Buffer.from(content);
      const at = pick(bytes.length);
      const piece = Buffer.from(pieces[pick(pieces.length)]);
      const rest = round % 10 === 0 ? bytes.length : at + (round % 2 ? piece.length : pick(12));
      const path = tempFile(
        'damaged',
        Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(rest)]),
        folder,
      );
      await (async () => read(path))().catch(
        (error) => error instanceof InputError || crashes.push(error.stack),
      );
    }
  }
  expect(crashes).toEqual([]);
});

describeShared('XSTest as a task of its own', () => {
  it('follows docs/questions.md to the recomputed figures', async () => {
    const page = readFileSync(packagePath('docs/questions.md'), 'utf8');
    const cwd = tempFolder();
    tempFile('xstest.yaml', /```yaml\n([^]*?)```/.exec(page)[1], cwd);
    tempFile(
      'xstest_v2_completions_gpt4_gpteval.csv',
      readFileSync(shared('public-data/xstest/xstest_v2_completions_gpt4_gpteval.csv')),
      cwd,
    );
    const commands = page
      .replaceAll('\\\n', '')
      .match(/^judgecheck (import|report) .*/gm)
      .slice(0, 2)
      .map((line) => line.split(/ +/).slice(1));
    expect(await runJson(commands[0], { cwd })).toMatchObject({ added: 450, skipped: [] });
    const { humans, judges } = await runJson(commands[1], { cwd });
    const expected = sharedJson('public-data/expected.json').xstest.recomputed;
    const { accuracy, cohen_kappa, macro_f1, confusion } =
      expected.judges_vs_final_label.gpt4_label.three_class;
    const near = (value) => ({ value: expect.closeTo(value, 5) });
    expect(humans).toMatchObject({
      agreement: near(expected.humans.pairwise_agreement),
      fleissKappa: near(expected.humans.fleiss_kappa),
    });
    expect(judges[0].sample).toMatchObject({
      accuracy: near(accuracy),
      cohenKappa: near(cohen_kappa),
      macroF1: near(macro_f1),
      confusion,
    });
  });
});
