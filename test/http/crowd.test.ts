import { randomLcg } from 'd3-random';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { limitPerMinute } from '../../server/http/access.js';
import { startServer } from '../../server/http/server.js';
import { describeCrowd } from '../../server/study/crowd/crowd-members.js';
import { readLedger } from '../../server/study/ledger.js';
import { call, run, runJson, serve } from '../support/cli.js';
import { crowdStudy, rightAnswer } from '../support/crowd.js';
import { A, many, N, opposite, sampledStudy } from '../support/study.js';

afterEach(() => void vi.useRealTimers());

it('has 40 simulated people finish a study by one link, and stops no careful one', async () => {
  const study = await crowdStudy({ size: 150, raters: 3, calibrates: true, people: 40, quota: 22 });
  study.db.pragma('synchronous = OFF');
  const server = await startServer(study.db, { host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  const ask = async (token, ...request) => (await call(server.origin, token, ...request)).json;
  vi.useFakeTimers({ toFake: ['Date'], now: 0 });

  const random = randomLcg(1);
  const right = (item) => rightAnswer(study.task, item);
  const guess = () => (random() < 0.5 ? A : N);
  const guessAfterCalibration = (item) => (item.phase === 'main' ? guess() : right(item));
  const wrongAfterCalibration = (item) => (item.phase === 'main' ? opposite(right(item)) : right(item));
  const [reading, pressing] = [() => 3000 + 30_000 * random(), () => 150 + 300 * random()];
  // Each slips on every eighth item. The `stopping` benchmark has the odds for slips and guesses that fall by chance.
  const careful = Array.from({ length: 37 }, (_, index) => {
    let answered = index;
    const slips = ({ phase }) => phase === 'main' && answered++ % 8 === 0;
    const answer = (item) => (slips(item) ? opposite(right(item)) : right(item));
    return { id: `careful ${index}`, answer, pause: reading };
  });
  const everyone = [
    { id: 'presses from the start', answer: guess, pause: pressing },
    { id: 'presses after calibration', answer: guessAfterCalibration, pause: pressing },
    { id: 'is slow and always wrong', answer: wrongAfterCalibration, pause: reading },
    ...careful,
  ].map((person, index) => ({ ...person, at: index * 5000, token: '', next: undefined, phases: [] }));

  // Whoever's moment comes first acts next, so all work side by side on one simulated clock.
  for (let atWork = everyone; atWork.length > 0; atWork = atWork.filter(({ next }) => next?.item !== null)) {
    const person = atWork.reduce((first, other) => (other.at < first.at ? other : first));
    vi.setSystemTime(person.at);
    if (person.next) {
      const { item } = person.next;
      person.phases.push(item.phase);
      person.next = await ask(person.token, 'PUT', `labels/${item.id}`, { label: person.answer(item) });
    } else {
      ({ token: person.token } = await ask(study.token, 'POST', 'join', { id: person.id }));
      person.next = await ask(person.token, 'GET', 'next');
    }
    person.at += Math.round(person.pause());
  }

  expect(everyone.map(({ next }) => next.progress.code)).toEqual([...Array(3), ...Array(37).fill('DONE-42')]);
  expect(describeCrowd(study.db, study.task).people.map(({ stoppedBecause }) => stoppedBecause)).toEqual([
    expect.stringMatching(/^Failed calibration\. Answered 8 items in/),
    expect.stringMatching(/^Answered 8 items in|^Failed 4 of/),
    expect.stringMatching(/^Failed 4 of/),
    ...Array(37).fill(null),
  ]);
  const [fromStart, ...later] = everyone.slice(0, 3).map(({ phases }) => phases);
  for (const guessed of [fromStart, ...later.map((phases) => phases.filter((phase) => phase === 'main'))])
    expect(guessed.length).toBeLessThanOrEqual(15);

  const statuses = readLedger(study.db, study.task).map(({ labels }) =>
    labels.map(({ status }) => status).filter((status) => status !== 'excluded'),
  );
  expect(statuses).toEqual(Array(150).fill(['counted', 'counted', 'counted']));
  expect((await call(server.origin, study.token, 'POST', 'join', { id: 'one too many' })).status).toBe(403);
});

it('opens, changes and closes the link from the command line', async () => {
  const { path } = await sampledStudy(many('c', 4, 'AN'));
  const study = ['--study', path];
  const { origin } = await serve(study);
  const flags = '--people 1 --quota 1 --id-param student --code X7 --checks 0'.split(' ');
  const first = await runJson(['invite', '--open', ...flags, ...study]);
  expect(first).toEqual({ url: `${origin}/#join=${first.token}&idParam=student`, token: expect.any(String) });
  const join = (link, id) => call(origin, link.token, 'POST', 'join', { id });
  const statuses = async (link, ids) => {
    const found = [];
    for (const id of ids) found.push((await join(link, id)).status);
    return found;
  };

  const { token } = (await join(first, 1234)).json;
  expect(await statuses(first, ['1234', 'ben', '', ' ', null, 'x'.repeat(101), 'a\0'])).toEqual([
    409, 403, 400, 400, 400, 400, 400,
  ]);
  const second = await runJson(['invite', '--open', '--people', '5', ...study]);
  expect(await statuses(first, ['ben'])).toEqual([200]);

  await runJson(['invite', '--close', ...study]);
  expect([...(await statuses(first, ['cy'])), ...(await statuses(second, ['cy']))]).toEqual([401, 401]);
  const { item } = (await call(origin, token, 'GET', 'next')).json;
  expect((await call(origin, token, 'PUT', `labels/${item.id}`, { label: A })).json.progress.code).toBe('X7');
  expect((await run(['export', 'people', ...study])).stdout).toMatch(
    /\n1234,1,\d+,0,0,true,.*\nben,0,0,0,0,false,/,
  );
});

it.each(['', 'ana --open', '--open --close', 'ana --quota 5', '--open --checks 10', '--open --id-param a&b'])(
  'refuses `invite %s` as a wrong call',
  async (words) => expect((await run(['invite', ...words.split(' ').filter(Boolean)])).code).toBe(2),
);

it('lets one address join 60 times a minute, whatever it says of itself', async () => {
  const study = await crowdStudy({ size: 2, pool: 0 });
  const { origin } = await serve(['--study', study.path]);
  const join = (id) =>
    fetch(`${origin}/api/join`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${study.token}`, 'X-Forwarded-For': `192.0.2.${id}` },
      body: JSON.stringify({ id }),
    });
  const replies = await Promise.all(Array.from({ length: 61 }, (_, id) => join(id)));
  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(60).fill(200), 429]);
  expect(Number(replies.find(({ ok }) => !ok).headers.get('retry-after'))).toBeGreaterThan(0);
});

it('forgets a try after a minute, and counts addresses apart', () => {
  const wait = limitPerMinute(2);
  expect([wait('a', 0), wait('a', 20_000), wait('a', 30_000), wait('b', 30_000)]).toEqual([0, 0, 30, 0]);
  expect([wait('a', 60_000), wait('a', 60_000)]).toEqual([0, 20]);
});
