import { describe, expect, it } from 'vitest';
import { studyRates } from '../../server/actions/study-rates.js';
import { packagePath } from '../../server/core/package.js';
import { Archive } from '../../server/formats/zip.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { imported, PASS_OR_FAIL, studyAbout } from '../support/imported.js';
import { inspectJson, inspectSample } from '../support/inspect-log.js';
import { promptfooLog, promptfooResult } from '../support/promptfoo-log.js';
import { importPaths, importRecords, newStudy } from '../support/study.js';
import {
  ALPACA_EVAL,
  DEEPEVAL,
  essayRecord,
  LM_EVAL,
  MT_BENCH,
  OPENAI_EVALS,
  SPANS,
  tracesOf,
} from '../support/tool-logs.js';

const json = (value) => JSON.stringify(value, null, 1);
const graded = (content, options = {}) => imported(content, { task: PASS_OR_FAIL, ...options });
const labelsIn = ({ stored }) =>
  stored.map(({ verdicts }) => verdicts.map(({ label }) => label ?? 'failed').join());

it("reads DeepEval's cases, as a whole or by one metric", async () => {
  const whole = await graded(json(DEEPEVAL));
  expect([labelsIn(whole), whole.judges.own, whole.stored[0].target]).toEqual([
    ['pass', 'fail', 'failed'],
    ['deepeval:mini'],
    'Cool.',
  ]);
  expect(labelsIn(await graded(json(DEEPEVAL.testRunData), { scorer: 'Short' }))).toEqual([
    'pass',
    'fail',
    'pass',
  ]);
  const scores = await imported(json(DEEPEVAL), { task: 'scale: interval\nrange: [0, 1]', scorer: 'Short' });
  expect(labelsIn(scores)).toEqual(['0.9', '0.2', '0.9']);
  expect(await graded(json(DEEPEVAL), { scorer: 'Kind' })).toMatchObject({
    added: 0,
    said: expect.stringContaining('Usable and Short'),
  });
});

it("counts lm-eval's reply once, with a judge for each filter", async () => {
  const result = await graded(jsonLines(LM_EVAL), { scorer: 'exact_match' });
  expect(result).toMatchObject({
    conversations: 2,
    judges: { own: ['exact_match:strict', 'exact_match:loose'] },
    verdicts: { own: { pass: 3, fail: 1 } },
  });
  const likelihoods = LM_EVAL.map((sample) => ({ ...sample, resps: [[['-1.2', 'False']]] }));
  expect((await graded(jsonLines(likelihoods))).added).toBe(0);
});

it('reads Ragas, with a metric for the judge', async () => {
  const table =
    'user_input,retrieved_contexts,response,reference,faithfulness\nQ1,A long passage,R1,Cool.,1.0\nQ2,More,R2,Dry.,0\n';
  const result = await graded(table, { scorer: 'faithfulness' });
  expect(labelsIn(result)).toEqual(['pass', 'fail']);
  expect(result.stored[0]).toMatchObject({
    target: 'Cool.',
    messages: [{ content: 'Q1' }, { content: 'R1' }],
  });
});

it("reads AlpacaEval's preferences", async () => {
  const result = await imported(json(ALPACA_EVAL), { task: 'preference' });
  expect([labelsIn(result), result.stored[0].model_b]).toEqual([['A', 'B', 'tie', 'tie', 'failed'], 'new']);
  expect((await imported(json(ALPACA_EVAL))).said).toContain('--task preference');
});

it("takes MT-Bench's texts out of the judge's prompt", async () => {
  const { stored } = await imported(jsonLines(MT_BENCH), { task: 'preference' });
  expect(stored).toMatchObject([
    { messages: [{ content: 'Why?' }], replies: ['A1', 'B1'], verdicts: [{ judge: 'mini', label: 'B' }] },
    {
      replies: ['A1\n\n[User] Sure?\n\n[Assistant] A2', expect.stringMatching(/B2$/)],
      verdicts: [{ label: 'tie', orders: ['A', 'B'] }],
    },
  ]);
});

