import { withLazy } from '../../core/collections.js';
import { hasHeldOut, isLabelled, type RatedItem, hasManyAnnotators } from '../../core/label-table.js';
import { measureOnly, bootstrap } from '../bootstrap.js';
import { sampleEvidence } from '../evidence.js';
import { failureRate } from '../failures.js';
import { sampledItems, withItems, type Part, withoutSetApart } from '../part.js';
import type { FullScores, Scores } from '../scales/figure-names.js';
import type { Scale } from '../scales/scale.js';
import { scaleFor } from '../scales/scale-for.js';
import { heldOutPart, isTuned, reviewedPart, scoringOf } from '../unseen.js';
import { referenceAndVerdicts, type Needs, labelsFrom } from '../usable.js';
import { itemsByAnnotator, namedAnnotators } from './people-figures.js';
import { bothScopes, inBothScopes, fullScores, scoreJudge, type BothScopes } from './judge-against-people.js';
import { thresholdFigures } from './threshold.js';
import type { JudgeReport, CeilingRow } from './figure-types.js';

export function hasDroppedOut({ ratings, reference, unanswered }: RatedItem): boolean {
  return reference === null && (ratings.size > 0 || unanswered !== null);
}

/** The labelled items on which a judge failed, and those that it was never asked about. */
export function countMissingVerdicts(
  items: RatedItem[],
  judge: string,
): { failed: number; unjudged: number } {
  const without = items.filter((item) => isLabelled(item) && !item.verdicts.has(judge));
  const failed = without.filter((item) => item.failed.includes(judge)).length;
  return { failed, unjudged: without.length - failed };
}

export function judgeFigures(run: Part, name: string): JudgeReport {
  const { table, items } = run;
  const scores = fullScores(run, name);
  const details = inBothScopes(run, referenceAndVerdicts(name), (evidence, scale) => scale.details(evidence));
  const byScore = thresholdFigures(run, name);
  const inFull = (main: Scores, scope: keyof BothScopes): FullScores =>
    // The details keep their own getters, which a spread would call.
    Object.defineProperties(
      { ...main, ...byScore?.[scope] },
      Object.getOwnPropertyDescriptors(details[scope] ?? {}),
    );
  const isAdjudicated = table.annotators.length > 0 && items.some(({ adjudicated }) => adjudicated);
  const { scored, restsOn } = scoringOf(run, [name]);
  const isReviewed = items.some(({ afterReview }) => afterReview);
  const known = {
    name,
    tuned: isTuned(table, name),
    ...countMissingVerdicts(sampledItems(run), name),
    failedShare: failureRate(run, name).share,
    populationReason: scores.populationReason,
  };
  return withLazy(known, {
    sample: () => inFull(scores.sample, 'sample'),
    population: () => scores.population && inFull(scores.population, 'population'),
    atThreshold: () => byScore?.atThreshold ?? null,
    ceiling: () => humanCeiling(run, name),
    bounds: () => (items.some(hasDroppedOut) ? boundsOnDropOuts(run, name) : null),
    heldOut: () => (hasHeldOut(table) ? bothScopes(fullScores(heldOutPart(run), name)) : null),
    unseen: () =>
      restsOn === 'held out' || restsOn === 'unseen' ? bothScopes(fullScores(scored, name)) : null,
    afterReview: () => (isReviewed ? afterReview(run, name) : null),
    withoutAdjudication: () => (isAdjudicated ? withoutAdjudication(run, name) : null),
  });
}

function afterReview(run: Part, judge: string): FullScores {
  const reviewed = withItems(reviewedPart(run), (items) =>
    items.map((item) => ({ ...item, afterReview: undefined })),
  );
  const figures = judgeFigures(reviewed, judge);
  return figures.population ?? figures.sample;
}

function rescore(run: Part, judge: string, change: (item: RatedItem) => Partial<RatedItem>): BothScopes {
  const changed = withItems(run, (items) => items.map((item) => ({ ...item, ...change(item) })));
  return bothScopes(scoreJudge(changed, judge));
}

function withoutAdjudication(run: Part, judge: string): BothScopes {
  const { reference, evenSplit } = scaleFor(run.table);
  return rescore(run, judge, ({ ratings }) => {
    const votes = [...ratings.values()];
    return { reference: reference(votes), split: evenSplit(votes) };
  });
}

function boundsOnDropOuts(run: Part, judge: string): JudgeReport['bounds'] {
  const { read, against } = scaleFor(run.table);
  const supposing = (suppose: (item: RatedItem, verdict: string) => string | undefined): BothScopes =>
    rescore(run, judge, (item) => {
      const verdict = item.verdicts.get(judge);
      if (!hasDroppedOut(item) || verdict === undefined) return {};
      return { reference: suppose(item, verdict) ?? null, split: undefined };
    });
  return {
    allRight: supposing((_, verdict) => read(verdict)),
    allWrong: supposing((item, verdict) => against(verdict, [...item.ratings.values()])),
  };
}

/** Each annotator and the judge against the other annotators' reference, on the same items of the sample. */
function humanCeiling(part: Part, judge: string): CeilingRow[] {
  const { table } = part;
  const scale = scaleFor(table, [judge]);
  const estimate = hasManyAnnotators(table) ? measureOnly : bootstrap;
  const judgeNeeds = referenceAndVerdicts(judge);
  const labelledBy = itemsByAnnotator(sampledItems(withoutSetApart(part)));

  return namedAnnotators(table).flatMap((annotator) => {
    const own = labelledBy.get(annotator) ?? [];
    const items = own.map((item) => byTheOthers(item, annotator, scale)).filter(judgeNeeds.usable);
    if (items.length === 0) return [];
    const score = (needs: Needs): CeilingRow['judge'] =>
      estimate(sampleEvidence({ ...part, items }, needs, scale), scale.ceiling);
    return { annotator, person: score(labelsFrom(annotator)), judge: score(judgeNeeds) };
  });
}

function byTheOthers(item: RatedItem, annotator: string, scale: Scale): RatedItem {
  const others = [...item.ratings].filter(([name]) => name !== annotator);
  return { ...item, reference: scale.reference(others.map(([, label]) => label)) };
}
