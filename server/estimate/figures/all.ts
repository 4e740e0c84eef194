import { countBy, unique, withLazy } from '../../core/collections.js';
import {
  hasHeldOut,
  isLabelled,
  knownDesign,
  type DropCause,
  type RatedItem,
} from '../../core/label-table.js';
import { REPLICATES } from '../bootstrap.js';
import { usualConclusion } from '../conclusion.js';
import { MOST_UNSEEN } from '../evidence.js';
import { modelGaps, type ModelGap } from '../models-differ.js';
import { narrow, sampledItems, type Part } from '../part.js';
import { levelIn } from '../scales/figure-names.js';
import { scaleFor } from '../scales/scale-for.js';
import { findGap } from '../uncovered.js';
import { countTries, heldOutPart, scoredPart } from '../unseen.js';
import { breakdowns } from './breakdowns.js';
import { conversationMeans } from './conversation-means.js';
import { runCoverage, strataRows } from './coverage.js';
import { firstTurnAgreement } from './first-turn.js';
import { hasDroppedOut, judgeFigures } from './judge-figures.js';
import { labelShares, peopleFigures, peopleStanding } from './people-figures.js';
import { planMoreLabels, type Headline } from './planning.js';
import { ratesIn } from './rates.js';
import type { BreakdownRow, Figures } from './figure-types.js';
import { findWeakParts } from './weak-parts.js';
import { winRates } from './win-rates.js';

/** Every figure of a report, each computed when it is first read. The same table always gives the same figures. */
export function estimateFigures(run: Part, headlines: Headline[] = []): Figures {
  const { table } = run;
  const scale = scaleFor(table);
  const strata = strataRows(run);
  const judges = table.judges.map((name) => judgeFigures(run, name));
  const judge = judges.at(0);
  const rates = ratesIn(run);
  const matchups = winRates(run);
  const rows = breakdowns(run);
  const humans = peopleFigures(run);
  const known = {
    where: run.where,
    ...countItems(run),
    judgesTried: judge ? countTries(run, [judge.name]) : 0,
    sighted: run.items.filter(({ afterReview }) => afterReview).length,
    scale: table.scale,
    range: scale.bounds,
    tolerance: scale.tolerance,
    main: scale.main,
    labels: table.labels,
    positive: table.positive,
    annotators: table.annotators,
    humans,
    judges,
    samplingJudge: knownDesign(table)?.samplingJudge ?? null,
    ...rates,
    populationReason: judge ? judge.populationReason : whyNoLevel(run, rates),
    coverage: runCoverage(run, strata),
    breakdowns: rows,
    ...(matchups && { winRates: matchups }),
    method: { replicates: REPLICATES, study: table.facts, recoded: table.recoded ?? [], strata },
  };
  return withLazy(known, {
    standing: () => (judge ? usualConclusion(run, judge.name, scale.main) : null),
    peopleStanding: () => peopleStanding(humans, scale.main),
    firstTurn: () => firstTurnAgreement(run),
    labelShares: () => labelShares(run),
    weakParts: () =>
      judge
        ? findWeakParts(
            scoredPart(run, judge.name),
            judge.name,
            judge.populationReason ? 'sample' : 'population',
          )
        : [],
    modelGaps: () => (matchups ? [] : correctedGaps(run, rows.model ?? [])),
    planning: () => planMoreLabels(run, judge, strata, headlines),
  });
}

type Counts = 'items' | 'drawn' | 'mined' | 'ties' | 'splitVotes' | 'adjudicated' | 'disputesSettled';

function countItems(run: Part): Pick<Figures, Counts | 'heldOut' | 'setApart' | 'dropped'> {
  const sampled = sampledItems(run);
  const labelled = sampled.filter(isLabelled);
  const mined = run.items.filter((item) => item.mined);
  const adjudicated = sampled.filter((item) => item.adjudicated);
  const setApart = knownDesign(run.table)?.setApart;
  const causes = countBy(sampled.filter(hasDroppedOut), (item): DropCause => item.unanswered ?? 'tie');
  const dropped = (cause: DropCause): number => causes.get(cause) ?? 0;
  const wasDisputed = ({ ratings, reference }: RatedItem): boolean =>
    unique([...ratings.values(), reference]).length > 1;
  return {
    items: labelled.length,
    drawn: sampled.length,
    mined: { items: mined.filter(isLabelled).length, drawn: mined.length },
    ties: dropped('tie'),
    splitVotes: labelled.filter(({ split }) => split).length,
    adjudicated: adjudicated.length,
    disputesSettled: adjudicated.filter(wasDisputed).length,
    heldOut: countHeldOut(run),
    setApart: setApart
      ? { group: setApart, items: labelled.filter(({ slice }) => slice?.group === setApart).length }
      : null,
    dropped: {
      tie: dropped('tie'),
      skipped: dropped('skipped'),
      'flagged as broken': dropped('flagged as broken'),
      'opted out': dropped('opted out'),
    },
  };
}

/** The number of labelled held-out items, and of the study's judges with a verdict on any held-out item. */
export function countHeldOut(run: Part): Figures['heldOut'] {
  if (!hasHeldOut(run.table)) return null;
  const { items } = heldOutPart(run);
  const tried = run.table.facts?.judges.filter(({ name }) =>
    items.some(({ verdicts }) => verdicts.has(name)),
  );
  return { items: items.filter(isLabelled).length, judgesTried: tried?.length ?? 0 };
}

function whyNoLevel({ table: { design } }: Part, rates: ReturnType<typeof ratesIn>): string | null {
  if ('unknown' in design) return design.unknown;
  const { corrected } = levelIn(rates);
  return corrected?.value === null ? (corrected.reason ?? null) : null;
}

/** A model is compared only if its labels stand for all of its run. */
function correctedGaps(run: Part, models: BreakdownRow[]): ModelGap[] {
  if (models.length < 2 || run.table.unfinishedImports?.length) return [];
  const covered = models.filter(
    ({ value }) => findGap(narrow(run, { model: [value] }), []).share <= MOST_UNSEEN,
  );
  const levels = covered.map((row) => ({ model: row.value, level: levelIn(row).corrected }));
  return modelGaps(levels, conversationMeans(run, run.table.judges.at(0)), scaleFor(run.table).bounds);
}
