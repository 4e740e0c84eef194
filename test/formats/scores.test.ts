import { describe, expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { agreementReport } from '../../server/actions/from-items.js';
import { importLabels } from '../../server/actions/import-labels.js';
import { importVerdicts } from '../../server/actions/import-verdicts.js';
import { describeCounts } from '../../server/cli/output.js';
import { answerRules, meantLabel } from '../../server/core/task.js';
import { readLabelFiles } from '../../server/formats/labels/table-from-files.js';
import { readLabelTable } from '../../server/study/read-table.js';
import { readTaskFile } from '../../server/study/task-file.js';
import { chooseTask } from '../../server/study/tasks.js';
import { run, runJson } from '../support/cli.js';
import { tempFile, tempFolder } from '../support/files.js';
import { inspectJson, inspectSample } from '../support/inspect-log.js';
import { promptfooLog, promptfooResult } from '../support/promptfoo-log.js';
import { levelsTask, numberTask, scored } from '../support/scales.js';
import { conversation, importPaths, importRecords, many, newStudy, sampledStudy } from '../support/study.js';

const storedVerdicts = ({ db }) => db.prepare('SELECT label FROM verdicts ORDER BY unit').pluck().all();
const csv = (text) => tempFile('t.csv', text);

describe('how a score is written', () => {
  const [levels, numbers] = [levelsTask(), numberTask()].map((path) => readTaskFile(path));
  it.for([
    '4',
    '4.0',
    '4,0',
    'Score: 4',
    '**Rating: 4/5**',
    'Rating: [[4]]',
    '4 out of 5.',
    'Score: 4\nFine.',
  ])('%j is level 4', (text) => expect(meantLabel(levels, text)).toBe('4'));
  it.for([
    '4.5',
    '6',
    '4/10',
    '3-4',
    '3 - 4',
    '4, 5',
    '4%',
    '1. First,\n2. then',
    'yes',
    'Score: 3 or 4',
    '',
  ])('%j is no level', (text) => expect(meantLabel(levels, text)).toBeUndefined());
  it('reads numbers in the range, but none that could mean two things', () => {
    const read = (texts) => texts.map((text) => meantLabel(numbers, text) ?? null);
    expect(read(['4,5', '4.50', '80%', '0', 'Score: 72.5/100'])).toEqual(['4.5', '4.5', '80', '0', '72.5']);
    expect(read(['1,000', '-1', '100.1', '4/5', 'true', '0x10'])).toEqual(Array(6).fill(null));
  });
});

describe('task files', () => {
  it.for([
    [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], '1234567890'],
    [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10], '0123456789x'],
    [[-2, -1, 0, 1, 2], 'qw012'],
    [['low', 'mid', 'high'], '123'],
  ])('gives the levels %j the keys %s', ([labels, keys]) =>
    expect(answerRules(readTaskFile(levelsTask({ labels }))).keys.join('')).toBe(keys),
  );

  it("keeps a sampled task's scale and range, but not its tolerance", async () => {
    const { db } = await sampledStudy(scored([10, 90]), {}, numberTask());
    expect(() => chooseTask(db, numberTask({ range: [0, 90] }))).toThrow('changes its scale or range');
    expect(chooseTask(db, numberTask({ tolerance: 3 })).tolerance).toBe(3);
    const levels = await sampledStudy(scored([1, 5]), {}, levelsTask());
    expect(() => chooseTask(levels.db, levelsTask({ scale: 'nominal' }))).toThrow('scale or range');
  });

  it('writes a task on each scale, and takes the levels or the range from a table', async () => {
    const cwd = tempFolder();
    const from = ['--from', csv('rater1,rater2\n2,5\n3,3\n')];
    const written = async (name, ...flags) => {
      await runJson(['task', 'new', name, '--scale', ...flags], { cwd });
      return answerRules(readTaskFile(`${cwd}/${name}.yaml`)).expected;
    };
    expect(await written('a', 'ordinal')).toBe('one of 1, 2, 3, 4, 5');
    expect(await written('b', 'interval')).toBe('a number from 0 to 100');
    expect(await written('c', 'ordinal', ...from)).toBe('one of 2, 3, 4, 5');
    expect(await written('d', 'interval', ...from)).toBe('a number from 2 to 5');
    expect(['c', 'd'].map((name) => readTaskFile(`${cwd}/${name}.yaml`).tolerance)).toEqual([0, 0.3]);
  }, 60_000);
});

