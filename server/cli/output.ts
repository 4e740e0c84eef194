import { once } from 'node:events';
import { sumBy } from '../core/collections.js';
import { printable, count } from '../core/text.js';

/** What the user typed to start judgecheck, going by the script that npm says it is running. */
const TYPED: Record<string, string | undefined> = {
  'node scripts/start.js': 'npm start --',
  judgecheck: 'npx judgecheck',
};
const typed = TYPED[process.env.npm_lifecycle_script?.replaceAll('"', '') ?? ''] ?? 'judgecheck';

/** A line that is safe on a terminal, in which a suggested command can be run as it stands. */
function asLine(text: string): string {
  return `${printable(text).replaceAll('`judgecheck ', `\`${typed} `)}\n`;
}

function print(text: string): void {
  process.stdout.write(asLine(text));
}

/** A terminal would obey control characters. There they are written as JSON escapes, and elsewhere as they are. */
function forStdout(data: string): string {
  if (!process.stdout.isTTY) return data;
  const escape = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return data.replace(/[^\P{Cc}\n\t]/gu, escape);
}

/** Prints data that has a format of its own, no faster than it is read. */
export async function printAll(pieces: Iterable<string>): Promise<void> {
  for (const piece of pieces) {
    if (!process.stdout.write(forStdout(piece))) await once(process.stdout, 'drain');
  }
}

/** Progress, warnings and hints. They stay off stdout, which holds only the result. */
export function warn(text: string): void {
  process.stderr.write(asLine(text));
}

export function sayNext(next: string): void {
  warn(`\nNext: ${next}`);
}

export function printJson(result: unknown): void {
  process.stdout.write(forStdout(`${JSON.stringify(result, null, 2)}\n`));
}

/** Prints a result as one JSON document, or in words followed by what to do next. */
export function show({ json }: { json?: boolean }, result: unknown, words: () => string, next: string): void {
  if (json) return printJson(result);
  print(words());
  sayNext(next);
}

/** A line that is rewritten as work goes on, on a terminal only. Empty text clears it. */
export function status(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${printable(text)}`);
}

/** Shows a sign of life for as long as the work takes. */
export async function whileBusy<Result>(sign: string, work: () => Promise<Result>): Promise<Result> {
  status(sign);
  try {
    return await work();
  } finally {
    status('');
  }
}

/** With more distinct scores than this, their range and mean are shown instead of a count of each. */
const MOST_LISTED = 11;

/** "3 attempt, 1 failed", "3 scored 1, 5 scored 2, 0 failed" or "80 scores from 2 to 97 (mean 51.3), 0 failed". */
export function describeCounts(verdicts: Record<string, number>): string {
  const { failed = 0, ...answers } = verdicts;
  const counts = Object.entries(answers);
  const areScores = counts.every(([answer]) => Number.isFinite(Number(answer)));
  const parts = areScores ? describeScores(counts) : counts.map(([label, n]) => `${n} ${label}`);
  return [...parts, `${failed} failed`].join(', ');
}

function describeScores(counts: [score: string, n: number][]): string[] {
  const sorted = counts.toSorted(([a], [b]) => Number(a) - Number(b));
  if (sorted.length <= MOST_LISTED) return sorted.map(([score, n]) => `${n} scored ${score}`);
  const total = sumBy(sorted, ([, n]) => n);
  const mean = sumBy(sorted, ([score, n]) => Number(score) * n) / total;
  const [[least], [greatest]] = [sorted[0], sorted[sorted.length - 1]];
  return [`${count(total, 'score')} from ${least} to ${greatest} (mean ${Number(mean.toPrecision(3))})`];
}

export function hasOnlyFailures({ failed, ...labels }: Record<string, number>): boolean {
  return failed > 0 && Object.values(labels).every((n) => n === 0);
}
