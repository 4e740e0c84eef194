// A study held in memory, which is drawn by the product's own samplers and read by its own estimator.
import { countBy, groupBy } from '../../server/core/collections.js';
import type { Aim, Cell, Draw, DrawKind, Outside, Stratum } from '../../server/core/design.js';
import type { Where } from '../../server/core/fields.js';
import type { LabelTable, RatedItem } from '../../server/core/label-table.js';
import { groupFinder } from '../../server/core/scales/bins.js';
import type { ScaleSpec } from '../../server/core/scales/rules.js';
import { rulesFor } from '../../server/core/scales/scales.js';
import { planAimedDraw, planMinedDraw, type JudgedCell } from '../../server/sampling/aimed.js';
import { planBalancedDraw } from '../../server/sampling/balanced.js';
import { cutCell, inheritCells } from '../../server/sampling/earlier-draws.js';
import { seedForDraw } from '../../server/sampling/pick.js';
import { sliceRun } from '../../server/sampling/slices.js';
import type { PlannedStratum } from '../../server/sampling/strata.js';
import { NO, RATERS, YES, type Turn } from './simulated-run.js';
import { FAILED } from '../../server/core/task.js';

const FIELDS = ['model', 'turn', 'category'];
const YES_OR_NO: ScaleSpec = { scale: 'nominal', labels: [YES, NO], positive: [YES] };

/** A run with what all its studies share. They are drawn by the first judge. */
export interface Population {
  run: Turn[];
  spec: ScaleSpec;
  judges: string[];
  cells: Cell[];
  /** The cells with the first judge's verdict, and cut by the first two judges'. */
  byVerdicts: [JudgedCell[], JudgedCell[]];
}

export function population(run: Turn[], spec: ScaleSpec = YES_OR_NO): Population {
  const { chooseCuts, position, value } = rulesFor(spec);
  const verdict = (unit: number): string => run[unit].verdicts[0];
  const answered = [...run.keys()].filter((unit) => verdict(unit) !== FAILED);
  const cuts = chooseCuts(countBy(answered, verdict));
  const findBin = groupFinder(cuts, position);
  const findGroup = (answer: string): string => (answer === FAILED ? FAILED : findBin(answer));
  const cellKey = (unit: number): string =>
    `${findGroup(verdict(unit))} ${Object.values(run[unit].fields).join()}`;
  const cells = [...groupBy(run.keys(), cellKey).values()].map((units) => ({
    group: findGroup(verdict(units[0])),
    fields: run[units[0]].fields,
    units,
    lots: units.map((unit) => run[unit].lot),
    findScore: cuts && verdict(units[0]) !== FAILED ? (unit: number) => value(verdict(unit)) : undefined,
  }));
  const byFirst = cells.map((cell) => ({ ...cell, verdicts: [cell.group] }));
  const byBoth = cells.flatMap((cell) =>
    cutCell(cell, (unit) => run[unit].verdicts[1]).map(([second, piece]) => ({
      ...piece,
      verdicts: [cell.group, second],
    })),
  );
  const judges = run[0].verdicts.map((_, index) => `judge ${index + 1}`);
  return { run, spec, cells, judges, byVerdicts: [byFirst, byBoth] };
}

/** What has happened to the drawn items. By default all are labelled, and every judge has seen all. */
export interface Progress {
  isLabelled?(unit: number, draw: number): boolean;
  isJudged?(judge: number, draw: number): boolean;
  /** Why the items without labels have none, if they aren't just waiting. */
  unanswered?: RatedItem['unanswered'];
  /** How many of the simulated annotators take part. */
  raters?: number;
  outside?: Outside[];
}

export class SimulatedStudy {
  private readonly draws: (Omit<Draw, 'strata'> & { strata: Stratum[] })[] = [];
  private readonly takenBy = new Map<number, number>();

  constructor(
    private readonly population: Population,
    private readonly seed: string,
  ) {}

  drawBalanced(allotment: number, where: Where = {}): this {
    const drawn = new Set([...this.takenBy.keys()].filter((unit) => !this.isMined(unit)));
    const earlier = this.draws.findLast(({ kind }) => kind === 'balanced')?.strata ?? [];
    const { cells } = this.population;
    const wasAimed = this.draws.some(({ kind }) => kind === 'aimed');
    const { strata } = planBalancedDraw({
      cells: wasAimed ? inheritCells(cells, { draws: this.draws, takenBy: this.takenBy }) : cells,
      earlier: earlier.filter(({ members }) => members.some((unit) => drawn.has(unit))),
      drawn,
      reserved: new Set(this.takenBy.keys()),
      allotment,
      fields: FIELDS,
      sideGroups: [FAILED],
      where,
      seed: this.nextSeed('balanced'),
      drawNumber: this.draws.length + 1,
    });
    return this.record('balanced', strata, null);
  }

