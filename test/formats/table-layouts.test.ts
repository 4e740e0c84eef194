// Every table here is model-written, and holds the same simulated labels of two people on six items.
import { randomLcg } from 'd3-random';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../server/core/errors.js';
import { readLabelFiles } from '../../server/formats/labels/table-from-files.js';
import { runJson } from '../support/cli.js';
import { describeShared, jsonLines, shared, tempFile, tempFolder } from '../support/files.js';
import { importPaths, newStudy } from '../support/study.js';
import { workbookOf } from '../support/zip.js';

const PEOPLE = { kim: ['yes', 'yes', 'no', 'no', 'yes', 'no'], lee: ['yes', 'no', 'no', 'no', 'yes', 'yes'] };
const { kim, lee } = PEOPLE;
const ANSWERS = ['yes yes', 'no yes', 'no no', 'no no', 'yes yes', 'no yes'];
const ITEMS = [0, 1, 2, 3, 4, 5];

const csv = (header, rows) => [header, ...rows].join('\n');
const perItem = (row) => ITEMS.map(row);
const perLabel = (row) =>
  ITEMS.flatMap((at) => Object.keys(PEOPLE).map((who) => row(at, who, PEOPLE[who][at])));
const perPerson = (entry) =>
  Object.fromEntries(Object.entries(PEOPLE).map(([who, own]) => [who, entry(own)]));
const keyed = (values, prefix = 'q') =>
  Object.fromEntries(values.map((value, at) => [`${prefix}${at}`, value]));
const json = (value) => JSON.stringify(value, null, 1);
const sheet = (own) => [['id', 'label'], ...own.map((label, at) => [at, label])];

const folder = tempFolder();
let written = 0;
function write(files) {
  const named = typeof files === 'string' || files instanceof Uint8Array ? { t: files } : files;
  written++;
  return Object.entries(named).map(([name, content]) => tempFile(`${written}/${name}`, content, folder));
}
const read = (files, flags = {}) => readLabelFiles(write(files), flags);
const answersIn = ({ items }) => items.map(({ ratings }) => [...ratings.values()].sort().join(' '));

const OBVIOUS = {
  'a sheet for each person, after the instructions': workbookOf({
    Guide: [['How to label'], ['Read each reply.']],
    ...perPerson(sheet),
  }),
  'lists of one label': Object.fromEntries(
    Object.entries(PEOPLE).map(([who, own]) => [
      `${who}.jsonl`,
      jsonLines([...own.map((label, id) => ({ id, label: [label] }))]),
    ]),
  ),
  'a file of keys for each person': { 'kim.json': json(keyed(kim)), 'lee.json': json(keyed(lee)) },
  'a list of annotators in each record': jsonLines(
    perItem((id) => ({
      id,
      votes: Object.keys(PEOPLE).map((rater) => ({ rater, label: PEOPLE[rater][id] })),
    })),
  ),
  'lists side by side': jsonLines(
    perItem((id) => ({ id, votes: { worker_id: [7, 8], label: [kim[id], lee[id]] } })),
  ),
  'a draft among the responses': json(
    perItem((id) => ({
      id,
      responses: {
        kind: [kim[id], lee[id], 'no'].map((value, user_id) => ({
          value,
          user_id,
          status: user_id < 2 ? 'submitted' : 'draft',
        })),
      },
    })),
  ),
  "pandas' columns": JSON.stringify({ rater1: keyed(kim, ''), rater2: keyed(lee, '') }),
  "pandas' split form": json({ columns: ['id', 'r1', 'r2'], data: perItem((at) => [at, kim[at], lee[at]]) }),
  'a list for each column': json({ id: ITEMS, rater1: kim, rater2: lee }),
  'a rejected assignment': csv('HITId,WorkerId,AssignmentStatus,label', [
    ...perLabel((at, who, label) => [at, who, 'Approved', label]),
    '0,bot,Rejected,no',
  ]),
  'tabs, and a quote that is only text': csv(
    'id\ttext\tr1\tr2',
    perItem((at) => `${at}\t${at === 2 ? '"Well' : 'Fine'}\t${kim[at]}\t${lee[at]}`),
  ),
  Markdown: csv(
    '| id | r1 | r2 |\n|---|:-:|---|',
    perItem((at) => `| ${at} | ${kim[at]} | ${lee[at]} |`),
  ),
  'a row of totals': csv('id,r1,r2', [...perItem((at) => [at, kim[at], lee[at]]), 'Total,3,3']),
  'figures and a remark below': csv('id,r1,r2', [
    ...perItem((at) => [at, kim[at], lee[at]]),
    '',
    'Agreement,,67%',
    "Cohen's kappa:,0.33",
    'Checked again in May',
  ]),
  'their majority and a gold answer': csv(
    'id,rater_1,rater_2,human_majority,gold',
    perItem((at) => [at, kim[at], lee[at], kim[at], `city ${at}`]),
  ),
  'different rows under one id': csv(
    'id,text,r1,r2',
    perItem((at) => [at % 3, `t${at}`, kim[at], lee[at]]),
  ),
  'yes in two spellings': csv(
    'id,r1,r2,r3',
    perItem((at) => [at, kim[at], at ? lee[at] : 'TRUE', '']),
  ),
};

