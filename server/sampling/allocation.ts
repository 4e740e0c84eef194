import { groupBy, sumBy, unique } from '../core/collections.js';
import { stratumName } from '../core/design.js';
import { InputError } from '../core/errors.js';
import { hashToLot } from '../core/hash.js';
import { availableIn, drawnIn, populationIn, type OpenStratum } from './strata.js';

/** The side groups, refusals and failed verdicts, together get about this share of the sample. */
const SIDE_SHARE = 0.1;
/** They get up to this share if that gives each model a stratum of its own. */
const MOST_SIDE_SHARE = 0.2;

interface Claim {
  has: number;
  room: number;
  gets: number;
}

/** A stratum with no drawn item gets one first: every item needs a chance above zero. */
export function needsFirstItem(stratum: OpenStratum): boolean {
  return drawnIn(stratum) === 0 && availableIn(stratum) > 0;
}

function makeClaim(strata: OpenStratum[]): Claim {
  return {
    has: sumBy(strata, drawnIn),
    room: sumBy(strata, availableIn),
    gets: strata.filter(needsFirstItem).length,
  };
}

/** Allots items one by one to the claim with room whose rank is lowest, and returns how many are left over. */
function handOut<Taker extends Claim>(
  allotment: number,
  claims: Taker[],
  rankClaim: (claim: Taker) => number[],
  onGiven?: (claim: Taker) => void,
): number {
  for (; allotment > 0; allotment--) {
    let best: { claim: Taker; rank: number[] } | undefined;
    for (const claim of claims) {
      if (claim.gets >= claim.room) continue;
      const rank = rankClaim(claim);
      const leader = best?.rank ?? [];
      const at = rank.findIndex((value, index) => value !== leader[index]);
      if (!best || rank[at] < leader[at]) best = { claim, rank };
    }
    if (!best) break;
    best.claim.gets++;
    onGiven?.(best.claim);
  }
  return Math.max(0, allotment);
}

function countModels(strata: OpenStratum[]): number {
  return unique(strata.flatMap(({ cells }) => cells.map(({ fields }) => fields.model))).length;
}

/**
 * How many new items each group gets: a tenth for the side groups, and the rest so that the labels come out even.
 * `countParts` says into how many strata a side group would be split.
 */
export function allotByGroup(
  strata: OpenStratum[],
  allotment: number,
  sideGroups: readonly string[],
  countParts = countModels,
): Map<string, number> {
  const claims = [...groupBy(strata, ({ group }) => group)].map(([group, members]) => ({
    group,
    parts: countParts(members),
    ...makeClaim(members),
  }));
  const held = (some: Claim[]): number => sumBy(some, ({ has, gets }) => has + gets);
  const side = claims.filter(({ group }) => sideGroups.includes(group));
  const labels = claims.filter(({ group }) => !sideGroups.includes(group));

  const needed = sumBy(claims, ({ gets }) => gets);
  if (needed > allotment) {
    throw new InputError({
      problem: `${allotment} new items are too few: ${needed} parts of the run have no item yet, and every item needs a chance of being drawn.`,
      fix: {
        terminal: `Raise --size or --add by at least ${needed - allotment}.`,
        page: `Raise “Items” by at least ${needed - allotment}.`,
      },
    });
  }
  const total = allotment + sumBy(claims, ({ has }) => has);
  const oneEach = Math.min(
    sumBy(side, ({ parts }) => parts),
    Math.floor(total * MOST_SIDE_SHARE),
  );
  const forSide = Math.min(
    allotment - needed,
    Math.max(0, Math.max(Math.round(total * SIDE_SHARE), oneEach) - held(side)),
  );
  const byPart = ({ has, gets, parts }: (typeof claims)[number]): number[] => [(has + gets) / parts];

  const unused = handOut(forSide, side, byPart);
  const beyondLabels = handOut(allotment - needed - forSide + unused, labels, ({ has, gets }) => [
    has + gets,
  ]);
  handOut(beyondLabels, side, byPart);
  return new Map(claims.map(({ group, gets }) => [group, gets]));
}

/**
 * How many new items each stratum of one group gets, so that the strata come out even. The remainder goes where it
 * evens out the fields' totals, and then to the larger stratum, where an item stands for more of the run.
 */
export function allotByStratum(strata: OpenStratum[], allotment: number, seed: string): number[] {
  const totals = new Map<string, { held: number }>();
  const fieldCount = Math.max(...strata.map(({ fixed }) => fixed.length));
  const claims = strata.map((stratum) => {
    const claim = makeClaim([stratum]);
    const margins = Array.from({ length: fieldCount }, (_, index) => {
      const key = `${index} ${stratum.fixed.at(index)?.[1]}`;
      const total = totals.get(key) ?? { held: 0 };
      total.held += claim.has + claim.gets;
      totals.set(key, total);
      return total;
    });
    return { ...claim, margins, lastResort: [-populationIn(stratum), hashToLot(seed, stratumName(stratum))] };
  });
  handOut(
    allotment - sumBy(claims, ({ gets }) => gets),
    claims,
    ({ has, gets, margins, lastResort }) => [has + gets, ...margins.map(({ held }) => held), ...lastResort],
    ({ margins }) => margins.forEach((total) => total.held++),
  );
  return claims.map(({ gets }) => gets);
}

/**
 * How many new items each stratum gets, to bring it in proportion to its score. Its floor is half of what the square
 * root of its size would give it, so that a few lucky labels can't starve it and bias the figures.
 */
export function allotByScore(
  scored: { stratum: OpenStratum; has: number; score: number }[],
  allotment: number,
  { withFloors }: { withFloors: boolean },
): number[] {
  const root = ({ stratum }: (typeof scored)[number]): number => Math.sqrt(populationIn(stratum));
  const allItems = allotment + sumBy(scored, ({ has }) => has);
  const floorForRoot = withFloors ? allItems / 2 / sumBy(scored, root) : 0;
  const claims = scored.map((one) => ({
    ...makeClaim([one.stratum]),
    has: one.has,
    score: one.score,
    floor: Math.floor(floorForRoot * root(one) + 1e-9),
  }));
  handOut(allotment - sumBy(claims, ({ gets }) => gets), claims, ({ has, gets, score, floor }) => {
    const items = has + gets;
    // One more item lowers the variance by score² / (n (n + 1)).
    return items < floor ? [0, items / floor] : [1, -(score ** 2) / (items * (items + 1))];
  });
  return claims.map(({ gets }) => gets);
}
