import { A, B, POSITIONS, SIDES, TIE, toSide } from '../pair.js';
import { findName, fold } from '../text.js';
import { nominalRules, oneOf } from './nominal.js';
import type { AnswerRules, ScaleKind, ScaleSpec } from './rules.js';

/** What each label adds to the win rate of the first one's side. */
const WINS = [1, 0, 0.5];

/** As Chatbot Arena, MT-Bench and Arena-Hard write them. Numbers aren't guessed: 0 is a tie in some, and A in others. */
const SPELLINGS: [side: string, spelling: RegExp][] = [
  [A, /^((model|response|reply|answer|output|assistant)[ _-]?)?a$|^model[ _-]?1$|^a ?>>? ?b$/],
  [B, /^((model|response|reply|answer|output|assistant)[ _-]?)?b$|^model[ _-]?2$|^b ?>>? ?a$/],
  [TIE, /^(tie( ?\((bothbad|both bad|inconsistent)\))?|draw|equal|both[ _]?(good|bad)|a ?= ?b)$/],
];

/** The side that a text names. */
export function readSide(text: string): string | undefined {
  const folded = fold(text);
  if (folded === '[[c]]') return TIE;
  const bare = folded.replace(/^\[\[(.*)\]\]$/, '$1');
  return findName(SIDES, text) ?? SPELLINGS.find(([, spelling]) => spelling.test(bare))?.[0];
}

/** A judge's answer as a side, if A came first. A prompt may call the first and the second reply A and B. */
function readPosition(text: string): string | undefined {
  const position = findName(POSITIONS, text);
  return position === undefined ? findName(SIDES, text) : toSide(position, false);
}

export const PAIRWISE: ScaleKind = {
  title: 'The better of two replies',
  usual: { scale: 'pairwise', labels: SIDES, positive: [] },
  declares: [],
  isOfPairs: true,
  rules: pairwiseRules,
};

/** The labels are A, B and tie, or on a page first, second and tie. */
export function pairwiseRules(spec: ScaleSpec): AnswerRules {
  const { labels, positive, range, tolerance } = spec;
  return {
    ...nominalRules(spec),
    problems: () => [
      labels.join() !== SIDES.join() && [
        'labels',
        'a pair has the labels A, B and tie; you can leave them out',
      ],
      positive.length > 0 && ['positive', 'a pair has no positive label'],
      range !== undefined && ['range', 'a pair has no range'],
      tolerance !== undefined && ['tolerance', 'a pair has no tolerance'],
    ],
    defaultPositive: [],
    read: (text) => findName(labels, readSide(text) ?? text),
    judgeAnswer: () => ({ ...oneOf(POSITIONS), read: readPosition, misfit: 'unknown label' }),
    value: (answer) => WINS[labels.indexOf(answer)],
  };
}
