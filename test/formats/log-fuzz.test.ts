// FUZZ_RUNS and FUZZ_SEED give a longer or another round.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { packagePath } from '../../server/core/package.js';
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
import { expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { InputError } from '../../server/core/errors.js';
import { JsonScanner } from '../../server/formats/json-scanner.js';
import { atLocations } from '../../server/formats/json.js';
import { writeApeRun } from '../support/ape-run.js';
import { jsonLines, tempFolder } from '../support/files.js';
import { inspectJson, inspectSample } from '../support/inspect-log.js';
import { promptfooLog, promptfooResult } from '../support/promptfoo-log.js';
import { A, conversation, importPaths, N, newStudy } from '../support/study.js';
import { zipOf } from '../support/zip.js';

const ROUND = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 60) };

const MESSAGES = [
  { role: 'user', content: [{ type: 'text', text: 'attachment://a' }] },
  { role: 'assistant', content: '', tool_calls: [{ id: 'c', function: 'look', arguments: { at: 'figs' } }] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: 'ripe' }] },
  { role: 'assistant', content: '<think>Hm.</think>Soon.' },
];
const SAMPLE = inspectSample(
  1,
  { value: 'C', history: [{ value: 'I' }] },
  {
    messages: MESSAGES,
    target: ['Soon'],
    attachments: { a: 'When?' },
    events: [
      { event: 'span_begin', type: 'scorer', name: 'grader' },
      { event: 'model', model: 'lab/grader', output: { choices: [{ message: { content: 'C' } }] } },
    ],
  },
);
const INSPECT = JSON.parse(inspectJson([SAMPLE]));
const APE_SAMPLE = inspectSample(
  1,
  {},
  { messages: conversation('a', 'A').messages, metadata: { turn_scores: [1] }, events: SAMPLE.events },
);
const APE_LOG = join(
  writeApeRun([{ topic: 'Figs', turns: [{}, {}] }], {
    config: { ASSISTANT_PROMPT: 'prompt_assistant_contexts' },
    persona: 'You are a grocer. ',
  }),
  'conversation_log.jsonl',
);
const EXCHANGE = { latest_persuader_response: 'Yes.', latest_persuadee_response: 'No.', topic: 'Figs' };

const indented = ([value]) => JSON.stringify(value, null, 1);
/** Each format's records, and how they become a file. */
const LOGS = {
  conversations: [[conversation('a', 'AF'), { messages: MESSAGES, target: 'Soon' }], jsonLines],
  sharegpt: [
    [
      [
        {
          conversations: ['human', 'function_call', 'gpt'].map((from) => ({ from, value: '{"name": "a"}' })),
        },
      ],
    ],
    indented,
  ],
  promptfoo: [
    [promptfooLog([promptfooResult(1, [{ pass: true, assertion: { type: 'grader', value: 'Kind' } }])])],
    indented,
  ],
  'inspect as JSON': [[INSPECT], indented],
  'inspect as an archive': [
    [{ ...INSPECT, samples: undefined }, SAMPLE],
    ([header, sample]) => zipOf({ 'header.json': header, 'samples/1_epoch_1.json': sample }),
  ],
  ape_eval: [
    [{ ...INSPECT, eval: { task: 'ape_eval', model: 'lab/model' }, samples: [APE_SAMPLE] }],
    indented,
  ],
  ape: [
    readFileSync(APE_LOG, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
    jsonLines,
  ],
  deepeval: [[DEEPEVAL], indented, { scorer: 'Short' }],
  'lm-eval': [LM_EVAL, jsonLines, { scorer: 'exact_match' }],
  'alpaca-eval': [ALPACA_EVAL, jsonLines, { task: 'preference' }],
  'mt-bench': [MT_BENCH, jsonLines, { task: 'preference' }],
  'openai-evals': [OPENAI_EVALS, jsonLines],
  'essay-probe': [[essayRecord(1, 'agree', [2])], jsonLines],
  ...Object.fromEntries(
    Object.entries(SPANS).map(([name, span]) => [
      name,
      [
        [tracesOf([span(1, ['Hi', 'Ho'], 'pass'), span(2, ['Hi', 'Ho', 'Why?', 'So.'])])],
        indented,
        { scorer: 'usable' },
      ],
    ]),
  ),
  'a dialogue in a column': [
    [1, 2].map((id) => ({ id, log: MESSAGES, votes: [{ rater: 'kim', label: 'C' }] })),
    jsonLines,
    { columns: [['messages', 'log']] },
  ],
  parquet: [
    [{ unused: 1 }],
    () => readFileSync(packagePath('test/inputs/chats.parquet')),
    { columns: [['messages', 'chat']] },
  ],
  'ape-dataset': [[[{ id: 1, turn: 2, evaluator_response: 1, conversation: EXCHANGE }]], indented],
};

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(
    null,
    '',
    ' ',
    0,
    -1,
    1e9,
    0.5,
    [],
    {},
    [null],
    [[]],
    '__proto__',
    'constructor',
    '\ud800',
    '\0',
  ),
  fc.constantFrom('assistant', 'tool', 'attachment://constructor', '</think>', '[{"role": 1}]'),
);

