import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from 'simple-statistics';
import type { Next } from '../../server/study/labeling.js';
import type { Invitation } from '../../server/study/team.js';
import {
  atMost,
  judgecheck,
  scratchFolder,
  serve,
  start,
  timed,
  writeLog,
  type Result,
  type Started,
} from './harness.js';

const ITEMS = 240;
/** Each round has fresh annotators label the whole sample, after others have warmed the server up. */
const [WARM_UP_PEOPLE, MEASURED_PEOPLE, ROUNDS] = [5, 5, 3];

export async function ask(origin: string, token: string, item?: string): Promise<Next> {
  const response = await fetch(`${origin}/api/${item ? `labels/${item}` : 'next'}`, {
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
    ...(item && { method: 'PUT', body: JSON.stringify({ label: 'attempt', requestId: item }) }),
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Next;
}

export async function studyWithTeam(
  folder: string,
  turns: number,
  people: number,
  size = ITEMS,
): Promise<{ study: string; tokens: string[] }> {
  const study = join(folder, `${turns}.db`);
  await judgecheck(
    'import',
    writeLog(join(folder, 'log.jsonl'), Math.ceil(turns / 3), 1200),
    '--study',
    study,
  );
  await judgecheck('sample', '--size', `${size}`, '--raters', '20', '--calibration', '0', '--study', study);
  const names = Array.from({ length: people }, (_, index) => `simulated ${index}`);
  const links = JSON.parse(await judgecheck('invite', ...names, '--study', study, '--json')) as Invitation[];
  return { study, tokens: links.map(({ token }) => token) };
}

/** Milliseconds for each label, with one client at a time or all 50 at once. */
async function timePerLabel(server: Started, tokens: string[], clients: number): Promise<number> {
  const { origin } = new URL(server.url);
  const work = async (token: string, labels: number): Promise<void> => {
    let { item } = await ask(origin, token);
    for (let left = labels; left > 0; left--) {
      if (!item) throw new Error('The sample ran out.');
      ({ item } = await ask(origin, token, item.id));
    }
  };
  for (const token of tokens.slice(0, WARM_UP_PEOPLE)) await work(token, ITEMS);
  const labels = MEASURED_PEOPLE * ITEMS;
  const team = tokens.slice(WARM_UP_PEOPLE);
  const elapsed = await timed(async () => {
    if (clients > 1) await Promise.all(team.map((token) => work(token, labels / clients)));
    else for (const token of team.slice(0, MEASURED_PEOPLE)) await work(token, ITEMS);
  });
  await server.stop();
  return elapsed / labels;
}

export async function labeling(): Promise<Result[]> {
  const folder = scratchFolder();
  const [small, large] = [
    await studyWithTeam(folder, 1000, WARM_UP_PEOPLE + 50),
    await studyWithTeam(folder, 100_000, WARM_UP_PEOPLE + 50),
  ];
  let copies = 0;
  const fresh = (): string => join(folder, `copy-${copies++}.db`);
  const product = async ({ study, tokens }: typeof small, clients: number): Promise<number> => {
    const copy = fresh();
    copyFileSync(study, copy);
    return timePerLabel(await serve(copy), tokens, clients);
  };
  const bare = async (clients: number): Promise<number> =>
    timePerLabel(
      await start([fileURLToPath(new URL('bare-server.js', import.meta.url)), fresh()]),
      small.tokens,
      clients,
    );

  const rounds: number[][] = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push([
      await bare(1),
      await product(small, 1),
      await product(large, 1),
      await bare(50),
      await product(small, 50),
    ]);
  const [bare1, small1, large1, bare50, small50] = rounds[0].map((_, index) =>
    median(rounds.map((times) => times[index])),
  );
  const compare = (what: string, ours: number, theirs: number, limit: number): Result =>
    atMost(what, ours / theirs, limit, `${ours.toFixed(2)} ms against ${theirs.toFixed(2)} ms`);
  return [
    compare('Save and next, 1 client, against a bare durable insert', small1, bare1, 1.5),
    compare('Save and next, 50 clients', small50, bare50, 1.5),
    compare('Save and next with 100,000 turns, against 1,000 (a tenth is noise)', large1, small1, 1.1),
  ];
}