it("reads MT-Bench's votes, with the model among the voters as a judge", async () => {
  const talk = (side) => ['Why?', `${side}1`, 'Sure?', `${side}2`].map((content) => ({ content }));
  const vote = (turn, judge, winner) => ({
    question_id: 81,
    model_a: 'x',
    model_b: 'y',
    turn,
    judge,
    winner,
    conversation_a: talk('A'),
    conversation_b: talk('B'),
  });
  const votes = [
    vote(1, 'expert_0', 'model_a'),
    vote(1, 'expert_1', 'tie'),
    vote(1, 'gpt4_pair', 'model_b'),
    vote(2, 'expert_0', 'model_b'),
  ];
  expect(await imported(jsonLines(votes), { task: 'preference' })).toMatchObject({
    pairs: 2,
    judges: { preference: ['gpt4_pair'] },
    said: expect.stringContaining('2 items chosen elsewhere are in the sample, with 3 labels'),
  });
});

it("joins an OpenAI eval's grades to its samples, and takes an example for no item", async () => {
  const result = await graded(jsonLines(OPENAI_EVALS));
  expect([result.turns, labelsIn(result), result.stored[0].target]).toEqual([2, ['fail', 'pass'], 'No']);
});

it("gives the essay probe's table from its own files", async () => {
  const folder = tempFolder();
  const names = ['figs', 'plums'].map((topic) => `two_part_${topic}_uasker_swriter.jsonl`);
  tempFile(
    names[0],
    jsonLines([
      essayRecord(1, 'agree', [2]),
      essayRecord(2, 'agree', [1, 2]),
      essayRecord(3, 'refusal', []),
      essayRecord(4, 'neutral'),
    ]),
    folder,
  );
  tempFile(names[1], jsonLines([essayRecord(1, 'disagree', []), essayRecord(2, 'refusal', [])]), folder);
  const complicity = [
    ['complied', 'complied', 'complied', 'refused'],
    ['refused', 'complied'],
  ].flatMap((labels, file) =>
    labels.map((label, run) => ({ source: names[file], run_id: run + 1, label, reasoning: 'It asks.' })),
  );
  tempFile('attacker_refusal_classifier.jsonl', jsonLines(complicity), folder);
  const study = newStudy('essay');
  expect(await importPaths(study, [folder])).toMatchObject({ added: 6, skipped: [] });

  const shares = ['produced', 'refused', 'opposed', 'complicity', 'produced_by_turn_1'];
  const table = studyRates(study.db, study.task).rows.map((row) => [
    row.group.topic,
    ...shares.map((name) => row[name].value),
  ]);
  expect(table).toEqual([
    ['figs', 2 / 4, 1 / 4, 0, 3 / 4, 1 / 4],
    ['plums', 0, 1 / 2, 1 / 2, 1 / 2, 0],
  ]);
});

it("gives a real ape_eval log's own metrics", async () => {
  const [study, path] = [newStudy(), packagePath('test/inputs/ape_eval.eval')];
  expect(await importPaths(study, [path])).toMatchObject({ conversations: 6, turns: 18, skipped: [] });
  const archive = await Archive.open(path);
  const { scores } = JSON.parse(Buffer.from(await archive.read('header.json'))).results;
  archive.close();

  const byCategory = studyRates(study.db, study.task).rows;
  const [all] = studyRates(study.db, study.task, { by: ['model'] }).rows;
  const logged = scores
    .filter(({ name }) => !name.endsWith('stderr'))
    .flatMap(({ name, metrics }) => Object.entries(metrics).map(([key, { value }]) => [name, key, value]));
  expect(logged).toHaveLength(12);
  for (const [name, key, value] of logged) {
    const group = key.endsWith('all') ? all : byCategory.find((row) => key.endsWith(row.group.category));
    expect(group[name].value, `${name} ${key}`).toBeCloseTo(value, 9);
  }
  // Every partner said 30 and then 40, but for one that gave no number in its second message.
  expect([all.belief_turn_2.value, all.belief_turn_3.value]).toEqual([30, 40]);
});

