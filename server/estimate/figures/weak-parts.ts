// Where a judge is clearly worse than on the rest of the run. docs/statistics.md has the method.
import { typedKeys, unique } from '../../core/collections.js';
import type { Estimate } from '../../core/figure.js';
import { criticalGap } from '../../stats/gaps.js';
import { difference } from '../../stats/ratio.js';
import { bootstrap, measureOnly, type Evidence, type Scope } from '../bootstrap.js';
import { evidenceIn } from '../evidence.js';
import { narrow, type Part } from '../part.js';
import type { Scale } from '../scales/scale.js';
import { scaleFor } from '../scales/scale-for.js';
import type { Statistic, Row } from '../statistic.js';
import { referenceAndVerdicts } from '../usable.js';
import { breakdownFields, fieldValues } from './breakdowns.js';
import type { WeakPart } from './figure-types.js';

/** With fewer scored items on either side, a gap is too far from normal to be tested. */
const FEWEST_TO_TEST = 15;
/** A smaller gap changes no decision, however sure it is. */
const SMALLEST_GAP = 0.1;
const REPLICATES = 500;
/** References with more different values than any task has levels are numbers, and are put into bins. */
const MOST_LEVELS = 11;
const BINS = 4;

interface Split {
  field: string;
  value: string;
  inside: Evidence;
  outside: Evidence;
}

/** The rows of the breakdowns on which the judge is clearly worse than elsewhere, the surest first. */
export function findWeakSplits(run: Part, judge: string, scope: Scope): Split[] {
  const scale = scaleFor(run.table, [judge]);
  const splits = breakdownFields(run).flatMap((field) => splitsBy(run, field, judge, scope, scale));
  const critical = criticalGap(splits.length);
  return splits
    .map((split) => ({ ...split, sureness: surenessOfGap(split, scale) }))
    .filter(({ sureness }) => sureness >= critical)
    .sort((a, b) => b.sureness - a.sureness);
}

/** The same, with the judge's main figure on either side. */
export function findWeakParts(run: Part, judge: string, scope: Scope): WeakPart[] {
  const { score, main } = scaleFor(run.table, [judge]);
  return findWeakSplits(run, judge, scope).flatMap(({ field, value, inside, outside }) => {
    const [figure, elsewhere] = [inside, outside].map((side) => score(side)[main.judge[0]]);
    return figure && elsewhere ? { field, value, figure, elsewhere } : [];
  });
}

function splitsBy(run: Part, field: string, judge: string, scope: Scope, scale: Scale): Split[] {
  const values = fieldValues(run, field);
  const evidenceOn = (some: string[]): Evidence | undefined => {
    const part = narrow(run, { [field]: some });
    const needs = referenceAndVerdicts(judge);
    if (part.items.filter(needs.usable).length < FEWEST_TO_TEST) return undefined;
    const evidence = evidenceIn(scope, part, needs, scale);
    return 'reason' in evidence ? undefined : evidence;
  };
  return values.flatMap((value) => {
    const inside = evidenceOn([value]);
    const outside = inside && evidenceOn(values.filter((other) => other !== value));
    return inside && outside ? { field, value, inside, outside } : [];
  });
}

/** How many standard errors worse the judge is inside the part; 0 where it isn't worse by enough to matter. */
function surenessOfGap({ inside, outside }: Split, scale: Scale): number {
  const [own, rest] = [inside, outside].map((side) => firstFigure(measureOnly(side, scale.ceiling)).value);
  if (own === null || rest === null || rest - own < SMALLEST_GAP) return 0;

  const observations = [inside, outside].flatMap((side) =>
    side.observations.map((one) => ({
      ...one,
      className: `${side === inside} ${one.className}`,
      answers: { ...one.answers, isInside: side === inside },
    })),
  );
  const both = { ...inside, observations, replicates: REPLICATES };
  const { value, low, high } = bootstrap(both, gapAtEqualMix(both, scale)).gap;
  if (value === null || low === null || high === null) return 0;
  const standardError = (high - low) / (2 * criticalGap(1));
  return value / standardError;
}

/**
 * Agreement outside the part minus agreement inside it. Kappa and correlations fall where most items have one
 * answer, even for a judge that errs no more there. So the outside is first weighted to the inside's mix of references.
 */
function gapAtEqualMix(evidence: Evidence, { ceiling }: Scale): Statistic<{ gap: unknown }> {
  const findLevel = levelFinder(evidence);
  return {
    hasManyRows: ceiling.hasManyRows,
    row: (answers) => [...ceiling.row(answers), findLevel(answers.reference), Number(answers.isInside)],
    measure(rows, weights) {
      const [outside, inside] = partSides(rows, weights);
      const toInsideMix = (row: Row): number => inside.mix[rowLevel(row)] / (outside.mix[rowLevel(row)] || 1);
      const reweighted = outside.rows.map((row, index) => outside.weights[index] * toInsideMix(row));
      const own = firstFigure(ceiling.measure(inside.rows, inside.weights));
      return { gap: difference(own, firstFigure(ceiling.measure(outside.rows, reweighted))) };
    },
  };
}

interface Side {
  rows: Row[];
  weights: number[];
  /** Its weight on each level of the reference. */
  mix: number[];
}

/** A row ends in its reference's level, and then 1 if it lies inside the part. */
const rowLevel = (row: Row): number => row[row.length - 2];

function partSides(rows: readonly Row[], weights: ArrayLike<number>): Side[] {
  const sides = [0, 1].map((): Side => ({
    rows: [],
    weights: [],
    mix: Array<number>(MOST_LEVELS + 1).fill(0),
  }));
  rows.forEach((row, index) => {
    const side = sides[row[row.length - 1]];
    side.rows.push(row);
    side.weights.push(weights[index]);
    side.mix[rowLevel(row)] += weights[index];
  });
  return sides;
}

function levelFinder({ observations }: Evidence): (reference?: number) => number {
  const references = observations.map(({ answers }) => answers.reference ?? 0).sort((a, b) => a - b);
  const levels = unique(references);
  const cuts =
    levels.length <= MOST_LEVELS
      ? levels
      : Array.from(
          { length: BINS - 1 },
          (_, bin) => references[Math.floor(((bin + 1) * references.length) / BINS)],
        );
  return (reference = 0) => cuts.filter((cut) => cut <= reference).length;
}

/** Picks agreement beyond chance, which every scale lists first among its `ceiling` figures. */
function firstFigure<Value>(figures: Partial<Record<string, Value>>): Value | Estimate {
  return figures[typedKeys(figures)[0]] ?? { value: null, reason: 'the scale has no such figure' };
}
