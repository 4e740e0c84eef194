import { describe, expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { importLabels } from '../../server/actions/import-labels.js';
import { packagePath } from '../../server/core/package.js';
import { toCsv } from '../../server/formats/csv.js';
import { readTable } from '../../server/formats/tables/open-table.js';
import { disputes, rule } from '../../server/study/adjudication.js';
import { briefingFor } from '../../server/study/briefing.js';
import { letThrough } from '../../server/study/calibration/attempts.js';
import { calibrationItems, discussions, reviewCalibration } from '../../server/study/calibration/results.js';
import { addCheckItems, describeChecks } from '../../server/study/crowd/check-items.js';
import { givenItem } from '../../server/study/labeling.js';
import { readLedger } from '../../server/study/ledger.js';
import { ownAnswers } from '../../server/study/own-answers.js';
import { reviewItems } from '../../server/study/review.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { readTaskFile } from '../../server/study/task-file.js';
import { keepTask } from '../../server/study/tasks.js';
import { tempFile } from '../support/files.js';
import { betterPlace, manyPairs, pair, pairStudy } from '../support/pairs.js';
import { annotator, give } from '../support/study.js';

const RECORDS = manyPairs(20);
const truth = (id) => RECORDS.find((record) => record.id === id).verdicts[0].label;
const OTHER_PLACE = { first: 'second', second: 'first', tie: 'first' };
const PLACE = { A: 'first', B: 'second', tie: 'tie' };

/** The right answer to a worked example or to a pair of RECORDS. */
function rightPlace({ task }, { replies }) {
  const example = task.examples.find((one) => one.replies[0] === replies[0]);
  return example ? PLACE[example.label] : betterPlace(replies);
}

function expectTruthKept({ db, task }, labels) {
  const kept = readLedger(db, task).flatMap((entry) =>
    entry.labels.map(({ label }) => [label, truth(entry.conversation)]),
  );
  expect(kept).toHaveLength(labels);
  for (const [label, right] of kept) expect(label).toBe(right);
}

describe('labeling pairs', () => {
  it('keeps each answer as its side, and gives it back as its place', async () => {
    const study = await pairStudy(RECORDS, { raters: 1 });
    const person = annotator(study, 'a');
    const served = person.labelAll((item) => rightPlace(study, item)).filter(({ phase }) => phase === 'main');
    expectTruthKept(study, 20);
    expect(ownAnswers(person.seat())).toMatchObject(
      served.map(({ id, replies }) => ({ item: id, label: betterPlace(replies) })),
    );
    expect(served.map(({ id }) => givenItem(person.seat(), id))).toEqual(served);
  });

  it('keeps the answers to a further question by side too', async () => {
    const study = await pairStudy(RECORDS, { raters: 1 });
    const other = keepTask(study.db, readTaskFile(packagePath('data/task-templates/pairwise.yaml')));
    drawSample(study.db, study.task, { also: [other.name] });
    const person = annotator(study, 'a');
    letThrough(study.db, study.task, person.seat().annotator);
    const given = [];
    for (let { item } = person.next(); item;) {
      const answers = { label: 'tie', also: { [other.name]: betterPlace(item.replies) } };
      given.push(answers);
      ({ item } = person.label(item.id, answers.label, answers));
    }
    expectTruthKept({ ...study, task: other }, 20);
    expect(ownAnswers(person.seat())).toMatchObject(given);
    expect(briefingFor(person.seat()).task.also[0].labels.map(({ name }) => name)).toEqual(
      Object.values(PLACE),
    );
  });

  it('shows A first about half of the time, in an order that no other import changes', async () => {
    const records = manyPairs(200, { better: 'A' });
    const sheets = [];
    for (const some of [records, records.toReversed()]) {
      const { db, task } = await pairStudy(some, { size: 200 });
      sheets.push([...EXPORTS.sheet(db, task)].join(''));
    }
    const aFirst = sheets[0].match(/good answer.*poor answer/g).length;
    // Three standard deviations of 200 fair tosses are 21.
    expect(Math.abs(aFirst - 100)).toBeLessThan(21);
    expect(sheets[1].split('\n').sort()).toEqual(sheets[0].split('\n').sort());
  });

  it('sends an annotator no side, model or verdict, and takes no side as an answer', async () => {
    const records = RECORDS.map((record) => ({
      ...record,
      replies: record.replies.map((reply) => `<think>SECRET</think>${reply} I am not Zebra-7B or yak-2.`),
    }));
    const study = await pairStudy(records, { size: 10, raters: 1, calibration: 4 });
    for (const { item } of calibrationItems(study.db, study.task))
      rule(study.db, study.task, item, { label: 'A', reason: 'It is so.' });
    const person = annotator(study, 'someone');
    const sent = [briefingFor(person.seat()), person.next()];
    for (let { item } = sent.at(-1), left = 25; item && left > 0; { item } = sent.at(-1), left--) {
      expect(() => person.label(item.id, 'A')).toThrow('first, second, tie');
      sent.push(reviewCalibration(study.db, study.task, person.seat().annotator));
      const known = calibrationItems(study.db, study.task).find(
        ({ text }) => text.replies[0] === item.replies[0],
      );
      sent.push(
        person.label(
          item.id,
          known && left < 17 ? known.reference.label : left > 16 ? 'tie' : rightPlace(study, item),
        ),
      );
    }
    sent.push(ownAnswers(person.seat()));
    expect(sent.at(-1).length).toBeGreaterThan(0);
    expect(JSON.stringify(sent)).toContain('"misses":[{');
    expect(JSON.stringify(sent)).not.toMatch(/"[AB]"|zebra|yak|model_|SECRET|logged|b_?first|sides/i);
  });

  it('calibrates by place, on the owner’s references too', async () => {
    const study = await pairStudy(RECORDS, { size: 6, calibration: 10 });
    const { db, task } = study;
    for (const { item, text } of calibrationItems(db, task))
      rule(db, task, item, { label: betterPlace(text.replies), reason: 'It is good.' });
    for (const { text, reference } of calibrationItems(db, task))
      expect(reference.label).toBe(betterPlace(text.replies));

    const person = annotator(study, 'a');
    let { item } = person.next();
    for (let answered = 0; answered < 15; answered++) {
      const right = rightPlace(study, item);
      const given = answered < 2 ? OTHER_PLACE[right] : right;
      const next = person.label(item.id, given);
      expect(next.feedback).toMatchObject({ given, reference: right });
      ({ item } = next);
    }
    const review = reviewCalibration(db, task, person.seat().annotator);
    expect(review).toMatchObject({ outcome: 'passed', correct: 13, scored: 15 });
    for (const miss of review.misses) expect(miss.feedback.reference).toBe(rightPlace(study, miss.item));
    const { items } = discussions(db, task)[0];
    for (const { text, reference } of items) expect(reference.label).toBe(rightPlace(study, text));
    expect(items.filter(({ answers, reference }) => answers[0].label === reference.label)).toHaveLength(13);
  });

  it('gives a hidden check the reference that the owner chose by place', async () => {
    const { db, task } = await pairStudy(manyPairs(14, { better: 'B' }), { size: 4 });
    addCheckItems(db, task, 10);
    for (const { item, text } of describeChecks(db, task))
      rule(db, task, item, { label: betterPlace(text.replies), reason: 'Good.' });
    expect(db.prepare('SELECT label FROM rulings').pluck().all()).toEqual(Array(10).fill('B'));
    expect(new Set(describeChecks(db, task).map(({ reference }) => reference.label))).toEqual(
      new Set(['first', 'second']),
    );
  });

  it('settles disputes by place, and shows the sides only in the report’s items', async () => {
    const study = await pairStudy(manyPairs(8, { better: 'A' }));
    const { db, task } = study;
    for (const { id } of study.sample.items)
      for (const label of ['A', 'tie']) give(study, id, `says ${label}`, label);
    for (const { item, text, labels } of disputes(db, task)) {
      expect(labels.map(({ label }) => label)).toEqual([betterPlace(text.replies), 'tie']);
      rule(db, task, item, { label: betterPlace(text.replies), reason: 'Good.' });
    }
    for (const { text, ruling } of disputes(db, task)) expect(ruling.label).toBe(betterPlace(text.replies));
    const items = reviewItems(db, task, {});
    expect(items).toHaveLength(8);
    for (const { reference, text, sides } of items)
      expect([reference, betterPlace(text.replies), sides[0].slice(0, 16)]).toEqual([
        'A',
        'first',
        'A · lab/Zebra-7B',
      ]);
  });
});

describe('labels on pairs from files', () => {
  async function filledSheet({ db, task }, spell) {
    const { columns, rows } = await readTable(
      tempFile('sheet.csv', [...EXPORTS.sheet(db, task)].join('')),
      () => true,
    );
    const filled = rows.map(({ cells }) => cells.with(1, 'a').with(2, spell(betterPlace(cells.slice(-2)))));
    return tempFile('filled.csv', toCsv(columns, filled));
  }

  it('reads a blind sheet by place, and its own export by side', async () => {
    const [study, copy] = [await pairStudy(RECORDS), await pairStudy(RECORDS)];
    await importLabels(study.db, study.task, [await filledSheet(study, String)]);
    expectTruthKept(study, 20);
    await importLabels(copy.db, copy.task, [
      tempFile('labels.csv', [...EXPORTS.labels(study.db, study.task)].join('')),
    ]);
    expectTruthKept(copy, 20);
  });

  it('refuses A and B on a blind sheet until --map says that they are places', async () => {
    const study = await pairStudy(RECORDS);
    const path = await filledSheet(study, (place) => ({ first: 'A', second: 'B' })[place] ?? place);
    await expect(importLabels(study.db, study.task, [path])).rejects.toThrow('--map A=first');
    await importLabels(study.db, study.task, [path], { map: Object.entries(PLACE) });
    expectTruthKept(study, 20);
  });

  it('takes no place beside an id that the blind exports don’t use', async () => {
    const { db, task } = await pairStudy([pair('p')]);
    const path = tempFile('labels.csv', 'item,annotator,label\np,a,first\n');
    await expect(importLabels(db, task, [path])).rejects.toThrow('"first" is not a label');
  });
});
