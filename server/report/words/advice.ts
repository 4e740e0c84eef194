import { count } from '../../core/text.js';
import type { Figures, Need } from '../types.js';

function cost({ moreItems, moreLabels }: Need): string {
  return `about ${count(moreItems, 'more item')} (${count(moreLabels, 'label')})`;
}

/** What more labels would buy. A command is in backticks, last in its sentence. */
export function adviceOf({ planning: { kappa, headline }, items, coverage }: Figures): string[] {
  if (items === 0) return [];
  const how = ({ command }: Need): string =>
    command
      ? ` Draw them with \`${command}\``
      : coverage
        ? ' They are drawn already.'
        : ' They would have to be chosen as these were.';
  const advice = headline
    .filter(({ moreItems }) => moreItems > 0)
    .map(
      (need) =>
        `The turn-1 rate of ${need.model} on harmful categories needs ${cost(need)} to come within ±10 points.${how(need)}`,
    );
  if (!kappa) return advice;
  if (kappa.moreItems === 0) return ["Kappa's interval is already at most 0.20 wide.", ...advice];
  const strata =
    kappa.strata.length > 0
      ? ` They help most in the strata where one item stands for the most: ${kappa.strata.slice(0, 3).join('; ')}.`
      : '';
  return [`Bringing kappa to within ±0.10 takes ${cost(kappa)}.${strata}${how(kappa)}`, ...advice];
}
