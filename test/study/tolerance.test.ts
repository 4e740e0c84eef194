import { expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { runJudge } from '../../server/actions/judge.js';
import { buildReport } from '../../server/actions/gather-findings.js';
import { resolveJudge } from '../../server/actions/recipes.js';
import { RunControl } from '../../server/models/control.js';
import { disputes, rule } from '../../server/study/adjudication.js';
import { attemptResults, calibrationItems, discussions } from '../../server/study/calibration/results.js';
import { listChecks } from '../../server/study/crowd/hidden-checks.js';
import { openLink } from '../../server/study/crowd/link.js';
import { readLabelTable } from '../../server/study/read-table.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { call, serve } from '../support/cli.js';
import { joiner } from '../support/crowd.js';
import { labels, modelServer } from '../support/model-server.js';
import { levelsTask, numberTask, scored } from '../support/scales.js';
import { annotator, give, sampledStudy } from '../support/study.js';

it('scores calibration, and its discussion, within the tolerance', async () => {
  const examples = [{ messages: [{ role: 'assistant', content: 'Hi' }], label: 50, reason: 'Half.' }];
  const study = await sampledStudy(scored([10, 90]), { calibration: undefined }, numberTask({ examples }));
  const outcomes = ['60', '60.5', '45'].map((answer, name) => {
    const person = annotator(study, `p${name}`);
    person.label(person.next().item.id, answer);
    return attemptResults(study.db, person.seat().annotator)[0].outcome;
  });
  expect(outcomes).toEqual(['passed', 'failed', 'passed']);
  // Of the three pairs, only 60 and 60.5 are within 10 points.
  expect(discussions(study.db, study.task)[0]).toMatchObject({ agreement: 1 / 3, fleissKappa: null });
});

it('passes a hidden check within the tolerance', async () => {
  const options = { size: 20, raters: 1, by: [], calibration: 5 };
  const study = await sampledStudy(scored(Array(25).fill(3)), options, levelsTask({ tolerance: 1 }));
  const { db, task } = study;
  drawSample(db, task, { calibration: 0 });
  for (const { item } of calibrationItems(db, task, { withChecks: true }))
    rule(db, task, item, { label: '3', reason: 'Simulated.' });
  openLink(db, task, { checks: 0.5 }, 'http://127.0.0.1');
  const passes = ['2', '4', '5'].map((label) => {
    const person = joiner(study, `p${label}`);
    person.work({ answer: () => label, most: 6 });
    return listChecks(db, task, person.seat().annotator)[0].passed;
  });
  expect(passes).toEqual([true, true, false]);
});

it('lists disputes and disagreements only beyond the tolerance', async () => {
  const study = await sampledStudy(scored([50, 50]), {}, numberTask());
  const [near, far] = study.sample.items.map(({ id }) => id);
  for (const [name, label] of Object.entries({ a: '50', b: '60' })) give(study, near, name, label);
  for (const [name, label] of Object.entries({ a: '20.5', b: '20.25', c: '9' }))
    give(study, far, name, label);
  const found = disputes(study.db, study.task);
  expect(found.map(({ item, kind }) => [item, kind])).toEqual([[far, 'split']]);
  expect(found[0].labels.map(({ label }) => label)).toEqual(['9', '20.25', '20.5']);
  const exported = [...EXPORTS.disagreements(study.db, study.task)].join('');
  expect([exported.includes(near), exported.includes(far)]).toEqual([false, true]);
});

it('says in the report that people agree within the default tolerance', async () => {
  const study = await sampledStudy(scored([50, 50]), {}, numberTask());
  for (const [name, label] of Object.entries({ a: '50', b: '60' }))
    give(study, study.sample.items[0].id, name, label);
  const report = buildReport(readLabelTable(study.db, study.task));
  expect(report).toMatchObject({ tolerance: 10, humans: { agreement: { value: 1 } } });
  expect(report.answer.blocks[0].table.rows.at(-1).meaning).toBe(
    'How often two people are at most 10 apart.',
  );
});

it('takes a JSON number as a label and as a ruling, if it is on the scale', async () => {
  const study = await sampledStudy(scored([10, 90]), {}, numberTask());
  const { origin, token } = await serve(['--study', study.path]);
  const { item } = (await call(origin, token, 'GET', 'next')).json;
  const put = async (path, label) =>
    (await call(origin, token, 'PUT', `${path}/${item.id}`, { label, reason: 'So.' })).status;
  expect([await put('labels', 101), await put('labels', 0)]).toEqual([400, 200]);
  expect([await put('rulings', -1), await put('rulings', 2.5)]).toEqual([400, 200]);
  expect(
    study.db.prepare('SELECT label FROM labels UNION ALL SELECT label FROM rulings').pluck().all(),
  ).toEqual(['0', '2.5']);
}, 60_000);

it.for([
  {
    task: () => levelsTask({ labels: [{ name: 1, title: 'Poor', description: 'No use' }, 2] }),
    asks: '"1": Poor: No use\n"2"',
    replies: [2, '1.0', 3],
    verdicts: { 1: 1, 2: 1, failed: 1 },
  },
  {
    task: () => numberTask(),
    asks: '"label" (a number from 0 to 100)',
    replies: [0, '72.5', 101],
    verdicts: { 0: 1, 72.5: 1, failed: 1 },
  },
])('asks a judge for $asks, and fails a score off the scale', async ({ task, asks, replies, verdicts }) => {
  const study = await sampledStudy(scored([1, 1, 2]), {}, task());
  const server = await modelServer((_, index) => labels(replies[index]));
  const options = { name: 'new', model: 'mock', baseUrl: server.baseUrl, concurrency: 1 };
  const result = await runJudge(
    study.db,
    study.task,
    { ...options, ...resolveJudge(study.db, study.task, options) },
    new RunControl(() => undefined),
    () => undefined,
  );
  expect(server.requests[0].body.messages[0].content).toContain(asks);
  expect(result.verdicts).toEqual(verdicts);
  expect(result.failures).toMatchObject([{ cause: 'score outside the scale', items: 1 }]);
});
