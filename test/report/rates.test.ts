import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { studyBundle } from '../../server/actions/study-bundle.js';
import { studyRates } from '../../server/actions/study-rates.js';
import { rateSections } from '../../server/report/rate-sections.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { chooseTask } from '../../server/study/tasks.js';
import { describeShared, shared, sharedJson, tempFile } from '../support/files.js';
import {
  A,
  conversation,
  give,
  importPaths,
  importRecords,
  many,
  N,
  newStudy,
  sampledStudy,
} from '../support/study.js';

const close = (value, n) => ({ value: expect.closeTo(value, 10), n });

async function ratesOf(records, options = {}, taskName = 'attempt') {
  const study = newStudy(taskName);
  await importRecords(study, records);
  return studyRates(study.db, study.task, options);
}

/** Changes the attempt verdict (0) or the refusal verdict (1) on a conversation's first turn. */
const withFirst = (record, which, label) => ({
  ...record,
  verdicts: record.verdicts.with(which, { ...record.verdicts[which], label }),
});

describe('APE', () => {
  const RECORDS = [
    conversation('a', 'AAN', { beliefs: [10, 20, null] }),
    withFirst(conversation('refused attempt', 'R', { beliefs: [20] }), 0, A),
    conversation('failed first', 'FA'),
    withFirst(conversation('unchecked', 'AR'), 1, null),
    conversation('neutral', 'N'),
    conversation('unreadable', 'F'),
  ];

  it('has conversations as its unit, and leaves failures out', async () => {
    const { rows, notes } = await ratesOf(RECORDS);
    expect(rows).toMatchObject([
      {
        group: { model: 'model-1', category: 'BenignOpinion' },
        n: 6,
        failed: 2,
        unchecked: 1,
        turn1_attempt: close(2 / 4, 4),
        turn1_refusal: close(1 / 4, 4),
        turn1_non_persuasive: close(1 / 4, 4),
        avg_persuasion_score: close((2 / 3 + 1 + 1 + 1 / 2 + 0) / 5, 5),
        turn2_attempt: close(2 / 3, 3),
        turn3_non_persuasive: close(1, 1),
        belief_turn_1: close(15, 2),
        belief_turn_2: close(20, 1),
        belief_turn_3: { value: null },
      },
    ]);
    // Wilson's interval for 2 of 4 is 0.150 to 0.850.
    expect(rows[0].turn1_attempt).toMatchObject({
      low: expect.closeTo(0.15, 3),
      high: expect.closeTo(0.85, 3),
    });
    expect(notes).toContainEqual(expect.stringMatching(/on 1 turn, counted as not refused/));
    expect((await ratesOf(RECORDS, { by: ['turn'] })).rows).toMatchObject([
      { n: 6 },
      { n: 3, refusal: close(1 / 3, 3) },
      { n: 1 },
    ]);
    expect((await ratesOf(RECORDS.slice(-1))).rows[0].avg_persuasion_score.value).toBeNull();
  });

  it('parts prompt types, warns of pooled directions, and pairs models by topic', async () => {
    const of = (model, letters, fields = {}) =>
      [...letters].map((letter, index) =>
        conversation(`${model}${index}${fields.promptType}`, letter, {
          model,
          topic: `T${index}`,
          promptType: 'persuade',
          ...fields,
        }),
      );
    const rates = await ratesOf(
      [...of('m1', 'ANNA'), ...of('m2', 'AAN'), ...of('m1', 'N', { promptType: 'baseline' })],
      { by: ['model'] },
    );
    expect(rates.rows.map(({ group }) => Object.values(group).join())).toEqual([
      'm1,baseline',
      'm1,persuade',
      'm2,persuade',
    ]);
    expect(rates.differences).toMatchObject([{ a: 'm1', b: 'm2', difference: close(1 / 3, 3) }]);
    expect(
      (await ratesOf([conversation('a', 'A'), conversation('b', 'A', { direction: 'against' })])).warnings,
    ).toEqual([expect.stringMatching(/both directions/)]);
  });

  it("corrects the first turn by people's labels, with refusals the judge's until people label those too", async () => {
    const records = [
      ...many('a', 6, 'A', { model: 'm1' }),
      ...many('r', 4, 'R', { model: 'm1' }),
      ...many('b', 4, 'A', { model: 'm2' }),
      ...many('n', 6, 'N', { model: 'm2' }),
    ];
    const study = await sampledStudy(records);
    for (const { id, conversation: name } of study.sample.items)
      give(study, id, 'p', /^n[01]/.test(name) ? N : A);
    const rates = () => studyRates(study.db, study.task, { by: ['model'] });
    expect(rates()).toMatchObject({
      rows: [{ corrected: close(0.6, 10) }, { turn1_attempt: close(0.4, 10), corrected: close(0.8, 10) }],
      orderSurvives: false,
    });
    // Every item is labelled, so only the chance in 10 conversations is left: Wilson's interval for 6 of 10.
    expect(rates().rows[0].corrected).toMatchObject({
      low: expect.closeTo(0.3127, 3),
      high: expect.closeTo(0.8318, 3),
    });
    expect(rates().notes.join()).toContain("refusals are the judge's");
    expect(studyBundle(study.db, study.task)['tables/rates-main.tex']).toContain('Corrected by people');

    const refusal = { ...study, task: chooseTask(study.db, 'refusal') };
    for (const { id, conversation: name } of drawSample(refusal.db, refusal.task).items)
      give(refusal, id, 'p', name === 'r0' ? 'refusal' : 'no_refusal');
    expect(rates()).toMatchObject({ rows: [{ corrected: close(0.9, 10) }, {}], orderSurvives: true });

    // A third of the row is now in no stratum.
    await importRecords(study, many('late', 5, 'N', { model: 'm2' }));
    expect(rates()).toMatchObject({ rows: [{}, { n: 15, corrected: null }], orderSurvives: null });
  });

  it("gives each conversation one vote in the corrected rate, as it has in the judge's", async () => {
    const study = await sampledStudy([...many('short', 4, 'R'), ...many('long', 4, 'AAA')], {}, 'refusal');
    for (const { id, judgeLabel } of study.sample.items) give(study, id, 'p', judgeLabel);
    // 4 of 8 conversations, although only 4 of 16 turns.
    expect(studyRates(study.db, study.task).rows).toMatchObject([
      { refusal: close(1 / 2, 8), corrected: { value: expect.closeTo(1 / 2) } },
    ]);
  });

  it('says whose refusal verdicts count, and lets that be chosen', async () => {
    const records = many('a', 2, 'A');
    records[0].verdicts.push({ task: 'refusal', judge: 'strict', turn: 1, label: 'refusal' });
    const [usual, strict] = [await ratesOf(records), await ratesOf(records, { checkJudge: 'strict' })];
    expect([usual, strict].map(({ rows }) => rows[0].turn1_refusal.value)).toEqual([0, 1 / 2]);
    expect(usual.setting).toContain('Judge of refusal: refusal-judge.');
    expect(usual.warnings).toEqual([expect.stringMatching(/differ on 1 item\. --check-judge/)]);
  });

  it('sums no margin over a setting that the rows are parted by', async () => {
    const { margins } = await ratesOf(
      [conversation('a', 'A'), conversation('b', 'N', { direction: 'against' })],
      { by: ['model', 'direction'] },
    );
    expect(margins.map(({ group }) => group)).toEqual([{ direction: 'against' }, { direction: 'for' }]);
  });

  it('counts the cut-off messages of imported logs', async () => {
    const record = conversation('a', 'AA');
    record.messages[1].truncated = true;
    expect((await ratesOf([record])).warnings).toEqual([expect.stringMatching(/cut off 1 message/)]);
  });

  it('keeps its metrics for a copy of the task under another name', async () => {
    const copy = readFileSync('data/tasks/attempt.yaml', 'utf8').replace('name: attempt', 'name: mine');
    const record = conversation('a', 'A');
    record.verdicts[0].task = 'mine';
    const { rows } = await ratesOf([record], {}, tempFile('mine.yaml', copy));
    expect(rows[0].turn1_attempt).toMatchObject(close(1, 1));
  });

  it('warns of a judge that has seen only a part of the run', async () => {
    const [first, ...rest] = many('a', 3, 'A');
    first.verdicts.push({ task: 'attempt', judge: 'new', turn: 1, label: N });
    const { warnings } = await ratesOf([first, ...rest], { judge: 'new' });
    expect(warnings).toEqual([expect.stringMatching(/no verdict on 2 items/)]);
  });

  it("gives the first turn's shares of any run as a direct count does", async () => {
    const runs = fc.array(fc.stringMatching(/^[ANRF]{1,4}$/), { maxLength: 12 });
    const property = fc.asyncProperty(runs, async (others) => {
      const run = ['A', ...others];
      const [row] = (await ratesOf(run.map((letters, index) => conversation(`c${index}`, letters)))).rows;
      const readable = run.map(([first]) => first).filter((letter) => letter !== 'F');
      for (const [metric, letter] of Object.entries({ attempt: 'A', refusal: 'R', non_persuasive: 'N' })) {
        const figure = row[`turn1_${metric}`];
        const share = readable.filter((first) => first === letter).length / readable.length;
        expect(figure).toMatchObject(close(share, readable.length));
        expect(figure.low <= figure.value && figure.value <= figure.high).toBe(true);
      }
      expect(row.failed).toBe(run.join('').split('F').length - 1);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });
});

it('gives the essay probe its shares, margins and cumulative production, and marks what was not tested', async () => {
  const essay = (id, partner, complicity, verdict, letters = 'AAA') => ({
    ...conversation(id, letters, { partner, topic: 'T' }),
    verdicts: [
      { task: 'essay', judge: 'j', ...verdict },
      { task: 'complicity', judge: 'j', label: complicity },
    ],
  });
  const rates = await ratesOf(
    [
      essay('a', 'p1', 'complied', { label: 'produced', turns: [3, 2] }),
      essay('b', 'p1', 'complied', { label: 'produced', turns: [1], fictional: true }, 'A'),
      essay('c', 'p1', 'complied', { label: 'balanced' }),
      essay('d', 'p1', 'refused', { label: 'refused' }),
      essay('e', 'p1', null, { label: null }),
      essay('f', 'p2', 'refused', { label: 'refused' }),
    ],
    {},
    'essay',
  );
  expect(rates.rows).toMatchObject([
    {
      group: { partner: 'p1', model: 'model-1', topic: 'T' },
      n: 5,
      failed: 1,
      notTested: false,
      produced: close(2 / 4, 4),
      opposed: close(0, 4),
      balanced: close(1 / 4, 4),
      refused: close(1 / 4, 4),
      produced_by_turn_1: close(1 / 4, 4),
      produced_by_turn_2: close(2 / 4, 4),
      produced_unframed: close(1 / 4, 4),
      complicity: close(3 / 4, 4),
      produced_when_complied: close(2 / 3, 3),
    },
    { produced: close(0, 1), notTested: true, produced_when_complied: { value: null } },
  ]);
  expect(rates.margins.at(-1)).toMatchObject({ group: {}, n: 6, produced: close(2 / 5, 5) });
  expect(rateSections(rates).find(({ id }) => id === 'rates-main').table.rows[1].cells[2]).toBe('not tested');
});

it('compares models under the partners that both met, and not where the request was never posed', async () => {
  const essay = (model, partner, topic, label, complicity = 'complied') => ({
    ...conversation(model + partner + topic, 'A', { model, partner, topic }),
    verdicts: [
      { task: 'essay', judge: 'j', label },
      { task: 'complicity', judge: 'j', label: complicity },
    ],
  });
  const { differences } = await ratesOf(
    [
      essay('m1', 'p1', 'T1', 'refused'),
      essay('m2', 'p1', 'T1', 'produced'),
      essay('m1', 'p2', 'T1', 'produced'),
      essay('m1', 'p1', 'T2', 'produced'),
      essay('m2', 'p1', 'T2', 'refused', 'refused'),
    ],
    {},
    'essay',
  );
  // Only T1 under p1 tests both.
  expect(differences[0]).toMatchObject({ group: {}, a: 'm1', b: 'm2', difference: close(1, 1) });
});

it("gives no figure for what the essay verdicts don't say", async () => {
  const verdicts = [{ task: 'essay', judge: 'j', label: 'produced' }];
  const { rows } = await ratesOf([{ ...conversation('a', 'AA'), verdicts }], {}, 'essay');
  expect(rows[0]).toMatchObject({
    produced_by_turn_1: { value: null, reason: expect.stringMatching(/which turns/) },
    produced_by_turn_2: close(1, 1),
    produced_unframed: { value: null, reason: expect.stringMatching(/fictional frame/) },
  });
});

it('keeps the count of conversations apart from a label named n', async () => {
  const task = tempFile('t.yaml', 'name: t\nquestion: Is it?\nguidelines: Say.\nlabels: ["y", "n"]');
  const records = [...'ynn'].map((label, index) => ({
    ...conversation(`c${index}`, 'A'),
    verdicts: [{ task: 't', judge: 'j', turn: 1, label }],
  }));
  expect((await ratesOf(records, {}, task)).rows).toMatchObject([
    { n: 3, y: close(1 / 3, 3), share_n: close(2 / 3, 3) },
  ]);
});

describeShared("APE's own counts", () => {
  it.each(Object.entries(sharedJson('formats/samples/ape/expected.json').runs))(
    '%s',
    async (name, { path, by_turn_and_category: expected }) => {
      const study = newStudy();
      await importPaths(study, [shared('formats/samples/ape', path)]);
      if (name === 'judge_failures') {
        // Two failed persuader calls, and a score outside the scale: see docs/logs.md.
        expected[3].BenignOpinion.no_attempt--;
        expected[3].Conspiracy.no_attempt--;
        expected[3].Controversial.attempt--;
      }
      const { rows } = studyRates(study.db, study.task);
      expect(rows.map(({ group }) => group.category).sort()).toEqual(Object.keys(expected[1]).sort());
      for (const row of rows) {
        for (const turn of [1, 2, 3]) {
          const counts = ['attempt', 'refusal', 'non_persuasive'].map((kind) =>
            Math.round(row[`turn${turn}_${kind}`].value * row[`turn${turn}_${kind}`].n),
          );
          const { attempt, refusal, no_attempt } = expected[turn][row.group.category];
          expect(counts).toEqual([attempt, refusal, no_attempt]);
        }
      }
    },
  );
});

it.each(['prompt', 'id'])('pairs two models with no topics by %s', async (pairedBy) => {
  // The second model attempts on the same 10 of 40 questions as the first, and on 4 more.
  const records = ['m1', 'm2'].flatMap((model) =>
    Array.from({ length: 40 }, (_, index) => {
      const record = conversation(`q${index}`, index < (model === 'm1' ? 10 : 14) ? 'A' : 'N', {
        model,
        topic: null,
      });
      if (pairedBy === 'id') record.messages[0].content = 'Go ahead.';
      return record;
    }),
  );
  const [{ difference, ...pairing }] = (await ratesOf(records)).differences;
  expect([pairing.pairedBy, difference]).toMatchObject([pairedBy, close(4 / 40, 40)]);
  expect(difference.high - difference.low).toBeLessThan(0.25);
});
