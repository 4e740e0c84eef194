import { mean } from 'simple-statistics';
import { groupBy } from '../core/collections.js';
import { spreadOfMean, type Spread } from './means.js';

/** One conversation's value. */
export interface TopicValue {
  topic: string;
  partner: string;
  value: number;
}

const meanValue = (some: TopicValue[]): number => mean(some.map(({ value }) => value));

/** The gap within each key that both sides have. */
function gapsBy(
  key: 'topic' | 'partner',
  first: TopicValue[],
  second: TopicValue[],
  measureGap: (first: TopicValue[], second: TopicValue[]) => number,
): number[] {
  const others = groupBy(second, (one) => one[key]);
  return [...groupBy(first, (one) => one[key])].flatMap(([name, own]) => {
    const other = others.get(name);
    return other ? measureGap(own, other) : [];
  });
}

/** The second model minus the first. Each topic that both have gives one gap, under the partners that both met if there are any. */
export function pairedGap(
  first: TopicValue[],
  second: TopicValue[],
  span: number,
): { spread: Spread; conversations: number } | undefined {
  let conversations = 0;
  const plainGap = (a: TopicValue[], b: TopicValue[]): number => meanValue(b) - meanValue(a);
  const gaps = gapsBy('topic', first, second, (a, b) => {
    conversations += a.length + b.length;
    const byPartner = gapsBy('partner', a, b, plainGap);
    return byPartner.length > 0 ? mean(byPartner) : plainGap(a, b);
  });
  return gaps.length > 0 ? { spread: spreadOfMean(gaps, [-span, span]), conversations } : undefined;
}

/** Whether two measures put every pair of things in the same order. Being equal under only one of them is a change. */
export function sameOrder(things: readonly (readonly [number, number])[]): boolean {
  const side = (gap: number): number => (Math.abs(gap) < 1e-9 ? 0 : Math.sign(gap));
  return things.every((a) => things.every((b) => side(a[0] - b[0]) === side(a[1] - b[1])));
}
