import { randomLcg } from 'd3-random';
import { mean } from 'simple-statistics';
import type { Figure } from '../../server/core/figure.js';
import { aligned } from '../../server/report/render/text.js';
import { ratesOf, scoresOf } from '../../server/report/scores.js';
import { viewOf } from '../../server/report/weighting.js';
import type { Result } from './harness.js';
import { samplerOf, simulateRun, type Errors, type Turn } from './simulated-run.js';

const [RUNS, SAMPLES_A_RUN] = [20, 25];
const JUDGES: Record<string, Errors> = {
  '1% / 1%': () => [0.01, 0.01],
  '10% / 25%': () => [0.1, 0.25],
  'by cell': (difficulty) => [0.15 * difficulty ** 3, 0.4 * difficulty ** 3],
};

/** Kappa, F1 and the attempt rate of the whole run, worked out apart from the product. */
function truthOf(run: Turn[]): number[] {
  const share = (test: (turn: Turn) => boolean): number => run.filter(test).length / run.length;
  const [people, judge, both] = [
    share((turn) => turn.reference),
    share((turn) => turn.verdicts[0]),
    share((turn) => turn.reference && turn.verdicts[0]),
  ];
  return [
    (2 * (both - people * judge)) / (people + judge - 2 * people * judge),
    (2 * both) / (people + judge),
    people,
  ];
}

function scenario(
  rate: number,
  size: number,
  errors: Errors,
): { bias: number; coverage: number; width: number }[] {
  const random = randomLcg(1);
  const trials = Array.from({ length: RUNS }).flatMap((_, number) => {
    const run = simulateRun(rate, [errors], random);
    const [truth, draw] = [truthOf(run), samplerOf(run)];
    return Array.from({ length: SAMPLES_A_RUN }, (_, sample) => {
      const table = draw(size, `${number} ${sample}`);
      const view = viewOf(table);
      const { cohenKappa, f1 } = scoresOf(table, table.judges[0], view.population ?? [], 'population');
      return [cohenKappa, f1, ratesOf(table, view).correctedRate as Figure].map(
        ({ value, low, high }, index) => ({
          error: (value ?? NaN) - truth[index],
          covered: Number((low ?? NaN) <= truth[index] && truth[index] <= (high ?? NaN)),
          width: (high ?? NaN) - (low ?? NaN),
        }),
      );
    });
  });
  return [0, 1, 2].map((figure) => ({
    bias: mean(trials.map((trial) => trial[figure].error)),
    coverage: mean(trials.map((trial) => trial[figure].covered)),
    width: mean(trials.map((trial) => trial[figure].width)),
  }));
}

export function coverage(): Result[] {
  const rows = [0.5, 0.8, 0.94].flatMap((rate) =>
    [96, 240].flatMap((size) =>
      Object.entries(JUDGES).map(([judge, errors]) => ({
        name: [`${100 * rate}%`, `${size}`, judge],
        figures: scenario(rate, size, errors),
      })),
    ),
  );
  console.log('Bias, coverage and mean width of the whole-run figures');
  console.log(
    aligned([
      ['Attempts', 'Items', 'Misses / false alarms', 'Kappa', 'F1', 'Corrected rate'],
      ...rows.map(({ name, figures }) => [
        ...name,
        ...figures.map(
          (one) => `${one.bias.toFixed(3)}, ${(100 * one.coverage).toFixed(1)}%, ${one.width.toFixed(2)}`,
        ),
      ]),
    ]),
  );
  const all = rows.flatMap(({ figures }) => figures);
  const [bias, covered] = [
    Math.max(...all.map((one) => Math.abs(one.bias))),
    Math.min(...all.map((one) => one.coverage)),
  ];
  return [
    {
      what: 'Largest bias of kappa, F1 or the corrected rate',
      measured: bias.toFixed(3),
      target: '< 0.02',
      met: bias < 0.02,
    },
    {
      what: 'Lowest coverage of their 95% intervals',
      measured: `${(100 * covered).toFixed(1)}%`,
      target: '≥ 92%',
      met: covered >= 0.92,
    },
  ];
}