  /** Every item that was drawn before is taken to be labelled. A difference is that of the first two judges. */
  drawAimed(allotment: number, aim: Aim): this {
    const { run, spec, judges, byVerdicts } = this.population;
    const isPaired = aim === 'difference';
    const taken = [...this.takenBy.keys()];
    const { strata } = planAimedDraw({
      cells: byVerdicts[Number(isPaired)],
      history: { draws: this.draws, takenBy: this.takenBy },
      reserved: new Set(taken),
      target: spec.scale === 'nominal' ? { aim, ...spec } : null,
      references: new Map(taken.map((unit) => [unit, run[unit].reference])),
      allotment,
      sideGroups: [FAILED],
      where: {},
      seed: this.nextSeed('aimed'),
    });
    return this.record('aimed', strata, isPaired ? [judges[0], judges[1]] : null);
  }

  /** Draws among the turns on which the first two judges differ. */
  mine(allotment: number): this {
    const { run, judges } = this.population;
    const units = [...run.keys()].filter((unit) => run[unit].verdicts[0] !== run[unit].verdicts[1]);
    const contested = { units, lots: units.map((unit) => run[unit].lot) };
    const stratum = planMinedDraw(contested, allotment, this.nextSeed('mined'), new Set(this.takenBy.keys()));
    return this.record('mined', [stratum], [judges[0], judges[1]]);
  }

  table(progress: Progress = {}): LabelTable {
    const {
      isLabelled = () => true,
      isJudged = () => true,
      unanswered = null,
      raters,
      outside = [],
    } = progress;
    const { run, spec, judges, cells } = this.population;
    const { reference: combine, evenSplit } = rulesFor(spec);
    const verdictCells = cells.map((cell) => ({
      ...cell,
      verdict: cell.group === FAILED ? null : cell.group,
    }));
    const countFailed = (units: number[]) => ({
      failed: new Map([[judges[0], units.filter((unit) => run[unit].verdicts[0] === FAILED).length]]),
    });
    const { slices, sliceByUnit } = sliceRun(verdictCells, this.draws, this.takenBy, countFailed);
    const items = [...this.takenBy].map(([unit, draw]): RatedItem => {
      const { fields, conversation, ratings, reference, verdicts } = run[unit];
      const labelled = isLabelled(unit, draw);
      const given = labelled ? ratings.slice(0, raters) : [];
      const asked = judges.flatMap((name, judge): [string, string][] =>
        isJudged(judge, draw) ? [[name, verdicts[judge]]] : [],
      );
      const isWhole = given.length === ratings.length;
      return {
        id: `${unit}`,
        conversation,
        fields,
        slice: sliceByUnit.get(unit),
        mined: this.isMined(unit),
        ratings: new Map(given.map((label, index) => [RATERS[index], label])),
        reference: labelled && isWhole ? reference : combine(given),
        split: isWhole ? undefined : evenSplit(given),
        verdicts: new Map(asked.filter(([, verdict]) => verdict !== FAILED)),
        failed: asked.filter(([, verdict]) => verdict === FAILED).map(([name]) => name),
        adjudicated: false,
        unanswered: labelled ? null : unanswered,
      };
    });
    return {
      ...spec,
      annotators: RATERS,
      judges,
      fields: [],
      items,
      design: { draws: [...this.draws], slices, samplingJudge: judges[0], setApart: null, outside },
      facts: null,
      sources: [],
      warnings: [],
    };
  }

  private isMined(unit: number): boolean {
    return this.draws[this.takenBy.get(unit) ?? -1]?.kind === 'mined';
  }

  private nextSeed(kind: DrawKind): string {
    return seedForDraw(this.seed, [...this.draws, { kind }]);
  }

  private record(kind: DrawKind, strata: PlannedStratum[], pair: Draw['pair']): this {
    for (const { picked } of strata) for (const unit of picked) this.takenBy.set(unit, this.draws.length);
    this.draws.push({ kind, strata, pair });
    return this;
  }
}
