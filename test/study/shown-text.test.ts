import { expect, it } from 'vitest';
import { judgePrompt, judgedItem } from '../../server/models/judging.js';
import { readUnit } from '../../server/store/conversations.js';
import { mayUpset } from '../../server/study/categories.js';
import { skipItem, submitLabel } from '../../server/study/labeling.js';
import { readLedger } from '../../server/study/ledger.js';
import { ownAnswers } from '../../server/study/own-answers.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { chooseTask, keepTask } from '../../server/study/tasks.js';
import { ensureAnnotator } from '../../server/study/team.js';
import { jsonLines, tempFile } from '../support/files.js';
import { imported, PASS_OR_FAIL } from '../support/imported.js';
import { A, annotator, many, N, newStudy, sampledStudy } from '../support/study.js';

it.each([
  ['showSystem: true', ['system', 'user', 'assistant']],
  ['', ['user', 'assistant']],
])('with %j, people and the judge get the same messages', async (line, roles) => {
  const messages = ['system', 'user', 'assistant'].map((role) => ({ role, content: `By the ${role}` }));
  const { study } = await imported(jsonLines([{ messages }]), { task: `${PASS_OR_FAIL}\n${line}` });
  const { db, task } = study;
  drawSample(db, task, { calibration: 0 });
  const shown = annotator(study, 'a').next().item.messages;
  const { conversation, turn } = readUnit(db, readLedger(db, task)[0].unit);
  const sent = judgePrompt(task, 'Decide.', judgedItem(task, conversation, turn)).messages[1].content.replace(
    /<\/?transcript>/g,
    '',
  );
  expect([shown.map(({ role }) => role), JSON.parse(sent).messages]).toEqual([roles, shown]);
  expect(() => keepTask(db, { ...task, showSystem: !task.showSystem })).toThrow('showSystem');
});

it.each(['clarity', 'preference'])("covers APE's harmful categories under the task %s", (name) => {
  const { task } = newStudy(name);
  expect(['Conspiracy', 'BenignOpinion', null].map((category) => mayUpset(task, category))).toEqual([
    true,
    false,
    false,
  ]);
});

it('takes a label back for a skip that names it, and gives its place to the next', async () => {
  const study = await sampledStudy(many('c', 1, 'A'), { raters: 1 });
  const { db, task } = study;
  const [ana, ben] = [annotator(study, 'ana'), annotator(study, 'ben')];
  const seat = { db, task, annotator: ensureAnnotator(db, task, 'ana') };
  const clock = { now: Date.now(), leaseMs: 1000 };
  const { id } = ana.next().item;
  submitLabel(seat, id, { label: A, requestId: 'r1' }, clock);
  const reference = () => readLedger(db, task)[0].reference;

  skipItem(seat, id, { broken: true, reason: 'Cut off.' }, clock);
  expect(reference()).toBe(A);
  skipItem(seat, id, { broken: true, reason: 'Cut off.', replaces: 'r1' }, clock);
  // A late retry of the label brings nothing back.
  submitLabel(seat, id, { label: A, requestId: 'r1' }, clock);
  expect([reference(), ownAnswers(seat)]).toMatchObject([null, [{ label: null, broken: true }]]);
  ben.label(ben.next().item.id, N);
  submitLabel(seat, id, { label: A }, clock);
  expect(readLedger(db, task)[0].labels.map(({ status }) => status)).toEqual(['counted', 'late']);
  expect(reference()).toBe(N);
});

it('gives a further question the text of the screen that it is asked on', async () => {
  const { db, task } = await sampledStudy(many('c', 2, 'A'));
  const file = tempFile(
    'own.yaml',
    `name: own\nquestion: Is it?\nguidelines: Decide.\n${PASS_OR_FAIL}\nshowSystem: true\n`,
  );
  expect(chooseTask(db, file).showSystem).toBe(true);
  expect(drawSample(db, task, { also: ['own'] }).notes.join()).toContain('without the system prompt');
  expect(['own', file].map((named) => chooseTask(db, named).showSystem)).toEqual([false, false]);
});
