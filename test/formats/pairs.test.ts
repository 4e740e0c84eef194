import { describe, expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { taskSchema } from '../../server/core/task.js';
import { allConversations } from '../../server/store/conversations.js';
import { countUnits } from '../../server/store/population.js';
import { chooseTask } from '../../server/study/tasks.js';
import { expectClose, values } from '../support/close.js';
import { describeShared, shared, tempFile } from '../support/files.js';
import { pair } from '../support/pairs.js';
import { conversation, importPaths, importRecords, newStudy } from '../support/study.js';
import { reportOnFiles } from '../support/results.js';

const exported = ({ db }) => [...EXPORTS.conversations(db)].map((line) => JSON.parse(line));
const roles = (text) => text.split(',').map((entry) => entry.split('='));

describe('importing pairs', () => {
  const TABLE =
    'q,left,right,ml,mr,gpt,gpt_ba\nWhy?,One.,Two.,y,x,model_b,[[B]]\nHow?,Three.,,x,y,A,A\nWho?,Me.,You.,x,y,A,B\n';
  const columns = roles('prompt=q,a=left,b=right,model_a=ml,model_b=mr,judge=gpt,swapped=gpt_ba');

  it('reads a table, joins a judge’s two orders, and lists a row that lacks a reply', async () => {
    const study = newStudy('preference');
    const result = await importPaths(study, [tempFile('pairs.csv', TABLE)], { columns });
    expect(result).toMatchObject({
      pairs: 2,
      turns: 0,
      skipped: [{ reason: expect.stringContaining('empty') }],
    });
    expect(exported(study)).toMatchObject([
      {
        model: 'x vs y',
        model_a: 'y',
        replies: ['One.', 'Two.'],
        verdicts: [{ label: 'B', orders: ['B', 'B'] }],
      },
      { model: 'x vs y', model_a: 'x', verdicts: [{ label: 'tie', orders: ['A', 'B'] }] },
    ]);
    expect(chooseTask(study.db).name).toBe('preference');
  });

  it('takes its own export back as the same pairs', async () => {
    const study = newStudy('preference');
    await importPaths(study, [tempFile('pairs.csv', TABLE)], { columns });
    expect(await importRecords(study, exported(study))).toMatchObject({
      added: 0,
      addedVerdicts: 0,
      skipped: [],
    });
    const copy = newStudy('preference');
    await importRecords(copy, exported(study));
    expect(exported(copy)).toEqual(exported(study));
  });

  it('keeps pairs that share an id and a prompt apart, and apart from conversations', async () => {
    const study = newStudy('preference');
    const [one, other] = [pair('same'), pair('same', { better: 'B' })];
    const asObjects = { messages: one.messages, replies: [{ content: 'a', model: 'x' }, { content: 'b' }] };
    const { skipped } = await importRecords(study, [
      one,
      other,
      asObjects,
      conversation('c', 'A'),
      { ...one, replies: ['a'] },
    ]);
    expect(skipped).toMatchObject([{ reason: expect.stringContaining('two texts') }]);
    expect([...allConversations(study.db)][2].model).toBe('unknown vs x');
    const units = ['preference', 'essay', 'attempt'].map((name) =>
      countUnits(study.db, chooseTask(study.db, name)),
    );
    expect(units).toEqual([3, 1, 1]);
  });

  it('names the task for pairs when the task is about one reply', async () => {
    const path = tempFile('pairs.csv', 'prompt,response_a,response_b\nWhy?,One.,Two.\n');
    expect((await importPaths(newStudy(), [path])).skipped[0].reason).toContain('--task preference');
    expect(await importPaths(newStudy('preference'), [path])).toMatchObject({ pairs: 1 });
  });

  it.each([
    [{ labels: ['left', 'right'] }, 'A, B and tie'],
    [{ scale: 'nominal' }, 'go together'],
    [
      { examples: [{ messages: [{ role: 'user', content: 'Hi' }], label: 'A', reason: 'It is.' }] },
      'two replies',
    ],
  ])('refuses a pair task with %j', (part, message) => {
    const { error } = taskSchema.safeParse({
      name: 't',
      unit: 'pair',
      question: 'Q?',
      guidelines: 'G.',
      ...part,
    });
    expect(error.issues[0].message).toContain(message);
  });
});

describe('a table of votes', () => {
  const agree = (text, flags) =>
    reportOnFiles([tempFile('votes.csv', text)], { scale: 'pairwise', ...flags });

  it('gives agreement, tastes and win rates', async () => {
    const report = await agree(
      [
        'model_a,model_b,response_a,response_b,p,q,gpt,back',
        'x,y,long one,short,A,model_a,A,A',
        'x,y,short,long one,A,tie (bothbad),B,B',
        'y,x,long one,short,B,B,A,B',
        'x,y,short,long one,B,A,A,oops',
      ].join('\n'),
      { raters: ['p', 'q'], judge: ['gpt'], swapped: ['back'] },
    );
    const [judge] = report.judges;
    expect(report.judges).toMatchObject([{ name: 'gpt', failed: 1 }]);
    // The verdicts are A, B, tie and a failure. They match 2 of 6 votes, and 2 of the 3 where neither says tie.
    // Of its six choices, those for the first place are one in each of two rows, and both in the third.
    expectClose(values(judge.sample), {
      agreementWithTies: 2 / 6,
      agreementWithoutTies: 2 / 3,
      positionConsistency: 2 / 3,
      firstPreference: 4 / 6,
      longerPreference: 1,
      peopleLongerPreference: 1 / 2,
    });
    expectClose(values(report.humans), { agreementWithTies: 2 / 4, agreementWithoutTies: 2 / 3 });
    // x takes 1, 0.75, 1 and 0.5.
    expectClose(report.winRates, [{ model: 'x', winRate: null, sample: { people: { value: 3.25 / 4 } } }]);
    expect(Object.keys(report.breakdowns)).toEqual([]);
  });

  it('guesses no number, and refuses votes on one id whose sides differ', async () => {
    await expect(agree('p,q\n1,2\n', { raters: ['p', 'q'] })).rejects.toThrow('--labels 1,2,0');
    await expect(
      agree('id,model_a,model_b,who,vote\n1,x,y,p,A\n1,y,x,q,A\n', { rater: 'who', label: 'vote' }),
    ).rejects.toThrow('different pairs');
  });
});

describeShared('PandaLM’s votes', () => {
  it('give the published kappas and accuracy', async () => {
    const report = await reportOnFiles([shared('public-data/pandalm/pandalm_testset_labels.csv')], {
      scale: 'pairwise',
      labels: ['1', '2', '0'],
      raters: ['annotator1', 'annotator2', 'annotator3'],
      judge: ['pandalm_result'],
    });
    expectClose(report.humans.pairs[0].cohenKappa.value, 0.852023);
    expectClose(report.judges[0].sample.accuracy.value, 0.667668);
  });
});