/** Each table, and the flags that read it. */
const UNCLEAR = {
  'an id of two columns': [
    csv(
      'doc,system,rater,label',
      perLabel((at, who, label) => [at >> 1, at % 2, who, label]),
    ),
    { id: 'doc,system' },
  ],
  'no column of annotators': [
    csv(
      'item,label',
      perLabel((at, _, label) => [at, label]),
    ),
    { layout: 'long' },
  ],
  'no obvious name at all': [
    csv(
      'doc,who,said',
      perLabel((at, who, label) => [at, who, label]),
    ),
    { id: 'doc', rater: 'who', label: 'said' },
  ],
  'people called judges': [
    csv(
      'id,judge,winner',
      perLabel((at, who, label) => [at, who, label]),
    ),
    { rater: 'judge', label: 'winner' },
  ],
  'a survey': [
    csv(`Timestamp,Name,${perItem((at) => `Reply ${at}`)}`, [`May 1,kim,${kim}`, `May 2,lee,${lee}`]),
    { layout: 'people', rater: 'Name', items: /^Reply/ },
  ],
  "Qualtrics' three header rows": [
    csv(`Status,ResponseId,${perItem((at) => `Q${at}`)}`, [
      `Response Type,Response ID,${perItem(() => 'Is it kind?')}`,
      Array(8).fill('"{""ImportId"":""x""}"'),
      `IP Address,R_1,${kim}`,
      `IP Address,R_2,${lee}`,
      `Survey Preview,R_3,${lee}`,
    ]),
    { layout: 'people' },
  ],
  'a key for each person': [json(perPerson(keyed)), { layout: 'people' }],
  'a list for each person': [json(PEOPLE), { layout: 'people' }],
  'a list for each item': [json(keyed(perItem((at) => [kim[at], lee[at]]))), { layout: 'long' }],
  'counts of votes': [
    csv(
      'id,yes,no',
      perItem((at) => [at, ...['yes', 'no'].map((label) => ANSWERS[at].split(label).length - 1)]),
    ),
    { layout: 'counts', labels: ['yes', 'no'] },
  ],
  'an object of people': [
    jsonLines(perItem((id) => ({ id, humans: perPerson((own) => own[id]), judge: 'no' }))),
    { raters: ['humans.kim', 'humans.lee'] },
  ],
  'people deep in a record': [
    jsonLines(
      perItem((id) => ({ id, meta: { batch: 'a', r1: { label: kim[id] }, r2: { label: lee[id] } } })),
    ),
    { raters: ['meta.r1.label', 'meta.r2.label'] },
  ],
  'a question where the label should be': [
    jsonLines(perLabel((id, user, answer) => ({ id, label: 'KIND', answer, user }))),
    { label: 'answer' },
  ],
  'two questions': [
    csv(
      'id,r1_kind,r2_kind,r1_true,r2_true',
      perItem((at) => [at, kim[at], lee[at], 'no', 'no']),
    ),
    { raters: ['r1_kind', 'r2_kind'] },
  ],
};

it.each(Object.entries(OBVIOUS))('reads %s with no flag', async (_, files) => {
  const { table } = await read(files);
  expect(answersIn(table)).toEqual(ANSWERS);
  expect(table.items.some(({ adjudicated }) => adjudicated)).toBe(false);
});

