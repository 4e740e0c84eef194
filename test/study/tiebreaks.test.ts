// `--raters 2+1`, with simulated annotators.
import { parse } from 'csv-parse/sync';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { studyOverview } from '../../server/actions/study-comparison.js';
import { EXPORTS } from '../../server/actions/export.js';
import { importLabels } from '../../server/actions/import-labels.js';
import { studyReport } from '../../server/actions/report.js';
import { readLedger } from '../../server/study/ledger.js';
import { studyProgress } from '../../server/study/progress.js';
import { drawSample, previewSample } from '../../server/study/sampling/draw.js';
import { changeAnnotator } from '../../server/study/team.js';
import { describeShared, shared, tempFile } from '../support/files.js';
import { A, annotator, conversation, many, N, sampledStudy } from '../support/study.js';

const indexIn = (item) => Number(/\d+/.exec(item.topic)[0]);
const progress = ({ db, task }) => studyProgress(db, task).sample;
const statuses = ({ db, task }, id) =>
  readLedger(db, task)
    .find((entry) => entry.id === id)
    .labels.map(({ status }) => status);

/** Each person in turn labels all that they are given. */
function labelInTurn(study, answers) {
  const serve = (answer, person) => annotator(study, `p${person}`).labelAll((item) => answer(indexIn(item)));
  return study.db.transaction(() => answers.map(serve))();
}

function taskFile(scale) {
  const text = `name: made\ntitle: Made\nunit: conversation\nquestion: Which?\nguidelines: Choose.\n${scale}\n`;
  return tempFile('made.yaml', text);
}

const judged = (id, label) => ({ ...conversation(id, 'A'), verdicts: [{ task: 'made', judge: 'j', label }] });

it('takes 220 labels for 100 items of which 30 split, and measures agreement on the first two', async () => {
  const study = await sampledStudy(many('c', 100, 'A'), { size: 100, raters: '2+1' });
  // Each of the three is the odd one out on ten items.
  const answers = [0, 1, 2].map((person) => (index) => (Math.floor(index / 10) === person ? N : A));
  const served = labelInTurn(study, answers);
  expect(served.map(({ length }) => length)).toEqual([100, 100, 20]);
  const report = studyReport(study.db, study.task);
  expect(report).toMatchObject({ ties: 0, adjudicated: 0, correctedRate: { value: 1 } });
  // With the third labels it would be (80 + 20 / 3) / 100.
  expect(report.humans.agreement.value).toBeCloseTo(0.8, 9);
  expect(report.judges[0].ceiling.map(({ person }) => person.accuracy.n)).toEqual([100, 100]);
  expect(report.method.paragraph).toContain('a third annotator was asked without being told why (20 items)');
  expect(studyOverview(study.db, study.task).result.judges).toMatchObject([
    { altTest: null, altTestReason: 'only disputed items have a third label' },
  ]);
  expect(progress(study)).toMatchObject({ labels: 220, wanted: 220, complete: 100, needColleague: 0 });
});

describe('a disagreement', () => {
  async function disputed(options = {}) {
    const study = await sampledStudy(many('c', 40, 'A'), { size: 40, raters: '2+1', ...options });
    const [ada, ben] = ['ada', 'ben'].map((name) => annotator(study, name));
    const { id } = ada.labelAll().at(-1);
    ben.labelAll((item) => (item.id === id ? N : A));
    return { study, ada, ben, id };
  }

  it("goes first in a third person's queue, and looks like any other item", async () => {
    const study = await sampledStudy(many('c', 40, 'A'), { size: 40, raters: '2+1' });
    const [ada, ben, cy] = ['ada', 'ben', 'cy'].map((name) => annotator(study, name));
    const { id } = ada.labelAll().at(-1);
    // Ben passes on the rest, so that they lie ahead of it in the study's order.
    for (let { item } = ben.next(); item;) ({ item } = item.id === id ? ben.label(id, N) : ben.skip(item.id));
    const { item, ahead } = cy.next();
    expect([item.id, ahead.length]).toEqual([id, 2]);
    expect({ ...item, id: 0, topic: 0, messages: 0 }).toEqual({ ...ahead[0], id: 0, topic: 0, messages: 0 });
  });

  it('is a tie that the owner is told of, until there is a third person', async () => {
    const { study, id } = await disputed();
    expect(progress(study)).toMatchObject({ needColleague: 1, ties: 1, complete: 39 });
    expect(previewSample(study.db, study.task, {}).forecast.labels).toBe(1);
    const cy = annotator(study, 'cy');
    expect(progress(study)).toMatchObject({ needColleague: 0, ties: 0 });
    expect(cy.labelAll(() => N).map((item) => item.id)).toEqual([id]);
    expect(readLedger(study.db, study.task).find((entry) => entry.id === id).reference).toBe(N);
  });

  it('ends with a change of mind, and comes back with another', async () => {
    const { study, ben, id } = await disputed();
    ben.label(id, A);
    expect(progress(study)).toMatchObject({ complete: 40, wanted: 80 });
    ben.label(id, N);
    expect(progress(study)).toMatchObject({ complete: 39, wanted: 81 });
  });

  it('ends when one of the two is excluded, whose place opens', async () => {
    const { study, ben, id } = await disputed();
    changeAnnotator(study.db, ben.seat().annotator, { excluded: true });
    expect(annotator(study, 'cy').labelAll()).toHaveLength(40);
    expect([statuses(study, id), progress(study).wanted]).toEqual([['counted', 'excluded', 'counted'], 80]);
  });

  it('is taken up by a study that changes to 2+1, and its third label counts once all items get three', async () => {
    const { study, id } = await disputed({ raters: 2 });
    const cy = annotator(study, 'cy');
    expect(drawSample(study.db, study.task, { raters: '2+1' })).toMatchObject({
      raters: 2,
      thirdOnDisagreement: true,
    });
    expect([cy.labelAll().length, statuses(study, id)[2]]).toEqual([1, 'tiebreak']);
    drawSample(study.db, study.task, { raters: 3 });
    expect([cy.labelAll().length, statuses(study, id)[2]]).toEqual([39, 'counted']);
    expect(progress(study)).toMatchObject({ thirdOnDisagreement: false, complete: 40, wanted: 120 });
  });

  it('keeps its statuses through an export and an import', async () => {
    const { study, id } = await disputed();
    annotator(study, 'cy').labelAll();
    const copy = await sampledStudy(many('c', 40, 'A'), { size: 40, raters: '2+1' });
    await importLabels(copy.db, copy.task, [
      tempFile('labels.csv', [...EXPORTS.labels(study.db, study.task)].join('')),
    ]);
    expect(statuses(copy, id)).toEqual(['counted', 'counted', 'tiebreak']);
    expect(progress(copy)).toMatchObject({ complete: 40, wanted: 81 });
  });
});

