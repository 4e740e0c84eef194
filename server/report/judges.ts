import { heldOutPart, type LabelTable, type RatedItem } from '../core/label-table.js';
import { bootstrap } from '../stats/bootstrap.js';
import { majority, mostFrequent } from '../stats/majority.js';
import { judgeAgainstPeople, raterAgainstOthers } from '../stats/statistics.js';
import { codingOf, fullScoresOf, inBothScopes, kindOf, scoreJudge } from './scores.js';
import type { BothScopes, CeilingRow, JudgeReport } from './types.js';
import { observe, viewOf, type View, type WeightedItem } from './weighting.js';

export function hasDroppedOut({ ratings, reference, unanswered }: RatedItem): boolean {
  return reference === null && (ratings.size > 0 || unanswered !== null);
}

export function judgeReportOf(table: LabelTable, name: string, view: View): JudgeReport {
  const rescore = (referenceOf: (item: RatedItem) => string | null): BothScopes => {
    const changed = {
      ...table,
      items: table.items.map((item) => ({ ...item, reference: referenceOf(item) })),
    };
    return scoreJudge(changed, name, viewOf(changed));
  };
  const supposing = (suppose: (item: RatedItem, verdict: string) => string | undefined): BothScopes =>
    rescore((item) => {
      const verdict = item.verdicts.get(name);
      return hasDroppedOut(item) && verdict !== undefined ? (suppose(item, verdict) ?? null) : item.reference;
    });
  const held = heldOutPart(table);
  return {
    name,
    failed: view.labelled.filter(({ item }) => !item.verdicts.has(name)).length,
    ...inBothScopes(view, (items, scope) => fullScoresOf(table, name, items, scope)),
    ceiling: table.annotators.flatMap((annotator) => ceilingOf(table, name, annotator, view.sample)),
    bounds: table.items.some(hasDroppedOut)
      ? {
          allRight: supposing((_, verdict) => (table.labels.includes(verdict) ? verdict : undefined)),
          allWrong: supposing((item, verdict) => labelAgainst(table, item, verdict)),
        }
      : null,
    heldOut: held ? scoreJudge(held, name, viewOf(held)) : null,
    withoutAdjudication:
      table.annotators.length > 0 && table.items.some(({ adjudicated }) => adjudicated)
        ? rescore(({ ratings }) => majority(ratings.values()))
        : null,
  };
}

/** A label that makes the verdict wrong: on the other side of positive if there is one, and one that people gave if they did. */
export function labelAgainst(
  { labels, positive }: LabelTable,
  { ratings }: RatedItem,
  verdict: string,
): string | undefined {
  const tied = mostFrequent(ratings.values());
  const others = [...labels.filter((label) => tied.includes(label)), ...labels].filter(
    (label) => label !== verdict,
  );
  return others.find((label) => positive.includes(label) !== positive.includes(verdict)) ?? others.at(0);
}

function ceilingOf(
  table: LabelTable,
  judge: string,
  annotator: string,
  sample: WeightedItem[],
): CeilingRow[] {
  const coding = codingOf(table, [judge]);
  const othersSay = ({ ratings }: RatedItem): string | null =>
    majority([...ratings].flatMap(([name, label]) => (name === annotator ? [] : label)));
  const shared = sample.filter(
    ({ item }) => item.ratings.has(annotator) && item.verdicts.has(judge) && othersSay(item) !== null,
  );
  if (shared.length === 0) return [];
  const score = (
    answerOf: (item: RatedItem) => string | undefined,
    statistic: ReturnType<typeof judgeAgainstPeople>,
  ): CeilingRow['person'] => {
    const observations = observe(shared, (item) => [
      coding.code(othersSay(item)),
      coding.code(answerOf(item)),
    ]);
    const { accuracy, cohenKappa, f1 } = bootstrap(observations, statistic, { scope: 'sample' });
    return { accuracy, cohenKappa, f1 };
  };
  return [
    {
      annotator,
      person: score(({ ratings }) => ratings.get(annotator), raterAgainstOthers(coding)),
      judge: score(({ verdicts }) => verdicts.get(judge), judgeAgainstPeople(coding, kindOf(table, judge))),
    },
  ];
}
