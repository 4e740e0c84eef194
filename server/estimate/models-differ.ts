// The one test of whether two models under test differ, for the report, the rates and a comparison of judges.
import jStat from 'jstat';
import { allPairs, remembered } from '../core/collections.js';
import type { Figure } from '../core/figure.js';
import type { JudgedConversation } from '../core/label-table.js';
import { LEVEL, criticalGap } from '../stats/gaps.js';
import { unpairedGap, type Spread } from '../stats/means.js';
import { pairedGap, type TopicValue } from '../stats/paired.js';

/** A gap between two whole runs is paired only if this share of their conversations is. */
const NEARLY_ALL = 0.9;
/** With fewer labelled items, a corrected figure is too far from normal. */
const FEWEST_TO_COMPARE = 10;

/** Turns of one conversation go together, so each conversation gives one value: the mean over its turns. */
export interface ConversationMean {
  conversation: Omit<JudgedConversation, 'row' | 'verdicts'>;
  value: number;
}

/** What two models' conversations are paired by. Null where they aren't paired. */
export type PairedBy = 'topic' | 'prompt' | 'id' | null;

/** The second model minus the first, with how much that would vary if both were run again. */
export function gapOnRerun(
  first: ConversationMean[],
  second: ConversationMean[],
  range: [number, number],
  leastPaired = 0,
): Spread & { pairedBy: PairedBy } {
  const withoutTopic = pairingWithoutTopics(first, second);
  const byTopic = (own: ConversationMean[]): TopicValue[] =>
    own.flatMap(({ conversation, value }) => {
      const { direction, partner } = conversation.fields;
      const subject = conversation.topic ?? conversation[withoutTopic];
      return subject === null ? [] : { topic: `${direction} ${subject}`, partner, value };
    });
  const paired = pairedGap(byTopic(first), byTopic(second), range[1] - range[0]);
  const hasTopics = first.some(({ conversation }) => conversation.topic !== null);
  // A few prompts can be equal by chance, and they say little of the rest.
  const needed = Math.max(leastPaired, hasTopics ? 0 : 0.5) * (first.length + second.length);
  if (paired && paired.conversations >= needed)
    return { ...paired.spread, pairedBy: hasTopics ? 'topic' : withoutTopic };
  const values = (own: ConversationMean[]): number[] => own.map(({ value }) => value);
  return { ...unpairedGap(values(first), values(second), range), pairedBy: null };
}

/**
 * Pairs by prompt where it can, as ids may be mere row numbers. One opening that all conversations share can't pair
 * them, so ids are then used if more of those match.
 */
function pairingWithoutTopics(first: ConversationMean[], second: ConversationMean[]): 'prompt' | 'id' {
  const countShared = (key: 'prompt' | 'id'): number => {
    const others = new Set(second.map(({ conversation }) => conversation[key]));
    const own = first.map(({ conversation }) => conversation[key]);
    return new Set(own.filter((value) => value !== null && others.has(value))).size;
  };
  const prompts = countShared('prompt');
  return prompts > 1 || prompts >= countShared('id') ? 'prompt' : 'id';
}

/** Student's test, with the level shared out over `tests` gaps. `labelling` is the standard error of estimating the gap from a sample. */
export function isClearGap(gap: number, rerun: Spread, tests: number, labelling = 0): boolean {
  const critical = jStat.studentt.inv(1 - LEVEL / 2 / tests, rerun.degrees);
  return Math.abs(gap) > Math.hypot(critical * rerun.standardError, criticalGap(tests) * labelling);
}

export interface ModelGap {
  higher: string;
  lower: string;
  gap: number;
  isClear: boolean;
}

/** Each two models whose levels can be compared, the widest gap first. A level is exact, or estimated with an interval. */
export function modelGaps(
  levels: { model: string; level: Figure | null }[],
  conversationsOf: (model: string) => ConversationMean[],
  range: [number, number],
): ModelGap[] {
  const readOnce = remembered(conversationsOf);
  const known = levels.flatMap(({ model, level }) => {
    const { value = null, low = null, high = null, n = 0 } = level ?? {};
    if (value === null || low === null || high === null || n < FEWEST_TO_COMPARE) return [];
    return { model, value, below: value - low, above: high - value };
  });
  const pairs = allPairs(known.sort((a, b) => b.value - a.value));
  const gaps = pairs.map(([higher, lower]) => {
    const gap = higher.value - lower.value;
    // The ends of a gap come from those of the two intervals (Newcombe 1998).
    const labelling = Math.hypot(higher.below, lower.above) / criticalGap(1);
    const rerun = (): Spread => gapOnRerun(readOnce(lower.model), readOnce(higher.model), range, NEARLY_ALL);
    // The run's conversations are slow to read, and can only make a gap less clear.
    const isClear =
      gap > criticalGap(pairs.length) * labelling && isClearGap(gap, rerun(), pairs.length, labelling);
    return { higher: higher.model, lower: lower.model, gap, isClear };
  });
  return gaps.sort((a, b) => b.gap - a.gap);
}
