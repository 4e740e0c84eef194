// Many samples of runs whose truth is known, summed up as bias, coverage and width.
import { randomLcg } from 'd3-random';
import { mean } from 'simple-statistics';
import { noFigure, type Figure } from '../../server/core/figure.js';
import type { LabelTable } from '../../server/core/label-table.js';
import { bootstrap, type Evidence } from '../../server/estimate/bootstrap.js';
import { runEvidence } from '../../server/estimate/evidence.js';
import { wholeRun } from '../../server/estimate/part.js';
import type { Differences, Scores } from '../../server/estimate/scales/figure-names.js';
import type { Scale } from '../../server/estimate/scales/scale.js';
import { scaleFor } from '../../server/estimate/scales/scale-for.js';
import { referenceAndVerdicts } from '../../server/estimate/usable.js';
import { aligned } from '../../server/report/render/terminal.js';
import type { Result } from './harness.js';
import { SimulatedStudy, type Population } from './simulated-study.js';

const RUNS = Number(process.env.BENCH_RUNS ?? 20);
const SAMPLES_A_RUN = 25;
/** A quarter of a report's, for speed. It costs the intervals about half a point of coverage. */
export const REPLICATES = Number(process.env.BENCH_REPLICATES ?? 500);

export interface Case {
  simulate(random: () => number): Population;
  truth(population: Population): number[];
  /** Plays one study, and gives a figure for each true value. */
  play(study: SimulatedStudy, random: () => number): (Figure | null | undefined)[];
}

export interface Performance {
  bias: number;
  /** A figure that has no interval counts as a miss. */
  coverage: number;
  width: number;
  zeroWidths: number;
}

/** How each of a case's figures performs, over 500 samples by default. */
export function runTrials({ simulate, truth, play }: Case): Performance[] {
  const random = randomLcg(1);
  const trials = Array.from({ length: RUNS }).flatMap((_, run) => {
    const population = simulate(random);
    const trueValues = truth(population);
    return Array.from({ length: SAMPLES_A_RUN }, (_, sample) => {
      const figures = play(new SimulatedStudy(population, `${run} ${sample}`), random);
      return trueValues.map((trueValue, index) => ({
        trueValue,
        ...(figures[index] ?? noFigure('missing')),
      }));
    });
  });
  return trials[0].map((_, index) => {
    const own = trials.map((trial) => trial[index]);
    const widths = own.flatMap(({ low, high }) => (low === null || high === null ? [] : high - low));
    const covering = own.filter(
      ({ low, high, trueValue }) => (low ?? NaN) <= trueValue && trueValue <= (high ?? NaN),
    );
    return {
      bias: mean(own.flatMap(({ value, trueValue }) => (value === null ? [] : value - trueValue))),
      coverage: covering.length / own.length,
      width: mean(widths),
      zeroWidths: widths.filter((width) => width < 1e-9).length,
    };
  });
}

function onWholeRun<Value>(
  table: LabelTable,
  judges: string[],
  compute: (evidence: Evidence, scale: Scale) => Value,
): Value | undefined {
  const scale = scaleFor(table, judges.length > 0 ? judges : table.judges.slice(0, 1));
  const evidence = runEvidence(wholeRun(table), referenceAndVerdicts(...judges), scale);
  return 'reason' in evidence ? undefined : compute({ ...evidence, replicates: REPLICATES }, scale);
}

export function runScores(table: LabelTable, judge = 0): Scores | undefined {
  return onWholeRun(table, [table.judges[judge]], (evidence, scale) => scale.score(evidence));
}

export function runDifferences(table: LabelTable): Differences | undefined {
  return onWholeRun(table, table.judges.slice(0, 2), (evidence, scale) => scale.differences(evidence));
}

export function runLevel(table: LabelTable): Figure | undefined {
  return onWholeRun(table, [], (evidence, scale) => bootstrap(evidence, scale.level).level);
}

export interface Row {
  name: string[];
  figures: Performance[];
}

export function printRows(title: string, columns: string[], rows: Row[]): Performance[] {
  const cells = rows.map(({ name, figures }) => [...name, ...figures.map(describePerformance)]);
  console.log(`${title}: bias, coverage and mean width\n${aligned([columns, ...cells])}`);
  return rows.flatMap(({ figures }) => figures);
}

export function describePerformance({ bias, coverage, width }: Performance): string {
  return `${bias.toFixed(3)}, ${(100 * coverage).toFixed(1)}%, ${width.toFixed(2)}`;
}

export function largestBias(what: string, all: Performance[], limit = 0.02): Result {
  const bias = Math.max(...all.map((one) => Math.abs(one.bias)));
  return { what, measured: bias.toFixed(3), target: `≤ ${limit}`, met: bias <= limit };
}

export function lowestCoverage(what: string, all: Performance[], percent = 92): Result {
  const lowest = 100 * Math.min(...all.map(({ coverage }) => coverage));
  return { what, measured: `${lowest.toFixed(1)}%`, target: `≥ ${percent}%`, met: lowest >= percent };
}
