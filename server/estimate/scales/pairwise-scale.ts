// Which of two replies is better. A, B and tie are unordered labels, coded 0, 1 and 2, with further figures.
import { unique } from '../../core/collections.js';
import type { Fields } from '../../core/fields.js';
import { isLabelled, type LabelTable, type RatedItem } from '../../core/label-table.js';
import { MODEL_A, MODEL_B } from '../../core/pair.js';
import { pairwiseRules } from '../../core/scales/pairwise.js';
import { winShare } from '../../stats/pair-votes.js';
import { meanValue } from './common.js';
import type { Scores } from './figure-names.js';
import { nominalScale } from './nominal-scale.js';
import { countVotes, judgeOnPairs, peopleOnPairs } from './pairwise-figures.js';
import type { Scale } from './scale.js';

export function pairwiseScale(table: LabelTable, judges: readonly string[]): Scale {
  const nominal = nominalScale(table, judges);
  return {
    ...nominal,
    ...pairwiseRules(table),
    phantoms: {
      size: nominal.phantoms.size,
      imagine(donor, random, classShare) {
        const imagined = nominal.phantoms.imagine(donor, random, classShare);
        // `score` is the longer side. It is drawn anew, or a judge that always picked the longer reply would get no
        // interval for that.
        return imagined.score === undefined ? imagined : { ...imagined, score: Number(random() < 0.5) };
      },
    },
    main: { ...nominal.main, judge: ['cohenKappa'], level: 'winRate' },
    score: (evidence) => withoutPositive(nominal.score(evidence)),
    further: { people: peopleOnPairs(table), judge: (name) => judgeOnPairs(table, name) },

    level: { ...meanValue(Number), row: ({ ratings, vote }) => [winShare(countVotes(ratings)), vote] },
    forLevel: { judges: [], usable: isLabelled, ratings: votesForWinRate },
    whyNoLevel: whyNoWinRate,
    nameLevel: (judgeWinRate, winRate) => ({ judgeRate: null, correctedRate: null, judgeWinRate, winRate }),

    differences(evidence) {
      const { f1Difference, recallDifference, specificityDifference, ...others } =
        nominal.differences(evidence);
      return others;
    },
  };
}

/** Neither side is the positive one. */
function withoutPositive({ precision, recall, specificity, f1, ...others }: Scores): Scores {
  return others;
}

/** Every person's vote counts, so that an item with a split vote isn't lost. An adjudicated reference replaces the votes. */
function votesForWinRate({ ratings, reference, adjudicated }: RatedItem): string[] {
  const isSettled = reference !== null && (adjudicated || ratings.size === 0);
  return isSettled ? [reference] : [...ratings.values()];
}

/** A's share of wins means something only if A, or B, is always the same model. */
function whyNoWinRate(holders: readonly { fields: Fields }[]): string | undefined {
  const varies = (field: string): boolean => unique(holders.map(({ fields }) => fields[field])).length > 1;
  return varies(MODEL_A) && varies(MODEL_B)
    ? 'neither A nor B is always the same model, so each pair of models has its own win rate'
    : undefined;
}
