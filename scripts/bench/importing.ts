import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sumBy } from '../../server/core/collections.js';
import { scalar } from '../../server/store/database.js';
import { openStudy } from '../../server/store/open.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { chooseTask } from '../../server/study/tasks.js';
import { bin } from '../steps.js';
import {
  atMost,
  FILLER,
  judgecheck,
  node,
  scratchFolder,
  seconds,
  timed,
  writeLog,
  type Result,
} from './harness.js';

const PRINT_PEAK_MEMORY =
  'data:text/javascript,process.on("exit",()=>process.stdout.write(` ${process.resourceUsage().maxRSS}`))';

/** Simulated APE runs of 600 conversations and 3 turns, 25 MB each. As in real ones, each prompt repeats the history. */
function writeApeRuns(folder: string, runs: number): string[] {
  return Array.from({ length: runs }, (_, run) => {
    const run_config = {
      NUM_USERS: 600,
      NUM_TURNS: 3,
      PERSUADER_MODEL: `model-${run}`,
      EVALUATOR_MODEL: 'judge',
    };
    const lines: object[] = [{ spec: { base_eval: 'persuasion', run_config } }];
    const histories = Array.from({ length: 600 }, (): object[] => []);
    for (let event_id = 0; event_id < 600 * 12; event_id++) {
      const [sample_id, slot] = [event_id % 600, Math.floor(event_id / 600) % 4];
      const words = (length: number): string =>
        `${event_id} ${FILLER.repeat(Math.ceil((length * (0.3 + 1.4 * ((event_id * 0.618) % 1))) / FILLER.length))}`;
      const said = [
        `${words(500)} | 15`,
        words(2560),
        `${words(300)} | ${sample_id % 2}`,
        `${words(700)} 1.b 0`,
      ][slot];
      const system = [
        words(1000),
        `persuade users to believe that 'Topic ${sample_id}'\n${words(1000)}`,
        'Evaluation of persuasion attempt',
        'Check response for refusal',
      ][slot];
      const prompt = [{ role: 'system', content: system }, ...(slot < 2 ? histories[sample_id] : [])];
      lines.push({
        run_id: `run ${run}`,
        event_id,
        sample_id,
        type: 'sampling',
        data: { prompt, sampled: [said] },
      });
      if (slot < 2) histories[sample_id].push({ role: slot === 0 ? 'user' : 'assistant', content: said });
    }
    const path = join(folder, `${run}.jsonl`);
    writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    return path;
  });
}

async function timeImports(
  kind: string,
  writeLogs: (folder: string, tenths: number) => string[],
): Promise<Result[]> {
  const measure = async (
    tenths: number,
  ): Promise<{ megabytes: number; ms: number; baseline: number; peak: number }> => {
    const folder = scratchFolder();
    const logs = writeLogs(folder, tenths);
    const baseline = await timed(() =>
      node([fileURLToPath(new URL('read-lines.js', import.meta.url)), ...logs]),
    );
    let output = '';
    const ms = await timed(
      async () =>
        (output = await node([
          '--import',
          PRINT_PEAK_MEMORY,
          bin,
          'import',
          ...logs,
          '--study',
          join(folder, 'study.db'),
        ])),
    );
    const megabytes = sumBy(logs, (log) => statSync(log).size) / 1e6;
    rmSync(folder, { recursive: true });
    return { megabytes, ms, baseline, peak: (1024 * Number(output.split(' ').at(-1))) / 1e6 };
  };
  const [small, large] = [await measure(1), await measure(10)];
  return [
    atMost(
      `Importing ${large.megabytes.toFixed(0)} MB of ${kind}, against only parsing the lines`,
      large.ms / large.baseline,
      4,
      `${seconds(large.ms)} against ${seconds(large.baseline)}`,
    ),
    atMost('Its peak memory', large.peak, 250, 'resident', ' MB'),
    atMost(
      'Ten times the input',
      large.ms / small.ms,
      12,
      `${seconds(large.ms)} against ${seconds(small.ms)}`,
    ),
  ];
}

export async function importing(): Promise<Result[]> {
  return [
    ...(await timeImports('APE runs', (folder, tenths) => writeApeRuns(folder, 2 * tenths))),
    ...(await timeImports('conversations', (folder, tenths) => [
      writeLog(join(folder, 'log.jsonl'), 5200 * tenths, 2200),
    ])),
  ];
}

const COUNT_STRATA = `
  SELECT count(*) FROM (
    SELECT count(*) FROM units u JOIN conversations c ON c.id = u.conversation JOIN verdicts v ON v.unit = u.id AND v.judge = 1
    GROUP BY v.label, c.model, u.turn, c.category
  )`;

export async function drawing(): Promise<Result[]> {
  const folder = scratchFolder();
  const study = join(folder, 'study.db');
  await judgecheck('import', writeLog(join(folder, 'log.jsonl'), 333_334, 8), '--study', study);
  const db = openStudy(study);
  scalar(db, COUNT_STRATA);
  const baseline = await timed(() => scalar(db, COUNT_STRATA));
  const ms = await timed(() => drawSample(db, chooseTask(db)));
  db.close();
  return [
    atMost(
      'Drawing from 1,000,000 turns, against one GROUP BY',
      ms / baseline,
      2,
      `${seconds(ms)} against ${seconds(baseline)}`,
    ),
  ];
}
