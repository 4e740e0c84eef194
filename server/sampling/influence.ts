// How far one more label, on an item with given verdicts, could move the figure that a draw aims at.
import { sumBy } from '../core/collections.js';
import type { Aim } from '../core/design.js';
import { cohenKappa, tabulate } from '../stats/cohen-kappa.js';

/** The labels so far are smoothed with five imagined ones: four that follow the verdicts, and one that is anything. */
const LIKE_THE_VERDICTS = 4;

export interface Target {
  aim: Aim;
  labels: readonly string[];
  positive: readonly string[];
}

/** The run's items that have the same verdicts, and the references of those that have one. */
export interface Alike {
  size: number;
  /** The sampling judge's, then any second judge's. Null is a failure. */
  verdicts: readonly (string | null)[];
  references: readonly string[];
}

/** For each label: its chance of being such an item's reference, and the change in the figure if one is added. */
export type Outcomes = { chance: number; influence: number }[];

/** Null if the figure is undefined. */
export function outcomesFor(target: Target, run: readonly Alike[]): Outcomes[] | null {
  const { labels } = target;
  const chances = run.map((alike) => smoothedShares(labels, alike));
  const measure = measurer(target, run);
  const expected = run.flatMap(({ size }, index) => chances[index].map((chance) => size * chance));
  const now = measure(expected);
  if (now === null) return null;
  return chances.map((own, index) =>
    own.map((chance, label) => {
      const at = index * labels.length + label;
      const withOneMore = measure(expected.with(at, expected[at] + 1)) ?? now;
      return { chance, influence: withOneMore - now };
    }),
  );
}

function smoothedShares(labels: readonly string[], { verdicts, references }: Alike): number[] {
  const known = verdicts.filter((verdict) => verdict !== null && labels.includes(verdict));
  const times = (answers: readonly (string | null)[], label: string): number =>
    answers.filter((answer) => answer === label).length;
  const anything = 1 / labels.length;
  return labels.map((label) => {
    const amongVerdicts = known.length > 0 ? times(known, label) / known.length : anything;
    const smoothed = times(references, label) + anything + LIKE_THE_VERDICTS * amongVerdicts;
    return smoothed / (references.length + 1 + LIKE_THE_VERDICTS);
  });
}

/** Computes the figure from numbers of items, one for each set of verdicts with each label as its reference. */
function measurer(
  { aim, labels, positive }: Target,
  run: readonly Alike[],
): (items: number[]) => number | null {
  const code = (answer: string | null): number =>
    answer !== null && labels.includes(answer) ? labels.indexOf(answer) : labels.length;
  const rows = run.flatMap(({ verdicts }) => labels.map((_, label) => [label, ...verdicts.map(code)]));
  const judgesNeeded = { rate: 0, kappa: 1, difference: 2 }[aim];
  const isUsable = run.flatMap(({ verdicts }) =>
    labels.map(() => !verdicts.slice(0, judgesNeeded).includes(null)),
  );
  const shape = { labels: labels.length, answers: labels.length + 1 };

  return (items) => {
    const usable = items.map((amount, row) => (isUsable[row] ? amount : 0));
    if (aim === 'rate') {
      const hits = usable.filter((_, row) => positive.includes(labels[rows[row][0]]));
      return sumBy(hits, Number) / sumBy(usable, Number);
    }
    const first = cohenKappa(tabulate(rows, usable, shape, 1)).value;
    if (aim === 'kappa' || first === null) return first;
    const second = cohenKappa(tabulate(rows, usable, shape, 2)).value;
    return second === null ? null : second - first;
  };
}

/** The standard deviation of one item's influence, in a stratum made of these parts. */
export function spreadOfInfluence(parts: readonly { size: number; outcomes: Outcomes }[]): number {
  const total = sumBy(parts, ({ size }) => size);
  const average = (value: (influence: number) => number): number =>
    sumBy(parts, ({ size, outcomes }) =>
      sumBy(outcomes, ({ chance, influence }) => (size / total) * chance * value(influence)),
    );
  const mean = average((influence) => influence);
  return Math.sqrt(average((influence) => (influence - mean) ** 2));
}
