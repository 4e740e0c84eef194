import { printable } from '../core/text.js';

/** What the user typed to start judgecheck, going by the script that npm says it is running. */
const TYPED: Record<string, string | undefined> = {
  'node scripts/start.js': 'npm start --',
  judgecheck: 'npx judgecheck',
};
const typed = TYPED[process.env.npm_lifecycle_script?.replaceAll('"', '') ?? ''] ?? 'judgecheck';

/** A line that is safe on a terminal, in which a suggested command can be run as it stands. */
function lineOf(text: string): string {
  return `${printable(text).replaceAll('`judgecheck ', `\`${typed} `)}\n`;
}

function print(text: string): void {
  process.stdout.write(lineOf(text));
}

/** Progress, warnings and hints. They stay off stdout, which holds only the result. */
export function warn(text: string): void {
  process.stderr.write(lineOf(text));
}

export function sayNext(next: string): void {
  warn(`\nNext: ${next}`);
}

/** Prints a result as one JSON document, or in words followed by what to do next. */
export function show({ json }: { json?: boolean }, result: unknown, words: () => string, next: string): void {
  if (json) return void process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
  print(words());
  sayNext(next);
}

/** A line that is rewritten as work goes on, on a terminal only. Empty text clears it. */
export function status(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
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
