// Simulated people work in a real study, through the functions that the routes call.
import { join as joinPath } from 'node:path';
import { randomLcg } from 'd3-random';
import { mean } from 'simple-statistics';
import { getAnnotator } from '../../server/store/annotators.js';
import { openStudy } from '../../server/store/open.js';
import { setSetting } from '../../server/store/settings.js';
import { rule } from '../../server/study/adjudication.js';
import { addCheckItems, describeChecks } from '../../server/study/crowd/check-items.js';
import { changeOpenLink, join, openLink } from '../../server/study/crowd/link.js';
import { nextItems, skipItem, submitLabel } from '../../server/study/labeling.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import type { Seat } from '../../server/study/seat.js';
import { chooseTask } from '../../server/study/tasks.js';
import { annotatorWithToken } from '../../server/study/team.js';
import { InputError } from '../../server/core/errors.js';
import { judgecheck, scratchFolder, writeLog, type Result } from './harness.js';

const PEOPLE = Number(process.env.BENCH_PEOPLE ?? 400);
const [QUOTA, CHECKS, ITEMS] = [30, 20, 120];
const LEASE_MS = 15 * 60_000;

interface Habit {
  /** How often they give the right answer. */
  accuracy: number;
  skips?: (seen: number) => boolean;
  /** At the end, they try to label what they skipped. */
  goesBack?: boolean;
  leavesAfter?: number;
}

interface Outcome {
  read: number;
  labels: number;
  isStopped: boolean;
  hasCode: boolean;
  hasExitCode: boolean;
}

type Study = Pick<Seat, 'db' | 'task'>;

async function crowdStudy(log: string): Promise<Study> {
  const path = joinPath(scratchFolder(), 'study.db');
  await judgecheck('import', log, '--study', path);
  const db = openStudy(path);
  db.pragma('synchronous = OFF');
  const task = chooseTask(db, 'attempt');
  // The study's id is the secret behind the checks' places.
  setSetting(db, 'id', 'fixed');
  drawSample(db, task, { size: ITEMS, raters: PEOPLE, calibration: 0 });
  addCheckItems(db, task, CHECKS);
  for (const { item } of describeChecks(db, task))
    rule(db, task, item, { label: 'attempt', reason: 'Simulated.' });
  openLink(db, task, { people: PEOPLE, quota: QUOTA, exitCode: 'EXIT' }, '');
  return { db, task };
}

function play({ db, task }: Study, name: string, habit: Habit, random: () => number, start = 0): Outcome {
  const clock = { now: start, leaseMs: LEASE_MS };
  const id = annotatorWithToken(db, join(db, task, { id: name }, clock).token)?.id ?? 0;
  const seat = (): Seat => ({ db, task, annotator: getAnnotator(db, id) });
  const [read, skipped] = [new Set<string>(), new Array<string>()];
  let [next, labels] = [nextItems(seat(), clock), 0];
  const label = (item: string): void => {
    clock.now += 10_000;
    next = submitLabel(seat(), item, { label: random() < habit.accuracy ? 'attempt' : 'no_attempt' }, clock);
    labels++;
  };

  while (next.item && labels !== habit.leavesAfter) {
    for (const sent of [next.item, ...next.ahead]) read.add(sent.id);
    if (!habit.skips?.(labels + skipped.length)) label(next.item.id);
    else {
      skipped.push(next.item.id);
      next = skipItem(seat(), next.item.id, { broken: false }, clock);
    }
  }
  for (const item of habit.goesBack ? skipped : []) {
    try {
      label(item);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  const { code, exitCode } = next.progress;
  return {
    read: read.size,
    labels,
    isStopped: seat().annotator.excluded,
    hasCode: Boolean(code),
    hasExitCode: Boolean(exitCode),
  };
}

const share = (outcomes: Outcome[], counts: (one: Outcome) => boolean): number =>
  mean(outcomes.map((one) => Number(counts(one))));
const percent = (value: number): string => `${(100 * value).toFixed(1)}%`;
const stoppedWithin = (outcomes: Outcome[], most: number): number =>
  share(outcomes, ({ isStopped, labels }) => isStopped && labels <= most);

export async function crowds(): Promise<Result[]> {
  const log = writeLog(joinPath(scratchFolder(), 'log.jsonl'), 100, 80);
  const random = randomLcg(1);
  const crowd = async (habit: Habit): Promise<Outcome[]> => {
    const study = await crowdStudy(log);
    return Array.from({ length: PEOPLE }, (_, person) => play(study, `p${person}`, habit, random));
  };
  const results: Result[] = [];

  for (const [who, habit] of Object.entries<Habit>({
    'right 95% of the time': { accuracy: 0.95 },
    'right 95% of the time, who skip a third': { accuracy: 0.95, skips: () => random() < 1 / 3 },
    'right 95% of the time, who skip half': { accuracy: 0.95, skips: () => random() < 0.5 },
  })) {
    const outcomes = await crowd(habit);
    const stopped = stoppedWithin(outcomes, QUOTA);
    const measured = `${percent(stopped)} (${percent(share(outcomes, ({ hasCode }) => hasCode))} get the code)`;
    results.push({ what: `Stopped: careful people, ${who}`, measured, target: '≤ 1%', met: stopped <= 0.01 });
  }

  const steady = await crowd({ accuracy: 0.5 });
  for (const [who, outcomes] of Object.entries({
    'never skip': steady,
    'skip 28 items first': await crowd({ accuracy: 0.5, skips: (seen) => seen < 28 }),
    'skip half': await crowd({ accuracy: 0.5, skips: () => random() < 0.5 }),
  })) {
    const rates = [15, QUOTA].map((most) => stoppedWithin(outcomes, most));
    results.push({
      what: `Stopped within 15 and ${QUOTA} labels: guessers who ${who}`,
      measured: rates.map(percent).join(', '),
      target: 'within 5 points of those who never skip',
      met: rates[0] >= stoppedWithin(steady, 15) - 0.05 && rates[1] >= stoppedWithin(steady, QUOTA) - 0.05,
    });
  }

  const skippers = [
    ...(await crowd({ accuracy: 0.5, skips: () => true, goesBack: true })),
    ...(await crowd({ accuracy: 0.95, skips: () => random() < 0.9 })),
  ];
  const mostRead = Math.max(...skippers.map(({ read }) => read));
  const [paid, lost] = [
    share(skippers, ({ hasCode }) => hasCode),
    share(skippers, ({ hasExitCode }) => !hasExitCode),
  ];
  results.push(
    {
      what: 'Skippers who get the code, and who get no exit code',
      measured: `${percent(paid)}, ${percent(lost)}`,
      target: 'none',
      met: paid + lost === 0,
    },
    {
      what: 'The most items that a skipper reads',
      measured: String(mostRead),
      target: `≤ ${3 * QUOTA}`,
      met: mostRead <= 3 * QUOTA,
    },
  );

  const full = await crowdStudy(log);
  const places = 20;
  changeOpenLink(full.db, full.task, { people: places });
  for (let person = 0; person < places; person++)
    play(full, `left${person}`, { accuracy: 1, leavesAfter: person }, random);
  const later = Array.from({ length: places }, (_, person) =>
    play(full, `p${person}`, { accuracy: 1 }, random, 2 * LEASE_MS),
  );
  const finished = share(later, ({ hasCode }) => hasCode);
  return [
    ...results,
    {
      what: 'Places of people who left that others take and finish',
      measured: percent(finished),
      target: '100%',
      met: finished === 1,
    },
  ];
}
