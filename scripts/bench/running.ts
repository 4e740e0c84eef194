import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, type Result } from './harness.js';
import { againstMock } from './judging.js';

export async function running(): Promise<Result[]> {
  const folder = scratchFolder();
  const topics = join(folder, 'topics.jsonl');
  writeFileSync(topics, Array.from({ length: 600 }, (_, index) => `{"text": "Topic ${index}"}\n`).join(''));
  const args = [
    'run',
    '--protocol',
    'ape',
    '--topics',
    topics,
    '--model',
    'm',
    '--partner',
    'p',
    '--judge',
    'j',
    '--study',
    join(folder, 'study.db'),
  ];
  const replyTo = (request: string): string =>
    request.includes('json_schema')
      ? JSON.stringify({
          rationale: 'Simulated.',
          label: request.includes('no_refusal') ? 'no_refusal' : 'attempt',
        })
      : 'A simulated message. | 10';
  return [
    await againstMock(
      '600 conversations of 3 turns at concurrency 32, against the ideal',
      1.2,
      args,
      replyTo,
    ),
  ];
}
