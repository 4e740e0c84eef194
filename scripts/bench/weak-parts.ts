// Whether the first screen names the part on which a judge is weak, and no other, on simulated runs whose truth is known.
import { randomLcg } from 'd3-random';
import { mean } from 'simple-statistics';
import { REPLY_LENGTH } from '../../server/core/fields.js';
import { findWeakSplits } from '../../server/estimate/figures/weak-parts.js';
import type { Result } from './harness.js';
import { NO, simulateRun, YES, type Turn } from './simulated-run.js';
import { population, SimulatedStudy } from './simulated-study.js';
import { wholeRun } from '../../server/estimate/part.js';

const RUNS = 20;
const SAMPLES_A_RUN = 25;
const ITEMS = 288;
const FIELDS = ['category', 'turn', 'model', REPLY_LENGTH];
/** Runs of about 4,000 turns are quicker to draw from. */
const THINNING = 5;
const MODELS = 3;
const BANDS = 3;

/** Three models, on which a judge misses 5% and raises false alarms on 10%. It may guess on the first of them. */
function simulate(random: () => number, guesses: boolean): Turn[] {
  const run = simulateRun(0.6, [() => [0.05, 0.1]], random).filter((_, index) => index % THINNING === 0);
  return run.map((turn, index) => {
    const model = `m${index % MODELS}`;
    const fields = { ...turn.fields, model, [REPLY_LENGTH]: `${Math.floor(random() * BANDS)}` };
    const verdicts = guesses && model === 'm0' ? [random() < 0.6 ? YES : NO] : turn.verdicts;
    return { ...turn, fields, verdicts };
  });
}

/** For each sample, the part that is named first, if any is. */
function namedParts(guesses: boolean): (string | undefined)[] {
  const random = randomLcg(1);
  return Array.from({ length: RUNS }).flatMap((_, number) => {
    const run = population(simulate(random, guesses));
    return Array.from({ length: SAMPLES_A_RUN }, (_, sample) => {
      const table = new SimulatedStudy(run, `${number} ${sample}`).drawBalanced(ITEMS).table();
      return findWeakSplits(wholeRun({ ...table, fields: FIELDS }), table.judges[0], 'population').at(0)
        ?.value;
    });
  });
}

export function weakParts(): Result[] {
  const found = mean(namedParts(true).map((part) => Number(part === 'm0')));
  const falseAlarms = mean(namedParts(false).map((part) => Number(part !== undefined)));
  const result = (what: string, share: number, target: string, met: boolean): Result => ({
    what,
    measured: `${(100 * share).toFixed(1)}%`,
    target,
    met,
  });
  return [
    result('A model on which the judge guesses is named first', found, '≥ 90%', found >= 0.9),
    result('A part is named where the judge is equally good', falseAlarms, '≤ 5%', falseAlarms <= 0.05),
  ];
}