describe('scores in logs', () => {
  it('takes JSON numbers and a lone score, and names the line of one off the scale', async () => {
    const study = newStudy(numberTask());
    const lone = conversation('d', 'A', { verdicts: [{ task: 'good', Score: '12,5' }] });
    const result = await importRecords(study, [...scored([0, '72.50', 101]), lone]);
    expect(storedVerdicts(study)).toEqual(['0', '72.5', null, '12.5']);
    expect(result.skipped).toEqual([
      { where: expect.stringMatching(/:3$/), reason: expect.stringContaining('"101" is off the scale') },
    ]);
  });

  it("takes Inspect's and promptfoo's scores", async () => {
    const study = newStudy(numberTask({ range: [0, 1] }));
    const samples = [0, 0.25, 'NaN!'].map((value, id) => inspectSample(id, { value }));
    await importPaths(study, [tempFile('log.json', inspectJson(samples))], { scorer: 'grader' });
    const results = [0, 0.8].map((score, id) =>
      promptfooResult(id + 10, [{ pass: true, score, assertion: { type: 'llm-rubric' } }]),
    );
    await importPaths(study, [tempFile('out.json', JSON.stringify(promptfooLog(results)))], {
      scorer: 'llm-rubric',
    });
    expect(storedVerdicts(study)).toEqual(['0', '0.25', null, '0', '0.8']);
  });

  it('sums up many scores, and lists few', () => {
    const twelve = Object.fromEntries(Array.from({ length: 12 }, (_, score) => [score, 2]));
    expect(describeCounts({ ...twelve, failed: 1 })).toBe('24 scores from 0 to 11 (mean 5.5), 1 failed');
    expect(describeCounts({ 2: 1, 0.5: 3, failed: 0 })).toBe('3 scored 0.5, 1 scored 2, 0 failed');
  });
});

describe('scores in tables, for a study', () => {
  it('imports labels and verdicts, or names the row that is off the scale', async () => {
    const { db, task } = await sampledStudy(scored([10, 90]), {}, numberTask());
    const labels = (last) => [csv(`item;annotator;label\nc0;a;4,5\nc0;b;5.50\nc1;a;${last}\n`)];
    await expect(importLabels(db, task, labels(150))).rejects.toThrow(/t\.csv:4: "150" is off the scale/);
    await importLabels(db, task, labels(0));
    const verdicts = (last) => csv(`item,score,model\nc0,Score: 7,m\nc1,${last},m\n`);
    await expect(importVerdicts(db, task, verdicts(-1), { name: 'v' })).rejects.toThrow(/t\.csv:3: "-1"/);
    await importVerdicts(db, task, verdicts('0.0'), { name: 'v' });
    const { items } = readLabelTable(db, task);
    expect(items.map((item) => [item.reference, item.verdicts.get('v')]).sort()).toEqual([
      ['0', '0'],
      ['5', '7'],
    ]);
    expect([...EXPORTS['label-studio-config'](db, task)][0]).toContain('min="0" max="100"');
  });

  it('keeps a score beside a yes-or-no verdict, also one that comes later, and exports it', async () => {
    const { db, task } = await sampledStudy(many('c', 1, 'A'));
    const add = (text) => importVerdicts(db, task, csv(text), { name: 'v' });
    await add('item,label,score\nc0,yes,high\n');
    await add('item,label,score\nc0,yes,0.30000000000000004\n');
    await expect(add('item,label,score\nc0,yes,0.7\n')).rejects.toThrow('another score');
    expect(readLabelTable(db, task).items[0].scores.get('v')).toBe(0.30000000000000004);
    const { verdicts } = JSON.parse([...EXPORTS.conversations(db)][0]);
    expect(verdicts.find(({ judge }) => judge === 'v').score).toBe(0.30000000000000004);
  });
});

