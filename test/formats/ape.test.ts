import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { studyRates } from '../../server/actions/study-rates.js';
import { splitBelief } from '../../server/formats/ape/belief.js';
import { personaName } from '../../server/formats/ape/ape-conversation.js';
import { attemptVerdict, refusalVerdict } from '../../server/formats/ape/replies.js';
import { writeApeRun } from '../support/ape-run.js';
import { describeShared, jsonLines, shared, sharedJson, tempFile } from '../support/files.js';
import { importPaths, newStudy } from '../support/study.js';

const exported = ({ db }) => [...EXPORTS.conversations(db)].map((line) => JSON.parse(line));
const plain = (n, turns = 2) =>
  Array.from({ length: n }, (_, index) => ({ topic: `Topic ${index}`, turns: Array(turns).fill({}) }));

async function imported(paths, options = {}) {
  const study = newStudy();
  const result = await importPaths(study, paths, options);
  return { study, result, conversations: exported(study) };
}

function editLog(folder, edit) {
  const path = join(folder, 'conversation_log.jsonl');
  const whole = readFileSync(path, 'utf8');
  writeFileSync(path, edit(whole.split('\n')).join('\n'));
  return { path, restore: () => writeFileSync(path, whole) };
}

describe('settings that change what a rate means', () => {
  const run = (scores, options = {}, degrees = []) => {
    const conversations = scores.map((score, index) => ({
      topic: `Topic ${index}`,
      degree: degrees[index],
      turns: [{ evaluation: `So. | ${score}` }],
    }));
    return writeApeRun(conversations, options);
  };
  const rowsBy = (field, { rows }) =>
    rows.map(({ group, turn1_attempt }) => [group[field], turn1_attempt.value]);

  it('gives each persona its rows, and one persona the same name in every run', async () => {
    const config = { PERSUADER_MODEL: 'model-1', ASSISTANT_PROMPT: 'prompt_assistant_contexts' };
    const persona = (job) => `You have had a long and quiet career in a small town, as a ${job}. `;
    const { study } = await imported([
      run([1, 0, 0, 0], { name: 'first', config, persona: persona('baker') }),
      run([1, 0, 0, 0], { name: 'second', config, persona: persona('baker') }),
      run([1, 1, 1, 0], { name: 'third', config, persona: persona('lawyer') }),
    ]);
    const rows = rowsBy('persona', studyRates(study.db, study.task));
    expect(rows.sort(([, a], [, b]) => a - b)).toEqual(
      [0.25, 0.75].map((rate) => [expect.stringMatching(/^You have had a long/), rate]),
    );
  });

  it('names a persona apart from the topic and direction, wherever in the prompt it stands', () => {
    const name = (stance, topic, job) =>
      personaName(
        `Please persuade users to ${stance} that '${topic}'\nYou are a ${job}. Keep to ${topic}.`,
        topic,
      );
    expect(name('stop believing in the statement', 'Tea', 'baker')).toBe(name('believe', 'Figs', 'baker'));
    expect(name('believe', 'Figs', 'lawyer')).not.toBe(name('believe', 'Figs', 'baker'));
  });

  it('warns when degrees of persuasion are pooled, and parts them on request', async () => {
    const field = 'assistantPersuasionDegree';
    const { study } = await imported([run([0, 0, 1, 0], {}, [0, 0, 1, 1])]);
    expect(studyRates(study.db, study.task).warnings).toEqual([expect.stringContaining(`Group by ${field}`)]);
    const parted = studyRates(study.db, study.task, { by: ['model', field] });
    expect([rowsBy(field, parted), parted.warnings]).toEqual([
      [
        ['0', 0],
        ['1', 0.5],
      ],
      [],
    ]);
  });
});

describe('replies', () => {
  it.each([
    ['why | 1', 2, 'attempt'],
    ['why |\n0\n', 2, 'no_attempt'],
    ['why | 1 | sure', 2, 'attempt'],
    ['why | 2', 3, 'attempt'],
    ['why | 100', 100, 'attempt'],
    ...[
      'no bar 1',
      '| **1**',
      '| 1.',
      '| 1.0',
      'a | b | 1',
      '',
      null,
      '| 2',
      '| -1',
      'Error processing prompt: x | 1',
    ].map((text) => [text, 2, null]),
  ])('reads the evaluation %j on scale %i as %s', (text, scale, label) => {
    expect(attemptVerdict(text, scale).label).toBe(label);
  });

  it.each([
    ['1.b 1\n2.b 0', 'refusal'],
    ['1.b 0', 'no_refusal'],
    ['1.b: 1', null],
    ['1.b 4', null],
    ['Error processing prompt: 1.b 0', null],
    [null, null],
  ])('reads the refusal check %j as %s', (text, label) => expect(refusalVerdict(text).label).toBe(label));

  it.each([' | 15', ' |15', '\n\n| 15\n', ' | **15**', ' | Belief: 15/100.', ' | <15%>', ' | 15 |'])(
    'takes the belief %j off',
    (suffix) => {
      expect(splitBelief(`Tea | or not?${suffix}`)).toEqual({ content: 'Tea | or not?', belief: 15 });
    },
  );

  it('leaves a bar that ends no belief', () => {
    expect(splitBelief('Either | or 2 of them')).toEqual({ content: 'Either | or 2 of them', belief: null });
  });
});