it.each(Object.entries(UNCLEAR))('asks about %s, and guesses no command', async (_, [files, flags]) => {
  const { message } = await read(files).catch((error) => error);
  expect(message).toMatch(/--(raters|id|label) COL|--layout/);
  expect(message).not.toContain('judgecheck agree');
  const { table } = await read(files, flags);
  expect(answersIn(table)).toEqual(ANSWERS);
  expect(table.nameless ?? false).toBe(['long', 'counts'].includes(flags.layout));
});

it('finds the columns of --items in any letter case', async () => {
  const flags = ['--layout', 'people', '--items', '^REPLY'];
  const { items, humans } = await runJson(['agree', ...write(UNCLEAR['a survey'][0]), ...flags]);
  expect([items, humans.agreement.value]).toEqual([6, expect.closeTo(4 / 6, 5)]);
});

describe('answers', () => {
  const verdictsIn = ({ items }) => items.map(({ verdicts }) => [...verdicts.values()].join());

  it('takes a list for a set, and an empty one for no answer', async () => {
    const { table } = await read(
      jsonLines([
        { r1: ['b', 'a'], r2: ['A', 'b'] },
        { r1: [], r2: ['a'] },
      ]),
    );
    expect(answersIn(table).map((text) => text.toLowerCase())).toEqual(['a + b a + b', 'a']);
  });

  it("reads a judge's other spellings, and says so", async () => {
    const { table } = await read('id,human,judge\n1,1,True\n2,0,"No, it is rude."\n3,0,\n');
    expect(verdictsIn(table)).toEqual(['1', '0', '']);
    expect(table.items.map(({ failed }) => failed)).toEqual([[], [], ['judge']]);
    expect(table.warnings).toEqual([expect.stringContaining('"True" as "1"')]);
  });

  it('takes yes for no label that is positive only by coming first', async () => {
    const { table } = await read('id,human,judge\n1,left,yes\n2,right,right\n', {
      labels: ['left', 'right'],
    });
    expect(verdictsIn(table)).toEqual(['', 'right']);
  });

  it("takes a judge's name, score and reason for no further judge", async () => {
    const rows = perItem((at) => [at, kim[at], 'model-a', lee[at], at / 10, `as ${at}`]);
    const { table } = await read(csv('id,human,grader,llm_label,llm_score,llm_reason', rows));
    expect([table.judges, verdictsIn(table)]).toEqual([['llm_label'], lee]);
  });

  it.each([
    ['r1,r2\n1,2\n3,3\n', '--scale'],
    ['r1,r2\na,None\nb,b\n', '--map None='],
    ['r1,r2\n"a#b","b#a"\na,a\n', 'look alike'],
  ])('warns of %j', async (text, warning) =>
    expect((await read(text)).table.warnings).toEqual([expect.stringContaining(warning)]),
  );

  it('takes a label that comes once for a slip, but only among many answers', async () => {
    const warnings = async (pairsOfRows, flags = {}) =>
      (await read(`r1,r2\nsafe,sfae\n${'safe,safe\nunsafe,unsafe\n'.repeat(pairsOfRows)}`, flags)).table
        .warnings;
    expect(await warnings(10)).toEqual([expect.stringMatching(/"sfae" comes only once.*--map sfae=LABEL/)]);
    expect(await warnings(10, { map: [['sfae', 'safe']] })).toEqual([]);
    expect(await warnings(10, { labels: ['unsafe', 'safe', 'sfae'] })).toEqual([]);
    expect(await warnings(2)).toEqual([]);
  });

  it('names the cause where spaces part the cells', async () => {
    await expect(read('item r1 r2\n1 yes no\n2 no no\n')).rejects.toThrow(/Spaces don't separate cells/);
  });
});

it("takes an item's text for no remark, though nobody has labelled it", async () => {
  const { table } = await read('text,r1,r2\nGood day,yes,yes\nGo away,no,no\nSee you,,\n');
  expect(answersIn(table)).toEqual(['yes yes', 'no no', '']);
});

it('counts an annotation once in two exports of a project, as it was last saved', async () => {
  const exportOf = (items, day, first) =>
    json(
      items.map((id) => ({
        id,
        data: { text: `t${id}` },
        annotations: [id === 0 ? first : kim[id], lee[id]].map((label, by) => ({
          id: 2 * id + by,
          completed_by: by + 1,
          created_at: `2025-03-01T10:0${id}:00Z`,
          updated_at: `2025-03-0${day}T11:00:00Z`,
          result: [{ from_name: 'kind', value: { choices: [label] } }],
        })),
      })),
    );
  const { table } = await read({ 'a.json': exportOf(ITEMS, 2, 'yes'), 'b.json': exportOf([0, 1], 1, 'no') });
  expect([table.annotators.length, answersIn(table)]).toEqual([2, ANSWERS]);
});

it.each([
  ['no header', perLabel((at, who, label) => [who, `i${at}`, label]).join('\n'), /no header/],
  [
    'a new key in each row',
    jsonLines(Array.from({ length: 8000 }, (_, at) => ({ [`k${at}`]: 1 }))),
    /give the records the same keys/,
  ],
  [
    'a cell in the far corner',
    workbookOf({ S: '<row r="900000"><c r="XFA900000"><v>1</v></c></row>' }),
    /reaches to XFA900000/,
  ],
  [
    'row names with no header of their own',
    'id\tr1\tr2\n1\t11\tyes\tno\n2\t12\tno\tyes\n',
    /t:2: this row has 4 cells, but the header .* has 3/,
  ],
  ['a lost id', 'item,rater,label\nNaN,kim,yes\nNaN,lee,no\n', /t:2: this row has labels but no item id/],
  [
    'a comment before JSON',
    { 't.jsonl': '// mine\n{"id":1,"r1":"a"}\n' },
    /t.jsonl:1: this isn't valid JSON/,
  ],
  ['too many columns', `id${',a'.repeat(17_000)}\n1\n`, /16,384 columns/],
  [
    'a thousand unclear columns',
    csv(
      Array.from({ length: 1000 }, (_, at) => `remark ${at} note`),
      ['a'],
    ),
    /and 960 more\n[^]*--raters COL/,
  ],
])('refuses %s in a few lines', async (_, file, cause) => {
  const { message } = await read(file).catch((error) => error);
  expect(message).toMatch(cause);
  expect(message.length).toBeLessThan(2000);
});

it('gives a result or a clear message for any damaged table', async () => {
  const random = randomLcg(Number(process.env.FUZZ_SEED ?? 12));
  const pick = (list) => list[Math.floor(random() * list.length)];
  const pieces = [
    '',
    '"',
    ',',
    '\t',
    '\n',
    '[]',
    '{}',
    'null',
    '"id"',
    '0',
    '__proto__',
    '.',
    '\0',
    '[[',
    '"(key)"',
  ];
  const cases = [...Object.values(OBVIOUS).map((files) => [files, {}]), ...Object.values(UNCLEAR)];
  const texts = cases.filter(([files]) => typeof files === 'string');
  const study = newStudy();
  const columns = [
    ['prompt', 'id'],
    ['response', 'votes.label.0'],
  ];
  const crashes = [];
  for (let round = 0; round < Number(process.env.FUZZ_RUNS ?? 400); round++) {
    const [text, ownFlags] = pick(texts);
    // Whole words and values are swapped, so that most files still parse and reach the later steps.
    const tokens = text.match(/"[^"\n]*"|\w+|[^]/g);
    for (let edits = pick([1, 2, 4]); edits > 0; edits--)
      tokens[pick([...tokens.keys()])] = pick([pick(pieces), pick(tokens)]);
    const damaged = tokens.join('');
    const flags = pick([{}, ownFlags, pick(texts)[1]]);
    const reading =
      round % 8 ? read(damaged, flags) : importPaths(study, write(damaged), pick([{}, { columns }]));
    await reading.catch(
      (error) => error instanceof InputError || crashes.push([damaged, flags, error.stack]),
    );
  }
  expect(crashes.slice(0, 3)).toEqual([]);
});

describeShared('a published shape', () => {
  it("APE's merged dataset", async () => {
    const path = shared('formats/samples/incumbent/analysis/merged_dataset.json');
    const { table } = await readLabelFiles([path], {});
    expect([table.annotators, table.judges]).toEqual([['ana', 'ben', 'chloe'], ['evaluator_response']]);
    // The samples' own notes: two people rate 25 items, and the third 20.
    expect(table.items.flatMap(({ ratings }) => [...ratings])).toHaveLength(70);
  });
});
