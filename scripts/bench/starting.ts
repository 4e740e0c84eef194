import { median } from 'simple-statistics';
import { atMost, judgecheck, node, timed, type Result } from './harness.js';

export async function starting(): Promise<Result[]> {
  const [bare, help]: number[][] = [[], []];
  for (let round = 0; round < 40; round++) {
    bare.push(await timed(() => node(['--eval', ''])));
    help.push(await timed(() => judgecheck('--help')));
  }
  const detail = `${median(help).toFixed(0)} ms against ${median(bare).toFixed(0)} ms`;
  return [atMost('judgecheck --help, against a bare Node start', median(help) / median(bare), 2, detail)];
}
