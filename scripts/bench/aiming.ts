// What aimed draws gain over balanced ones, and whether their intervals and forecasts can be trusted.
import { geometricMean, mean } from 'simple-statistics';
import type { Aim } from '../../server/core/design.js';
import type { Figure } from '../../server/core/figure.js';
import type { LabelTable } from '../../server/core/label-table.js';
import { forecastWidth, measureGoal, type Goal } from '../../server/estimate/forecast.js';
import { wholeRun } from '../../server/estimate/part.js';
import { aligned } from '../../server/report/render/terminal.js';
import { atMost, type Result } from './harness.js';
import { hasPublicRuns, pandalm, xstest } from './public-runs.js';
import { simulateRun, trueKappa, trueRate, type Errors, type Turn } from './simulated-run.js';
import { ONE_TO_FIVE, simulateScores, trueMean, trueSpearman } from './simulated-scores.js';
import { population, type Population, type SimulatedStudy } from './simulated-study.js';
import {
  describePerformance,
  largestBias,
  lowestCoverage,
  REPLICATES,
  runTrials,
  type Performance,
} from './trials.js';

/** Smaller than the other simulated runs, as every draw walks the whole run. */
const TURNS = 5000;
const SIZE = 288;
const BATCHES = 3;
/** A study that stops early does so at this width, or at this many batches. */
const NARROW_ENOUGH = 0.2;
const MOST_BATCHES = 6;
/** Of a balanced draw only the mean width is wanted. Few replicates make it a little narrower, which favours it. */
const BASELINE_REPLICATES = 150;
/** A forecast costs as much as four intervals, and its mean error settles long before a coverage does. */
const SAMPLES_A_FORECAST = 10;

const SETTINGS: [name: string, rate: number, errors: Errors][] = [
  ['50%, 10% / 25%', 0.5, () => [0.1, 0.25]],
  ['80%, by cell', 0.8, (difficulty) => [0.15 * difficulty ** 3, 0.4 * difficulty ** 3]],
  ['94%, 2% / 5%', 0.94, () => [0.02, 0.05]],
];
const BY_CELL = SETTINGS[1];
/** The standard deviation of the logarithm of a cell's size. */
const SHAPES = { even: 0, uneven: 1 };
/** The second judge errs half as often again, and on half of the turns the two find the same things hard. */
const SECOND_JUDGE = { errors: 1.5, alike: 0.5 };

const TRUTHS: Record<Aim, (run: Turn[]) => number> = {
  kappa: (run) => trueKappa(run),
  rate: trueRate,
  difference: (run) => trueKappa(run, 1) - trueKappa(run),
};

interface Trial {
  run: string;
  aim: Aim;
  size: number;
  simulate(random: () => number): Population;
  truth(population: Population): number;
  /** Whether to go on, too, until the interval is narrow enough. */
  stopsEarly?: boolean;
}

interface Gain extends Trial {
  balancedWidth: number;
  aimed: Performance;
  stopped?: Performance;
  /** The mean of the width forecast for the last batch, over the width that resulted. */
  forecast: number;
}

const widthIn = (figure: Figure | undefined): number => (figure?.high ?? NaN) - (figure?.low ?? NaN);
const isNarrow = (figure: Figure | undefined): boolean => widthIn(figure) <= NARROW_ENOUGH;
const widthRatio = ({ aimed, balancedWidth }: Gain): number => aimed.width / balancedWidth;

function goalFor(aim: Aim, { judges }: LabelTable): Goal {
  return { aim, judges: judges.slice(0, aim === 'difference' ? 2 : 1), where: {} };
}

function measure(study: SimulatedStudy, aim: Aim, replicates = REPLICATES): Figure | undefined {
  const table = study.table();
  return measureGoal(wholeRun(table), goalFor(aim, table), replicates);
}

/** One balanced draw, against aimed draws in three batches, each labelled before the next. */
function measureGain(trial: Trial): Gain {
  const { aim, size, simulate, truth, stopsEarly = false } = trial;
  const [balanced] = runTrials({
    simulate,
    truth: (run) => [truth(run)],
    play: (study) => [measure(study.drawBalanced(size), aim, BASELINE_REPLICATES)],
  });

  const forecasts: number[] = [];
  let samples = 0;
  const [aimed, stopped] = runTrials({
    simulate,
    truth: (run) => (stopsEarly ? [truth(run), truth(run)] : [truth(run)]),
    play(study) {
      const figures: (Figure | undefined)[] = [];
      for (let batch = 1; batch < BATCHES; batch++) {
        study.drawAimed(size / BATCHES, aim);
        figures.push(stopsEarly && !figures.some(isNarrow) ? measure(study, aim) : undefined);
      }
      const atFullSize = measure(study.drawAimed(size / BATCHES, aim), aim);
      figures.push(atFullSize);
      if (samples++ % SAMPLES_A_FORECAST === 0) {
        const waiting = study.table({ isLabelled: (_, draw) => draw < BATCHES - 1 });
        forecasts.push((forecastWidth(waiting, goalFor(aim, waiting)).width ?? NaN) / widthIn(atFullSize));
      }

      while (stopsEarly && !figures.some(isNarrow) && figures.length < MOST_BATCHES)
        figures.push(measure(study.drawAimed(size / BATCHES, aim), aim));
      return [atFullSize, figures.find(isNarrow) ?? figures.at(-1)];
    },
  });
  const gain = { ...trial, balancedWidth: balanced.width, aimed, stopped, forecast: mean(forecasts) };
  console.error(describeGain(gain).join('  '));
  return gain;
}

