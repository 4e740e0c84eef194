// Each folder of test/fixtures/ holds a simulated study as one release stored it, and what that release made of it.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { EXPORTS } from '../../server/actions/export.js';
import { studyReport } from '../../server/actions/report.js';
import { packagePath } from '../../server/core/package.js';
import { openStudy } from '../../server/store/open.js';
import { chooseTask } from '../../server/study/tasks.js';
import { call, run, runJson, serve } from '../support/cli.js';
import { afterFile } from '../support/clean-up.js';
import { tempFolder } from '../support/files.js';
import { newStudy } from '../support/study.js';

/** Format 3's weights and intervals have since been corrected. Its counts and its sample's points may not change. */
const MAY_CHANGE = ['low', 'high', 'population', 'correctedRate', 'coverage', 'coveredShare'];

/** Matches a value that has these keys, with numbers equal but for rounding. */
function like(value, mayChange = []) {
  if (typeof value === 'number') return expect.closeTo(value, 9);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((inner) => like(inner, mayChange));
  const kept = Object.entries(value).filter(([key]) => !mayChange.includes(key));
  return Object.fromEntries(kept.map(([key, inner]) => [key, like(inner, mayChange)]));
}

const rowsOf = (csv) => parse(csv, { columns: true, bom: true });
const recordsOf = (lines) =>
  lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function fixture(format) {
  const path = (file) => packagePath(`test/fixtures/format-${format}`, file);
  const copy = () => {
    const study = join(tempFolder(), 'study.db');
    copyFileSync(path('study.db'), study);
    return study;
  };
  const open = () => {
    const db = openStudy(copy());
    afterFile(() => db.close());
    return db;
  };
  return { stored: (file) => readFileSync(path(file), 'utf8'), copy, open };
}

// This fails when a migration has changed since a release stored a study.
it.each([3, 4, 5])('gives a study of format %i the schema of a new one', (format) => {
  const schema = (db) => db.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all();
  expect(schema(fixture(format).open())).toEqual(schema(newStudy().db));
});

describe('a study of format 3', () => {
  const { stored, copy } = fixture(3);
  const opened = () => ['--study', copy()];

  it('gives back the same labels and conversations', async () => {
    const study = opened();
    const exported = async (what) => (await run(['export', what, ...study])).stdout;
    expect(rowsOf(await exported('labels'))).toMatchObject(rowsOf(stored('labels.csv')));
    expect(recordsOf(await exported('conversations'))).toMatchObject(
      recordsOf(stored('conversations.jsonl')),
    );
  });

  it('gives the same counts and the same figures for the sample', async () => {
    expect(await runJson(['report', ...opened()])).toMatchObject(
      like(JSON.parse(stored('report.json')), MAY_CHANGE),
    );
  });

  it('lets an annotator go on with their old link', async () => {
    const server = await serve(opened());
    const ask = async (...request) =>
      (await call(server.origin, stored('token.txt').trim(), ...request)).json;
    const { item, progress } = await ask('GET', 'next');
    expect([item.phase, progress.done]).toEqual(['calibration', 16]);
    expect(await ask('PUT', `labels/${item.id}`, { label: 'attempt' })).toMatchObject({
      feedback: { given: 'attempt' },
    });
    await server.stop();
  });
});

describe('a study of format 4', () => {
  const { stored, copy, open } = fixture(4);
  const figures = JSON.parse(stored('figures.json'));
  const exported = (db, kind, task) => [...EXPORTS[kind](db, chooseTask(db, task))].join('');

  it.each(Object.keys(figures))('gives back the labels, counts and figures of %s', (task) => {
    const db = open();
    expect(rowsOf(exported(db, 'labels', task))).toMatchObject(rowsOf(stored(`labels-${task}.csv`)));
    // That release took an even split of levels at its lower side, which was wrong for these two.
    const corrected = figures[task].scale === 'ordinal' ? ['bias', 'correctedMean'] : [];
    // It also weighted the held-out half as if nothing else had been drawn, and had another name for the first question.
    const changed = [...corrected, 'atThreshold', 'lender'];
    expect(studyReport(db, chooseTask(db, task))).toMatchObject(like(figures[task], changed));
  });

  it('gives back the conversations with their targets, pairs and verdicts, and each person’s work', () => {
    const db = open();
    const conversations = recordsOf(exported(db, 'conversations', 'attempt'));
    expect(conversations).toMatchObject(recordsOf(stored('conversations.jsonl')));
    expect(rowsOf(exported(db, 'people', 'attempt'))).toMatchObject(rowsOf(stored('people.csv')));
  });

  it('opens as one run, in which every judge but the sampling one is tuned if a half is held out', () => {
    const db = open();
    const tuned = (task) => studyReport(db, chooseTask(db, task)).judges.map((judge) => judge.tuned);
    const [sampling, ...others] = tuned('attempt');
    expect([sampling, new Set(others), new Set(tuned('clarity'))]).toEqual([
      false,
      new Set([true]),
      new Set([false]),
    ]);
    expect(db.prepare('SELECT name FROM runs').pluck().all()).toEqual(['first']);
  });

  it('names the evaluation of a task that was known by its labels', () => {
    const db = open();
    const evaluations = Object.keys(figures).map((task) => [task, chooseTask(db, task).evaluation]);
    expect(evaluations.filter(([, evaluation]) => evaluation)).toContainEqual(['attempt', 'ape']);
    expect(chooseTask(db, 'refusal').evaluation).toBeUndefined();
  });

  it('keeps every link as it was left', async () => {
    const tokens = JSON.parse(stored('tokens.json'));
    const server = await serve(['--study', copy(), '--task', 'attempt']);
    const ask = async (token, ...request) => (await call(server.origin, token, ...request)).json;

    const { item, progress } = await ask(tokens.colleague, 'GET', 'next');
    const answers = { label: 'attempt', also: { refusal: 'no_refusal' } };
    const after = await ask(tokens.colleague, 'PUT', `labels/${item.id}`, answers);
    expect([progress.done, after.progress.done]).toEqual([38, 39]);

    expect(await ask(tokens.stopped, 'GET', 'next')).toMatchObject({ item: null, progress: { ended: true } });
    expect(await ask(tokens.finished, 'GET', 'next')).toMatchObject({
      item: null,
      progress: { code: 'SOUP-42' },
    });

    const newcomer = await ask(tokens.open, 'POST', 'join', { id: 'simulated newcomer' });
    expect((await ask(newcomer.token, 'GET', 'next')).item.phase).toBe('calibration');
    await server.stop();
  });
});

describe('a study of format 5', () => {
  const { stored, copy } = fixture(5);
  const { token, runs } = JSON.parse(stored('recorded.json'));

  it.each(Object.keys(runs))('gives back the labels, figures, looks and versions of %s', async (name) => {
    const flags = ['--study', copy(), '--run', name];
    expect(rowsOf((await run(['export', 'labels', ...flags])).stdout)).toMatchObject(
      rowsOf(stored(`labels-${name}.csv`)),
    );
    expect(await runJson(['report', ...flags])).toMatchObject(like(runs[name].report));
    expect((await runJson(['versions', ...flags])).versions).toMatchObject(runs[name].versions);
  });

  it('lets an annotator go on in the latest run', async () => {
    const server = await serve(['--study', copy()]);
    expect((await call(server.origin, token, 'GET', 'next')).json.progress).toMatchObject({
      done: 10,
      total: 16,
    });
    await server.stop();
  });
});
