import { mean } from 'simple-statistics';
import { groupBy, mapProperties, remembered, sumBy, withLazy } from '../../core/collections.js';
import { noFigure, noLowerThan } from '../../core/figure.js';
import { hasManyAnnotators, isLabelled, type LabelTable, type RatedItem } from '../../core/label-table.js';
import { meanShare } from '../../stats/means.js';
import { wilson } from '../../stats/wilson.js';
import { bootstrap, measureOnly, type Evidence } from '../bootstrap.js';
import { reaches, USUAL_BAR } from '../conclusion.js';
import { runEvidence, sampleEvidence } from '../evidence.js';
import { sampledItems, type Part } from '../part.js';
import type { MainFigures, PeopleAgreement } from '../scales/figure-names.js';
import type { Scale } from '../scales/scale.js';
import { scaleFor } from '../scales/scale-for.js';
import { EVERYONES_LABELS, labelsFrom, SHARED_LABELS } from '../usable.js';
import { furtherScores } from './judge-against-people.js';
import type { AnnotatorRow, Figures, Humans, PeopleStanding } from './figure-types.js';

export const FEWEST_SHARED_AMONG_MANY = 10;

/** The annotators who get figures of their own: none, where the table doesn't say who gave which label. */
export const namedAnnotators = ({ annotators, nameless }: LabelTable): string[] =>
  nameless ? [] : annotators;

function measureAgreement(evidence: Evidence, scale: Scale): PeopleAgreement {
  return mapProperties(bootstrap(evidence, scale.amongPeople), (figure) => noLowerThan(-1, figure));
}

/** People's agreement on the sample, unweighted. */
export function agreementAmongPeople(part: Part): PeopleAgreement {
  const scale = scaleFor(part.table);
  return measureAgreement(sampleEvidence(part, EVERYONES_LABELS, scale), scale);
}

/** People's agreement weighted to the run, as a balanced sample has more of a rare label, which flatters kappa. */
export function agreementOnTheRun(part: Part): Humans['population'] {
  const scale = scaleFor(part.table);
  const evidence = runEvidence(part, SHARED_LABELS, scale);
  if ('reason' in evidence) return null;
  return {
    ...measureAgreement(evidence, scale),
    ...furtherScores(part, scale.further?.people ?? []).population,
  };
}

export function peopleFigures(part: Part): Humans {
  const scale = scaleFor(part.table);
  const further = (scale.further?.people ?? []).map(({ needs, statistic }) =>
    bootstrap(sampleEvidence(part, needs, scale), statistic),
  );
  const onSample = remembered(agreementAmongPeople);
  const names = scale.amongPeople.measure([], []);
  const known = {
    ...further.reduce((all, some) => ({ ...all, ...some }), {}),
    singleLabelItems: sampledItems(part).filter(({ ratings }) => ratings.size === 1).length,
  };
  return withLazy(known, {
    ...mapProperties(names, (_, name) => () => onSample(part)[name] ?? noFigure('the scale lacks it')),
    population: () => agreementOnTheRun(part),
    pairs: () => pairFigures(part),
    annotators: () => annotatorRows(part),
  });
}

export function peopleStanding(humans: Humans, { amongPeople }: MainFigures): PeopleStanding {
  const figures = humans.population ?? humans;
  const figure = figures[amongPeople] ?? figures.krippendorffAlpha;
  const outcome = reaches(figure, USUAL_BAR);
  const isHeldDown =
    outcome === 'fails' && figures.gwetAc1 && reaches(figures.gwetAc1, USUAL_BAR) !== 'fails';
  return {
    figure,
    scope: humans.population ? 'population' : 'sample',
    outcome: isHeldDown ? 'undecided' : outcome,
  };
}

export function itemsByAnnotator(items: readonly RatedItem[]): Map<string, RatedItem[]> {
  const labels = items.flatMap((item) => [...item.ratings.keys()].map((name) => ({ name, item })));
  const grouped = [...groupBy(labels, ({ name }) => name)];
  return new Map(grouped.map(([name, own]) => [name, own.map(({ item }) => item)]));
}

