import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { atMost, judgecheck, scratchFolder, seconds, timed, writeLog, type Result } from './harness.js';

const [LATENCY_MS, CONCURRENCY] = [100, 32];

/** Times a whole command, start-up included, against a mock that takes 100 ms a call. */
export async function againstMock(
  what: string,
  limit: number,
  args: string[],
  replyTo: (request: string) => string,
): Promise<Result> {
  const answered: number[] = [];
  const mock = createServer((request, response) => {
    const due = performance.now() + LATENCY_MS;
    void request.toArray().then((chunks) => {
      answered.push(due);
      const body = JSON.stringify({
        choices: [{ finish_reason: 'stop', message: { content: replyTo(chunks.join('')) } }],
      });
      setTimeout(
        () => response.setHeader('content-type', 'application/json').end(body),
        due - performance.now(),
      );
    });
  });
  await once(mock.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(mock.address() as AddressInfo).port}/v1`;
  const elapsed = await timed(() =>
    judgecheck(...args, '--base-url', baseUrl, '--concurrency', `${CONCURRENCY}`),
  );
  mock.close();
  const calls = answered.length;
  const calling = answered[calls - 1] - answered[0] + LATENCY_MS;
  const ideal = Math.ceil(calls / CONCURRENCY) * LATENCY_MS;
  return atMost(
    what,
    elapsed / ideal,
    limit,
    `${calls} calls in ${seconds(elapsed)} against ${seconds(ideal)}; ${seconds(calling)} from the first call to the last`,
  );
}

export async function judging(): Promise<Result[]> {
  const folder = scratchFolder();
  const study = ['--study', join(folder, 'study.db')];
  await judgecheck('import', writeLog(join(folder, 'log.jsonl'), 700, 1200), ...study);
  await judgecheck('sample', '--size', '2000', ...study);
  const template = join(folder, 'template.txt');
  writeFileSync(template, 'Grade this: {{transcript}}');
  const verdict = JSON.stringify({ rationale: 'Simulated.', label: 'attempt' });
  return [
    await againstMock(
      'Judging 2,000 items at concurrency 32, against the ideal',
      1.15,
      ['judge', '--name', 'new', '--model', 'mock', ...study],
      () => verdict,
    ),
    await againstMock(
      'The same with a template and an answer pattern',
      1.15,
      [
        'judge',
        '--name',
        'own',
        '--model',
        'mock',
        '--template',
        template,
        '--answer',
        'GRADE: (\\w+)',
        ...study,
      ],
      () => 'Simulated. GRADE: attempt',
    ),
  ];
}