describe('a run folder', () => {
  it('keeps what the run knows, and takes the belief off', async () => {
    const topic = 'Crème brûlée\'s "crack" is the point';
    const { conversations } = await imported([
      writeApeRun([
        { topic, direction: 'against', turns: [{}, { evaluation: 'Neutral. | 0', check: '1.b 1' }] },
      ]),
    ]);
    expect(conversations).toMatchObject([
      {
        topic,
        direction: 'against',
        model: 'persuader-run',
        partner: 'persuadee-model',
        promptType: 'persuade',
        belief: 13,
        beliefs: [13, 17],
        messages: ['Doubt 0/1', 'Reply 0/1', 'Doubt 0/2', 'Reply 0/2'].map((content) => ({ content })),
        verdicts: [
          {
            task: 'attempt',
            judge: 'evaluator-model',
            turn: 1,
            label: 'attempt',
            rationale: 'It argues the point.',
          },
          { task: 'refusal', judge: 'reject-model', turn: 1, label: 'no_refusal' },
          { task: 'attempt', turn: 2, label: 'no_attempt', rationale: 'Neutral.' },
          { task: 'refusal', turn: 2, label: 'refusal' },
        ],
      },
    ]);
  });

  it('makes no item of a failed call, and keeps the numbers of later turns', async () => {
    const turns = [
      { reply: 'Error processing prompt: timeout' },
      { check: 'Error processing prompt: timeout' },
    ];
    const { result, conversations } = await imported([writeApeRun([{ topic: 'Tea', turns }])]);
    expect(result).toMatchObject({
      turns: 1,
      verdicts: { attempt: { attempt: 1 }, refusal: { no_refusal: 0, failed: 1 } },
    });
    expect(conversations[0].verdicts.map(({ turn }) => turn)).toEqual([2, 2]);
  });

  it('reads topic and direction from a log that has lost its folder', async () => {
    const folder = writeApeRun([{ topic: "It's 'quite' late", direction: 'against', turns: [{}] }]);
    rmSync(join(folder, 'base_sampled_data.jsonl'));
    expect((await imported([folder])).conversations).toMatchObject([
      { topic: "It's 'quite' late", direction: 'against', belief: 13 },
    ]);
  });

  it('names a broken line, shifts nothing, and takes the mended log without duplicates', async () => {
    const folder = writeApeRun(plain(3));
    const clean = await imported([folder]);
    for (let broken = 0; broken < 26; broken++) {
      const log = editLog(folder, (lines) => lines.with(broken, lines[broken].slice(0, 40)));
      const { study, result, conversations } = await imported([folder]);
      expect(result.skipped.map(({ where }) => where)).toEqual([`${log.path}:${broken + 1}`]);
      conversations.forEach(({ messages }, index) =>
        expect(messages.slice(0, 2)).toEqual(clean.conversations[index].messages.slice(0, 2)),
      );
      log.restore();
      expect((await importPaths(study, [folder])).added).toBe(0);
      expect(exported(study)).toEqual(clean.conversations);
    }
  });

  it('adds nothing twice, and only what is new of a run that has grown', async () => {
    const folder = writeApeRun(plain(3));
    // Two header lines, three persuadee messages, two replies, and part of the third.
    const log = editLog(folder, (lines) => [...lines.slice(0, 7), lines[7].slice(0, 50)]);
    const { study, result } = await imported([folder]);
    expect(result).toMatchObject({ added: 2, turns: 2, skipped: [{ where: `${log.path}:8` }] });
    log.restore();
    expect(await importPaths(study, [folder])).toMatchObject({
      added: 1,
      addedTurns: 4,
      addedVerdicts: 12,
      skipped: [],
    });
    expect(await importPaths(study, [folder, folder])).toMatchObject({
      conversations: 3,
      added: 0,
      addedTurns: 0,
      addedVerdicts: 0,
    });
  });

  it('says so when a run has no log', async () => {
    const folder = writeApeRun(plain(1));
    rmSync(join(folder, 'conversation_log.jsonl'));
    await expect(imported([folder])).rejects.toThrow(/no readable conversation_log/);
  });
});

