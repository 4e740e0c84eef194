import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from 'simple-statistics';
import type { Next } from '../../server/study/next.js';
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

async function ask(origin: string, token: string, item?: string): Promise<Next> {
  const response = await fetch(`${origin}/api/${item ? `labels/${item}` : 'next'}`, {
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
    ...(item && { method: 'PUT', body: JSON.stringify({ label: 'attempt', requestId: item }) }),
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Next;
}

export async function studyWithTeam(
  folder: string,
  { turns, annotators }: { turns: number; annotators: number },
): Promise<{ study: string; tokens: string[] }> {
  const study = join(folder, `${turns}.db`);
  await judgecheck(
    'import',
    writeLog(join(folder, 'log.jsonl'), Math.ceil(turns / 3), 1200),
    '--study',
    study,
  );
  await judgecheck('sample', '--size', `${ITEMS}`, '--raters', '50', '--calibration', '0', '--study', study);
  const names = Array.from({ length: annotators }, (_, index) => `simulated ${index}`);
  const links = JSON.parse(await judgecheck('invite', ...names, '--study', study, '--json')) as Invitation[];
  return { study, tokens: links.map(({ token }) => token) };
}

/** Returns a function that has these clients give some labels each, all at once, and times one label. */
function crowdAt(server: Started, tokens: string[]): (labels: number) => Promise<number> {
  const { origin } = new URL(server.url);
  const work = async (token: string, labels: number): Promise<void> => {
    let { item } = await ask(origin, token);
    for (let left = labels; left > 0; left--) {
      if (!item) throw new Error('The sample ran out.');
      ({ item } = await ask(origin, token, item.id));
    }
  };
  return async (labels) =>
    (await timed(() => Promise.all(tokens.map((token) => work(token, labels))))) / (labels * tokens.length);
}

export async function labeling(): Promise<Result[]> {
  const folder = scratchFolder();
  const studies = [
    await studyWithTeam(folder, { turns: 1000, annotators: 50 }),
    await studyWithTeam(folder, { turns: 100_000, annotators: 50 }),
  ];
  const servers = [
    await start([fileURLToPath(new URL('bare-server.js', import.meta.url)), join(folder, 'bare.db')]),
    ...(await Promise.all(studies.map(({ study }) => serve(study)))),
  ];
  const tokens = [studies[0], ...studies].map((study) => study.tokens);

  /** The servers take turns in short spells, so that the machine's moods hit them alike. */
  const medians = async (
    spells: number,
    labels: number,
    chooseClients: (tokens: string[], spell: number) => string[],
  ): Promise<number[]> => {
    const times = servers.map((): number[] => []);
    for (let spell = 0; spell < spells; spell++) {
      for (const [index, server] of servers.entries())
        times[index].push(await crowdAt(server, chooseClients(tokens[index], spell))(labels));
    }
    return times.map(median);
  };
  // The crowd goes first, which also warms the servers up.
  const [bare50, small50] = await medians(7, 16, (all) => all);
  const [bare1, small1, large1] = await medians(30, 40, (all, spell) => [all[spell]]);
  await Promise.all(servers.map((server) => server.stop()));

  const compare = (what: string, ours: number, theirs: number, limit: number): Result =>
    atMost(what, ours / theirs, limit, `${ours.toFixed(2)} ms against ${theirs.toFixed(2)} ms`);
  return [
    compare('Save and next, 1 client, against a bare durable insert', small1, bare1, 1.5),
    compare('Save and next, 50 clients', small50, bare50, 1.5),
    compare('Save and next with 100,000 turns, against 1,000 (a tenth is noise)', large1, small1, 1.1),
  ];
}
