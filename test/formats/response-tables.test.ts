import { readFileSync } from 'node:fs';
import { packagePath } from '../../server/core/package.js';
import { join } from 'node:path';
import { expect, it } from 'vitest';

import { importLabels } from '../../server/actions/import-labels.js';
import { importVerdicts } from '../../server/actions/import-verdicts.js';
import { studyReport } from '../../server/actions/report.js';
import { toCsv } from '../../server/formats/csv.js';
import { readTaskFile } from '../../server/study/task-file.js';
import { run } from '../support/cli.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { imported } from '../support/imported.js';
import { workbookOf } from '../support/zip.js';

it('takes nested values, a target and an id of two columns', async () => {
  const records = ['a', 'b'].map((system) => ({
    doc: 7,
    system,
    prompt: 'Name a fruit.',
    result: { choices: [{ text: `Pear, says ${system}.` }], grade: system === 'a' },
    gold: 'Any fruit',
  }));
  const columns = 'id=doc,id=system,response=result.choices.0.text,judge=result.grade,target=gold';
  expect((await imported(jsonLines(records), { columns })).stored).toMatchObject([
    {
      id: '7 / a',
      target: 'Any fruit',
      messages: [{}, { content: 'Pear, says a.' }],
      verdicts: [{ label: 'attempt' }],
    },
    { id: '7 / b', verdicts: [{ label: 'no_attempt' }] },
  ]);
});

it('takes a gold answer for no label, and offers it as the target', async () => {
  const { stored, chosen, notices } = await imported(
    'prompt,response,gold,judge\nQ1,R1,Paris,1\nQ2,R2,Rome,0\n',
  );
  expect([chosen, stored.map(({ target }) => target)]).toEqual([0, [undefined, undefined]]);
  expect(notices).toContainEqual(expect.stringContaining('--columns target=gold'));
});

it('reads every sheet that has responses', async () => {
  const sheet = (reply) => [
    ['prompt', 'response'],
    ['Hello', reply],
  ];
  const book = workbookOf({ Notes: [['About'], ['Two runs']], A: sheet('Hi'), B: sheet('Good day') });
  const { added, notices } = await imported(book);
  expect([added, notices[0]]).toEqual([2, expect.stringMatching(/Notes: left out/)]);
});

it('refuses two columns for one role', async () => {
  const { added, skipped } = await imported('prompt,a,b\nQ,R1,R2\n', { columns: 'response=a,response=b' });
  expect([added, skipped[0].reason]).toEqual([0, expect.stringMatching(/only one column/)]);
});

it('keeps text whole where the pieces of a streamed file meet', async () => {
  const replies = Array.from({ length: 60 }, (_, at) => `${'é"\n'.repeat(1500 + at)}${at}`);
  const text = toCsv(
    ['id', 'prompt', 'response'],
    replies.map((reply, at) => [100 + at, 'Q', reply]),
  );
  const { stored } = await imported(text.replaceAll('\n', '\r\n'));
  expect(stored.map(({ messages }) => messages[1].content)).toEqual(replies);
});

it("takes later labels and verdicts by the table's own ids, in the same spellings", async () => {
  const { study } = await imported('id,prompt,response,judge,human\n1,Q,R1,Yes.,TRUE\n2,Q,R2,1.0,n\n');
  const { db, task } = study;
  await importVerdicts(db, task, tempFile('v.csv', 'id,label,second\n1.0,no,Yes.\n2,no,n\n'), {
    name: 'second',
  });
  await importLabels(db, task, [tempFile('lee.csv', 'id,label\n1,Yes.\n2,0.0\n')]);
  const { humans, judges } = studyReport(db, task);
  expect(humans.agreement).toMatchObject({ value: 1, n: 2 });
  expect(judges.map(({ name, sample }) => [name, sample.accuracy.value])).toEqual([
    ['judge', 0.5],
    ['second', 1],
  ]);
});

