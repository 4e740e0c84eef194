import { countBy } from '../../server/core/collections.js';
import { rulesFor } from '../../server/core/scales/scales.js';

const given = (record) => new Map(Object.entries(record).filter(([, label]) => label != null));

/** One draw. Each stratum is a slice that was drawn and one that wasn't. */
function designFrom(sizes, groups, drawnFrom) {
  const names = Object.keys(sizes);
  const drawn = countBy(drawnFrom, String);
  const slice = (name, size, takenBy) => ({
    size,
    takenBy,
    fields: {},
    group: groups[name],
    verdict: null,
    strata: [names.indexOf(name)],
  });
  const taken = new Map(names.map((name) => [name, slice(name, drawn.get(name) ?? 0, 0)]));
  const left = names.map((name) => slice(name, sizes[name] - taken.get(name).size, null));
  const strata = names.map((name) => ({ group: groups[name], fixed: [['stratum', name]], qualifiers: [] }));
  const design = {
    draws: [{ kind: 'balanced', strata, pair: null }],
    slices: [...taken.values(), ...left].filter(({ size }) => size > 0),
    samplingJudge: 'judge',
    setApart: null,
    outside: [],
  };
  return { design, taken };
}

/** What the estimator takes, from items with `ratings`, `judge`, perhaps `judgeB`, and a `stratum` of known size. */
export function labelTable({ raters, items, strata, groups, ...declared }) {
  const spec = { scale: 'nominal', labels: [], positive: [], ...declared };
  const { reference, evenSplit } = rulesFor(spec);
  const drawnFrom = items.map(({ stratum }) => stratum);
  const drawn = strata && designFrom(strata, groups, drawnFrom);
  const rated = items.map(
    ({ id, ratings, judge, judgeB, stratum, ruling, score, heldOut, orders }, index) => ({
      id: id ?? `${index}`,
      ratings: given(ratings),
      reference: ruling ?? reference([...given(ratings).values()]),
      split: ruling === undefined ? evenSplit([...given(ratings).values()]) : undefined,
      adjudicated: ruling !== undefined,
      scores: given({ judge: score }),
      heldOut,
      orders: given({ judge: orders }),
      verdicts: given({ judge, judgeB }),
      failed: [],
      fields: {},
      slice: drawn?.taken.get(stratum),
      unanswered: null,
    }),
  );
  const named = new Set(rated.flatMap(({ ratings }) => [...ratings.keys()]));
  return {
    ...spec,
    annotators: raters?.filter((name) => named.has(name)) ?? [...named],
    judges: items.some((item) => 'judgeB' in item) ? ['judge', 'judgeB'] : ['judge'],
    items: rated,
    design: drawn?.design ?? { unknown: 'no strata' },
    fields: [],
    facts: null,
    sources: [],
    warnings: [],
  };
}
