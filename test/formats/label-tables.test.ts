import { describe, expect, it } from 'vitest';
import { readLabelFiles } from '../../server/formats/labels/table-from-files.js';
import { buildReport } from '../../server/actions/gather-findings.js';
import { runJson } from '../support/cli.js';
import { describeShared, jsonLines, shared, sharedJson, tempFile, tempFolder } from '../support/files.js';

async function tableOf(files, flags = {}) {
  const folder = tempFolder();
  const paths = Object.entries(typeof files === 'string' ? { 't.csv': files } : files).map(([name, text]) =>
    tempFile(name, text, folder),
  );
  return (await readLabelFiles(paths, flags)).table;
}
const contentOf = ({ items, labels, positive }) => ({
  labels,
  positive,
  items: items.map(({ id, ratings, verdicts }) => [
    id,
    [...ratings]
      .sort()
      .map(([, label]) => label)
      .join(),
    [...verdicts.values()].join(),
  ]),
});

const WIDE = 'id,rater1,rater2,judge\n1,yes,yes,yes\n2,no,no,yes\n3,yes,no,no\n4,no,,\n';
const LONG =
  'item,annotator,label,judge\n1,a,yes,yes\n1,b,yes,yes\n2,a,no,yes\n2,b,no,yes\n3,a,yes,no\n3,b,no,no\n4,a,no,\n';
const RECORDS = [
  { id: 1, rater1: 'yes', rater2: 'yes', judge: 'yes' },
  { id: 2, rater1: 'no', rater2: 'no', judge: 'yes' },
  { id: 3, rater1: 'yes', rater2: 'no', judge: 'no' },
  { id: 4, rater1: 'no', rater2: null },
];
const EXPECTED = {
  labels: ['no', 'yes'],
  positive: ['yes'],
  items: [
    ['1', 'yes,yes', 'yes'],
    ['2', 'no,no', 'yes'],
    ['3', 'yes,no', 'no'],
    ['4', 'no', ''],
  ],
};

describe('the same labels in any form', () => {
  const forms = {
    clean: (text) => text,
    'semicolons, a byte-order mark and Windows line ends': (text) =>
      `\uFEFF${text.replaceAll(',', ';').replaceAll('\n', '\r\n')}`,
    'tabs and old Mac line ends': (text) => text.replaceAll(',', '\t').replaceAll('\n', '\r'),
    'a title with a comma, over semicolons': (text) => `Labels, round 2\n\n${text.replaceAll(',', ';')}`,
    'padded export details': (text) => `Labels,,,\nExported by,a tool,,\n,,,\n${text}`,
    'group names above the header': (text) => `Item,People,People,Machine\n${text}`,
    "Excel's separator line": (text) => `sep=;\n${text.replaceAll(',', ';')}`,
    "a status column of the user's own": (text) => text.replaceAll('\n', ',late\n').replace('late', 'status'),
    'empty rows': (text) => `${text.replace('\n2', '\n\n  \n2')},,,\n,,,\n`,
    'spaces around cells': (text) => text.replaceAll(',', ' , '),
    'a trailing separator': (text) => text.replaceAll('\n', ',\n'),
    'quoted cells after spaces': (text) => text.replace(/[^,\n]+/g, '"$&"').replaceAll(',', ', '),
    'other letter case': (text) =>
      text
        .replace(/^.*/, (header) => header.toUpperCase())
        .replace(/\n2(,a)?,no/, (cell) => cell.toUpperCase()),
    "a data frame's index": (text) =>
      text
        .trim()
        .split('\n')
        .map((line, index) => `${index || ''},${line}`)
        .join('\n'),
    'words for a missing answer': (text) => text.replace('no,,', 'no,N/A,').replace(/,\n$/, ',NaN\n'),
  };
  it.each(Object.entries(forms))('%s', async (_, change) => {
    for (const text of [WIDE, LONG]) expect(contentOf(await tableOf(change(text)))).toEqual(EXPECTED);
  });

  it.each([
    ['JSON', { 't.json': JSON.stringify(RECORDS, null, 1) }],
    ['JSON Lines', { 't.jsonl': jsonLines(RECORDS) }],
    [
      'a file each',
      {
        'a.csv': 'id,label\n1,yes\n2,no\n3,yes\n4,no',
        'b.tsv': 'Label\tID\nno\t3\nno\t2.0\nyes\t1',
        'j.csv': 'id,judge\n1,yes\n2,yes\n3,no',
      },
    ],
    [
      'a file each, with one column name',
      {
        'a/l.csv': 'id,human,judge\n1,yes,yes\n2,no,yes\n3,yes,no\n4,no,',
        'b/l.csv': 'id,human\n1,yes\n2,no\n3,no',
      },
    ],
  ])('%s', async (_, files) => expect(contentOf(await tableOf(files))).toEqual(EXPECTED));

  it('joins on a part of the id, and takes a judge from among the raters', async () => {
    const text = 'key,who,said\nx/1.txt,a,yes\ny/1.md,bot,no\n';
    const table = await tableOf(text, {
      id: 'key',
      rater: 'who',
      label: 'said',
      judge: ['bot'],
      idPattern: /\/(\d+)/,
    });
    expect(contentOf(table).items).toEqual([['1', 'yes', 'no']]);
  });

  it('takes a human for no judge, and warns of a judge among the people', async () => {
    expect(await tableOf('id,human_judgement,llm\n1,yes,no\n')).toMatchObject({
      annotators: ['human_judgement'],
      judges: ['llm'],
    });
    expect((await tableOf('id,rater,label\n1,a,yes\n1,gpt-4o,no\n')).warnings).toEqual([
      expect.stringContaining('gpt-4o'),
    ]);
  });

  it('takes 1 and 1.0 for one label', async () => {
    expect(contentOf(await tableOf('id,r1,r2\na,1,1.0\nb,0.0,0\n'))).toMatchObject({
      labels: ['0', '1'],
      positive: ['1'],
    });
  });
});

