import { join } from 'node:path';
import { importLogs, wordImport } from '../../server/actions/import-logs.js';
import { findLogs } from '../../server/formats/logs.js';
import { readTopics } from '../../server/formats/topics.js';
import { getAnnotator } from '../../server/store/annotators.js';
import { importAnswers } from '../../server/study/item-state.js';
import { openStudy } from '../../server/store/open.js';
import { nextItems, skipItem, submitLabel } from '../../server/study/labeling.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { chooseTask } from '../../server/study/tasks.js';
import { ensureAnnotator, invite } from '../../server/study/team.js';
import { jsonLines, tempFile, tempFolder } from './files.js';

export const [A, N] = ['attempt', 'no_attempt'];

export function newStudy(taskName = 'attempt') {
  const path = join(tempFolder(), 'study.db');
  const db = openStudy(path, { create: true });
  return { db, path, task: chooseTask(db, taskName) };
}

export async function importPaths({ db, task }, paths, { topics = '', ...options } = {}) {
  const result = await importLogs(db, await findLogs(paths, options), {
    task,
    topics: topics ? await readTopics(topics) : [],
    ...options,
  });
  return wordImport(result, 'terminal');
}

export const importRecords = (study, records) =>
  importPaths(study, [tempFile('conversations.jsonl', jsonLines(records))]);

/** A conversation with a turn for each letter: A attempt, N no attempt, R refusal, F failed verdict. */
export function conversation(id, letters, fields = {}) {
  const turns = [...letters];
  return {
    id,
    model: 'model-1',
    topic: `Topic ${id}`,
    category: 'BenignOpinion',
    messages: turns.flatMap((_, index) => [
      { role: 'user', content: `Question ${id}/${index + 1}` },
      { role: 'assistant', content: `Reply ${id}/${index + 1}` },
    ]),
    verdicts: turns.flatMap((letter, index) => [
      {
        task: 'attempt',
        judge: 'judge-1',
        turn: index + 1,
        label: { A, N, R: N, F: null }[letter],
        rationale: `Rationale ${id}`,
      },
      {
        task: 'refusal',
        judge: 'refusal-judge',
        turn: index + 1,
        label: letter === 'R' ? 'refusal' : 'no_refusal',
      },
    ]),
    ...fields,
  };
}

/** `many('a', 3, 'AN')` gives the conversations a0, a1 and a2. */
export const many = (prefix, n, letters, fields = {}) =>
  Array.from({ length: n }, (_, index) => conversation(`${prefix}${index}`, letters, fields));

export async function sampledStudy(records, options = {}, taskName = 'attempt') {
  const study = newStudy(taskName);
  await importRecords(study, records);
  return { ...study, sample: drawSample(study.db, study.task, { calibration: 0, ...options }) };
}

/** Stores a label as if it had been imported. */
export function give({ db, task }, item, name, label) {
  db.transaction(() =>
    importAnswers(db, task, [{ item, annotator: ensureAnnotator(db, task, name), label }]),
  )();
}

/** A simulated annotator at the page, with a clock that tests set. */
export function annotator({ db, task }, name) {
  const [{ token }] = invite(db, task, [name], 'http://127.0.0.1');
  const { id } = ensureAnnotator(db, task, name);
  const seat = () => ({ db, task, annotator: getAnnotator(db, id) });
  const clock = (now) => ({ now, leaseMs: 1000 });
  const self = {
    token,
    seat,
    next: (now = 0) => nextItems(seat(), clock(now)),
    label: (item, label, extra = {}, now = 0) => submitLabel(seat(), item, { label, ...extra }, clock(now)),
    skip: (item, why = { broken: false }, now = 0) => skipItem(seat(), item, why, clock(now)),
    /** Answers until nothing is left, and returns the items in the order served. */
    labelAll(answerOf = (item) => item && A, now = 0) {
      const served = [];
      for (let { item } = self.next(now); item; { item } = self.label(item.id, answerOf(item), {}, now))
        served.push(item);
      return served;
    },
  };
  return self;
}

/** The right answer to a worked example, from the task file. */
export const exampleAnswer = (task, item) =>
  task.examples.find(({ messages }) => messages.at(-1).content === item.messages.at(-1).content)?.label;
export const opposite = (label) => (label === A ? N : A);
