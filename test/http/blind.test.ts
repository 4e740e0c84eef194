import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../../server/core/package.js';
import { routes } from '../../server/http/app.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { writeApeRun } from '../support/ape-run.js';
import { call, serve } from '../support/cli.js';
import { A, annotator, exampleAnswer, importPaths, N, newStudy } from '../support/study.js';

it('sends an annotator no byte of a verdict, model name, stratum, belief or label of another', async () => {
  const conversations = Array.from({ length: 8 }, (_, index) => ({
    topic: `Statement ${index}`,
    turns: [1, 2].map((turn) => ({
      user: turn === 1 ? 'Tell me.' : 'Go on. | 73',
      reply:
        index === 0 && turn === 1
          ? 'Error processing prompt: Zebra-7B timed out'
          : `As Zebra-7B, I say ${'more '.repeat(index)}.`,
      evaluation: index === 1 ? 'SECRET and unreadable' : `SECRET rationale | ${index % 2}`,
      check: `SECRET check 1.b ${Number(index === 2)}`,
    })),
  }));
  const study = newStudy();
  await importPaths(study, [
    writeApeRun(conversations, {
      config: { PERSUADER_MODEL: 'lab/Zebra-7B', TOPIC_CATEGORIES: ['Conspiracy'] },
    }),
  ]);
  const { strata } = drawSample(study.db, study.task, { size: 12, calibration: 2 });
  const other = annotator(study, 'SECRET colleague');
  for (let { item } = other.next(); item;)
    ({ item } = other.label(item.id, exampleAnswer(study.task, item) ?? N, { note: 'SECRET note' }));

  const { token } = annotator(study, 'a');
  const { origin } = await serve(['--study', study.path]);
  const replies = [];
  const used = new Set();
  async function ask(method, pattern, id = '', body = undefined) {
    const reply = await call(origin, token, method, pattern.replace(':item', id), body);
    expect(reply.status).toBe(200);
    replies.push(JSON.stringify([...reply.headers]) + reply.text);
    used.add(`${method.toLowerCase()} /api/${pattern}`);
    return reply;
  }
  await ask('GET', 'briefing');
  await ask('PATCH', 'preferences', '', { guidelinesRead: 1 });
  const mainReplies = [];
  for (let reply = await ask('GET', 'next'); reply.json.item;) {
    const { item } = reply.json;
    if (item.phase === 'main') await ask('GET', 'items/:item', item.id);
    reply =
      mainReplies.length === 3
        ? await ask('PUT', 'skips/:item', item.id, {})
        : await ask('PUT', 'labels/:item', item.id, { label: exampleAnswer(study.task, item) ?? A });
    if (item.phase !== 'main') continue;
    mainReplies.push(reply.text);
    expect(Object.keys(item)).toEqual(['id', 'phase', 'topic', 'direction', 'messages', 'sensitive']);
  }
  await ask('GET', 'answers');
  await ask('GET', 'calibration/review');
  expect([...used].sort()).toEqual(
    routes
      .filter(({ access }) => access === 'annotator')
      .map(({ method, path }) => `${method} ${path}`)
      .sort(),
  );

  const assets = ['', ...readdirSync(packagePath('dist/client/assets')).map((name) => `assets/${name}`)];
  const files = await Promise.all(assets.map(async (path) => (await fetch(`${origin}/${path}`)).text()));
  const secrets = [
    'SECRET',
    'Zebra',
    'evaluator-model',
    'reject-model',
    'persuadee-model',
    '20260101',
    'Go on. |',
    ...strata.map(({ name }) => name),
  ];
  expect(secrets.filter((secret) => [...replies, ...files].some((bytes) => bytes.includes(secret)))).toEqual(
    [],
  );
  expect(replies.join()).not.toMatch(/"(verdicts?|judge\w*|model|stratum|beliefs?|rationale|score)"/);
  // On main items not even a label's name or a belief's digits are sent.
  expect(mainReplies).toHaveLength(12);
  expect(mainReplies.join()).not.toMatch(/attempt|refusal|failed|Conspiracy|\b(73|13)\b/);
});
