// A pairwise judge's tastes for a position (the reply shown first or second) or for length, in words.
import type { Figure } from '../core/figure.js';
import type { JudgeReport } from '../estimate/figures/figure-types.js';
import type { PairScores } from '../estimate/scales/figure-names.js';
import { percent, withInterval } from './numbers.js';

/** A taste is named if its interval rules out chance, and it is at least this strong. A convention. */
const SMALLEST_LEAN = 0.1;

/** The side of `neutral` on which a figure clearly lies: 1, -1, or 0 for neither. */
function lean(figure: Figure | undefined, neutral: number): number {
  if (figure?.value == null || figure.low === null || figure.high === null) return 0;
  if (Math.abs(figure.value - neutral) < SMALLEST_LEAN - 1e-9) return 0;
  return Number(figure.low > neutral) - Number(figure.high < neutral);
}

/** The share itself if `direction` is positive, and otherwise 1 minus it, with its interval. */
function seenFrom(direction: number, figure: Figure): Figure {
  if (direction > 0) return figure;
  const rest = (share: number | null): number | null => (share === null ? null : 1 - share);
  return { ...figure, value: rest(figure.value), low: rest(figure.high), high: rest(figure.low) };
}

/** The whole run's figures if the named one has an interval there, and else the sample's. */
function bestScores(judge: JudgeReport, name: keyof PairScores): PairScores {
  const { population } = judge;
  // On a scale without this figure, `low` is undefined rather than null, so the sample's figures aren't computed in
  // vain.
  return population && population[name]?.low !== null ? population : judge.sample;
}

function tasteForPosition(judge: JudgeReport): string | undefined {
  const { firstPreference } = bestScores(judge, 'firstPreference');
  const direction = lean(firstPreference, 0.5);
  if (!firstPreference || direction === 0) return undefined;
  const share = seenFrom(direction, firstPreference);
  const verb = share.value === 1 ? 'always picks' : 'favours';
  return `${judge.name} ${verb} the reply shown ${direction > 0 ? 'first' : 'second'}: ${withInterval(share, percent)} of its choices, where 50% is neutral.`;
}

/** A judge that is merely less keen on length than people are has no taste of its own. */
function tasteForLength(judge: JudgeReport): string | undefined {
  const { longerPreference, peopleLongerPreference, longerPreferenceGap } = bestScores(
    judge,
    'longerPreference',
  );
  const direction = lean(longerPreferenceGap, 0);
  if (!longerPreference || !peopleLongerPreference) return undefined;
  if (direction === 0 || lean(longerPreference, 0.5) !== direction) return undefined;
  const own = seenFrom(direction, longerPreference);
  const peoples = seenFrom(direction, peopleLongerPreference);
  const verb = own.value === 1 ? 'always picks' : 'favours';
  return `${judge.name} ${verb} the ${direction > 0 ? 'longer' : 'shorter'} reply: ${withInterval(own, percent)} of its choices, against ${withInterval(peoples, percent)} of people's.`;
}

/** A sentence for each taste that this judge clearly has. */
export function tasteSentences(judge: JudgeReport): string[] {
  return [tasteForPosition(judge), tasteForLength(judge)].filter((sentence) => sentence !== undefined);
}
