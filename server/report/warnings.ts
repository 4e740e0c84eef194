import { sumBy, unique } from '../core/collections.js';
import { describeWhere } from '../core/fields.js';
import { count, listed } from '../core/text.js';
import { CAVEATS } from '../estimate/evidence.js';
import type { Figures, JudgeReport } from '../estimate/figures/figure-types.js';
import { levelIn } from '../estimate/scales/figure-names.js';
import { decimal, percent } from './numbers.js';
import { wholeOf } from './sentences.js';

const FEW_ITEMS = 100;
const MANY_SPLIT_VOTES = 0.1;
const MANY_FAILURES = 0.05;
const MANY_SINGLE_LABELS = 0.05;
/** How far below AC1 or accuracy a kappa must lie, and how rare a label must be, to blame the one on the other. */
const KAPPA_GAP = 0.2;
const HIGH_AGREEMENT = 0.8;
const RARE_SHARE = 0.15;
/** An annotator is far from the rest at this much less agreement, over at least this many items. */
const FAR_GAP = 0.15;
const FAR_MIN_ITEMS = 20;

export function writeWarnings(figures: Figures): string[] {
  if (figures.items === 0) return [];
  return [
    ...onItems(figures),
    ...onCoverage(figures),
    ...onCaveats(figures),
    ...onRareLabels(figures),
    ...onOutliers(figures),
    ...onTeam(figures),
  ].filter((warning) => typeof warning === 'string');
}

type Warnings = (string | false | null | undefined)[];

function onItems({ items, ties, judges, positive, labels, humans, main, where }: Figures): Warnings {
  return [
    items < FEW_ITEMS &&
      `Only ${count(items, 'item')} ${items === 1 ? 'is' : 'are'} labelled: take the figures as a first look, and quote their intervals.`,
    judges.length > 0 &&
      ties > MANY_SPLIT_VOTES * items &&
      `${count(ties, 'item')} (${percent(ties / items)}) had a split vote, which the judge's scores leave out. Those are the hard items, so this flatters the judge; settle them or add an annotator.`,
    // The first judge's failures are in the opening.
    ...judges
      .slice(1)
      .map(
        ({ name, failedShare }) =>
          failedShare > MANY_FAILURES &&
          `${name} failed on ${percent(failedShare)} of ${wholeOf({ where })}, which its scores leave out.`,
      ),
    ...judges.map(
      ({ name, unjudged }) =>
        unjudged > 0 &&
        `${name} has not been run on ${count(unjudged, 'labelled item')}, so its scores rest on the others.`,
    ),
    humans.singleLabelItems > MANY_SINGLE_LABELS * items &&
      humans.fleissKappa &&
      humans.agreement.n > 0 &&
      `${count(humans.singleLabelItems, 'item has', 'items have')} only one label. Such items count toward the chance agreement in Fleiss' kappa and AC1, though not toward their n; Krippendorff's alpha leaves them out.`,
    judges.length > 0 &&
      main.judge.includes('f1') &&
      positive.length === 0 &&
      `Precision, recall, specificity and F1 need a positive label: pass --positive with one of ${listed(labels)}.`,
  ];
}

function onCoverage({ coverage, populationReason, items, drawn, mined, method, where }: Figures): Warnings {
  if (!coverage || coverage.isAssumed) return [];
  const { uncovered, coveredShare, outside } = coverage;
  // Strata with no drawn item matter only if a draw was limited to a part of the run. Otherwise, in a report on one
  // part, their drawn items may just lie in another.
  const wasNarrowed = method.study?.draws.some((draw) => describeWhere(draw.where) !== '');
  const undrawn = wasNarrowed ? method.strata.filter((stratum) => stratum.drawn === 0) : [];
  const { by = [], variedBy = [], categories = [] } = method.study ?? {};
  return [
    by.includes('category') &&
      !variedBy.includes('category') &&
      categories.length > 1 &&
      "The categories were not known at the draw, so the sample isn't balanced by them. The whole-run figures still hold.",
    items < drawn && `${drawn - items} of the ${drawn} drawn items have no label yet.`,
    mined.items < mined.drawn &&
      `${mined.drawn - mined.items} of the ${mined.drawn} mined items have no label yet.`,
    uncovered.length > 0 &&
      `The strata with a reference cover ${percent(coveredShare)} of ${wholeOf({ where })}. ${count(uncovered.length, 'stratum has', 'strata have')} none (${listed(
        uncovered.map(({ name }) => name),
        3,
      )})` +
        (populationReason === null
          ? '; the whole-run figures assume that they resemble the rest of their group, and no interval allows for that.'
          : '.'),
    undrawn.length > 0 &&
      `${count(
        sumBy(undrawn, ({ population }) => population),
        'item',
      )} lay outside the part that was drawn from, and had no chance. Grow the sample over the whole run before you quote a whole-run figure.`,
    outside > 0 &&
      `${count(outside, 'item')} in the study ${outside === 1 ? 'is' : 'are'} not covered: imported after the draw, or without a verdict from the sampling judge. Grow the sample to take in new logs.`,
  ];
}

