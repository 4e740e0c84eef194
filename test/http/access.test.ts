import { get } from 'node:http';
import { beforeAll, describe, expect, it } from 'vitest';
import { routes } from '../../server/http/app.js';
import { deleteOpenTokens } from '../../server/store/open-links.js';
import { openLink } from '../../server/study/crowd/link.js';
import { revoke } from '../../server/study/team.js';
import { call, serve } from '../support/cli.js';
import { joiner } from '../support/crowd.js';
import { A, annotator, many, sampledStudy } from '../support/study.js';

/** Who may use each route. A route that isn't here fails the first test. */
const ACCESS = {
  'GET /api/briefing': 'annotator',
  'PATCH /api/preferences': 'annotator',
  'GET /api/next': 'annotator',
  'PUT /api/labels/:item': 'annotator',
  'PUT /api/skips/:item': 'annotator',
  'GET /api/answers': 'annotator',
  'GET /api/items/:item': 'annotator',
  'GET /api/calibration/review': 'annotator',
  'GET /api/progress': 'owner',
  'POST /api/logs': 'owner',
  'POST /api/upload': 'owner',
  'GET /api/upload': 'owner',
  'DELETE /api/upload': 'owner',
  'POST /api/upload/:id/outline': 'owner',
  'POST /api/upload/:id/import': 'owner',
  'GET /api/work': 'owner',
  'DELETE /api/work/:id': 'owner',
  'GET /api/tasks': 'owner',
  'PUT /api/task': 'owner',
  'GET /api/task/file': 'owner',
  'GET /api/fields': 'owner',

  'GET /api/sample': 'owner',
  'POST /api/sample': 'owner',
  'GET /api/guidelines': 'owner',
  'PUT /api/guidelines': 'owner',
  'POST /api/annotators': 'owner',
  'PATCH /api/annotators/:id': 'owner',
  'POST /api/annotators/:id/link': 'owner',
  'DELETE /api/annotators/:id/link': 'owner',
  'POST /api/annotators/:id/let-through': 'owner',
  'GET /api/calibration/items': 'owner',
  'GET /api/calibration/discussion': 'owner',
  'POST /api/calibration/rounds': 'owner',
  'GET /api/disputes': 'owner',
  'POST /api/disputes/:item/one-more': 'owner',
  'DELETE /api/disputes/:item/one-more': 'owner',
  'PUT /api/rulings/:item': 'owner',
  'DELETE /api/rulings/:item': 'owner',
  'POST /api/mined': 'owner',
  'GET /api/open-link': 'owner',
  'POST /api/open-link': 'owner',
  'PATCH /api/open-link': 'owner',
  'DELETE /api/open-link': 'owner',
  'GET /api/people': 'owner',
  'GET /api/checks': 'owner',
  'POST /api/checks': 'owner',
  'POST /api/join': 'open link',
  'GET /api/rates': 'owner',
  'GET /api/report/release': 'owner',
  'GET /api/judge-folder': 'owner',
  'GET /api/errors': 'owner',
  'PUT /api/errors/:item/kind': 'owner',
  'POST /api/errors/:item/overrule': 'owner',
  'GET /api/versions': 'owner',
  'GET /api/model-server': 'owner',
  'POST /api/model-work/estimate': 'owner',
  'POST /api/model-work': 'owner',

  'GET /api/judges': 'owner',
  'GET /api/compare': 'owner',
  'GET /api/report': 'owner',
  'GET /api/report/page': 'owner',
  'GET /api/report/items': 'owner',
  'GET /api/report/bundle': 'owner',
  'GET /api/exports/:kind': 'owner',
};

let study, server, ada, revoked, closed, joined;
const as = (token, ...request) => call(server.origin, token, ...request);

beforeAll(async () => {
  study = await sampledStudy(many('c', 20, 'AN'));
  [ada, revoked] = ['a', 'gone'].map((name) => annotator(study, name));
  revoke(study.db, revoked.seat().annotator);
  closed = openLink(study.db, study.task, {}, '');
  deleteOpenTokens(study.db, study.task.name);
  joined = joiner(study, 'joined');
  server = await serve(['--study', study.path]);
});

