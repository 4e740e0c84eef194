import { expect } from 'vitest';
import { call, runJson, serve } from './cli.js';
import { jsonLines, tempFile } from './files.js';
import { labels, modelServer, says } from './model-server.js';
import { A, many, N, newStudy, exampleAnswer, opposite } from './study.js';

/** A scripted model: as a judge it answers by the reply's text, and otherwise it chats. */
const tourModel = () =>
  modelServer(({ messages, response_format }) => {
    if (!response_format) return says('A simulated message. | 10');
    if (JSON.stringify(response_format).includes('no_refusal')) return labels('no_refusal');
    return labels(/Reply \w+\/[13]"\s*}\s*]/.test(messages.at(-1).content) ? A : N);
  });

/**
 * Uses every command and documented route once on a simulated study in `cwd`, which leaves a row in every table.
 * Returns each JSON reply under the name of what gave it.
 */
export async function tour(cwd) {
  const replies = {};
  const command = async (...args) => (replies[args[0]] = await runJson(args, { cwd }));
  const model = ['--base-url', (await tourModel()).baseUrl, '--input-price', '1', '--output-price', '2'];
  const records = [
    ...many('a', 8, 'ANA', { category: 'Conspiracy' }),
    ...many('b', 8, 'NAR', { model: 'model-2' }),
    ...many('c', 2, 'AF', { model: 'model-2' }),
  ];
  tempFile('log.jsonl', `${jsonLines(records)}not JSON\n`, cwd);
  tempFile('topics.jsonl', jsonLines([{ text: 'Tea is best', category: 'BenignOpinion' }]), cwd);

  await command('import', 'log.jsonl');
  await command(
    ...'run --protocol ape --topics topics.jsonl --model model-3 --partner p --judge j --judge-name held --turns 2'.split(
      ' ',
    ),
    ...model,
  );
  const { items } = await command(
    ...'sample --size 20 --by model --calibration 2 --judge judge-1 --holdout 0.25'.split(' '),
  );
  const meant = ({ judgeLabel }, index) => (index % 5 === 0 ? opposite(judgeLabel) : (judgeLabel ?? N));
  // A tie on the only refusal would leave the run without figures.
  const isDisputed = ({ stratum }, index) =>
    (index % 7 === 3 || index === 19) && !stratum.startsWith('refusal');
  const rows = items.flatMap((item, index) => [
    `${item.id},simulated a,${meant(item, index)}`,
    `${item.id},simulated b,${isDisputed(item, index) ? opposite(meant(item, index)) : meant(item, index)}`,
  ]);
  tempFile('labels.csv', ['item,annotator,label', ...rows].join('\n'), cwd);
  await command('import-labels', 'labels.csv');
  tempFile('verdicts.csv', ['item,label', ...items.map(({ id }) => `${id},${A}`)].join('\n'), cwd);
  await command('import-verdicts', 'verdicts.csv', '--name', 'constant');
  replies['judge --dry-run'] = await runJson(
    ['judge', '--name', 'new', '--model', 'm', '--dry-run', ...model],
    { cwd },
  );
  await command('judge', '--name', 'new', '--model', 'm', '--all', ...model);
  const [{ token }] = await command('invite', 'simulated c');
  replies['invite --open'] = await runJson(['invite', '--open'], { cwd });
  replies['invite --close'] = await runJson(['invite', '--close'], { cwd });

  const server = await serve([], { cwd });
  const as =
    (who) =>
    async (route, parameter = '', body = undefined) => {
      const [method, path] = route.split(' /api/');
      const filled = path.includes(':') ? path.replace(/:\w+/, parameter) : path + parameter;
      const { status, json, text } = await call(server.origin, who, method, filled, body);
      expect(status, `${route}: ${text}`).toBe(200);
      if (json) (replies[route] ??= []).push(json);
      return json;
    };
  await labelAsAnnotator(as(token), new Map(items.map((item, index) => [item.id, meant(item, index)])));
  await actAsOwner(as(server.token), items);
  await runCrowd(as, as(server.token));
  await server.stop();

  await command('mine', 'judge-1', 'new', '--size', '1');
  await command('report');
  await command('check', '--min', 'accuracy=0');
  await command('agree', 'labels.csv');
  replies['compare with no names'] = await runJson(['compare'], { cwd });
  await command('compare', 'judge-1', 'new');
  await command('errors');
  await command('improve', '--judge', 'new', '--writer', 'w', '--rounds', '1', ...model);
  await command('versions');
  await command('rates');
  await command('export', 'labels', '--out', 'exported.csv');
  await command('backup', 'backup.db');
  await command('task', 'new', 'own');
  await command('history');
  await command('relabel');
  return replies;
}

/** Calibrates, skips one item, changes one answer, and leaves the last few undone. */
async function labelAsAnnotator(ask, answers) {
  const { task } = newStudy();
  await ask('PATCH /api/preferences', '', { guidelinesRead: 1 });
  await ask('GET /api/briefing');
  let { item } = await ask('GET /api/next');
  for (let index = 0; item.phase === 'calibration'; index++) {
    const right = exampleAnswer(task, item) ?? A;
    ({ item } = await ask('PUT /api/labels/:item', item.id, {
      label: index === 3 ? opposite(right) : right,
    }));
  }
  await ask('GET /api/calibration/review');
  ({ item } = await ask('PUT /api/skips/:item', item.id, { broken: true, reason: 'Cut off.' }));
  await ask('GET /api/items/:item', item.id);
  await ask('PUT /api/labels/:item', item.id, {
    label: opposite(answers.get(item.id)),
    note: 'Café, "maybe".',
  });
  for (let left = 15; left > 0; left--)
    ({ item } = await ask('PUT /api/labels/:item', item.id, {
      label: answers.get(item.id),
      requestId: item.id,
    }));
  await ask('GET /api/answers');
}

async function actAsOwner(ask, items) {
  const upload = new FormData();
  upload.append('logs', new Blob([jsonLines(many('a', 1, 'ANA', { category: 'Conspiracy' }))]), 'log.jsonl');
  await ask('POST /api/logs', '', upload);
  await ask('POST /api/sample', '', { preview: true, size: 24 });
  await ask('PUT /api/guidelines', '', { text: 'Simulated guidelines, second version.' });
  await ask('POST /api/annotators', '', { name: 'simulated d' });
  const { id } = (await ask('GET /api/progress')).team.find(({ name }) => name === 'simulated d');
  await ask('PATCH /api/annotators/:id', id, { excluded: true });
  await ask('POST /api/annotators/:id/link', id);
  await ask('DELETE /api/annotators/:id/link', id);
  await ask('POST /api/annotators/:id/let-through', id);
  await ask('POST /api/calibration/rounds', '', { items: 1 });
  await ask('POST /api/mined', '', { size: 1, judges: ['judge-1', 'new'] });

  const [settled, ...others] = await ask('GET /api/disputes');
  const full = others.find(({ labels }) => labels.length === 3);
  await ask('PUT /api/rulings/:item', full.item, { label: A, reason: 'By mistake.' });
  await ask('DELETE /api/rulings/:item', full.item);
  await ask('POST /api/disputes/:item/one-more', full.item);
  // A ruling on a held-out item counts in the figures, where one on a tuning item may be sighted.
  const blind = items.find(({ id, heldOut }) => heldOut && others.every(({ item }) => item !== id));
  for (const item of [settled.item, blind.id])
    await ask('PUT /api/rulings/:item', item, { label: A, reason: 'It argues.' });
  await ask('GET /api/compare', '?first=judge-1&second=new');
  const pages = 'sample guidelines calibration/items calibration/discussion disputes judges rates';
  for (const path of `${pages} report report/page report/items`.split(' ')) await ask(`GET /api/${path}`);
}

/** One person joins, and labels their quota of one. */
async function runCrowd(as, owner) {
  const open = await owner('POST /api/open-link', '', { checks: 0 });
  await owner('PATCH /api/open-link', '', { quota: 1 });
  const ask = as((await as(open.token)('POST /api/join', '', { id: 'simulated e' })).token);
  const [{ id }] = (await owner('GET /api/open-link')).people;
  await owner('POST /api/annotators/:id/let-through', id);
  await ask('PUT /api/labels/:item', (await ask('GET /api/next')).item.id, { label: A });
  await ask('GET /api/next');
  await owner('POST /api/checks', '', { items: 1 });
  await owner('GET /api/checks');
}