it('counts only the first two of the labels that are imported for an item', async () => {
  const study = await sampledStudy(many('c', 3, 'A'), { size: 3, raters: '2+1' });
  const [x, y, z] = study.sample.items.map(({ id }) => id);
  const rows = ['item,ada,ben,cy', `${x},${A},${A},${N}`, `${y},${A},${N},${N}`, `${z},${A},${N},`];
  await importLabels(study.db, study.task, [tempFile('labels.csv', rows.join('\n'))], {
    raters: ['ada', 'ben', 'cy'],
  });
  expect(readLedger(study.db, study.task).map(({ reference }) => reference)).toEqual([A, N, null]);
  expect([x, y].map((id) => statuses(study, id)[2])).toEqual(['tiebreak', 'tiebreak']);
  expect(annotator(study, 'dee').labelAll()).toMatchObject([{ id: z }]);
});

it.each([
  [
    'any difference of levels',
    'scale: ordinal\nlabels: [1, 2, 3, 4, 5]\ntolerance: 1',
    ['3', '4', '5'],
    [1, 2],
  ],
  [
    'numbers beyond the tolerance',
    'scale: interval\nrange: [0, 10]\ntolerance: 1',
    ['3', '4', '4.5', '1'],
    [2, 3],
  ],
])('asks a third person about %s', async (_, scale, seconds, disputed) => {
  const records = seconds.map((_, index) => judged(`c${index}`, '3'));
  const study = await sampledStudy(records, { size: seconds.length, raters: '2+1' }, taskFile(scale));
  const served = labelInTurn(study, [() => '3', (index) => seconds[index], () => '3']);
  expect(served[2].map(indexIn).sort()).toEqual(disputed);
});

describeShared('on PandaLM', () => {
  it("saves over a quarter of the labels, and leaves the judges' figures as they were", async () => {
    const rows = parse(readFileSync(shared('public-data/pandalm/pandalm_testset_labels.csv')), {
      columns: true,
    });
    const labels = { 0: 'tie', Tie: 'tie', 1: 'first', 2: 'second', garbage: null };
    const records = rows.map((row, index) => {
      const record = judged(`c${index}`, labels[row.gpt_result]);
      record.verdicts.push({ task: 'made', judge: 'pandalm', label: labels[row.pandalm_result] });
      return record;
    });
    const answers = [1, 2, 3].map((person) => (index) => labels[rows[index][`annotator${person}`]]);
    const play = async (raters) => {
      const task = taskFile('labels: [first, second, tie]');
      const study = await sampledStudy(records, { size: rows.length, judge: 'j', raters }, task);
      const given = labelInTurn(study, answers).flat().length;
      const { judges, correctedRate } = studyReport(study.db, study.task);
      // The ceiling sets the judge beside single annotators, and so takes the first two.
      return { given, figures: [judges.map(({ ceiling, ...scores }) => scores), correctedRate] };
    };
    const [three, twoPlusOne] = [await play(3), await play('2+1')];
    const disagreements = rows.filter((row) => row.annotator1 !== row.annotator2).length;
    expect([three.given, twoPlusOne.given]).toEqual([2997, 1998 + disagreements]);
    expect(twoPlusOne.given / three.given).toBeLessThan(0.75);
    expect(twoPlusOne.figures).toEqual(three.figures);
  });
});
