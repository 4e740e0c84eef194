// Votes on which of two replies is better, counted as MT-Bench does (Zheng et al. 2023).

/** How many votes went to each reply, and how many were ties. */
export type Votes = readonly [a: number, b: number, ties: number];

/** One item's part in a share: its hits, and what they are out of. */
export type VoteTally = [hits: number, of: number];

export function withoutTies([a, b]: Votes): Votes {
  return [a, b, 0];
}

function total([a, b, ties]: Votes): number {
  return a + b + ties;
}

/** Each of some votes is compared with each of the others. */
export function matchesBetween(some: Votes, others: Votes): VoteTally {
  const matches = some[0] * others[0] + some[1] * others[1] + some[2] * others[2];
  return [matches, total(some) * total(others)];
}

/** Every two votes are compared once. */
export function matchesAmong(votes: Votes): VoteTally {
  const [matches, comparisons] = matchesBetween(votes, votes);
  const withItself = total(votes);
  return [(matches - withItself) / 2, (comparisons - withItself) / 2];
}

/** A's share of the votes, with a tie as half. */
export function winShare(votes: Votes): number {
  return (votes[0] + votes[2] / 2) / total(votes);
}
