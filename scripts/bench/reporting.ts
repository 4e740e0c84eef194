import { randomUUID } from 'node:crypto';
import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { max, median } from 'simple-statistics';
import { z } from 'zod';
import {
  atMost,
  judgecheck,
  scratchFolder,
  seconds,
  serve,
  timed,
  writeLog,
  type Result,
} from './harness.js';
import { largeStudy } from './large-study.js';

const PAUSE_MS = 20;
const IDLE_MS = 5000;
const RESULT_PAGES = [
  'report/page',
  'report/items',
  'report/bundle',
  'rates',
  'judges',
  'compare?first=judge&second=second',
  'exports/labels',
];

type Api = (method: string, path: string, body?: object) => Promise<Response>;

const OWNERS_WORK: Record<string, (owner: Api, logs: FormData) => Promise<unknown>> = {
  'does nothing': () => sleep(IDLE_MS),
  'opens the study’s pages': (owner) => open(owner, ['briefing', 'progress', 'sample', 'disputes']),
  'previews a draw': (owner) => owner('POST', 'sample', { size: 1200, preview: true }),
  'opens every result': (owner) => open(owner, RESULT_PAGES),
  'mines 200 items': (owner) => owner('POST', 'mined', { size: 200 }),
  'uploads 10,000 conversations': (owner, logs) => owner('POST', 'logs', logs),
  'draws 1,000 more': (owner) => owner('POST', 'sample', { size: 2000 }),
  'raises the labels for each item': (owner) => owner('POST', 'sample', { raters: 5 }),
  // This comes last, as it sends the annotator to calibrate.
  'adds calibration items': (owner) => owner('POST', 'calibration/rounds', { items: 10 }),
};

async function open(owner: Api, paths: string[]): Promise<void> {
  for (const path of paths) await (await owner('GET', path)).arrayBuffer();
}

function apiFor(link: string): Api {
  const { origin, hash } = new URL(link);
  const headers = { Authorization: `Bearer ${hash.replace('#token=', '')}` };
  return async (method, path, body) => {
    const sent = body instanceof FormData ? body : JSON.stringify(body);
    const response = await fetch(`${origin}/api/${path}`, { method, headers, body: sent });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response;
  };
}

const nextSchema = z.object({ item: z.object({ id: z.string() }).nullable() });

/** Returns a function that saves a label. With no item left it changes the first one's, so that each call writes. */
async function labeler(annotator: Api): Promise<() => Promise<void>> {
  const itemIn = async (response: Response) => nextSchema.parse(await response.json()).item?.id;
  const first = await itemIn(await annotator('GET', 'next'));
  let item = first;
  let given = 0;
  return async () => {
    const body = { label: given++ % 2 ? 'attempt' : 'no_attempt', requestId: randomUUID() };
    item = await itemIn(await annotator('PUT', `labels/${item ?? first}`, body));
  };
}

/** The slowest label that is saved during each long piece of the owner's work. */
export async function reporting(): Promise<Result[]> {
  const folder = scratchFolder();
  const study = await largeStudy(folder, { raters: 4 });
  const logs = new FormData();
  // Their text is longer than the study's, which makes them new.
  logs.append('logs', await openAsBlob(writeLog(join(folder, 'more.jsonl'), 10_000, 600)), 'more.jsonl');
  const server = await serve(study);
  try {
    const invited = await judgecheck('invite', 'simulated newcomer', '--study', study, '--json');
    const [{ url }] = z.array(z.object({ url: z.string() })).parse(JSON.parse(invited));
    const label = await labeler(apiFor(url));
    const results: Result[] = [];
    for (const [what, work] of Object.entries(OWNERS_WORK)) {
      const owner = { isWorking: true };
      const working = timed(() => work(apiFor(server.url), logs)).finally(() => (owner.isWorking = false));
      const labeling = async (): Promise<number[]> => {
        const times: number[] = [];
        while (owner.isWorking) {
          times.push(await timed(label));
          await sleep(PAUSE_MS);
        }
        return times;
      };
      const [ms, times] = await Promise.all([working, labeling()]);
      const detail = `${times.length} labels in ${seconds(ms)}`;
      results.push(atMost(`The slowest label while the owner ${what}`, max(times), 100, detail, ' ms'));
    }
    return [...results, await firstScreen(study, apiFor(server.url))];
  } finally {
    await server.stop();
  }
}

/** All that the Report page waits for before it shows the conclusion. */
async function firstScreen(study: string, owner: Api): Promise<Result> {
  const [onPage, inTerminal]: number[][] = [[], []];
  for (let round = 0; round < 3; round++) {
    onPage.push(await timed(() => open(owner, ['briefing', 'progress', 'report/page?first=true'])));
    inTerminal.push(await timed(() => judgecheck('report', '--study', study)));
  }
  const [ours, plain] = [onPage, inTerminal].map(median);
  return atMost(
    'The first screen of results, against the plain report',
    ours / plain,
    1.5,
    `${seconds(ours)} against ${seconds(plain)}`,
  );
}