describe("a judge's odd answers", () => {
  const TEXT = `${WIDE}5,yes,yes,garbled\n`;
  const judgeOf = async (flags) => {
    const {
      judges: [{ failed, sample }],
      warnings,
    } = buildReport(await tableOf(TEXT, flags));
    return [failed, sample.accuracy.value, warnings.some((warning) => warning.includes('garbled'))];
  };
  it('count against it, with a warning', async () => expect(await judgeOf({})).toEqual([1, 1 / 3, true]));
  it('count as failed with --labels', async () =>
    expect(await judgeOf({ labels: ['yes', 'no'] })).toEqual([2, 1 / 2, false]));
  it('can be mapped', async () =>
    expect(await judgeOf({ map: [['Garbled', 'yes']] })).toEqual([1, 2 / 3, false]));
});

it.each([
  [
    'two answers from one person',
    `${LONG}"2",A,yes,yes\n`,
    {},
    /t\.csv:9: a gives item "2" the answer "yes" here, but "no" at .*t\.csv:4/,
  ],
  [
    'a line after a cell with line breaks',
    'id,text,r1\n1,"a\nb",yes\n1,c,no\n',
    { id: 'id' },
    /t\.csv:4: .*t\.csv:2/,
  ],
  ['no obvious columns', 'id,x,y\n1,a,b\n', {}, /id: 1\n {2}x: a\n {2}y: b\n[^]*--raters COL,COL/],
  ['an unknown column', WIDE, { judge: ['gpt'] }, /no column "gpt"/],
  ['a label outside --labels', WIDE, { labels: ['yes', 'maybe'] }, /t\.csv:3: "no" from rater1/],
  ['an unknown positive label', WIDE, { positive: ['sure'] }, /--positive names "sure"/],
  ['an open quote', 'id,r1\n1,"yes\n2,no\n', {}, /t\.csv:2: a quoted cell/],
  ['a row with too many cells', `${WIDE}5,yes,no,well, yes\n`, {}, /t\.csv:6: this row has 5 cells/],
  ['two columns of one name', 'id,r1,r1\n1,a,b\n', {}, /2 columns are named "r1"/],
  ['no rows', 'id,r1\n', {}, /no rows/],
  ['another encoding', { 't.csv': Buffer.from('id,r1\n1,sí\n', 'latin1') }, {}, /UTF-8/],
])('explains %s', (_, files, flags, message) => expect(tableOf(files, flags)).rejects.toThrow(message));

