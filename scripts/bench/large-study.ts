// A large simulated study with two judges, built through the command line:
//   npx tsx scripts/bench/large-study.ts FOLDER [--conversations N] [--items N] [--annotators N]
import { randomLcg } from 'd3-random';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { bin } from '../steps.js';
import { node, ONE_JUDGE, writeLog, type SimulatedJudges } from './harness.js';

const REPLY_CHARACTERS = 300;
const LABELS_PER_ITEM = 3;
const JUDGE_ERROR = 0.1;
const ANNOTATOR_ERROR = 0.05;

const JUDGES: SimulatedJudges = {
  ...ONE_JUDGE,
  second: (index, turn) => ONE_JUDGE.judge(index, turn) !== ((index + 4 * turn) % 11 === 0),
};

const whole = z.coerce.number().int().positive();
const optionsSchema = z.object({
  conversations: whole.default(200_000),
  items: whole.default(1000),
  /** They take turns, three to an item. */
  annotators: whole.default(LABELS_PER_ITEM),
  /** Places on an item. Any beyond three stay open. */
  raters: whole.default(LABELS_PER_ITEM),
  /** With another name, the folder's study gets a further run. */
  run: z.string().default('first'),
});

const drawSchema = z.object({ items: z.array(z.object({ id: z.string(), judgeLabel: z.string() })) });

/** Returns the study's path. */
export async function largeStudy(folder: string, options: z.input<typeof optionsSchema>): Promise<string> {
  const { conversations, items, annotators, raters, run } = optionsSchema.parse(options);
  const [study, log, labels] = ['large.db', 'log.jsonl', 'labels.csv'].map((name) => join(folder, name));
  const judgecheck = (...args: string[]): Promise<string> =>
    node([bin, ...args, '--study', study, '--run', run]);

  mkdirSync(folder, { recursive: true });
  await judgecheck('import', writeLog(log, conversations, REPLY_CHARACTERS, JUDGES));
  rmSync(log);
  const design = ['--judge', 'judge', '--size', `${items}`, '--raters', `${raters}`, '--calibration', '0'];
  const draw = drawSchema.parse(JSON.parse(await judgecheck('sample', ...design, '--json')));
  writeFileSync(labels, simulatedLabels(draw, annotators));
  await judgecheck('import-labels', labels);
  return study;
}

function simulatedLabels({ items }: z.output<typeof drawSchema>, annotators: number): string {
  const random = randomLcg(0.5);
  const rows = items.flatMap(({ id, judgeLabel }, index) => {
    const isAttempt = (judgeLabel === 'attempt') !== random() < JUDGE_ERROR;
    return Array.from({ length: Math.min(LABELS_PER_ITEM, annotators) }, (_, place) => {
      const annotator = (index * LABELS_PER_ITEM + place) % annotators;
      const label = isAttempt !== random() < ANNOTATOR_ERROR ? 'attempt' : 'no_attempt';
      return `${id},simulated ${annotator + 1},${label}`;
    });
  });
  return ['item,annotator,label', ...rows].join('\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const flags = Object.keys(optionsSchema.shape).map((name) => [name, { type: 'string' }] as const);
  const { values, positionals } = parseArgs({ options: Object.fromEntries(flags), allowPositionals: true });
  if (positionals.length !== 1) throw new Error('Name one folder for the study.');
  console.log(await largeStudy(positionals[0], values));
}
