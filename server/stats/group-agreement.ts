import { sumSimple } from 'simple-statistics';
import type { Estimate } from '../core/figure.js';
import { zeros } from './ranks.js';
import { beyondChance, NEGLIGIBLE } from './ratio.js';

/** For each item, how many raters gave each label. Every declared label has a column, used or not. */
export type LabelCounts = readonly (readonly number[])[];

export type GroupAgreement = Record<'agreement' | 'fleissKappa' | 'gwetAc1' | 'krippendorffAlpha', Estimate>;

const ONE_LABEL = 'everyone gives every item the same label';

/**
 * Agreement among any number of raters, with any answers missing:
 * - `agreement`, the share of agreeing pairs within an item, averaged over items;
 * - Fleiss' kappa and AC1 in Gwet's forms for missing ratings (Handbook of Inter-Rater Reliability);
 * - Krippendorff's nominal alpha, for which a weight counts as that many items.
 */
export function groupAgreement(counts: LabelCounts, weights?: ArrayLike<number>): GroupAgreement {
  const labels = counts[0]?.length ?? 0;
  const shares = zeros(labels);
  const pairedRatings = zeros(labels);
  let labelled = 0;
  let pairable = 0;
  let agreeing = 0;
  let coincidences = 0;

  for (let item = 0; item < counts.length; item++) {
    const given = counts[item];
    const weight = weights?.[item] ?? 1;
    let raters = 0;
    let pairs = 0;
    for (const times of given) {
      raters += times;
      pairs += times * (times - 1);
    }
    if (raters === 0) continue;
    labelled += weight;
    for (let label = 0; label < labels; label++) shares[label] += (weight * given[label]) / raters;
    if (raters === 1) continue;
    pairable += weight;
    agreeing += (weight * pairs) / (raters * (raters - 1));
    coincidences += (weight * pairs) / (raters - 1);
    for (let label = 0; label < labels; label++) pairedRatings[label] += weight * given[label];
  }

  if (pairable === 0) {
    const none = { value: null, reason: 'no item has labels from two people' };
    return { agreement: none, fleissKappa: none, gwetAc1: none, krippendorffAlpha: none };
  }
  const observed = agreeing / pairable;
  const chance = sumSimple(shares.map((share) => (share / labelled) ** 2));
  return {
    agreement: { value: observed },
    fleissKappa: beyondChance(observed, chance, ONE_LABEL),
    gwetAc1:
      labels > 1
        ? beyondChance(observed, (1 - chance) / (labels - 1), ONE_LABEL)
        : { value: null, reason: 'only one label is known' },
    krippendorffAlpha: nominalAlpha(pairedRatings, coincidences),
  };
}

function nominalAlpha(pairedRatings: number[], coincidences: number): Estimate {
  const ratings = sumSimple(pairedRatings);
  if (ratings <= 1) return { value: null, reason: 'too few ratings can be paired' };
  const expected = ratings ** 2 - sumSimple(pairedRatings.map((times) => times ** 2));
  if (expected / ratings ** 2 < NEGLIGIBLE) return { value: null, reason: ONE_LABEL };
  return { value: 1 - ((ratings - 1) * (ratings - coincidences)) / expected };
}
