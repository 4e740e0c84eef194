/** Values or weights, one for each item. */
export type Column = ArrayLike<number>;

/** A column to fill. Each replicate makes several, and a plain array is much quicker to make than a typed one. */
export const zeros = (length: number): number[] => new Array<number>(length).fill(0);

/** Gives the indexes of a column from its lowest value. */
export type Sorter = (values: Column) => readonly number[];

/** A sorter that starts from the order that it found last, so that sorting nearly the same column again takes one pass. */
export function newSorter(): Sorter {
  let order: number[] = [];
  return (values) => {
    if (order.length === values.length) return insertionSort(order, values);
    order = Array.from(values, (_, index) => index);
    return order.sort((a, b) => values[a] - values[b]);
  };
}

/** Between replicates only the phantoms move, and the built-in sort takes several times as long to find that out. */
function insertionSort(order: number[], values: Column): number[] {
  for (let next = 1; next < order.length; next++) {
    const item = order[next];
    let at = next;
    for (; at > 0 && values[order[at - 1]] > values[item]; at--) order[at] = order[at - 1];
    order[at] = item;
  }
  return order;
}

/** Calls `visit` for each run of equal values, from the lowest. `from` and `to` are indexes into `order`. */
export function eachEqualRun(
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
export function midRanks(values: Column, weights: Column, order = newSorter()(values)): number[] {
  const ranks = zeros(values.length);
  let below = 0;
  eachEqualRun(values, weights, order, (from, to, weight) => {
    for (let index = from; index < to; index++) ranks[order[index]] = below + weight / 2;
    below += weight;
  });
  return ranks;
}
