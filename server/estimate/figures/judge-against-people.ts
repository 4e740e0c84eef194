// A judge against the reference. Read this first: it calls each step from labels to a kappa and its interval.
// It scores the part that it is given. Leaving out tuned verdicts is the caller's job, with unseen.ts.
import { mapProperties, rememberedFor, withLazy } from '../../core/collections.js';
import { noFigure } from '../../core/figure.js';
import { bootstrap, type Evidence } from '../bootstrap.js';
import { runEvidence, sampleEvidence } from '../evidence.js';
import { withoutSetApart, type Part } from '../part.js';
import type { PairScores, Scores } from '../scales/figure-names.js';
import type { Further, Scale } from '../scales/scale.js';
import { scaleFor } from '../scales/scale-for.js';
import { referenceAndVerdicts, type Needs } from '../usable.js';

/** `sample` scores the labelled items as they are. `population` weights them to stand for the whole run. */
export interface BothScopes<Value = Scores> {
  sample: Value;
  population: Value | null;
}

export interface Scored<Value = Scores> extends BothScopes<Value> {
  /** Why `population` is null, when it is. */
  populationReason: string | null;
}

/** Computes something from the usable items twice: as they are, and weighted to stand for the run. */
export function inBothScopes<Value>(
  part: Part,
  needs: Needs,
  compute: (evidence: Evidence, scale: Scale) => Value,
): Scored<Value> {
  const scale = scaleFor(part.table, needs.judges);
  const run = runEvidence(part, needs, scale);
  return withLazy(
    { populationReason: 'reason' in run ? run.reason : null },
    {
      // The sample's scores leave out refusals, which a draw sets apart. The whole run's include them.
      sample: () => compute(sampleEvidence(withoutSetApart(part), needs, scale), scale),
      population: () => ('reason' in run ? null : compute(run, scale)),
    },
  );
}

export function scoreJudge(part: Part, judge: string): Scored {
  return inBothScopes(part, referenceAndVerdicts(judge), (evidence, scale) => scale.score(evidence));
}

/** All of a judge's figures, the scale's further ones too. It is remembered, so that a conclusion and a table show one result. */
export const fullScores = rememberedFor((part: Part, judge: string): Scored => {
  const main = scoreJudge(part, judge);
  const further = furtherScores(part, scaleFor(part.table).further?.judge(judge) ?? []);
  return withLazy(
    { populationReason: main.populationReason },
    {
      sample: () => ({ ...main.sample, ...further.sample }),
      population: () => main.population && { ...main.population, ...further.population },
    },
  );
});

/** Figures that a scale adds, each from items of its own: a pair with no majority still has votes. */
export function furtherScores(part: Part, further: Further[]): Record<'sample' | 'population', PairScores> {
  const scored = further.map(({ needs, statistic }) =>
    inBothScopes(part, needs, (evidence) => bootstrap(evidence, statistic)),
  );
  const onRun = (one: Scored<PairScores>): PairScores =>
    one.population ??
    mapProperties(one.sample, (figure) =>
      figure.value === null ? figure : noFigure(one.populationReason ?? '', figure.n),
    );
  return withLazy(
    {},
    {
      sample: (): PairScores => Object.assign({}, ...scored.map(({ sample }) => sample)),
      population: (): PairScores => Object.assign({}, ...scored.map(onRun)),
    },
  );
}

/** Only the two scopes, as the Report has them. */
export function bothScopes<Value>(scored: BothScopes<Value>): BothScopes<Value> {
  return withLazy({}, { sample: () => scored.sample, population: () => scored.population });
}
