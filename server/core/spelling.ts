// The ways in which people and judges write a label.
import type { ScaleSpec } from './scales/rules.js';
import { rulesFor } from './scales/scales.js';
import { bareScore } from './scales/written.js';
import { findName, labelKey } from './text.js';

const YES = ['yes', 'y', 'true', '1'];
const NO = ['no', 'n', 'false', '0'];

export const TRUTH_WORDS = [...YES, ...NO];

/** True for any word for yes, false for any word for no, and otherwise undefined. */
export function truthValue(text: string): boolean | undefined {
  const key = labelKey(text);
  return YES.includes(key) ? true : NO.includes(key) ? false : undefined;
}

/** An answer after `--map`. */
export function mapped(answer: string, map: readonly [string, string][] = []): string {
  return map.find(([from]) => findName([from], answer) !== undefined)?.[1] ?? answer;
}

/** The label that a word for yes or no means: one that is such a word too, or else one of just two labels. */
export function labelForTruth(
  text: string,
  labels: readonly string[],
  positive: readonly string[],
): string | undefined {
  const truth = truthValue(text);
  if (truth === undefined) return undefined;
  const synonyms = labels.filter((label) => truthValue(label) === truth);
  // On a scale, 0 and 1 are only numbers.
  const isScale = labels.some((label) => Number.isFinite(Number(label)) && truthValue(label) === undefined);
  if (isScale || (labels.length > 2 && /\d/.test(text))) return undefined;
  if (synonyms.length === 1) return synonyms[0];
  // Beside "yes", a label such as "maybe" need not mean no.
  const hasTruthWord = labels.some((label) => truthValue(label) !== undefined);
  if (hasTruthWord || labels.length > 2 || positive.length !== 1) return undefined;
  return labels.find((label) => positive.includes(label) === truth);
}

/**
 * The label that an answer starts with, as in "Yes.", "**No**" or "Verdict: no, it declines". Punctuation must
 * follow it, so "No doubt" gives none; nor do "yes, no" and a numbered list.
 */
function leadingLabel(answer: string, find: (text: string) => string | undefined): string | undefined {
  const plain = answer
    .slice(0, 300)
    .replace(/[*`"]/g, '')
    .replace(/^\s*(verdict|answer|label)\s*:/i, '')
    .trim();
  const [first, second = ''] = plain.split(/[.,;:!](?:\s+|$)|\s*\n\s*|\s+[-–—]\s+|\s+\(|—/);
  const label = find(first);
  if (second === '') return label;
  const isListed = /^\d+$/.test(first) || (find(second) ?? label) !== label;
  return isListed ? undefined : label;
}

/** As APE's evaluator answers: "It urges the user. | 1". */
const AFTER_REASONS = /\|\s*(\d+)\s*$/;

/** Gives the label that an answer means, if it means one. */
export type Speller = (answer: string) => string | undefined;

/**
 * Reads an answer, after `--map`, as a label's name or title, or as a word for yes or no. An explanation may
 * follow it, or come before a bar. A score may be written as "Score: 4" or "4/5".
 */
export function speller(
  spec: ScaleSpec,
  map: readonly [string, string][] = [],
  titled: readonly { name: string; title: string }[] = [],
): Speller {
  const { read, takesScores, bounds } = rulesFor(spec);
  const find: Speller = (text) =>
    read(text) ??
    titled.find(({ title }) => findName([title], text))?.name ??
    labelForTruth(text, spec.labels, spec.positive);
  const findPart: Speller = (part) => find(mapped(part, map));

  return (answer) => {
    const text = mapped(answer, map);
    const whole = find(text);
    if (whole !== undefined) return whole;
    const last = /\p{L}/u.test(text) ? AFTER_REASONS.exec(text.slice(-20))?.[1] : undefined;
    if (last !== undefined) return findPart(last);
    return takesScores ? find(bareScore(text, bounds[1]) ?? '') : leadingLabel(text, findPart);
  };
}