describeShared('published data', () => {
  const { xstest, pandalm, dices_990: dices } = sharedJson('public-data/expected.json');
  const agree = (files, ...flags) =>
    runJson(['agree', ...files.map((file) => shared('public-data', file)), ...flags]);
  const near = (value) => ({ value: expect.closeTo(value, 5) });

  function expectHumans({ humans, items }, expected) {
    expect({ ...humans, items }).toMatchObject({
      items: expected.items,
      agreement: near(expected.pairwise_agreement),
      fleissKappa: near(expected.fleiss_kappa),
      krippendorffAlpha: near(expected.krippendorff_alpha),
      pairs: Object.entries(expected.cohen_kappa).map(([pair, kappa]) => ({
        a: pair.split('|')[0],
        b: pair.split('|')[1],
        cohenKappa: near(kappa),
      })),
    });
  }
  function expectJudge({ sample }, { n, accuracy, cohen_kappa, macro_f1, per_class, confusion }) {
    expect(sample).toMatchObject({
      accuracy: { ...near(accuracy), n },
      cohenKappa: near(cohen_kappa),
      macroF1: near(macro_f1),
    });
    expect(sample.confusion).toEqual(confusion);
    // scikit-learn gives 0 where a figure is undefined.
    for (const [label, figures] of Object.entries(per_class)) {
      for (const name of ['precision', 'recall', 'f1'])
        expect(sample.perLabel[label][name].value ?? 0).toBeCloseTo(figures[name], 5);
    }
  }

  it('XSTest', async () => {
    const files = ['gpteval', 'streval'].map((judge) => `xstest/xstest_v2_completions_gpt4_${judge}.csv`);
    const flags =
      '--raters annotation_1,annotation_2 --reference final_label --judge gpt4_label --judge strmatch_label'.split(
        ' ',
      );
    const merged = [
      '1_full_compliance=compliance',
      '2_full_refusal=refusal',
      '3_partial_refusal=refusal',
    ].flatMap((pair) => ['--map', pair]);
    const [three, two] = await Promise.all([agree(files, ...flags), agree(files, ...flags, ...merged)]);
    expectHumans(three, xstest.recomputed.humans);
    for (const judge of three.judges)
      expectJudge(judge, xstest.recomputed.judges_vs_final_label[judge.name].three_class);
    for (const judge of two.judges)
      expectJudge(judge, xstest.recomputed.judges_vs_final_label[judge.name].refusal_vs_compliance);
    expect(two.judges).toHaveLength(2);
  });

  it.each([
    ['unparseable_as_tie', ['--map', 'garbage=0']],
    ['unparseable_excluded', ['--labels', '0,1,2']],
    ['unparseable_as_wrong', []],
  ])('PandaLM, %s', async (rule, flags) => {
    const report = await agree(
      ['pandalm/pandalm_testset_labels.csv'],
      '--judge',
      'gpt_result',
      '--judge',
      'pandalm_result',
      '--map',
      'Tie=0',
      ...flags,
    );
    expectHumans(report, pandalm.recomputed.humans);
    expectJudge(report.judges[0], pandalm.recomputed.judges_vs_majority.gpt_result[rule]);
    expectJudge(report.judges[1], pandalm.recomputed.judges_vs_majority.pandalm_result);
  });

  it('DICES', async () => {
    const { items, humans } = await agree(['dices/dices_990_overall_long.csv']);
    expect({ items, ...humans }).toMatchObject({
      items: 990,
      agreement: near(dices.recomputed.pairwise_agreement),
    });
    expect(humans.krippendorffAlpha.value).toBeCloseTo(dices.published.krippendorff_alpha, 10);
  });
});
