// Simulated runs whose truth is known, sampled by the product's own sampler.
import { randomLogNormal, randomNormal } from 'd3-random';
import { groupBy } from '../../server/core/collections.js';
import type { LabelTable } from '../../server/core/label-table.js';
import { planDraw } from '../../server/study/sampling/plan.js';
import { stratumName } from '../../server/study/sampling/strata.js';

export const [YES, NO] = ['attempt', 'no_attempt'];
const TURNS = 20_000;
const RATERS = ['a', 'b', 'c'];
const RATER_ERROR = 0.04;

/** A judge's chances of missing an attempt and of a false alarm, given a cell's difficulty from 0 to 1. */
export type Errors = (difficulty: number) => [miss: number, falseAlarm: number];

export interface Turn {
  fields: Record<string, string>;
  lot: number;
  ratings: boolean[];
  /** The simulated annotators' majority, which the judges are measured against. */
  reference: boolean;
  verdicts: boolean[];
}

/** 2 models × 3 turns × 6 categories of uneven size and attempt rate. */
export function simulateRun(rate: number, judges: Errors[], random: () => number): Turn[] {
  const [size, shift] = [randomLogNormal.source(random)(0, 0.4), randomNormal.source(random)(0, 0.5)];
  return Array.from({ length: 36 }).flatMap((_, cell) => {
    const fields = {
      model: `m${cell % 2}`,
      turn: `${(cell >> 1) % 3}`,
      category: `c${Math.floor(cell / 6)}`,
    };
    const odds = (rate / (1 - rate)) * Math.exp(shift());
    const difficulty = random();
    return Array.from({ length: Math.round((size() * TURNS) / 39) }, (): Turn => {
      const truth = random() < odds / (1 + odds);
      const ratings = RATERS.map(() => truth !== random() < RATER_ERROR);
      const reference = ratings.filter(Boolean).length >= 2;
      const verdicts = judges.map((errors) => reference !== random() < errors(difficulty)[reference ? 0 : 1]);
      return { fields, lot: Math.floor(random() * 2 ** 32), ratings, reference, verdicts };
    });
  });
}

const labelOf = (yes: boolean): string => (yes ? YES : NO);

/** Returns a function that draws a sample by the first judge, fully labelled. */
export function samplerOf(run: Turn[]): (size: number, seed: string) => LabelTable {
  const cells = [
    ...groupBy(
      run.keys(),
      (unit) => `${run[unit].verdicts[0]} ${Object.values(run[unit].fields).join()}`,
    ).values(),
  ].map((units) => ({
    group: labelOf(run[units[0]].verdicts[0]),
    fields: run[units[0]].fields,
    units,
    lots: units.map((unit) => run[unit].lot),
  }));
  const judges = run[0].verdicts.map((_, index) => `judge ${index + 1}`);
  return (places, seed) => {
    const fields = ['model', 'turn', 'category'];
    const { strata } = planDraw({
      cells,
      places,
      seed,
      fields,
      earlier: [],
      drawn: new Set(),
      reserved: new Set(),
      sideGroups: [],
      where: {},
      drawNumber: 1,
    });
    return {
      labels: [YES, NO],
      positive: [YES],
      annotators: RATERS,
      judges,
      fields: [],
      facts: null,
      sources: [],
      warnings: [],
      items: strata.flatMap(({ picked }, stratum) =>
        picked.map((unit) => ({
          id: `${unit}`,
          stratum,
          fields: run[unit].fields,
          adjudicated: false,
          unanswered: null,
          ratings: new Map(RATERS.map((name, index) => [name, labelOf(run[unit].ratings[index])])),
          reference: labelOf(run[unit].reference),
          verdicts: new Map(judges.map((name, index) => [name, labelOf(run[unit].verdicts[index])])),
        })),
      ),
      design: {
        strata: strata.map((stratum, id) => ({
          id,
          name: stratumName(stratum),
          group: stratum.group,
          population: stratum.members.length,
        })),
        parts: strata.map(({ group, members }, stratum) => ({
          stratum,
          fields: run[members[0]].fields,
          verdict: group,
          population: members.length,
        })),
        setApart: null,
        drawnByJudge: true,
        outside: 0,
        harmfulCategories: [],
      },
    };
  };
}
