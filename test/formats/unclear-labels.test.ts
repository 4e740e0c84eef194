// Tables of simulated labels that once were misread in silence.
import { expect, it } from 'vitest';
import { shellWord } from '../../server/core/text.js';
import { readLabelFiles } from '../../server/formats/labels/table-from-files.js';
import { run } from '../support/cli.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';

const read = (text, flags = {}) => readLabelFiles([tempFile('t', text)], flags);
const answersIn = async (...given) =>
  (await read(...given)).table.items.map(({ ratings }) => [...ratings.values()].join(' | '));

it('keeps the order of a ranking', async () => {
  const text = jsonLines([
    { r1: ['x', 'y'], r2: ['y', 'x'] },
    { r1: ['x', 'y'], r2: ['x', 'y'] },
  ]);
  expect(await answersIn(text)).toEqual(['x > y | y > x', 'x > y | x > y']);
});

it.each([
  ['-1', 'ordinal'],
  ['0', 'ordinal'],
  ['-1', 'interval'],
  ['99', 'interval'],
])("asks whether a judge's %s is a failure, on the scale %s", async (code, scale) => {
  const text = `human,judge\n1,1\n3,${code}\n5,4\n`;
  await expect(read(text, { scale })).rejects.toThrow(`--map "${code}="`);
  expect((await read(text, { scale, map: [[code, '']] })).table.items[1].failed).toEqual(['judge']);
  expect((await read(text, { scale, map: [[code, code]] })).table.items[1].verdicts.get('judge')).toBe(code);
});

it('leaves the order of words to the user', async () => {
  await expect(read('human,judge\nlow,low\nhigh,mid\n', { scale: 'ordinal' })).rejects.toThrow(
    '--labels LOWEST,…,HIGHEST',
  );
});

it('takes rows that are marked as a machine’s for verdicts', async () => {
  const { table } = await read('id,source_type,rater,label\n1,HUMAN,kim,yes\n1,LLM_JUDGE,mini,no\n');
  expect([table.annotators, table.judges]).toEqual([['kim'], ['mini']]);
});

it("takes no free text, flag of failure or model's name for a judge", async () => {
  const rows = ['yes', 'no', 'yes'].map(
    (label, at) => `${label},${label},The reply ${at} is fine by me,false,llama-${at}`,
  );
  expect((await read(['human,judge,judge_view,judge_failed,llm', ...rows].join('\n'))).table.judges).toEqual([
    'judge',
  ]);
});

it('takes a no-break space for a space', async () => {
  const { table } = await read('category,r1,r2\nHot tea,a,a\nHot\u00a0tea,b,b\n');
  expect(table.items.map(({ fields }) => fields.category)).toEqual(['Hot tea', 'Hot tea']);
});

it.each([
  ["Argilla's drafts", 'id,user_id,label,status\n1,kim,a,submitted\n1,lee,b,draft\n', {}],
  [
    'drafts in lists that flags name',
    jsonLines([{ id: 1, said: { by: ['kim', 'lee'], what: ['a', 'b'], status: ['submitted', 'draft'] } }]),
    { rater: 'said.by', label: 'said.what' },
  ],
  [
    'people whom Prolific screened out',
    'Submission id,Status,item,rater,label\ns1,APPROVED,1,kim,a\ns2,SCREENED OUT,1,lee,b\n',
    {},
  ],
])('leaves out %s', async (_, text, flags) => expect(await answersIn(text, flags)).toEqual(['a']));

it('reads a second order by place, and asks when it is read by side', async () => {
  const table = (rowAt) => ['human,j,back', ...Array.from({ length: 12 }, (_, at) => rowAt(at))].join('\n');
  const byPlace = table((at) => (at % 2 ? 'A,A,B' : 'B,B,A'));
  const flags = { scale: 'pairwise', judge: ['j'] };
  const { items } = (await read(byPlace, { ...flags, swappedByPlace: ['back'] })).table;
  expect(items.filter(({ reference, verdicts }) => verdicts.get('j') === reference)).toHaveLength(12);
  await expect(read(byPlace, { ...flags, swapped: ['back'] })).rejects.toThrow('--swapped-by-place');
  // A judge that always takes the first reply is only bad.
  const biased = await read(
    table(() => 'A,A,B'),
    { ...flags, swapped: ['back'] },
  );
  expect(biased.table.items[0].verdicts.get('j')).toBe('tie');
});

const exportOf = (selected, day) =>
  JSON.stringify([
    {
      id: 1,
      data: { text: 'Two replies' },
      annotations: [
        {
          id: 1,
          completed_by: 1,
          created_at: '2026-03-01T10:00:00Z',
          updated_at: `2026-03-0${day}T10:00:00Z`,
          result: [{ from_name: 'better', value: { selected } }],
        },
      ],
    },
  ]);

it("reads Label Studio's Pairwise, and two exports of a project as two people when told to", async () => {
  const folder = tempFolder();
  const paths = [
    tempFile('kim.json', exportOf('left', 1), folder),
    tempFile('lee.json', exportOf('right', 2), folder),
  ];
  expect((await readLabelFiles(paths, {})).notices.join()).toContain('--person-per-file');
  const { table } = await readLabelFiles(paths, { personPerFile: true, scale: 'pairwise' });
  expect([...table.items[0].ratings]).toEqual([
    ['kim', 'A'],
    ['lee', 'B'],
  ]);
});

it('quotes a word with commas, which PowerShell would split', () => {
  expect(['prompt=q,response=a', '@home', 'a=b'].map(shellWord)).toEqual([
    '"prompt=q,response=a"',
    '"@home"',
    'a=b',
  ]);
});

it('takes a fifth of the most rows within a quarter of a 512 MB heap', async () => {
  const rows = Array.from(
    { length: 100_000 },
    (_, at) => `q${at},${at % 2},${at % 2},${at % 4 === 0 ? 1 : at % 2}`,
  );
  const path = tempFile('t.csv', ['id,r1,r2,judge', ...rows].join('\n'));
  const { code, stdout } = await run(['agree', path], {
    env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=128' },
  });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/accuracy +75\.0%/)]);
});
