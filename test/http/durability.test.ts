import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { randomLcg } from 'd3-random';
import { expect, it } from 'vitest';
import { openStudy } from '../../server/store/open.js';
import { call, run, runJson, serve } from '../support/cli.js';
import { jsonLines, tempFile, tempFolder } from '../support/files.js';
import { A, annotator, many, N, sampledStudy } from '../support/study.js';

/** A closed study with links for a crowd of simulated annotators. */
async function crowdStudy(items, raters, people) {
  const study = await sampledStudy(many('c', items, 'A'), { size: items, raters });
  const tokens = Array.from({ length: people }, (_, index) => annotator(study, `p${index}`).token);
  study.db.close();
  return { path: study.path, tokens };
}

/** Labels until nothing is left, and records each label that was acknowledged. */
async function labelUntilDone(request, token, acknowledged) {
  for (let { item } = await request(token, 'GET', 'next'); item;) {
    const body = { label: acknowledged.length % 2 ? A : N, requestId: `${token}-${item.id}` };
    const next = await request(token, 'PUT', `labels/${item.id}`, body);
    acknowledged.push([item.id, body.requestId, body.label].join());
    ({ item } = next);
  }
}

function expectStored(path, acknowledged, raters) {
  const db = openStudy(path);
  expect([db.pragma('integrity_check', { simple: true }), db.pragma('foreign_key_check')]).toEqual([
    'ok',
    [],
  ]);
  expect(
    db
      .prepare('SELECT item, request_id, label FROM labels JOIN assignments a ON a.id = assignment')
      .raw()
      .all()
      .map(String)
      .sort(),
  ).toEqual(acknowledged.sort());
  const counts =
    'SELECT DISTINCT count(DISTINCT annotator) FROM items i LEFT JOIN assignments a ON a.item = i.id AND a.id IN (SELECT assignment FROM labels) GROUP BY i.id';
  if (raters) expect(db.prepare(counts).pluck().all()).toEqual([raters]);
  db.close();
}

function strictly(origin) {
  return async (...request) => {
    const { status, json, text } = await call(origin, ...request);
    expect(status, text).toBe(200);
    return json;
  };
}

it('serves 50 clients during an import, a report and a backup, with exact overlap, and leaves one file', async () => {
  const { path, tokens } = await crowdStudy(500, 5, 50);
  const server = await serve(['--study', path]);
  const log = tempFile('more.jsonl', jsonLines(many('later', 20_000, 'ANA')));
  const backup = join(tempFolder(), 'copy.db');

  let importEnded = false;
  const importing = runJson(['import', log, '--study', path]).finally(() => (importEnded = true));
  const conversations = async () =>
    (await strictly(server.origin)(server.token, 'GET', 'progress')).conversations;
  await expect.poll(conversations, { interval: 20 }).toBeGreaterThan(500);
  const [acknowledged, duringImport] = [[], []];
  const request = async (...parts) => {
    const reply = await strictly(server.origin)(...parts);
    duringImport.push(!importEnded);
    return reply;
  };
  const [imported] = await Promise.all([
    importing,
    runJson(['report', '--study', path]),
    runJson(['backup', backup, '--study', path]),
    ...tokens.map((token) => labelUntilDone(request, token, acknowledged)),
  ]);
  expect([imported.added, acknowledged.length, duringImport[0]]).toEqual([20_000, 2500, true]);

  expect(await server.stop('SIGINT')).toBe(0);
  expect(readdirSync(dirname(path))).toEqual(['study.db']);
  expectStored(path, acknowledged, 5);
  expect((await runJson(['report', '--study', backup])).drawn).toBe(500);
  expect(await run(['backup', backup, '--study', path])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/never overwrites/),
  });
});

it('loses no acknowledged label to twenty kills under that load', async () => {
  const { path, tokens } = await crowdStudy(500, 10, 50);
  const log = tempFile('more.jsonl', jsonLines(many('later', 20_000, 'ANA')));
  let starting = serve(['--study', path]);
  const request = async (...parts) => {
    for (let tries = 0; tries < 1000; tries++) {
      const reply = await call((await starting).origin, ...parts).catch(() => sleep(10));
      if (!reply) continue;
      expect(reply.status, reply.text).toBe(200);
      return reply.json;
    }
    throw new Error('The server never came back.');
  };
  const acknowledged = [];
  const load = Promise.all([
    runJson(['import', log, '--study', path]),
    ...tokens.map((token) => labelUntilDone(request, token, acknowledged)),
  ]);

  const random = randomLcg(5);
  for (let kill = 0; kill < 20; kill++) {
    const server = await starting;
    const mark = acknowledged.length + 1 + 100 * random();
    await expect.poll(() => acknowledged.length, { interval: 1 }).toBeGreaterThan(mark);
    await sleep(10 * random());
    starting = server.stop('SIGKILL').then(() => serve(['--study', path]));
  }
  expect(acknowledged.length).toBeLessThan(5000);
  await load;
  await (await starting).stop('SIGKILL');
  expectStored(path, acknowledged, 10);
});

it.skipIf(process.platform === 'win32')(
  'says that a label is not saved when the disk takes no more',
  async () => {
    const {
      path,
      tokens: [token],
    } = await crowdStudy(200, 1, 1);
    // A limit on file size fails writes as a full disk does.
    const server = await serve(['--study', path], {
      prefix: ['bash', '-c', 'trap "" XFSZ; ulimit -f 1500; exec "$@"', 'bash'],
    });
    const acknowledged = [];
    const request = async (...parts) => {
      const { status, json } = await call(server.origin, ...parts);
      if (status !== 200) throw new Error(`${status} ${json.error}`);
      return json;
    };
    await expect(labelUntilDone(request, token, acknowledged)).rejects.toThrow(
      /^503 The disk is full.*not saved/,
    );
    await server.stop('SIGKILL');
    expect(acknowledged.length).toBeGreaterThan(0);
    expectStored(path, acknowledged);
  },
);
