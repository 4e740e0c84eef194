// What the figures cost for a crowd, on scales, and in a large study.
import { randomLcg } from 'd3-random';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin } from '../steps.js';
import { atMost, measured, scratchFolder, seconds, type Result } from './harness.js';
import { largeStudy } from './large-study.js';
import { ONE_TO_FIVE, simulateScores } from './simulated-scores.js';

function against(what: string, ms: number, baseline: number, limit: number): Result {
  return atMost(what, ms / baseline, limit, `${seconds(ms)} against ${seconds(baseline)} of processor time`);
}

async function timeAgree(rows: string[], ...flags: string[]): Promise<number> {
  const path = join(scratchFolder(), 'labels.csv');
  writeFileSync(path, rows.join('\n'));
  return (await measured([bin, 'agree', path, '--json', ...flags])).cpuMs;
}

export async function agreeing(): Promise<Result[]> {
  const judges = Array.from({ length: 6 }, (_, index) => ({ noise: 0.1 + index / 30 }));
  const run = simulateScores(ONE_TO_FIVE, 0.6, judges, randomLcg(1));

  const labelledBy = (people: number): Promise<number> => {
    const random = randomLcg(2);
    const rows = run.slice(0, 5000).flatMap(({ ratings }, item) => {
      const first = Math.floor(random() * people);
      const step = 1 + Math.floor((random() * (people - 1)) / 2);
      return ratings.map(
        (rating, place) => `${item},p${(first + place * step) % people},${Number(rating) > 3 ? 'yes' : 'no'}`,
      );
    });
    return timeAgree(['item,annotator,label', ...rows]);
  };

  const judgeNames = judges.map((_, index) => `judge${index}`);
  const scored = (scale: string, hasDecimals = false): Promise<number> => {
    const random = randomLcg(3);
    const blur = (verdict: string): string =>
      hasDecimals ? (Number(verdict) - random() / 2).toFixed(4) : verdict;
    const rows = run
      .slice(0, 6400)
      .map(({ ratings, verdicts }, item) => [item, ...ratings, ...verdicts.map(blur)].join());
    const flags = ['--raters', 'a,b,c', ...judgeNames.flatMap((name) => ['--judge', name]), '--scale', scale];
    return timeAgree([`item,a,b,c,${judgeNames.join()}`, ...rows], ...flags);
  };

  const nominal = await scored('nominal');
  return [
    against(
      'agree on 15,000 labels from 300 people, against 3',
      await labelledBy(300),
      await labelledBy(3),
      3,
    ),
    against(
      'agree on 6,400 items and 6 judges: ordinal against nominal',
      await scored('ordinal'),
      nominal,
      3,
    ),
    against('The same on an interval scale', await scored('interval'), nominal, 3),
    against('The same where the judges give decimals', await scored('interval', true), nominal, 3),
  ];
}

export async function largeReport(): Promise<Result[]> {
  const study = await largeStudy(scratchFolder(), { conversations: 200_000, items: 5000, annotators: 300 });
  const [report, rates, reading] = [
    await measured([bin, 'report', '--study', study]),
    await measured([bin, 'rates', '--json', '--study', study]),
    await measured([bin, 'sample', '--json', '--study', study]),
  ];
  return [
    against(
      'report on 200,000 conversations, 5,000 items and 300 people, against listing its sample',
      report.cpuMs,
      reading.cpuMs,
      3,
    ),
    atMost('The peak memory of rates on that study', rates.megabytes, 300, 'resident', ' MB'),
  ];
}

export async function twelveRuns(): Promise<Result[]> {
  const options = { conversations: 10_000, items: 240 };
  const [alone, folder] = [await largeStudy(scratchFolder(), options), scratchFolder()];
  let twelfth = '';
  for (let month = 1; month <= 12; month++)
    twelfth = await largeStudy(folder, { ...options, run: `month ${month}` });
  const fastest = async (study: string): Promise<number> => {
    const times: number[] = [];
    while (times.length < 5) times.push((await measured([bin, 'report', '--study', study])).cpuMs);
    return Math.min(...times);
  };
  return [
    against(
      'report on the last of twelve runs of 10,000 conversations, against that run alone',
      await fastest(twelfth),
      await fastest(alone),
      1.3,
    ),
  ];
}