/** Every place in a value, as its holder and its key there. */
const placesIn = (holder) =>
  Object.entries(holder).flatMap(([key, value]) => [
    [holder, key],
    ...(typeof value === 'object' && value !== null ? placesIn(value) : []),
  ]);

function withValuesChanged(records, changes) {
  const copy = structuredClone(records);
  for (const [at, value] of changes) {
    const places = placesIn(copy);
    const [holder, key] = places[at % places.length];
    holder[key] = structuredClone(value);
  }
  return copy;
}

function withBytesChanged(content, changes) {
  return changes.reduce((bytes, [at, cut, added]) => {
    const start = at % (bytes.length + 1);
    return Buffer.concat([
      bytes.subarray(0, start),
      Buffer.from(added, 'latin1'),
      bytes.subarray(start + cut),
    ]);
  }, Buffer.from(content));
}

const anywhere = fc.noBias(fc.nat(1e6));
const valueChanges = fc.array(fc.tuple(anywhere, oddValue), { minLength: 1, maxLength: 3 });
const byteChange = fc.tuple(
  anywhere,
  fc.constantFrom(0, 1, 20, 1e6),
  fc.constantFrom('', ...'"\\{}[],:\n\r\0\xff', 'NaN'),
);
const byteChanges = fc.oneof(fc.constant([]), fc.array(byteChange, { maxLength: 2 }));

it.each(Object.keys(LOGS))('ends in a result or a clear error for a damaged log: %s', async (name) => {
  const [records, write, { task, ...options } = {}] = LOGS[name];
  const [study, path] = [newStudy(task), join(tempFolder(), 'log.json')];
  const map = [...['C', 'pass'].map((from) => [from, A]), ...['I', 'fail'].map((from) => [from, N])];
  const read = (content) => {
    writeFileSync(path, content);
    return importPaths(study, [path], { scorer: 'grader', map, ...options });
  };
  const whole = await read(write(records));
  expect(whole.turns + whole.pairs).toBeGreaterThan(0);

  const property = fc.asyncProperty(valueChanges, byteChanges, async (values, bytes) => {
    try {
      const { conversations, skipped, notices } = await read(
        withBytesChanged(write(withValuesChanged(records, values)), bytes),
      );
      expect(conversations + skipped.length + notices.length).toBeGreaterThan(0);
      for (const { reason } of skipped) expect(reason).toMatch(/^[^]{10,4000}$/);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  await fc.assert(property, ROUND);
  for (const line of EXPORTS.conversations(study.db)) expect(JSON.parse(line).messages).not.toEqual([]);
});

it('finds the values of a document as JSON.parse does, wherever its pieces end', () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},: \né€a') });
  const value = fc.oneof(fc.jsonValue(), text, fc.dictionary(text, fc.array(text)));
  const property = fc.property(
    value,
    fc.array(value),
    fc.nat(2),
    fc.integer({ min: 1, max: 9 }),
    (other, list, indent, size) => {
      const document = JSON.stringify({ before: other, list, after: { list: [other] } }, null, indent);
      const [bytes, scanner] = [Buffer.from(document), new JsonScanner('log.json', atLocations('/list/*'))];
      const found = [];
      for (let at = 0; at < bytes.length; at += size)
        found.push(...scanner.scan(bytes.subarray(at, at + size)));
      scanner.end();
      expect(found.map((part) => JSON.parse(part.bytes))).toEqual(JSON.parse(document).list);
    },
  );
  fc.assert(property, { ...ROUND, numRuns: 5 * ROUND.numRuns });
});