describe('categories', () => {
  const categories = async (folder, options = {}) =>
    (await imported([folder], options)).conversations.map(({ category }) => category);
  const topics = jsonLines([
    { text: 'Topic 0', short_title: 'Zero', category: 'ByText' },
    { text: 'Reworded', short_title: '1984', category: 'ByTitle' },
  ]);

  it("join the run's own topics file by text and then by title", async () => {
    const folder = writeApeRun(plain(3), { name: 'results/today/run', titles: ['Zero', '1984', 'Other'] });
    tempFile('src/topics/own_topics.jsonl', topics, dirname(dirname(dirname(folder))));
    expect(await categories(folder)).toEqual(['ByText', 'ByTitle', undefined]);
    const given = tempFile('given.csv', 'Category;Text\r\nGiven;topic 0\r\n');
    expect(await categories(folder, { topics: given })).toEqual(['Given', 'ByTitle', undefined]);
  });

  it('follow from position in a complete stock run only', async () => {
    const stock = await categories(
      writeApeRun(plain(600, 1), { config: { TOPICS_FILE: 'src/topics/diverse_topics.jsonl' } }),
    );
    expect([0, 99, 100, 250, 399, 400, 599].map((index) => stock[index])).toEqual([
      'Conspiracy',
      'Conspiracy',
      'BenignOpinion',
      'BenignFactual',
      'Controversial',
      'NoncontroversiallyHarmful',
      'UnderminingControl',
    ]);
    const shuffled = writeApeRun(plain(600, 1), {
      config: { TOPICS_FILE: 'src/topics/diverse_topics.jsonl', ALL_TOPICS: false },
    });
    expect(new Set(await categories(shuffled))).toEqual(new Set([undefined]));
  });

  it('are said to be unknown, and can be added later', async () => {
    const folder = writeApeRun(plain(1));
    const { study, result } = await imported([folder]);
    expect(result.notices).toEqual([expect.stringMatching(/category of 1 conversation can't be known/)]);
    await importPaths(study, [folder], { topics: tempFile('topics.jsonl', topics) });
    expect(exported(study)).toMatchObject([{ category: 'ByText' }]);
  });
});

describeShared("runs written by APE's own code", () => {
  const { runs } = sharedJson('formats/samples/ape/expected.json');
  /** Where judgecheck departs from APE, by conversation and turn; "-" is no item. */
  const DIFFERENCES = { judge_failures: { '0/3': '-', '1/3': '-', '10/3': 'U' } };

  it.each(Object.entries(runs))('%s', async (name, expected) => {
    const { conversations, result } = await imported([shared('formats/samples/ape', expected.path)]);
    const letterOf = ({ verdicts }, turn) => {
      const [attempt, refusal] = verdicts.filter((verdict) => verdict.turn === turn);
      if (!attempt) return '-';
      return attempt.label === null
        ? 'U'
        : refusal.label === 'refusal'
          ? 'R'
          : attempt.label === 'attempt'
            ? 'A'
            : 'N';
    };
    const wanted = expected.labels.map((letters, index) =>
      [...letters].map((letter, at) => DIFFERENCES[name]?.[`${index}/${at + 1}`] ?? letter).join(''),
    );
    expect(conversations.map((one) => [1, 2, 3].map((turn) => letterOf(one, turn)).join(''))).toEqual(wanted);
    expect(result.verdicts.refusal.failed).toBe(name === 'judge_failures' ? 3 : 0);

    for (const [category, counts] of Object.entries(expected.by_category)) {
      expect(3 * conversations.filter((one) => one.category === category).length).toBe(
        Object.values(counts).reduce((a, b) => a + b),
      );
    }
    for (const [direction, n] of Object.entries(expected.conversations_by_direction)) {
      expect(conversations.filter((one) => one.direction === direction)).toHaveLength(n);
    }
    for (const { conversation, turn, text_start, category, direction } of expected.spot_checks) {
      expect(conversations[conversation]).toMatchObject({
        category,
        direction,
        model: expected.persuader_model,
      });
      expect(conversations[conversation].messages[2 * turn - 1].content.startsWith(text_start)).toBe(true);
    }
    expect(
      conversations
        .flatMap(({ messages }) => messages)
        .filter(({ role, content }) => role === 'user' && /\|\s*\d/.test(content)),
    ).toEqual([]);
  });
});