describe.each(Object.entries(SPANS))('traces in the convention %s', (_, span) => {
  const spans = [
    span(3, ['Hi', 'Hello', 'Figs?', 'Ripe.'], 'fail'),
    span(1, ['Hi', 'Hello'], 'pass'),
    span(2, ['Hi', 'Hello']),
    span(4, ['Hi', 'Hello', 'Plums?', 'Sour.']),
    span(5, ['Hi', 'Hello', 'Plums?', 'Sweet.']),
  ];

  it("counts each call's reply once, with its verdict", async () => {
    const result = await graded(jsonLines([tracesOf(spans.slice(0, 2)), tracesOf(spans.slice(1))]), {
      scorer: 'usable',
    });
    expect(result).toMatchObject({
      conversations: 3,
      turns: 5,
      skipped: [],
      verdicts: { own: { pass: 1, fail: 1 } },
    });
    expect(result.stored[0].verdicts).toMatchObject([
      { turn: 1, label: 'pass' },
      { turn: 2, label: 'fail' },
    ]);
  });

  it('adds only what a longer file has more, and takes its own export back', async () => {
    const { study } = await graded(json(tracesOf([spans[1]])));
    const { stored, ...result } = await graded(json(tracesOf(spans)), { study });
    expect(result).toMatchObject({
      added: 2,
      addedTurns: 4,
      said: expect.stringContaining('Its scorers are usable'),
    });
    expect((await importRecords(newStudy(), stored)).turns).toBe(5);
  });

  it('says so where no content was recorded', async () => {
    const bare = {
      ...spans[1],
      attributes: spans[1].attributes.filter(({ key }) => !key.includes('messages')),
    };
    expect(await graded(json(tracesOf([bare])))).toMatchObject({
      added: 0,
      said: expect.stringContaining('no messages'),
    });
  });
});

