import { copyFileSync, readdirSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Background } from '../../server/actions/background.js';
import { openStudy } from '../../server/store/open.js';
import { call, serve } from '../support/cli.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { A, annotator, many, sampledStudy } from '../support/study.js';

/** A served study, whose server keeps its temporary files in a folder of its own. */
async function served(env = {}) {
  const study = await sampledStudy(many('c', 6, 'AN'), { size: 6 });
  const ada = annotator(study, 'Ada');
  const temporary = tempFolder();
  const server = await serve(['--study', study.path], { env: { ...process.env, TMPDIR: temporary, ...env } });
  const as = (token) => (method, path, body) => call(server.origin, token, method, path, body);
  const { item } = ada.next(Date.now());
  const label = () => as(ada.token)('PUT', `labels/${item.id}`, { label: A });
  return { study, server, temporary, label, asOwner: as(server.token), asAnnotator: as(ada.token) };
}

function upload(text) {
  const form = new FormData();
  form.append('logs', new Blob([text]), 'log.jsonl');
  return form;
}

const labelsIn = (db) => db.prepare('SELECT label FROM labels').pluck().all();

it('serves pages under another process’s lock, and confirms writes only once it is free', async () => {
  const { study, server, label, asOwner, asAnnotator } = await served();
  study.db.exec('BEGIN IMMEDIATE');
  let answered = 0;
  const writes = [
    label(),
    asAnnotator('PATCH', 'preferences', { guidelinesRead: 1 }),
    asOwner('POST', 'annotators', { name: 'Grace' }),
  ].map((reply) => reply.finally(() => answered++));

  for (const path of ['briefing', 'progress', 'sample', 'guidelines', 'disputes', 'calibration/discussion'])
    expect((await asOwner('GET', path)).status, path).toBe(200);
  expect([(await fetch(server.origin)).status, answered]).toEqual([200, 0]);

  study.db.exec('ROLLBACK');
  expect((await Promise.all(writes)).map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(labelsIn(study.db)).toEqual([A]);
  const looked = () => study.db.prepare('SELECT role FROM annotators WHERE has_looked').pluck().all();
  await expect.poll(looked).toEqual(['owner']);
  await server.stop();
});

it('ends at Ctrl-C with a job and a label under way, and says nothing more', async () => {
  const { study, server, temporary, label, asOwner } = await served();
  // Under the lock, the import and the label can't finish by themselves.
  study.db.exec('BEGIN IMMEDIATE');
  const pending = Promise.allSettled([
    asOwner('POST', 'logs', upload(jsonLines(many('u', 1, 'A')))),
    label(),
  ]);
  await expect.poll(() => readdirSync(temporary, { recursive: true }).join()).toMatch(/log\.jsonl/);
  await asOwner('GET', 'progress');
  const before = server.output();
  expect(await Promise.race([server.stop('SIGINT'), sleep(30_000, 'still running', { ref: false })])).toBe(0);
  expect((await pending).map(({ value }) => value?.status)).not.toContain(200);
  expect([server.output(), readdirSync(temporary)]).toEqual([before, []]);
});

it('outlives a job that exhausts the heap, and removes the upload', async () => {
  // Stands in for a log that no reader has a limit for: the first worker fills its heap.
  const glutton = tempFile(
    'glutton.cjs',
    `const fs = require('node:fs');
     if (process.send && !fs.existsSync(__filename + '.fed')) {
       fs.writeFileSync(__filename + '.fed', '');
       for (const heap = []; ; ) heap.push(new Array(1e6).fill(heap));
     }`,
  );
  const { study, server, temporary, label, asOwner } = await served({
    NODE_OPTIONS: `--max-old-space-size=96 --require ${JSON.stringify(glutton)}`,
  });
  expect(await asOwner('POST', 'logs', upload(jsonLines(many('u', 1, 'A'))))).toMatchObject({
    status: 400,
    json: { error: expect.stringMatching(/lack of memory/) },
  });
  expect([(await label()).status, (await asOwner('GET', 'report')).status]).toEqual([200, 200]);
  study.db.close();
  expect(await server.stop()).toBe(0);
  expect([readdirSync(temporary), readdirSync(dirname(study.path))]).toEqual([[], ['study.db']]);
});

it('removes an upload that is broken off, and puts labels in the study’s own file when idle', async () => {
  const { study, server, temporary, label } = await served();
  const headers = {
    Authorization: `Bearer ${server.token}`,
    'Content-Type': 'multipart/form-data; boundary=edge',
    'Content-Length': 1e6,
  };
  const sending = httpRequest(`${server.origin}/api/logs`, { method: 'POST', headers }).on('error', () => 0);
  sending.write('--edge\r\nContent-Disposition: form-data; name="logs"; filename="half.jsonl"\r\n\r\n{"id":');
  await expect.poll(() => readdirSync(temporary, { recursive: true }).join()).toMatch(/half\.jsonl/);
  sending.destroy();
  await expect.poll(() => readdirSync(temporary)).toEqual([]);

  study.db.close();
  await label();
  const inPlainCopy = () => {
    const copy = join(tempFolder(), 'copy.db');
    copyFileSync(study.path, copy);
    return labelsIn(openStudy(copy));
  };
  await expect.poll(inPlainCopy, { interval: 500 }).toEqual([A]);
  await server.stop();
});

it('refuses the jobs that still wait when it is closed', async () => {
  const { path, task } = await sampledStudy(many('c', 2, 'A'));
  const background = new Background(path);
  const jobs = Promise.allSettled([1, 2].map(() => background.on(1)('report', task)));
  await sleep(0);
  await background.close();
  expect((await jobs).map(({ reason }) => /was stopped/.test(reason.message))).toEqual([true, true]);
});
