// The run's rate of the positive label, or its mean score: by the judge, and corrected by people.
import { sumBy } from '../../core/collections.js';
import type { Slice } from '../../core/design.js';
import { noFigure, type Figure } from '../../core/figure.js';
import { isLabelled, knownDesign } from '../../core/label-table.js';
import { bootstrap } from '../bootstrap.js';
import { runEvidence } from '../evidence.js';
import type { Part } from '../part.js';
import type { Rates } from '../scales/figure-names.js';
import { scaleFor } from '../scales/scale-for.js';

export function ratesIn(part: Part): Rates {
  const { nameLevel, value, whyNoLevel } = scaleFor(part.table);
  if (!knownDesign(part.table)) return nameLevel(null, null);
  const slices = whyNoLevel?.(part.slices) ? [] : part.slices;
  const bySamplingJudge = ({ size, verdict, meanScore }: Slice): Slice['judged'] =>
    verdict === null ? undefined : { verdicts: size, sum: size * (meanScore ?? value(verdict)) };
  const counts = slices.flatMap((slice) => slice.judged ?? bySamplingJudge(slice) ?? []);
  const verdicts = sumBy(counts, (count) => count.verdicts);
  return nameLevel(verdicts > 0 ? sumBy(counts, ({ sum }) => sum) / verdicts : null, correctedLevel(part));
}

/** Takes every item with a reference, whether or not the judge answered. */
export function correctedLevel(part: Part): Figure {
  const scale = scaleFor(part.table, part.table.judges.slice(0, 1));
  const reason = scale.whyNoLevel?.(part.slices);
  const evidence = reason === undefined ? runEvidence(part, scale.forLevel, scale) : { reason };
  if ('reason' in evidence) return noFigure(evidence.reason, part.items.filter(isLabelled).length);
  return bootstrap(evidence, scale.level).level;
}
