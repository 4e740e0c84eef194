// The figures that only pairs have. Each is a weighted share, with its own items.
import { mapValues } from '../../core/collections.js';
import type { Estimate } from '../../core/figure.js';
import type { LabelTable, RatedItem } from '../../core/label-table.js';
import { SIDES } from '../../core/pair.js';
import {
  matchesAmong,
  matchesBetween,
  withoutTies,
  type VoteTally,
  type Votes,
} from '../../stats/pair-votes.js';
import { difference, ratio } from '../../stats/ratio.js';
import type { Row, Answers } from '../statistic.js';
import { EVERYONES_LABELS, type Needs } from '../usable.js';
import type { PairScoreName } from './figure-names.js';
import type { Further } from './scale.js';

const [A, B, TIE] = [0, 1, 2];

export function countVotes(codes: readonly number[]): Votes {
  const times = (side: number): number => codes.filter((code) => code === side).length;
  return [times(A), times(B), times(TIE)];
}

/** The weighted share of hits over all rows. Each row has its hits at index `start`, and their total at the next. */
function pooled(rows: readonly Row[], weights: ArrayLike<number>, reason: string, start = 0): Estimate {
  let hits = 0;
  let total = 0;
  for (let index = 0; index < rows.length; index++) {
    hits += weights[index] * rows[index][start];
    total += weights[index] * rows[index][start + 1];
  }
  return ratio(hits, total, reason);
}

/**
 * A figure that is a share of votes. An item with nothing to tally stays usable, or the others would be weighted to
 * stand for it.
 */
function share(
  name: PairScoreName,
  needs: Needs,
  tally: (answers: Answers) => VoteTally,
  reason: string,
): Further {
  return {
    needs,
    statistic: {
      row: tally,
      counts: (answers) => tally(answers)[1] > 0,
      allDonate: true,
      measure: (rows, weights) => ({ [name]: pooled(rows, weights, reason) }),
    },
  };
}

/** Takes the code of the longer side as the item's score. */
function withLonger(needs: Needs): Needs {
  return {
    ...needs,
    usable: (item) => item.longer !== undefined && needs.usable(item),
    score: ({ longer = '' }) => SIDES.indexOf(longer),
  };
}

/** An item counts once, by the share of its decided votes that went to the longer reply. */
function forLonger(codes: readonly number[], longer = TIE): VoteTally {
  const votes = countVotes(codes);
  const decided = votes[A] + votes[B];
  return longer === TIE || decided === 0 ? [0, 0] : [votes[longer] / decided, 1];
}

const knowsLengths = ({ items }: LabelTable): boolean => items.some(({ longer }) => longer !== undefined);

export function peopleOnPairs(table: LabelTable): Further[] {
  const agreement = [
    share(
      'agreementWithTies',
      EVERYONES_LABELS,
      ({ ratings }) => matchesAmong(countVotes(ratings)),
      'no item has two labels',
    ),
    share(
      'agreementWithoutTies',
      EVERYONES_LABELS,
      ({ ratings }) => matchesAmong(withoutTies(countVotes(ratings))),
      'no item has two labels other than tie',
    ),
  ];
  const length = share(
    'longerPreference',
    withLonger(EVERYONES_LABELS),
    ({ ratings, score }) => forLonger(ratings, score),
    'nobody chose between replies of different lengths',
  );
  return knowsLengths(table) ? [...agreement, length] : agreement;
}

export function judgeOnPairs(table: LabelTable, judge: string): Further[] {
  // On an item with a ruling and no labels, the ruling counts as the one vote.
  const votes = ({ ratings, reference }: RatedItem): string[] =>
    ratings.size > 0 || reference === null ? [...ratings.values()] : [reference];
  const besideVotes: Needs = {
    judges: [judge],
    usable: (item) => item.verdicts.has(judge) && votes(item).length > 0,
    ratings: votes,
  };
  const agreement = [
    share(
      'agreementWithTies',
      besideVotes,
      ({ verdicts, ratings }) => matchesBetween(countVotes(verdicts), countVotes(ratings)),
      'no item has both a verdict and a label',
    ),
    share(
      'agreementWithoutTies',
      besideVotes,
      ({ verdicts, ratings }) =>
        matchesBetween(withoutTies(countVotes(verdicts)), withoutTies(countVotes(ratings))),
      'no item has both a verdict and a label other than tie',
    ),
  ];
  const length = knowsLengths(table) ? [tasteForLength(withLonger(besideVotes))] : [];
  return [...agreement, ...acrossOrders(judge), ...length];
}

/**
 * Figures on whether a reply's position sways the judge. They need no label, so they take every drawn item that it
 * answered in both orders, and pass those two answers as `ratings`.
 */
function acrossOrders(judge: string): Further[] {
  const needs: Needs = {
    judges: [judge],
    usable: ({ orders }) => orders?.has(judge) ?? false,
    ratings: ({ orders }) => orders?.get(judge) ?? [],
  };
  return [
    share(
      'positionConsistency',
      needs,
      ({ ratings: [withAFirst, withBFirst] }) => [Number(withAFirst === withBFirst), 1],
      'the judge answered no item in both orders',
    ),
    share(
      'firstPreference',
      needs,
      ({ ratings: [withAFirst, withBFirst] }) => [
        Number(withAFirst === A) + Number(withBFirst === B),
        Number(withAFirst !== TIE) + Number(withBFirst !== TIE),
      ],
      'the judge chose a reply on no item that it answered in both orders',
    ),
  ];
}

/** The judge and people on the same items: those on which both chose a reply. Longer replies may well be better. */
function tasteForLength(needs: Needs): Further {
  const row = ({ verdicts, ratings, score }: Answers): Row => {
    const tallies = [forLonger(verdicts, score), forLonger(ratings, score)];
    return tallies.every(([, counted]) => counted > 0) ? tallies.flat() : [0, 0, 0, 0];
  };
  const reason = 'on no item did both the judge and a person choose between replies of different lengths';
  return {
    needs,
    statistic: {
      row,
      counts: (answers) => row(answers)[1] > 0,
      allDonate: true,
      measure(rows, weights) {
        const { judge, people } = mapValues({ judge: 0, people: 2 }, (start) =>
          pooled(rows, weights, reason, start),
        );
        return {
          longerPreference: judge,
          peopleLongerPreference: people,
          longerPreferenceGap: difference(people, judge),
        };
      },
    },
  };
}