/**
 * Caveats on each judge's main figure. One about uncovered items is skipped if the corrected rate or mean has it
 * too, as `onCoverage` warns of that.
 */
function onCaveats(figures: Figures): Warnings {
  const caveatOn = (judge: JudgeReport): string | undefined =>
    (judge.population ?? judge.sample)[figures.main.judge[0]]?.caveat;
  return unique(figures.judges.flatMap((judge) => caveatOn(judge) ?? [])).map((caveat) => {
    const names = figures.judges.filter((judge) => caveatOn(judge) === caveat).map(({ name }) => name);
    const isToldAlready = caveat === levelIn(figures).corrected?.caveat && caveat === CAVEATS.uncovered;
    return !isToldAlready && `Take the scores of ${listed(names)} with care: ${caveat}.`;
  });
}

function onRareLabels({ humans, judges, labels }: Figures): Warnings {
  const { agreement, fleissKappa, gwetAc1 } = humans.population ?? humans;
  const heldDown =
    (agreement.value ?? 0) >= HIGH_AGREEMENT &&
    fleissKappa?.value != null &&
    gwetAc1?.value != null &&
    gwetAc1.value - fleissKappa.value > KAPPA_GAP;
  return [
    heldDown &&
      `A rare label holds people's kappa down to ${decimal(fleissKappa?.value ?? 0)} at ${percent(agreement.value ?? 0)} agreement. Quote agreement and AC1 (${decimal(gwetAc1?.value ?? 0)}) beside it.`,
    ...judges.map((judge) => {
      const { accuracy, cohenKappa, confusion } = judge.population ?? judge.sample;
      if (
        !confusion ||
        accuracy?.value == null ||
        cohenKappa?.value == null ||
        accuracy.value - cohenKappa.value <= KAPPA_GAP
      )
        return false;
      const sizes = labels.map((label) => sumBy(Object.values(confusion[label]), Number));
      return (
        accuracy.value >= HIGH_AGREEMENT &&
        Math.max(...sizes) > (1 - RARE_SHARE) * sumBy(sizes, Number) &&
        `A rare label holds the kappa of ${judge.name} down to ${decimal(cohenKappa.value)} at ${percent(accuracy.value)} accuracy. Look at each label's recall.`
      );
    }),
  ];
}

function onOutliers({ humans }: Figures): Warnings {
  return humans.annotators.map(
    ({ name, agreement: { value, high, n }, othersAgreement }) =>
      value !== null &&
      othersAgreement !== null &&
      n >= FAR_MIN_ITEMS &&
      othersAgreement - value >= FAR_GAP &&
      othersAgreement > (high ?? 1) &&
      `${name} is far from the rest: ${percent(value)} agreement with them, against ${percent(othersAgreement)} among them.`,
  );
}

function onTeam({ judges, method: { study } }: Figures): Warnings {
  if (!study) return [];
  return [
    study.simulated.length > 0 &&
      `The labels of ${listed(study.simulated)} are simulated, so these figures are only an example.`,
    ...study.excluded.map(({ annotator, labels, wasStopped }) =>
      wasStopped
        ? `The open link's checks stopped ${annotator}, whose ${count(labels, 'label')} stay out of the figures.`
        : `The owner left ${count(labels, 'label')} by ${annotator} out of the figures.`,
    ),
    study.labelsAfterLook > 0 &&
      `The owner gave ${count(study.labelsAfterLook, 'label')} after opening a page that shows verdicts or others' labels.`,
    ...judges.map(
      ({ name, tuned }) =>
        tuned &&
        `${name} came after a look at some items' errors. Its tables that cover all labelled items flatter it.`,
    ),
    study.vouchedFor.length > 0 &&
      `${listed(study.vouchedFor)} came after a look at the errors, and the owner states that this played no part.`,
    study.relabelled.replaced < study.relabelled.asked &&
      `Of the ${count(study.relabelled.asked, 'item')} that came back to people, ${study.relabelled.asked - study.relabelled.replaced} still have their earlier answers.`,
    study.closedShort > 0 &&
      `${count(study.closedShort, 'item')} closed with fewer than ${count(study.raters, 'label')}, as nobody else could take them.`,
  ];
}