function describeGain(gain: Gain): string[] {
  const { run, aim, size, balancedWidth, aimed, stopped, forecast } = gain;
  const performances = [aimed, stopped].map((one) => (one ? describePerformance(one) : ''));
  return [
    run,
    aim,
    `${size}`,
    ...performances,
    ...[balancedWidth, widthRatio(gain), forecast].map((value) => value.toFixed(2)),
  ];
}

function print(gains: Gain[]): void {
  const columns = [
    'Run',
    'Aim',
    'Items',
    'Aimed',
    'Stopped early',
    'Balanced width',
    'Width ratio',
    'Forecast ratio',
  ];
  console.log(
    `Aimed draws: bias, coverage and mean width\n${aligned([columns, ...gains.map(describeGain)])}`,
  );
}

function honesty(what: string, gains: Gain[]): Result[] {
  const all = gains.flatMap(({ aimed, stopped }) => (stopped ? [aimed, stopped] : [aimed]));
  const coverage = 100 * mean(all.map((one) => one.coverage));
  const miss = Math.max(...gains.map(({ forecast }) => Math.abs(forecast - 1)));
  return [
    largestBias(`${what}: largest bias`, all),
    {
      what: `${what}: mean coverage`,
      measured: `${coverage.toFixed(1)}%`,
      target: '≥ 94.5%',
      met: coverage >= 94.5,
    },
    lowestCoverage(`${what}: lowest coverage`, all, 91),
    atMost(`${what}: the forecast's mean error`, 100 * miss, 25, 'the worst case', '%'),
  ];
}

function narrowing(what: string, gains: Gain[], limit: number): Result {
  const ratios = gains.map(widthRatio);
  const range = `from ${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  return atMost(`${what}, against a balanced draw`, geometricMean(ratios), limit, range);
}

function simulatedGains(aim: Aim, shape: keyof typeof SHAPES, settings = SETTINGS): Gain[] {
  return settings.map(([name, rate, errors]) => {
    const second: Errors = (difficulty) => {
      const [miss, falseAlarm] = errors(difficulty);
      return [SECOND_JUDGE.errors * miss, SECOND_JUDGE.errors * falseAlarm];
    };
    const judges = aim === 'difference' ? [errors, second] : [errors];
    const options = { turns: TURNS, categories: 8, unevenness: SHAPES[shape], alike: SECOND_JUDGE.alike };
    return measureGain({
      run: `${shape}, ${name}`,
      aim,
      size: SIZE,
      simulate: (random) => population(simulateRun(rate, judges, random, options)),
      truth: ({ run }) => TRUTHS[aim](run),
      stopsEarly: aim === 'kappa' && shape === 'uneven',
    });
  });
}

export function aimedKappa(): Result[] {
  const [even, uneven] = [simulatedGains('kappa', 'even'), simulatedGains('kappa', 'uneven')];
  print([...even, ...uneven]);
  return [
    narrowing("Kappa's interval on even runs", even, 1.05),
    narrowing("Kappa's interval on uneven runs", uneven, 0.7),
    ...honesty('Aimed at kappa', [...even, ...uneven]),
  ];
}

export function aimedDifference(): Result[] {
  const gains = [
    ...simulatedGains('difference', 'even', [BY_CELL]),
    ...simulatedGains('difference', 'uneven', [BY_CELL]),
  ];
  print(gains);
  return [
    narrowing("The interval of two judges' difference", gains, 0.6),
    ...honesty('Aimed at a difference', gains),
  ];
}

export function aimedRate(): Result[] {
  const gains = simulatedGains('rate', 'uneven', [BY_CELL]);
  print(gains);
  return honesty('Aimed at the rate', gains);
}

export function aimedLevels(): Result[] {
  const judge = { noise: 0.2, offset: 0.1, blunders: 0.05 };
  const shape = { turns: TURNS, categories: 8, unevenness: SHAPES.uneven };
  const truths = [
    ['kappa', trueSpearman],
    ['rate', trueMean],
  ] as const;
  const gains = truths.map(([aim, truth]) =>
    measureGain({
      run: 'uneven, 1 to 5',
      aim,
      size: SIZE,
      simulate: (random) => population(simulateScores(ONE_TO_FIVE, 0.7, [judge], random, shape), ONE_TO_FIVE),
      truth: ({ run }) => truth(run),
      stopsEarly: true,
    }),
  );
  print(gains);
  return honesty('Aimed on levels', gains);
}

export function aimedPublic(): Result[] {
  if (!hasPublicRuns()) {
    console.error('Skipped: there is no ../shared/public-data folder.');
    return [];
  }
  const runs = [
    { run: 'XSTest', whole: xstest(), size: 96 },
    { run: 'PandaLM', whole: pandalm(), size: SIZE },
  ];
  const gains = runs.flatMap(({ run, whole, size }) =>
    (['kappa', 'difference'] as const).map((aim) =>
      measureGain({ run, aim, size, simulate: () => whole, truth: () => TRUTHS[aim](whole.run) }),
    ),
  );
  print(gains);
  return honesty('Aimed draws on public data', gains);
}
