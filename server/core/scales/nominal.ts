import { countBy } from '../collections.js';
import { findName } from '../text.js';
import type { AnswerRules, JudgeAnswer, ScaleKind, ScaleSpec } from './rules.js';

/** Asks a judge for one of these names. */
export function oneOf(names: string[]): Pick<JudgeAnswer, 'words' | 'schema'> {
  return {
    words: `one of ${names.map((name) => JSON.stringify(name)).join(', ')}`,
    schema: { type: 'string', enum: names },
  };
}

export const NOMINAL: ScaleKind = {
  title: 'One of some labels, such as pass or fail',
  usual: { scale: 'nominal', labels: ['yes', 'no'], positive: ['yes'] },
  declares: ['labels', 'positive'],
  isOfPairs: false,
  rules: nominalRules,
};

export function nominalRules({ labels, positive, range, tolerance }: ScaleSpec): AnswerRules {
  const read = (text: string): string | undefined => findName(labels, text);
  return {
    problems: () => [
      // A label is one key on the keyboard, from 1 to 9.
      (labels.length < 2 || labels.length > 9) && ['labels', 'list 2 to 9 labels'],
      range !== undefined && ['range', 'it needs "scale: interval"'],
      tolerance !== undefined && ['tolerance', 'it needs "scale: ordinal" or "scale: interval"'],
    ],
    defaultPositive: labels.slice(0, 1),
    read,
    expected: `one of ${labels.join(', ')}`,
    takesScores: false,
    aimsByVerdict: true,
    judgeAnswer: () => ({ ...oneOf(labels), read, misfit: 'unknown label' }),
    control: 'choice',
    keys: labels.map((_, index) => String(index + 1)),
    value: (answer) => Number(positive.includes(answer)),
    bounds: [0, 1],
    reference: majority,
    evenSplit(answers) {
      const leaders = mostFrequent(answers);
      return leaders.length > 1 ? leaders.sort() : undefined;
    },
    referenceName: 'majority',
    tolerance: null,
    leeway: null,
    matches: (a, b) => a === b,
    needsThird: (a, b) => a !== b,
    chooseCuts: () => null,
    position: (answer) => labels.indexOf(answer),
  };
}

/** The labels that were given most often: one for a majority, several for a split vote, none for no labels. */
export function mostFrequent<Label>(labels: Iterable<Label>): Label[] {
  const counts = countBy(labels, (label) => label);
  const most = Math.max(...counts.values());
  return [...counts.keys()].filter((label) => counts.get(label) === most);
}

/** The single most frequent label. A split vote has none, and is never settled toward a label. */
export function majority<Label>(labels: Iterable<Label>): Label | null {
  const leaders = mostFrequent(labels);
  return leaders.length === 1 ? leaders[0] : null;
}
