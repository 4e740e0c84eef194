// The win rate of each pair of models. The same two may stand in either column.
import { groupBy, sumBy } from '../../core/collections.js';
import { UNKNOWN, type Two } from '../../core/conversation.js';
import type { Slice } from '../../core/design.js';
import type { Fields } from '../../core/fields.js';
import { knownDesign, type RatedItem } from '../../core/label-table.js';
import { A, B, MODEL_A, MODEL_B, otherSide } from '../../core/pair.js';
import { FAILED } from '../../core/task.js';
import { byName } from '../../core/text.js';
import { bootstrap } from '../bootstrap.js';
import { sampleEvidence, MOST_UNSEEN, CAVEATS } from '../evidence.js';
import { sampledItems, withoutSlices, type Part } from '../part.js';
import { scaleFor } from '../scales/scale-for.js';
import type { Needs } from '../usable.js';
import { MOST_ROWS } from './breakdowns.js';
import { coveredShare } from './coverage.js';
import { ratesIn } from './rates.js';
import type { Matchup } from './figure-types.js';

interface Holder {
  fields: Fields;
}

const models = ({ fields }: Holder): Two => [fields[MODEL_A] ?? UNKNOWN, fields[MODEL_B] ?? UNKNOWN];
const matchupKey = (holder: Holder): string => JSON.stringify(models(holder).sort(byName));

/** Null where the table has no pairs of named models. Beyond `MOST_ROWS` matchups, those with the most items are kept. */
export function winRates(run: Part): Matchup[] | null {
  const { table } = run;
  const isNamed = (holder: Holder): boolean => !models(holder).includes(UNKNOWN);
  const items = groupBy(run.items.filter(isNamed), matchupKey);
  const slices = groupBy(run.slices.filter(isNamed), matchupKey);
  const keys = [...(knownDesign(table) ? slices : items).keys()].sort(byName);
  if (keys.length === 0 || scaleFor(table).main.level !== 'winRate') return null;
  const size = (key: string): number => items.get(key)?.length ?? 0;
  const largest = new Set(keys.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_ROWS));
  return keys
    .filter((key) => largest.has(key))
    .map((key) => matchup({ ...run, items: items.get(key) ?? [], slices: slices.get(key) ?? [] }));
}

function matchup(part: Part): Matchup {
  const [model, against] = usualOrder(part);
  const scale = scaleFor(part.table);
  const turned = withAsA(model, part, scale.forLevel);
  const { judgeWinRate = null, winRate = null } = ratesIn(withoutUnseenFailures(turned, scale.forLevel));
  const covered = coveredShare(turned);
  const caveat = (covered ?? 1) < 1 - MOST_UNSEEN ? CAVEATS.uncovered : winRate?.caveat;
  const onSample = (some: Part): Matchup['sample']['people'] =>
    bootstrap(sampleEvidence(some, scale.forLevel, scale), scale.level).level;
  const labelled = turned.items.filter(scale.forLevel.usable);
  const judges = part.table.judges.map((name) => ({
    name,
    winRate: onSample({ ...turned, items: labelled.map((item) => withVerdictAsVote(item, name)) }),
  }));
  return {
    model,
    against,
    judgeWinRate,
    winRate: winRate?.value == null || caveat === undefined ? winRate : { ...winRate, caveat },
    coveredShare: covered,
    sample: { people: onSample(turned), judges },
  };
}

/** The model that is more often A comes first, so that a table with fixed columns keeps their order. */
function usualOrder({ items, slices }: Part): Two {
  const counted = slices.length > 0 ? slices : items.map(({ fields }) => ({ fields, size: 1 }));
  const [first, second] = models(counted[0]).sort(byName);
  const timesA = (model: string): number =>
    sumBy(counted, (one) => (models(one)[0] === model ? one.size : 0));
  return timesA(second) > timesA(first) ? [second, first] : [first, second];
}

function withVerdictAsVote(item: RatedItem, judge: string): RatedItem {
  return { ...item, ratings: new Map(), split: undefined, reference: item.verdicts.get(judge) ?? null };
}

/**
 * Drops the pairs on which the judge failed if none of them is usable, and so takes them to be like the rest. Failed
 * pairs of other models can't stand in for them, as their win rates differ.
 */
function withoutUnseenFailures(part: Part, { usable }: Needs): Part {
  const isSeen = part.items.some((item) => item.slice?.group === FAILED && !item.mined && usable(item));
  return isSeen ? part : withoutSlices(part, ({ group, verdict }) => group === FAILED && verdict === null);
}

/**
 * The part as if this model had always been A. Chances stay as they were drawn. Its wins and its losses by the
 * judge become the classes, provided that each has a usable item.
 */
function withAsA(model: string, { table, where, items, slices }: Part, { usable }: Needs): Part {
  const isB = (holder: Holder): boolean => models(holder)[0] !== model;
  const outcome = (slice: Slice): string => (isB(slice) ? otherSide(slice.group) : slice.group);
  const sampled = sampledItems({ items }).filter(usable);
  const seen = new Set(sampled.flatMap(({ slice }) => (slice ? outcome(slice) : [])));
  const canRegroup = slices.every((slice) => seen.has(outcome(slice)) || ![A, B].includes(slice.group));
  const turnFields = (holder: Holder): Fields => {
    const [a, b] = models(holder);
    return { ...holder.fields, [MODEL_A]: b, [MODEL_B]: a };
  };
  const turnSlice = (slice: Slice): Slice => ({
    ...slice,
    fields: turnFields(slice),
    group: canRegroup ? outcome(slice) : slice.group,
    verdict: slice.verdict && otherSide(slice.verdict),
    judged: slice.judged && { ...slice.judged, sum: slice.judged.verdicts - slice.judged.sum },
  });
  const turnAll = (answers: ReadonlyMap<string, string>): Map<string, string> =>
    new Map([...answers].map(([name, answer]) => [name, otherSide(answer)]));
  const turnItem = (item: RatedItem): RatedItem => ({
    ...item,
    fields: turnFields(item),
    ratings: turnAll(item.ratings),
    verdicts: turnAll(item.verdicts),
    reference: item.reference && otherSide(item.reference),
    split: item.split?.map(otherSide),
    slice: item.slice && turnSlice(item.slice),
  });
  const turned = items.map((item) => (isB(item) ? turnItem(item) : item));
  return {
    table: { ...table, items: turned },
    where,
    items: turned,
    slices: slices.map((slice) => (isB(slice) ? turnSlice(slice) : slice)),
  };
}
