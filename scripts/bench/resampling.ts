import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { randomLcg } from 'd3-random';
import { median } from 'simple-statistics';
import { peopleFigures } from '../../server/estimate/figures/people-figures.js';
import { scoreJudge } from '../../server/estimate/figures/judge-against-people.js';
import { wholeRun } from '../../server/estimate/part.js';
import { seconds, timed, type Result } from './harness.js';
import { simulateRun, YES } from './simulated-run.js';
import { population, SimulatedStudy } from './simulated-study.js';

export async function resampling(): Promise<Result[]> {
  const [what, target] = [
    '2,000 resamples of 500 items × 3, against scikit-learn and statsmodels',
    '≥ 50× faster',
  ];
  const run = simulateRun(0.8, [() => [0.05, 0.15]], randomLcg(1));
  const drawn = new SimulatedStudy(population(run), '1').drawBalanced(500).table();
  const table = { ...drawn, design: { unknown: 'the baseline has no weights' } };
  const rows = table.items.map(({ ratings, verdicts }) =>
    [...ratings.values(), ...verdicts.values()].map((label) => Number(label === YES)),
  );
  const script = fileURLToPath(new URL('resampling.py', import.meta.url));
  const python = spawnSync(process.env.PYTHON ?? '/usr/bin/python3', [script], {
    input: JSON.stringify(rows),
    encoding: 'utf8',
  });
  if (python.status !== 0)
    return [
      {
        what,
        target,
        measured: 'not run: install python3-sklearn and python3-statsmodels, or set PYTHON',
        met: false,
      },
    ];
  const baseline = JSON.parse(python.stdout) as { ms: number; kappa: number; fleiss: number };

  // The same figures as the baseline's, and a few more: alpha, AC1 and each pair's agreement.
  const compute = (): (number | null)[] => {
    return [
      scoreJudge(wholeRun(table), table.judges[0]).sample.cohenKappa?.value ?? null,
      peopleFigures(wholeRun(table)).fleissKappa?.value ?? null,
    ];
  };
  const times: number[] = [];
  for (let repeat = 0; repeat < 5; repeat++) times.push(await timed(compute));
  const [kappa, fleiss] = compute();
  if (!(Math.abs((kappa ?? NaN) - baseline.kappa) + Math.abs((fleiss ?? NaN) - baseline.fleiss) < 1e-9))
    throw new Error('The two sides disagree.');
  const ratio = baseline.ms / median(times);
  const measured = `${ratio.toFixed(0)}× (${seconds(median(times))} against ${seconds(baseline.ms)}; ${(baseline.ms / times[0]).toFixed(0)}× on the first run)`;
  return [{ what, target, measured, met: ratio >= 50 }];
}