describe('agree on a scale', () => {
  const read = async (text, flags) => (await readLabelFiles([csv(text)], flags)).table;
  const TABLE = 'id,rater1,rater2,judge\na,1,4.0,Score: 5\nb,2,2,I cannot say\n';

  it('makes levels of the whole numbers, unused ones too, and references by the scale', async () => {
    const levels = await read(TABLE, { scale: 'ordinal' });
    expect(levels).toMatchObject({ labels: ['1', '2', '3', '4', '5'], positive: [] });
    expect(levels.items.map(({ reference, failed }) => [reference, failed])).toEqual([
      ['1', []],
      ['2', ['judge']],
    ]);
    expect(levels.warnings.join()).toContain('judge failed on 1 answer');
    const numbers = await read(TABLE, { scale: 'interval' });
    expect(numbers).toMatchObject({ labels: [], range: [1, 5] });
    expect(numbers.items[0].reference).toBe('2.5');
  });

  it("gives the same agreement between people, whatever a judge's range", () => {
    // People span 0 to 10, so they agree within 1 point: on the first item and the last.
    const ratings = [
      [0, 1],
      [2, 5],
      [3, 9],
      [10, 10],
    ].map(([a, b]) => ({ a, b }));
    const report = (verdicts) =>
      agreementReport(
        ratings.map((own) => ({ ratings: own, verdicts })),
        { scale: 'interval' },
      );
    expect(report({})).toMatchObject({ tolerance: 1, humans: { agreement: { value: 0.5 } } });
    expect(report({ wild: 100 }).humans).toEqual(report({}).humans);
  });

  it.for([
    ['1,2,2\n2,6,2', { labels: ['1', '2', '3'] }, /t\.csv:3: "6" from rater2 is not one of 1, 2, 3/],
    ['1,2,7', { labels: ['1', '2', '3'] }, /t\.csv:2: "7" from judge/],
    ['1,2,2.5', {}, /t\.csv:2: "2.5" from judge[^]*--scale interval/],
    ['1,2,1e9', {}, /limit is 50 levels/],
    ['low,high,low', {}, /high and low .* --labels LOWEST/],
    ['1,2,2\n1,oops,2', {}, /t\.csv:3: "oops" from rater2 is not a number[^]*--map oops=/],
    ['1,2,2', { labels: ['2', '1'] }, /lowest first/],
  ])('refuses the levels of %j with %j', ([rows, flags, message]) =>
    expect(read(`rater1,rater2,judge\n${rows}\n`, { scale: 'ordinal', ...flags })).rejects.toThrow(message),
  );

  it('warns of numbers only where no scale is named', async () => {
    expect((await read(TABLE, {})).warnings.join()).toContain('--scale');
    expect((await read(TABLE, { scale: 'nominal' })).warnings.join()).not.toContain('--scale');
  });

  it("reads Label Studio's ratings and numbers", async () => {
    const annotations = [{ rating: 4 }, { number: 0 }].map((value, index) => ({
      completed_by: index + 1,
      result: [{ from_name: 'good', value }],
    }));
    const path = tempFile('export.json', JSON.stringify([{ id: 1, data: { text: 'Hi' }, annotations }]));
    expect((await readLabelFiles([path], { scale: 'interval' })).table.items[0].reference).toBe('2');
  });

  it("gives Krippendorff's published alphas for his four observers", () => {
    // Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": 0.815 ordinal and 0.849 interval.
    const observers = ['123321412...', '1233224125.3', '.3332342251.', '12332441251.'];
    const items = [...observers[0]].map((_, unit) => ({
      ratings: Object.fromEntries(observers.map((row, name) => [name, Number(row[unit]) || null])),
    }));
    const alpha = (scale) => agreementReport(items, { scale }).humans.krippendorffAlpha.value;
    expect(alpha('ordinal')).toBeCloseTo(0.815, 3);
    expect(alpha('interval')).toBeCloseTo(0.849, 3);
  });

  it('takes a column of scores for the first judge, or as a judge of its own', async () => {
    // Of the four pairs of a yes and a no, the yes scores higher in three.
    const text = 'human,judge,p\nyes,yes,0.9\nyes,no,0.3\nno,yes,0.6\nno,no,0.1\nno,no,\n';
    for (const [flags, name] of [
      [[], 'judge'],
      [['--raters', 'human'], 'p'],
    ]) {
      const { judges } = await runJson(['agree', csv(text), '--score', 'p', ...flags]);
      expect(judges.map((judge) => [judge.name, judge.sample.auc.value])).toEqual([[name, 0.75]]);
    }
    const { stderr } = await run(['agree', csv(`${text}no,no,low\n`), '--score', 'p']);
    expect(stderr).toMatch(/t\.csv:7: the score "low" is not a number/);
  }, 60_000);
});
