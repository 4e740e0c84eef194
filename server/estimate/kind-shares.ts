// How much of the run each kind of error stands for.
import { groupBy, sumBy } from '../core/collections.js';
import { type Figure, noFigure } from '../core/figure.js';
import { type RatedItem, knownDesign } from '../core/label-table.js';
import { wilson } from '../stats/wilson.js';
import { evidenceIn } from './evidence.js';
import type { Part } from './part.js';
import { scaleFor } from './scales/scale-for.js';
import { referenceAndVerdicts } from './usable.js';

export interface KindShare {
  /** Null for the errors that haven't been given a kind yet. */
  kind: string | null;
  /** How many errors of this kind there are among the tuning items. */
  errors: number;
  share: Figure;
}

/** Largest first. The interval is Wilson's, on the number of equally weighted items that these are worth (Kish 1965). */
export function kindShares(tuning: Part, judge: string, kinds: ReadonlyMap<string, string>): KindShare[] {
  const scale = scaleFor(tuning.table, [judge]);
  const needs = referenceAndVerdicts(judge);
  const isWrong = ({ verdicts, reference }: RatedItem): boolean =>
    !scale.matches(verdicts.get(judge) ?? '', reference ?? '');
  const errors = tuning.items.filter((item) => needs.usable(item) && !item.split && isWrong(item));
  const scope = knownDesign(tuning.table) ? 'population' : 'sample';
  const shares = [...groupBy(errors, ({ id }) => kinds.get(id) ?? null)].map(([kind, own]): KindShare => {
    const evidence = evidenceIn(
      scope,
      tuning,
      { ...needs, score: (item) => Number(own.includes(item)) },
      scale,
    );
    if ('reason' in evidence) return { kind, errors: own.length, share: noFigure(evidence.reason) };
    const { observations } = evidence;
    const total = sumBy(observations, ({ weight }) => weight);
    const share = sumBy(observations, ({ weight, answers }) => weight * (answers.score ?? 0)) / total;
    const worth = total ** 2 / sumBy(observations, ({ weight }) => weight ** 2);
    return { kind, errors: own.length, share: { ...wilson(share * worth, worth), n: observations.length } };
  });
  return shares.sort((a, b) => (b.share.value ?? 0) - (a.share.value ?? 0) || b.errors - a.errors);
}
