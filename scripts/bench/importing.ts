import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scalar } from '../../server/store/database.js';
import { openStudy } from '../../server/store/open.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { chooseTask } from '../../server/study/tasks.js';
import { bin } from '../steps.js';
import { atMost, judgecheck, node, scratchFolder, seconds, timed, writeLog, type Result } from './harness.js';

const PRINT_PEAK_MEMORY =
  'data:text/javascript,process.on("exit",()=>process.stdout.write(` ${process.resourceUsage().maxRSS}`))';

export async function importing(): Promise<Result[]> {
  const folder = scratchFolder();
  const measure = async (
    conversations: number,
  ): Promise<{ megabytes: number; ms: number; baseline: number; peak: number }> => {
    const [log, study] = [writeLog(join(folder, 'log.jsonl'), conversations, 2200), join(folder, 'study.db')];
    const baseline = await timed(() => node([fileURLToPath(new URL('read-lines.js', import.meta.url)), log]));
    let output = '';
    const ms = await timed(
      async () =>
        (output = await node(['--import', PRINT_PEAK_MEMORY, bin, 'import', log, '--study', study])),
    );
    rmSync(study);
    return {
      megabytes: statSync(log).size / 1e6,
      ms,
      baseline,
      peak: (1024 * Number(output.split(' ').at(-1))) / 1e6,
    };
  };
  const [small, large] = [await measure(5200), await measure(52_000)];
  const size = `${large.megabytes.toFixed(0)} MB`;
  return [
    atMost(
      `Importing ${size}, against only parsing its lines`,
      large.ms / large.baseline,
      4.5,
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