it('lists every route', () => {
  expect(routes.map(({ method, path }) => `${method.toUpperCase()} ${path}`).sort()).toEqual(
    Object.keys(ACCESS).sort(),
  );
});

it.each(Object.entries(ACCESS))('%s is for the %s', async (route, who) => {
  const [method, pattern] = route.split(' /api/');
  const path = pattern.replace(/:\w+/, '999');
  for (const token of [undefined, 'wrong', revoked.token, closed.token]) {
    expect(await as(token, method, path)).toMatchObject({ status: 401, json: { error: expect.any(String) } });
  }
  const allowed = expect.toBeOneOf([200, 400, 404, 409]);
  // A new one for each route, as one of them closes it.
  const open = openLink(study.db, study.task, {}, '');
  for (const [{ token }, mayUse] of [
    [open, ['open link']],
    [ada, ['annotator']],
    [joined, ['annotator']],
    [server, ['annotator', 'owner']],
  ])
    expect((await as(token, method, path)).status).toEqual(mayUse.includes(who) ? allowed : 403);
});

describe('a label', () => {
  it.each([
    ['not JSON', '{"label":', 400],
    ['no label', {}, 400],
    ['a list', [], 400],
    ['an unknown label', { label: 'maybe' }, 400],
    ['too long a note', { label: A, note: 'x'.repeat(4001) }, 400],
    ['too large a body', { label: A, padding: 'x'.repeat(200_000) }, 413],
  ])('is refused for %s', async (_, body, status) => {
    const { item } = (await as(ada.token, 'GET', 'next')).json;
    expect(await as(ada.token, 'PUT', `labels/${item.id}`, body)).toMatchObject({
      status,
      json: { error: expect.any(String) },
    });
    expect((await as(ada.token, 'GET', 'answers')).json).toEqual([]);
  });

  it('is refused on an item that was given to nobody', async () => {
    const { id } = study.sample.items.at(-1);
    expect([
      (await as(ada.token, 'PUT', `labels/${id}`, { label: A })).status,
      (await as(ada.token, 'GET', `items/${id}`)).status,
    ]).toEqual([404, 404]);
  });
});

it('answers only to its own host names', async () => {
  const statusFor = (host) =>
    new Promise((resolve) =>
      get(server.origin, { headers: { host } }, (response) => resolve(response.resume().statusCode)),
    );
  expect(
    await Promise.all(
      [`localhost:${server.port}`, 'rebound.example', '127.0.0.1.rebound.example'].map(statusFor),
    ),
  ).toEqual([200, 403, 403]);
});

it('sets a strict policy, and keeps tokens out of the study and the log', async () => {
  const { headers } = await fetch(server.origin);
  expect(headers.get('content-security-policy')).toMatch(
    /^default-src 'none';script-src 'self';style-src 'self';/,
  );
  expect(headers.get('referrer-policy')).toBe('no-referrer');
  const open = openLink(study.db, study.task, {}, '');
  for (const token of [ada.token, server.token, joined.token, open.token])
    expect(study.db.serialize().includes(token)).toBe(false);
  expect(server.output()).not.toContain(ada.token);
});

it("counts the owner's labels after a look, and keeps earlier owner's links", async () => {
  const own = await sampledStudy(many('c', 3, 'A'));
  const first = await serve(['--study', own.path]);
  await first.stop();
  const { origin } = await serve(['--study', own.path]);
  const owner = async (...request) => (await call(origin, first.token, ...request)).json;
  const { item, ahead } = await owner('GET', 'next');
  await owner('GET', 'progress');
  await owner('PUT', `labels/${item.id}`, { label: A });
  await owner('GET', 'report');
  await owner('PUT', `labels/${ahead[0].id}`, { label: A });
  expect((await owner('GET', 'report')).warnings).toContainEqual(
    expect.stringMatching(/owner gave 1 label after/),
  );
});

it('keeps an upload inside its own folder, and names files as they were sent', async () => {
  const form = new FormData();
  form.append('logs', new Blob([`${JSON.stringify(many('u', 1, 'A')[0])}\n{`]), '../../runs/é.jsonl');
  expect((await as(server.token, 'POST', 'logs', form)).json).toMatchObject({
    added: 1,
    skipped: [{ where: expect.stringMatching(/^runs.é\.jsonl:2$/) }],
  });
});
