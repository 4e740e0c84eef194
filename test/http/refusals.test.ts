import { beforeAll, describe, expect, it } from 'vitest';
import { packagePath } from '../../server/core/package.js';
import { listItems } from '../../server/store/items.js';
import { call, runJson, serve } from '../support/cli.js';
import { jsonLines, tempFile } from '../support/files.js';
import { A, conversation, give, many, newStudy, sampledStudy } from '../support/study.js';

/** Serves the study, and returns a function that makes the owner's requests. */
async function owner({ path }) {
  const { origin, token } = await serve(['--study', path]);
  return (method, route, body = undefined) => call(origin, token, method, route, body);
}

function form(files, choices = {}) {
  const body = new FormData();
  for (const [name, content] of Object.entries(files)) body.append('logs', new Blob([content]), name);
  body.append('choices', JSON.stringify(choices));
  return body;
}

function expectNothingForATerminal(text) {
  expect(text).not.toMatch(/--[a-z]|judgecheck[ -]|command line|\[object/);
  expect(text).not.toContain(packagePath());
}

describe('before there is a sample', () => {
  let ask;
  beforeAll(async () => {
    ask = await owner(newStudy());
  });

  it('names the page to go to, from a worker and from the server itself', async () => {
    expect((await ask('GET', 'report')).json).toEqual({
      error: 'The task "attempt" has no sample yet.\nDraw one.',
      step: { text: 'Draw one', action: { kind: 'visit', page: 'sample' } },
    });
    expect((await ask('PATCH', 'open-link', {})).json).toEqual({
      error: 'This task has no open link.\nMake one.',
      step: { text: 'Make one', action: { kind: 'visit', page: 'crowd' } },
    });
  });

  const table = 'prompt,response,human,gold\nQ1,R1,good,G1\nQ2,R2,bad,G2\n';
  const columns = (...pairs) => ({ columns: pairs.map((pair) => pair.split('=')) });
  it.each([
    [
      { 'a.json': '{}', 'b.json': '{}' },
      {},
      'The upload: no log is in this folder.\nA folder is searched for logs. Add tables apart from them, and a table in JSON on its own.',
    ],
    [
      { 't.csv': 'x,y\nsome text,more text\n' },
      {},
      '\nChoose the columns that hold the prompt and the response.',
    ],
    [{ 't.csv': 'prompt,response_a,response_b\nQ,R,S\n' }, {}, 'Choose one of them as “The response”.'],
    [{ 't.csv': table }, {}, 'If they mean the same, choose what each of them means.'],
    [{ 't.csv': table }, columns('colour=gold'), 'A column can\'t have the role "colour".'],
    [{ 't.csv': table }, columns('a=gold'), 'is not about pairs, so it has no role "a".'],
    [{ 't.csv': table }, columns('response=response', 'response=gold'), 'Import the table once for each.'],
    [
      { 't.csv': `prompt,response,human\nQ1,R1,${A}\nQ2,R2,odd\n` },
      {},
      'Nothing was imported. Correct these rows.',
    ],
  ])('refuses an upload in the page’s words: case %#', async (files, choices, words) => {
    const { status, json, text } = await ask('POST', 'logs', form(files, choices));
    expect([status, json]).toEqual([400, { error: expect.stringContaining(words) }]);
    expectNothingForATerminal(text);
  });

  it('says what it guessed and left out of a table', async () => {
    const rows = `prompt,response,judge,gold,Maria\nQ3,R3,yes,G3,${A}\nQ4,R4,no,G4,no_attempt\n`;
    const { json } = await ask('POST', 'logs', form({ 't.csv': rows }));
    expect(json.notices).toEqual([
      "t.csv: people and judges won't see gold. If replies are graded against it, import again with it as “The target answer”.",
      't.csv: what looks like answers to the task "attempt" in Maria was not read as labels. If people or judges gave them, import again with each as “A person’s labels” or “A judge’s verdicts”.',
      't.csv: Read "yes" as "attempt"; "no" as "no_attempt". They count for the task "attempt".',
    ]);
  });

  it('gives the page and the terminal each their own advice on the same log', async () => {
    const log = jsonLines([
      conversation('plain', 'A', { category: null }),
      conversation('tutor', '', { messages: [{ role: 'tutor', content: 'Hello' }] }),
      conversation('odd', 'A', { verdicts: [{ task: 'attempt', judge: 'j', turn: 1, label: 'odd' }] }),
      conversation('other', 'A', { verdicts: [{ task: 'tone', judge: 'j', turn: 1, label: 'warm' }] }),
      conversation('plain', 'N', { category: null }),
    ]);
    const { json, text } = await ask('POST', 'logs', form({ 'log.jsonl': log }));
    expectNothingForATerminal(text);
    expect([json.skipped.length, json.skipped[0].reason, json.notices]).toEqual([
      3,
      'messages.0.role: "tutor" is no known speaker. Call it "user" or "assistant" in the file.',
      [
        "log.jsonl: the category of 2 conversations can't be known. To add it, import again with a topics file.",
        'Some verdicts are for "tone", which is not a known task. They are kept unchecked.',
      ],
    ]);

    const printed = await runJson(['import', tempFile('log.jsonl', log), '--study', newStudy().path]);
    expect([printed.skipped[0].reason, printed.notices[0]]).toEqual([
      expect.stringContaining('Say who it is with --map tutor=user or --map tutor=assistant.'),
      expect.stringContaining('To add it, import again with --topics FILE.'),
    ]);
  });
});

describe('with a sample', () => {
  let study, ask;
  beforeAll(async () => {
    study = await sampledStudy(many('c', 10, 'AN'), { size: 4, raters: 2 });
    for (const name of ['Ann', 'Bo']) give(study, listItems(study.db, 'attempt')[0].id, name, A);
    ask = await owner(study);
  });

  it.each([
    ['sample', { where: { turn: ['1'] } }, 'Set “Items” above 4.'],
    ['sample', { raters: 1 }, 'Keep “Labels for each” at 2.'],
    ['sample', { by: ['model'], seed: '2' }, 'drawn with the fields model,turn,category and the seed 1,'],
    ['sample', { add: 2, aim: 'difference' }, 'compares two judges.\nChoose the other.'],
    ['sample', { add: 2, second: 'judge-1' }, 'A second judge is for an aimed draw.'],
    ['sample', { add: 2, aim: 'kappa', second: 'judge-1' }, 'Choose another as the second judge.'],
    ['sample', { add: 2, where: { turn: ['9'] }, preview: true }, 'No item has turn=9.'],
    ['sample', { also: ['preference'] }, 'It needs a sample of its own.'],
    ['sample', { also: ['nothing'] }, 'There is no task "nothing".'],
    ['mined', { size: 5 }, 'takes two judges.\nImport the verdicts of another first.'],
    ['report?judge=nobody', undefined, 'has no judge named "nobody".'],
    ['report?task=refusal', undefined, 'Its questions are attempt.'],
    ['rates?by=colour', undefined, 'The fields are'],
    ['compare?first=judge-1&second=judge-1', undefined, 'Name two different judges.'],
  ])('refuses %s %j in the page’s words', async (route, body, words) => {
    const { json, text } = await ask(body ? 'POST' : 'GET', route, body);
    expect(json).toEqual({ error: expect.stringContaining(words) });
    expectNothingForATerminal(text);
  });

  it('links a refusal to the page that has the way on', async () => {
    const { json, text } = await ask('GET', 'judges?tuning=true');
    expect(json.step.action).toEqual({ kind: 'visit', page: 'sample' });
    expectNothingForATerminal(text);
  });

  it('words the notes of a draw for the page and for the terminal', async () => {
    const notes = async (body) => (await ask('POST', 'sample', body)).json.notes;
    expect(await notes({ size: 2 })).toEqual([
      'The sample keeps its 4 items: it can grow, but never shrink.',
    ]);
    expect(await notes({ aim: 'kappa' })).toEqual([
      'An aim applies to new items, and none is asked for. Raise “Items”.',
    ]);
    expect((await runJson(['sample', '--aim', 'kappa', '--study', study.path])).notes).toEqual([
      'An aim applies to new items, and none is asked for. Use --add.',
    ]);
  });

  it('leaves the user’s own text as it is, even if it looks like a flag', async () => {
    expect((await ask('POST', 'sample', { add: 2, where: { model: ['a --size b'] } })).json.error).toBe(
      'No item has model=a --size b.\nIts values are model-1.',
    );
  });
});