function pairFigures(part: Part): Humans['pairs'] {
  const { table } = part;
  const scale = scaleFor(table);
  const annotators = namedAnnotators(table);
  const labelledBy = itemsByAnnotator(sampledItems(part));
  const estimate = hasManyAnnotators(table) ? measureOnly : bootstrap;
  return annotators.flatMap((a, index) => {
    const sharedWith = itemsByAnnotator(labelledBy.get(a) ?? []);
    return annotators.slice(index + 1).flatMap((b) => {
      const items = sharedWith.get(b) ?? [];
      if (hasManyAnnotators(table) && items.length < FEWEST_SHARED_AMONG_MANY) return [];
      // The two are ordered by their answers and not their names, so that a pseudonym changes no interval.
      const answersBy = (name: string): string => items.map(({ ratings }) => ratings.get(name)).join();
      const inOrder = answersBy(a) <= answersBy(b) ? [a, b] : [b, a];
      const evidence = sampleEvidence({ ...part, items }, labelsFrom(...inOrder), scale);
      return { a, b, ...estimate(evidence, scale.betweenTwo) };
    });
  });
}

/** Each annotator against the others, beside how well the others agree on the same items, which may be the hard ones. */
function annotatorRows(part: Part): AnnotatorRow[] {
  const shared = sampledItems(part).filter(({ ratings }) => ratings.size > 1);
  const scale = scaleFor(part.table);
  const matches = new Map(shared.map((item) => [item, countMatches(item, scale)]));
  const sharedBy = itemsByAnnotator(shared);
  const couples = shared.filter(({ ratings }) => ratings.size === 2);
  const agreeing = (items: RatedItem[]): number => items.filter((item) => matches.get(item)?.all).length;
  const agreeingCouples = agreeing(couples);

  return namedAnnotators(part.table).map((name) => {
    const items = sharedBy.get(name) ?? [];
    // Where only one other person labelled an item, the others' agreement can't be measured on it. The agreement on
    // two-label items that this annotator had no part in is used instead.
    const ownCouples = items.filter(({ ratings }) => ratings.size === 2);
    const inOtherCouples = (agreeingCouples - agreeing(ownCouples)) / (couples.length - ownCouples.length);
    const shares = items.map((item) => {
      const others = item.ratings.size - 1;
      const { all = 0, byAnnotator } = matches.get(item) ?? {};
      const own = byAnnotator?.get(name) ?? 0;
      return {
        own: own / others,
        rest: others > 1 ? (all - 2 * own) / (others * (others - 1)) : inOtherCouples,
      };
    });
    const comparable = shares.filter(({ rest }) => Number.isFinite(rest));
    const isComparable = comparable.length > 0;
    return {
      name,
      agreement: meanShare((isComparable ? comparable : shares).map(({ own }) => own)),
      othersAgreement: isComparable ? mean(comparable.map(({ rest }) => rest)) : null,
    };
  });
}

/** How many others gave each annotator's label, and the sum of those counts. */
function countMatches(
  { ratings }: RatedItem,
  { matches }: Scale,
): { byAnnotator: Map<string, number>; all: number } {
  const labels = [...ratings.values()];
  const others = (label: string): number => labels.filter((other) => matches(other, label)).length - 1;
  const byAnnotator = new Map([...ratings].map(([name, label]) => [name, others(label)]));
  return { byAnnotator, all: sumBy(byAnnotator.values(), Number) };
}

/** How often each annotator and judge gives each label, on the labelled items. */
export function labelShares(part: Part): Figures['labelShares'] {
  const { table } = part;
  const items = sampledItems(part).filter(isLabelled);
  const labelledBy = itemsByAnnotator(items);
  const sharesAmong = (given: string[]): Figures['labelShares'][number]['shares'] => {
    const times = (label: string): number => given.filter((other) => other === label).length;
    return Object.fromEntries(table.labels.map((label) => [label, wilson(times(label), given.length)]));
  };
  const annotators = namedAnnotators(table).map((name) => {
    const given = (labelledBy.get(name) ?? []).flatMap(({ ratings }) => ratings.get(name) ?? []);
    return { name, kind: 'annotator' as const, shares: sharesAmong(given) };
  });
  const judges = table.judges.map((name) => {
    const given = items.flatMap(({ verdicts }) => verdicts.get(name) ?? []);
    return { name, kind: 'judge' as const, shares: sharesAmong(given) };
  });
  return [...annotators, ...judges];
}