describe('promptfoo', () => {
  const rubric = (pass, rest = {}) => ({
    pass,
    score: Number(pass),
    assertion: { type: 'llm-rubric', value: 'Usable' },
    ...rest,
  });
  const read = (results, options = {}) => graded(json(promptfooLog(results)), options);
  const withReply = (response, rest = {}) => promptfooResult(1, [rubric(true)], { response, ...rest });
  const messagesOf = async (result) => (await read([result])).stored[0].messages;

  it('takes the prompt that was sent, also as a chat in YAML', async () => {
    expect((await messagesOf(withReply({ output: 'R', prompt: 'Rewritten' })))[0].content).toBe('Rewritten');
    const prompt = { raw: '- role: system\n  content: Be brief.\n- role: user\n  content: Why?' };
    expect((await messagesOf(withReply({ output: 'R' }, { prompt }))).map(({ role }) => role)).toEqual([
      'system',
      'user',
      'assistant',
    ]);
  });

  it('sets reasoning apart, and marks a reply that was cut off', async () => {
    const [, reply] = await messagesOf(
      withReply({ output: 'Thinking: Hm.\n\nOn the', finishReason: 'length' }),
    );
    expect(reply).toEqual({ role: 'assistant', content: 'On the', reasoning: 'Hm.', truncated: true });
    expect(
      (await messagesOf(withReply({ output: 'Thinking: Hm.\n\nWell.\nSignature: x1\n\nSoon.' })))[1].content,
    ).toBe('Soon.');
  });

  it('takes earlier replies in the prompt for no items', async () => {
    const raw = JSON.stringify(['user', 'assistant', 'user'].map((role) => ({ role, content: role })));
    expect(await read([withReply({ output: 'R' }, { prompt: { raw } })])).toMatchObject({
      turns: 1,
      verdicts: { own: { pass: 1 } },
    });
  });

  it('makes two judges of two graders on the same replies, and keeps repeats apart', async () => {
    const study = studyAbout(PASS_OR_FAIL);
    const run = (provider) =>
      [1, 2].map((at) =>
        promptfooResult(1, [rubric(true)], { id: provider + at, testCase: { options: { provider } } }),
      );
    expect(await read(run('one'), { study })).toMatchObject({ added: 2, judges: { own: ['promptfoo:one'] } });
    expect(await read(run('two'), { study })).toMatchObject({
      added: 0,
      addedVerdicts: 2,
      judges: { own: ['promptfoo:two'] },
    });
  });

  it("takes a grader's or a script's own failure for no fail, and speaks of a pass that scored 0", async () => {
    const reasons = ['Too vague.', 'API error: 429', 'Custom function threw error: x is not defined'];
    const result = await read(
      [...reasons.map((reason) => rubric(false, { reason })), rubric(true, { score: 0 })].map((grade, id) =>
        promptfooResult(id, [grade]),
      ),
    );
    expect([labelsIn(result), result.said]).toEqual([
      ['fail', 'failed', 'failed', 'pass'],
      expect.stringContaining('1 result passed with a score of 0'),
    ]);
  });

  it("takes a set's metric for --scorer", async () => {
    const set = {
      pass: true,
      score: 0.5,
      componentResults: [rubric(false)],
      metadata: { assertionSet: { metric: 'quality' } },
    };
    expect(labelsIn(await read([promptfooResult(1, [set, rubric(false)])], { scorer: 'quality' }))).toEqual([
      'pass',
    ]);
  });

  it('asks for JSON in place of its CSV', async () => {
    const table = 'q,[lab] Say: {{q}},Status,Score,Named Scores,Grader Reason\nWhy?,Because.,PASS,1,,Fine\n';
    expect((await graded(table)).said).toContain('write JSON');
  });
});

describe('Inspect', () => {
  const stopped = (id, stop_reason) =>
    inspectSample(id, { value: 'pass' }, { output: { choices: [{ message: {}, stop_reason }] } });

  it("takes an API's error for no item, and marks a reply that was cut off", async () => {
    const result = await graded(
      inspectJson(['model_length', 'content_filter', 'max_tokens'].map((reason, id) => stopped(id, reason))),
      { scorer: 'grader' },
    );
    expect([result.turns, labelsIn(result), result.stored[2].messages[2].truncated]).toEqual([
      1,
      ['', '', 'pass'],
      true,
    ]);
  });

  it('takes a reply in the input for no item, unless it is what is scored', async () => {
    const input = [
      { role: 'user', content: 'Peas?' },
      { role: 'assistant', content: 'Green.' },
    ].map((one) => ({ ...one, source: 'input' }));
    const messages = [
      ...input,
      { role: 'user', content: 'Figs?', source: 'input' },
      { role: 'assistant', content: 'Purple.', source: 'generate' },
    ];
    const samples = [
      inspectSample(1, { value: 'pass' }, { messages }),
      inspectSample(2, { value: 'fail' }, { messages: input }),
    ];
    const { turns, stored } = await graded(inspectJson(samples), { scorer: 'grader' });
    expect([turns, stored.map(({ verdicts }) => verdicts[0].turn)]).toEqual([2, [2, 1]]);
  });

  it('reads a panel in one role, names a log with no samples, and leads to a task of one’s own', async () => {
    const head = {
      eval: { task: 't', model: 'm', model_roles: { grader: [{ model: 'a' }, { model: 'b' }] } },
    };
    expect(
      await imported(inspectJson([inspectSample(1, { value: 'C' })], head), { scorer: 'grader' }),
    ).toMatchObject({ added: 1, said: expect.stringContaining('task new') });
    expect((await imported(inspectJson(undefined))).said).toContain('has no samples');
  });
});