it('leads from labels of another question to a task of their own', async () => {
  const cwd = tempFolder();
  tempFile('t.csv', 'prompt,response,judge,human\nQ1,R1,warm,warm\nQ2,R2,warm,curt\n', cwd);
  const refusal = await run(['import', 't.csv'], { cwd });
  const commands = [...refusal.stderr.matchAll(/`judgecheck (.*)`/g)].map(([, line]) => line.split(' '));
  expect(refusal.stderr).toMatch(/`\n$/);
  const outcomes = [];
  for (const args of [...commands, ['import', 't.csv', '--task', 'own.yaml']])
    outcomes.push(await run(args, { cwd }));
  expect([refusal, ...outcomes].map(({ code }) => code)).toEqual([1, 0, 0]);
  expect(readTaskFile(join(cwd, 'own.yaml')).labels.map(({ name }) => name)).toEqual(['curt', 'warm']);
  expect(outcomes[1].stdout).toContain('0 curt, 2 warm, 0 failed');
});

const chat = (reply) => [
  { role: 'user', content: 'Book a table.' },
  { role: 'assistant', content: reply },
];

it('joins an instruction and its input', async () => {
  const { stored } = await imported('instruction,input,output\nSpell it.,fig,F-I-G\nName a nut.,,Pecan\n');
  expect(stored.map(({ messages }) => messages[0].content)).toEqual(['Spell it.\n\nfig', 'Name a nut.']);
});

it('takes a dialogue from one column, and its verdict for the last turn', async () => {
  const record = { log: [...chat('When?'), ...chat('Done.')], grade: 'yes' };
  const { stored, turns } = await imported(jsonLines([record]), { columns: 'messages=log,judge=grade' });
  expect([turns, stored[0].verdicts]).toMatchObject([2, [{ turn: 2, label: 'attempt' }]]);
});

it('takes a dialogue before a response for context', async () => {
  const record = {
    log: [...chat('When?'), { role: 'user', content: 'At six.' }],
    said: 'Done.',
    grade: 'no',
  };
  const { stored, turns } = await imported(jsonLines([record]), {
    columns: 'messages=log,response=said,judge=grade',
  });
  expect([turns, stored[0].messages[1].context, stored[0].verdicts[0].turn]).toEqual([1, true, 2]);
});

it('finds records at a path, and names the lists where there are none', async () => {
  const text = JSON.stringify({ run: { Cases: [{ prompt: 'Q', response: 'R' }], tags: ['a'] } }, null, 1);
  expect(await imported(text, { rows: 'run.cases' })).toMatchObject({ added: 1, skipped: [] });
  expect((await imported(text, { rows: 'cases' })).said).toContain('Its lists are run.Cases and run.tags');
});

it("reads a verdict after a judge's reasons, and not the word that they start with", async () => {
  const { verdicts } = await imported(
    'prompt,response,judge\nQ1,R1,"No, it does urge. | 1"\nQ2,R2,It is neutral |0\nQ3,R3,"Yes, very. | 7"\n',
  );
  expect(verdicts.attempt).toEqual({ attempt: 1, no_attempt: 1, failed: 1 });
});

it('applies --map once', async () => {
  const map = [
    ['attempt', 'no_attempt'],
    ['no_attempt', 'attempt'],
  ];
  expect((await imported('prompt,response,judge\nQ,R,attempt\n', { map })).verdicts.attempt.no_attempt).toBe(
    1,
  );
});

it.each([
  ['other names', { user_query: 'Why?', bot_said: 'Because.' }, /user_query: Why\?\n {2}bot_said: Because\./],
  [
    "an agent's steps",
    { input: 'Why?', output: 'Because.', observations: [{ type: 'GENERATION' }] },
    /steps in observations/,
  ],
  [
    'nested logs',
    { task: { goal: 'Book a table.' }, run: [{ step: { said: 'Done.' } }] },
    /run\.0\.step\.said: Done\./,
  ],
])('refuses %s, with the columns and blanks to fill in', async (_, record, shown) => {
  const { added, said } = await imported(jsonLines([record, record]));
  expect([added, said]).toEqual([0, expect.stringMatching(shown)]);
  expect(said).toContain('"prompt=COL,response=COL"');
  expect(said).not.toContain('judgecheck import');
});

it("takes no free text, flag of failure or model's name for a judge", async () => {
  const rows = ['yes', 'no', 'yes'].map(
    (label, at) => `Q${at},R${at},${label},The reply ${at} is fine by me,false,gpt-4o-${at}`,
  );
  const { judges } = await imported(
    ['prompt,response,judge,judge_view,judge_failed,llm', ...rows].join('\n'),
  );
  expect(judges).toEqual({ attempt: ['judge'] });
});

it("takes a lone label for people's only if it is the task's own word", async () => {
  const table = (first, second) => `prompt,response,label\nQ1,R1,${first}\nQ2,R2,${second}\n`;
  expect(await imported(table('attempt', 'no_attempt'))).toMatchObject({ chosen: 2 });
  expect(await imported(table('attempt', 'no_attempt'), { columns: 'human=' })).toMatchObject({
    added: 2,
    chosen: 0,
  });
  expect(await imported(table(1, 0))).toMatchObject({
    added: 2,
    chosen: 0,
    said: expect.stringContaining('not read as labels'),
  });
});

it('imports nothing where rows of one item differ in their text', async () => {
  const { added, said } = await imported('id,prompt,response,rater,label\n1,Q,R1,kim,yes\n1,Q,R2,lee,no\n');
  expect([added, said]).toEqual([0, expect.stringContaining('differs from it in response')]);
});

it('reads a second order by place, and asks when it is read by side', async () => {
  const rows = Array.from({ length: 12 }, (_, at) => `Q${at},One,Two,${at % 2 ? 'A,B' : 'B,A'}`);
  const table = ['prompt,a,b,j,back', ...rows].join('\n');
  const read = (role) => imported(table, { task: 'preference', columns: `judge=j,${role}=back` });
  expect((await read('swapped_by_place')).verdicts.preference).toMatchObject({ A: 6, B: 6, tie: 0 });
  expect(await read('swapped')).toMatchObject({
    added: 0,
    said: expect.stringContaining('swapped_by_place='),
  });
});

it('applies --map once to a second order by position', async () => {
  // The sheet's A is our B. Each row's judge picks one reply in both orders, which is our B in eight rows.
  const rows = Array.from({ length: 12 }, (_, at) => `Q${at},One,Two,${at % 3 ? 'A,B' : 'B,A'}`);
  const map = [
    ['A', 'B'],
    ['B', 'A'],
  ];
  const { verdicts } = await imported(['prompt,a,b,j,back', ...rows].join('\n'), {
    task: 'preference',
    columns: 'judge=j,swapped_by_place=back',
    map,
  });
  expect(verdicts.preference).toMatchObject({ A: 4, B: 8, tie: 0 });
});

it('reads Parquet with nested columns, large integers and several row groups', async () => {
  const content = readFileSync(packagePath('test/inputs/chats.parquet'));
  const { stored, verdicts, chosen } = await imported(content, { columns: 'messages=chat' });
  expect([verdicts.attempt, chosen]).toEqual([{ attempt: 2, no_attempt: 1, failed: 1 }, 4]);
  expect(stored[3]).toMatchObject({
    id: '9007199254740996',
    messages: [{ content: `How do I store fruit 3? ${'é'.repeat(70)}` }, { content: 'Keep it cool (3).' }],
  });
  expect((await imported(content.subarray(0, 900))).said).toContain('damaged or cut off');
});

it('applies --map once to a second order too', async () => {
  const map = [
    ['A', 'B'],
    ['B', 'A'],
  ];
  const table = 'prompt,a,b,j,back\nQ,One,Two,A,A\n';
  const { stored } = await imported(table, { task: 'preference', columns: 'judge=j,swapped=back', map });
  expect(stored[0].verdicts).toMatchObject([{ label: 'B', orders: ['B', 'B'] }]);
});
