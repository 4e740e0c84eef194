/** Values or weights, one for each item. */
export type Column = ArrayLike<number>;

/** Gives the indexes of a column from its lowest value. */
export type Sorter = (values: Column) => readonly number[];

/** A sorter that starts from the order that it found last, so that sorting nearly the same column again takes one pass. */
export function newSorter(): Sorter {
  let order: number[] = [];
  return (values) => {
    if (order.length !== values.length) order = Array.from(values, (_, index) => index);
    return order.sort((a, b) => values[a] - values[b]);
  };
}

/** Calls `visit` for each run of equal values, from the lowest. `from` and `to` are indexes into `order`. */
export function eachTie(
  values: Column,
  weights: Column,
  order: readonly number[],
  visit: (from: number, to: number, weight: number) => void,
): void {
  for (let from = 0, to = 0; from < order.length; from = to) {
    let weight = 0;
    for (; to < order.length && values[order[to]] === values[order[from]]; to++) weight += weights[order[to]];
    visit(from, to, weight);
  }
}

/** For each value, the weight below it plus half the weight equal to it. */
export function midRanks(values: Column, weights: Column, order = newSorter()(values)): Float64Array {
  const ranks = new Float64Array(values.length);
  let below = 0;
  eachTie(values, weights, order, (from, to, weight) => {
    for (let index = from; index < to; index++) ranks[order[index]] = below + weight / 2;
    below += weight;
  });
  return ranks;
}
