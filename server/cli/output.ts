import { printable } from '../core/text.js';

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Progress, warnings and hints. They stay off stdout, which holds only the result. */
export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Prints a result as one JSON document, or in words followed by what to do next. */
export function show({ json }: { json?: boolean }, result: unknown, words: () => string, next: string): void {
  if (json) return void process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
  print(words());
  warn(`\nNext: ${next}`);
}

/** A line that is rewritten as work goes on, on a terminal only. Empty text clears it. */
export function status(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}
